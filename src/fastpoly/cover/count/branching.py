"""Planning a count as a sum over the options of a few items.

That gains in two ways. Options that a symmetry exchanges have equally many solutions, so one of each orbit
will do (orbital branching). And a scan goes much faster once it knows where a piece with few placements lies, and
can start from that side.
"""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from fastpoly import _log
from fastpoly.cover.count import engines as registry
from fastpoly.cover.count import probes, tuning
from fastpoly.cover.count.branches import Branch, BranchesJob
from fastpoly.cover.count.engines import MERGE, SCAN, WALKS, Engine
from fastpoly.cover.count.forks import Fork
from fastpoly.cover.count.jobs import Scan, scans
from fastpoly.cover.count.probes import Instance
from fastpoly.cover.kernels.backtrack.walks import general_engine
from fastpoly.cover.kernels.scan import ordering
from fastpoly.cover.kernels.symmetry.automorphisms import Automorphisms
from fastpoly.cover.kernels.symmetry.branches import after_choosing, still_open
from fastpoly.cover.model import pack
from fastpoly.search import Job


class _Node(NamedTuple):
    """A branch, with the best engine for it as it stands."""

    forks: tuple[Fork, ...]
    instance: Instance
    engine: Engine
    cost: float

    @property
    def weight(self) -> int:
        return math.prod(len(fork.orbit) for fork in self.forks)


def plan_branches(
    instance: Instance, costs: dict[Engine, float], orders: Iterable[bytes], moves: Sequence[Sequence[int]]
) -> Job | None:
    """A job of branches, if that looks cheaper than the least of `costs`. The rest is as for `plan_count`."""
    engine = min(costs, key=costs.__getitem__)
    if instance.model.n_colors or engine not in (SCAN, MERGE, *WALKS.values()):
        return None
    if engine is MERGE and costs[SCAN] > tuning.MOST_BRANCHED_GAIN * costs[MERGE]:
        return None
    if engine in WALKS.values() and not engine.job(instance).divisible:
        return None
    root = _Node((), instance, engine, costs[engine])
    leaves = _BranchPlanner(root, costs, orders, moves).leaves(root, tuning.MOST_BRANCHES, symmetric=True)
    if leaves == [root]:
        return None
    jobs = [leaf.engine.job(leaf.instance) for leaf in leaves]
    if _log.listening():
        _log.debug(
            "chose branches-1 instead, for %.2g steps: %d branches stand for %d, by %s",
            _total(leaves),
            len(leaves),
            sum(leaf.weight for leaf in leaves),
            ", ".join(sorted({leaf.engine.method for leaf in leaves})),
        )
    branches = [
        Branch(leaf.weight, tuple(fork.orbit[0] for fork in leaf.forks), job.method, leaf.cost)
        for leaf, job in zip(leaves, jobs, strict=True)
    ]
    return BranchesJob(instance.model, branches, registry.resume, jobs, [leaf.forks for leaf in leaves])


def _cost_limit(node: _Node) -> float:
    """The most that its branches may seem to cost."""
    repeats = node.engine is MERGE and node.instance.states_repeat
    return node.cost * (tuning.MERGED_BRANCH_MARGIN if repeats else tuning.BRANCH_MARGIN)


def _total(nodes: list[_Node]) -> float:
    return sum(node.cost for node in nodes)


