"""A merging count through a plain executor. The states stay here, and each shard goes out to be expanded."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from itertools import chain, islice

from fastpoly.search.executors import Calls, warn_of_broken
from fastpoly.search.merging.batches import States, joined, size_of
from fastpoly.search.merging.merger import Merger, MergeStatistics
from fastpoly.search.merging.partitions import Partition, advanced
from fastpoly.search.protocols import Job

_TASKS_PER_LEVEL = 32
_LEAST_TASK_BYTES, _MOST_TASK_BYTES = 256 << 10, 8 << 20
_MEMORY_SHARE = 16  # tasks that are out hold this part of the memory, and their results several times as much


class ExecutorBackend:
    """A `Backend`. `merger` is at the start of a level, and its `last` is the one before."""

    def __init__(self, job: Job, merger: Merger, executor: Executor, least_bytes: int) -> None:
        self.merger, self.statistics, self.broken = merger, MergeStatistics(), False
        self._job, self._least_bytes = job, least_bytes
        self._out: list[Partition] = []  # taken from the merger, and not yet replaced by their results
        self._calls = Calls[Partition, Partition](executor)
        self._moving = False  # records are in neither place, or in both

    def run(self, between_slices: Callable[[], None]) -> None:
        layers = self.merger.layers
        try:
            while layers.level < layers.levels and self.size() >= self._least_bytes:
                self._finish_level(between_slices)
                self.merger.run(1)  # begins the next level, and halts there
        except BrokenExecutor as error:
            warn_of_broken(error)
            self.broken = True
            for part in list(self._out):
                self._take_in(part, advanced(self._job, layers.level, 1, part, between_slices))
        finally:
            self._calls.cancel()

    def left(self) -> float:
        return self.merger.left()

    def size(self) -> int:
        return self.merger.bytes_held + self._bytes_out()

    def snapshot(self, while_waiting: Callable[[], None]) -> tuple[int, States] | None:
        if self._moving:
            return None
        batches = chain(self.merger.batches(), *(part.batches for part in self._out))
        return self.merger.tally(), States(self.size(), batches)

    def _bytes_out(self) -> int:
        return sum(size_of(part.batches) for part in self._out)

    def _finish_level(self, between_slices: Callable[[], None]) -> None:
        layers = self.merger.layers
        room = layers.memory // _MEMORY_SHARE
        task_bytes = max(_LEAST_TASK_BYTES, min(self.size() // _TASKS_PER_LEVEL, room // 8, _MOST_TASK_BYTES))
        while self._out or layers.claimed < layers.n_shards:
            if layers.claimed < layers.n_shards and (len(self._out) < 4 or self._bytes_out() < room):
                part = self._take_out(task_bytes)
                self._calls.submit(part, advanced, self._job, layers.level, 1, part)
            else:
                for part, result in islice(self._calls.results(), 1):
                    self._take_in(part, result)
            between_slices()

    def _take_out(self, size: int) -> Partition:
        self._moving, layers, batches = True, self.merger.layers, []
        while layers.claimed < layers.n_shards and size > 0:
            shard = self.merger.workers[0].take_shard()
            batches += shard
            size -= size_of(shard)
        self._out.append(Partition(joined(batches)))
        self._moving = False
        return self._out[-1]

    def _take_in(self, part: Partition, result: Partition) -> None:
        self._moving = True
        for batch in result.batches:
            self.merger.add(batch)
        self.merger.credit(result.tally)
        self._out.remove(part)
        self._moving = False
        self.statistics = self.statistics.plus(result.statistics)
