"""Seeded families of optima. Each case gives a problem, an objective and whether to maximize."""

from functools import partial
from random import Random

import fastpoly as fp


def holes(piece, side, share, spread=0, lattice="square", seed=1):
    """The most pieces on a board with random holes; with a `spread`, the most worth."""
    rng = Random(seed)
    cells = [(row, col) for row in range(side) for col in range(side) if rng.random() >= share]
    tiling = fp.Tiling(
        fp.Board(cells, lattice), piece if isinstance(piece, dict) else f"{piece}:any", gaps=True
    )
    return tiling, _worths(tiling, rng, spread) if spread else None, True


def pairs(lattice, side, share, spread=0, seed=1):
    """On triangles they are lozenges. On hexagons the graph is not bipartite."""
    piece = fp.Shape([(0, 0), (0, 1)], lattice)
    return holes({piece: (0, None)}, side, share, spread, lattice, seed)


def islands(piece, across, side, seed=1):
    rng, span = Random(seed), range(across * (side + 1))
    cells = [(row, col) for row in span for col in span if row % (side + 1) and col % (side + 1)]
    return fp.Tiling([cell for cell in cells if rng.random() < 0.8], f"{piece}:any", gaps=True), None, True


def mosaic(pieces, side, seed=1):
    """The cheapest tiling of a square, where each placement has a cost of its own."""
    tiling = fp.Tiling(fp.rect(side, side), pieces)
    return tiling, _worths(tiling, Random(seed), 99), False


def priced_set(pieces, side, seed=1):
    """The most worth in a square, from a set of pieces that is far too large for it."""
    rng, tiling = Random(seed), fp.Tiling(fp.rect(side, side), pieces, gaps=True)
    return tiling, {piece: rng.randint(1, 30) for piece in tiling.pieces}, True


def labels(points, side, spread=0, seed=1):
    """Map labelling: each point may have a label at one of its four corners."""
    rng, options = Random(seed), []
    for point in range(points):
        row, col = rng.randrange(side), rng.randrange(side)
        for top, left in (row, col), (row - 2, col), (row, col - 5), (row - 2, col - 5):
            options.append([point, *((top + y, left + x) for y in range(2) for x in range(5))])
    cover = fp.ExactCover(options, {item: (0, 1) for option in options for item in option})
    return cover, _by_option(options, rng, spread) if spread else None, True


def assignment(jobs, workers, seed=1):
    options = [[job, ~worker] for job in range(jobs) for worker in range(workers)]
    loads = {~worker: (jobs // workers, -(-jobs // workers)) for worker in range(workers)}
    return (
        fp.ExactCover(options, dict.fromkeys(range(jobs), 1) | loads),
        _by_option(options, Random(seed), 999),
        False,
    )


def roster(nurses, days, seed=1):
    """Three shifts a day, and no morning after a night."""
    rng, staff = Random(seed), nurses // 5
    options = [
        [("nurse", nurse), ("shift", day, shift), ("day", nurse, day)]
        + [("rest", nurse, day + shift // 2)] * (shift != 1)
        for nurse in range(nurses)
        for day in range(days)
        for shift in range(3)
        if rng.random() < 0.6
    ]
    fair = 3 * staff * days // nurses
    primary = {
        item: (fair, fair + 1) if item[0] == "nurse" else staff for option in options for item in option[:2]
    }
    secondary = sorted({item for option in options for item in option[2:]})
    return fp.ExactCover(options, primary, secondary), _by_option(options, rng, 20), False


def random_sets(items, sets, size, bounds, seed=1):
    """Set covering, or with bounds of (0, 1) set packing, as in an auction."""
    rng = Random(seed)
    options = [rng.sample(range(items), rng.randint(2, size)) for _ in range(sets)]
    cover = fp.ExactCover(options, {item: bounds for option in options for item in option})
    return cover, _by_option(options, rng, 50), bounds[0] == 0


def _worths(tiling, rng, spread):
    return {
        part: rng.randint(1, spread) for part in sorted(tiling.placements(), key=lambda p: sorted(p.cells))
    }


def _by_option(options, rng, spread):
    return {number: rng.randint(1, spread) for number in range(len(options))}


_SIZES = {
    holes: [
        *[("I3", 20, 0.1), ("I3", 26, 0.15), ("I3", 30, 0.15), ("I3", 36, 0.2), ("I3", 50, 0.25)],
        *[("I4", 24, 0.15), ("I4", 36, 0.2), ("V3", 20, 0.2), ("V3", 40, 0.3), ("O4", 40, 0.05), ("O4", 70, 0.1)],
        *[("O4", 130, 0.1), ("I3", 44, 0.2)],
        *[("T4", 16, 0.15), ("T4", 30, 0.25), ("S4", 30, 0.25), ("L4", 24, 0.3), ("X5", 50, 0.1), ("2x3", 36, 0.1)],
        *[("I3", 30, 0.15, 20), ("O4", 50, 0.1, 20), ("T4", 20, 0.2, 20), ("I2", 80, 0.1), ("I2", 60, 0.1, 99)],
    ],
    pairs: [("triangle", 60, 0.1), ("triangle", 60, 0.1, 99), ("hex", 40, 0.3), ("hex", 30, 0.1, 99)],
    islands: [("T4", 6, 7), ("L4", 4, 9), ("I3", 4, 14)],
    mosaic: [("I2:any", 50), ("I3:any", 18), ("I2:any I3:any", 20), ("V3:any", 12)],
    priced_set: [("hexominoes:0-1", 9)],
    labels: [(500, 100), (400, 70), (500, 100, 20)],
    assignment: [(150, 150), (600, 25)],
    roster: [(15, 14), (30, 28)],
    random_sets: [(200, 1000, 8, (1, None)), (100, 400, 5, (0, 1))],
}  # fmt: skip
CASES = {
    " ".join(map(str, [family.__name__, *size])): partial(family, *size)
    for family, sizes in _SIZES.items()
    for size in sizes
}
