"""A statement as a cover problem: what the verbs of `Tiling` run. Their methods load on first use."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Literal, Self, TypeAlias, cast

from fastpoly import search
from fastpoly._checks import flag, show, whole
from fastpoly.cover.optimum import Optimum
from fastpoly.cover.problem import CoverProblem, Reduction
from fastpoly.errors import InputError
from fastpoly.search import SearchControl
from fastpoly.shapes import Shape
from fastpoly.tiling.finding import tiny
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.solution import Placement, Solution
from fastpoly.tiling.statement import Statement

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from fastpoly.cover.aliases import Cover
    from fastpoly.cover.steps import Found, Steps

UpToSymmetry: TypeAlias = bool | Literal["rotations"]
Objective: TypeAlias = (
    str
    | Mapping[str, int]
    | Mapping[Shape, int]
    | Mapping[Shape | str, int]
    | Mapping[Placement, int]
    | Callable[[Placement], int]
)
"""What a tiling is worth: "pieces", "cells", the worth of each piece or placement, or a function of a placement."""


class TilingProblem(CoverProblem[Solution, Placement, Objective]):
    __slots__ = ("_statement",)
    _statement: Statement

    @classmethod
    def _of(cls, statement: Statement) -> Self:
        tiling = cls.__new__(cls)
        tiling._statement = statement
        return tiling

    def _solutions(self, control: SearchControl, seed: int | None = None) -> Iterator[Solution]:
        from fastpoly.tiling.listing import list_tilings

        return list_tilings(self._statement, False, control, seed)

    def _reduction(self, control: SearchControl) -> Reduction[Solution, Placement] | None:
        from fastpoly.tiling.decoding import Decoder, cover_of
        from fastpoly.tiling.listing import context_of
        from fastpoly.tiling.proofs import why_not

        statement, numbering = self._statement, Numbering(self._statement, control)
        if why_not(numbering, thorough=False):
            return None
        empty = frozenset(numbering.placements.of_kind(len(statement.kinds)) if numbering.has_gaps else ())
        part = cast("Callable[[int], Placement]", numbering.placement)

        def probe(costs: Sequence[int], memory: int, total: int) -> Steps[Found[Cover] | None]:
            from fastpoly.tiling.finding import bound_probing

            return bound_probing.probe(numbering, costs, memory, total)

        return Reduction(
            numbering.model,
            lambda: context_of(numbering, None),
            part,
            Decoder(numbering).solution,
            lambda solution: cover_of(numbering, set(solution.placements).difference(statement.placed)),
            numbering.scans(),
            statement.placed,
            empty,
            kinds=lambda: map(numbering.placements.of_kind, range(len(statement.kinds))),
            probe=probe if numbering.has_gaps and not statement.rules else None,
        )

    def _is_lazy(self) -> bool:
        return self._statement.is_lazy

    def _is_filtered(self) -> bool:
        return bool(self._statement.filters)

    def _optimum(
        self, objective: Objective | None, sign: int, control: SearchControl, memory: int
    ) -> Optimum[Solution] | None:
        if not self._statement.is_lazy:
            return super()._optimum(objective, sign, control, memory)
        from fastpoly.tiling.ruled import cheapest

        def signed(optimum: Optimum[Solution] | None) -> Optimum[Solution] | None:
            return optimum and Optimum(
                optimum.solution, sign * optimum.value, sign * optimum.bound, optimum.proved
            )

        def relaxed(statement: Statement, inner: SearchControl) -> Optimum[Solution] | None:
            return signed(self._of(statement)._optimum(objective, sign, inner, memory))

        def report(cost: int, bound: int) -> None:
            control.value, control.bound = sign * cost, sign * bound

        worth = self._worth(objective, ())
        best = cheapest(
            self._statement,
            lambda part: sign * whole(worth(part), f"the worth of {show(part)}"),
            relaxed,
            report,
            control,
        )
        if best is None or best.proved:
            control.finish()
        return signed(best)

    def _images(self, solution: Solution, control: SearchControl) -> Iterator[Iterable[Placement]]:
        from fastpoly.tiling.classes import symmetry

        yield solution.placements
        yield from symmetry.images(Numbering(self._statement, control), solution.placements)

    def _parts(self, control: SearchControl) -> Iterable[Placement]:
        from fastpoly.tiling.conditions import legal_placements

        return legal_placements(self._statement, control)

    def _worth(
        self, objective: Objective | None, known: Sequence[Placement]
    ) -> Callable[[Placement], object]:
        from fastpoly.tiling.conditions import worth_of

        return worth_of(self._statement, objective, known)

    def _goes_by_kind(self, objective: Objective | None) -> bool:
        from fastpoly.tiling.conditions import is_placement

        keys = objective if isinstance(objective, Mapping) else ()
        return not callable(objective) and not any(map(is_placement, keys))


def classed(statement: Statement, up_to_symmetry: object) -> tuple[Statement, bool]:
    """The statement with the symmetries that are meant, and whether classes are."""
    if not isinstance(up_to_symmetry, str):
        return statement, flag(up_to_symmetry, "up_to_symmetry")
    if up_to_symmetry != "rotations":
        raise InputError(f'up_to_symmetry must be True, False or "rotations", not {show(up_to_symmetry)}')
    return statement._replace(mirrors="apart"), True


def listed(statement: Statement, classes: bool, control: SearchControl) -> Iterator[Solution]:
    from fastpoly.tiling.listing import list_tilings

    if classes and statement.mirrors == "each":
        from fastpoly.tiling import mirrors

        return mirrors.list_classes(statement, control)
    return list_tilings(statement, classes, control)


def counted(
    statement: Statement,
    classes: bool,
    control: SearchControl,
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    memory: int | None = None,
) -> int:
    is_bare = checkpoint is None and executor is None and memory is None
    if is_bare and classes and statement.filters:
        # Each must be tried, and a list meets fewer of their images.
        listed_total = sum(1 for _ in listed(statement, classes, control))
        control.finish()
        return listed_total
    if (
        is_bare
        and not (classes or statement.rules)
        and tiny.may_suit(statement)
        and (total := tiny.count(Numbering(statement, control))) is not None
    ):
        control.finish()
        return total
    from fastpoly.tiling.counting import Terms

    summands = [(1, statement)]
    if classes and statement.mirrors == "each":
        from fastpoly.tiling import mirrors

        summands = mirrors.summands(statement)
    if statement.is_lazy:
        from fastpoly.tiling.ruled import ListedTerms
    make = ListedTerms if statement.is_lazy else Terms
    terms = [(sign, make(each, classes, control, control.cores(executor))) for sign, each in summands]
    counts = search.count(
        [plan for _, each in terms for plan in each.plans],
        control,
        problem=lambda: statement.fingerprint() + b" classes" * classes,
        executor=executor,
        checkpoint=checkpoint,
        memory=memory,
        weights=[cost for _, each in terms for cost in each.costs],
    )
    rest = iter(counts)
    return sum(sign * each.total(list(islice(rest, len(each.plans)))) for sign, each in terms)
