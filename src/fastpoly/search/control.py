"""Time: the deadline, progress reports, and the length of a slice."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import NamedTuple, Self, TypeAlias

from fastpoly._checks import show, whole
from fastpoly._public import public
from fastpoly.errors import InputError, LimitError, SearchTimeout
from fastpoly.search.protocols import Counter

SLICE_SECONDS = 0.01
MAX_WORKERS = 1024
DEFAULT_MEMORY = 1 << 30


class _Pair(NamedTuple):
    fraction: float
    elapsed: float


@public()
class Progress(_Pair):
    """What a `progress` callback is given. It unpacks, and compares, as `fraction, elapsed`.

    Parameters
    ----------
    fraction : float
        An estimate of the work that is done, from 0 to 1. It never falls.
    elapsed : float
        Seconds of searching in this call.
    value : int, optional
        In `maximize` and `minimize`, the value of the best solution so far.
    bound : int, optional
        In `maximize` and `minimize`, a value that no solution can beat.

    Examples
    --------
    >>> import fastpoly as fp
    >>> reports = []
    >>> fp.count_polyominoes(8, progress=reports.append)
    369
    >>> reports[-1].fraction
    1.0
    """

    value: int | None = None
    bound: int | None = None

    def __new__(
        cls, fraction: float, elapsed: float, value: int | None = None, bound: int | None = None
    ) -> Self:
        self = super().__new__(cls, fraction, elapsed)
        vars(self).update(value=value, bound=bound)
        return self

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Progress cannot be changed")

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (*self, self.value, self.bound)

    def __repr__(self) -> str:
        more = "" if self.bound is None else f", value={self.value}, bound={self.bound}"
        return f"{super().__repr__()[:-1]}{more})"


ProgressCallback: TypeAlias = Callable[[Progress], object]


class SearchControl:
    """The checked `timeout`, `workers` and `progress` of one call. Only the calling thread uses it."""

    __slots__ = (
        "_fraction",
        "_offset",
        "_polled",
        "_progress",
        "_scale",
        "_started",
        "_timeout",
        "bound",
        "value",
        "workers",
    )

    def __init__(
        self, timeout: float | None = None, workers: int = 1, progress: ProgressCallback | None = None
    ) -> None:
        if progress is not None and not callable(progress):
            raise InputError(f"progress must be a function, not {show(progress)}")
        self.workers = _thread_count(workers)
        self._timeout = math.inf if timeout is None else _seconds(timeout)
        self._progress = progress
        self._fraction = self._offset = 0.0
        self._scale = 1.0
        self._started = self._polled = perf_counter()
        self.value: int | None = None  # these two are passed on to `progress`
        self.bound: int | None = None

    @property
    def needs_clock(self) -> bool:
        return self._progress is not None or self._timeout < math.inf

    def cores(self, executor: object) -> float:
        """How many would share a count. An executor does not tell its size, and is taken to be large."""
        return self.workers if executor is None else math.inf

    def elapsed(self) -> float:
        return perf_counter() - self._started

    def remaining(self) -> float:
        return self._timeout - self.elapsed()

    def excuse(self, seconds: float) -> None:
        """Leave out time that the caller spent between two solutions."""
        self._started += seconds

    def check(self, fraction: float = 0.0) -> None:
        """Between slices: report `fraction` of the current part as done, and enforce the timeout."""
        self._report(self._offset + self._scale * fraction)
        if self.remaining() <= 0:
            raise SearchTimeout(f"the search did not finish within {self._timeout:g} s")

    def poll(self) -> None:
        """In a loop of short steps: `check`, if a slice has passed since it last did."""
        if (now := perf_counter()) - self._polled > SLICE_SECONDS:
            self._polled = now
            self.check()

    def finish(self) -> None:
        """Report the current part as done."""
        self._report(self._offset + self._scale)

    @contextmanager
    def part(self, start: float, stop: float) -> Iterator[None]:
        """Within this block, fractions run from `start` to `stop` of the enclosing part."""
        offset, scale = self._offset, self._scale
        self._offset, self._scale = offset + scale * start, scale * (stop - start)
        try:
            yield
        finally:
            self._offset, self._scale = offset, scale

    def _report(self, fraction: float) -> None:
        if self._progress is not None:
            self._fraction = min(1.0, max(self._fraction, fraction))
            self._progress(Progress(self._fraction, self.elapsed(), self.value, self.bound))


class Pace:
    """Tunes the effort of a slice so that it takes about `seconds`."""

    __slots__ = ("_effort", "_started", "seconds")
    _LEAST, _FIRST, _MOST = 1 << 6, 1 << 14, 1 << 22

    def __init__(self) -> None:
        self._effort = self._FIRST
        self._started = 0.0
        self.seconds = SLICE_SECONDS

    def run(self, counter: Counter) -> bool:
        """One slice of a count. True when its unit is finished."""
        with self as effort:
            return counter.run(effort)

    def __enter__(self) -> int:
        self._started = perf_counter()
        return self._effort

    def __exit__(self, *error: object) -> None:
        spent = max(perf_counter() - self._started, self.seconds / 2)
        self._effort = min(self._MOST, max(self._LEAST, int(self._effort * self.seconds / spent)))


def memory_budget(memory: int | None) -> int:
    """The bytes that a `memory=` argument allows."""
    return DEFAULT_MEMORY if memory is None else min(whole(memory, "memory", 0), 1 << 60)


def outgrown(what: str, memory: int) -> LimitError:
    return LimitError(f"{what} needs more than memory={memory:,} bytes: allow more, or solve with a seed")


def _seconds(timeout: float) -> float:
    try:
        if timeout >= 0:
            return float(min(timeout, 1e300))
    except (TypeError, ValueError):
        pass
    raise InputError(f"timeout must be a number of seconds, 0 or more, not {show(timeout)}")


def _thread_count(workers: int) -> int:
    number = whole(workers, "workers")
    if number == -1:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if number < 1:
        raise InputError(f"workers must be at least 1, or -1 for all cores, not {show(number)}")
    return min(number, MAX_WORKERS)
