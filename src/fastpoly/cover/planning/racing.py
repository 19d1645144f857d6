"""Runs attempts to an outcome, by turns or side by side. The outcome is the same either way."""

from __future__ import annotations

import heapq
import math
import threading
from collections.abc import Iterable
from typing import Generic, TypeVar

from fastpoly import _log
from fastpoly.cover.engines.finding import tuning
from fastpoly.cover.engines.finding.attempts import Entrant, Found, Turn, first_turns
from fastpoly.search import Watch

T = TypeVar("T")

_POLL_SECONDS = 0.02


def race(entrants: Iterable[Entrant[T]], watch: Watch, until: float = math.inf) -> Found[T] | None:
    """What the turn with the earliest clock finds; None if every attempt gives up, or its clock passes `until`."""
    field = _Field(first_turns(entrants), until)
    while not field.is_decided:
        if watch.workers > 1 and field.steps > tuning.STEPS_ALONE:
            field.run_on_threads(watch)
        else:
            turn = heapq.heappop(field.waiting)
            field.record(turn, *turn.take())
            if not field.is_decided:
                watch.check()
    if field.found and _log.listening():
        verdict = "no solution" if field.found.solution is None else "a solution"
        shares = ", ".join(f"{method} {steps:.2g}" for method, steps in field.spent.items())
        _log.debug("%s, by %s; steps: %s", verdict, field.found.method, shares)
    return field.found


class _Field(Generic[T]):
    """The turns of a race. A solution stands once no turn that comes before its own is left."""

    def __init__(self, turns: list[Turn[T]], until: float) -> None:
        self.waiting = turns  # a heap
        self.running: list[Turn[T]] = []
        self.found: Found[T] | None = None
        self.steps = 0.0
        self.spent: dict[str, float] = {}
        self._line: tuple[float, tuple[int, ...]] = until, ()  # later turns cannot win

    @property
    def is_decided(self) -> bool:
        is_refuted = self.found is not None and self.found.solution is None
        return is_refuted or not any(map(self._matters, self.waiting[:1] + self.running))

    def record(self, turn: Turn[T], steps: float, outcome: Found[T] | list[Turn[T]]) -> None:
        self.steps += steps
        self.spent[turn.entrant.method] = self.spent.get(turn.entrant.method, 0) + steps
        if isinstance(outcome, list):
            for later in outcome:
                heapq.heappush(self.waiting, later)
        elif self._matters(turn):
            self.found, self._line = outcome, turn[:2]

    def run_on_threads(self, watch: Watch) -> None:
        """Ctrl-C lands on the calling thread, so that only watches."""
        changed, errors = threading.Condition(), list[BaseException]()
        threads = [
            threading.Thread(target=self._work, args=(changed, errors), name="fastpoly", daemon=True)
            for _ in range(min(watch.workers, tuning.MOST_THREADS))
        ]
        try:
            for started, thread in enumerate(threads):
                try:
                    thread.start()
                except RuntimeError:  # the system has no more threads to give
                    watch.workers = max(started, 1)
                    break
            while any(thread.is_alive() for thread in threads):
                next((thread for thread in threads if thread.is_alive()), threads[0]).join(_POLL_SECONDS)
                if not self.is_decided:
                    watch.check()
        except BaseException as error:
            errors.append(error)
        with changed:
            changed.notify_all()
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join()
        if errors:
            raise errors[0]

    def _matters(self, turn: Turn[T]) -> bool:
        return turn[:2] < self._line

    def _work(self, changed: threading.Condition, errors: list[BaseException]) -> None:
        with changed:
            while not errors and not self.is_decided:
                if not (self.waiting and self._matters(self.waiting[0])):
                    changed.wait()
                    continue
                self.running.append(turn := heapq.heappop(self.waiting))
                changed.release()
                try:
                    result = turn.take()
                except BaseException as error:
                    errors.append(error)
                    result = 0, []
                changed.acquire()
                self.running.remove(turn)
                self.record(turn, *result)
                changed.notify_all()
