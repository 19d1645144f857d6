"""A merging count with threads, an executor or a checkpoint."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from time import perf_counter
from typing import TYPE_CHECKING, Protocol, TypeAlias

from fastpoly.errors import FastpolyError, SearchTimeout
from fastpoly.search.control import SearchControl
from fastpoly.search.merging.batches import Batch, States, StatesLost, joined
from fastpoly.search.merging.merger import Merger, MergeStatistics
from fastpoly.search.merging.partitions import new_merger
from fastpoly.search.merging.pool import MergePool
from fastpoly.search.protocols import Job
from fastpoly.search.tasks import Task, load, taking_saved_work

if TYPE_CHECKING:
    from concurrent.futures import Executor

LEAST_REMOTE_BYTES = 4 << 20  # fewer states than this are done here sooner than they could be sent
_SAVE_SECONDS = 2.0
_WORK_PER_SAVE = 8  # a count works this many times as long as its latest save took, before the next
_LAST_SAVE_SECONDS = 1.0  # what saving may add to a timeout or Ctrl-C
_FIRST_SAVE_RATE = 300e6  # bytes a second, until a save has been timed
_SURE_BYTES = 16 << 20  # so few states are always loaded and saved, even past a timeout
_HEAD_START = 1 << 20  # steps that a resumed count takes before it looks at the clock

Save: TypeAlias = Callable[[int, float, States], None]
"""Takes the tally, the fraction that is left, and the states."""


class Backend(Protocol):
    """Where the states are while an executor works on them."""

    merger: Merger
    """Holds every state once `run` has returned."""
    statistics: MergeStatistics
    """Of the work that is not in `merger`'s own statistics."""
    broken: bool
    """The executor is of no more use."""

    def run(self, between_slices: Callable[[], None]) -> None:
        """Work until few states are left."""

    def left(self) -> float: ...

    def size(self) -> int: ...

    def snapshot(self, while_waiting: Callable[[], None]) -> tuple[int, States] | None:
        """The tally and the states, unless an exception has struck while they were on the move."""


class _TooSlow(Exception):
    """The last save has used up its time."""


class MergingCount:
    def __init__(
        self, job: Job, merger: Merger | None, memory: int, control: SearchControl, executor: Executor | None
    ) -> None:
        self._job, self._memory, self._control = job, memory, control
        self.executor = executor  # None once it is broken
        self._merger = merger or new_merger(job, memory)
        self._pool = MergePool(self._merger, control.workers)
        self._backend: Backend | None = None
        self._write: Save | None = None
        self._saved_at, self._save_took, self._rate = 0.0, 0.0, _FIRST_SAVE_RATE
        self._saved_for_deadline = False
        self.statistics = MergeStatistics()

    def run(self, tally: int, task: Task, stored: States | None, write: Save | None) -> int:
        """`tally` plus the count of a task, whose states may be `stored`. `write` saves how far that has got."""
        self._load(task, stored)
        self._merger.credit(tally)
        self._write, self._saved_at = write, perf_counter()
        try:
            try:
                if task.unit:
                    self._merger.run(_HEAD_START)
                self._finish()
            finally:
                self._pool.close()
        except BaseException:
            self._last_save()
            raise
        self.statistics = self.statistics.plus(self._merger.statistics())
        return self._merger.tally()

    def _load(self, task: Task, states: States | None) -> None:
        if states is None:
            load(self._merger, task)
            return
        loaded = 0
        self._merger.layers.expect(min(states.size, sys.maxsize))
        for batch in states.batches:
            with taking_saved_work():
                self._merger.add(batch)
            loaded += len(batch[2])
            if loaded > _SURE_BYTES:
                self._control.check(1 - task.share)

    def _finish(self) -> None:
        while True:
            layers = self._merger.layers
            if (
                self.executor is not None
                and self._merger.bytes_held >= LEAST_REMOTE_BYTES
                and layers.last == layers.levels
            ):
                self._pool.pause()
                layers.last = layers.level
            if not self._pool.run():
                self._between_slices()
            elif layers.level == layers.levels:
                return
            elif self.executor is not None and self._merger.bytes_held >= LEAST_REMOTE_BYTES:
                self._send_out(self.executor)
            else:
                layers.last = layers.levels

    def _send_out(self, executor: Executor) -> None:
        from fastpoly.search.executors import is_dask_client

        backend: Backend
        if is_dask_client(executor):
            from fastpoly.search.merging.cluster import Cluster

            backend = Cluster(self._job, self._merger, self._memory, executor, LEAST_REMOTE_BYTES // 4)
        else:
            from fastpoly.search.merging.remote import ExecutorBackend

            backend = ExecutorBackend(self._job, self._merger, executor, LEAST_REMOTE_BYTES // 4)
        self._backend = backend
        backend.run(self._between_slices)
        self.statistics = self.statistics.plus(backend.statistics)
        if backend.merger is not self._merger:
            self._pool.close()
            self._merger, self._pool = backend.merger, MergePool(backend.merger, self._control.workers)
        self._backend, self.executor = None, None if backend.broken else executor
        self._merger.layers.last = self._merger.layers.levels

    def _between_slices(self) -> None:
        self._check()
        if self._write is None:
            return
        worked, takes = perf_counter() - self._saved_at, self._size() / self._rate
        # A save that would be too long to make at the timeout is made just before it.
        for_deadline = worked > takes > _LAST_SAVE_SECONDS / 4 and self._control.remaining() < 1.5 * takes
        if worked > max(_SAVE_SECONDS, _WORK_PER_SAVE * self._save_took) or (
            for_deadline and not self._saved_for_deadline
        ):
            self._saved_for_deadline |= for_deadline
            self._save(self._check_while_saving)

    def _check(self) -> None:
        self._control.check(1 - (self._backend or self._merger).left())

    def _check_while_saving(self) -> None:
        """A save that the timeout overtakes has as long to finish as a last one would."""
        try:
            self._check()
        except SearchTimeout:
            if self._control.remaining() < -_LAST_SAVE_SECONDS:
                self._write = None
                raise

    def _size(self) -> int:
        return self._backend.size() if self._backend else self._merger.bytes_held

    def _last_save(self) -> None:
        """Save if that is quick. Otherwise the file keeps the save before."""
        deadline = (
            perf_counter()
            + _LAST_SAVE_SECONDS
            + min(0.0, max(self._control.remaining(), -_LAST_SAVE_SECONDS))
        )
        sure = self._size() <= _SURE_BYTES and self._backend is None

        def check() -> None:
            if perf_counter() > deadline and not sure:
                raise _TooSlow

        if sure or self._size() / self._rate < deadline - perf_counter():
            with suppress(_TooSlow, FastpolyError):
                self._save(check)

    def _save(self, check: Callable[[], None]) -> None:
        if self._write is None:
            return
        started, merger = perf_counter(), self._merger
        self._pool.pause()
        if self._backend:
            snapshot = self._backend.snapshot(check)
        else:
            snapshot = (
                None if merger.damaged else (merger.tally(), States(merger.bytes_held, merger.batches()))
            )
        if snapshot is not None:
            tally, (size, batches) = snapshot
            left = (self._backend or merger).left()
            with suppress(StatesLost):
                self._write(tally, left, States(size, _checking(joined(batches), check)))
            self._save_took = perf_counter() - started
            if size > _SURE_BYTES:
                self._rate = size / self._save_took
        self._saved_at = perf_counter()


def _checking(batches: Iterator[Batch], check: Callable[[], None]) -> Iterator[Batch]:
    for batch in batches:
        check()
        yield batch
