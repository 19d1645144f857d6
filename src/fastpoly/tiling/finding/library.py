"""Boxes that have been tiled, and all the larger ones that straight cuts divide into them."""

from collections.abc import Collection, Iterator
from itertools import islice, permutations, product
from math import prod
from operator import add
from random import Random

from fastpoly.shapes.forms import Cell
from fastpoly.tiling.finding.frames import Frame, Sides, replaced
from fastpoly.tiling.solution import Placement

_FARTHEST_CUT = 64  # from a box's edge; a box that only other cuts divide is missed


class Library:
    """It knows of boxes up to `limit`. If `rotate`, a box may be stood on any side."""

    def __init__(self, limit: Sides, rotate: bool) -> None:
        self._limit, self._rotate = limit, rotate
        self.primes: dict[Sides, list[Placement]] = {}
        self._lengths: dict[
            Sides, int
        ] = {}  # by all sides but the last: a bit for each last side that will do

    def __contains__(self, sides: Sides) -> bool:
        return 0 in sides or bool(self._lengths.get(sides[:-1], 0) >> sides[-1] & 1)

    @property
    def cost(self) -> int:
        """The steps of taking in one more box."""
        return sum(min(side // 2, _FARTHEST_CUT) for side in self._limit[:-1]) * prod(self._limit[:-1]) * 30

    def add(self, sides: Sides, placements: list[Placement]) -> int:
        """Take in the tiling of a box at the origin. Returns the steps that this took."""
        for axes in permutations(range(len(sides))) if self._rotate else [tuple(range(len(sides)))]:
            turned = tuple(sides[axis] for axis in axes)
            if turned not in self.primes and all(map(int.__le__, turned, self._limit)):
                self.primes[turned] = [_turned(placement, sides, axes) for placement in placements]
                self._lengths[turned[:-1]] = self._lengths.get(turned[:-1], 0) | 1 << turned[-1]
        for ends in product(*(range(1, side + 1) for side in self._limit[:-1])):
            self._close(ends)
        return self.cost

    def with_box(self, sides: Sides) -> "Library":
        """What it would hold if this box could be tiled."""
        library = Library(self._limit, self._rotate)
        library._lengths = dict(self._lengths)
        library.add(sides, [])
        return library

    def is_completing(self, sides: Sides) -> bool:
        """Whether copies of this box can fill a corner of the largest, and leave one known slab along each axis."""
        turns = set(permutations(sides)) if self._rotate else {sides}
        return any(self._reduces(self._limit, turn, range(len(sides))) for turn in turns)

    def _reduces(self, box: Sides, core: Sides, axes: Collection[int]) -> bool:
        return not axes or any(
            self._reduces(replaced(box, axis, core[axis]), core, set(axes) - {axis})
            for axis in axes
            if any(
                replaced(box, axis, rest) in self for rest in range(box[axis] - core[axis], -1, -core[axis])
            )
        )

    def blocks(self, frame: Frame, random: Random | None) -> Iterator[Frame]:
        """Primes that make up a frame whose sides are in the library."""
        frames = [frame]
        cuts: dict[Sides, list[tuple[int, int]]] = {}
        while frames:
            sides = (frame := frames.pop()).sides
            if sides in self.primes:
                yield frame
                continue
            if sides not in cuts:
                cuts[sides] = list(islice(self._cuts(sides), None if random else 1))
            frames += reversed(frame.cut(*(random.choice(cuts[sides]) if random else cuts[sides][0])))

    def _close(self, ends: Sides) -> None:
        """Those with smaller `ends` must be up to date."""
        known = self._lengths.get
        lengths = known(ends, 0)
        for axis, side in enumerate(ends):
            for part in range(1, min(side // 2, _FARTHEST_CUT) + 1):
                if first := known(replaced(ends, axis, part), 0):
                    lengths |= first & known(replaced(ends, axis, side - part), 0)
        sums, longest = 1, self._limit[-1]
        while new := lengths & ~sums:
            stride = (new & -new).bit_length() - 1
            while stride <= longest:
                sums |= sums << stride & (2 << longest) - 1
                stride *= 2
        if lengths:
            self._lengths[ends] = sums - 1

    def _cuts(self, sides: Sides) -> Iterator[tuple[int, int]]:
        for axis, side in enumerate(sides):
            for part in range(1, side):
                if replaced(sides, axis, part) in self and replaced(sides, axis, side - part) in self:
                    yield axis, part


def moved(placements: list[Placement], corner: Cell) -> Iterator[Placement]:
    for piece, cells in placements:
        yield Placement(piece, frozenset([tuple(map(add, cell, corner)) for cell in cells]))


def _turned(placement: Placement, sides: Sides, axes: tuple[int, ...]) -> Placement:
    """Swapping two axes would mirror the pieces, so then the first is reversed too."""
    cells = [[cell[axis] for axis in axes] for cell in placement.cells]
    if sum(a > b for i, a in enumerate(axes) for b in axes[i:]) % 2:
        cells = [[sides[axes[0]] - 1 - first, *rest] for first, *rest in cells]
    return Placement(placement.piece, frozenset(map(tuple, cells)))
