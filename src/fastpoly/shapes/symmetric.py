"""The polyforms that a symmetry leaves unchanged, as connected sets in a graph of its orbits.

A *symmetry* here is a move of finite order, so with a fixed point, line or plane. An *orbit* is a cell and its
images. Shifts along the fixed line or plane take one symmetric polyform to another, and only one of those is
wanted. So orbits are ordered in a way that such shifts keep, and a polyform is grown from its least orbit,
its *root*, of which one is tried in each class of shifted orbits.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product
from operator import add, mul
from typing import NamedTuple, TypeAlias

from fastpoly.shapes.forms import AXIS_BITS, IDENTITY, Cell, Motion
from fastpoly.shapes.lattice import AffineMap, Lattice

Orbit: TypeAlias = tuple[Cell, ...]
"""Its cells, ascending. Cells have three coordinates throughout, and in 2-D the layer is 0."""

_LONGEST_ORBIT = 6
_MARGIN = 840  # makes the coordinates in keys positive, and keeps their phases
_FAR = 1000  # a stride that no root has
_ORIGIN = (0, 0, 0)


class Graph(NamedTuple):
    """The neighbours of each vertex and the keys of its cells; the roots; how many first vertices are connected."""

    vertices: list[tuple[list[int], list[int]]]
    roots: list[int]
    connected: int


@cache
def symmetries(lattice: Lattice, dimensions: int, motions: tuple[Motion, ...]) -> list[tuple[AffineMap, int]]:
    """Burnside's terms: each symmetry, the identity first, and how many of the motions it stands for."""
    moves = [lattice.moves[motion] for motion in motions]
    return [
        (symmetry, times)
        for move, times in _conjugacy_classes(moves).items()
        for symmetry in _with_fixed_points(lattice, dimensions, move)
    ]


def steps_of(lattice: Lattice, dimensions: int) -> list[list[Cell]]:
    """For each phase, the steps to a cell's neighbours. The step to the right is last."""
    steps = [
        [_minus(other, cell) for other in lattice.neighbours(cell) if dimensions == 3 or not other[0]]
        for cell in _one_of_each_phase(lattice)
    ]
    return [sorted(own, key=lambda step: step == (0, 0, 1)) for own in steps]


def _key_of(cell: Cell) -> int:
    layer, row, col = cell
    return ((layer + _MARGIN << AXIS_BITS) + row + _MARGIN << AXIS_BITS) + col + _MARGIN


def cell_of(key: int) -> Cell:
    """The cell that a key in a graph stands for."""
    return tuple((key >> AXIS_BITS * axis) % (1 << AXIS_BITS) - _MARGIN for axis in (2, 1, 0))


