"""The choice of an engine for a count.

Costs are in steps, estimated by short seeded probes and never by the clock, so the choice is the same on
every machine. Probes take a small part of the cheapest estimate so far.
"""

import math
from collections.abc import Iterable

from fastpoly._core.frontier import FrontierCounter
from fastpoly._core.model import Model
from fastpoly._core.stations import Stations
from fastpoly._core.walker import Walker
from fastpoly.cover.engines import (
    LEAST_MEMORY,
    Scan,
    ScanJob,
    Settled,
    WalkJob,
    discover_orders,
    general_engine,
    scans,
    walker,
)
from fastpoly.search import Job

_TRIFLE = 500_000  # a search this short is not worth another probe
_LONGEST_PROBE = 2_000_000
_STEPS_PER_ORDER = 5_000_000  # a search must be this long to pay for trying one more order
_FRONTIER_OVERHEAD = 2  # the cost of a merged state over that of an enumerated one


def plan_count(model: Model, orders: Iterable[bytes] | None = None) -> Job:
    """`orders` are the caller's ways to scan, the likeliest first; without them, some are sought."""
    if orders is None:
        return _plan_unknown(model)
    scan = None
    for tried, candidate in enumerate(scans(model, orders), 1):
        if states_repeat(candidate.stations):
            return ScanJob(candidate.stations, merging=True)
        scan = candidate if scan is None or candidate.cost < scan.cost else scan
        if scan.cost < tried * tried * _STEPS_PER_ORDER:
            break
    if scan and scan.cost < _TRIFLE:
        return ScanJob(scan.stations, merging=False)
    pilot = _pilot(model)
    if pilot.run(_probe_effort(scan.cost if scan else math.inf)):
        return Settled(pilot.tally())
    return _choose(model, pilot, scan)


def walk_cost(pilot: Walker, effort: int) -> float:
    """The estimated steps of a whole walk, from the cost of the pilot's nodes so far. It rewinds the pilot."""
    steps_per_node = pilot.tree.work / max(pilot.nodes, 1)
    return steps_per_node * pilot.estimate(effort)


def best_scan(model: Model, orders: Iterable[bytes] | None) -> Scan | None:
    """Where states repeat, the narrowest window holds the fewest; elsewhere the estimates decide."""
    found = scans(model, discover_orders(model) if orders is None else orders)
    return min(
        found, key=lambda s: (s.stations.window_bits * states_repeat(s.stations), s.cost), default=None
    )


def _plan_unknown(model: Model) -> Job:
    pilot = _pilot(model)
    if pilot.run(min(100_000 + 10 * model.n_entries, _LONGEST_PROBE)):
        return Settled(pilot.tally())
    return _choose(model, pilot, best_scan(model, None))


def _choose(model: Model, pilot: Walker, scan: Scan | None) -> Job:
    # Threads would each have to find out again what the memo knows, so a memo that hits keeps the job whole.
    walk = WalkJob(model, general_engine(model), divisible=pilot.recalled() < 0.75)
    if scan is None:
        return walk
    cost = min(walk_cost(pilot, _probe_effort(scan.cost)), scan.cost)
    repeats = states_repeat(scan.stations)
    frontier = FrontierCounter(scan.stations, 8 * LEAST_MEMORY)
    frontier.load(())
    if frontier.run(_probe_effort(20 * cost if repeats else cost)):
        return Settled(frontier.tally())
    # Sharing grows all along the scan, and much faster where a few kinds of option are used again and again.
    if frontier.sharing() ** (4 if repeats else 2) * cost > _FRONTIER_OVERHEAD * scan.cost:
        return ScanJob(scan.stations, merging=True)
    return ScanJob(scan.stations, merging=False) if scan.cost == cost else walk


def _pilot(model: Model) -> Walker:
    return walker(model, general_engine(model), LEAST_MEMORY)


def _probe_effort(cost: float) -> int:
    return int(min(cost / 100, _LONGEST_PROBE)) + 1


def states_repeat(stations: Stations) -> bool:
    """Whether a solution has many more options than the state has counters to tell them apart."""
    model = stations.model
    return model.n_primary * model.n_options >= 1.5 * stations.n_counters * model.n_entries
