"""A walker's turn of a fixed number of steps."""

from typing import TypeAlias

from fastpoly._core.walker import Walker
from fastpoly.cover.model import Model

Cover: TypeAlias = tuple[int, ...]
"""A solution of a model: its options, ascending."""


def dive_steps(model: Model) -> int:
    """Enough steps to reach a solution if few choices on the way are wrong."""
    return 100_000 + 6 * model.n_entries + 60 * model.n_primary


class Turn:
    """A finder that ends after `steps`. It stops at the same node however the turn is cut into slices."""

    __slots__ = ("_stop", "_walker")

    def __init__(self, walker: Walker, steps: int) -> None:
        self._walker, self._stop = walker, walker.tree.work + steps

    @property
    def finished(self) -> bool:
        return self._walker.finished or self._walker.tree.work >= self._stop

    def find(self, effort: int, most: int) -> list[Cover]:
        return self._walker.find(min(effort, self._stop - self._walker.tree.work), most)

    def left(self) -> float:
        return 1.0  # the search may start again with another engine
