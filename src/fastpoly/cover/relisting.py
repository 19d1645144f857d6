"""Listing where solutions are rare. The count's symmetries and merged states then save most of the search."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import filterfalse, product

from fastpoly import _log
from fastpoly._core.walker import Walker
from fastpoly.cover.count import probes
from fastpoly.cover.count.diagrams import Branch, branches_of, in_turn, lifted, paths_of
from fastpoly.cover.count.jobs import ScanJob, general_engine, walker
from fastpoly.cover.kernels.backtrack.turns import Cover, Turn
from fastpoly.cover.kernels.layered.paths import Paths
from fastpoly.cover.model import Model
from fastpoly.cover.portfolio.optimizers import options as constants
from fastpoly.cover.slices import Orders
from fastpoly.errors import LimitError
from fastpoly.search import SearchControl, find


def the_rest(
    model: Model, orders: Orders, lister: Walker, listed: set[Cover], control: SearchControl
) -> Iterator[Cover]:
    """Every cover that is not listed. The lister goes on until a quicker way would cost little more than it has."""
    branches, due = None, constants.LISTING_ALONE
    while not lister.finished and _is_barren(work := lister.tree.work, len(listed)):
        if work < due:
            turn = Turn(lister, min(constants.TURN + work // 4, constants.LONGEST_LISTING_TURN))
            for cover in filterfalse(listed.__contains__, find(turn, control)):
                listed.add(cover)
                yield cover
            control.check(1 - lister.left())
            continue
        branches = branches_of(model, orders, control) if branches is None else branches
        if (covers := _quicker(branches, due, control)) is not None:
            _log.debug("solutions are rare, so the rest are listed by the methods of the count")
            yield from filterfalse(listed.__contains__, covers)
            return
        due *= constants.LISTING_GROWTH
    yield from filterfalse(listed.__contains__, find(lister, control))


def _is_barren(steps: int, solutions: int) -> bool:
    return solutions < min(
        constants.FEW_SOLUTIONS + steps / constants.BARREN_STEPS, constants.MOST_REMEMBERED
    )


def _quicker(branches: list[Branch], steps: int, control: SearchControl) -> Iterator[Cover] | None:
    """All covers, unless reaching them would take far more than `steps`."""
    if not branches or branches[0].forks:
        is_near = sum(branch.cost for branch in branches) < constants.LISTING_REACH * steps
        return _by_branches(branches, control) if is_near else None
    job, memory = branches[0].job, constants.BYTES_PER_LISTING_STEP * steps
    if isinstance(job, ScanJob) and job.merging and probes.states_repeat(job.stations):
        return _by_diagram(branches[0], control, memory) if memory <= constants.LISTING_MEMORY else None
    return None


def _by_branches(branches: list[Branch], control: SearchControl) -> Iterator[Cover]:
    for branch in in_turn(branches, control):
        ways = branch.ways()
        covers = _by_diagram(branch, control, constants.LISTING_MEMORY)
        for cover in covers or find(walker(branch.model, general_engine(branch.model)), control):
            for images in product(*ways):
                control.poll()
                yield lifted(cover, images)


def _by_diagram(branch: Branch, control: SearchControl, memory: int) -> Iterator[Cover] | None:
    with suppress(LimitError), control.part(0, 0):
        if paths := paths_of(branch, False, control, memory):
            return _ranked(paths, control)
    return None


def _ranked(paths: Paths, control: SearchControl) -> Iterator[Cover]:
    for rank in range(paths.total()):
        control.poll()
        yield paths.cover(rank)
