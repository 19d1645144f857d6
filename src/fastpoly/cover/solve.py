"""Who runs in the race for a model's first solution, and for each further one."""

import math
from collections.abc import Sequence, Set
from functools import partial
from itertools import count, filterfalse, islice

from fastpoly._core.walker import Walker
from fastpoly.cover.count.jobs import Scan, ScanJob, general_engine, scans, walker
from fastpoly.cover.count.planner import choose, plan_count
from fastpoly.cover.count.probes import Case, states_repeat
from fastpoly.cover.kernels.backtrack.turns import Cover, dive_steps
from fastpoly.cover.kernels.backtrack.walks import walk
from fastpoly.cover.kernels.scan.counter import ScanCounter
from fastpoly.cover.model import Model
from fastpoly.cover.portfolio import options as constants
from fastpoly.cover.portfolio import table as registry
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.finders.beams import Beams
from fastpoly.cover.portfolio.scheduler import race
from fastpoly.cover.steps import Attempt, Entrant, Found, Steps, efforts, interleave
from fastpoly.search import Job, Merger, Plan, SearchControl

_LISTER = "the listing engine"


def next_cover(
    context: Context, listed: Set[Cover], control: SearchControl
) -> tuple[Cover | None, Walker | None]:
    """A solution that is not listed, if there is one; and the listing engine, if it was that which found it."""
    if context.images and len(listed) == 1:
        for image in filterfalse(listed.__contains__, context.images(*listed)):
            return image, None
    listers: list[Walker] = []
    cost = _planning_cost(context.model)
    if listed:
        share = constants.LISTER_GAIN ** min(len(listed), 100)
        entrants = [
            Entrant(_LISTER, _list(context, listed, listers), share),
            Entrant("another seed", _reseed(context, listed), 1, cost / 2),
            Entrant(
                "the count",
                _count(context._replace(plans=None), len(listed)),
                constants.COUNT_SHARE,
                2 * cost,
            ),
        ]
    else:
        is_small = context.seed is None and cost < constants.SHORT_COUNT / 8
        # Where pieces are counted, short proofs are too likely to be kept waiting.
        if is_small and context.points and len(context.points()) == context.model.n_items:
            entrants = [Entrant("the count", _open(context), constants.COUNT_SHARE)]
        else:
            delay = cost / (constants.COUNT_RUSH if is_small else 1)
            counting = Entrant("the count", _count(context, 0), constants.COUNT_SHARE, delay)
            entrants = [*registry.entrants(context), counting]
    found = race(entrants, control)
    assert found, "some attempts never give up"
    return found.solution, listers[0] if found.method == _LISTER else None


def best_lister(context: Context, opener: Walker | None = None) -> Walker:
    """The opener to go on with, or a walker to start afresh."""
    model = context.model
    case = Case(model, context.orders and islice(context.orders(), constants.ORDERS_TRIED))
    case.walk_margin = 1  # a walk that is under way need not look cheaper, just no worse
    if opener is None:
        opener = walker(model, general_engine(model))
        opener.run(dive_steps(model))
        case.walk, opener = opener, walker(model, general_engine(model))
    else:
        case.walk = opener
    make = choose(case, listing=True).lister
    assert make, "only an engine that lists may bid for that"
    return opener if (lister := make(case)) is case.walk else lister


def _planning_cost(model: Model) -> float:
    return dive_steps(model) + constants.PLANNING_STEPS * model.n_entries


def _list(context: Context, listed: Set[Cover], listers: list[Walker]) -> Attempt[Cover]:
    listers.append(lister := best_lister(context))
    yield _planning_cost(context.model)
    while (cover := (yield from walk(lister))) in listed:
        pass
    return Found(cover)


def _reseed(context: Context, listed: Set[Cover]) -> Attempt[Cover]:
    for seed in count(context.stream() + len(listed) * 1_000_003):
        found = yield from interleave(registry.entrants(context._replace(seed=seed)))
        if found and found.solution not in listed:
            break
    return found or []


def _first_scan(context: Context) -> Scan | None:
    return next(scans(context.model, islice(context.orders(), 1)), None) if context.orders else None


