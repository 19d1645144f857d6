"""Where the cells of a grid lie on the page."""

from typing import NamedTuple, TypeAlias

Dot: TypeAlias = tuple[int, int]
"""(x, y) with y downwards, in whole units, so that polygons which meet have equal corners."""


class Tiles(NamedTuple):
    """Polygons that tile each layer. Cell (layer, row, col) is polygon (row + col) % len(polygons)."""

    steps: tuple[Dot, Dot, Dot]
    """How far a cell moves with each layer, row and column."""
    polygons: tuple[tuple[Dot, ...], ...]
    """Their corners in clockwise order, about the point that the steps lead to."""
    unit: tuple[float, float]
    """The width and height of a unit, where a square cell measures 1."""
    round: bool = False
    """The cells are balls, each within its polygon."""


SQUARES = Tiles(((0, 0), (0, 2), (2, 0)), (((-1, -1), (1, -1), (1, 1), (-1, 1)),), (0.5, 0.5))
