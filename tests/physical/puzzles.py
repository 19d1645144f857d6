"""Generated puzzles that interlock."""

from itertools import product

import fastpoly as fp
from fastpoly.shapes import lattice_named


def assembled(pieces, lattice="square"):
    """The Solution that has these sets of cells."""
    board = fp.Board(set().union(*pieces), lattice)
    return fp.Solution(
        board, [fp.Placement(fp.Shape(set(cells), lattice), frozenset(cells)) for cells in pieces]
    )


def dissection(rng, sides, pieces, lattice="square", changes=0, lift=True):
    """A box that is cut at random, with holes. Pieces may be in several bits. Changes that keep its level stay."""
    cells, neighbours = list(product(*map(range, sides))), lattice_named(lattice).neighbours
    owners = dict(zip(rng.sample(cells, pieces), range(pieces), strict=True))
    while len(owners) < len(cells):
        cell = rng.choice(cells)
        if cell not in owners and (near := [owners[c] for c in neighbours(cell) if c in owners]):
            owners[cell] = rng.choice(near)

    def solution(owners):
        return assembled(
            [own for n in range(pieces) if (own := {c for c in cells if owners[c] == n})], lattice
        )

    best = 0
    for _ in range(changes):
        changed = owners | {rng.choice(cells): rng.choice([None, rng.randrange(pieces)]) for _ in range(2)}
        if len(set(changed.values()) - {None}) == pieces:
            plan = solution(changed).disassemble(lift)
            if (level := plan.level if plan else 0) >= best:
                best, owners = level, changed
    return solution(owners)


def caged_maze(turns):
    """A peg in a closed zigzag that has one way out, after so many straight runs."""
    path = [(1 + step // 2, 1 + (step + 1) // 2) for step in range(turns + 1)]
    rows, cols = path[-1][0] + 1 + turns % 2, path[-1][1] + 2 - turns % 2
    return assembled([set(product(range(rows), range(cols))) - set(path), {path[0]}])


def rattles(pegs, length):
    """Each peg has a closed slot of its own, so there are length ** pegs positions and no way out."""
    slots = set(product(range(1, 2 * pegs, 2), range(1, length + 1)))
    frame = set(product(range(2 * pegs + 1), range(length + 2))) - slots
    return assembled([frame, *({(row, 1)} for row in range(1, 2 * pegs, 2))])
