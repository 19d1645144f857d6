"""Each rule as a test of a whole tiling, from the geometry of the plane and of space alone."""

from itertools import combinations, product


def corners(lattice, cell):
    """The corner points of a cell, in whole coordinates."""
    *layer, row, col = cell
    if lattice == "square":
        flat = product((row, row + 1), (col, col + 1))
    else:
        is_up = (row + col) % 2 == 0
        flat = [(row + (not is_up), col), (row + is_up, col - 1), (row + is_up, col + 1)]
    return {(*z, *point) for point in flat for z in ([(layer[0],), (layer[0] + 1,)] if layer else [()])}


class Geometry:
    """`periods` has one number for each axis, with 0 where it does not wrap."""

    def __init__(self, board, lattice, periods, neighbours):
        self.board, self.lattice, self.periods, self.neighbours = board, lattice, periods, neighbours

    def copies(self, cell):
        shifts = product(*[(-period, 0, period) if period else (0,) for period in self.periods])
        return [tuple(a + b for a, b in zip(cell, shift, strict=True)) for shift in shifts]

    def by_side(self, a, b):
        return any(copy in self.neighbours(a) for copy in self.copies(b))

    def by_point(self, a, b):
        if self.lattice == "ball":
            return self.by_side(a, b)
        if self.lattice == "hex":  # two that share a point share a side, but for the layers
            return any(
                (c[-2:] == a[-2:] or c[-2:] in self.neighbours(a[-2:]))
                and (len(a) == 2 or abs(a[0] - c[0]) < 2)
                for c in self.copies(b)
            )
        return any(corners(self.lattice, a) & corners(self.lattice, copy) for copy in self.copies(b))

    def apart(self, placements, corners, alike):
        touch = self.by_point if corners else self.by_side
        pairs = [(p, q) for p, q in combinations(placements, 2) if not alike or p.piece == q.piece]
        return not any(touch(a, b) for p, q in pairs for a in p.cells for b in q.cells)

    def connected(self, placements, which):
        covered = {cell for placement in placements for cell in placement.cells}
        left = covered if which == "covered" else set(self.board) - covered
        region = [left.pop()] if left else []
        for cell in region:
            region += (near := [other for other in left if self.by_side(cell, other)])
            left.difference_update(near)
        return not left

    def no_crossroads(self, placements):
        owner = {copy: p for p in placements for cell in p.cells for copy in self.copies(cell)}
        squares = [[owner.get((y + a, x + b)) for a in (0, 1) for b in (0, 1)] for y, x in self.board]
        return not any(None not in square and len(set(square)) == 4 for square in squares)
