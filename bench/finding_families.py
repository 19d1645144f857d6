"""Seeded families for `solve`, `is_unique` and `forced`: boards with holes, Latin squares and pencil puzzles."""

from collections import Counter
from itertools import product
from math import prod
from random import Random

import fastpoly as fp
from bench.count_families import colourings, dominosa, mines, porous, shikaku, sudoku
from fastpoly import rules


def holed(side, pieces, size, share, seed):
    """A square less some cells at random, so that its area is a multiple of the pieces' size."""
    cells, holes = list(fp.rect(side, side)), int(share * side * side)
    return fp.Tiling(
        fp.rect(side, side) - Random(seed).sample(cells, holes + (len(cells) - holes) % size), pieces
    )


def loose_rim(side, pieces, seed):
    board = fp.rect(side, side + seed % 4)
    rim = [(y, x) for y, x in board if min(y, x, side - 1 - y, side + seed % 4 - 1 - x) < 2]
    return fp.Tiling(fp.Board(board, optional=rim), pieces)


def cartons(side, kinds, fill, seed):
    """Bricks of a few random sizes, to go in a cube of which they take nearly this share."""
    rng, counts, room = Random(seed), Counter(), fill * side**3
    sizes = [sorted(rng.randint(side // 4, side * 5 // 9) for _ in range(3)) for _ in range(kinds)]
    while (room := room - prod(size := rng.choice(sizes))) >= 0:
        counts[fp.Shape(fp.box(*size))] += 1
    return fp.Tiling(fp.box(side, side, side), counts, gaps=True)


def two_rooms(side, size):
    """For bars of this size, and joined by a passage. Only a colouring shows that its bars are forced."""
    passage = [(side // 2 - 1, side + x) for x in range(2 * size)]
    rooms = [(y, x + shift) for y, x in fp.rect(side, side) for shift in (0, side + 2 * size)]
    return fp.Tiling(rooms + passage, f"I{size}:any")


def diamond(hole):
    """The pentominoes on a diamond with a hole, which few of them can tile."""
    cells = [(y, x) for y, x in product(range(-5, 6), repeat=2) if abs(y) + abs(x) <= 5]
    return fp.Tiling(set(cells) - {hole}, "pentominoes")


def latin_square(order, blanks, seed):
    """A shuffled cyclic square with so many cells rubbed out. About 1.6 * order ** 1.55 are hardest."""
    rng = Random(seed)
    a, b = (rng.sample(range(order), order) for _ in range(2))
    cells = sorted(rng.sample(list(product(range(order), repeat=2)), blanks))
    in_row, in_col = ({(cell[axis], (a[cell[0]] + b[cell[1]]) % order) for cell in cells} for axis in (0, 1))
    choices = [
        (y, x, n) for (y, x), n in product(cells, range(order)) if (y, n) in in_row and (x, n) in in_col
    ]
    return fp.ExactCover([[(y, x), ("row", y, n), ("col", x, n)] for y, x, n in choices])


def rooms_around(solution, rng):
    """Each piece grows at random into a room."""
    room = {cell: number for number, part in enumerate(solution.placements) for cell in sorted(part.cells)}
    cells = list(room)
    while len(room) < len(solution.board):
        (y, x), (down, right) = rng.choice(cells), rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        if (near := (y + down, x + right)) in solution.board and near not in room:
            room[near] = room[y, x]
            cells.append(near)
    return [[cell for cell in cells if room[cell] == number] for number in range(len(solution.placements))]


def norinori(side, seed):
    """Rooms around a random packing of dominoes that do not touch."""
    rng, tiling = Random(seed), fp.Tiling(fp.rect(side, side), "I2:any", gaps=True)
    parts, near = [], set()
    for part in rng.sample(tiling.placements(), len(tiling.placements())):
        if near.isdisjoint(part.cells):
            parts.append(part)
            near |= {(y + a, x + b) for y, x in part.cells for a, b in ((0, 1), (1, 0), (0, -1), (-1, 0))}
    return tiling.where(
        rules.apart(), *(rules.covered(room, 2) for room in rooms_around(tiling.solution(parts), rng))
    )


def five_cells(side, share, seed):
    """Some cells of a random tiling by pentominoes say how many of their sides lie on their piece's outline."""
    rng, tiling = Random(seed), fp.Tiling(fp.rect(side, side), "pentominoes:any")

    def outline(part, y, x):
        return sum(near not in part.cells for near in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)))

    every = {cell: outline(part, *cell) for part in tiling.solve(seed=seed).placements for cell in part.cells}
    clues = dict(rng.sample(sorted(every.items()), int(share * len(every))))
    return tiling.restrict(
        forbid=lambda part: any(c in clues and clues[c] != outline(part, *c) for c in part.cells)
    )


# By name: the verb, and the problem for a seed.
CASES = {
    "tetrominoes on 60x60 with holes": ("solve", lambda seed: holed(60, "tetrominoes:any", 4, 0.05, seed)),
    "trominoes on 80x80 with holes": ("solve", lambda seed: holed(80, "trominoes:any", 3, 0.04, seed)),
    "pentominoes on 60x60 with holes": ("solve", lambda seed: holed(60, "pentominoes:any", 5, 0.05, seed)),
    "V3 on a porous 60x60": ("solve", lambda seed: porous(60, 1, "V3:any", seed)),
    "P5 on a porous 50x50": ("solve", lambda seed: porous(50, 1, "P5:any", seed)),
    "L4 on a porous 36x36": ("solve", lambda seed: porous(36, 1, "L4:any", seed)),
    "dominoes on a porous 160x160": ("solve", lambda seed: porous(160, 1, "I2:any", seed)),
    "Y5 on nine rows": ("solve", lambda seed: fp.Tiling(fp.rect(9, 15 + 10 * seed), "Y5:any")),
    "pentominoes on a diamond": ("solve", lambda seed: diamond((0, seed - 1))),
    "several sets of pentominoes, as a cover": (
        "solve",
        lambda seed: fp.Tiling(fp.rect(15, 16 + 4 * seed), f"pentominoes:{4 + seed}").to_cover(),
    ),
    "T5 within a loose rim": ("solve", lambda seed: loose_rim(24, "T5:any", seed)),
    "cartons of one size": ("solve", lambda seed: cartons(18, 1, 0.8, seed)),
    "cartons of two sizes": ("solve", lambda seed: cartons(16, 2, 0.8, seed)),
    "a Latin square of order 30": ("solve", lambda seed: latin_square(30, 320, seed)),
    "a Latin square of order 40": ("solve", lambda seed: latin_square(40, 560, seed)),
    "four colours for 90 vertices": ("solve", lambda seed: colourings(90, 8.8, 4, seed)),
    "Norinori 20x20": ("is_unique", lambda seed: norinori(20, seed)),
    "Five Cells 15x15": ("is_unique", lambda seed: five_cells(15, 0.55, seed)),
    "Dominosa 20": ("is_unique", lambda seed: dominosa(20, seed)),
    "forced in Shikaku 50x50": ("forced", lambda seed: shikaku(50, seed)),
    "forced in Minesweeper 50x50": ("forced", lambda seed: mines(50, seed)),
    "forced in a 16x16 sudoku": ("forced", lambda seed: sudoku(4, 0.45, seed)),
    "forced in two rooms": ("forced", lambda seed: two_rooms(15 + 3 * seed, 3)),
    "forced I3 on a porous 50x50": ("forced", lambda seed: porous(50, 1, "I3:any", seed)),
}
