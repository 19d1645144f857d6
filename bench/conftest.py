"""The `measure` fixture, and the table of ratios that ends a run."""

import time

import pytest

from bench import ratios
from bench.yardstick import yardstick

RESULTS = ratios.Results()


class Stopwatch:
    """The timer of pytest-benchmark. It moves only by what `measure` finds, so both tables show the same times."""

    __name__ = "measure"
    reading = 0.0

    def __call__(self):
        return self.reading


STOPWATCH = Stopwatch()


def pytest_collection_modifyitems(items):
    for item in items:
        if "measure" in item.fixturenames:
            item.add_marker(pytest.mark.benchmark(timer=STOPWATCH))


def pytest_addoption(parser):
    parser.addoption("--corpus", help="a JSON-lines file of Fillomino puzzles to solve, not generated ones")


@pytest.fixture
def measure(benchmark):
    """`measure(case, function)` times `function()` in the group `case`, and returns its result.

    All the rows of a group must do the same work.

    by      "fastpoly", or the name of a peer
    max_y   fastpoly's target: at most this many yardsticks
    faster  fastpoly's target: at least this many times faster than the fastest peer
    mean    (name, target): the case belongs to that geometric mean of speed-ups
    scale   multiplies the time, for a function that repeats the work; above 1, the row is marked as extrapolated
    timed   the function times itself and returns seconds, as one that starts a new process must
    wall    use the wall clock, for more than one thread; otherwise CPU time
    beside  (name, function): a peer that also runs before each round, so that drift hits both alike
    """

    def run(
        case, function, *, by="fastpoly", rounds=3, scale=1.0, timed=False, wall=False, beside=None, **targets
    ):
        benchmark.group = case
        if scale > 1:
            by, benchmark.name = f"{by}, extrapolated", f"{benchmark.name} (extrapolated)"
        clock = time.perf_counter if wall else time.process_time
        seconds = []
        STOPWATCH.reading = 0.0

        def clocked():
            started = clock()
            result = function()
            seconds.append(result if timed else clock() - started)
            STOPWATCH.reading += seconds[-1] * scale
            return result

        def run_peer():
            name, peer = beside
            started = clock()
            peer()
            RESULTS.add(case, name, clock() - started)

        result = benchmark.pedantic(clocked, setup=run_peer if beside else None, rounds=rounds)
        benchmark.extra_info.update(by=by, seconds=min(seconds) * scale)
        RESULTS.add(case, by, min(seconds) * scale, **targets)
        return result

    return run


@pytest.fixture(scope="session")
def y():
    """Seconds in one yardstick, or None without miniexact."""
    return yardstick()


def pytest_terminal_summary(terminalreporter):
    if RESULTS.cases:
        terminalreporter.section("ratios")
        for line in RESULTS.table(yardstick()):
            terminalreporter.write_line(line)
