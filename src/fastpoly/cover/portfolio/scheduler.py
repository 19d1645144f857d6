"""Runs attempts to an outcome, by turns or side by side. The outcome is the same either way."""

from __future__ import annotations

import heapq
import math
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Generic, TypeVar

from fastpoly import _log
from fastpoly.cover.portfolio import options as constants
from fastpoly.cover.steps import Entrant, Found, Turn, first_turns
from fastpoly.search import SearchControl

T = TypeVar("T")

_POLL_SECONDS = 0.02


def race(entrants: Iterable[Entrant[T]], control: SearchControl, until: float = math.inf) -> Found[T] | None:
    """What the turn with the earliest clock finds; None if every attempt gives up, or its clock passes `until`."""
    field = _Field(first_turns(entrants), until)
    has_threads = control.workers > 1
    while not field.is_decided:
        if has_threads and field.steps > constants.STEPS_ALONE:
            has_threads = field.run_on_threads(control)
        else:
            turn = heapq.heappop(field.waiting)
            field.record(turn, *turn.take())
            if not field.is_decided:
                control.check()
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

    def run_on_threads(self, control: SearchControl) -> bool:
        """To the end; False if no thread can be had. Ctrl-C lands on the calling thread, so that only watches."""
        changed, over = threading.Condition(), threading.Event()
        errors: list[BaseException] = []
        threads: list[threading.Thread] = []
        try:
            with suppress(RuntimeError):  # the system has no more threads to give
                for _ in range(min(control.workers, constants.MOST_THREADS)):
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

    def _matters(self, turn: Turn[T]) -> bool:
        return turn[:2] < self._line

    def _work(self, changed: threading.Condition, over: threading.Event, errors: list[BaseException]) -> None:
        with changed:
            while not over.is_set():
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
                if errors or self.is_decided:
                    over.set()
                changed.notify_all()
