"""Planning a count as a sum over the options of a few items.

That gains in two ways. Options that a symmetry exchanges have equally many solutions, so one of each orbit
will do. And a scan goes much faster once it knows where an awkward piece lies, and can start from that side.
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
from fastpoly.cover.count.probes import Case
from fastpoly.cover.kernels.backtrack.walks import general_engine
from fastpoly.cover.kernels.scan import ordering
from fastpoly.cover.kernels.symmetry.automorphisms import Orbits
from fastpoly.cover.kernels.symmetry.branches import after_choosing, still_open
from fastpoly.cover.model import pack
from fastpoly.search import Job


class _Node(NamedTuple):
    """A branch, with the best engine for it as it stands."""

    forks: tuple[Fork, ...]
    case: Case
    engine: Engine
    cost: float

    @property
    def weight(self) -> int:
        return math.prod(len(fork.orbit) for fork in self.forks)


def plan_branches(
    case: Case, costs: dict[Engine, float], orders: Iterable[bytes], moves: Sequence[Sequence[int]]
) -> Job | None:
    """A job of branches, if that looks cheaper than the least of `costs`. The rest is as for `plan_count`."""
    engine = min(costs, key=costs.__getitem__)
    if case.model.n_colors or engine not in (SCAN, MERGE, *WALKS.values()):
        return None
    if engine is MERGE and costs[SCAN] > tuning.MOST_BRANCHED_GAIN * costs[MERGE]:
        return None
    if engine in WALKS.values() and not engine.job(case).divisible:
        return None
    root = _Node((), case, engine, costs[engine])
    leaves = _Planner(root, costs, orders, moves).leaves(root, tuning.MOST_BRANCHES, symmetric=True)
    if leaves == [root]:
        return None
    jobs = [leaf.engine.job(leaf.case) for leaf in leaves]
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
    return BranchesJob(case.model, branches, registry.resume, jobs, [leaf.forks for leaf in leaves])


def _bearable(node: _Node) -> float:
    """The most that its branches may seem to cost."""
    repeats = node.engine is MERGE and node.case.scan and probes.states_repeat(node.case.scan.stations)
    return node.cost * (tuning.MERGED_BRANCH_MARGIN if repeats else tuning.BRANCH_MARGIN)


def _total(nodes: list[_Node]) -> float:
    return sum(node.cost for node in nodes)


class _Planner:
    def __init__(
        self, root: _Node, costs: dict[Engine, float], orders: Iterable[bytes], moves: Sequence[Sequence[int]]
    ) -> None:
        self._root, self._given, self._moves = root.case, orders, list(moves)
        self._orders: list[bytes] = []
        self._budget = float(tuning.MOST_BRANCHING_STEPS)
        # A scan gains more from a branch than a walk does, so it may overtake one, but is never overtaken.
        self._scans = costs.get(SCAN, math.inf) <= tuning.LIKELY_ERROR * root.cost or root.engine is MERGE
        self._walks = root.engine in WALKS.values()

    def leaves(self, node: _Node, room: int, symmetric: bool) -> list[_Node]:
        """The node itself, or at most `room` branches under it. Unless `symmetric`, no symmetry is sought."""
        model = node.case.model
        planning = self._planning_steps(node.case)
        most = min(room, node.cost / (tuning.BRANCH_PAYOFF * planning), self._budget / planning)
        if most < 2:
            return [node]
        orbits = Orbits(model, probes.probe_effort(node.cost, tuning.BRANCH_PAYOFF) if symmetric else 0)
        self._budget -= orbits.work
        moves = orbits.moves()
        self._moves += moves if node.case is self._root else []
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
        return found if _total(found) <= _bearable(node) or len(found) == 1 else [node]

    def _planning_steps(self, case: Case) -> int:
        """For one branch of this case."""
        stations = case.scan.stations if self._scans and case.scan else None
        tables = len(memoryview(stations.order).cast("i")) * stations.n_chunks if stations else 0
        per_entry, per_table = tuning.BRANCH_STEPS_PER_ENTRY, tuning.BRANCH_STEPS_PER_TABLE
        return tuning.BRANCH_STEPS + per_entry * case.model.n_entries + per_table * tables

    def _items(self, node: _Node, orbits: Orbits, most: float) -> list[int]:
        """The item on which symmetry saves most, and the one with fewest branches that a scan would not see."""
        scan = node.case.scan if self._scans else None
        placed = set(memoryview(scan.stations.order).cast("i")) if scan else range(node.case.model.n_items)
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
            cost /= tuning.DEEPER_GAIN if tuning.FEW_BRANCHES * len(forks) <= most else 1
            if best is None or cost < best[0]:
                best = cost, forks, sample
        if best is None or (best[0] > _bearable(node) and len(best[1]) > 1):
            return None
        _, forks, sample = best
        return [sample.get(index) or self._child(node, fork, planning) for index, fork in enumerate(forks)]

    def _child(self, node: _Node, fork: Fork, planning: int) -> _Node:
        case = Case(after_choosing(fork.model, fork.orbit[0]), None, node.case.cores, node.case.poll)
        case.scan = self._scan(case, planning) if self._scans else None
        part = (case.scan.cost + 1) / (node.case.scan.cost + 1) if case.scan and node.case.scan else 1
        case.sharing = (node.case.sharing or 0) * min(part, 1) ** tuning.SHARING_BY_SIZE
        costs = registry.bids(case, (SCAN, MERGE))
        rival = min(costs.values(), default=math.inf)
        if not costs or (self._walks and rival > tuning.LEAST_WALK_RIVAL):
            longest = tuning.LONGEST_BRANCH_PROBE
            case.walk.run(min(probes.probe_effort(min(rival, node.cost / len(fork.orbit))), longest))
            costs[WALKS[general_engine(case.model)]] = probes.walk_cost(case.model, case.walk, rival, longest)
        engine = min(costs, key=costs.__getitem__)
        self._budget -= planning + min(probes.probe_effort(costs[engine]), 2 * tuning.LONGEST_BRANCH_PROBE)
        return _Node((*node.forks, fork), case, engine, costs[engine])

    def _scan(self, case: Case, planning: int) -> Scan | None:
        """Surveys the most promising orders, for as long as the branch looks long enough to pay for that."""
        self._orders = self._orders or _images(self._root_orders(), self._moves)
        orders = sorted(
            {still_open(case.model, order): None for order in self._orders},
            key=partial(ordering.eagerness, case.model),
        )
        found: list[Scan] = []
        worthwhile = max(tuning.STEPS_PER_BRANCH_ORDER, tuning.ORDER_PAYOFF * planning)
        for scan in scans(case.model, orders[: tuning.ORDERS_PER_BRANCH], case.poll):
            found.append(scan)
            if min(cost for cost, _ in found) < len(found) ** 2 * worthwhile:
                break
        return probes.best_of(found, tuning.LONGEST_BRANCH_PROBE)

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
