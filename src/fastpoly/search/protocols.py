"""What the driver asks of a kernel.

A kernel works in slices: it keeps an explicit stack, spends about `effort` steps without the GIL, and
returns. A step takes about five nanoseconds. Where the slices end never changes a result.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeAlias, TypeVar, runtime_checkable

Unit: TypeAlias = tuple[int, ...]
"""A part of a job, as non-negative integers of any size. The empty unit is the whole job."""

FIRST_CUT = ""
"""The name of the cut into jobs that every checkpoint of format 1 has."""

S = TypeVar("S")


class Finder(Protocol[S]):
    """A kernel that lists solutions."""

    @property
    def finished(self) -> bool:
        """Whether every solution has been returned."""

    def find(self, effort: int, most: int) -> list[S]:
        """Run one slice and return its solutions, stopping early at `most` of them."""

    def left(self) -> float:
        """An estimate of the fraction of the search that is still to do."""


class Counter(Protocol):
    """A kernel that counts, one unit after another. One thread uses it at a time."""

    def load(self, unit: Unit) -> None:
        """Start on `unit` with a tally of 0. A unit that this job cannot have made is a ValueError."""

    def run(self, effort: int) -> bool:
        """Run one slice. True when the unit is finished."""

    def tally(self) -> int:
        """The count of the finished unit, less the parts split off."""

    def save(self) -> tuple[int, Unit]:
        """A tally and a unit whose count adds up with it to what `tally` will be. The work goes on."""

    def split(self) -> Unit | None:
        """Give away a good part of what is left, if that can be done."""

    def left(self) -> float:
        """An estimate of the work left in this unit, as a fraction of the whole job."""


class Job(Protocol):
    """Something to count, as picklable plain data."""

    @property
    def method(self) -> str:
        """Names the meaning of the units, such as "sweep-1". Checkpoints store it, so it is a promise."""

    @property
    def divisible(self) -> bool:
        """False if splitting would only repeat memoised work: then one local thread does it all."""

    def counter(self, memory: int) -> Counter:
        """A new kernel whose memo takes at most `memory` bytes."""

    def digest(self) -> bytes:
        """Bytes that differ whenever the units would mean something else, and are equal on every platform.

        Checkpoints hash them. They describe the numbered model, or else the kernel (see digests.py).
        """


class Summand(NamedTuple):
    """The count of a unit of a `Sum` is `weight` times that of `unit` in `job`, plus those of the `rest`."""

    job: Job
    weight: int
    unit: Unit
    prefix: Unit
    """Before a unit of `job`, it makes the Sum's unit for just that."""
    share: float
    """The estimated fraction of the Sum that all of `job` is."""
    rest: list[tuple[Unit, float]]
    """Units of the Sum, and their shares."""


@runtime_checkable
class Sum(Protocol):
    """A job that adds up others. Its counter has the `bytes_held` of the merging count that it is in, if any."""

    def first_summand(self, unit: Unit) -> Summand:
        """A unit that this job cannot have made is a ValueError."""


class Product(Protocol):
    """Jobs whose counts multiply. They are counted in turn, and `method` names all that is left at each stage."""

    @property
    def method(self) -> str: ...

    @property
    def share(self) -> float:
        """The estimated fraction of what is left that the next job is."""

    def digest(self) -> bytes:
        """That of the next job, once it is planned."""

    def planned(self) -> tuple["Product", Job]:
        """The same product with its next job chosen, which may take time; and that job."""

    def after(self, count: int) -> "Product | int":
        """What is left once that job has this count; or else the result."""


Plan: TypeAlias = Callable[[str], Job | None]
"""Makes a job when its turn comes: by the method that is named, if there is one, or given "" by the best."""
ProductPlan: TypeAlias = Callable[[str], Job | Product | None]
"""A plan that may also make a product, which only `count` can finish."""
