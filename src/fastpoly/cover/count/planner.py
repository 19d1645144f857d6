"""The choice of an engine to count or to list with: the one whose estimate is least."""

import math
from collections.abc import Iterable, Sequence
from itertools import tee

from fastpoly import _log
from fastpoly.cover.count import engines as registry
from fastpoly.cover.count import probes, tuning
from fastpoly.cover.count.engines import DETERMINANT, MERGE, SCAN, Engine
from fastpoly.cover.count.jobs import Scan, ScanJob, Settled, scans
from fastpoly.cover.count.patience import Patient
from fastpoly.cover.count.probes import Case
from fastpoly.cover.kernels.backtrack.walks import is_nearly_done
from fastpoly.cover.kernels.scan import ordering
from fastpoly.cover.kernels.scan.orders import discover_orders, spreads
from fastpoly.cover.kernels.scan.stations import Stations
from fastpoly.cover.model import Model
from fastpoly.search import Job, SearchControl


def plan_count(
    model: Model,
    orders: Iterable[bytes] | None = None,
    cores: float = 1,
    method: str = "",
    control: SearchControl | None = None,
    moves: Sequence[Sequence[int]] = (),
) -> Job | None:
    """The best job; or the one with this `method`, if there is one.

    `orders` and `cores` are as for a Case. `moves` map the items of an order to those of another worth trying.
    """
    if method.startswith("branches-1 "):
        from fastpoly.cover.count.branches import resume_branches

        return resume_branches(model, method.partition(" ")[2], registry.resume)
    if method:
        return registry.resume(model, method)
    control = Patient(control or SearchControl())
    case = Case(model, None, cores, control.poll)
    case.may_settle, case.is_tiling = True, orders is not None
    if DETERMINANT.estimate(case, math.inf) < math.inf:
        _log.debug("chose %s, since the options pair the items off in a planar graph", DETERMINANT.method)
        return DETERMINANT.job(case)
    if orders is None:
        _walk_if_short(case)
        if case.total is None and is_large(model) and is_refuted(model, control):
            return Settled(0)
    case.orders, orders = tee(discover_orders(model) if orders is None else orders)
    if case.total is None and (job := _obvious_scan(case)):
        return job
    if (
        case.total is None
        and (case.is_tiling or not is_large(model))
        and _looks_long(case)
        and is_refuted(model, control)
    ):
        return Settled(0)
    costs = registry.bids(case)
    if case.total is not None:
        _log.debug("the count ended while its engine was being chosen")
        return Settled(case.total, case.merged)
    engine = _least(costs)
    if costs[engine] > tuning.HOPELESS and case.scan and probes.states_repeat(case.scan.stations):
        _log.debug("chose %s after all, since only merging could end so long a count", MERGE.method)
        return MERGE.job(case)
    if tuning.TRIFLE < costs[engine] < tuning.HOPELESS * tuning.MOST_BRANCHES:
        from fastpoly.cover.count.branching import plan_branches

        if job := plan_branches(case, costs, orders, moves):
            return job
    return engine.job(case)


def is_large(model: Model) -> bool:
    """Whether planning costs more than seeking a proof."""
    return model.n_entries > tuning.MOST_UNREFUTED_ENTRIES


def is_refuted(model: Model, control: SearchControl) -> bool:
    from fastpoly.cover.presolve import proofs

    if refuted := proofs.is_refuted(model, control):
        _log.debug("a short proof shows that there is no solution")
    return refuted


def choose(case: Case, listing: bool = False) -> Engine:
    return _least(registry.bids(case, listing=listing))


def _least(costs: dict[Engine, float]) -> Engine:
    best = min(costs, key=costs.__getitem__)
    if _log.listening():
        offers = ", ".join(f"{engine.method} {cost:.2g}" for engine, cost in costs.items())
        _log.debug("chose %s, for the fewest estimated steps: %s", best.method, offers)
    return best


def _looks_long(case: Case) -> bool:
    """The walk's margin is also what a scan is expected to gain beyond its estimate."""
    cost = min(registry.bids(case, (SCAN, MERGE)).values(), default=math.inf)
    return cost > tuning.LEAST_REFUTED * min(case.walk_margin, tuning.MOST_UNSEEN_GAIN)


def _walk_if_short(case: Case) -> None:
    """A model of unknown structure is walked for as long as that looks cheaper than finding its structure."""
    effort = min(tuning.LEAST_TRUSTED_PROBE + 10 * case.model.n_entries, tuning.LONGEST_PROBE)
    while not case.walk.run(effort):
        case.poll()
        if not is_nearly_done(case.model, case.walk):
            return
    case.total = case.walk.tally()


def _obvious_scan(case: Case) -> Job | None:
    """A job that needs no comparison with the other engines. Otherwise the case gets its best scan."""
    model, found = case.model, list[Scan]()
    order_steps = tuning.ORDER_STEPS_PER_ENTRY * model.n_entries
    for scan in scans(model, case.orders or (), case.poll):
        found.append(scan)
        stations, repeats = scan.stations, probes.states_repeat(scan.stations)
        if repeats and case.is_tiling and stations.window_bits + stations.n_counters <= tuning.NARROW_WINDOW:
            _log.debug("chose %s, since few kinds of option are used again and again", MERGE.method)
            return ScanJob(stations, merging=True)
        if len(found) == 1 and not repeats and _has_awkward_piece(stations):
            case.longest = probes.probe_effort(scan.cost, tuning.BRANCHING_PROBE_SHARE)
            case.walk_margin *= tuning.BRANCHING_GAIN
            order_steps *= tuning.BRANCHING_GAIN if case.is_tiling else 1
        if min(cost for cost, _ in found) < len(found) ** 2 * order_steps:
            break
        if len(found) == 1 and repeats and case.is_tiling:
            case.total = probes.merge_if_short(stations)
            if case.total is not None:
                case.merged = stations
                return None
            found += scans(model, spreads(model, memoryview(stations.order).cast("i")), case.poll)
    case.scan = best = probes.best_of(found, case.longest)
    if best and best.cost < tuning.TRIFLE:
        merging = probes.states_repeat(best.stations)
        job = ScanJob(best.stations, merging)
        _log.debug(
            "chose %s, since a scan takes only about %.2g steps",
            MERGE.method if merging else "scan-1",
            best.cost,
        )
        return job
    return None


def _has_awkward_piece(stations: Stations) -> bool:
    """Whether the count is likely to end up in branches, and so to be far shorter than it looks."""
    degrees = ordering.degrees(stations.model)
    pieces = set(ordering.single_use_items(stations.model)[0]).difference(
        memoryview(stations.order).cast("i")
    )
    return any(degrees[item] <= tuning.MOST_AWKWARD_OPTIONS for item in pieces)
