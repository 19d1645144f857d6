"""Workers, executors, progress, timeouts and Ctrl-C."""

import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from itertools import islice, product
from random import Random

import pytest

import fastpoly as fp
from fastpoly import InputError, SearchTimeout, fillomino, search
from fastpoly.cover.count.jobs import WalkJob
from tests.problems import queens
from tests.search.counts import COUNTS


def odd_one_out(n):
    """Choose edges of a random graph so that just one vertex has an odd number. No short proof refutes that."""
    ends = list(range(n)) * 5
    Random(1).shuffle(ends)
    edges = [edge for edge in zip(ends[::2], ends[1::2], strict=True) if edge[0] != edge[1]]
    options = []
    for vertex in range(n):
        own = [number for number, edge in enumerate(edges) if vertex in edge]
        for chosen in product((0, 1), repeat=len(own)):
            if sum(chosen) % 2 == (vertex == 0):
                options.append([-1 - vertex, *map(fp.Colored, own, chosen)])
    return fp.ExactCover(options, secondary=range(len(edges)))


PARITY = odd_one_out(120)
ENDLESS = {
    "cover count": lambda **how: queens(22).count(**how),
    "cover solve": lambda **how: PARITY.solve(**how),
    "tiling count": lambda **how: fp.Tiling(fp.box(4, 5, 6), "pentominoes:2").count(**how),
    "frontier count": lambda **how: fp.Tiling(fp.rect(30, 30), "tetrominoes:any").count(**how),
    "classes": lambda **how: fp.Tiling(fp.box(6, 6, 6), "soma:any").count(up_to_symmetry=True, **how),
    "rectangles": lambda **how: fp.smallest_rectangle("S4:any", **how),
    "polyominoes": lambda **how: fp.count_polyominoes(40, **how),
    "sweep": lambda **how: fillomino.sweep(4, 4, range(1, 13), **how),
    "fillomino count": lambda **how: fillomino.count(9, 9, **how),
    "puzzle count": lambda **how: fillomino.Puzzle([[0] * 9] * 9).count(**how),
}


def search_threads():
    return [thread for thread in threading.enumerate() if thread.name == "fastpoly"]


@pytest.mark.parametrize("workers", [1, 2, 7, -1])
@pytest.mark.parametrize("name", COUNTS)
def test_totals_and_progress(name, workers):
    reports = []
    assert COUNTS[name].run(workers=workers, progress=reports.append) == COUNTS[name].total
    fractions = [report.fraction for report in reports]
    assert fractions == sorted(fractions)
    assert fractions[0] >= 0 and fractions[-1] == pytest.approx(1)
    assert not search_threads()


def test_only_a_long_search_starts_threads(monkeypatch):
    started, start = [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda thread: (started.append(thread), start(thread)))
    assert (queens(6).count(workers=4), len(started)) == (4, 0)
    assert queens(14).count(workers=4) == 365596
    assert 3 <= len(started) <= 4


@pytest.mark.parametrize(("checkpoint", "ahead"), [(None, True), ("count", False)])
def test_the_next_job_is_planned_once_while_threads_count(checkpoint, ahead, tmp_path):
    planned = []

    def plan(n, method):
        planned.append((n, bool(search_threads())))
        return WalkJob(queens(n)._model, "bitset")

    totals = search.count(
        [partial(plan, n) for n in (14, 6, 8)],
        search.SearchControl(workers=2),
        problem=bytes,
        checkpoint=checkpoint and tmp_path / checkpoint,
    )
    assert totals == [365596, 4, 92]
    assert planned == [(14, False), (6, ahead), (8, False)]


@pytest.fixture(scope="module")
def pool():
    with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context("spawn")) as executor:
        yield executor


@pytest.mark.parametrize("name", COUNTS)
def test_a_process_pool(name, pool):
    assert COUNTS[name].run(executor=pool) == COUNTS[name].total


def test_an_executor_and_threads_share_a_checkpoint(pool, tmp_path):
    with pytest.raises(SearchTimeout):
        queens(18).count(executor=pool, timeout=0.3)
    for how in {"executor": pool}, {"workers": 2}:
        with pytest.raises(SearchTimeout):
            queens(15).count(checkpoint=tmp_path / "count", timeout=0.05, **how)
    assert queens(15).count(executor=pool, checkpoint=tmp_path / "count") == 2279184


def test_an_executor_s_failure_reaches_the_caller():
    executor = ThreadPoolExecutor(1)
    executor.shutdown()
    with pytest.raises(RuntimeError, match="after shutdown"):
        queens(18).count(executor=executor)
    assert not search_threads()


@pytest.mark.dask
def test_a_cluster_that_loses_a_worker():
    from distributed import Client, LocalCluster

    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        victims, killed_at = list(client.run(os.getpid).values())[:1], []

        def kill_one(progress):
            if victims and progress.fraction > 0.1:
                os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))
                killed_at.append(progress.fraction)

        assert queens(15).count(executor=client.get_executor(pure=False), progress=kill_one) == 2279184
    assert killed_at[0] < 0.9


@pytest.mark.parametrize(
    "problem",
    [queens(11), fp.Tiling(fp.rect(4, 15), "pentominoes"), fillomino.Puzzle([[0] * 4] * 3)],
    ids=repr,
)
def test_threads_can_share_one_problem(problem):
    def use(_):
        return problem.count(), list(problem.solutions(500))

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(use, range(4))) == [use(0)] * 4


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("name", ENDLESS)
def test_a_timeout(name, workers):
    with pytest.raises(TimeoutError, match=r"within 0\.03 s"):
        ENDLESS[name](timeout=0.03, workers=workers)
    assert not search_threads()


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c(name, workers):
    """The delay is in CPU time, which a busy machine does not stretch."""
    pressed = []

    def press():
        pressed.append(time.process_time())
        signal.raise_signal(signal.SIGINT)

    timer = threading.Timer(0.15, press)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            ENDLESS[name](workers=workers, timeout=60)
        assert time.process_time() - pressed[0] < 0.5
    finally:
        timer.cancel()
        timer.join()
        signal.signal(signal.SIGINT, before)
    assert not search_threads()


def test_an_iterator_s_timeout_counts_search_time_only(monkeypatch):
    from fastpoly.search import control, problem

    idle = [0.0]
    for module in problem, control:
        monkeypatch.setattr(module, "perf_counter", lambda: time.perf_counter() + idle[0])
    solutions = queens(12).solutions(timeout=60)
    for _ in islice(solutions, 10):
        idle[0] += 100
    assert len(list(solutions)) == 14200 - 10


@pytest.mark.parametrize(
    "how",
    [{"timeout": -1}, {"timeout": float("nan")}, {"workers": 0}, {"workers": 1.5}, {"progress": 1}],
    ids=repr,
)
def test_bad_keywords_fail_at_the_call(how):
    problem = queens(4)
    for verb in problem.solve, problem.solutions, problem.count, problem.is_unique:
        with pytest.raises(InputError, match=next(iter(how))):
            verb(**how)


@pytest.mark.parametrize("how", [{"executor": 4}, {"memory": -1}], ids=repr)
def test_bad_keywords_of_a_count(how):
    with pytest.raises(InputError, match=next(iter(how))):
        queens(4).count(**how)
