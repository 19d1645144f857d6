"""Two threads beside one, and a Dask cluster of two processes beside two threads, by the wall clock."""

import os

import pytest

import fastpoly as fp
from bench import problems
from bench.solvers import Fastpoly
from fastpoly import fillomino

pytestmark = pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="needs two cores")

COUNTS = {
    "sweep 3x3": (lambda **how: fillomino.sweep(3, 3, **how).valid, 445, 60),
    "15 queens": (lambda **how: Fastpoly().build(problems.queens(15)).count(**how), 2279184, 3),
    "pentominoes 2x5x6": (lambda **how: fp.Tiling(fp.box(2, 5, 6), "pentominoes").count(**how), 2112, 40),
    "any tetrominoes 10x10": (
        lambda **how: fp.Tiling(fp.rect(10, 10), "tetrominoes:any").count(**how),
        72713560548906621,
        5,
    ),
    "Fillomino 5x5": (lambda **how: fillomino.count(5, 5, **how), 1315801245, 5),
}
MERGING = ("any tetrominoes 10x10", "Fillomino 5x5")


@pytest.mark.parametrize("case", COUNTS)
def test_one_thread(measure, case):
    count, expected, _ = COUNTS[case]
    assert measure(f"two threads: {case}", count, by="one thread", wall=True) == expected


@pytest.mark.parametrize("case", COUNTS)
def test_two_threads(measure, case):
    count, expected, rounds = COUNTS[case]
    found = measure(
        f"two threads: {case}",
        lambda: count(workers=2),
        beside=("one thread", count),
        rounds=rounds,
        wall=True,
        faster=1.6 if case in MERGING else 1.7,
    )
    assert found == expected


def test_sixteen_queens_on_two_threads(measure):
    problem = Fastpoly().build(problems.queens(16))
    found = measure(
        "Dask: 16 queens", lambda: problem.count(workers=2), by="two threads", rounds=1, wall=True
    )
    assert found == 14772512


def test_sixteen_queens_on_a_cluster(measure):
    distributed = pytest.importorskip("distributed")
    problem = Fastpoly().build(problems.queens(16))
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        found = measure(
            "Dask: 16 queens",
            lambda: problem.count(executor=client),
            beside=("two threads", lambda: problem.count(workers=2)),
            wall=True,
            faster=0.8,
        )
    assert found == 14772512
