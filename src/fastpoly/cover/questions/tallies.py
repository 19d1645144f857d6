"""Uniform samples and frequencies: passes over diagrams that hold every cover.

The model is cut into the branches that its count would have, and each gets a diagram by that count's engine.
Where one outgrows its memory without sharing anything, its covers are listed again instead.
"""

import math
import operator
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple, TypeAlias, cast

from fastpoly import _log, search
from fastpoly.cover.engines.branching.forks import Fork
from fastpoly.cover.engines.branching.job import BranchesJob
from fastpoly.cover.engines.frontier.job import FrontierJob
from fastpoly.cover.engines.frontier.stages import StageTree
from fastpoly.cover.engines.jobs import ScanJob, Settled, WalkJob, general_engine, walker
from fastpoly.cover.engines.scan.scantree import ScanTree
from fastpoly.cover.engines.turns import Cover
from fastpoly.cover.model import Model
from fastpoly.cover.planning import probes
from fastpoly.cover.planning.counting import plan_count
from fastpoly.cover.planning.listing import list_covers
from fastpoly.cover.questions import constants
from fastpoly.cover.questions.diagram import Diagram, ScanDiagram, TreeDiagram
from fastpoly.cover.questions.paths import Paths
from fastpoly.cover.questions.slices import Orders, complete
from fastpoly.errors import LimitError
from fastpoly.search import Watch

_Job: TypeAlias = ScanJob | WalkJob | FrontierJob


class _Branch(NamedTuple):
    job: _Job
    forks: Sequence[Fork] = ()
    cost: float = 1

    @property
    def model(self) -> Model:
        job = self.job
        return (
            job.model
            if isinstance(job, WalkJob)
            else (job.stations if isinstance(job, ScanJob) else job.stages).model
        )

    @property
    def weight(self) -> int:
        return math.prod(len(fork.orbit) for fork in self.forks)


def sample(model: Model, orders: Orders, n: int, seed: int, watch: Watch, memory: int) -> Iterable[Cover]:
    branches, random = _branches(model, orders, watch), Random(seed)
    draws: dict[int, list[int]] = defaultdict(list)  # by branch: which of the samples come from it
    if len(branches) == 1:
        draws[0] += range(n)
    else:
        with watch.part(0, 0.3):
            counts = search.count([branch.job for branch in branches], watch, problem=bytes, memory=memory)
        ends = list(accumulate(count * branch.weight for count, branch in zip(counts, branches, strict=True)))
        for number in range(n if any(counts) else 0):
            draws[bisect(ends, random.randrange(ends[-1]))].append(number)
            watch.poll()
    found: dict[int, Cover] = {}
    with watch.part(0 if len(branches) == 1 else 0.3, 1):
        drawn = _in_turn([branches[index] for index in draws], watch)
        for branch, numbers in zip(drawn, draws.values(), strict=True):
            ways = [fork.images() for fork in reversed(branch.forks)]
            for number, cover in zip(
                numbers, _drawn(branch, len(numbers), random, watch, memory), strict=False
            ):
                for image in map(random.choice, ways):
                    cover = tuple(sorted([image[-1], *map(image.__getitem__, cover)]))
                found[number] = cover
                watch.poll()
    return [found[number] for number in range(len(found))]


def frequencies(model: Model, orders: Orders, watch: Watch, memory: int) -> tuple[int, list[int]]:
    """The number of covers, and of those that hold each option."""
    everything, by_option = 0, [0] * model.n_options
    for branch in _in_turn(_branches(model, orders, watch), watch):
        total, uses = _tallied(branch, watch, memory)
        for fork in reversed(branch.forks if total else ()):
            within, uses = [*uses, total], [0] * fork.model.n_options
            for image in fork.images():
                for option, count in zip(image, within, strict=True):
                    uses[option] += count
                watch.poll()
            total *= len(fork.orbit)
        if total:
            everything, by_option = everything + total, list(map(operator.add, by_option, uses))
    return everything, by_option


