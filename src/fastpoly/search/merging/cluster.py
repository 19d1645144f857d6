"""A merging count on Dask. The states stay in the workers' memory, and go from worker to worker.

Each worker has the keys of one *partition*. In a round, it merges and expands its records of one level, and sends
each of the other workers a piece of the children. Every partition then gets a copy on a second worker, and only
then are the parts before let go. So the loss of a worker costs the round that is under way.
"""

from __future__ import annotations

import operator
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from functools import partial
from time import perf_counter, sleep
from typing import Any, NamedTuple, TypeVar

from fastpoly import _log
from fastpoly.errors import FastpolyError
from fastpoly.search.executors import POLL_SECONDS, ExecutorError, call_pickled, explained, finished, pickled
from fastpoly.search.merging.batches import Batch, States, StatesLost, joined, size_of
from fastpoly.search.merging.merger import Merger, MergeStatistics
from fastpoly.search.merging.partitions import (
    Partition,
    Summary,
    advanced_and_divided,
    divided,
    new_merger,
    united,
)
from fastpoly.search.protocols import Job

T = TypeVar("T")

_LIST_SECONDS = 0.5
_STATUS_SECONDS = 0.005
_CHUNK_BYTES = 16 << 20  # states go to and from the caller in chunks of about this size
_CHUNK_BATCHES = 16
_MOST_FRUITLESS_LOSSES = 5  # in a row, as when every worker runs out of memory on the same level


class _Copy(NamedTuple):
    worker: str
    part: Any  # a Dask future


class _Spread(NamedTuple):
    """All the states between two rounds."""

    copies: list[list[_Copy]]  # of each part
    summaries: list[Summary]

    @property
    def level(self) -> int | None:
        return min((summary.level for summary in self.summaries if summary.level is not None), default=None)


