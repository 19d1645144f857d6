"""What short seeded probes tell of a model. They count steps, so they tell the same on every machine."""

import math
from collections.abc import Iterable
from functools import cached_property

from fastpoly._core.walker import Walker
from fastpoly.cover.engines.jobs import Scan, discover_orders, general_engine, scans, surveyed, walker
from fastpoly.cover.engines.scan.stations import Stations
from fastpoly.cover.model import Model
from fastpoly.cover.planning import constants


class Case:
    """A model, and what is known of it so far. Engines share it, so no probe is made twice.

    `orders` are the caller's ways to scan, the likeliest first; without them, some are sought. `cores` is how
    many would share a job that can be divided.
    """

    def __init__(self, model: Model, orders: Iterable[bytes] | None = None, cores: float = 1) -> None:
        self.model, self.orders, self.cores = model, orders, cores
        self.total: int | None = None  # the count, once a probe has run to the end

    @cached_property
    def walk(self) -> Walker:
        """A walk by the backtracking engine, as far as probes have taken it."""
        return walker(self.model, general_engine(self.model), constants.LEAST_MEMORY)

    @cached_property
    def scan(self) -> Scan | None:
        return best_scan(self.model, self.orders)


def nearly_done(model: Model, begun: Walker) -> bool:
    """Whether finishing this walk looks cheaper than finding out if another engine is better."""
    return _cost_by_progress(begun) < min(
        constants.TRIFLE + constants.TABLE_STEPS * model.n_items**2, 2 * constants.LONGEST_PROBE
    )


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
    return cheapest(found)


def states_repeat(stations: Stations) -> bool:
    """Whether a solution has many more options than the state has counters to tell them apart."""
    model = stations.model
    return (
        model.n_primary * model.n_options
        >= constants.OPTIONS_PER_COUNTER * stations.n_counters * model.n_entries
    )


def cheapest(found: list[Scan]) -> Scan | None:
    """The contenders get a closer survey if the search is long enough to pay for it."""
    if not found:
        return None
    least = min(cost for cost, _ in found)
    beam = int(
        min(
            least / constants.STEPS_PER_BEAM,
            constants.WIDEST_BEAM,
            constants.LONGEST_PROBE / found[0].stations.model.n_items,
        )
    )
    if beam >= constants.LEAST_CLOSER_BEAM:
        found = [
            surveyed(stations, beam) for cost, stations in found if cost <= constants.LIKELY_ERROR * least
        ]
    return min(found, key=lambda scan: scan.cost)


def merging_gain(scan: Scan) -> float:
    """How much faster than a scan a merging count should be, from the steps and the bits that tell states apart.

    The constants are fitted to two dozen tilings and Langford problems, on which it is within a factor of
    about two. Steps past 2^26 are left out, since their states would not stay in memory.
    """
    bits = scan.stations.window_bits + scan.stations.n_counters
    return math.exp2(0.37 * (math.log2(min(scan.cost + 1, 1 << 26)) - 0.4 * bits - 6.5))


def walk_on(begun: Walker, ceiling: float) -> bool:
    """Walk on for as long as the walk may yet prove cheaper than `ceiling`. True if it finishes."""
    effort = _walk_effort(begun, ceiling) if ceiling < math.inf else constants.TRIFLE
    while begun.tree.work < effort and not (begun.nodes and _cost_by_progress(begun) > ceiling):
        if begun.run(min(max(begun.tree.work, effort // 8), effort - begun.tree.work)):
            return True
    return False


def _walk_effort(begun: Walker, ceiling: float) -> int:
    hope = constants.LIKELY_ERROR * _cost_by_progress(begun) if begun.nodes else ceiling
    return max(probe_effort(min(hope, ceiling)), constants.LEAST_TRUSTED_PROBE)


def _cost_by_progress(begun: Walker) -> float:
    return begun.tree.work / max(1 - begun.left(), 1e-15)


def probe_effort(cost: float) -> int:
    return int(min(cost / constants.PROBE_SHARE, constants.LONGEST_PROBE)) + 1
