"""Work that is measured in steps.

A step is about five nanoseconds of a kernel's work. Code that may have to share its thread is a generator that yields
the steps of each turn, which lasts some milliseconds at most. Choices count steps and never read the clock, so
a result depends on the problem alone.
"""

import math
from collections.abc import Generator, Iterator
from typing import Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from fastpoly.search import Pace, SearchControl

T = TypeVar("T")

FIRST_TURN = 40_000  # steps; each later turn is half as long again,
LONGEST_TURN = 1_500_000  # up to this
RUSH = 16  # work whose end is in sight is charged one in so many of its steps

Steps: TypeAlias = Generator[float, None, T]


class Found(NamedTuple, Generic[T]):
    """The verdict of a search for one solution."""

    solution: T | None
    """None if it is proved that there is none."""
    method: str = ""


class Metered(Protocol):
    """A kernel that counts its steps."""

    @property
    def work(self) -> int: ...

    def run(self, effort: int) -> bool:
        """One slice. True when there is no more to do."""


class Forecasting(Protocol):
    """A kernel that knows how far it is."""

    def run(self, effort: int) -> bool: ...

    def left(self) -> float:
        """An estimate of the fraction that is still to do."""


def efforts() -> Iterator[int]:
    """The steps of successive turns: few at first, so that a short search is not held up."""
    effort = FIRST_TURN
    while True:
        yield effort
        effort = min(effort + effort // 2, LONGEST_TURN)


def to_the_end(kernel: Metered, rate: float = 1, most: float = math.inf) -> Steps[bool]:
    """Run a kernel whose steps are worth `rate` each. False if it takes more than `most` of them."""
    charged = 0
    for effort in efforts():
        done = kernel.run(int(effort / rate))
        yield (kernel.work - charged) * rate
        charged = kernel.work
        if done or charged > most:
            break
    return done


def discounted(steps: Steps[T], factor: float, first: float = math.inf) -> Steps[T]:
    """The same work, with its `first` steps divided by `factor`."""
    while first > 0:
        try:
            spent = next(steps)
        except StopIteration as stop:
            result: T = stop.value
            return result
        first -= spent
        yield spent / factor
    return (yield from steps)


def run_through(steps: Steps[T], control: SearchControl) -> T:
    """With nobody to take turns with."""
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            result: T = stop.value
            return result
        control.poll()


def complete(kernel: Forecasting, control: SearchControl, start: float = 0, stop: float = 0) -> None:
    """Run a kernel to its end, as the progress goes from `start` to `stop`."""
    pace = Pace()
    while True:
        with pace as effort:
            if kernel.run(effort):
                return
        control.check(stop - (stop - start) * kernel.left())
