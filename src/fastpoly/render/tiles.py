"""Where the cells of a grid lie on the page."""

from functools import cache
from itertools import groupby
from typing import NamedTuple, TypeAlias

Dot: TypeAlias = tuple[int, int]
"""(x, y) with y downwards, in whole units, so that polygons which meet have equal corners."""


class Side(NamedTuple):
    """A side of a polygon, and the step in rows and columns to the cell beyond it."""

    start: Dot
    end: Dot
    beyond: tuple[int, int]


class Tiles(NamedTuple):
    """Polygons that tile each layer. A cell's polygon is number (row + col) % len(polygons), its phase."""

    steps: tuple[Dot, Dot, Dot]
    """How far a cell moves with each layer, row and column."""
    polygons: tuple[tuple[Dot, ...], ...]
    """Their corners in clockwise order, about the point that the steps lead to."""
    unit: tuple[float, float]
    """The width and height of a unit, where a square cell measures 1."""
    type_unit: tuple[float, float] | None = None
    """The same in characters and lines, for outlines of slashes; None if box characters can draw them."""
    marks: str = "#"
    """How a cell of each phase is typed."""
    round: bool = False
    """The cells are balls, each within its polygon."""

    @property
    def pitch(self) -> float:
        """The side of a square or a triangle, or the width of a hexagon or a ball, where a square cell measures 1."""
        return self.steps[2][0] * len(self.polygons) * self.unit[0]

    @property
    def rise(self) -> float:
        """The distance between layers, in pitches."""
        return 0.5**0.5 if self.round else 1.0

    def phase(self, row: int, col: int) -> int:
        return (row + col) % len(self.polygons)

    def dot(self, layer: int, row: int, col: int) -> Dot:
        (a, b), (c, d), (e, f) = self.steps
        return a * layer + c * row + e * col, b * layer + d * row + f * col

    def centre(self, layer: int, row: int, col: int) -> tuple[float, float]:
        x, y = self.dot(layer, row, col)
        rights, downs = zip(*self.polygons[self.phase(row, col)], strict=True)
        return x + sum(rights) / len(rights), y + sum(downs) / len(downs)

    def neighbours(self, layer: int, row: int, col: int) -> list[tuple[int, int, int]]:
        """The cells that share a face with it, or the balls that touch it."""
        return [(layer + z, row + y, col + x) for z, y, x in _steps(self, self.phase(row, col))]

    def corners(self, row: int, col: int) -> list[Dot]:
        x, y = self.dot(0, row, col)
        return [(x + right, y + down) for right, down in self.polygons[self.phase(row, col)]]

    def sides(self, phase: int) -> list[Side]:
        """Side k runs from corner k to the next."""
        polygon, corners = self.polygons[phase], self.corners(0, phase)
        near = [(row, col) for row in (-1, 0, 1) for col in (-1, 0, 1) if row or col]
        sides = []
        for k in range(len(polygon)):
            after = (k + 1) % len(polygon)
            ends = {corners[k], corners[after]}
            [beyond] = [(row, col) for row, col in near if ends <= set(self.corners(row, phase + col))]
            sides.append(Side(polygon[k], polygon[after], beyond))
        return sides


@cache
def _steps(tiles: Tiles, phase: int) -> list[tuple[int, int, int]]:
    below = [(0, 0), (0, 1), (1, 0), (1, 1)] if tiles.round else [(0, 0)]
    level = [(0, *side.beyond) for side in tiles.sides(phase)]
    return level + [(z, z * y, z * x) for z in (-1, 1) for y, x in below]


def bends(dots: list[Dot]) -> list[Dot]:
    """The corners of a closed path, less those that are repeated or lie on a straight stretch."""
    dots = [dot for dot, _ in groupby(dots)]
    triples = zip([dots[-1], *dots[:-1]], dots, [*dots[1:], dots[0]], strict=True)
    return [(x, y) for (a, b), (x, y), (c, d) in triples if (x - a) * (d - y) != (y - b) * (c - x)]


SQUARES = Tiles(((0, 0), (0, 2), (2, 0)), (((-1, -1), (1, -1), (1, 1), (-1, 1)),), (0.5, 0.5))