class Cluster:
    """A `Backend`. `merger` stays as it was while the states are away, in case both copies of a part are lost."""

    def __init__(self, job: Job, merger: Merger, memory: int, client: Any, least_bytes: int) -> None:
        self.merger, self.statistics, self.broken = merger, MergeStatistics(), False
        self._job, self._memory, self._client, self._least_bytes = job, memory, client, least_bytes
        self._spread: _Spread | None = None
        self._workers: dict[str, int] = {}  # their threads, as last listed
        self._listed_at = 0.0
        self._peak = 0

    def run(self, between_slices: Callable[[], None]) -> None:
        losses = 0
        while True:
            try:
                self._list_workers(between_slices)
                if not self._workers:
                    sleep(POLL_SECONDS)
                elif self._spread is None or not all(map(self._alive, self._spread.copies)):
                    self._spread = None
                    self._spread = self._send_out(between_slices)
                elif (level := self._spread.level) is None or self.size() < self._least_bytes:
                    return self._gather(self._spread, between_slices)
                else:
                    self._spread, losses = self._round(self._spread, level, between_slices), 0
                    self._peak = max(self._peak, self.size())
            except StatesLost as loss:
                losses += 1
                _log.debug("a worker was lost; its level is done again")
                if losses > _MOST_FRUITLESS_LOSSES:
                    raise ExecutorError(
                        "the cluster keeps losing workers; they may be short of memory"
                    ) from loss
            between_slices()

    def left(self) -> float:
        if self._spread is None:
            return self.merger.left()
        return 0.0 if self._spread.level is None else self.merger.left_at(self._spread.level, 0)

    def size(self) -> int:
        return (
            sum(summary.size for summary in self._spread.summaries)
            if self._spread
            else self.merger.bytes_held
        )

    def snapshot(self, while_waiting: Callable[[], None]) -> tuple[int, States]:
        spread = self._spread
        if spread is None:
            return self.merger.tally(), States(self.size(), self.merger.batches())
        tally = sum(summary.tally for summary in spread.summaries)
        return tally, States(self.size(), self._fetch(spread, while_waiting))

    # Moving the states

    def _send_out(self, wait: Callable[[], None]) -> _Spread:
        owners = tuple(sorted(self._workers))
        pieces = [
            [
                self._blocking(partial(self._scatter, piece, owner), owners, wait)
                for piece, owner in zip(
                    divided(chunk, self.merger.key_words, len(owners)), owners, strict=True
                )
            ]
            for chunk in self._chunks()
        ]
        return self._settle(pieces, owners, owners, wait)

    def _scatter(self, piece: Partition, worker: str) -> Any:
        return self._client.scatter([piece], workers=[worker], hash=False)[0]

    def _chunks(self) -> Iterator[Partition]:
        chunk = Partition((), self.merger.tally())
        for batch in joined(self.merger.batches()):
            chunk.batches.append(batch)
            if size_of(chunk.batches) > _CHUNK_BYTES:
                yield chunk
                chunk = Partition()
        yield chunk

    def _round(self, spread: _Spread, level: int, wait: Callable[[], None]) -> _Spread:
        """Workers that have come or gone since the last round are taken into account from this one on."""
        owners, pieces = tuple(sorted(self._workers)), []
        sources = [self._a_live_copy(copies) for copies in spread.copies]
        for worker, part in sources:
            threads, key_words = self._workers[worker], self.merger.key_words
            call = pickled(advanced_and_divided, self._job, level, threads, key_words, len(owners))
            result = self._on(worker, call_pickled, *call, part)
            pieces.append([self._on(worker, operator.getitem, result, n) for n in range(len(owners))])
            del result
        return self._settle(pieces, owners, [*owners, *(worker for worker, _ in sources)], wait)

    def _settle(
        self,
        pieces: list[list[Any]],
        owners: tuple[str, ...],
        needed: Sequence[str],
        wait: Callable[[], None],
    ) -> _Spread:
        """Unite each owner's pieces, which this uses up, and copy the result there and to another worker.

        The result itself is let go. Both workers hold a replica of it, and Dask may drop the owner's.
        """
        copies = []
        for n, holders in enumerate(zip(owners, _seconds(owners), strict=True)):
            part = self._on(holders[0], united, *(row[n] for row in pieces))
            copies.append(
                [_Copy(worker, self._on(worker, united, part)) for worker in dict.fromkeys(holders)]
            )
            del part
        pieces.clear()
        summaries = [self._on(worker, Partition.summary, part) for both in copies for worker, part in both]
        return _Spread(copies, self._results(summaries, needed, wait)[:: len(copies[0])])

    def _fetch(self, spread: _Spread, wait: Callable[[], None]) -> Iterator[Batch]:
        for copies, summary in zip(spread.copies, spread.summaries, strict=True):
            for start in range(0, summary.n_batches, _CHUNK_BATCHES):
                worker, part = self._a_live_copy(copies)
                chunk = self._on(worker, Partition.some_batches, part, start, start + _CHUNK_BATCHES)
                yield from self._results([chunk], [worker], wait)[0].batches

    def _gather(self, spread: _Spread, wait: Callable[[], None]) -> None:
        merger, statistics = new_merger(self._job, self._memory), self.merger.statistics()
        merger.layers.expect(self.size())
        for batch in self._fetch(spread, wait):
            merger.add(batch)
        for summary in spread.summaries:
            merger.credit(summary.tally)
            statistics = statistics.plus(summary.statistics)
        self.merger, self.statistics = merger, statistics.plus(MergeStatistics(peak=self._peak))
        self._spread = None

    # Talking to Dask

    def _alive(self, copies: list[_Copy]) -> list[_Copy]:
        return [copy for copy in copies if copy.worker in self._workers and copy.part.status == "finished"]

    def _a_live_copy(self, copies: list[_Copy]) -> _Copy:
        for copy in self._alive(copies):
            return copy
        raise StatesLost

    def _on(self, worker: str, function: Callable[..., object], *arguments: object) -> Any:
        with explained():
            return self._client.submit(function, *arguments, workers=[worker], pure=False)

    def _results(self, futures: list[Any], needed: Sequence[str], wait: Callable[[], None]) -> list[Any]:
        """A task that is bound to a lost worker would wait for ever, so the workers are listed meanwhile."""
        while any(future.status in ("pending", "lost") for future in futures):
            sleep(_STATUS_SECONDS)
            wait()
            self._expect(needed, wait)
        return list(self._blocking(partial(self._client.gather, futures), needed, wait))

    def _expect(self, needed: Sequence[str], wait: Callable[[], None]) -> None:
        if perf_counter() > self._listed_at + _LIST_SECONDS:
            self._list_workers(wait)
        if not self._workers.keys() >= set(needed):
            raise StatesLost

    def _list_workers(self, wait: Callable[[], None]) -> None:
        call = _in_background(self._client.nthreads)
        while not finished([call]):
            wait()
            if self._client.status != "running":
                break
        if not call.done() or call.exception() or self._client.status != "running":
            raise ExecutorError("the executor cannot do the work: it has lost its Dask scheduler")
        self._workers, self._listed_at = call.result(), perf_counter()

    def _blocking(self, function: Callable[[], T], needed: Sequence[str], wait: Callable[[], None]) -> T:
        """Call what may wait on the network, without holding up the timeout."""
        call = _in_background(function)
        while not finished([call]):
            wait()
            self._expect(needed, wait)
        error = call.exception()
        if error is not None and not isinstance(error, FastpolyError | MemoryError):
            self._list_workers(wait)
            if isinstance(error, CancelledError | OSError) or not self._workers.keys() >= set(needed):
                raise StatesLost from error
        with explained():
            return call.result()


def _seconds(owners: tuple[str, ...]) -> tuple[str, ...]:
    """Addresses are in order, so the worker half way round is on another machine, if they are at all even."""
    return owners[len(owners) // 2 :] + owners[: len(owners) // 2]


def _in_background(function: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()

    def call() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=call, name="fastpoly-dask", daemon=True).start()
    return future
