"""The lattices as points in space, with none of fastpoly's integer maps. Points are rounded to compare them."""

import math
from functools import cache
from itertools import combinations, permutations, product

import numpy as np

ROOT_3 = math.sqrt(3)
# Each family's lattice and dimensions.
FAMILIES = {
    "square": ("square", 2),
    "hex": ("hex", 2),
    "triangle": ("triangle", 2),
    "cubic": ("square", 3),
    "hex-prism": ("hex", 3),
    "triangle-prism": ("triangle", 3),
    "ball": ("ball", 3),
}


def centre(lattice, cell):
    """(z, y, x), where cells that touch are 1 apart."""
    layer, row, col = (0, *cell)[-3:]
    if lattice == "hex":
        return layer, row * ROOT_3 / 2, col + row / 2
    if lattice == "triangle":
        return layer, 1.5 * row + (0.5 if (row + col) % 2 == 0 else 0), col * ROOT_3 / 2
    if lattice == "ball":
        return layer / math.sqrt(2), row - layer / 2, col - layer / 2
    return layer, row, col


@cache
def neighbours(lattice, cell):
    near = product(*(range(n - 1, n + 2) for n in cell))
    return [c for c in near if math.isclose(math.dist(centre(lattice, c), centre(lattice, cell)), 1)]


def placeless(points):
    """The same for point sets that differ by a shift."""
    return frozenset(map(tuple, np.rint(1000 * (points - points.min(axis=0))).astype(int).tolist()))


def turn(degrees):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])


@cache
def matrices(lattice, dimensions, flip, rotate=True):
    mirror = np.diag([1, 1, -1])
    if not rotate:
        return [np.eye(3), mirror][: 1 + flip]
    if lattice == "ball" or (lattice, dimensions) == ("square", 3):
        frame = turn(45 if lattice == "ball" else 0)
        signs = product((1, -1), repeat=3)
        found = [frame.T @ np.diag(s)[list(p)] @ frame for s in signs for p in permutations(range(3))]
    else:
        found = [
            turn(a) @ m for a in range(0, 360, 90 if lattice == "square" else 60) for m in (np.eye(3), mirror)
        ]
        found += [np.diag([-1, 1, 1]) @ matrix for matrix in found if dimensions == 3]
    return [matrix for matrix in found if flip or np.linalg.det(matrix) > 0]


def points_of(lattice, cells):
    """Their centres. If all triangles face one way, a point towards each neighbour shows which."""
    points = [centre(lattice, cell) for cell in cells]
    if lattice == "triangle" and len({sum(cell[-2:]) % 2 for cell in cells}) == 1:
        for cell in cells:
            around = [centre(lattice, (*cell[:-2], *other)) for other in neighbours(lattice, cell[-2:])]
            points += [(np.array(centre(lattice, cell)) * 3 + other) / 4 for other in around]
    return np.array(points)


def outline(lattice, cells):
    return placeless(points_of(lattice, cells))


def orientations(lattice, cells, dimensions, flip, rotate=True):
    points = points_of(lattice, cells)
    return frozenset(placeless(points @ matrix.T) for matrix in matrices(lattice, dimensions, flip, rotate))


@cache
def fixed_polyforms(lattice, dimensions, size):
    """Grown cell by cell."""
    if size == 1:
        grown = [[(0, 0, col)[-dimensions:]] for col in (0, 1)]
    else:
        smaller = fixed_polyforms(lattice, dimensions, size - 1)
        grown = [
            [*cells, new]
            for cells in smaller
            for new in {n for c in cells for n in neighbours(lattice, c)} - {*cells}
        ]
    return list({outline(lattice, cells): cells for cells in grown}.values())


def has_hole(lattice, cells):
    room = set(product(*(range(min(axis) - 2, max(axis) + 3) for axis in zip(*cells, strict=True)))) - set(
        cells
    )
    queue = [min(room), max(room)]
    room -= set(queue)
    for cell in queue:
        found = room.intersection(neighbours(lattice, cell))
        room -= found
        queue += found
    spans = [(min(axis), max(axis)) for axis in zip(*cells, strict=True)]
    return any(all(low <= n <= high for n, (low, high) in zip(cell, spans, strict=True)) for cell in room)


def is_flat(lattice, cells):
    points = np.array([centre(lattice, cell) for cell in cells])
    return all(abs(np.linalg.det(np.array(three) - points[0])) < 1e-9 for three in combinations(points, 3))
