"""The orientations of a shape, and how the motions of the plane permute them."""

from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

from fastpoly._checks import within_limit
from fastpoly.shapes import Lattice, geometry
from fastpoly.shapes.forms import Cell, Form, cells_of, size_of

MAX_CELLS = 1024
MAX_ACROSS = 256

Copy: TypeAlias = tuple[int, int, int]
"""An orientation, and the rows and columns by which it is shifted."""


class Isometry(NamedTuple):
    """A motion, as it acts on copies."""

    matrix: tuple[int, ...]
    """(a, b, c, d): the shift (row, col) becomes (a row + b col, c row + d col) / phases."""
    images: list[int]
    """By orientation."""


class Orientations:
    """Orientation 0 is the shape as it was given."""

    def __init__(self, lattice: Lattice, form: Form, flip: bool | None) -> None:
        within_limit(size_of(form), MAX_CELLS, "cells in a shape for the plane")
        self.lattice, self.size = lattice, size_of(form)
        self.motions = lattice.motions(2, flip, True)
        forms = list(dict.fromkeys([form, *lattice.turned(form, self.motions)]))
        self.across = max(max(geometry.extents(each)) for each in forms)
        within_limit(self.across, MAX_ACROSS, "cells across a shape for the plane")
        self.cells = [cells_of(each, (0, 0)) for each in forms]
        number = {each: index for index, each in enumerate(forms)}
        turned = [[number[image] for image in lattice.turned(each, self.motions)] for each in forms]
        matrices = [lattice.moves[motion].matrix for motion in self.motions]
        self.isometries = [
            Isometry((*rows[1:], *cols[1:]), list(images))
            for (_, rows, cols), images in zip(matrices, zip(*turned, strict=True), strict=True)
        ]

    def cells_of(self, copy: Copy) -> frozenset[Cell]:
        orientation, down, right = copy
        return frozenset([(row + down, col + right) for row, col in self.cells[orientation]])

    def halos(self) -> list[list[Cell]]:
        """By orientation, the cells outside it that share a side or a point with it."""
        phases = self.lattice.phases
        steps = [_touching(self.lattice, phase) for phase in range(phases)]
        return [
            sorted({(r + y, c + x) for r, c in cells for y, x in steps[(r + c) % phases]}.difference(cells))
            for cells in self.cells
        ]

    def shifts(self) -> list[list[Cell]]:
        """By isometry and orientation: the shift of the copy that the unshifted one becomes."""
        lattice = self.lattice
        return [
            [lattice.form_of([lattice.moves[motion](*cell) for cell in cells])[1] for cells in self.cells]
            for motion in self.motions
        ]


@cache
def _touching(lattice: Lattice, phase: int) -> list[Cell]:
    corners = set(lattice.tiles.corners(0, phase))
    near = product(range(-1, 2), range(-2, 3))
    return [(y, x) for y, x in near if corners.intersection(lattice.tiles.corners(y, phase + x))]
