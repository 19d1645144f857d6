"""The choice of an engine for a count.

Costs are in steps, estimated by short seeded probes and never by the clock, so the choice is the same on
every machine. Probes take a small part of the cheapest estimate so far.
"""

import math
from collections.abc import Iterable

from fastpoly._core.walker import Walker
from fastpoly.cover.engines.jobs import (
    LEAST_MEMORY,
    Scan,
    ScanJob,
    Settled,
    WalkJob,
    discover_orders,
    general_engine,
    job_by_method,
    scans,
    surveyed,
    walker,
)
from fastpoly.cover.engines.scan.merge import MergeCounter
from fastpoly.cover.engines.scan.stations import Stations
from fastpoly.cover.model import Model
from fastpoly.search import Job

_TRIFLE = 500_000  # a search this short is not worth another probe
_LEAST_TRUSTED_PROBE, _LONGEST_PROBE = 100_000, 2_000_000
_STEPS_PER_ORDER = 5_000_000  # a search must be this long to pay for trying one more order
_STEPS_PER_BEAM = 16_000  # and this long to pay for each sample of a closer survey
_LEAST_CLOSER_BEAM, _WIDEST_BEAM = 128, 1024
_TABLE_STEPS = 40  # for each pair of items: what laying out scans may cost
_LIKELY_ERROR = 8  # the factor by which a first estimate may be out
_MERGE_OVERHEAD = 2  # the cost of a merged state over that of an enumerated one


def plan_count(
    model: Model, orders: Iterable[bytes] | None = None, cores: float = 1, method: str = ""
) -> Job | None:
    """The best job; or the one with this `method`, if there is one.

    `orders` are the caller's ways to scan, the likeliest first; without them, some are sought. `cores` is how
    many would share a job that can be divided.
    """
    if method:
        return job_by_method(model, method)
    if orders is None:
        pilot = _pilot(model)
        effort = min(_LEAST_TRUSTED_PROBE + 10 * model.n_entries, _LONGEST_PROBE)
        while not pilot.run(effort):
            if not nearly_done(model, pilot):
                return _choose(model, pilot, best_scan(model, None), cores)
        return Settled(pilot.tally())
    found: list[Scan] = []
    for scan in scans(model, orders):
        if states_repeat(scan.stations):
            return ScanJob(scan.stations, merging=True)
        found.append(scan)
        if min(cost for cost, _ in found) < len(found) ** 2 * _STEPS_PER_ORDER:
            break
    best = _cheapest(found)
    if best and best.cost < _TRIFLE:
        return ScanJob(best.stations, merging=_merging_gain(best) > 1)
    return _choose(model, _pilot(model), best, cores)


def nearly_done(model: Model, begun: Walker) -> bool:
    """Whether finishing this walk looks cheaper than finding out if another engine is better."""
    return _cost_by_progress(begun) < min(_TRIFLE + _TABLE_STEPS * model.n_items**2, 2 * _LONGEST_PROBE)


def walk_cost(model: Model, begun: Walker, ceiling: float) -> float:
    """The estimated steps of a whole walk, or some number above `ceiling`.

    Its progress so far and Knuth's random paths can each be far too hopeful, so the larger one counts.
    """
    by_progress = _cost_by_progress(begun)
    if by_progress > ceiling:
        return by_progress
    nodes = walker(model, general_engine(model)).estimate(_walk_effort(begun, ceiling) // 2)
    return max(by_progress, nodes * begun.tree.work / max(begun.nodes, 1))


def best_scan(model: Model, orders: Iterable[bytes] | None) -> Scan | None:
    """Where states repeat, the narrowest window holds the fewest; elsewhere the estimates decide."""
    found = list(scans(model, discover_orders(model) if orders is None else orders))
    if found and all(states_repeat(scan.stations) for scan in found):
        return min(found, key=lambda scan: (scan.stations.window_bits, scan.cost))
    return _cheapest(found)


def states_repeat(stations: Stations) -> bool:
    """Whether a solution has many more options than the state has counters to tell them apart."""
    model = stations.model
    return model.n_primary * model.n_options >= 1.5 * stations.n_counters * model.n_entries


def _cheapest(found: list[Scan]) -> Scan | None:
    """The contenders get a closer survey if the search is long enough to pay for it."""
    if not found:
        return None
    least = min(cost for cost, _ in found)
    beam = int(min(least / _STEPS_PER_BEAM, _WIDEST_BEAM, _LONGEST_PROBE / found[0].stations.model.n_items))
    if beam >= _LEAST_CLOSER_BEAM:
        found = [surveyed(stations, beam) for cost, stations in found if cost <= _LIKELY_ERROR * least]
    return min(found, key=lambda scan: scan.cost)


def _choose(model: Model, pilot: Walker, scan: Scan | None, cores: float) -> Job:
    ceiling = scan.cost if scan else math.inf
    if _fly(pilot, ceiling):
        return Settled(pilot.tally())
    # Threads would each have to find out again what the memo knows, so a memo that hits keeps the job whole.
    walk = WalkJob(model, general_engine(model), divisible=pilot.recalled() < 0.75)
    if scan is None:
        return walk
    cost = min(walk_cost(model, pilot, ceiling), ceiling)
    repeats = states_repeat(scan.stations)
    if not repeats and _merging_gain(scan) * cost > cores * scan.cost:
        return ScanJob(scan.stations, merging=True)
    merger = MergeCounter(scan.stations, 8 * LEAST_MEMORY)
    merger.load(())
    if merger.run(_probe_effort(10 * cost if repeats else cost)):
        return Settled(merger.tally())
    # Sharing grows all along the scan, and much faster where a few kinds of option are used again and again.
    if merger.sharing() ** (4 if repeats else 2) * cost > _MERGE_OVERHEAD * scan.cost:
        return ScanJob(scan.stations, merging=True)
    return ScanJob(scan.stations, merging=False) if scan.cost == cost else walk


def _merging_gain(scan: Scan) -> float:
    """How much faster than a scan a merging count should be, from the steps and the bits that tell states apart.

    The constants are fitted to two dozen tilings and Langford problems, on which it is within a factor of
    about two. Steps past 2^26 are left out, since their states would not stay in memory.
    """
    bits = scan.stations.window_bits + scan.stations.n_counters
    return math.exp2(0.37 * (math.log2(min(scan.cost + 1, 1 << 26)) - 0.4 * bits - 6.5))


def _pilot(model: Model) -> Walker:
    return walker(model, general_engine(model), LEAST_MEMORY)


def _fly(pilot: Walker, ceiling: float) -> bool:
    """Walk on for as long as the walk may yet prove cheaper than `ceiling`. True if it finishes."""
    effort = _walk_effort(pilot, ceiling) if ceiling < math.inf else _TRIFLE
    while pilot.tree.work < effort and not (pilot.nodes and _cost_by_progress(pilot) > ceiling):
        if pilot.run(min(max(pilot.tree.work, effort // 8), effort - pilot.tree.work)):
            return True
    return False


def _walk_effort(begun: Walker, ceiling: float) -> int:
    hope = _LIKELY_ERROR * _cost_by_progress(begun) if begun.nodes else ceiling
    return max(_probe_effort(min(hope, ceiling)), _LEAST_TRUSTED_PROBE)


def _cost_by_progress(begun: Walker) -> float:
    return begun.tree.work / max(1 - begun.left(), 1e-15)


def _probe_effort(cost: float) -> int:
    return int(min(cost / 100, _LONGEST_PROBE)) + 1
