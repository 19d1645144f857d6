"""What short seeded probes tell of a model. They count steps, so they tell the same on every machine."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property

from fastpoly._core.walker import Walker
from fastpoly.cover.count import tuning
from fastpoly.cover.count.jobs import Scan, scans, surveyed
from fastpoly.cover.kernels.backtrack.sizing import estimate_nodes
from fastpoly.cover.kernels.backtrack.walks import cost_by_progress, general_engine, walker
from fastpoly.cover.kernels.scan import ordering
from fastpoly.cover.kernels.scan.merge import MergeCounter
from fastpoly.cover.kernels.scan.orders import discover_orders
from fastpoly.cover.kernels.scan.stations import Stations
from fastpoly.cover.model import Model
from fastpoly.search import Job

Poll = Callable[[], object]


class Instance:
    """A model, and what is known of it so far. Engines share it, so no probe is made twice.

    `orders` are the caller's ways to scan, the likeliest first; without them, some are sought. `cores` is how
    many would share a job that can be divided. `poll` is called between probes, and may raise.
    """

    def __init__(
        self, model: Model, orders: Iterable[bytes] | None = None, cores: float = 1, poll: Poll = lambda: None
    ) -> None:
        self.model, self.orders, self.cores, self.poll = model, orders, cores, poll
        self.longest = tuning.LONGEST_PROBE  # no probe takes more steps
        self.walk_margin = tuning.WALK_MARGIN  # a walk must look so many times cheaper than its rivals
        self.is_tiling = False  # whether the caller gave orders, so that the counters are those of pieces
        self.may_settle = False  # whether a probe that runs to the end is an answer
        self.total: int | None = None  # the count, once one has
        self.merged: Stations | None = None  # and its scan, if that probe merged
        self.sharing: float | None = None  # see `probe_sharing`
        self.jobs: dict[str, Job] = {}  # by engine, those that an estimate had to make

    @cached_property
    def walk(self) -> Walker:
        """A walk by the backtracking engine, as far as probes have taken it."""
        return walker(self.model, general_engine(self.model), tuning.LEAST_MEMORY)

    @cached_property
    def scan(self) -> Scan | None:
        return best_scan(self.model, self.orders, self.poll)

    @property
    def states_repeat(self) -> bool:
        return self.scan is not None and states_repeat(self.scan.stations)


def walk_cost(model: Model, begun: Walker, ceiling: float, longest: int = tuning.LONGEST_PROBE) -> float:
    """The estimated steps of a whole walk, or some number above `ceiling`.

    Its progress so far and a small sample can each be far too hopeful, so the larger one counts, and the sample
    grows for as long as the walk looks cheaper.
    """
    cost = by_progress = cost_by_progress(begun)
    effort = min(_walk_effort(begun, ceiling), longest) // 2
    while cost <= ceiling and not begun.finished:
        nodes = estimate_nodes(walker(model, general_engine(model)).tree, effort)
        cost = max(by_progress, nodes * begun.tree.work / max(begun.nodes, 1))
        effort *= 4
        if effort > min(min(tuning.LIKELY_ERROR * cost, ceiling) / (2 * tuning.LIKELY_ERROR), longest):
            break
    return cost


def best_scan(model: Model, orders: Iterable[bytes] | None, poll: Poll | None = None) -> Scan | None:
    return best_of(list(scans(model, discover_orders(model) if orders is None else orders, poll)))


def best_of(found: list[Scan], longest: int = tuning.LONGEST_PROBE) -> Scan | None:
    """Where states repeat, the narrowest front holds the fewest; elsewhere the estimates decide."""
    if not found:
        return None
    if all(states_repeat(scan.stations) for scan in found):
        best = min(found, key=merged_size) if len(found) > 1 else found[0]
        return closer(best, min(longest, 2 * tuning.LEAST_TRUSTED_PROBE))
    best, *others = sorted(found, key=lambda scan: scan.cost)
    best = closer(best, longest)
    for scan in others:
        if scan.cost < min(tuning.CLOSER_MARGIN * best.cost, tuning.HOPELESS):
            best = min(best, closer(scan, longest), key=lambda scan: scan.cost)
    return best


def merged_size(scan: Scan) -> float:
    """Ranks the orders of one model by the work of a merging count."""
    stations = scan.stations
    return (
        ordering.crowding(stations.model, stations.order)
        + tuning.PATHS_WEIGHT * int(scan.cost).bit_length()
        + tuning.WINDOW_WEIGHT * stations.window_bits
    )


def states_repeat(stations: Stations) -> bool:
    """Whether a solution has many more options than the state has counters to tell them apart."""
    model = stations.model
    return (
        model.n_primary * model.n_options
        >= tuning.OPTIONS_PER_COUNTER * stations.n_counters * model.n_entries
    )


def closer(scan: Scan, longest: int) -> Scan:
    """Surveys again with more samples, for as long as the search looks long enough to pay for them."""
    beam, stations = tuning.SURVEY_BEAM, scan.stations
    widest = longest / (stations.model.n_items + 1)
    while (
        scan.cost < tuning.HOPELESS
        and (wider := int(min(scan.cost / tuning.STEPS_PER_BEAM, widest))) >= 2 * beam
    ):
        scan, beam = surveyed(stations, wider), wider
    return scan


def merging_gain(scan: Scan, sharing: float) -> float:
    """How much faster than a scan a merging count should be. Near 1, it is mostly right within a factor of two."""
    fitted = tuning.MERGING_BASE + tuning.MERGING_SLOPE * math.sqrt(sharing)
    return math.exp2(min(max(fitted, tuning.MERGING_BASE + sharing), math.log2(scan.cost + 2) / 2))


def merge_if_short(stations: Stations) -> int | None:
    """The count, unless finishing it looks costlier than planning. Work grows about as the square of progress."""
    merger = MergeCounter(stations, tuning.LEAST_MEMORY)
    merger.load(())
    while not merger.run(max(merger.work // 2, tuning.LEAST_TRUSTED_PROBE // 2)):
        if merger.work > tuning.LONGEST_PROBE * (1 - merger.left()) ** 2:
            return None
    return merger.tally()


def extrapolated_cost(job: Job, poll: Poll) -> float:
    """The steps of a merging count, if they went on growing as the power of its progress that a probe shows."""
    merger, progress = job.counter(8 * tuning.LEAST_MEMORY), []
    merger.load(())
    for _ in range(2):
        if merger.run(tuning.LONGEST_PROBE):
            return 2 * tuning.LONGEST_PROBE
        progress.append(math.log2(max(1 - merger.left(), 1e-9)))
        poll()
    doublings = -progress[1] / max(progress[1] - progress[0], 1e-3)
    return 2 * tuning.LONGEST_PROBE * math.exp2(min(doublings, 500))


def state_bits(stations: Stations) -> int:
    """Of the window and the counters, to within one chunk of 6."""
    return max(6 * (stations.n_chunks - 1), stations.window_bits + stations.n_counters)


def probe_sharing(instance: Instance, scan: Scan) -> float:
    """The logarithm of the paths to each state, if it grew to the end as it does in a probe.

    The probe doubles for as long as it is a small part of what it foretells.
    """
    merger = MergeCounter(scan.stations, 8 * tuning.LEAST_MEMORY)
    merger.load(())
    effort = min(probe_effort(scan.cost), tuning.LEAST_TRUSTED_PROBE, instance.longest)
    while not merger.run(effort):
        sharing = math.log2(max(merger.sharing(), 1)) / (1 - merger.left() + tuning.LEAST_PROBED_PART)
        effort = merger.work
        if 2 * effort > min(probe_effort(scan.cost / merging_gain(scan, sharing)), instance.longest):
            return sharing
        instance.poll()
    instance.total, instance.merged = merger.tally(), scan.stations
    return 0


def walk_on(instance: Instance, ceiling: float) -> bool:
    """Walk on for as long as the walk may yet prove cheaper than `ceiling`. True if it finishes.

    No estimate sees what a memo gains. So a walk whose memo hits, where a scan's states do not repeat, gets longer.
    """
    begun = instance.walk
    effort = (
        min(_walk_effort(begun, ceiling), instance.longest) if ceiling < math.inf else tuning.SHORT_SEARCH
    )
    while begun.tree.work < effort and not (begun.nodes and cost_by_progress(begun) > ceiling):
        if begun.run(
            min(max(begun.tree.work, effort // 8 + 1), effort - begun.tree.work, tuning.LONGEST_PROBE)
        ):
            return True
        instance.poll()
        if (
            begun.recalled() > tuning.MOST_RECALLED
            and ceiling < tuning.TRUSTED_COST
            and not instance.states_repeat
        ):
            effort = int(min(ceiling / tuning.RIVAL_SHARE, tuning.LONGEST_RIVAL))
    return False


def _walk_effort(begun: Walker, ceiling: float) -> int:
    hope = tuning.LIKELY_ERROR * cost_by_progress(begun) if begun.nodes else ceiling
    return min(max(probe_effort(hope), tuning.LEAST_TRUSTED_PROBE), probe_effort(ceiling))


def probe_effort(cost: float, share: int = tuning.PROBE_SHARE) -> int:
    return int(min(cost / share, tuning.LONGEST_PROBE)) + 2
