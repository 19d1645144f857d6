"""Counts, samples and frequencies of models that presolve reduces or splits."""

import json
import logging
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import combinations_with_replacement, product
from random import Random

import pytest
from scipy.stats import chisquare

import fastpoly as fp
from fastpoly import search
from fastpoly.cover.count import planner, strategy, tuning
from fastpoly.cover.count.product import plan_product
from fastpoly.cover.presolve.support import support
from fastpoly.cover.sample import methods
from fastpoly.cover.steps import run_through
from fastpoly.search import SearchControl
from tests.cover.count.test_trees import local_cover
from tests.cover.kernels.test_engines import model_of
from tests.problems import langford, queens
from tests.reference import covers


@pytest.fixture
def always_presolved(monkeypatch):
    monkeypatch.setattr(planner.Planner, "short_count", lambda self: None)
    monkeypatch.setattr(planner.Planner, "determinant", lambda self: None)


def count(plan):
    return search.count([plan], SearchControl(), problem=bytes)[0]


def test_against_every_subset(always_presolved):
    rng, split = Random(1), 0
    for _ in range(200):
        cover = local_cover(rng, rng.random() < 0.3)
        model, expected, control = model_of(cover), covers.solutions(cover), SearchControl()
        plan = plan_product(model, None, 1, "", control)
        assert count(lambda method, plan=plan: plan) == len(expected), cover
        if plan.method.startswith("product-1"):
            split += len(plan.factors) > 1
            resumed = plan_product(model, None, 1, plan.method, control)
            assert resumed.method == plan.method
            assert count(lambda method, plan=resumed: plan) == len(expected)
        uses = Counter(option for found in expected for option in found)
        by_option = [uses[option] for option in range(model.n_options)]
        assert methods.frequencies(model, None, control, 0) == (len(expected), by_option)
        drawn = methods.sample(model, None, 3, 1, control, 0)
        assert len(drawn) == 3 * bool(expected)
        assert set(drawn) <= set(expected)
    assert split > 30


def test_components_are_drawn_independently(always_presolved):
    cells = [*fp.rect(2, 3), *((row + 3, col) for row, col in fp.rect(2, 4)), (7, 0), (7, 1)]
    tiling = fp.Tiling(cells, "I2:any V3:any")
    tally = Counter(tiling.sample(2000, seed=1))
    assert set(tally) == set(tiling.solutions())
    assert chisquare(list(tally.values())).pvalue > 0.001


def test_the_support_is_the_union_of_the_solutions():
    rng = Random(2)
    for _ in range(200):
        cover = local_cover(rng, rng.random() < 0.3)
        expected = sorted({option for found in covers.solutions(cover) for option in found})
        assert run_through(support(model_of(cover), 99, 1e9), SearchControl()) == expected, cover
        if expected:
            assert run_through(support(model_of(cover), len(expected) - 1, 1e9), SearchControl()) is None


def dominosa(n, seed):
    rng, number = Random(seed), {}
    pairs = list(combinations_with_replacement(range(n + 1), 2))
    for (row, col), pair in zip(
        product(range(n + 1), range(0, n + 2, 2)), rng.sample(pairs, len(pairs)), strict=True
    ):
        number[row, col], number[row, col + 1] = rng.sample(pair, 2)
    places = [(a, b) for a in number for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in number]
    return fp.ExactCover([[a, b, ("pair", *sorted((number[a], number[b])))] for a, b in places])


def test_few_solutions_are_found_by_cdcl(caplog, monkeypatch):
    monkeypatch.setattr(strategy, "_by_presolve", lambda planner: None)
    monkeypatch.setattr(planner, "is_nearly_done", lambda model, walk: False)
    monkeypatch.setattr(tuning, "LONGEST_PROBE", 1000)
    puzzle = dominosa(14, 1)
    with caplog.at_level(logging.DEBUG, "fastpoly"):
        total = puzzle.count(timeout=60)
    assert "CDCL leaves" in caplog.text
    found = list(puzzle.solutions(timeout=60))
    assert total == len(found) > 1
    assert +Counter(puzzle.frequencies()) == Counter(option for each in found for option in each)
    assert set(puzzle.sample(5, seed=1)) <= set(found)


def side_by_side(*problems):
    options, secondary = [], []
    for number, problem in enumerate(problems):
        options += [[(number, item) for item in option] for option in problem.options.values()]
        secondary += [(number, item) for item in problem.secondary]
    return fp.ExactCover(options, secondary=secondary)


THREE = queens(6), queens(11), langford(11), queens(12)
PRODUCT = 4 * 2680 * 35584 * 14200


def test_threads_and_executors():
    cover, seen = side_by_side(*THREE), []
    assert cover.count(workers=2, progress=lambda progress: seen.append(progress.fraction)) == PRODUCT
    assert seen[-1] == 1
    with ThreadPoolExecutor(2) as executor:
        assert cover.count(executor=executor) == PRODUCT


@pytest.mark.parametrize("error", [fp.SearchTimeout, KeyboardInterrupt])
def test_a_checkpoint_is_true_wherever_the_count_stops(tmp_path, error):
    cover, path, total, methods_seen = side_by_side(*THREE), tmp_path / "count.json", None, set()

    def stop(progress):
        if progress.fraction < 1 and progress.elapsed > 0.002:
            raise error("stopped")

    for _ in range(2000):
        with suppress(error):
            total = cover.count(checkpoint=path, progress=stop)
            break
        methods_seen.add(json.loads(path.read_bytes().partition(b"\0")[0])["jobs"][0]["method"][:30])
    assert total == PRODUCT == cover.count(checkpoint=path)
    assert sum(method.startswith("product-1") for method in methods_seen) > 1


@pytest.mark.parametrize(
    "method",
    [
        "product-1 1",
        "product-1 x |  | 1,1,0 1,0,",
        "product-1 1 | future-1 | 1,1,0 1,0,",
        "product-1 1 |  | 1,1,0 1,1,",
        "product-1 1 |  | 1,1,0 2 1,0,",
        "product-1 1 |  | 1,1,0 2,0 0,",
        "product-1 1 |  | -1,1,0 1,0,",
        "buckets-1 0: future-1",
    ],
)
def test_a_foreign_method_is_refused(method):
    assert plan_product(queens(4)._model, None, 1, method, SearchControl()) is None


def test_pieces_in_a_cage(monkeypatch, caplog):
    """The cells that may stay empty become secondary items."""
    rng, caged = Random(3), 0
    monkeypatch.setattr("fastpoly.tiling.counting._CAGED", 2)
    monkeypatch.setattr(tuning, "LEAST_SCANNED_COMPONENT", 0)
    for _ in range(60):
        cells = list(fp.rect(4, 5))
        pieces = " ".join(rng.choice(["L4", "T4", "V3:2", "P5", "I2:1-2", "O1"]) for _ in range(4))
        tiling = fp.Tiling(fp.Board(cells, optional=rng.sample(cells, 9)), pieces)
        caplog.clear()
        with caplog.at_level(logging.DEBUG, "fastpoly"):
            total = tiling.count(memory=1 << 24)
        assert total == tiling.to_cover().count()
        caged += total > 0 and "secondary" in caplog.text
    assert caged > 10
