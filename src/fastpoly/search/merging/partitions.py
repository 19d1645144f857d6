"""Work on a part of a merging count, wherever an executor runs it. None of it has a side effect."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from fastpoly._core.merging.worker import split_records
from fastpoly.search.merging.batches import Batch, joined, size_of
from fastpoly.search.merging.merger import Merger, MergeStatistics
from fastpoly.search.merging.pool import MergePool
from fastpoly.search.protocols import Job

_UNLIMITED = 1 << 50  # the result has to be in memory, so spilling on the way would save nothing


class Summary(NamedTuple):
    tally: int
    size: int
    level: int | None  # the lowest that has records
    n_batches: int
    statistics: MergeStatistics


class Partition:
    """Some of the records, and of the tally. It is no tuple, so that Dask neither looks inside nor splits it."""

    def __init__(
        self, batches: Iterable[Batch] = (), tally: int = 0, statistics: MergeStatistics | None = None
    ) -> None:
        self.batches, self.tally, self.statistics = list(batches), tally, statistics or MergeStatistics()

    def __sizeof__(self) -> int:
        return size_of(self.batches)

    def summary(self) -> Summary:
        level = min((level for level, _, _ in self.batches), default=None)
        return Summary(self.tally, size_of(self.batches), level, len(self.batches), self.statistics)

    def some_batches(self, start: int, stop: int) -> "Partition":
        return Partition(self.batches[start:stop])


def new_merger(job: Job, memory: int) -> Merger:
    merger = job.counter(memory)
    assert isinstance(merger, Merger)
    return merger


def united(*parts: Partition) -> Partition:
    statistics = MergeStatistics()
    for part in parts:
        statistics = statistics.plus(part.statistics)
    batches = sorted((batch for part in parts for batch in part.batches), key=lambda batch: batch[:2])
    return Partition(joined(batches), sum(part.tally for part in parts), statistics)


def divided(part: Partition, key_words: int, count: int) -> list[Partition]:
    """Equal keys go to the same one of `count` parts."""
    parts = [Partition((), part.tally, part.statistics)] + [Partition() for _ in range(count - 1)]
    for level, limbs, data in part.batches:
        for target, piece in zip(parts, split_records(data, key_words, limbs, count), strict=True):
            if piece:
                target.batches.append((level, limbs, piece))
    return parts


def advanced(
    job: Job, level: int, threads: int, part: Partition, between_slices: Callable[[], None] = lambda: None
) -> Partition:
    """The part after its records of `level`, its lowest, have been merged and expanded."""
    merger = new_merger(job, _UNLIMITED)
    due = [batch for batch in part.batches if batch[0] == level]
    merger.layers.expect(size_of(due))
    for batch in due:
        merger.add(batch)
    merger.layers.last = level
    pool = MergePool(merger, threads)
    try:
        while not pool.run():
            between_slices()
    finally:
        pool.close()
    later = [batch for batch in part.batches if batch[0] != level]
    return Partition(
        [*later, *joined(merger.batches())],
        part.tally + merger.tally(),
        part.statistics.plus(merger.statistics()),
    )


def advanced_and_divided(
    job: Job, level: int, threads: int, key_words: int, count: int, part: Partition
) -> list[Partition]:
    return divided(advanced(job, level, threads, part), key_words, count)
