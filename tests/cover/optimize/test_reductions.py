"""Matchings, presolve and cuts, each alone, against brute force."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from scipy.optimize import linear_sum_assignment

from fastpoly.cover.kernels.lp.relaxation import Relaxation
from fastpoly.cover.kernels.lp.zero_half import ZeroHalfCuts
from fastpoly.cover.kernels.matching.bipartite import BipartiteMatching
from fastpoly.cover.presolve.packing import PackingPresolve
from tests.cover.kernels.test_engines import model_of
from tests.reference import covers


def cover_of(model):
    low, high = (memoryview(data).cast("i") for data in model.data[:2])
    bounds = [None if pair[0] < 0 else pair for pair in zip(low, high, strict=True)]
    return covers.Cover(bounds, [dict(model.entries(option)) for option in range(model.n_options)])


def total(costs, options):
    return sum(costs[option] for option in options)


def finished(kernel):
    while not kernel.run(3):
        pass
    return kernel


def random_graph(rng):
    size = rng.randint(2, 8)
    bounds = rng.choices(
        [(1, 1), (0, 1), (0, 2), (1, 3), (2, 2), (0, 50), (0, 0)], [6, 6, 1, 1, 1, 1, 0.3], k=size
    )
    bounds = [None if item % 2 and rng.random() < 0.2 else pair for item, pair in enumerate(bounds)]
    choices = [pair for pair in combinations(range(size), 2) if sum(pair) % 2] * 2
    choices += [(item,) for item in range(size) if bounds[item]]
    return covers.Cover(
        bounds, [dict.fromkeys(items, 0) for items in rng.choices(choices, k=rng.randint(0, 13))]
    )


def random_packing(rng):
    """Short stretches of a ring, with some slack options and a few other items."""
    size = rng.randint(4, 12)
    bounds = rng.choices([(0, 1), (1, 1)], [4, 1], k=size)
    options = [{item: 0} for item in range(size) if rng.random() < (0.8 if bounds[item][0] else 0.1)]
    bounds += [rng.choice([None, (0, 2), (1, 2), (0, 50), (0, 1)]), None]
    for _ in range(rng.randint(3, 11)):
        first = rng.randrange(size)
        options.append({(first + rng.randrange(4)) % size: 0 for _ in range(3)})
        options[-1].update(
            {item: rng.choice([0, 0, 1, 2]) for item in (size, size + 1) if rng.random() < 0.15}
        )
    return covers.Cover(bounds, options)


def random_problems(seed, count):
    rng = Random(seed)
    for number in range(count):
        features = {name: rng.random() < 0.6 for name in ("bounded", "secondary", "weighted", "colored")}
        cover = random_packing(rng) if number % 3 else covers.random_cover(rng, **features)
        low, high = rng.choice([(-1, -1), (-3, 0), (-5, 9), (-(10**20), 10**19)])
        yield cover, [rng.randint(low, high) * (len(items) > 1 or number % 2) for items in cover.options]


@pytest.mark.parametrize("spread", [0, 1, 9, 10**14])
def test_cheapest_matchings(spread):
    rng, outcomes = Random(spread), Counter()
    for seed in range(200):
        cover = random_graph(rng)
        costs, expected = [rng.randint(-spread, spread) for _ in cover.options], covers.solutions(cover)
        matching = finished(BipartiteMatching(model_of(cover), seed % 2 * seed, costs if spread else None))
        outcomes[matching.failed] += 1
        assert matching.failed == (not expected)
        if expected:
            assert matching.options() in expected
            assert total(costs, matching.options()) == min(total(costs, found) for found in expected)
    assert min(outcomes[True], outcomes[False]) > 30


@pytest.mark.parametrize(("rows", "spread"), [(40, 3), (40, 1000), (25, 1000)])
def test_assignments(rows, spread):
    rng = Random(rows + spread)
    table = [[rng.randint(-spread, spread) + row * col for col in range(40)] for row in range(rows)]
    options = [{row: 0, rows + col: 0} for row in range(rows) for col in range(40)]
    model = model_of(covers.Cover([(1, 1)] * rows + [(0, 1)] * 40, options))
    costs = [cost for row in table for cost in row]
    least = sum(table[row][col] for row, col in zip(*linear_sum_assignment(table), strict=True))
    assert total(costs, finished(BipartiteMatching(model, 0, costs)).options()) == least


def test_what_is_no_matching():
    def suits(bounds, options, costs=None):
        return BipartiteMatching(model_of(covers.Cover(bounds, options)), 0, costs).suits

    assert suits([(0, 2), None], [{0: 0, 1: 0}], [10**15])
    assert not suits([(0, 2), None], [{0: 0, 1: 0}], [-(10**18)])
    assert not suits([(0, 2), None], [{0: 0, 1: 1}])
    assert not suits([(0, 2), None], [{0: 1, 1: 0}])


def test_presolve_keeps_a_cheapest_cover():
    tally = Counter()
    for cover, costs in random_problems(1, 500):
        expected = covers.solutions(cover)
        presolve = finished(PackingPresolve(model_of(cover), costs))
        model, options, _, reduced_costs = presolve.reduced(lambda: None)
        assert not model.idle_options()
        left = {tuple(options[each] for each in found): found for found in covers.solutions(cover_of(model))}
        assert {tuple(option for option in found if option in options) for found in expected} == set(left)
        offset = total(costs, presolve.restored(()))
        for old, new in left.items():
            assert presolve.restored(old) in expected
            assert total(costs, presolve.restored(old)) == offset + total(reduced_costs, new)
        if expected:
            least = min(total(costs, found) for found in expected)
            assert min(total(costs, presolve.restored(old)) for old in left) == least
        tally["smaller"] += 0 < len(left) < len(expected)
        tally["left"] += len(left) > 3
    assert min(tally.values()) > 80


def test_presolve_drops_what_is_dominated_and_joins_a_clique():
    def reduced(options, costs):
        cover = covers.Cover([(0, 1)] * 9, [dict.fromkeys(items, 0) for items in options])
        presolve = finished(PackingPresolve(model_of(cover), costs))
        model, left, *_ = presolve.reduced(lambda: None)
        return model.n_items, left, presolve.restored(())

    assert reduced([(0, 1), (1, 2), (2, 3)], [-1, -1, -1]) == (0, [], (0, 2))
    assert reduced([(0, 1), (1, 2), (2, 3)], [-1, -3, -1]) == (2, [0, 1, 2], ())
    triangle_with_tails = [(0, 1, 3), (1, 2, 4), (2, 0, 5), (3, 6), (4, 7), (5, 8)]
    assert reduced(triangle_with_tails, [-2] * 3 + [-1] * 3) == (4, list(range(6)), ())


def test_cuts_keep_every_cover():
    made = 0
    for cover, costs in random_problems(2, 400):
        model, expected = model_of(cover), covers.solutions(cover)
        costs = [max(min(cost, 9), -9) << 20 for cost in costs]
        relaxation = Relaxation(model, costs)
        for _ in range(3):
            relaxation.run(10_000, 1e-4)
            if not (tighter := finished(ZeroHalfCuts(relaxation, 1 << 20)).tightened(model.n_items, 20)):
                break
            relaxation, made = Relaxation(tighter[0], costs, relaxation, tighter[1]), made + bool(expected)
            assert covers.solutions(cover_of(relaxation.model)) == expected
    assert made > 20


def test_a_cut_closes_an_odd_cycle():
    model = model_of(covers.Cover([(0, 1)] * 7, [{item: 0, (item + 1) % 7: 0} for item in range(7)]))
    relaxation = Relaxation(model, [-1000] * 7)
    relaxation.run(10_000, 1e-6)
    assert relaxation.certified() <= -3500
    assert finished(ZeroHalfCuts(relaxation, 0)).tightened(7, 99) is None
    tighter, _ = finished(ZeroHalfCuts(relaxation, 1 << 20)).tightened(7, 99)
    assert cover_of(tighter).bounds[7:] == [(0, 3)]
