"""Ordinary problems on which one method alone succeeds. Without it each takes minutes."""

from random import Random

import pytest

import fastpoly as fp
from bench.count_families import colourings, dominosa, porous, shikaku
from bench.finding_families import holed, latin_square
from fastpoly.cover.portfolio import table
from fastpoly.cover.portfolio.method import switched_off


def only(*names):
    return switched_off(*{row.name for row in table.TABLE}.difference(names))


@pytest.mark.parametrize("seed", [None, 1])
@pytest.mark.parametrize(
    "make", [lambda: holed(40, "tetrominoes:any", 4, 0.04, 1), lambda: porous(45, 1, "V3:any", 3)]
)
def test_local_repair_fills_a_wide_board_with_holes(make, seed):
    with only("presolve", "local repair", "backtracking"):
        tiling = make()
        assert tiling.solution(tiling.solve(seed=seed, timeout=100))


def test_beliefs_complete_a_latin_square():
    with only("CDCL by beliefs"):
        assert len(latin_square(36, 480, 1).solve(timeout=100)) == 480


def test_symmetry_breaking_agrees_with_the_count():
    verdicts = set()
    for seed in range(12):
        colouring = colourings(30, 7 + seed / 8, 4, seed)
        with only("symmetry breaking"):
            verdicts.add(verdict := colouring.solve(seed=1, timeout=100) is not None)
        assert verdict == (colouring.count() > 0)
    assert verdicts == {True, False}


def test_islands_are_listed_and_forced_apart():
    rng = Random(1)
    sizes = [rng.choice([(1, 2), (1, 4), (1, 2), (2, 2), (2, 3)]) for _ in range(12)]
    tiling = fp.Tiling([(3 * n + y, x) for n, size in enumerate(sizes) for y, x in fp.rect(*size)], "I2:any")
    with switched_off("matching"):
        assert len(set(tiling.to_cover().solutions())) == 2 ** sizes.count((2, 2)) * 3 ** sizes.count((2, 3))
    assert len(tiling.forced()) == sizes.count((1, 2)) + 2 * sizes.count((1, 4))


@pytest.mark.parametrize("make", [lambda: shikaku(24, 2), lambda: dominosa(12, 1)])
def test_every_verb_agrees_on_a_pencil_puzzle(make):
    problem = make()
    found = list(problem.solutions(timeout=100))
    assert len(set(found)) == len(found) == problem.count() > 1 and not problem.is_unique()
    assert set(problem.forced()) == set(found[0]).intersection(*found)
