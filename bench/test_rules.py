"""Tilings with rules, and `is_unique` on small covers. Every time includes stating the problem."""

from itertools import product
from random import Random

import pytest

import fastpoly as fp
from bench.conftest import RESULTS
from bench.deciders import ask
from bench.finding_families import norinori, rooms_around
from examples import fault_free
from fastpoly import rules


@pytest.mark.parametrize(("size", "classes"), [((6, 10), 563), ((5, 12), 325), ((4, 15), 238), ((3, 20), 2)])
def test_no_crossroads(measure, size, classes):
    def count():
        return (
            fp.Tiling(fp.rect(*size), "pentominoes").where(rules.no_crossroads()).count(up_to_symmetry=True)
        )

    assert measure(f"rules: no crossroads on {size[0]}x{size[1]}", count, max_y=0.2) == classes


def test_fault_free(measure):
    lines = [fault_free.crossed(axis, line) for axis in (0, 1) for line in range(1, 10)]
    count = measure(
        "rules: fault-free 10x10", lambda: fp.Tiling(fp.rect(10, 10), "I2:any").where(*lines).count(), max_y=1
    )
    assert count == 1759280998


def test_piece_sets(measure):
    sets = measure(
        "piece sets of 5x8", lambda: fp.Tiling(fp.rect(5, 8), "pentominoes:0-1").piece_sets(), max_y=0.5
    )
    assert sum(sets.values()) == 4 * 3408


@pytest.mark.parametrize("side", [10, 30])
def test_norinori(measure, side):
    pytest.importorskip("pysat")
    tiling, case = norinori(side, 1), f"rules: is a Norinori of {side}x{side} unique?"
    verdict, seconds = ask("CaDiCaL", tiling.to_cover(), "is_unique", 3)
    RESULTS.add(case, "CaDiCaL", seconds)
    assert measure(case, tiling.is_unique) == verdict


def test_lits(measure):
    board = fp.rect(10, 10)
    squares = [rules.covered(product((y, y + 1), (x, x + 1)), (0, 3)) for y, x in product(range(9), repeat=2)]
    pieces = fp.Tiling(board, "L4:any I4:any T4:any S4:any", gaps=True)
    common = [rules.apart(alike=True), rules.connected(), *squares]
    rooms = rooms_around(pieces.where(*common, rules.covered(board, (56, None))).solve(seed=1), Random(1))
    room_of = {cell: number for number, room in enumerate(rooms) for cell in room}

    def solve():
        within = pieces.restrict(forbid=lambda part: len({room_of[cell] for cell in part.cells}) > 1)
        return list(within.where(*common, *(rules.covered(room, 4) for room in rooms)).solutions(2))

    assert measure("rules: two solutions of a LITS of 10x10", solve, max_y=0.04)


def test_minimal_sudokus(measure):
    cells = product(range(9), repeat=3)
    cover = fp.ExactCover(
        {(r, c, d): [(0, r, c), (1, r, d), (2, c, d), (3, r // 3, c // 3, d)] for r, c, d in cells}
    )
    puzzles = []
    for seed in range(50):
        givens = Random(seed).sample(cover.solve(seed=seed), 81)
        for given in list(givens):
            fewer = [other for other in givens if other != given]
            givens = fewer if cover.restrict(fewer).is_unique() else givens
        puzzles += [givens] * 20
    case = "1,000 minimal sudokus are unique"
    assert measure(case, lambda: all(cover.restrict(givens).is_unique() for givens in puzzles), max_y=0.3)
