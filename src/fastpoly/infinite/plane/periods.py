"""The search for a periodic tiling, and the check of one."""

from typing import NamedTuple, TypeAlias

from fastpoly.cover.steps import Steps, to_the_end
from fastpoly.infinite.plane.copies import Copy, Orientations
from fastpoly.infinite.plane.tori import TorusSearch
from fastpoly.render.tiles import Tiles

Shift: TypeAlias = tuple[int, int]


class PeriodicTiling(NamedTuple):
    period: tuple[Shift, Shift]
    copies: list[Copy]


class PeriodSearch:
    """No period has `excluded` copies or fewer."""

    def __init__(self, orientations: Orientations, memory: int) -> None:
        self._orientations, self._memory = orientations, memory
        self.excluded = 0

    def find(self) -> Steps[PeriodicTiling]:
        """A tiling with the fewest copies in a period. This ends only if there is one."""
        while True:
            search = TorusSearch(self._orientations, self.excluded + 1, self._memory)
            yield from to_the_end(search)
            if found := search.tiling():
                return PeriodicTiling(*found)
            self.excluded += 1


def tidied(tiling: PeriodicTiling, orientations: Orientations) -> PeriodicTiling:
    """The same tiling, turned so that it holds the shape as given, with short shifts and its copies close together."""
    first = tiling.copies[0][0]
    number = next(n for n, isometry in enumerate(orientations.isometries) if isometry.images[first] == 0)
    move = orientations.lattice.moves[orientations.motions[number]]
    tiles, images = orientations.lattice.tiles, orientations.isometries[number].images
    copies = []
    for copy in tiling.copies:
        image = images[copy[0]]
        (row, col), (top, left) = (
            min(move(*cell) for cell in orientations.cells_of(copy)),
            orientations.cells[image][0],
        )
        copies.append((image, row - top, col - left))
    (a, b), (c, d) = (move.of_shift(shift) for shift in tiling.period)
    u, v = _reduced((a, b), (c, d), tiles)
    middles = [[sum(axis) / len(cells) for axis in zip(*cells, strict=True)] for cells in orientations.cells]
    area, gathered = u[0] * v[1] - u[1] * v[0], []
    for orientation, row, col in copies:
        row, col = row - copies[0][1], col - copies[0][2]
        y, x = row + middles[orientation][0] - middles[0][0], col + middles[orientation][1] - middles[0][1]
        i, j = round((y * v[1] - x * v[0]) / area), round((x * u[0] - y * u[1]) / area)
        gathered.append((orientation, row - i * u[0] - j * v[0], col - i * u[1] - j * v[1]))
    return PeriodicTiling((u, v), gathered)


def _reduced(u: Shift, v: Shift, tiles: Tiles) -> tuple[Shift, Shift]:
    """The two shortest shifts that generate the same ones, by Lagrange's reduction."""

    def dot(first: Shift, second: Shift) -> int:
        (a, b), (c, d) = tiles.dot(0, *first), tiles.dot(0, *second)
        return round(100 * (a * c * tiles.unit[0] ** 2 + b * d * tiles.unit[1] ** 2))

    while True:
        times = round(dot(u, v) / dot(u, u))
        v = v[0] - times * u[0], v[1] - times * u[1]
        if dot(v, v) >= dot(u, u):
            return max(u, (-u[0], -u[1])), max(v, (-v[0], -v[1]))
        u, v = v, u


def is_tiling(tiling: PeriodicTiling, orientations: Orientations) -> bool:
    """Whether the shifts keep the lattice, and the copies hold one cell of each class modulo them."""
    (a, b), (c, d) = tiling.period
    area = abs(a * d - b * c)
    cells = [cell for copy in tiling.copies for cell in orientations.cells_of(copy)]
    shifts = [*tiling.period, *(copy[1:] for copy in tiling.copies)]
    if len(cells) != area or not all(map(orientations.lattice.allows, shifts)):
        return False
    return len({((row * d - col * c) % area, (col * a - row * b) % area) for row, col in cells}) == area
