"""A model cut into the branches that its count would have, and a diagram for each by that count's engine."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias, cast

from fastpoly import _log
from fastpoly.cover.aliases import Cover, Orders
from fastpoly.cover.count import probes, tuning
from fastpoly.cover.count.branches import BranchesJob
from fastpoly.cover.count.forks import Fork
from fastpoly.cover.count.frontier import FrontierJob
from fastpoly.cover.count.jobs import ScanJob, Settled, WalkJob
from fastpoly.cover.count.planner import plan_count
from fastpoly.cover.kernels.backtrack.walks import general_engine, walker
from fastpoly.cover.kernels.layered.diagram import Diagram, ScanDiagram, TreeDiagram
from fastpoly.cover.kernels.layered.paths import Paths
from fastpoly.cover.kernels.scan.scantree import ScanTree
from fastpoly.cover.kernels.scan.stages import StageTree
from fastpoly.cover.model import Model
from fastpoly.cover.steps import complete
from fastpoly.search import Job, SearchControl
from fastpoly.search.control import outgrown

_Job: TypeAlias = ScanJob | WalkJob | FrontierJob


class Subproblem(NamedTuple):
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

    def ways(self) -> list[list[list[int]]]:
        """The images of each fork, from the last. One of each takes the branch's covers to the whole model's."""
        return [fork.images() for fork in reversed(self.forks)]


def lifted(cover: Cover, images: Iterable[list[int]]) -> Cover:
    for image in images:
        cover = tuple(sorted([image[-1], *map(image.__getitem__, cover)]))
    return cover


def branches_of(
    model: Model, orders: Orders, control: SearchControl, job: Job | None = None
) -> list[Subproblem]:
    """`job` is the model's count, if that is planned already."""
    job = job or plan_count(model, orders() if orders else None, control=control)
    if isinstance(job, BranchesJob):
        jobs = cast("Iterator[_Job]", map(job.job, range(len(job.branches))))
        return list(map(Subproblem, jobs, job.forks, [branch.cost + 1 for branch in job.branches]))
    if isinstance(job, _Job):
        return [Subproblem(job)]
    if isinstance(job, Settled) and not job.total:
        return []
    if isinstance(job, Settled):
        stations = job.merged
    else:  # a determinant leaves no diagram
        scan = probes.best_scan(model, orders() if orders else None, control.poll)
        stations = scan.stations if scan else None
    return [
        Subproblem(ScanJob(stations, merging=True) if stations else WalkJob(model, general_engine(model)))
    ]


def in_turn(branches: list[Subproblem], control: SearchControl) -> Iterator[Subproblem]:
    """Each has its part of the progress."""
    done, whole = 0.0, sum(branch.cost for branch in branches)
    for branch in branches:
        with control.part(done / whole, (done := done + branch.cost) / whole):
            yield branch


def paths_of(branch: Subproblem, by_option: bool, control: SearchControl, memory: int) -> Paths | None:
    """None if the covers are to be listed instead."""
    memory = max(memory, tuning.LEAST_MEMORY)
    shares = False
    for diagram in _diagrams(branch.job, memory):
        complete(diagram, control, 0, 0.8)
        _log.debug("a %s reached %d nodes", type(diagram).__name__, diagram.n_nodes)
        if not diagram.overflowed and (paths := count_paths(diagram, by_option, control)):
            return paths
        shares = isinstance(diagram, ScanDiagram) or diagram.shared > diagram.solutions
        del diagram  # before the next one takes its memory
    if shares:
        raise outgrown("the diagram of all solutions", memory)
    _log.debug("the solutions do not fit in memory, and will be listed")
    return None


def count_paths(diagram: Diagram, by_option: bool, control: SearchControl) -> Paths | None:
    """None if the counts do not fit beside the diagram."""
    limbs = 1
    while True:
        paths = Paths(diagram, limbs, by_option)
        complete(paths, control, 0.8, 1)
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
