"""The choice of an engine to count or to list with: the one whose estimate is least."""

import math
from collections.abc import Iterable, Sequence
from itertools import tee

from fastpoly import _log
from fastpoly.cover.count import engines as registry
from fastpoly.cover.count import probes, tuning
from fastpoly.cover.count.engines import DETERMINANT, FRONTIER, MERGE, SCAN, Engine
from fastpoly.cover.count.grace import GraceControl
from fastpoly.cover.count.jobs import Scan, ScanJob, Settled, scans
from fastpoly.cover.count.probes import Instance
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

    `orders` and `cores` are as for an Instance. `moves` map the items of an order to those of another worth trying.
    """
    if method.startswith("branches-1 "):
        from fastpoly.cover.count.branches import resume_branches

        return resume_branches(model, method.partition(" ")[2], registry.resume)
    if method:
        return registry.resume(model, method)
    planner = Planner(model, orders, cores, control or SearchControl(), moves)
    return planner.determinant() or planner.short_count() or planner.settled_by_probes() or planner.cheapest()


class Planner:
    """The stages of a plan, in their order. Each gives a job, or None to go on. The arguments are `plan_count`'s."""

    def __init__(
        self,
        model: Model,
        orders: Iterable[bytes] | None,
        cores: float,
        control: SearchControl,
        moves: Sequence[Sequence[int]],
    ) -> None:
        self.control, self._moves = GraceControl(control), moves
        self.instance = instance = Instance(model, None, cores, self.control.poll)
        instance.may_settle, instance.is_tiling = True, orders is not None
        mine, self._orders = tee(discover_orders(model) if orders is None else orders)
        self._untried, self._scans = scans(model, mine, instance.poll), list[Scan]()
        self._spreads: Iterable[Scan] = ()  # more to compare, where the first one merges but not quickly
        self._order_steps = tuning.ORDER_STEPS_PER_ENTRY * model.n_entries  # what one more order must save
        self.costs: dict[Engine, float] = {}

    def determinant(self) -> Job | None:
        if DETERMINANT.estimate(self.instance, math.inf) == math.inf:
            return None
        _log.debug("chose %s, since the options pair the items off in a planar graph", DETERMINANT.method)
        return DETERMINANT.job(self.instance)

    def short_count(self) -> Job | None:
        """What settles an easy problem: a scan of a tiling, or a walk of a model whose structure is unknown."""
        if self.instance.is_tiling:
            return self.first_scan()
        return self.short_walk()

    def short_walk(self) -> Job | None:
        """It goes on for as long as that looks cheaper than finding the model's structure."""
        instance = self.instance
        if instance.walk.nodes:
            return None
        effort = min(tuning.LEAST_TRUSTED_PROBE + 10 * instance.model.n_entries, tuning.LONGEST_PROBE)
        while not instance.walk.run(effort):
            instance.poll()
            if not is_nearly_done(instance.model, instance.walk):
                return None
        instance.total = instance.walk.tally()
        return self._settled()

    def settled_by_probes(self) -> Job | None:
        """Seeks a short proof that there is no solution, and the engines' estimates, which become `costs`."""
        instance, model = self.instance, self.instance.model
        refutes_first = is_large(model) and not instance.is_tiling
        if refutes_first and is_refuted(model, self.control):
            return Settled(0)
        if job := self.first_scan() or self._other_scans():
            return job
        if not refutes_first and _looks_long(instance) and is_refuted(model, self.control):
            return Settled(0)
        self.costs = registry.estimates(instance)
        return self._settled()

    @property
    def first_cost(self) -> float:
        """That of the first scan, if it is laid out."""
        return self._scans[0].cost if self._scans else math.inf

    @property
    def first_merge(self) -> Stations | None:
        """That scan, if its states repeat."""
        return (
            self._scans[0].stations if self._scans and probes.states_repeat(self._scans[0].stations) else None
        )

    @property
    def least_cost(self) -> float:
        return min(self.costs.values())

    @property
    def must_merge(self) -> bool:
        """Whether only a merging scan could end the count. Its estimate then means little."""
        is_long = self.least_cost > tuning.HOPELESS and self.costs.get(FRONTIER) != self.least_cost
        return is_long and self.instance.states_repeat

    def best_engine(self) -> Engine:
        return MERGE if self.must_merge else min(self.costs, key=self.costs.__getitem__)

    def cheapest(self) -> Job:
        instance, costs = self.instance, self.costs
        engine = _least(costs)
        if self.must_merge:
            _log.debug("chose %s after all, since only merging could end so long a count", MERGE.method)
            return MERGE.job(instance)
        if tuning.SHORT_SEARCH < costs[engine] < tuning.HOPELESS * tuning.MOST_BRANCHES:
            from fastpoly.cover.count.branching import plan_branches

            if job := plan_branches(instance, costs, self._orders, self._moves):
                return job
        return engine.job(instance)

    def first_scan(self) -> Job | None:
        """By the likeliest order. A job, if that needs no comparison with anything else."""
        instance, model = self.instance, self.instance.model
        if self._scans or (scan := next(self._untried, None)) is None:
            return None
        self._scans.append(scan)
        stations, repeats = scan.stations, probes.states_repeat(scan.stations)
        if job := self._narrow(stations):
            return job
        if not repeats and _has_constrained_piece(stations):
            effort = probes.probe_effort(scan.cost, tuning.PROBE_SHARE * tuning.BRANCHING_GAIN)
            instance.longest = max(effort, tuning.LEAST_TRUSTED_PROBE // 4)  # that cost may be far too low
            instance.walk_margin *= tuning.BRANCHING_GAIN
            self._order_steps *= tuning.BRANCHING_GAIN if instance.is_tiling else 1
        if scan.cost < min(self._order_steps, tuning.SHORT_SEARCH):
            return self._other_scans()
        if repeats and instance.is_tiling and scan.cost >= self._order_steps:
            instance.total = probes.merge_if_short(stations)
            instance.merged = None if instance.total is None else stations
            self._spreads = scans(model, spreads(model, memoryview(stations.order).cast("i")), instance.poll)
        return self._settled()

    def _other_scans(self) -> Job | None:
        """The instance gets its best scan. A job, if that needs no comparison with the other engines."""
        found = self._scans
        found += self._spreads
        while found and min(cost for cost, _ in found) >= len(found) ** 2 * self._order_steps:
            if (scan := next(self._untried, None)) is None:
                break
            found.append(scan)
            if job := self._narrow(scan.stations):
                return job
        self.instance.scan = best = probes.best_of(found, self.instance.longest)
        if best is None or best.cost >= tuning.SHORT_SEARCH:
            return None
        engine = MERGE if self.instance.states_repeat else SCAN
        _log.debug("chose %s, since a scan takes only about %.2g steps", engine.method, best.cost)
        return engine.job(self.instance)

    def _narrow(self, stations: Stations) -> Job | None:
        is_narrow = stations.window_bits + stations.n_counters <= tuning.NARROW_WINDOW
        if not (self.instance.is_tiling and is_narrow and probes.states_repeat(stations)):
            return None
        _log.debug("chose %s, since few kinds of option are used again and again", MERGE.method)
        return ScanJob(stations, merging=True)

    def _settled(self) -> Job | None:
        if self.instance.total is None:
            return None
        _log.debug("the count ended while its engine was being chosen")
        return Settled(self.instance.total, self.instance.merged)


def is_large(model: Model) -> bool:
    """Whether planning costs more than seeking a proof."""
    return model.n_entries > tuning.MOST_UNREFUTED_ENTRIES


def is_refuted(model: Model, control: SearchControl) -> bool:
    from fastpoly.cover.presolve import proofs

    if refuted := proofs.is_refuted(model, control):
        _log.debug("a short proof shows that there is no solution")
    return refuted


def choose(instance: Instance, listing: bool = False) -> Engine:
    return _least(registry.estimates(instance, listing=listing))


def _least(costs: dict[Engine, float]) -> Engine:
    best = min(costs, key=costs.__getitem__)
    if _log.listening():
        offers = ", ".join(f"{engine.method} {cost:.2g}" for engine, cost in costs.items())
        _log.debug("chose %s, for the fewest estimated steps: %s", best.method, offers)
    return best


def _looks_long(instance: Instance) -> bool:
    """The walk's margin is also what a scan is expected to gain beyond its estimate."""
    cost = min(registry.estimates(instance, (SCAN, MERGE)).values(), default=math.inf)
    return cost > tuning.LEAST_REFUTED * min(instance.walk_margin, 2 * tuning.LIKELY_ERROR)


def _has_constrained_piece(stations: Stations) -> bool:
    """Whether the count is likely to end up in branches, and so to be far shorter than it looks."""
    degrees = ordering.degrees(stations.model)
    pieces = set(ordering.single_use_items(stations.model)[0]).difference(
        memoryview(stations.order).cast("i")
    )
    return any(degrees[item] <= tuning.MOST_CONSTRAINED_OPTIONS for item in pieces)
