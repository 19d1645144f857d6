"""Counts that need a method of their own, and the planner's choice beside each engine that it could be forced to."""

import pytest

import fastpoly as fp
from bench import planned
from bench.conftest import RESULTS
from bench.problems import PENTOMINOES, block, tiling_cover
from fastpoly import box

AZTEC_DIAMOND = [(y, x) for y in range(-40, 40) for x in range(-40, 40) if abs(y + 0.5) + abs(x + 0.5) <= 40]
SLOWEST_FORCED = 1.5  # times the planner's own time; a forced engine is stopped there
COUNTS = {
    "fixed polyominoes of 28 cells": (lambda: fp.count_polyominoes(28, "fixed"), 1228088671826973, 5),
    "free polyominoes of 28 cells": (lambda: fp.count_polyominoes(28), 153511100594603, 20),
    "dominoes on the Aztec diamond of order 40": (
        lambda: fp.Tiling(AZTEC_DIAMOND, "I2:any").count(),
        2**820,
        1,
    ),
    "N5 in 5x5x5": (lambda: fp.Tiling(box(5, 5, 5), "N5:any").count(), 192, 12),
    "N5 in 5x5x5, up to symmetry": (
        lambda: fp.Tiling(box(5, 5, 5), "N5:any").count(up_to_symmetry=True),
        4,
        12,
    ),
}


@pytest.mark.parametrize("case", COUNTS)
def test_count(measure, case):
    count, expected, max_y = COUNTS[case]
    assert measure(f"count: {case}", count, max_y=max_y, rounds=1 if max_y > 1 else 3) == expected


def test_narrow_cover(measure):
    total = measure("count: a narrow cover, shuffled", lambda: planned.narrow_cover().count(), max_y=0.1)
    assert total == planned.count_narrow_cover()


def test_a_tiling_as_a_cover(measure):
    """A cover has no geometry, so its symmetries and its orders must be found."""
    cover = planned.cover(tiling_cover(block(3, 4, 5), PENTOMINOES))
    tiling = ("Tiling", lambda: fp.Tiling(box(3, 4, 5), "pentominoes").count())
    name = "planner: pentominoes 3x4x5, as a cover"
    assert measure(name, lambda: cover().count(), beside=tiling, faster=0.5, rounds=1) == 31520


@pytest.mark.parametrize("case", planned.PLANNED)
def test_planner(measure, case):
    """A forced engine's time leaves out building the model and choosing an order, so that is timed and added."""
    make, name = planned.PLANNED[case], f"planner: {case}"
    total = measure(name, lambda: make().count(), faster=0.5, rounds=2)
    building = planned.seconds(lambda: planned.model_and_orders(make()))
    limit = SLOWEST_FORCED * planned.seconds(lambda: make().count())
    finished = []
    for method, job in planned.forced_jobs(make()).items():
        found = planned.timed(job, limit)
        RESULTS.add(
            name,
            f"forced {method}" + ("" if found else ", stopped"),
            building + (found[1] if found else limit),
        )
        finished += [found[0]] if found else []
    assert {*finished, *([planned.KNOWN[case]] if case in planned.KNOWN else [])} == {total}
