"""A picture as polygons, discs, lines and text, which every back end paints alike.

Lengths are in points of the page, with y downwards; a square cell measures CELL.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Color: TypeAlias = tuple[int, int, int]
Point: TypeAlias = tuple[float, float]

CELL, MARGIN = 40, 8
POINTS_PER_MM = 72 / 25.4
WHITE, GREY, SLATE, BLACK = (255, 255, 255), (150, 150, 150), (60, 70, 105), (0, 0, 0)


class Polygon(NamedTuple):
    """Filled, with no outline."""

    corners: Sequence[Point]
    color: Color

    def placed(self, x: float, y: float, scale: float) -> Polygon:
        return Polygon([(x + scale * a, y + scale * b) for a, b in self.corners], self.color)

    def box(self) -> tuple[float, float, float, float] | None:
        """Left, top, right and bottom, if it is an upright rectangle."""
        xs, ys = (sorted(set(axis)) for axis in zip(*self.corners, strict=True))
        return (xs[0], ys[0], xs[1], ys[1]) if (len(self.corners), len(xs), len(ys)) == (4, 2, 2) else None


class Disc(NamedTuple):
    """Filled, with no outline."""

    x: float
    y: float
    radius: float
    color: Color

    def placed(self, x: float, y: float, scale: float) -> Disc:
        return Disc(x + scale * self.x, y + scale * self.y, scale * self.radius, self.color)


class Lines(NamedTuple):
    """Straight lines, each (x0, y0, x1, y1). Their caps are square, or else `round`."""

    segments: Sequence[tuple[float, float, float, float]]
    width: float
    color: Color
    round: bool = False

    def placed(self, x: float, y: float, scale: float) -> Lines:
        moved = [(x + scale * a, y + scale * b, x + scale * c, y + scale * d) for a, b, c, d in self.segments]
        return self._replace(segments=moved, width=scale * self.width)


class Contour(NamedTuple):
    """Closed paths, not filled."""

    loops: Sequence[Sequence[Point]]
    width: float
    color: Color

    def placed(self, x: float, y: float, scale: float) -> Contour:
        moved = [[(x + scale * a, y + scale * b) for a, b in loop] for loop in self.loops]
        return Contour(moved, scale * self.width, self.color)


class Inscription(NamedTuple):
    """Text that is centred on (x, y). Its baseline is 0.35 * size below that."""

    x: float
    y: float
    text: str
    size: float
    color: Color
    bold: bool = False

    def placed(self, x: float, y: float, scale: float) -> Inscription:
        return self._replace(x=x + scale * self.x, y=y + scale * self.y, size=scale * self.size)


Item: TypeAlias = Polygon | Disc | Lines | Contour | Inscription


class Scene(NamedTuple):
    """Items that are painted in order, on white."""

    width: float
    height: float
    items: Sequence[Item]

    def placed(self, x: float, y: float, scale: float = 1) -> list[Item]:
        """The items for a larger scene, in which this one is scaled and has its top left corner at (x, y)."""
        return [item.placed(x, y, scale) for item in self.items]

    def scaled(self, scale: float) -> Scene:
        return Scene(scale * self.width, scale * self.height, self.placed(0, 0, scale))


def shelves(sizes: Sequence[Point], width: float, gap: float) -> tuple[list[Point], float, float]:
    """Next-fit decreasing-height packing of boxes in rows of about `width`: their corners, and the size of all."""
    corners: list[Point] = [(0, 0)] * len(sizes)
    x = y = right = bottom = 0.0
    for index in sorted(range(len(sizes)), key=lambda index: -round(sizes[index][1], 6)):
        across, down = sizes[index]
        if x and x + across > width:
            x, y = 0, bottom + gap
        corners[index] = x, y
        right, bottom, x = max(right, x + across), max(bottom, y + down), x + across + gap
    return corners, right, bottom
