"""A solved Fillomino grid."""

from __future__ import annotations

from array import array
from typing import Any

from fastpoly._public import public
from fastpoly.fillomino.formats.spec import Grid, in_rows
from fastpoly.grid.labelling import label
from fastpoly.render import BLANK, Drawable, Drawing


@public("fastpoly.fillomino")
class Solution(Drawable):
    """A filled grid, as a Puzzle's `solve` and `solutions` give it. Two are equal if their grids are.

    Parameters
    ----------
    grid, clues : tuple of tuples of int
        The rows of numbers, and those of the puzzle, whose clues stand out in a picture.

    Examples
    --------
    >>> from fastpoly.fillomino import Puzzle
    >>> Puzzle([[1, 0], [0, 0]]).solve()
    Solution(grid=((1, 3), (3, 3)))
    """

    __slots__ = ("_clues", "_grid")

    def __init__(self, grid: Grid, clues: Grid) -> None:
        self._grid, self._clues = grid, clues

    @property
    def grid(self) -> Grid:
        """The rows of numbers."""
        return self._grid

    def __eq__(self, other: object) -> bool:
        return self._grid == other._grid if isinstance(other, Solution) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._grid)

    def __reduce__(self) -> tuple[Any, ...]:
        return Solution, (self._grid, self._clues)

    def __repr__(self) -> str:
        return f"Solution(grid={self._grid})"

    def _drawing(self) -> Drawing:
        return drawing_of(self._grid, self._clues)


def drawing_of(grid: Grid, clues: Grid) -> Drawing:
    """A grid's regions, with its clues standing out and a question mark for each 0."""
    rows, cols = len(grid), len(grid[0])
    sizes = array("q", [size for row in grid for size in row])
    regions = array("i", [0]) * len(sizes)
    label(memoryview(sizes).cast("B").cast("q", (rows, cols)), False, None, False, regions)
    return Drawing(
        [in_rows([region - 1 if size else BLANK for region, size in zip(regions, sizes, strict=True)], cols)],
        labels={(0, r, c): str(size or "?") for r, row in enumerate(grid) for c, size in enumerate(row)},
        given={(0, r, c) for r, row in enumerate(clues) for c, clue in enumerate(row) if clue},
    )
