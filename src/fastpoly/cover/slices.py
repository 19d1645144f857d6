"""What the methods share: how they are given a model's orders, and how they are run."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeAlias

from fastpoly.search import Pace, SearchControl

Orders: TypeAlias = Callable[[], Iterable[bytes]] | None
"""Gives the caller's ways to scan a model, the likeliest first. Without it, some are sought."""
Turns: TypeAlias = Iterator[float]
"""A method at work. It yields the steps of each turn, and ends if it can do no more."""


class Kernel(Protocol):
    def run(self, effort: int) -> bool:
        """One slice. True when there is no more to do."""

    def left(self) -> float:
        """An estimate of the fraction that is still to do."""


def complete(kernel: Kernel, control: SearchControl, start: float = 0, stop: float = 0) -> None:
    """Run it to its end, as the progress goes from `start` to `stop`."""
    pace = Pace()
    while True:
        with pace as effort:
            if kernel.run(effort):
                return
        control.check(stop - (stop - start) * kernel.left())