class _BranchPlanner:
    def __init__(
        self, root: _Node, costs: dict[Engine, float], orders: Iterable[bytes], moves: Sequence[Sequence[int]]
    ) -> None:
        self._root, self._given, self._moves = root.instance, orders, list(moves)
        self._orders: list[bytes] = []
        self._budget = 10.0 * tuning.LONGEST_PROBE
        # A scan gains more from a branch than a walk does, so it may overtake one, but is never overtaken.
        self._scans = costs.get(SCAN, math.inf) <= tuning.LIKELY_ERROR * root.cost or root.engine is MERGE
        self._walks = root.engine in WALKS.values()

    def leaves(self, node: _Node, room: int, symmetric: bool) -> list[_Node]:
        """The node itself, or at most `room` branches under it. Unless `symmetric`, no symmetry is sought."""
        model = node.instance.model
        planning = self._planning_steps(node.instance)
        most = min(room, node.cost / (tuning.BRANCH_PAYOFF * planning), self._budget / planning)
        if most < 2:
            return [node]
        orbits = Automorphisms(
            model, probes.probe_effort(node.cost, tuning.BRANCH_PAYOFF) if symmetric else 0
        )
        self._budget -= orbits.work
        moves = orbits.moves()
        self._moves += moves if node.instance is self._root else []
        choices = [
            [Fork(model, orbits, orbit) for orbit in orbits.of_item(item)]
            for item in self._items(node, orbits, most)
        ]
        children = self._best_children(node, choices, most, planning)
        if children is None:
            return [node]
        found: list[_Node] = []
        for done, child in enumerate(children):
            found += self.leaves(child, (room - len(found)) // (len(children) - done), bool(moves))
        return found if _total(found) <= _cost_limit(node) or len(found) == 1 else [node]

    def _planning_steps(self, instance: Instance) -> int:
        """For one branch of this instance."""
        stations = instance.scan.stations if self._scans and instance.scan else None
        tables = len(memoryview(stations.order).cast("i")) * stations.n_chunks if stations else 0
        per_entry, per_table = tuning.BRANCH_STEPS_PER_ENTRY, tuning.BRANCH_STEPS_PER_TABLE
        return tuning.BRANCH_STEPS + per_entry * instance.model.n_entries + per_table * tables

    def _items(self, node: _Node, orbits: Automorphisms, most: float) -> list[int]:
        """The item on which symmetry saves most, and the one with fewest branches that a scan would not see."""
        scan = node.instance.scan if self._scans else None
        placed = (
            set(memoryview(scan.stations.order).cast("i")) if scan else range(node.instance.model.n_items)
        )
        choices = [
            (item, options, count) for item, options, count in orbits.branchings() if 0 < count <= most
        ]
        savers = [
            (count / options, count, item) for item, options, count in choices if 3 * count <= 2 * options
        ]
        pieces = [(count, options, item) for item, options, count in choices if item not in placed]
        return list(dict.fromkeys(min(each)[2] for each in (pieces, savers) if each))

    def _best_children(
        self, node: _Node, choices: list[list[Fork]], most: float, planning: int
    ) -> list[_Node] | None:
        """The branches of the best choice of forks, if a sample of them promises a gain."""
        best: tuple[float, list[Fork], dict[int, _Node]] | None = None
        for forks in choices:
            size = min(len(forks), tuning.SAMPLED_BRANCHES)
            picked = [(2 * number + 1) * len(forks) // (2 * size) for number in range(size)]
            sample = {index: self._child(node, forks[index], planning) for index in picked}
            cost = _total(list(sample.values())) * len(forks) / size + planning * (len(forks) - size)
            cost /= tuning.DEEPER_GAIN if tuning.DEEPER_GAIN**2 * len(forks) <= most else 1
            if best is None or cost < best[0]:
                best = cost, forks, sample
        if best is None or (best[0] > _cost_limit(node) and len(best[1]) > 1):
            return None
        _, forks, sample = best
        return [sample.get(index) or self._child(node, fork, planning) for index, fork in enumerate(forks)]

    def _child(self, node: _Node, fork: Fork, planning: int) -> _Node:
        instance = Instance(
            after_choosing(fork.model, fork.orbit[0]), None, node.instance.cores, node.instance.poll
        )
        instance.scan = self._scan(instance, planning) if self._scans else None
        part = (
            (instance.scan.cost + 1) / (node.instance.scan.cost + 1)
            if instance.scan and node.instance.scan
            else 1
        )
        instance.sharing = (node.instance.sharing or 0) * min(part, 1) ** tuning.SHARING_BY_SIZE
        costs = registry.estimates(instance, (SCAN, MERGE))
        rival = min(costs.values(), default=math.inf)
        if not costs or (self._walks and rival > tuning.LEAST_WALK_RIVAL):
            longest = tuning.LEAST_TRUSTED_PROBE
            instance.walk.run(min(probes.probe_effort(min(rival, node.cost / len(fork.orbit))), longest))
            costs[WALKS[general_engine(instance.model)]] = probes.walk_cost(
                instance.model, instance.walk, rival, longest
            )
        engine = min(costs, key=costs.__getitem__)
        self._budget -= planning + min(probes.probe_effort(costs[engine]), 2 * tuning.LEAST_TRUSTED_PROBE)
        return _Node((*node.forks, fork), instance, engine, costs[engine])

    def _scan(self, instance: Instance, planning: int) -> Scan | None:
        """Surveys the most promising orders, for as long as the branch looks long enough to pay for that."""
        self._orders = self._orders or _images(self._root_orders(), self._moves)
        orders = sorted(
            {still_open(instance.model, order): None for order in self._orders},
            key=partial(ordering.eagerness, instance.model),
        )
        found: list[Scan] = []
        worthwhile = max(tuning.SHORT_SEARCH, 4 * tuning.BRANCH_PAYOFF * planning)
        for scan in scans(instance.model, orders[: tuning.ORDERS_PER_BRANCH], instance.poll):
            found.append(scan)
            if min(cost for cost, _ in found) < len(found) ** 2 * worthwhile:
                break
        return probes.best_of(found, tuning.LEAST_TRUSTED_PROBE)

    def _root_orders(self) -> list[bytes]:
        assert self._root.scan
        first = self._root.scan.stations.order
        return [first, *(order for order in self._given if len(order) == len(first))]


def _images(orders: list[bytes], moves: list[Sequence[int]]) -> list[bytes]:
    """The orders, and what the moves make of them again and again."""
    found = list(dict.fromkeys(orders))
    seen = set(found)
    for order in found:
        for move in moves[: tuning.MOST_ORDERS]:
            if len(found) >= tuning.MOST_ORDERS:
                return found
            if (image := pack(map(move.__getitem__, memoryview(order).cast("i")))) not in seen:
                seen.add(image)
                found.append(image)
    return found
