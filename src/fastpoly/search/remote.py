"""Counting through a `concurrent.futures.Executor`: a process pool, or a cluster."""

from concurrent.futures import Executor, Future
from time import perf_counter

from fastpoly.search.control import Pace
from fastpoly.search.crew import Crew
from fastpoly.search.executors import finished, result_of, submit
from fastpoly.search.ledger import Account, Task, account_of, load, merge, split_off
from fastpoly.search.protocols import Job

_SHORTEST_TURN, _LONGEST_TURN = 0.1, 2.0  # seconds; a turn costs Dask's scheduler about 10 ms
_MOST_TASKS = 1 << 14


def take_turn(job: Job, task: Task, memory: int, seconds: float, divide: bool) -> tuple[Account, float]:
    """Work on `task` for `seconds`, wherever the executor runs this. Returns the result and the time taken.

    It has no side effect, so a cluster may run it again after losing a worker.
    """
    started = perf_counter()
    counter = job.counter(memory)
    load(counter, task)
    pace = Pace()
    deadline = perf_counter() + seconds
    while not pace.run(counter):
        if perf_counter() > deadline:
            part = split_off(counter) if divide else None
            return merge(account_of(counter), Account(0, (part,) if part else ())), perf_counter() - started
    return Account(counter.tally(), ()), perf_counter() - started


def _turn_seconds(elapsed: float, left: float) -> float:
    """Short at first, to spread the work, and towards the end, so that no worker waits long for another."""
    remaining = elapsed * left / max(1 - left, 0.01)
    return min(max(min(elapsed / 2, remaining / 5), _SHORTEST_TURN), _LONGEST_TURN)


class RemoteCrew(Crew):
    """One thread that keeps an executor supplied with short turns of work.

    An executor does not tell its size. Tasks are therefore divided for as long as they come back without
    having queued for long, which fills any number of workers and leaves a short queue.
    """

    def launch(self, job: Job, executor: Executor, memory: int, seconds_left: float) -> None:
        self.start([lambda: self._supply(job, executor, memory, seconds_left)])

    def _supply(self, job: Job, executor: Executor, memory: int, seconds_left: float) -> None:
        started = perf_counter()
        flying: dict[Future[tuple[Account, float]], tuple[object, float]] = {}  # holder, time sent
        queued = 0.0  # how long the latest turn took to come back, beyond its own running time
        try:
            while not self._stopping:
                elapsed = perf_counter() - started
                turn = min(_turn_seconds(elapsed, self.left()), (seconds_left - elapsed) / 4)
                while self._waiting and not self._stopping:
                    holder = object()
                    divide = len(flying) < 4 or (queued < 2 * turn and len(flying) < _MOST_TASKS)
                    future = submit(executor, take_turn, job, self._hold(holder), memory, turn, divide)
                    flying[future] = holder, perf_counter()
                for future in finished(flying):
                    holder, sent = flying.pop(future)
                    result, ran = result_of(future)
                    queued = perf_counter() - sent - ran
                    self._settle(holder, result)
        finally:
            for future in flying:
                future.cancel()
