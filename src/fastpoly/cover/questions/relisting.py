"""Listing where solutions are rare. The count's symmetries and merged states then save most of the search."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import filterfalse, product

from fastpoly import _log
from fastpoly._core.walker import Walker
from fastpoly.cover.engines.jobs import ScanJob, general_engine, walker
from fastpoly.cover.engines.turns import Cover, Turn
from fastpoly.cover.model import Model
from fastpoly.cover.planning import probes
from fastpoly.cover.questions import constants
from fastpoly.cover.questions.branches import Branch, branches_of, in_turn, lifted, paths_of
from fastpoly.cover.questions.paths import Paths
from fastpoly.cover.questions.slices import Orders
from fastpoly.errors import LimitError
from fastpoly.search import Watch, find


def the_rest(
    model: Model, orders: Orders, lister: Walker, listed: set[Cover], watch: Watch
) -> Iterator[Cover]:
    """Every cover that is not listed. The lister goes on until a quicker way would cost little more than it has."""
    branches, due = None, constants.LISTING_ALONE
    while not lister.finished and _is_barren(work := lister.tree.work, len(listed)):
        if work < due:
            turn = Turn(lister, min(constants.TURN + work // 4, constants.LONGEST_LISTING_TURN))
            for cover in filterfalse(listed.__contains__, find(turn, watch)):
                listed.add(cover)
                yield cover
            watch.check(1 - lister.left())
            continue
        branches = branches_of(model, orders, watch) if branches is None else branches
        if (covers := _quicker(branches, due, watch)) is not None:
            _log.debug("solutions are rare, so the rest are listed by the methods of the count")
            yield from filterfalse(listed.__contains__, covers)
            return
        due *= constants.LISTING_GROWTH
    yield from filterfalse(listed.__contains__, find(lister, watch))


def _is_barren(steps: int, solutions: int) -> bool:
    return solutions < min(
        constants.FEW_SOLUTIONS + steps / constants.BARREN_STEPS, constants.MOST_REMEMBERED
    )


def _quicker(branches: list[Branch], steps: int, watch: Watch) -> Iterator[Cover] | None:
    """All covers, unless reaching them would take far more than `steps`."""
    if not branches or branches[0].forks:
        is_near = sum(branch.cost for branch in branches) < constants.LISTING_REACH * steps
        return _by_branches(branches, watch) if is_near else None
    job, memory = branches[0].job, constants.BYTES_PER_LISTING_STEP * steps
    if isinstance(job, ScanJob) and job.merging and probes.states_repeat(job.stations):
        return _by_diagram(branches[0], watch, memory) if memory <= constants.LISTING_MEMORY else None
    return None


def _by_branches(branches: list[Branch], watch: Watch) -> Iterator[Cover]:
    for branch in in_turn(branches, watch):
        ways = branch.ways()
        covers = _by_diagram(branch, watch, constants.LISTING_MEMORY)
        for cover in covers or find(walker(branch.model, general_engine(branch.model)), watch):
            for images in product(*ways):
                watch.poll()
                yield lifted(cover, images)


def _by_diagram(branch: Branch, watch: Watch, memory: int) -> Iterator[Cover] | None:
    with suppress(LimitError), watch.part(0, 0):
        if paths := paths_of(branch, False, watch, memory):
            return _ranked(paths, watch)
    return None


def _ranked(paths: Paths, watch: Watch) -> Iterator[Cover]:
    for rank in range(paths.total()):
        watch.poll()
        yield paths.cover(rank)
