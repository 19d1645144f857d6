"""Attempts at one solution, and how they take turns.

An attempt is a generator. It yields the steps of each turn, which lasts some milliseconds at most, and returns
its outcome. Each has a clock of its own, which counts its steps over its share, and the one whose clock is
earliest goes next. Nothing here reads the time, so the outcome depends on the problem alone.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Generator, Iterable
from typing import Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from fastpoly.cover.portfolio import options as constants
from fastpoly.search import SearchControl

T = TypeVar("T")
U = TypeVar("U")


class Found(NamedTuple, Generic[T]):
    solution: T | None
    """None if it is proved that there is none."""
    method: str = ""


class Entrant(NamedTuple, Generic[T]):
    method: str
    attempt: Attempt[T]
    share: float = 1
    delay: float = 0
    """What its first turn will cost. It waits until the others have had as much."""


Outcome: TypeAlias = Found[T] | list[Entrant[T]]
"""A list holds the attempts that take this one's place; with none, it has given up."""
Steps: TypeAlias = Generator[float, None, T]
Attempt: TypeAlias = Generator[float, None, Outcome[T]]


class Kernel(Protocol):
    @property
    def work(self) -> int: ...

    def run(self, effort: int) -> bool: ...


def efforts() -> Generator[int, None, None]:
    """The steps of successive turns: few at first, so that a short search is not held up."""
    effort = constants.FIRST_TURN
    while True:
        yield effort
        effort = min(effort + effort // 2, constants.LONGEST_TURN)


def to_the_end(kernel: Kernel, rate: float = 1, most: float = math.inf) -> Steps[bool]:
    """Run a kernel whose steps are worth `rate` each. False if it takes more than `most` of them."""
    charged = 0
    for effort in efforts():
        done = kernel.run(int(effort / rate))
        yield (kernel.work - charged) * rate
        charged = kernel.work
        if done or charged > most:
            break
    return done


def hurried(steps: Steps[T], first: float) -> Steps[T]:
    """Its first steps count for little on its clock."""
    while first > 0:
        try:
            spent = next(steps)
        except StopIteration as stop:
            result: T = stop.value
            return result
        first -= spent
        yield spent / (4 * constants.RUSH)
    return (yield from steps)


def run_through(steps: Steps[T], control: SearchControl) -> T:
    """With nobody to take turns with."""
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            result: T = stop.value
            return result
        control.poll()


def translated(entrants: Iterable[Entrant[T]], translate: Callable[[T], U]) -> list[Entrant[U]]:
    """The same attempts, with their solutions put in other terms."""

    def attempt(inner: Attempt[T]) -> Attempt[U]:
        outcome = yield from inner
        if isinstance(outcome, list):
            return translated(outcome, translate)
        return Found(None if outcome.solution is None else translate(outcome.solution), outcome.method)

    return [Entrant(method, attempt(inner), share, delay) for method, inner, share, delay in entrants]


class Turn(NamedTuple, Generic[T]):
    clock: float
    rank: tuple[int, ...]
    """Breaks ties: the entrant's place in its list, after that of the one that it replaced."""
    entrant: Entrant[T]

    def take(self) -> tuple[float, Found[T] | list[Turn[T]]]:
        """The steps that it took; and what it found, or the turns that follow."""
        method, attempt, share, _ = self.entrant
        try:
            steps = next(attempt)
        except StopIteration as stop:
            outcome: Outcome[T] = stop.value
            if isinstance(outcome, list):
                return 0, first_turns(outcome, self.clock, self.rank)
            return 0, Found(outcome.solution, outcome.method or method)
        steps += constants.TURN_OVERHEAD
        return steps, [Turn(self.clock + steps / share, self.rank, self.entrant)]


def first_turns(
    entrants: Iterable[Entrant[T]], clock: float = 0, rank: tuple[int, ...] = ()
) -> list[Turn[T]]:
    turns = [Turn(clock + entrant.delay, (*rank, place), entrant) for place, entrant in enumerate(entrants)]
    heapq.heapify(turns)
    return turns


def interleave(entrants: Iterable[Entrant[T]], most: float = math.inf) -> Steps[Found[T] | None]:
    """The entrants by turns. None if all give up, or together take more than `most` steps."""
    turns = first_turns(entrants)
    while turns and most > 0:
        steps, outcome = heapq.heappop(turns).take()
        if isinstance(outcome, Found):
            return outcome
        for turn in outcome:
            heapq.heappush(turns, turn)
        most -= steps
        yield steps
    return None