def _open(context: Context) -> Attempt[Cover]:
    """A small model goes to a narrow beam and a short merge alone, so that it costs little more than its count."""
    scan, counting = _first_scan(context), _Counting(0)
    if scan and states_repeat(scan.stations):
        beams = Beams(context, scan.stations, [0.0] * context.model.n_items)
        if found := (yield from beams.once(constants.OPENING_WIDTH)):
            return found
        tally = yield from counting.run(ScanJob(scan.stations, merging=True), 1, constants.SHORT_COUNT)
        if tally == 0:
            return Found(None)
        for power in range(1, constants.OPENING_BEAMS) if tally else ():
            if found := (yield from beams.once(constants.OPENING_WIDTH * constants.WIDENING**power)):
                return found
    later = _planned_count(context, 0, scan, _Counting(0))
    return [*registry.entrants(context), Entrant("the count", later, constants.COUNT_SHARE)]


def _count(context: Context, known: int) -> Attempt[Cover]:
    """The count, as a proof that there are no more than the known solutions. A narrow merge needs no plan."""
    scan, counting = _first_scan(context), _Counting(known)
    yield _planning_cost(context.model) / constants.COUNT_RUSH
    if scan and states_repeat(scan.stations):
        tally = yield from counting.run(ScanJob(scan.stations, merging=True), 1, constants.SHORT_COUNT)
        if tally is not None:
            return Found(None) if tally == known else []
    return (yield from _planned_count(context, known, scan, counting))


def _planned_count(context: Context, known: int, scan: Scan | None, counting: "_Counting") -> Attempt[Cover]:
    """Planning a long count is costly, so that waits for about as long as it may take."""
    model, wait = context.model, float(constants.LONGEST_PLAN)
    if scan and not states_repeat(scan.stations):
        wait = min(scan.cost / constants.COUNT_RUSH, wait)
    elif scan:
        wait = max(wait, constants.WIDE_PLAN * scan.stations.window_bits * model.n_items)
    yield wait * constants.COUNT_SHARE
    counting.clock += wait
    plans: Sequence[Plan] = (
        context.plans()
        if context.plans
        else [partial(plan_count, model, context.orders and context.orders(), 1)]
    )
    for done, plan in enumerate(plans):
        job = plan("")
        assert job, "a plan that is given no method makes a job"
        yield _planning_cost(model) / constants.COUNT_RUSH
        if (tally := (yield from counting.run(job, len(plans) - done))) != known:
            return (
                []
                if known or tally is None
                else [Entrant("a walk", _walk_selections(context), counting.sequel_share)]
            )
    return Found(None)


class _Counting:
    """Counts that hurry once their end is in sight, so that refuting takes little longer than counting."""

    def __init__(self, known: int) -> None:
        self._known = known
        self.clock = 0.0
        self.sequel_share = constants.COUNT_SHARE  # of a walk to the solution that was counted

    def run(self, job: Job, jobs_left: int, most: float = math.inf) -> Steps[int | None]:
        """The job's tally, or one above the known solutions. None if it looks too long, or outgrows its memory."""
        counter, spent = job.counter(constants.COUNT_MEMORY), 0.0
        counter.load(())
        visits = isinstance(counter, ScanCounter | Walker)  # these have a true tally at any time
        self.sequel_share = constants.SURE_SHARE if visits else constants.COUNT_SHARE
        for effort in efforts():
            if counter.run(int(effort / constants.COUNTING_RATE)) or (
                visits and counter.tally() > self._known
            ):
                break
            spent += effort
            expected = spent / max(1 - counter.left(), 1e-9) * jobs_left
            if spent > most / 8 and expected > most:
                return None
            is_near = (
                expected - spent < constants.COUNT_REACH * self.clock or expected < constants.SHORT_COUNT
            )
            if (
                not is_near
                and isinstance(counter, Merger)
                and 4 * counter.bytes_held > 3 * constants.COUNT_MEMORY
            ):
                return None
            steps = effort / (constants.COUNT_RUSH if is_near or spent < constants.SHORT_COUNT / 8 else 1)
            self.clock += steps / constants.COUNT_SHARE
            yield steps
        return counter.tally()


def _walk_selections(context: Context) -> Attempt[Cover]:
    for options in context.selections() if context.selections else [None]:
        lister = best_lister(
            context if options is None else context._replace(model=context.model.select(options))
        )
        yield _planning_cost(context.model)
        if (cover := (yield from walk(lister))) is not None:
            return Found(cover if options is None else tuple(map(options.__getitem__, cover)))
    return Found(None)
