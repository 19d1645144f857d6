"""Patches of copies as sets of cells: their coronas, and their holes."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from fastpoly.infinite.plane.copies import Copy, Orientations
from fastpoly.shapes.forms import Cell

CENTRE: Copy = 0, 0, 0
_STRIDE = (
    1 << 15
) + 1  # cell (row, col) is the number row * _STRIDE + col, whose parity is that of row + col

Coronas: TypeAlias = list[list[Copy]]
"""The copies of each corona, from corona 0, which is the centre alone."""


class PatchGeometry:
    def __init__(self, orientations: Orientations, halos: list[list[Cell]]) -> None:
        self._cells = [_numbers(cells) for cells in orientations.cells]
        self._halos = [_numbers(halo) for halo in halos]
        self._phases = orientations.lattice.phases
        self._steps = [
            [number - phase for number in _numbers(orientations.lattice.neighbours((0, phase)))]
            for phase in (0, 1)
        ]

    def is_disc(self) -> bool:
        """Whether the shape is connected, and has no hole."""
        cells = set(self._cells[0])
        reached = self._flood(min(cells), set(_placed(self._halos, CENTRE)), set())
        return reached == cells and not any(self._holes(cells, set(self._halos[0])))

    def coronas(self, copies: Iterable[Copy], count: int) -> Coronas:
        """The first coronas that some disjoint copies make round the centre, which they must do."""
        owner = {cell: copy for copy in copies for cell in _placed(self._cells, copy)}
        coronas, seen = [[CENTRE]], {CENTRE}
        for _ in range(count):
            touching = {owner[cell] for copy in coronas[-1] for cell in _placed(self._halos, copy)}
            coronas.append(sorted(touching - seen))
            seen |= touching
        return coronas

    def hole_cuts(self, coronas: Coronas, spared: int) -> list[dict[Copy, int]]:
        """For each hole, but for those of the last `spared` coronas: copies and depths that always bring one.

        A hole that copies cannot fill follows from the copies round it. Any other is a hole only because nothing
        in it touches the coronas before, so those are part of the cause.
        """
        owner: dict[int, Copy] = {}
        cuts, inner = [], dict[Copy, int]()
        for level, corona in enumerate(coronas[: len(coronas) - spared]):
            depth = len(coronas) - 1 - level
            owner |= {cell: copy for copy in corona for cell in _placed(self._cells, copy)}
            halo = {cell for copy in corona for cell in _placed(self._halos, copy)}.difference(owner)
            for hole in self._holes(set(owner), halo):
                beside = {cell + step for cell in hole for step in self._steps[cell & 1]} - hole
                walls = sorted({owner[cell] for cell in beside})
                if self._may_be_filled(hole):
                    cuts.append(dict.fromkeys(walls, depth) | inner)
                else:
                    cuts.append(dict.fromkeys(walls, spared))
            inner |= dict.fromkeys(corona, depth)
        return cuts

    def _holes(self, covered: set[int], halo: set[int]) -> Iterator[set[int]]:
        """The bounded regions of empty cells, joined by their sides. The outer part of a halo is connected too."""
        border = {cell + step for cell in halo for step in self._steps[cell & 1]} - halo
        outside = self._flood(min(halo), border, set())
        rest = halo - outside
        while rest:
            region = self._flood(min(rest), covered, outside)
            rest -= region
            if region.isdisjoint(outside):
                yield region

    def _flood(self, start: int, barred: set[int], goal: set[int]) -> set[int]:
        """Breadth first, until a cell of `goal` is reached."""
        reached, queue = {start}, [start]
        for cell in queue:
            if cell in goal:
                break
            for step in self._steps[cell & 1]:
                if (other := cell + step) not in reached and other not in barred:
                    reached.add(other)
                    queue.append(other)
        return reached

    def _may_be_filled(self, hole: set[int]) -> bool:
        """Whether its area allows that, and a copy fits at its first cell."""
        first = min(hole)
        return len(hole) % len(self._cells[0]) == 0 and any(
            (first - cells[0]) % self._phases == 0
            and hole.issuperset(cell + first - cells[0] for cell in cells)
            for cells in self._cells
        )


def _numbers(cells: Iterable[Cell]) -> list[int]:
    return [row * _STRIDE + col for row, col in cells]


def _placed(outlines: list[list[int]], copy: Copy) -> list[int]:
    orientation, row, col = copy
    shift = row * _STRIDE + col
    return [cell + shift for cell in outlines[orientation]]
