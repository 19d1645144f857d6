"""The bit-sliced search against the other engines."""

from itertools import product
from random import Random

import pytest

import fastpoly as fp
from fastpoly.cover.kernels.backtrack import sliced
from fastpoly.cover.kernels.backtrack.walks import walker
from tests.cover.kernels.test_engines import listed, model_of
from tests.reference import covers


def drained(model, effort):
    search, found = sliced.SlicedSearch(model), []
    while not search.finished:
        found += search.find(effort, 3)
    return sorted(found)


@pytest.mark.parametrize("secondary", [False, True])
def test_small_covers(secondary, cpu_path):
    rng = Random(1)
    for _ in range(300):
        cover = covers.random_cover(rng, secondary=secondary)
        cover = cover._replace(options=cover.options[:12])
        assert drained(model_of(cover), 9) == covers.solutions(cover)


def test_sudokus_with_no_solution_one_or_many(cpu_path):
    rng, cells, counts = Random(2), list(product(range(9), repeat=2)), set()
    options = {
        (r, c, d): [(0, r, c), (1, r, d), (2, c, d), (3, r // 3, c // 3, d)]
        for r, c in cells
        for d in range(9)
    }
    sudoku = fp.ExactCover(options)
    for seed in range(30):
        givens = rng.sample(sudoku.solve(seed=seed), rng.randint(27, 40))
        problem = sudoku.restrict(givens, [rng.choice(list(options)) for _ in range(seed % 2 * 9)])
        if sliced.suits(problem._model):
            expected = listed(walker(problem._model, "sparse"))
            assert drained(problem._model, 500) == expected
            assert len(set(problem.solutions())) == len(expected) and problem.is_unique() == (
                len(expected) == 1
            )
            counts.add(min(len(expected), 2))
    assert counts == {0, 1, 2}
