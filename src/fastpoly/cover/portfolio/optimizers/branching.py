"""The methods for the cheapest cover that suit every model: its linear relaxation, and searches that it bounds."""

from itertools import count

from fastpoly.cover.kernels.lp.branch_and_bound import BranchAndBound
from fastpoly.cover.kernels.lp.relaxation import Relaxation
from fastpoly.cover.kernels.lp.zero_half import ZeroHalfCuts
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.method import Prepared
from fastpoly.cover.portfolio.optimizers import scanning
from fastpoly.cover.portfolio.optimizers.goal import Optimization
from fastpoly.cover.portfolio.optimizers.incumbent import Incumbent
from fastpoly.cover.portfolio.optimizers.tuning import FAR_DISCOUNT, SOLVED_RESIDUAL, TURN
from fastpoly.cover.steps import Steps, discounted, to_the_end

_USUAL_STEPS = 1000  # after so many the relaxation has little more to gain
_NEARLY_BRANCHED = 0.02  # a tree that is searched this far gets a full share
_LEAST_GAIN = 0.1  # of the gap: a round of cuts that raises the bound by less has done little
_DIVE_BACKTRACKS = 100
_NO_LIMIT = 1 << 62
_SMALL = 1000  # entries


def relax(context: Context) -> Steps[None]:
    """Solve the relaxation, and pass its duals on: to the scans, or else to a greedy rounding."""
    goal: Optimization = context.goal
    relaxation, incumbent, due = goal.relaxation, goal.incumbent, 0.0
    while not _is_solved(relaxation):
        before = relaxation.work
        relaxation.run(TURN, SOLVED_RESIDUAL)
        if relaxation.steps >= due or _is_solved(relaxation):
            due = 1.5 * relaxation.steps
            incumbent.raise_bound(relaxation.certified(), "relaxation")
            if goal.scans:
                scanning.update_costs(goal)
            else:
                incumbent.recombine(
                    BranchAndBound(goal.copy_of(relaxation), incumbent.limit, [], 0).greedy(), "rounding"
                )
        yield (relaxation.work - before) * min(1 + relaxation.steps / _USUAL_STEPS, FAR_DISCOUNT)


def is_small(context: Context) -> bool:
    return context.model.n_entries < _SMALL and not context.goal.is_regular


def open_with_branching(context: Context) -> Steps[Prepared[Context]]:
    """A short search, which settles most small components for less than a scan takes to set up."""
    goal: Optimization = context.goal
    relaxation, steps = goal.relaxation, context.model.n_entries
    relaxation.run(30 * steps, SOLVED_RESIDUAL)
    goal.incumbent.raise_bound(relaxation.certified(), "relaxation")
    yield relaxation.work
    tree = BranchAndBound(goal.copy_of(relaxation), goal.incumbent.limit, [], context.memory // 16)
    while tree.work < 400 * steps and not tree.finished:
        yield _advance(tree, goal.incumbent)
    return Prepared(context)


def branch_and_bound(context: Context) -> Steps[None]:
    """It starts again, with twice the steps, whenever there is a better relaxation to start from."""
    goal: Optimization = context.goal
    for number in count():
        root = goal.tightened or goal.relaxation
        is_final = goal.tightened or _is_solved(root)
        tree = BranchAndBound(
            goal.copy_of(root), goal.incumbent.limit, counted_items(context), context.memory // 16
        )
        while True:
            steps, is_far_on = _advance(tree, goal.incumbent), tree.left() < 1 - _NEARLY_BRANCHED
            yield steps * (1 if is_far_on else goal.lp_discount)
            is_outdated = not is_final or root is not (goal.tightened or goal.relaxation)
            if is_outdated and tree.work >= TURN << number and not is_far_on:
                break
        del tree


def dive(context: Context) -> Steps[None]:
    """Fractional diving with a few backtracks: by turns for any cover, and for one that meets the lower bound.

    Its share falls for as long as it finds nothing better.
    """
    goal: Optimization = context.goal
    incumbent, failures = goal.incumbent, 0
    for number in count():
        root, before, cover = goal.copy_of(goal.tightened or goal.relaxation), incumbent.cost, None
        limit, node_steps = incumbent.least_limit if number % 2 else _NO_LIMIT, 24 * 3 ** (number // 2 % 3)
        tree = BranchAndBound(root, limit, [], number % 2 * context.memory // 16, node_steps, 1 + number)
        while cover is None and tree.nodes - tree.depth < _DIVE_BACKTRACKS and not tree.finished:
            spent = tree.work
            tree.run(TURN)
            incumbent.recombine(cover := tree.cover(), "diving")
            yield (tree.work - spent) * (1 + failures / 4) * goal.lp_discount
        if tree.finished and cover is None:
            incumbent.raise_bound(limit + 1, "diving")
        failures = (failures + 1) * (incumbent.cost == before)
        del tree


def add_cuts(context: Context) -> Steps[None]:
    """Rounds of zero-half cuts at the root. Its share halves with each that closes little of the gap."""
    goal: Optimization = context.goal
    model, incumbent = context.model, goal.incumbent
    relaxation, discount = goal.copy_of(goal.relaxation), 1
    best = relaxation.lower_bound
    while True:
        while relaxation.steps < _USUAL_STEPS and not _is_solved(relaxation):
            before = relaxation.work
            relaxation.run(TURN, SOLVED_RESIDUAL)
            yield (relaxation.work - before) * discount * goal.lp_discount
        incumbent.raise_bound(bound := relaxation.certified(), "cuts")
        if relaxation.model is not model:
            gap = min(incumbent.limit - best, 2 * goal.typical_cost)
            discount = 1 if bound - best > _LEAST_GAIN * gap else 2 * discount
            if bound > best - _LEAST_GAIN * gap and (
                goal.tightened or bound - goal.relaxation.lower_bound > _LEAST_GAIN * gap
            ):
                goal.tightened = relaxation
        best, cuts = max(best, bound), ZeroHalfCuts(relaxation, context.memory // 16)
        yield from discounted(to_the_end(cuts), 1 / (discount * goal.lp_discount))
        if not (tighter := cuts.tightened(model.n_items, model.n_entries // 2)):
            return
        relaxation = Relaxation(tighter[0], incumbent.scaled, relaxation, tighter[1])
        del cuts


def counted_items(context: Context) -> list[int]:
    """The items that act as a tiling's pieces do: they have a range, no place in the scan, and are few."""
    model, scans = context.model, context.goal.scans
    order = scans[0].stations.order if scans else b""
    low, high, places = (memoryview(data).cast("i") for data in (*model.data[:2], order))
    ranged = {item for item in range(model.n_items) if 0 <= low[item] < high[item]}.difference(places)
    return sorted(ranged) if 2 * len(ranged) <= model.n_items else []


def _advance(tree: BranchAndBound, incumbent: Incumbent) -> int:
    """One turn, and its steps."""
    before, tree.limit = tree.work, min(tree.limit, incumbent.limit)
    tree.run(TURN)
    incumbent.offer(tree.cover(), "branching")
    incumbent.raise_bound(min(tree.lower_bound(), tree.limit + 1), "branching")
    return tree.work - before


def _is_solved(relaxation: Relaxation) -> bool:
    return relaxation.residual < SOLVED_RESIDUAL
