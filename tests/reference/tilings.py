"""Tilings from their definition, with sets of tuples. Nothing here comes from fastpoly."""

from collections import Counter
from itertools import permutations, product


def cells_of(picture):
    """Rows end in a slash, and layers in two."""
    layers = picture.split("//")
    return {
        (z, y, x) if len(layers) > 1 else (y, x)
        for z, layer in enumerate(layers)
        for y, row in enumerate(layer.split("/"))
        for x, mark in enumerate(row)
        if mark == "#"
    }


def at_origin(cells):
    corner = [min(axis) for axis in zip(*cells, strict=True)]
    return frozenset(tuple(c - low for c, low in zip(cell, corner, strict=True)) for cell in cells)


def motions(dimensions, flip=True, rotate=True):
    """Functions on cells."""
    if not rotate:
        return [lambda cell, s=sign: (*cell[:-1], s * cell[-1]) for sign in (1, -1)[: 1 + flip]]
    found = []
    for axes, signs in product(permutations(range(dimensions)), product((1, -1), repeat=dimensions)):
        swaps = sum(a > b for i, a in enumerate(axes) for b in axes[i + 1 :])
        if flip or (swaps + signs.count(-1)) % 2 == 0:
            found.append(lambda cell, a=axes, s=signs: tuple(cell[i] * t for i, t in zip(a, s, strict=True)))
    return found


class Puzzle:
    """`pieces` is a list of (cells, low, high)."""

    def __init__(self, board, pieces, flip=None, rotate=True, gaps=False):
        self.board, self.gaps = frozenset(board), gaps
        self.dimensions = len(min(self.board))
        moves = motions(self.dimensions, rotate and self.dimensions == 2 if flip is None else flip, rotate)
        self.bounds = {}  # by the set of a piece's orientations
        for cells, low, high in pieces:
            cells = [(0,) * (self.dimensions - len(cell)) + cell for cell in cells]
            forms = frozenset(at_origin([move(cell) for cell in cells]) for move in moves)
            before = self.bounds.get(forms, (0, 0))
            self.bounds[forms] = (before[0] + low, before[1] + high)
        self.bounds = {forms: bounds for forms, bounds in self.bounds.items() if bounds[1]}
        self.kind = {form: forms for forms in self.bounds for form in forms}

    def accepts(self, tiling):
        """Whether these sets of cells are a tiling."""
        covered = [cell for cells in tiling for cell in cells]
        if len(set(covered)) < len(covered) or not self.board.issuperset(covered):
            return False
        if len(covered) < len(self.board) and not self.gaps:
            return False
        used = Counter(self.kind.get(at_origin(cells)) for cells in tiling)
        return None not in used and all(
            low <= used[kind] <= high for kind, (low, high) in self.bounds.items()
        )

    def tilings(self):
        return {
            tiling for tiling in self._packings(self.board, frozenset(), Counter()) if self.accepts(tiling)
        }

    def _packings(self, free, placed, used):
        if not free:
            yield placed
            return
        first = min(free)
        if self.gaps:
            yield from self._packings(free - {first}, placed, used)
        for form, kind in self.kind.items():
            shift = [a - b for a, b in zip(first, min(form), strict=True)]
            cells = frozenset(tuple(c + s for c, s in zip(cell, shift, strict=True)) for cell in form)
            if cells <= free and used[kind] < self.bounds[kind][1]:
                yield from self._packings(free - cells, placed | {cells}, used + Counter([kind]))

    def symmetries(self):
        """Each motion that keeps the board and the set of pieces, as a dict of cells."""
        found = []
        for move in motions(self.dimensions):
            moved = {cell: move(cell) for cell in self.board}
            shift = [a - b for a, b in zip(min(self.board), min(moved.values()), strict=True)]
            image = {cell: tuple(c + s for c, s in zip(to, shift, strict=True)) for cell, to in moved.items()}
            pieces = {
                frozenset(at_origin([move(cell) for cell in form]) for form in forms): bounds
                for forms, bounds in self.bounds.items()
            }
            if set(image.values()) == self.board and pieces == self.bounds:
                found.append(image)
        return found

    def classes(self, tilings):
        """The class of each tiling, as a set of tilings."""
        symmetries = self.symmetries()
        return [
            frozenset(frozenset(frozenset(map(s.get, cells)) for cells in tiling) for s in symmetries)
            for tiling in tilings
        ]


def grown_polyominoes(size):
    """The fixed polyominoes, grown cell by cell."""
    shapes = {frozenset([(0, 0)])}
    for _ in range(size - 1):
        shapes = {
            at_origin(shape | {cell})
            for shape in shapes
            for y, x in shape
            for cell in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1))
            if cell not in shape
        }
    return shapes
