"""Samples and frequencies along a tree decomposition: a count is recorded, and then read from the root down."""

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, repeat
from random import Random
from typing import NamedTuple, TypeVar

from fastpoly import _log
from fastpoly.cover.count.buckets import BucketElimination, BucketJob, JoinStep, buckets_of
from fastpoly.cover.count.trees import ComponentJob
from fastpoly.cover.kernels.components.caching import ComponentCounter
from fastpoly.cover.kernels.components.joining import CountTable, Join
from fastpoly.cover.steps import complete
from fastpoly.errors import LimitError
from fastpoly.search import SearchControl
from fastpoly.search.control import outgrown

T = TypeVar("T")


def _weighted_choices(ways: list[tuple[int, T]], n: int, random: Random) -> Iterator[T]:
    """Exactly in proportion to the counts, which `Random.choices` would round."""
    if len(ways) == 1:
        return repeat(ways[0][1], n)
    ends = list(accumulate(count for count, _ in ways))
    return (ways[bisect(ends, random.randrange(ends[-1]))][1] for _ in range(n))


class RecordedBuckets(NamedTuple):
    """Each table is used by one later step, and the last holds the count."""

    steps: list[JoinStep]
    control: SearchControl
    memory: int

    def draw(self, n: int, random: Random) -> list[list[int]]:
        if not self.steps[-1].result:
            return []
        covers: list[list[int]] = [[] for _ in range(n)]
        wanted = {self.steps[-1].result: {0: covers}}  # by table and row: the samples that go through it
        for step in reversed(self.steps):
            rows = step.second.items()
            firsts, seconds = wanted.setdefault(step.first, {}), wanted.setdefault(step.second, {})
            for row, samples in wanted.pop(step.result).items():
                pairs = _weighted_choices(_pairs(step, row, rows), len(samples), random)
                for cover, (first, second) in zip(samples, pairs, strict=True):
                    firsts.setdefault(first, []).append(cover)
                    seconds.setdefault(second, []).append(cover)
                self.control.poll()
            if bucket := step.bucket:
                for row, samples in wanted.pop(step.second).items():
                    alike = [
                        option
                        for option, mask in zip(bucket.options, bucket.masks, strict=True)
                        if mask == row
                    ]
                    for cover in samples if alike else ():
                        cover.append(random.choice(alike))
        return covers

    def frequencies(self, n_options: int) -> tuple[int, list[int]]:
        """The inside-outside algorithm."""
        root, uses = self.steps[-1].result, [0] * n_options
        outside = {root: CountTable({0: 1})}
        for step in reversed(self.steps if root else []):
            above = outside.pop(step.result)
            for own, other in (step.first, step.second), (step.second, step.first):
                complete(
                    join := Join(own, other, step.dropped, step.needed, self.memory, above), self.control
                )
                if join.overflowed:
                    raise LimitError(
                        f"the tables of all solutions need more than memory={self.memory:,} bytes"
                    )
                outside[own] = join.result
            if bucket := step.bucket:
                ways = outside.pop(step.second)
                for option, mask in zip(bucket.options, bucket.masks, strict=True):
                    uses[option] = ways.get(mask)
            self.control.poll()
        return root.get(0), uses


def _pairs(step: JoinStep, row: int, seconds: list[tuple[int, int]]) -> list[tuple[int, tuple[int, int]]]:
    """The rows of the two tables that join to this one, with their counts."""
    return [
        (count * other, (union ^ mask, mask))
        for union in dict.fromkeys((row | step.dropped, row | step.needed & step.dropped))
        for mask, count in seconds
        if mask | union == union and (other := step.first.get(union ^ mask))
    ]


def record_buckets(job: BucketJob, control: SearchControl, memory: int) -> RecordedBuckets | None:
    """None if the tables do not fit."""
    elimination = BucketElimination(buckets_of(job.model, job.order), memory, recording=True)
    complete(elimination, control, 0, 0.8)
    if elimination.overflowed:
        _log.debug("the tables of the buckets do not fit in memory")
        return None
    return RecordedBuckets(elimination.steps, control, memory)


class RecordedComponents(NamedTuple):
    """The `circuit` of a `ComponentCounter`, and its count."""

    nodes: list[list[tuple[int, tuple[int, ...], tuple[int, ...]]]]
    total: int
    control: SearchControl

    def draw(self, n: int, random: Random) -> list[list[int]]:
        covers: list[list[int]] = [[] for _ in range(n if self.total else 0)]
        wanted = {len(self.nodes) - 1: covers}  # by node: the samples that go through it
        for node in reversed(range(len(self.nodes))):
            if samples := wanted.pop(node, None):
                ways = [(branch[0], branch) for branch in self.nodes[node]]
                for cover, (_, options, children) in zip(
                    samples, _weighted_choices(ways, len(samples), random), strict=True
                ):
                    cover += options
                    for child in children:
                        wanted.setdefault(child, []).append(cover)
                self.control.poll()
        return covers

    def frequencies(self, n_options: int) -> tuple[int, list[int]]:
        uses = [0] * n_options
        through = [0] * (len(self.nodes) - 1) + [self.total]  # by node: the covers that go through it
        for branches in reversed(self.nodes):
            outside = through.pop() // sum(count for count, _, _ in branches)
            for count, options, children in branches if outside else ():
                covers = outside * count
                for option in options:
                    uses[option] += covers
                for child in children:
                    through[child] += covers
            self.control.poll()
        return self.total, uses


def record_components(job: ComponentJob, control: SearchControl, memory: int) -> RecordedComponents:
    counter = ComponentCounter(job.model, job.depths, memory, True)
    complete(counter, control, 0, 0.8)
    if counter.overflowed:
        raise outgrown("the circuit of all solutions", memory)
    return RecordedComponents(counter.circuit, counter.tally(), control)
