"""The one scheduler: subsolvers take turns, on one thread or side by side, with the same outcome either way.

This is stride scheduling (Waldspurger and Weihl, 1995). Each subsolver has a clock, which counts its steps over
its share, and the one whose clock is earliest goes next.
"""

from __future__ import annotations

import heapq
import math
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

from fastpoly import _log
from fastpoly.cover.steps import Found, Steps
from fastpoly.search import SearchControl

T = TypeVar("T")

TURN_OVERHEAD = 1_000  # steps that passing the turn on costs
STEPS_ALONE = 4_000_000  # a search that is over by then starts no thread
_MOST_THREADS = 8  # there are seldom more subsolvers than this
_POLL_SECONDS = 0.02


class Subsolver(NamedTuple, Generic[T]):
    """A method at work on one problem."""

    name: str
    steps: Steps[Found[T] | list[Subsolver[T]] | None]
    """It ends with a verdict for the whole portfolio, with the subsolvers that were waiting for it, or by giving up."""
    share: float = 1
    delay: float = 0
    """Where its clock starts. One whose first turn is long waits until the others have had as much."""


class _Turn(NamedTuple, Generic[T]):
    clock: float
    rank: tuple[int, ...]  # breaks ties: its place in its list, after that of the one that it waited for
    subsolver: Subsolver[T]

    def take(self) -> tuple[float, Found[T] | list[_Turn[T]]]:
        """The steps that it took; and its verdict, or the turns that follow."""
        name, work, share, _ = self.subsolver
        try:
            steps = next(work) + TURN_OVERHEAD
        except StopIteration as stop:
            if isinstance(stop.value, Found):
                return 0, Found(stop.value.solution, stop.value.method or name)
            return 0, _first_turns(stop.value or (), self.clock, self.rank)
        return steps, [_Turn(self.clock + steps / share, self.rank, self.subsolver)]


def _first_turns(subsolvers: Iterable[Subsolver[T]], clock: float, rank: tuple[int, ...]) -> list[_Turn[T]]:
    return [_Turn(clock + each.delay, (*rank, place), each) for place, each in enumerate(subsolvers)]


class Scheduler(Generic[T]):
    """Runs subsolvers to the verdict with the earliest clock. There is none if all give up, or pass `until`."""

    def __init__(self, subsolvers: Iterable[Subsolver[T]], until: float = math.inf) -> None:
        self._waiting = _first_turns(subsolvers, 0, ())
        heapq.heapify(self._waiting)
        self._running: list[_Turn[T]] = []
        self._deadline: tuple[float, tuple[int, ...]] = until, ()  # later turns cannot win
        self._found: Found[T] | None = None
        self._spent: dict[str, float] = {}
        self._steps = 0.0

    def turns(self, most: float = math.inf) -> Steps[Found[T] | None]:
        """On the caller's thread, for at most so many steps in all."""
        while not self._is_decided() and self._steps < most:
            turn = heapq.heappop(self._waiting)
            steps, outcome = turn.take()
            self._record(turn, steps, outcome)
            if self._found is None:
                yield steps
        return self._found

    def run(self, control: SearchControl) -> Found[T] | None:
        """To the end, on the threads that `control` allows. The subsolvers must share nothing that changes."""
        has_threads = control.workers > 1
        for _ in self.turns():
            control.check()
            if has_threads and self._steps > STEPS_ALONE and not self._is_decided():
                has_threads = self._run_on_threads(control)
        self.log()
        return self._found

    def log(self) -> None:
        """Name the winner, and the steps of each subsolver."""
        if self._found and _log.listening():
            verdict = "no solution" if self._found.solution is None else "a solution"
            shares = ", ".join(f"{name} {steps:.2g}" for name, steps in self._spent.items())
            _log.debug("%s, by %s; steps: %s", verdict, self._found.method, shares)

    def _is_decided(self) -> bool:
        """A solution stands once no turn that comes before its own is left."""
        if self._found is not None and self._found.solution is None:
            return True
        return not any(map(self._matters, self._waiting[:1] + self._running))

    def _matters(self, turn: _Turn[T]) -> bool:
        return turn[:2] < self._deadline

    def _record(self, turn: _Turn[T], steps: float, outcome: Found[T] | list[_Turn[T]]) -> None:
        self._steps += steps
        self._spent[turn.subsolver.name] = self._spent.get(turn.subsolver.name, 0) + steps
        if isinstance(outcome, list):
            for later in outcome:
                heapq.heappush(self._waiting, later)
        elif self._matters(turn):
            self._found, self._deadline = outcome, turn[:2]

    def _run_on_threads(self, control: SearchControl) -> bool:
        """To the end; False if no thread can be had. Ctrl-C lands on the calling thread, so that only waits."""
        changed, over = threading.Condition(), threading.Event()
        errors: list[BaseException] = []
        threads: list[threading.Thread] = []
        try:
            with suppress(RuntimeError):  # the system has no more threads to give
                for _ in range(min(control.workers, _MOST_THREADS)):
                    arguments = changed, over, errors
                    threads.append(
                        threading.Thread(target=self._work, args=arguments, name="fastpoly", daemon=True)
                    )
                    threads[-1].start()
            while threads[0].ident and not over.wait(_POLL_SECONDS):
                control.check()
        finally:
            over.set()
            with changed:
                changed.notify_all()
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join()
        if errors:
            raise errors[0]
        return threads[0].ident is not None

    def _work(self, changed: threading.Condition, over: threading.Event, errors: list[BaseException]) -> None:
        with changed:
            while not over.is_set():
                if not (self._waiting and self._matters(self._waiting[0])):
                    changed.wait()
                    continue
                self._running.append(turn := heapq.heappop(self._waiting))
                changed.release()
                try:
                    result = turn.take()
                except BaseException as error:
                    errors.append(error)
                    result = 0, []
                changed.acquire()
                self._running.remove(turn)
                self._record(turn, *result)
                if errors or self._is_decided():
                    over.set()
                changed.notify_all()
