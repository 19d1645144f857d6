"""The transfer matrix as jobs: one for each width."""

from functools import partial
from typing import NamedTuple

from fastpoly.search import Counter, Merger
from fastpoly.shapes.transfer.strips import Strip


class StripJob(NamedTuple):
    """Counts the fixed polyominoes whose bounding box has a shorter side of `width`."""

    size: int
    width: int
    method: str = "strip-1"
    divisible: bool = False

    def counter(self, memory: int) -> Counter:
        return Merger(partial(Strip, self.size, self.width), memory)

    def cost(self) -> float:
        """States grow with the width, until too few cells are spare to fill more than a path across the box."""
        spare = self.size + 1 - 2 * self.width
        return 20 * self.size**2 * 2.5**self.width * min(1, (spare + 1) / 11) ** 3
