"""Whether a shape tiles the plane, with the evidence."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, product
from operator import mul
from typing import final

from fastpoly._public import public
from fastpoly.infinite.plane.periods import Shift
from fastpoly.render import Drawable, Drawing
from fastpoly.render.tiles import Tiles
from fastpoly.shapes import Shape, lattice_named
from fastpoly.shapes.forms import Cell
from fastpoly.tiling import Placement

_OUTSIDE_PERIOD = 228, 228, 228


@final
@public()
@dataclass(frozen=True, repr=False)
class PlaneVerdict(Drawable):
    """What `plane` found. It draws itself: a patch of the tiling with one period in colour, or the coronas in rings.

    Attributes
    ----------
    shape : Shape
        The shape that was asked about.
    placements : tuple of Placement
        The copies of one period, which are as few as can be. Or else those of the largest patch of coronas, from
        the centre outwards. The first lies on `shape.cells`.
    period : pair of (rows, cols), or None
        Two shifts whose whole multiples carry `placements` over the plane.
    heesch : int or None
        The most coronas with no hole anywhere. None if the shape tiles, has a hole or is not connected.
    heesch_with_holes : int or None
        The same, where the last corona may have holes. It is `heesch` or one more.
    coronas : tuple of int
        The corona of each placement, from 0 for the centre; empty if the shape tiles.

    Examples
    --------
    >>> import fastpoly as fp
    >>> fp.plane("X5")
    <PlaneVerdict: tiles, with 1 copy in a period>
    """

    shape: Shape
    placements: tuple[Placement, ...]
    period: tuple[Shift, Shift] | None = None
    heesch: int | None = None
    heesch_with_holes: int | None = None
    coronas: tuple[int, ...] = ()

    @property
    def tiles(self) -> bool:
        """Whether the shape tiles the plane. Either answer is proved."""
        return self.period is not None

    @property
    def summary(self) -> str:
        """The verdict in a few words."""
        if self.period:
            copies = len(self.placements)
            return f"tiles, with {copies} {'copies' if copies > 1 else 'copy'} in a period"
        if self.heesch is None:
            return "does not tile; it has a hole or is not connected, and so has no Heesch number"
        more = "" if self.heesch_with_holes == self.heesch else f", or {self.heesch_with_holes} with holes"
        return f"does not tile, with Heesch number {self.heesch}{more}"

    def __repr__(self) -> str:
        return f"<PlaneVerdict: {self.summary}>"

    def _drawing(self) -> Drawing:
        tiles = lattice_named(self.shape.lattice).tiles
        copies = [placement.cells for placement in self.placements]
        repeats = list(_repeats(copies, self.period, tiles)) if self.period else []
        marks = [*map(str, self.coronas or range(1, len(copies) + 1)), *" " * len(repeats)]
        shown = [sorted(cells) for cells in (*copies, *repeats)]
        regions = {cell: number for number, cells in enumerate(shown) for cell in cells}
        labels = {cells[len(cells) // 2]: mark for cells, mark in zip(shown, marks, strict=True)}
        return Drawing.from_cells(regions, labels, tiles=tiles)._replace(
            hues=self.coronas or [*range(len(copies)), *[0] * len(repeats)],
            fills=dict.fromkeys(range(len(copies), len(shown)), _OUTSIDE_PERIOD),
            order=range(len(copies)),
        )


def _repeats(
    copies: list[frozenset[Cell]], period: tuple[Shift, Shift], tiles: Tiles
) -> Iterator[list[Cell]]:
    """The copies of other periods whose middles lie in a rectangle round this one."""

    def on_page(cells: Iterable[Cell]) -> list[tuple[float, ...]]:
        """Their x's and their y's."""
        return list(zip(*(map(mul, tiles.dot(0, *cell), tiles.unit) for cell in cells), strict=True))

    margin = 1 + math.sqrt(len(copies[0]))
    (left, right), (top, bottom) = (
        (min(axis) - margin, max(axis) + margin) for axis in on_page(chain(*copies))
    )
    (ux, vx), (uy, vy) = on_page(period)
    scale = math.hypot(right - left, bottom - top) / abs(ux * vy - uy * vx)
    rounds = math.ceil(scale * math.hypot(vx, vy)), math.ceil(scale * math.hypot(ux, uy))
    (a, b), (c, d) = period
    for cells in copies:
        x, y = (sum(axis) / len(cells) for axis in on_page(cells))
        for i, j in product(*(range(-most, most + 1) for most in rounds)):
            if (i or j) and left < x + i * ux + j * vx < right and top < y + i * uy + j * vy < bottom:
                yield [(row + i * a + j * c, col + i * b + j * d) for row, col in cells]
