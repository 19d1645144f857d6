"""Whether a shape tiles the plane, with the evidence."""

import math
from dataclasses import dataclass
from itertools import product
from operator import mul
from typing import final

from fastpoly._public import public
from fastpoly.render import Drawable, Drawing
from fastpoly.render.tiles import Tiles
from fastpoly.shapes import Shape, lattice_named
from fastpoly.tiling import Placement

_REACH = 5  # the least that a picture of a tiling goes on from its period, in widths of a square cell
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
    period: tuple[tuple[int, int], tuple[int, int]] | None = None
    heesch: int | None = None
    heesch_with_holes: int | None = None
    coronas: tuple[int, ...] = ()

    @property
    def tiles(self) -> bool:
        """Whether the shape tiles the plane. Either answer is proved."""
        return self.period is not None

    def __repr__(self) -> str:
        return f"<PlaneVerdict: {summary(self)}>"

    def _drawing(self) -> Drawing:
        tiles = lattice_named(self.shape.lattice).tiles
        copies = [placement.cells for placement in self.placements]
        marks = self.coronas or range(1, len(copies) + 1)
        labels = {sorted(cells)[len(cells) // 2]: str(mark) for cells, mark in zip(copies, marks, strict=True)}
        shifts = _repeats(self.period, tiles) if self.period else [(0, 0)]
        regions = {
            (row + down, col + right): number
            for number, ((down, right), cells) in enumerate(product(shifts, copies))
            for row, col in cells
        }
        return Drawing.from_cells(regions, labels, tiles=tiles)._replace(
            hues=list(self.coronas or range(len(copies))) * len(shifts),
            fills=dict.fromkeys(range(len(copies), len(copies) * len(shifts)), _OUTSIDE_PERIOD),
            order=range(len(copies)),
        )


def _repeats(period: tuple[tuple[int, int], tuple[int, int]], tiles: Tiles) -> list[tuple[int, int]]:
    """The shifts of the periods to draw, from (0, 0)."""
    lengths = [math.hypot(*map(mul, tiles.dot(0, *shift), tiles.unit)) for shift in period]
    rounds = [math.ceil(_REACH / length) for length in lengths]
    (a, b), (c, d) = period
    multiples = product(*(sorted(range(-most, most + 1), key=abs) for most in rounds))
    return [(i * a + j * c, i * b + j * d) for i, j in multiples]


def summary(verdict: PlaneVerdict) -> str:
    if verdict.tiles:
        copies = len(verdict.placements)
        return f"tiles, with {copies} {'copies' if copies > 1 else 'copy'} in a period"
    if verdict.heesch is None:
        return "does not tile; it has a hole or is not connected, and so has no Heesch number"
    more = "" if verdict.heesch_with_holes == verdict.heesch else f", or {verdict.heesch_with_holes} with holes"
    return f"does not tile, with Heesch number {verdict.heesch}{more}"
