"""Keeping the assemblies that come apart. Threads work on batches, while the calling thread lists more."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import islice, takewhile, zip_longest
from typing import TYPE_CHECKING, Generic, TypeVar

from fastpoly.errors import LimitError
from fastpoly.physical.disassembler import APART, STUCK, Disassembler
from fastpoly.physical.disassembly import Assembled
from fastpoly.search import SearchControl
from fastpoly.search.control import SLICE_SECONDS

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

S = TypeVar("S", bound=Assembled)

_ALONE = 32  # assemblies before any thread starts
_LARGEST_BATCH = 512
_SLICE = 1 << 20  # steps. It is long, since a thread then waits for the caller to let go of the GIL.


def separable_ones(
    disassembler: Disassembler, solutions: Iterator[S], control: SearchControl, memory: int
) -> Iterator[S]:
    """In their own order, whatever the number of threads."""
    has_threads = control.workers > 1 and not disassembler.lifts
    for solution in islice(solutions, _ALONE if has_threads else None):
        if disassembler.comes_apart(solution.placements, control, memory):
            yield solution
        control.poll()
    if has_threads:
        yield from _on_threads(disassembler, solutions, control, memory)


def _on_threads(
    disassembler: Disassembler, solutions: Iterator[S], control: SearchControl, memory: int
) -> Iterator[S]:
    from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

    with ThreadPoolExecutor(control.workers, "fastpoly") as pool:
        batches: deque[_Batch[S]] = deque()
        done = _ALONE
        while True:
            # The batches hold few beside those that are done, so little is listed that nobody asks for.
            size = min(_LARGEST_BATCH, 1 + done // (8 * control.workers))
            while len(batches) < control.workers and (some := list(islice(solutions, size))):
                batches.append(_Batch(disassembler, some, memory // control.workers, pool))
            if not batches:
                return
            running = [batch.future for batch in batches if batch.goes_on()]
            if batches[0].future in running:
                wait(running, SLICE_SECONDS, FIRST_COMPLETED)
            else:
                done += size
                yield from batches.popleft().kept(control, memory)
            control.poll()


class _Batch(Generic[S]):
    """A kernel on a pool, a slice at a time: so nothing runs for long once nobody is waiting."""

    def __init__(
        self, disassembler: Disassembler, solutions: list[S], memory: int, pool: ThreadPoolExecutor
    ) -> None:
        self._disassembler, self._solutions, self._pool = disassembler, solutions, pool
        self._slider = disassembler.slider()
        small = list(takewhile(disassembler.is_small, [solution.placements for solution in solutions]))
        self._slider.load(small, False, memory)
        self.future = pool.submit(self._run)

    def goes_on(self) -> bool:
        if self.future.done():
            if self.future.result():
                return False
            self.future = self._pool.submit(self._run)
        return True

    def kept(self, control: SearchControl, memory: int) -> Iterator[S]:
        """What the kernel left open, for groups or for a limit, is decided here with all the memory."""
        verdicts = self._slider.verdicts()
        self._disassembler.idle.append(self._slider)
        for solution, verdict in zip_longest(self._solutions, verdicts):
            if verdict == APART or (
                verdict != STUCK and self._disassembler.comes_apart(solution.placements, control, memory)
            ):
                yield solution

    def _run(self) -> bool:
        try:
            return self._slider.run(_SLICE)
        except LimitError:
            return True
