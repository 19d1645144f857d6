"""Where the cells of a grid lie on the page."""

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

    def phase(self, row: int, col: int) -> int:
        return (row + col) % len(self.polygons)

    def dot(self, layer: int, row: int, col: int) -> Dot:
        (a, b), (c, d), (e, f) = self.steps
        return a * layer + c * row + e * col, b * layer + d * row + f * col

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


SQUARES = Tiles(((0, 0), (0, 2), (2, 0)), (((-1, -1), (1, -1), (1, 1), (-1, 1)),), (0.5, 0.5))
