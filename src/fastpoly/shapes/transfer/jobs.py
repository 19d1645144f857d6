"""The transfer matrix as jobs: one for each width."""

from functools import partial
from typing import NamedTuple

from fastpoly.search import Merger
from fastpoly.search.digests import states_after
from fastpoly.shapes.transfer.strips import Strip


class StripJob(NamedTuple):
    """Counts the fixed polyominoes whose bounding box has a shorter side of `width`."""

    size: int
    width: int
    method: str = "strip-1"
    divisible: bool = False

    def counter(self, memory: int) -> Merger:
        return Merger(partial(Strip, self.size, self.width), memory)

    def digest(self) -> bytes:
        """The first states of two strips, whose keys have one word and two."""
        narrow, wide = StripJob(24, 4).counter(0), StripJob(40, 19).counter(0)
        examples = states_after(narrow, 5), states_after(wide, 2)
        return repr((self.size, self.width, examples)).encode()

    def cost(self) -> float:
        """States grow with the width, until too few cells are spare to fill more than a path across the box."""
        spare = self.size + 1 - 2 * self.width
        return 20 * self.size**2 * 2.5**self.width * min(1, (spare + 1) / 11) ** 3
