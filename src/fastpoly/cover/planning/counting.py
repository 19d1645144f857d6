"""The choice of an engine to count or to list with: the one whose estimate is least."""

import math
from collections.abc import Iterable

from fastpoly import _log
from fastpoly.cover.engines.jobs import Scan, ScanJob, Settled, scans
from fastpoly.cover.engines.registry import ENGINES, Engine
from fastpoly.cover.model import Model
from fastpoly.cover.planning import constants, probes
from fastpoly.cover.planning.probes import Case
from fastpoly.search import Job


def plan_count(
    model: Model, orders: Iterable[bytes] | None = None, cores: float = 1, method: str = ""
) -> Job | None:
    """The best job; or the one with this `method`, if there is one. `orders` and `cores` are as for a Case."""
    if method:
        name, _, detail = method.partition(" ")
        return next((engine.resume(model, detail) for engine in ENGINES if engine.method == name), None)
    case = Case(model, orders, cores)
    if orders is None:
        _walk_if_short(case)
    elif job := _obvious_scan(case, orders):
        return job
    if case.total is None and probes.walk_on(case.walk, case.scan.cost if case.scan else math.inf):
        case.total = case.walk.tally()
    if case.total is None:
        engine = choose(case)
        if case.total is None:
            return engine.job(case)
    _log.debug("the count ended while its engine was being chosen")
    return Settled(case.total)


def choose(case: Case, listing: bool = False) -> Engine:
    costs: dict[Engine, float] = {}
    for engine in ENGINES:
        if engine.lister or not listing:
            cost = engine.estimate(case, min(costs.values(), default=math.inf))
            costs[engine] = cost * (engine.listing_overhead if listing else 1)
    best = min(costs, key=costs.__getitem__)
    if _log.listening():
        bids = ", ".join(f"{engine.method} {cost:.2g}" for engine, cost in costs.items() if cost < math.inf)
        _log.debug("chose %s, for the fewest estimated steps: %s", best.method, bids)
    return best


def _walk_if_short(case: Case) -> None:
    """A model of unknown structure is walked for as long as that looks cheaper than finding its structure."""
    effort = min(constants.LEAST_TRUSTED_PROBE + 10 * case.model.n_entries, constants.LONGEST_PROBE)
    while not case.walk.run(effort):
        if not probes.nearly_done(case.model, case.walk):
            return
    case.total = case.walk.tally()


def _obvious_scan(case: Case, orders: Iterable[bytes]) -> Job | None:
    """A job that needs no comparison with the other engines. Otherwise the case gets its best scan."""
    found: list[Scan] = []
    for scan in scans(case.model, orders):
        if probes.states_repeat(scan.stations):
            _log.debug("chose merge-1, since few kinds of option are used again and again")
            return ScanJob(scan.stations, merging=True)
        found.append(scan)
        if min(cost for cost, _ in found) < len(found) ** 2 * constants.STEPS_PER_ORDER:
            break
    case.scan = best = probes.cheapest(found)
    if best and best.cost < constants.TRIFLE:
        _log.debug("chose a scan, since it takes only about %.2g steps", best.cost)
        return ScanJob(best.stations, merging=probes.merging_gain(best) > 1)
    return None
