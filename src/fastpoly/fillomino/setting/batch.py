"""Many puzzles at once, each on one thread."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import TypeVar

from fastpoly.search import Progress, ProgressCallback, SearchControl

T = TypeVar("T")

_POLL_SECONDS = 0.02


def for_each_seed(
    make: Callable[[int, ProgressCallback], T], seeds: Sequence[int], control: SearchControl
) -> list[T]:
    """`make(seed, progress)` for each seed, in order. The callback raises once the work is to stop."""
    stopping = threading.Event()
    fractions = [0.0] * len(seeds)

    def make_one(index: int) -> T:
        def report(progress: Progress) -> None:
            if stopping.is_set():
                raise CancelledError
            fractions[index] = progress.fraction

        return make(seeds[index], report)

    pool = ThreadPoolExecutor(min(control.workers, len(seeds)), "fastpoly")
    try:
        made = []
        for future in [pool.submit(make_one, index) for index in range(len(seeds))]:
            control.check(sum(fractions) / len(seeds))
            while not wait([future], _POLL_SECONDS).done:
                control.check(sum(fractions) / len(seeds))
            made.append(future.result())
        control.finish()
        return made
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)
