"""Counting through a `concurrent.futures.Executor`: a process pool, or a cluster."""

from concurrent.futures import Executor
from time import perf_counter

from fastpoly.search.control import Pace
from fastpoly.search.executors import Calls
from fastpoly.search.pool import SearchPool
from fastpoly.search.protocols import Job
from fastpoly.search.tasks import PartialCount, Task, is_large, load, merge, snapshot_of, split_off

_SHORTEST_TURN, _LONGEST_TURN = 0.1, 2.0  # seconds; a turn costs Dask's scheduler about 10 ms
_MOST_TASKS = 1 << 14


def take_turn(
    job: Job, task: Task, memory: int, seconds: float, longest: float, divide: bool
) -> tuple[PartialCount, float]:
    """Work on `task` for `seconds`, wherever the executor runs this. Returns the result and the time taken.

    A summand that grows large has until `longest` to end. If it does not, the result is from when it grew.
    There is no side effect, so a cluster may run this again after losing a worker.
    """
    started = perf_counter()
    counter = job.counter(memory)
    load(counter, task)
    pace, begun, grown = Pace(), perf_counter(), None
    while not pace.run(counter):
        grown = (grown or snapshot_of(counter)) if is_large(counter) else None
        if perf_counter() - begun > (longest if grown else seconds):
            part = split_off(counter) if divide and not grown else None
            result = grown or merge(snapshot_of(counter), PartialCount(0, (part,) if part else ()))
            return result, perf_counter() - started
    return PartialCount(counter.tally(), ()), perf_counter() - started


def _turn_seconds(elapsed: float, left: float) -> float:
    """Short at first, to spread the work, and towards the end, so that no worker waits long for another."""
    remaining = elapsed * left / max(1 - left, 0.01)
    return min(max(min(elapsed / 2, remaining / 5), _SHORTEST_TURN), _LONGEST_TURN)


class ExecutorSearchPool(SearchPool):
    """One thread that keeps an executor supplied with short turns of work.

    An executor does not tell its size. Tasks are therefore divided for as long as they come back without
    having queued for long, which fills any number of workers and leaves a short queue.
    """

    def launch(self, job: Job, executor: Executor, memory: int, seconds_left: float) -> None:
        self.start([lambda: self._supply(job, executor, memory, seconds_left)])

    def _supply(self, job: Job, executor: Executor, memory: int, seconds_left: float) -> None:
        started = perf_counter()
        calls = Calls[tuple[object, float], tuple[PartialCount, float]](executor)  # by holder and time sent
        queued = 0.0  # how long the latest turn took to come back, beyond its own running time
        try:
            while not self._stopping:
                elapsed = perf_counter() - started
                longest = min(_LONGEST_TURN, (seconds_left - elapsed) / 4)
                turn = min(_turn_seconds(elapsed, self.left()), longest)
                while self._waiting and not self._stopping:
                    holder = object()
                    divide = len(calls) < 4 or (queued < 2 * turn and len(calls) < _MOST_TASKS)
                    task = self._hold(holder)
                    calls.submit(
                        (holder, perf_counter()), take_turn, job, task, memory, turn, longest, divide
                    )
                for (holder, sent), (result, ran) in calls.results():
                    queued = perf_counter() - sent - ran
                    self._settle(holder, result)
        finally:
            calls.cancel()
