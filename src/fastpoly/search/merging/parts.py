"""Work on a part of a merging count, wherever an executor runs it. None of it has a side effect."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from fastpoly._core.merging.hand import split_records
from fastpoly.search.merging.batches import Batch, joined, size_of
from fastpoly.search.merging.merger import Figures, Merger
from fastpoly.search.merging.team import Team
from fastpoly.search.protocols import Job

_UNLIMITED = 1 << 50  # the result has to be in memory, so spilling on the way would save nothing


class Summary(NamedTuple):
    tally: int
    size: int
    level: int | None  # the lowest that has records
    n_batches: int
    figures: Figures


class Part:
    """Some of the records, and of the tally. It is no tuple, so that Dask neither looks inside nor splits it."""

    def __init__(self, batches: Iterable[Batch] = (), tally: int = 0, figures: Figures | None = None) -> None:
        self.batches, self.tally, self.figures = list(batches), tally, figures or Figures()

    def __sizeof__(self) -> int:
        return size_of(self.batches)

    def summary(self) -> Summary:
        level = min((level for level, _, _ in self.batches), default=None)
        return Summary(self.tally, size_of(self.batches), level, len(self.batches), self.figures)

    def some_batches(self, start: int, stop: int) -> "Part":
        return Part(self.batches[start:stop])


def new_merger(job: Job, memory: int) -> Merger:
    merger = job.counter(memory)
    assert isinstance(merger, Merger)
    return merger


def united(*parts: Part) -> Part:
    figures = Figures()
    for part in parts:
        figures = figures.plus(part.figures)
    batches = sorted((batch for part in parts for batch in part.batches), key=lambda batch: batch[:2])
    return Part(joined(batches), sum(part.tally for part in parts), figures)


def divided(part: Part, key_words: int, count: int) -> list[Part]:
    """Equal keys go to the same one of `count` parts."""
    parts = [Part((), part.tally, part.figures)] + [Part() for _ in range(count - 1)]
    for level, limbs, data in part.batches:
        for target, piece in zip(parts, split_records(data, key_words, limbs, count), strict=True):
            if piece:
                target.batches.append((level, limbs, piece))
    return parts


def advanced(
    job: Job, level: int, threads: int, part: Part, between_slices: Callable[[], None] = lambda: None
) -> Part:
    """The part after its records of `level`, its lowest, have been merged and expanded."""
    merger = new_merger(job, _UNLIMITED)
    due = [batch for batch in part.batches if batch[0] == level]
    merger.layers.expect(size_of(due))
    for batch in due:
        merger.add(batch)
    merger.layers.last = level
    team = Team(merger, threads)
    try:
        while not team.run():
            between_slices()
    finally:
        team.disband()
    later = [batch for batch in part.batches if batch[0] != level]
    return Part(
        [*later, *joined(merger.batches())], part.tally + merger.tally(), part.figures.plus(merger.figures())
    )


def advanced_and_divided(
    job: Job, level: int, threads: int, key_words: int, count: int, part: Part
) -> list[Part]:
    return divided(advanced(job, level, threads, part), key_words, count)
