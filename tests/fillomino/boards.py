"""Seeded Fillomino grids and puzzles, made without the solver."""

from itertools import product

from fastpoly.fillomino import Puzzle
from tests.reference.fillomino_solver import neighbours


def blank(rows, cols, clues=None):
    """Rows of zeros, but for the clues in a dict by cell."""
    return [[(clues or {}).get((r, c), 0) for c in range(cols)] for r in range(rows)]


def random_solution(rng, rows, cols, sizes):
    """Grow regions towards the given sizes, then unite neighbours that came out equal."""
    grid = blank(rows, cols)
    cells = list(product(range(rows), range(cols)))
    region = {}
    for start in rng.sample(cells, len(cells)):
        if start not in region:
            members = region[start] = [start]
            for _ in range(rng.choice(sizes) - 1):
                free = [b for a in members for b in neighbours(grid, a) if b not in region]
                if free:
                    members.append(rng.choice(free[-4:]))
                    region[members[-1]] = members
    pairs = [(a, b) for a in cells for b in neighbours(grid, a)]
    while clashes := [
        (region[a], region[b])
        for a, b in pairs
        if region[a] is not region[b] and len(region[a]) == len(region[b])
    ]:
        united = clashes[0][0] + clashes[0][1]
        region.update(dict.fromkeys(united, united))
    return [[len(region[r, c]) for c in range(cols)] for r in range(rows)]


def thinned(rng, solution, blanks):
    """The solution with this many cells blanked."""
    clues = [list(row) for row in solution]
    cells = list(product(range(len(clues)), range(len(clues[0]))))
    for r, c in rng.sample(cells, min(blanks, len(cells))):
        clues[r][c] = 0
    return clues


def random_puzzle(rng, rows, cols, blanks):
    """A puzzle with random rules. Most have solutions; some have a wrong clue, wall or cap."""
    area = rows * cols
    solution = random_solution(
        rng, rows, cols, rng.choice([[1, 2, 3], [2, 3, 4, 5, 6], [1, 2, area - 4, area // 2]])
    )
    clues = thinned(rng, solution, blanks)
    if rng.random() < 0.15:
        clues[rng.randrange(rows)][rng.randrange(cols)] = rng.randint(1, area)
    pairs = [(a, b) for a in product(range(rows), range(cols)) for b in neighbours(clues, a)]
    pairs = [(a, b) for a, b in pairs if solution[a[0]][a[1]] != solution[b[0]][b[1]] or rng.random() < 0.1]
    return Puzzle(
        clues,
        max_region=max(1, max(map(max, solution)) + rng.randint(-1, 3)) if rng.random() < 0.3 else None,
        hidden_regions=rng.random() < 0.75,
        walls=rng.sample(pairs, min(len(pairs), rng.choice([0, 0, 1, 3]))),
    )
