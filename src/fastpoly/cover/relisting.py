"""Listing where solutions are rare. The count's symmetries and merged states then save most of the search."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from fastpoly import _log
from fastpoly.cover.aliases import Cover, Orders
from fastpoly.cover.count import probes, tuning
from fastpoly.cover.count.diagrams import Subproblem, branches_of, in_turn, lifted, paths_of
from fastpoly.cover.count.jobs import ScanJob
from fastpoly.cover.kernels.backtrack.walks import general_engine, walker
from fastpoly.cover.kernels.layered.paths import Paths
from fastpoly.cover.model import Model
from fastpoly.cover.portfolio.costs import lay_out_cost
from fastpoly.errors import LimitError
from fastpoly.search import SearchControl, find

_PLANNED_SCANS = 30  # planning a count lays out about ten, and waits until that is a small part of the work


class Relisting:
    """Tells a listing when to change its way."""

    def __init__(self, model: Model, orders: Orders, control: SearchControl) -> None:
        self._model, self._orders, self._control = model, orders, control
        self._branches: list[Subproblem] | None = None
        self._due = max(tuning.LISTING_ALONE, _PLANNED_SCANS * int(lay_out_cost(model, model.n_items)))

    @staticmethod
    def is_plentiful(steps: float, solutions: int) -> bool:
        """Whether a search that has found so many may as well go on alone."""
        return solutions >= min(tuning.FEW_SOLUTIONS + steps / tuning.BARREN_STEPS, tuning.MOST_REMEMBERED)

    def quicker(self, steps: float) -> Iterator[Cover] | None:
        """Every cover, once another way to them would cost little more than the steps so far."""
        if steps < self._due:
            return None
        if self._branches is None:
            self._branches = branches_of(self._model, self._orders, self._control)
        if (covers := _quicker(self._branches, self._due, self._control)) is not None:
            _log.debug("solutions are rare, so the rest are listed by the methods of the count")
        self._due *= tuning.LISTING_GROWTH
        return covers


def _quicker(branches: list[Subproblem], steps: int, control: SearchControl) -> Iterator[Cover] | None:
    """All covers, unless reaching them would take far more than `steps`."""
    if not branches or branches[0].forks:
        is_near = sum(branch.cost for branch in branches) < tuning.LIKELY_ERROR * steps
        return _by_branches(branches, control) if is_near else None
    job, memory = branches[0].job, tuning.BYTES_PER_LISTING_STEP * steps
    if isinstance(job, ScanJob) and job.merging and probes.states_repeat(job.stations):
        return _by_diagram(branches[0], control, memory) if memory <= tuning.LISTING_MEMORY else None
    return None


def _by_branches(branches: list[Subproblem], control: SearchControl) -> Iterator[Cover]:
    for branch in in_turn(branches, control):
        ways = branch.ways()
        covers = _by_diagram(branch, control, tuning.LISTING_MEMORY)
        for cover in covers or find(walker(branch.model, general_engine(branch.model)), control):
            for images in product(*ways):
                control.poll()
                yield lifted(cover, images)


def _by_diagram(branch: Subproblem, control: SearchControl, memory: int) -> Iterator[Cover] | None:
    with suppress(LimitError), control.part(0, 0):
        if paths := paths_of(branch, False, control, memory):
            return _ranked(paths, control)
    return None


def _ranked(paths: Paths, control: SearchControl) -> Iterator[Cover]:
    for rank in range(paths.total()):
        control.poll()
        yield paths.cover(rank)
