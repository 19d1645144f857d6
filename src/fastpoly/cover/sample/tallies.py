"""Uniform samples and frequencies: passes over diagrams that hold every cover.

Where a branch's diagram outgrows its memory without sharing anything, its covers are listed again instead.
"""

import operator
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from random import Random

from fastpoly import search
from fastpoly.cover.aliases import Cover, Orders
from fastpoly.cover.count.diagrams import Branch, branches_of, in_turn, lifted, paths_of
from fastpoly.cover.count.jobs import ScanJob
from fastpoly.cover.enumerate import list_covers
from fastpoly.cover.model import Model
from fastpoly.search import SearchControl


def sample(
    model: Model, orders: Orders, n: int, seed: int, control: SearchControl, memory: int
) -> Iterable[Cover]:
    branches, random = branches_of(model, orders, control), Random(seed)
    draws: dict[int, list[int]] = defaultdict(list)  # by branch: which of the samples come from it
    if len(branches) == 1:
        draws[0] += range(n)
    else:
        with control.part(0, 0.3):
            counts = search.count([branch.job for branch in branches], control, problem=bytes, memory=memory)
        ends = list(accumulate(count * branch.weight for count, branch in zip(counts, branches, strict=True)))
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


def frequencies(model: Model, orders: Orders, control: SearchControl, memory: int) -> tuple[int, list[int]]:
    """The number of covers, and of those that hold each option."""
    everything, by_option = 0, [0] * model.n_options
    for branch in in_turn(branches_of(model, orders, control), control):
        total, uses = _tallied(branch, control, memory)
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


def _drawn(branch: Branch, n: int, random: Random, control: SearchControl, memory: int) -> Iterator[Cover]:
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


def _tallied(branch: Branch, control: SearchControl, memory: int) -> tuple[int, list[int]]:
    if paths := paths_of(branch, True, control, memory):
        return paths.total(), paths.by_option()
    total, by_option = 0, [0] * branch.model.n_options
    for cover in _listed(branch, control):
        total += 1
        for option in cover:
            by_option[option] += 1
    return total, by_option


def _listed(branch: Branch, control: SearchControl) -> Iterator[Cover]:
    orders = [branch.job.stations.order] if isinstance(branch.job, ScanJob) else None
    for cover in list_covers(branch.model, control, orders):
        control.poll()
        yield cover