class OrbitGraph:
    """Makes the graph for the polyforms of `size` cells that a symmetry keeps."""

    def __init__(self, lattice: Lattice, dimensions: int, symmetry: AffineMap, size: int) -> None:
        self._lattice, self._symmetry, self._size = lattice, symmetry, size
        self._steps = steps_of(lattice, dimensions)
        # The shortest path in a polyform from any cell to its image meets its own image only at the ends.
        self._longest_stride = 0 if symmetry == lattice.moves[IDENTITY] else max(1, size // 2)
        reach = self._longest_stride + 2 * lattice.phases + 2  # far enough to get there from the origin
        self._distances = [self._distances_from(cell, reach) for cell in _one_of_each_phase(lattice)]
        self._orbit_of: dict[Cell, Orbit] = {}

    def graph(self) -> Graph:
        roots = sorted(self._roots(), key=self._rank)
        ranks = self._within_reach(roots)
        orbits = sorted(ranks, key=ranks.__getitem__)
        number = {cell: index for index, orbit in enumerate(orbits) for cell in orbit}
        vertices = []
        for index, orbit in enumerate(orbits):
            around = dict.fromkeys(number.get(cell, index) for cell in self._around(orbit[0]))
            vertices.append(([other for other in around if other != index], list(map(_key_of, orbit))))
        connected = sum(not is_scattered for is_scattered, _, _ in ranks.values())
        return Graph(vertices, [number[root[0]] for root in roots], connected)

    def _around(self, cell: Cell) -> list[Cell]:
        z, y, x = cell
        return [(z + a, y + b, x + c) for a, b, c in self._steps[(y + x) % len(self._steps)]]

    def _distances_from(self, start: Cell, reach: int) -> dict[Cell, int]:
        """The fewest steps that make each arrow."""
        distances, queue = {start: 0}, [start]
        for cell in queue:
            for other in self._around(cell) if distances[cell] < reach else ():
                if other not in distances:
                    distances[other] = distances[cell] + 1
                    queue.append(other)
        return {_minus(cell, start): distance for cell, distance in distances.items()}

    def _orbit(self, cell: Cell) -> Orbit:
        if cell not in self._orbit_of:
            orbit = tuple(sorted(_images(self._symmetry, cell)))
            self._orbit_of.update(dict.fromkeys(orbit, orbit))
        return self._orbit_of[cell]

    def _class(self, cell: Cell) -> tuple[int, Cell]:
        """Equal for two cells just if a shift that commutes with the symmetry takes one to the other."""
        return self._lattice.phase(cell), _minus(self._symmetry(*cell), cell)

    def _stride(self, cell: Cell) -> int:
        """The fewest steps from a cell to its image, or _FAR."""
        phase, arrow = self._class(cell)
        return self._distances[phase].get(arrow, _FAR)

    def _rank(self, orbit: Orbit) -> tuple[bool, int, Cell]:
        """Connected orbits come first, because whatever grows from one is connected too."""
        stride = self._stride(orbit[0])
        return stride > 1, stride, orbit[0]

    def _roots(self) -> list[Orbit]:
        queue: list[Cell] = [_ORIGIN]
        seen = {self._class(_ORIGIN)}
        for cell in queue:
            for other in reversed(self._around(cell)):  # rightwards first, so that the origin is the least
                if self._class(other) not in seen and self._stride(other) < _FAR:
                    seen.add(self._class(other))
                    queue.append(other)
        orbits = (self._orbit(cell) for cell in queue if self._stride(cell) <= self._longest_stride)
        return list({self._class(orbit[0]): orbit for orbit in orbits if len(orbit) <= self._size}.values())

    def _within_reach(self, roots: list[Orbit]) -> dict[Orbit, tuple[bool, int, Cell]]:
        """The rank of each orbit that a polyform could hold."""
        ranks = {root: self._rank(root) for root in roots}
        least = min(ranks.values(), default=())
        by_cells: list[list[Orbit]] = [[] for _ in range(self._size + 1)]  # the fewest in a path from a root
        for root in roots:
            by_cells[len(root)].append(root)
        for cells, orbits in enumerate(by_cells[:-1]):
            for cell in (cell for orbit in orbits for cell in self._around(orbit[0])):
                other = self._orbit(cell)
                if (
                    other not in ranks
                    and cells + len(other) <= self._size
                    and (rank := self._rank(other)) > least
                ):
                    ranks[other] = rank
                    by_cells[cells + len(other)].append(other)
        return ranks


def _minus(a: Cell, b: Cell) -> Cell:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def _one_of_each_phase(lattice: Lattice) -> list[Cell]:
    return [(0, 0, phase) for phase in range(lattice.phases)]


def _images(move: AffineMap, cell: Cell) -> list[Cell]:
    """The cell and its images. Under a glide or a screw, the list is cut off when it is too long for an orbit."""
    cells = [cell]
    while len(cells) <= _LONGEST_ORBIT and (cell := move(*cell)) != cells[0]:
        cells.append(cell)
    return cells


def _conjugacy_classes(moves: list[AffineMap]) -> Counter[AffineMap]:
    """The first of each class, and its size. Conjugate motions keep equally many polyforms."""

    def times(a: AffineMap, b: AffineMap) -> list[int]:
        columns = list(zip(*b.matrix, strict=True))
        return [sum(map(mul, row, column)) for row in a.matrix for column in columns]

    classes: Counter[AffineMap] = Counter()
    for move in moves:
        after = [times(move, other) for other in moves]
        conjugates = (
            first
            for first in classes
            if any(times(g, first) == gm for g, gm in zip(moves, after, strict=True))
        )
        classes[next(conjugates, move)] += 1
    return classes


def _with_fixed_points(lattice: Lattice, dimensions: int, move: AffineMap) -> Iterator[AffineMap]:
    """The symmetries that differ from the move by a shift: one of each set that differ only in where they lie."""

    def near(reach: int) -> list[Cell]:
        side = range(-reach, reach + 1)
        return sorted(product(side if dimensions == 3 else [0], side, side), key=lambda v: sum(map(abs, v)))

    n = lattice.phases
    relocations = [_minus(shift, move.of_shift(shift)) for shift in near(2 * n) if lattice.allows(shift)]
    tried: set[Cell] = set()
    for target in near(n):  # of the origin
        shift = _minus(target, move(*_ORIGIN))
        if lattice.allows(shift) and target not in tried:
            offsets = tuple(
                tuple(a + n * b for a, b in zip(offset, shift, strict=True)) for offset in move.offsets
            )
            if len(_images(symmetry := AffineMap(move.matrix, offsets), _ORIGIN)) <= _LONGEST_ORBIT:
                tried.update(tuple(map(add, target, relocation)) for relocation in relocations)
                yield symmetry
