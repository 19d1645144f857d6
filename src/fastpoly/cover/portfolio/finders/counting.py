"""The count as a subsolver: it proves that there is no solution, or none but those that are known."""

import math
from collections.abc import Sequence, Sized
from functools import partial
from itertools import islice

from fastpoly._core.walker import Walker
from fastpoly.cover.aliases import Cover
from fastpoly.cover.count.jobs import Scan, ScanJob, scans
from fastpoly.cover.count.planner import plan_count
from fastpoly.cover.count.probes import states_repeat
from fastpoly.cover.kernels.backtrack.walks import walk
from fastpoly.cover.kernels.scan.counter import ScanCounter
from fastpoly.cover.portfolio import tuning
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.costs import lay_out_cost, ordering_cost, planning_cost
from fastpoly.cover.portfolio.finders.backtracking import best_lister
from fastpoly.cover.portfolio.finders.beams import Beams
from fastpoly.cover.portfolio.goals import Enumeration
from fastpoly.cover.portfolio.method import Prepared
from fastpoly.cover.steps import Found, Steps, discounted, efforts
from fastpoly.search import Job, Merger, Plan

_RATE = 2  # the steps in one unit of a count's effort
_RUSH = 48  # a count that hurries gets so many times its share
_SHORT = 6_000_000  # a count that is expected to take fewer steps hurries from the start
_REACH = 12  # a longer one hurries once what it has left is at most so many times its clock
_SURE_GAIN = 40  # on the share of a walk, once a count has met a solution in the same tree
_LONGEST_PLAN = 3_000_000  # the most that the clock runs before a count is planned,
_WIDE_PLAN = 200  # or so much for each item and bit of the window, as laying out wide scans is slow
_PLANNING_MEMORY = 64 << 20  # what the planner's probes may take
_OPENING_WIDTH = 16  # of the beam that goes before a short count
_OPENING_BEAMS = 9  # the most, each wider, that seek a solution which it has counted


def _is_small(context: Context) -> bool:
    model = context.model
    return (
        context.seed is None
        and planning_cost(model) < _SHORT / 8
        and lay_out_cost(model, model.n_items) < _SHORT / 3
    )


def is_short(context: Context) -> bool:
    """A small board with unlimited pieces. Where they are counted, short proofs would too often be kept waiting."""
    points = context.points if _is_small(context) and not context.is_nested else None
    return points is not None and len(points()) == context.model.n_items


def may_refute(context: Context) -> bool:
    return not context.is_nested and context.memory >= _PLANNING_MEMORY


def before_refuting(context: Context) -> float:
    return planning_cost(context.model) / (_RUSH if _is_small(context) else 1)


def open_with_count(context: Context) -> Steps[Found[Cover] | Prepared[Context]]:
    """A narrow beam and a short merging count go alone, so that a small board costs little more than its count."""
    scan = _first_scan(context)
    if scan and states_repeat(scan.stations):
        beams = Beams(context, scan.stations)
        if found := (yield from beams.once(_OPENING_WIDTH)):
            return found
        tally = yield from _Counting(context, ()).run(ScanJob(scan.stations, merging=True), 1, _SHORT)
        if tally == 0:
            return Found(None)
        for power in range(1, _OPENING_BEAMS) if tally else ():
            if found := (yield from beams.once(_OPENING_WIDTH * tuning.WIDENING**power)):
                return found
    return Prepared(context)


def refute(context: Context) -> Steps[Found[Cover] | None]:
    """If the count is not 0 after all, its engine walks to a solution."""
    counting = _Counting(context, ())
    tally = yield from counting.count(merges_first=not is_short(context))
    if not tally:
        return None if tally is None else Found(None)
    return (yield from discounted(_walk_selections(context), _SURE_GAIN if counting.visits else 1))


def confirm(context: Context) -> Steps[None]:
    goal: Enumeration = context.goal
    counting = _Counting(context._replace(plans=None), goal.listed)
    tally = yield from counting.count(merges_first=True)
    goal.total = tally if counting.is_finished else None


def _first_scan(context: Context) -> Scan | None:
    return next(scans(context.model, islice(context.orders(), 1)), None) if context.orders else None


def _walk_selections(context: Context) -> Steps[Found[Cover]]:
    for options in context.selections() if context.selections else [None]:
        lister = best_lister(
            context if options is None else context._replace(model=context.model.select(options))
        )
        yield planning_cost(context.model)
        if (cover := (yield from walk(lister))) is not None:
            return Found(cover if options is None else tuple(map(options.__getitem__, cover)))
    return Found(None)


class _Counting:
    """Counts that hurry once their end is in sight, so that refuting takes little longer than counting."""

    def __init__(self, context: Context, known: Sized) -> None:
        self._context, self._known, self._clock = context, known, 0.0
        self.visits = False  # whether the latest job meets each solution, and so has a true tally at any time
        self.is_finished = False  # whether it ran to its end

    def count(self, merges_first: bool) -> Steps[int | None]:
        """The first tally that is not 0, or else 0. A narrow merging count needs no plan."""
        context, model, scan = self._context, self._context.model, _first_scan(self._context)
        yield planning_cost(model) / _RUSH
        repeats = scan and states_repeat(scan.stations)
        if scan and repeats and merges_first:
            tally = yield from self.run(ScanJob(scan.stations, merging=True), 1, _SHORT)
            if tally is not None:
                return tally
        # Planning a long count is costly, so that waits for about as long as it may take.
        wait = float(_LONGEST_PLAN)
        if scan and repeats:
            wait = max(wait, _WIDE_PLAN * scan.stations.window_bits * model.n_items)
        elif scan:
            wait = min(wait, scan.cost / _RUSH)
        else:
            wait = max(wait, ordering_cost(model))
        yield wait * tuning.COUNT_SHARE
        self._clock += wait
        plans: Sequence[Plan] = (
            context.plans()
            if context.plans
            else [partial(plan_count, model, context.orders and context.orders(), 1)]
        )
        for done, plan in enumerate(plans):
            job = plan("")
            assert job, "a plan that is given no method makes a job"
            yield planning_cost(model) / _RUSH
            if (tally := (yield from self.run(job, len(plans) - done))) != 0:
                return tally
        return 0

    def run(self, job: Job, jobs_left: int, most: float = math.inf) -> Steps[int | None]:
        """The job's tally, or one above the known solutions. None if it looks too long, or outgrows its memory."""
        memory = self._context.memory // 3
        counter, spent = job.counter(memory), 0.0
        counter.load(())
        self.visits = isinstance(counter, ScanCounter | Walker)
        for effort in efforts():
            self.is_finished = counter.run(effort // _RATE)
            if self.is_finished or (self.visits and counter.tally() > len(self._known)):
                break
            spent += effort
            expected = spent / max(1 - counter.left(), 1e-9) * jobs_left
            is_near = expected - spent < _REACH * self._clock or expected < _SHORT
            is_full = isinstance(counter, Merger) and 4 * counter.bytes_held > 3 * memory
            if (spent > most / 8 and expected > most) or (is_full and not is_near):
                return None
            steps = effort / (_RUSH if is_near or spent < _SHORT / 8 else 1)
            self._clock += steps / tuning.COUNT_SHARE
            yield steps
        return counter.tally()
