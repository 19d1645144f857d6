"""Samples and frequencies by passes over decision diagrams, in which each cover is a path.

Where a branch's diagram outgrows its memory without sharing anything, its covers are listed again instead.
"""

import operator
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from random import Random

from fastpoly import search
from fastpoly.cover.aliases import Cover
from fastpoly.cover.count.diagrams import Subproblem, in_turn, lifted, paths_of
from fastpoly.cover.count.jobs import ScanJob
from fastpoly.cover.enumerate import list_covers
from fastpoly.search import SearchControl


class Diagrams:
    """The covers of some branches."""

    def __init__(self, branches: list[Subproblem], control: SearchControl, memory: int) -> None:
        self._branches, self._control, self._memory = branches, control, memory

    def draw(self, n: int, random: Random) -> list[Cover]:
        branches, control, memory = self._branches, self._control, self._memory
        draws: dict[int, list[int]] = defaultdict(list)  # by branch: which of the samples come from it
        if len(branches) == 1:
            draws[0] += range(n)
        else:
            with control.part(0, 0.3):
                counts = search.count(
                    [branch.job for branch in branches], control, problem=bytes, memory=memory
                )
            ends = list(
                accumulate(count * branch.weight for count, branch in zip(counts, branches, strict=True))
            )
            for number in range(n if any(counts) else 0):
                draws[bisect(ends, random.randrange(ends[-1]))].append(number)
                control.poll()
        found: dict[int, Cover] = {}
        with control.part(0 if len(branches) == 1 else 0.3, 1):
            drawn = in_turn([branches[index] for index in draws], control)
            for branch, numbers in zip(drawn, draws.values(), strict=True):
                ways = branch.ways()
                for number, cover in zip(
                    numbers, _drawn(branch, len(numbers), random, control, memory), strict=False
                ):
                    found[number] = lifted(cover, map(random.choice, ways))
                    control.poll()
        return [found[number] for number in range(len(found))]

    def frequencies(self, n_options: int) -> tuple[int, list[int]]:
        control = self._control
        everything, by_option = 0, [0] * n_options
        for branch in in_turn(self._branches, control):
            total, uses = _tallied(branch, control, self._memory)
            for fork in reversed(branch.forks if total else ()):
                within, uses = [*uses, total], [0] * fork.model.n_options
                for image in fork.images():
                    for option, count in zip(image, within, strict=True):
                        uses[option] += count
                    control.poll()
                total *= len(fork.orbit)
            if total:
                everything, by_option = everything + total, list(map(operator.add, by_option, uses))
        return everything, by_option


def _drawn(
    branch: Subproblem, n: int, random: Random, control: SearchControl, memory: int
) -> Iterator[Cover]:
    """`n` uniform covers of a branch, or none if it has none."""
    paths = paths_of(branch, False, control, memory)
    total = paths.total() if paths else sum(1 for _ in _listed(branch, control))
    ranks = (random.randrange(total) for _ in range(n if total else 0))
    if paths:
        return map(paths.cover, ranks)
    drawn = list(ranks)
    wanted = set(drawn)
    numbered = zip(range(max(drawn, default=0) + 1), _listed(branch, control), strict=False)
    covers = {rank: cover for rank, cover in numbered if rank in wanted}
    return map(covers.__getitem__, drawn)


def _tallied(branch: Subproblem, control: SearchControl, memory: int) -> tuple[int, list[int]]:
    if paths := paths_of(branch, True, control, memory):
        return paths.total(), paths.by_option()
    total, by_option = 0, [0] * branch.model.n_options
    for cover in _listed(branch, control):
        total += 1
        for option in cover:
            by_option[option] += 1
    return total, by_option


def _listed(branch: Subproblem, control: SearchControl) -> Iterator[Cover]:
    orders = [branch.job.stations.order] if isinstance(branch.job, ScanJob) else None
    for cover in list_covers(branch.model, control, orders):
        control.poll()
        yield cover