def _branches(model: Model, orders: Orders, watch: Watch) -> list[_Branch]:
    job = plan_count(model, orders() if orders else None, watch=watch)
    if isinstance(job, BranchesJob):
        jobs = cast("Iterator[_Job]", map(job.job, range(len(job.branches))))
        return list(map(_Branch, jobs, job.forks, [branch.cost + 1 for branch in job.branches]))
    if isinstance(job, _Job):
        return [_Branch(job)]
    if isinstance(job, Settled) and not job.total:
        return []
    if isinstance(job, Settled):
        stations = job.merged
    else:  # a determinant leaves no diagram
        scan = probes.best_scan(model, orders() if orders else None, watch.poll)
        stations = scan.stations if scan else None
    return [_Branch(ScanJob(stations, merging=True) if stations else WalkJob(model, general_engine(model)))]


def _in_turn(branches: list[_Branch], watch: Watch) -> Iterator[_Branch]:
    """Each has its part of the progress."""
    done, whole = 0.0, sum(branch.cost for branch in branches)
    for branch in branches:
        with watch.part(done / whole, (done := done + branch.cost) / whole):
            yield branch


def _drawn(branch: _Branch, n: int, random: Random, watch: Watch, memory: int) -> Iterator[Cover]:
    """`n` uniform covers of a branch, or none if it has none."""
    paths = _paths(branch, False, watch, memory)
    total = paths.total() if paths else sum(1 for _ in _listed(branch, watch))
    ranks = (random.randrange(total) for _ in range(n if total else 0))
    if paths:
        return map(paths.cover, ranks)
    drawn = list(ranks)
    wanted = set(drawn)
    numbered = zip(range(max(drawn, default=0) + 1), _listed(branch, watch), strict=False)
    covers = {rank: cover for rank, cover in numbered if rank in wanted}
    return map(covers.__getitem__, drawn)


def _tallied(branch: _Branch, watch: Watch, memory: int) -> tuple[int, list[int]]:
    if paths := _paths(branch, True, watch, memory):
        return paths.total(), paths.by_option()
    total, by_option = 0, [0] * branch.model.n_options
    for cover in _listed(branch, watch):
        total += 1
        for option in cover:
            by_option[option] += 1
    return total, by_option


def _listed(branch: _Branch, watch: Watch) -> Iterator[Cover]:
    orders = [branch.job.stations.order] if isinstance(branch.job, ScanJob) else None
    for cover in list_covers(branch.model, watch, orders):
        watch.poll()
        yield cover


def _paths(branch: _Branch, by_option: bool, watch: Watch, memory: int) -> Paths | None:
    """None if the covers are to be listed instead."""
    memory = max(memory, constants.LEAST_MEMORY)
    shares = False
    for diagram in _diagrams(branch.job, memory):
        complete(diagram, watch, 0, 0.8)
        _log.debug("a %s reached %d nodes", type(diagram).__name__, diagram.n_nodes)
        if not diagram.overflowed and (paths := count_paths(diagram, by_option, watch)):
            return paths
        shares = isinstance(diagram, ScanDiagram) or diagram.shared > diagram.solutions
        del diagram  # before the next one takes its memory
    if shares:
        raise LimitError(f"the diagram of all solutions needs more than memory={memory:,} bytes")
    _log.debug("the solutions do not fit in memory, and will be listed")
    return None


def count_paths(diagram: Diagram, by_option: bool, watch: Watch) -> Paths | None:
    """None if the counts do not fit beside the diagram."""
    limbs = 1
    while True:
        paths = Paths(diagram, limbs, by_option)
        complete(paths, watch, 0.8, 1)
        if not paths.too_narrow:
            return None if paths.overflowed else paths
        del paths
        limbs += (limbs + 1) // 2


def _diagrams(job: _Job, memory: int) -> Iterator[ScanDiagram | TreeDiagram]:
    """The diagrams to try."""
    if isinstance(job, WalkJob):
        yield TreeDiagram(walker(job.model, job.engine).tree, job.model.n_options, memory)
    elif isinstance(job, FrontierJob):
        yield TreeDiagram(StageTree(job.stages), job.stages.model.n_options, memory)
    else:
        if job.merging:
            yield ScanDiagram(job.stations, memory)
        if not (job.merging and probes.states_repeat(job.stations)):
            yield TreeDiagram(ScanTree(job.stations), job.stations.model.n_options, memory)
