"""Asking the portfolio for a tiling of one cost, against the list of all tilings."""

from collections import Counter
from random import Random

import pytest

import fastpoly as fp
from fastpoly.cover.steps import run_through
from fastpoly.search import SearchControl


def random_packing(rng):
    cells = [cell for cell in fp.rect(3, rng.randint(3, 4)) if rng.random() < 0.9]
    optional = rng.sample(cells, rng.choice([0, 0, 3]))
    names = rng.sample(["I2", "I3", "V3", "T4", "L4"], rng.choice([1, 1, 2]))
    pieces = " ".join(f"{name}:{rng.choice(['any', 'any', '0-2', '1-3'])}" for name in names)
    tiling = fp.Tiling(fp.Board(set(cells), optional=optional), pieces, gaps=not optional)
    parts = rng.sample(tiling.placements(), min(2, len(tiling.placements())))
    return tiling.restrict(parts[: rng.randrange(2)], parts[1 : rng.randrange(3)])


def test_every_cost():
    rng, outcomes = Random(1), Counter()
    for _ in range(150):
        tiling = random_packing(rng)
        if (reduction := tiling._reduction(SearchControl())) is None:
            continue
        worth = rng.choice([lambda part: -1, lambda part: -len(part.cells), lambda part: 2 * len(part.cells)])
        parts = dict(reduction.parts(SearchControl()))
        costs = [
            worth(parts[option]) if option in parts else 0 for option in range(reduction.model.n_options)
        ]
        totals = {
            solution: sum(map(worth, set(solution.placements).difference(tiling.placed)))
            for solution in tiling.solutions()
        }
        for total in range(-12, 25):
            found = run_through(reduction.probe(costs, 1 << 24, total), SearchControl())
            outcomes[found and found.solution is not None] += 1
            if found and found.solution is None:
                assert total not in totals.values()
            elif found:
                assert totals[reduction.solution(found.solution)] == total
    assert min(outcomes[True], outcomes[False]) > 30


@pytest.mark.parametrize(
    ("piece", "side", "most"),
    [("L4", 14, 48), ("T4", 30, 224), ("L4", 40, 400), ("Y5", 15, 45), ("Y5", 14, 39)],
)
def test_a_bound_that_only_probing_settles(piece, side, most):
    """An odd number of L4 or T4 tiles no rectangle. The others leave less than a piece's area."""
    assert fp.Tiling(fp.rect(side, side), f"{piece}:any", gaps=True).maximize()[1:] == (most, most, True)
