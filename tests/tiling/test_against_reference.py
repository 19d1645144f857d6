"""Seeded random tiling problems, against a search that shares no code with fastpoly."""

from itertools import product
from random import Random

import pytest

import fastpoly as fp
from tests.reference.tilings import Puzzle, cells_of

FLAT = ["#", "##", "###", "##/#.", "####", "##/##", "###/.#.", "###/#..", "###/..#", ".##/##.", "##./.##"]
ODD = ["#.#", "#./.#", "##/##/#.", "#.#/###"]
SOLID = ["##/#.//.#/..", "##/#.//../#.", "##/#.//#./..", "#//#"]


def random_board(rng, dimensions):
    sides = (
        [rng.randint(1, 4), rng.randint(2, 4)]
        if dimensions == 2
        else [2, rng.randint(1, 2), rng.randint(2, 3)]
    )
    rng.shuffle(sides)
    cells = set(product(*map(range, sides)))
    for _ in range(rng.choice([0, 0, 1, 2])):
        hole = rng.choice(sorted(cells))
        opposite = tuple(
            side - 1 - n if rng.random() < 0.7 else n for side, n in zip(sides, hole, strict=True)
        )
        cells = cells - {hole, opposite} or cells
    shift = [rng.randint(-3, 3) for _ in sides]
    return sorted(tuple(n + s for n, s in zip(cell, shift, strict=True)) for cell in cells)


def random_problem(rng, dimensions):
    board = random_board(rng, dimensions)
    pictures = rng.sample(FLAT[:4] + FLAT + ODD + (SOLID * 2 if dimensions == 3 else []), rng.randint(1, 5))
    gaps = rng.random() < 0.2 and len(board) <= 10
    counts = [(1, 1), (1, 1), (2, 2), (0, 1), (0, 2), (1, 3), (0, 99), (0, 99)]
    pieces = {picture: rng.choice(counts[:4] if picture == "#" else counts) for picture in pictures}
    rules = {"flip": rng.choice([None, True, False]), "rotate": rng.random() < 0.8, "gaps": gaps}
    reference = Puzzle(board, [(cells_of(picture), *bounds) for picture, bounds in pieces.items()], **rules)
    return fp.Tiling(board, pieces, **rules), reference, (board, pieces, rules)


def cell_sets(solution):
    return frozenset(placement.cells for placement in solution.placements)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("seed", [2, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 13))])
def test_every_verb(dimensions, seed):
    rng, tiled, refuted = Random(seed), 0, 0
    for _ in range(500 if dimensions == 2 else 150):
        tiling, reference, stated = random_problem(rng, dimensions)
        expected = reference.tilings()
        found = list(map(cell_sets, tiling.solutions()))
        assert (set(found), len(found), tiling.count()) == (expected, len(expected), len(expected)), stated
        assert tiling.is_unique() == (len(expected) == 1), stated
        assert not (expected and tiling.why_not()), stated
        if len(expected) < 1000:
            classes = set(reference.classes(expected))
            firsts = reference.classes(map(cell_sets, tiling.solutions(up_to_symmetry=True)))
            assert (set(firsts), len(firsts)) == (classes, len(classes)), stated
            assert tiling.count(up_to_symmetry=True) == len(classes), stated
        tiled += len(expected) > 1
        refuted += bool(tiling.why_not())
    assert min(tiled, refuted) > 10


def test_no_proof_refutes_a_board_that_was_built_from_its_pieces():
    rng = Random(1)
    for _ in range(400):
        flip, board, used = rng.random() < 0.5, set(), []
        shapes = [
            fp.Shape(picture) for picture in rng.sample(FLAT + ODD + ["#####", "######"], rng.randint(1, 3))
        ]
        for _ in range(rng.randint(1, 150)):
            shape, y, x = rng.choice(shapes), rng.randrange(9), rng.randrange(9)
            cells = {(y + dy, x + dx) for dy, dx in rng.choice(shape.orientations(flip=flip)).cells}
            if not cells & board:
                board |= cells
                used.append(shape)
        assert fp.Tiling(board, used, flip=flip).why_not() is None


def test_positions():
    rng, compared = Random(1), 0
    while compared < 60:
        pieces = {picture: rng.choice([(1, 1), (0, 2), (0, 99)]) for picture in rng.sample(FLAT[1:], 3)}
        rows, cols = rng.randint(2, 4), 4
        reference = Puzzle(product(range(rows), range(cols)), [(cells_of(p), *n) for p, n in pieces.items()])
        if not (everything := sorted(reference.tilings(), key=lambda tiling: sorted(map(sorted, tiling)))):
            continue
        compared += 1
        placed = rng.sample(sorted(rng.choice(everything), key=min), rng.randint(1, 2))
        letter = {cell: "AB"[number] for number, cells in enumerate(placed) for cell in cells}
        text = "/".join("".join(letter.get((y, x), ".") for x in range(cols)) for y in range(rows))
        expected = {tiling for tiling in everything if tiling.issuperset(placed)}
        keeping = [
            s for s in reference.symmetries() if {frozenset(map(s.get, p)) for p in placed} == set(placed)
        ]
        classes = {
            frozenset(frozenset(frozenset(map(s.get, p)) for p in t) for s in keeping) for t in expected
        }
        position = fp.Tiling.from_position(text, pieces)
        assert set(map(cell_sets, position.solutions())) == expected, (text, pieces)
        assert position.count() == len(expected), (text, pieces)
        assert position.count(up_to_symmetry=True) == len(classes), (text, pieces)
