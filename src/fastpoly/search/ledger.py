"""The account of a count in progress: what has been added up, and what is still to do."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from fastpoly.errors import InputError
from fastpoly.search.protocols import Counter, Unit


class Task(NamedTuple):
    unit: Unit
    share: float  # the estimated fraction of its job; it drives progress reports and nothing else


class Account(NamedTuple):
    """The count of a job is `tally` plus the counts of `tasks`. Being immutable, it is never half updated."""

    tally: int
    tasks: tuple[Task, ...]

    def left(self) -> float:
        return sum(task.share for task in self.tasks)


UNTOUCHED = Account(0, (Task((), 1.0),))
STORED_STATES: Unit = (-1,)
"""Stands for the states of a merging count, which the checkpoint holds in binary."""


def load(counter: Counter, task: Task) -> None:
    with taking_saved_work():
        if task.unit == STORED_STATES:
            raise ValueError("this method merges no states")
        counter.load(task.unit)


@contextmanager
def taking_saved_work() -> Iterator[None]:
    try:
        yield
    except (ValueError, OverflowError) as error:
        raise InputError(f"the checkpoint holds work that is no part of this search ({error})") from None


def account_of(counter: Counter) -> Account:
    """Where an unfinished counter stands."""
    tally, unit = counter.save()
    return Account(tally, (Task(unit, counter.left()),))


def split_off(counter: Counter) -> Task | None:
    before = counter.left()
    unit = counter.split()
    return None if unit is None else Task(unit, max(0.0, before - counter.left()))


def merge(*accounts: Account) -> Account:
    return Account(sum(a.tally for a in accounts), tuple(task for a in accounts for task in a.tasks))
