"""A count in progress: what has been added up, and what is still to do."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from fastpoly.errors import InputError
from fastpoly.search.protocols import Counter, Unit

MOST_UNIT_BYTES = 16 << 20


class Task(NamedTuple):
    unit: Unit
    share: float  # the estimated fraction of its job; it drives progress reports and nothing else
    large: bool = False  # see `is_large`


class PartialCount(NamedTuple):
    """The count of a job is `tally` plus the counts of `tasks`. Being immutable, it is never half updated."""

    tally: int
    tasks: tuple[Task, ...]

    def left(self) -> float:
        return sum(task.share for task in self.tasks)


UNTOUCHED = PartialCount(0, (Task((), 1.0),))
NEXT_FACTOR = PartialCount(0, (Task((), 0.999),))
"""Nothing is counted, but unlike `UNTOUCHED` it keeps its method, which holds the factors that are done."""
STORED_STATES: Unit = (-1,)
"""At the end of a unit, stands for the states of a merging count, which the checkpoint holds in binary."""


def has_stored_states(unit: Unit) -> bool:
    return unit[-1:] == STORED_STATES


def is_large(counter: Counter) -> bool:
    """Whether a counter of a `Sum` has too many states to pass them around as a unit.

    The driver then takes that summand over, as a merging count of its own.
    """
    return getattr(counter, "bytes_held", 0) > MOST_UNIT_BYTES


def load(counter: Counter, task: Task) -> None:
    with taking_saved_work():
        if has_stored_states(task.unit):
            raise ValueError("this method merges no states")
        counter.load(task.unit)


@contextmanager
def taking_saved_work() -> Iterator[None]:
    try:
        yield
    except (ValueError, OverflowError) as error:
        raise InputError(f"the checkpoint holds work that is no part of this search ({error})") from None


def snapshot_of(counter: Counter) -> PartialCount:
    """Where an unfinished counter stands."""
    tally, unit = counter.save()
    return PartialCount(tally, (Task(unit, counter.left(), is_large(counter)),))


def split_off(counter: Counter) -> Task | None:
    before = counter.left()
    unit = counter.split()
    return None if unit is None else Task(unit, max(0.0, before - counter.left()))


def merge(*counts: PartialCount) -> PartialCount:
    return PartialCount(sum(a.tally for a in counts), tuple(task for a in counts for task in a.tasks))
