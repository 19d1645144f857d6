"""Tilings on any lattice, from the centres of cells in real space. Nothing here comes from fastpoly."""

from collections import Counter
from functools import cache
from itertools import product

import numpy as np

ROOT_2, ROOT_3 = 2**0.5, 3**0.5
LAYER = 1.1  # the height of a prism: no motion can then lay one on its side
CENTRES = {
    "square": lambda z, y, x: (z, y, x),
    "hex": lambda z, y, x: (z * LAYER, y * ROOT_3 / 2, x + y / 2),
    "triangle": lambda z, y, x: (z * LAYER, y * 1.5 - (y + x) % 2 / 2, x * ROOT_3 / 2),
    "ball": lambda z, y, x: (z / ROOT_2, y - z / 2, x - z / 2),
}


def centre(lattice, cell):
    return np.array(CENTRES[lattice](*(0, *cell)[-3:]), float)


def rounded(point):
    return tuple(round(value * 1000) for value in point.tolist())


@cache
def cells_by_centre(lattice):
    return {rounded(centre(lattice, cell)): cell for cell in product(range(-13, 14), repeat=3)}


@cache
def motions(lattice, dimensions):
    """(function on cells, whether it mirrors), for each isometry of the lattice but for a shift."""
    at, near = cells_by_centre(lattice), [centre(lattice, cell) for cell in product(range(-2, 3), repeat=3)]
    basis = np.array([centre(lattice, cell) for cell in ((1, 0, 0), (0, 1, 1), (0, -1, 1))])
    if lattice != "triangle":
        basis = np.array([centre(lattice, cell) for cell in ((1, 0, 0), (0, 1, 0), (0, 0, 1))])
    alike = [[point for point in near if np.isclose(point @ point, arrow @ arrow)] for arrow in basis]
    found = []
    for images in map(np.array, product(*alike)):
        matrix = np.linalg.solve(basis, images)
        if np.allclose(matrix @ matrix.T, np.eye(3)) and (dimensions == 3 or np.isclose(matrix[0, 0], 1)):
            for shift in centre(lattice, (0, 0)), centre(lattice, (0, 1)):
                if all(rounded(point @ matrix + shift) in at for point in near):

                    def move(cell, matrix=matrix, shift=shift):
                        return at[rounded(centre(lattice, cell) @ matrix + shift)][-dimensions:]

                    found.append((cache(move), np.linalg.det(matrix) < 0))
                    break
    return found


def neighbours(lattice, cell):
    around = (tuple(map(sum, zip(cell, step, strict=True))) for step in product((-1, 0, 1), repeat=len(cell)))
    here = centre(lattice, cell)
    return [other for other in around if 0 < np.linalg.norm(centre(lattice, other) - here) < LAYER + 0.01]


class Puzzle:
    """`board` and each piece map cells to colours, or to None. `pieces` is a list of (piece, low, high).

    A placement is (kind, cells), where a kind is the set of a piece's orientations.
    """

    def __init__(self, lattice, board, pieces, flip=None, wrap=(), optional=(), gaps=False):
        self.lattice, self.board, self.dimensions = lattice, board, len(min(board))
        self.loose = set(board if gaps else optional)
        self.corner = [min(axis) for axis in zip(*board, strict=True)]
        extents = [max(axis) + 1 - min(axis) for axis in zip(*board, strict=True)]
        self.periods = [extent * (axis in wrap) for axis, extent in enumerate(extents)]
        self.flip, self.bounds = flip, {}
        for piece, low, high in pieces:
            before = self.bounds.get(kind := self.kind_of(piece), (0, 0))
            self.bounds[kind] = before[0] + low, before[1] + high
        self.placements = {
            (kind, cells) for kind in self.bounds for form in kind for cells in self._laid(form)
        }

    def kind_of(self, piece):
        piece = {(0, *cell)[-self.dimensions :]: color for cell, color in piece.items()}
        arrows = [centre(self.lattice, cell) - centre(self.lattice, min(piece)) for cell in piece]
        turns_over = self.dimensions == 2 or (
            self.lattice == "ball" and np.linalg.matrix_rank(arrows, 1e-6) < 3
        )
        flip = turns_over if self.flip is None else self.flip
        moves = [move for move, mirrors in motions(self.lattice, self.dimensions) if flip or not mirrors]
        return frozenset(self._form(piece.items(), move) for move in moves)

    def tilings(self):
        found = set()

        def extend(free, placed, used):
            if not free:
                if all(used[kind] >= low for kind, (low, _) in self.bounds.items()):
                    found.add(placed)
                return
            first = min(free)
            if first in self.loose:
                extend(free - {first}, placed, used)
            for kind, cells in self.placements:
                if first in cells and cells <= free and used[kind] < self.bounds[kind][1]:
                    extend(free - cells, placed | {(kind, cells)}, used + Counter([kind]))

        extend(frozenset(self.board), frozenset(), Counter())
        return found

    def symmetries(self):
        """Each as a dict from placements to placements."""
        found = []
        for move, _ in motions(self.lattice, self.dimensions):
            kinds = {kind: frozenset(self._form(form, move) for form in kind) for kind in self.bounds}
            if any(self.bounds.get(kinds[kind]) != bounds for kind, bounds in self.bounds.items()):
                continue
            for shift in self._shifts(move(min(self.board))):

                def image(cell, move=move, shift=shift):
                    return self._shifted(move(cell), shift)

                if (
                    {image(cell): color for cell, color in self.board.items()} == self.board
                    and set(map(image, self.loose)) == self.loose
                    and all(image(min(self.board)) == image(copy) for copy in self._copies(min(self.board)))
                ):
                    found.append(
                        {(k, cells): (kinds[k], frozenset(map(image, cells))) for k, cells in self.placements}
                    )
        return found

    def _form(self, colored, move):
        moved = {move(cell): color for cell, color in colored}
        first = list(min(moved))
        first[-1] -= self._parity(first)
        return frozenset(
            (tuple(a - b for a, b in zip(c, first, strict=True)), color) for c, color in moved.items()
        )

    def _parity(self, cell):
        return (cell[-2] + cell[-1]) % 2 if self.lattice == "triangle" else 0

    def _shifts(self, cell):
        shifts = ([a - b for a, b in zip(target, cell, strict=True)] for target in self.board)
        return [shift for shift in shifts if not self._parity(shift)]

    def _shifted(self, cell, shift):
        axes = zip(cell, shift, self.corner, self.periods, strict=True)
        return tuple(low + (n + step - low) % period if period else n + step for n, step, low, period in axes)

    def _copies(self, cell):
        return [
            (*cell[:axis], cell[axis] + period, *cell[axis + 1 :]) for axis, period in enumerate(self.periods)
        ]

    def _laid(self, form):
        for shift in self._shifts(min(cell for cell, _ in form)):
            laid = {self._shifted(cell, shift): color for cell, color in form}
            fits = len(laid) == len(form) and laid.keys() <= self.board.keys()
            if fits and all(own is None or self.board[cell] in (own, None) for cell, own in laid.items()):
                yield frozenset(laid)
