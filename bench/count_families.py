"""Seeded families of counts whose structure is not a narrow strip: forced parts, components, trees, few solutions."""

from itertools import combinations, combinations_with_replacement, product
from random import Random

import fastpoly as fp


def shikaku(n, seed, largest=24):
    """A square is cut into rectangles, each of which gets its area as a clue in one cell."""
    rng, clues, waiting = Random(seed), {}, [(0, 0, n, n)]
    while waiting:
        top, left, rows, cols = waiting.pop()
        if rows * cols <= rng.randint(largest // 4, largest):
            clues[top + rng.randrange(rows), left + rng.randrange(cols)] = rows * cols
        elif rows > cols:
            cut = rng.randrange(1, rows)
            waiting += (top, left, cut, cols), (top + cut, left, rows - cut, cols)
        else:
            cut = rng.randrange(1, cols)
            waiting += (top, left, rows, cut), (top, left + cut, rows, cols - cut)
    options = []
    for (row, col), area in clues.items():
        for rows, cols in ((rows, area // rows) for rows in range(1, area + 1) if area % rows == 0):
            for top in range(max(row - rows + 1, 0), min(row, n - rows) + 1):
                for left in range(max(col - cols + 1, 0), min(col, n - cols) + 1):
                    cells = list(product(range(top, top + rows), range(left, left + cols)))
                    options += [cells] * (sum(cell in clues for cell in cells) == 1)
    return fp.ExactCover(options)


def dominosa(n, seed):
    """The dominoes up to double n are laid at random, and only their numbers are kept."""
    rng, tiling = Random(seed), fp.Tiling(fp.rect(n + 1, n + 2), "I2:any")
    pairs, number = list(combinations_with_replacement(range(n + 1), 2)), {}
    laid = sorted(sorted(part.cells) for part in tiling.solve(seed=seed).placements)
    for cells, pair in zip(laid, rng.sample(pairs, len(pairs)), strict=True):
        number.update(zip(cells, rng.sample(pair, 2), strict=True))
    places = sorted(sorted(part.cells) for part in tiling.placements())
    return fp.ExactCover([[a, b, ("pair", *sorted((number[a], number[b])))] for a, b in places])


def _graph(n, degree, seed):
    return Random(seed).sample(list(combinations(range(n), 2)), int(n * degree / 2))


def colourings(n, degree, colours, seed):
    edges = _graph(n, degree, seed)
    options = [[v, *((edge, c) for edge in edges if v in edge)] for v in range(n) for c in range(colours)]
    return fp.ExactCover(options, secondary=list(product(edges, range(colours))))


def matchings(n, degree, seed):
    """Of any size, in a random graph."""
    return fp.ExactCover(_graph(n, degree, seed), primary=dict.fromkeys(range(n), (0, 1)))


def mines(n, seed):
    """The ways to lay mines beside the opened cells of a game of Minesweeper."""
    rng, cells = Random(seed), list(product(range(n), repeat=2))
    laid = set(rng.sample(cells, n * n // 5))
    opened = {cell for cell in cells if cell not in laid and rng.random() < 0.4}

    def around(cell):
        return [(cell[0] + down, cell[1] + across) for down, across in product((-1, 0, 1), repeat=2)]

    options = [[clue for clue in around(cell) if clue in opened] for cell in cells if cell not in opened]
    clues = {cell: len(laid.intersection(around(cell))) for cell in sorted(opened)}
    return fp.ExactCover(list(filter(None, options)), primary=clues)


def islands(n, side, pieces, seed):
    rng = Random(seed)
    cells = [
        ((side + 1) * a + row, (side + 1) * b + col)
        for a, b, row, col in product(range(n), range(n), range(side), range(side))
        if rng.random() < 0.85
    ]
    return fp.Tiling(cells, pieces, gaps=True)


def porous(n, filled, pieces, seed):
    """The cells that a random packing covers, so there is a tiling."""
    rng, cells = Random(seed), set()
    places = sorted(sorted(part.cells) for part in fp.Tiling(fp.rect(n, n), pieces).placements())
    for place in rng.sample(places, len(places)):
        if len(cells) < filled * n * n and cells.isdisjoint(place):
            cells.update(place)
    return fp.Tiling(sorted(cells), pieces)


def comb(teeth, width, length, pieces):
    """Teeth on both sides of a spine, so that every straight scan crosses many."""
    cols = range(teeth * (width + 3) - 3)
    rows = range(-length, length + width)
    return fp.Tiling(
        [(r, c) for r in rows for c in cols if 0 <= r < width or c % (width + 3) < width], pieces
    )


def caged(side, n_pieces, seed):
    """A cube is cut into large pieces. A third of its inner cells are left out of them, and any may stay empty."""
    rng, cells = Random(seed), list(product(range(side), repeat=3))
    inner = [cell for cell in cells if 0 < min(cell) <= max(cell) < side - 1]
    free = set(cells) - set(rng.sample(inner, len(inner) // 3))
    pieces = [[cell] for cell in rng.sample(sorted(free), n_pieces)]
    free -= {piece[0] for piece in pieces}
    for _ in range(200 * len(cells)):
        piece = rng.choice(pieces)
        axis, step = rng.randrange(3), rng.choice((-1, 1))
        cell = tuple(x + step * (i == axis) for i, x in enumerate(rng.choice(piece)))
        if cell in free:
            free.remove(cell)
            piece.append(cell)
    return fp.Tiling(fp.Board(cells, optional=inner + sorted(free)), [fp.Shape(piece) for piece in pieces])


def sudoku(box, share, seed):
    """With few clues, so that it has some solutions but not very many."""
    rng, n = Random(seed), box * box
    cells = list(product(range(n), repeat=2))
    clues = {(r, c): (box * (r % box) + r // box + c) % n for r, c in rng.sample(cells, int(share * n * n))}
    return fp.ExactCover(
        [
            [("cell", r, c), ("row", r, d), ("col", c, d), ("box", r // box, c // box, d)]
            for r, c in cells
            for d in range(n)
            if clues.get((r, c), d) == d
        ]
    )


FAMILIES = {
    "shikaku 60": lambda seed: shikaku(60, seed),
    "shikaku 50, small rooms": lambda seed: shikaku(50, seed, 10),
    "dominosa 20": lambda seed: dominosa(20, seed),
    "dominosa 30": lambda seed: dominosa(30, seed),
    "3 colours, 60 vertices": lambda seed: colourings(60, 2.8, 3, seed),
    "4 colours, 80 vertices": lambda seed: colourings(80, 2.1, 4, seed),
    "matchings, 100 vertices": lambda seed: matchings(100, 2.6, seed),
    "mines 40": lambda seed: mines(40, seed),
    "T4 on 36 islands": lambda seed: islands(6, 7, "T4:any", seed),
    "tetrominoes on 9 islands": lambda seed: islands(3, 6, "tetrominoes:any", seed),
    "V3, porous 36": lambda seed: porous(36, 0.76, "V3:any", seed),
    "L4, porous 30": lambda seed: porous(30, 0.68, "L4:any", seed),
    "trominoes, porous 30": lambda seed: porous(30, 0.72, "trominoes:any", seed),
    "tetrominoes, porous 24": lambda seed: porous(24, 0.66, "tetrominoes:any", seed),
    "V3 on a comb": lambda seed: comb(8 + 2 * seed, 6, 30, "V3:any"),
    "L4 on a comb": lambda seed: comb(6 + seed, 4, 24, "L4:any I2:any"),
    "a cage of 6x6x6": lambda seed: caged(6, 8, seed),
    "a cage of 7x7x7": lambda seed: caged(7, 12, seed),
    "sudoku 16": lambda seed: sudoku(4, 0.47, seed),
}
