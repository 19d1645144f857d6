"""A row of a table of methods, and how the rows that apply to a problem become subsolvers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Flag, IntEnum, auto
from typing import Any, Generic, NamedTuple, TypeVar

from fastpoly.cover.portfolio.scheduler import Subsolver
from fastpoly.cover.steps import Found, Steps

C = TypeVar("C")  # a context: what the methods of one table are given
T = TypeVar("T")
U = TypeVar("U")

_switched_off: set[str] = set()


class Role(Flag):
    """The verbs that a method serves."""

    FIND = auto()  # one solution, or a proof that there is none
    LIST = auto()  # further solutions, or a proof that there are no more
    BACKBONE = auto()  # which options of a solution every other one holds too
    OPTIMIZE = auto()  # a cheaper solution, or a higher lower bound


class Stage(IntEnum):
    """How far a problem has been prepared. A stage for which no row applies is skipped."""

    MODEL = 0
    OPENED = 1  # a method that often settles the problem by itself has had its chance
    PRESOLVED = 2
    SCALED = 3  # the items have weights


class Prepared(NamedTuple, Generic[C]):
    """What a method that `prepares` the next stage ends with."""

    context: C
    postsolve: Callable[[Any], Any] | None = None
    """Takes a solution of that context back to the one before."""


class Method(NamedTuple, Generic[C]):
    name: str
    """In the log, and for `switched_off`."""
    role: Role
    run: Callable[[C], Steps[Any]]
    """It ends with a `Found`, with what it has `Prepared`, or with None if it gives up."""
    share: float | Callable[[C], float] = 1
    """Of the steps, beside the other rows."""
    applies: Callable[[C], object] = lambda _: True
    needs: Stage = Stage.MODEL
    prepares: bool = False
    """Whether the rows that need the next stage wait for this one."""
    is_alone: bool = False
    """Whether it settles every problem that it applies to so quickly that no other row starts."""
    delay: Callable[[C], float] = lambda _: 0
    """The steps that a row with a share of 1 gets before this one starts."""


@contextmanager
def switched_off(*names: str) -> Iterator[None]:
    """For tests and the ablation in bench/: within this block, these methods apply to nothing."""
    before = set(_switched_off)
    _switched_off.update(names)
    try:
        yield
    finally:
        _switched_off.intersection_update(before)


def start(
    table: Sequence[Method[C]], role: Role, context: C, stage: int = Stage.MODEL
) -> list[Subsolver[Any]]:
    """The rows for this role that apply and can begin at this stage. Later ones follow as it is prepared."""
    subsolvers: list[Subsolver[Any]] = []
    is_waiting = stage == max(Stage)
    for row in table:
        if row.needs == stage and role in row.role and row.name not in _switched_off and row.applies(context):
            steps = row.run(context)
            if row.prepares:
                steps, is_waiting = _then_the_next_stage(steps, table, role, stage + 1), True
            share = row.share(context) if callable(row.share) else row.share
            subsolvers.append(Subsolver(row.name, steps, share, row.delay(context)))
            if row.is_alone:
                return subsolvers[-1:]
    return subsolvers if is_waiting else subsolvers + start(table, role, context, stage + 1)


def translated(subsolvers: Iterable[Subsolver[T]], translate: Callable[[T], U]) -> list[Subsolver[U]]:
    """The same subsolvers, with their solutions put in other terms."""

    def steps(inner: Subsolver[T]) -> Steps[Found[U] | list[Subsolver[U]] | None]:
        outcome = yield from inner.steps
        if not isinstance(outcome, Found):
            return translated(outcome or (), translate)
        return Found(None if outcome.solution is None else translate(outcome.solution), outcome.method)

    return [Subsolver(each.name, steps(each), each.share, each.delay) for each in subsolvers]


def _then_the_next_stage(steps: Steps[Any], table: Sequence[Method[C]], role: Role, stage: int) -> Steps[Any]:
    outcome = yield from steps
    if not isinstance(outcome, Prepared):
        return outcome
    following = start(table, role, outcome.context, stage)
    return translated(following, outcome.postsolve) if outcome.postsolve else following
