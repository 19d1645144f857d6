"""Counts and samples whose structure is not a narrow strip, beside the engines alone."""

import time
from contextlib import suppress
from functools import partial

import pytest

import fastpoly as fp
from bench.conftest import RESULTS
from bench.count_families import FAMILIES
from fastpoly import search
from fastpoly.cover.count.planner import plan_count

LONGEST_PLAIN = 3  # seconds, after which the count without presolve and decompositions is stopped


def aztec_diamond(order):
    side = range(-order, order)
    return [(y, x) for y in side for x in side if abs(y + 0.5) + abs(x + 0.5) <= order]


BOARDS = {
    "the Aztec diamond of order 16": (aztec_diamond(16), 0.1),
    "the Aztec diamond of order 40": (aztec_diamond(40), None),
    "30x30": (fp.rect(30, 30), 0.2),
    "100x100": (fp.rect(100, 100), None),
}


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("family", FAMILIES)
def test_family(measure, family, seed):
    problem, name = FAMILIES[family](seed), f"count: {family}, seed {seed}"
    total = measure(name, lambda: problem.count(timeout=60), rounds=1)
    control, plain, started = search.SearchControl(LONGEST_PLAIN), None, time.process_time()
    with suppress(fp.SearchTimeout):
        reduction = problem._reduction(control)
        orders = reduction.orders and reduction.orders()
        [plain] = search.count(
            [partial(plan_count, reduction.model, orders, 1, control=control)], control, problem=bytes
        )
    RESULTS.add(name, "engines alone" + ", stopped" * (plain is None), time.process_time() - started)
    assert total > 0
    assert plain in (None, total)


@pytest.mark.parametrize("name", BOARDS)
def test_domino_sample(measure, name):
    board, max_y = BOARDS[name]
    [found] = measure(
        f"sample: dominoes on {name}", lambda: fp.Tiling(board, "I2:any").sample(seed=1), max_y=max_y
    )
    assert {cell for part in found.placements for cell in part.cells} == set(board)
