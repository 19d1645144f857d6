"""The table of methods. tiling/finding/table.py adds the rows that need a board's geometry.

`python -m bench.ablation` switches each row off in turn, to show what it is worth.
"""

import math
from collections.abc import Callable

from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.backtrack.walks import dive_steps
from fastpoly.cover.portfolio import tuning
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.costs import planning_cost
from fastpoly.cover.portfolio.finders import (
    backtracking,
    beams,
    counting,
    learning,
    perturbing,
    presolving,
    repairing,
    resolving,
    symmetry_breaking,
)
from fastpoly.cover.portfolio.method import Method, Role, Stage, start
from fastpoly.cover.portfolio.optimizers import branching, knapsack, probing, scanning, splitting
from fastpoly.cover.portfolio.scheduler import Scheduler, Subsolver
from fastpoly.cover.steps import RUSH, Found, Steps

FIND, LIST, BACKBONE, OPTIMIZE = Role
OPENED, PRESOLVED, SCALED = Stage.OPENED, Stage.PRESOLVED, Stage.SCALED


def _is_full(context: Context) -> bool:
    return not context.is_lean


def _is_general(context: Context) -> bool:
    """Whether its owner knows nothing of its structure."""
    return not context.orders and _is_full(context)


def _is_whole_model(context: Context) -> bool:
    """Whether the model states the whole problem."""
    return not context.regions


def _may_walk(context: Context) -> bool:
    """It heeds no seed, so it must not be what finds the first solution for one."""
    return context.seed is None or context.goal.latest is not None


def _is_small(context: Context) -> bool:
    return context.model.n_primary <= tuning.MOST_WALKED


def _is_small_and_seeded(context: Context) -> bool:
    return context.seed is not None and _is_full(context) and _is_small(context)


def _is_large_and_seeded(context: Context) -> bool:
    return context.seed is not None and _is_full(context) and not _is_small(context)


def _after_variety(context: Context) -> float:
    """With a seed, the methods whose solutions vary most go first."""
    dives = _is_small_and_seeded(context) + tuning.NARROW_BEAMS * _is_large_and_seeded(context)
    return dives * dive_steps(context.model)


def _before_restarts(context: Context) -> float:
    return _after_variety(context) + backtracking.restarts_cost(context) / tuning.RESTARTS_SHARE


def _before_own_methods(context: Context) -> float:
    """Their solutions repeat themselves, so a seed holds them back."""
    return _after_variety(context) + tuning.VARIETY_STEPS * context.model.n_primary * (
        context.seed is not None
    )


def _passes(number: float) -> Callable[[Context], float]:
    """The steps of so many passes over the model."""
    return lambda context: number * context.model.n_entries


def _before_resolving(context: Context) -> float:
    """Complete searches end most problems within so many steps."""
    return min(100 * context.model.n_entries, tuning.RESOLVING_DELAY)


def _walk_share(context: Context) -> float:
    return 0.8 if context.is_lean else 0.2 if context.points and not _is_small(context) else 0.5


def _learning_share(context: Context) -> float:
    return 3 if not context.orders else 0.3 if repairing.has_slack(context) else 0.6


def _target_share(context: Context) -> float:
    """It suits the boards that local repair does, and covers of which nothing is known."""
    return 2 if repairing.has_slack(context) else 0.1 if context.points else 1


def _belief_share(context: Context) -> float:
    return 5 if context.has_short_options and context.model.n_primary == context.model.n_items else 1


def _own_methods(context: Context) -> Steps[list[Subsolver[Cover]]]:
    yield 0
    return list(context.own_methods(context)) if context.own_methods else []


# fmt: off
TABLE: tuple[Method[Context], ...] = (
    # One solution
    Method("matching", FIND, presolving.match, applies=presolving.is_bipartite, is_alone=True),
    Method("short count", FIND, counting.open_with_count, 0.3, counting.is_short, prepares=True),
    Method("random walk", FIND, backtracking.random_walk, RUSH, _is_small_and_seeded),
    Method("perturbation", FIND, perturbing.perturb_plain_solution, RUSH, _is_large_and_seeded, prepares=True),
    Method("narrow beam", FIND, beams.narrow_beams, RUSH, _is_large_and_seeded, OPENED),
    Method("fallback", FIND, perturbing.fall_back, 1, lambda context: context.fallback, OPENED,
           delay=lambda _: tuning.VARIED_STEPS / RUSH),
    Method("restarts", FIND, backtracking.restart, tuning.RESTARTS_SHARE, _is_full, OPENED, delay=_before_restarts),
    Method("presolve", FIND, presolving.presolve_and_split, 4, needs=OPENED, prepares=True, delay=_after_variety),
    Method("own methods", FIND, _own_methods, RUSH, _is_full, OPENED, delay=_before_own_methods),
    Method("count", FIND, counting.refute, tuning.COUNT_SHARE, counting.may_refute, OPENED,
           delay=counting.before_refuting),
    Method("scaling", FIND, presolving.scale, 4, needs=PRESOLVED, prepares=True),
    Method("backtracking", FIND, backtracking.search, _walk_share, needs=PRESOLVED, delay=_passes(2)),
    Method("modular colouring", FIND, presolving.color_modulo, 0.5, needs=PRESOLVED, delay=_passes(8)),
    Method("CDCL", FIND, learning.learn, _learning_share, _is_full, PRESOLVED, delay=_passes(2)),
    Method("CDCL by target phases", FIND, learning.learn_by_targets, _target_share, _is_full, PRESOLVED,
           delay=_passes(2)),
    Method("CDCL by beliefs", FIND, learning.learn_by_beliefs, _belief_share, _is_general, PRESOLVED,
           delay=_passes(8)),
    Method("symmetry breaking", FIND, symmetry_breaking.learn_without_symmetry, 8,
           lambda context: _is_general(context) and not context.model.n_colors, PRESOLVED, delay=_passes(16)),
    Method("local repair", FIND, repairing.build, repairing.share, repairing.suits, PRESOLVED),
    Method("beam", FIND, beams.widening_beams, lambda context: 3 if context.orders else 2, needs=SCALED),
    Method("weighted colouring", FIND, presolving.scale_on, 0.5, lambda context: context.weighing, SCALED),
    # Further solutions, and what they all share
    Method("backtracking", LIST | BACKBONE, backtracking.list_all, applies=_may_walk),
    Method("CDCL", LIST, learning.list_all, lambda context: 8 if context.regions else 2, delay=_passes(2)),
    Method("CDCL", BACKBONE, learning.test_candidates, 6),
    Method("perturbation", LIST | BACKBONE, perturbing.wander, 2, perturbing.suits),
    Method("forbidding options", LIST, resolving.list_others, delay=_before_resolving),
    Method("forbidding options", BACKBONE, resolving.test_candidates, 2, _is_whole_model,
           delay=_before_resolving),
    Method("count", LIST, counting.confirm, tuning.COUNT_SHARE, _is_whole_model,
           delay=lambda c: 2 * planning_cost(c.model)),
    # The cheapest solution
    Method("matching", OPTIMIZE, splitting.match, applies=splitting.is_bipartite, is_alone=True),
    Method("short branching", OPTIMIZE, branching.open_with_branching, applies=branching.is_small, prepares=True),
    Method("presolve", OPTIMIZE, splitting.presolve_and_split, 2.5, lambda c: c.goal.optimize, OPENED, prepares=True),
    Method("bound probing", OPTIMIZE, probing.probe_bound, 1, probing.may_probe, OPENED, delay=lambda _: 2_000_000),
    Method("scan layout", OPTIMIZE, scanning.lay_out_scans, math.inf, needs=PRESOLVED, prepares=True,
           delay=scanning.before_layout),
    Method("relaxation", OPTIMIZE, branching.relax, needs=PRESOLVED),
    Method("branch and bound", OPTIMIZE, branching.branch_and_bound, needs=PRESOLVED),
    Method("cuts", OPTIMIZE, branching.add_cuts, 2, needs=PRESOLVED, delay=lambda c: 200 * c.model.n_entries),
    Method("diving", OPTIMIZE, branching.dive, needs=PRESOLVED, delay=lambda c: 400 * c.model.n_entries),
    Method("beam", OPTIMIZE, scanning.beams, 0.5, scanning.has_scans, SCALED),
    Method("bounded DP", OPTIMIZE, scanning.bounded_dp, 1, scanning.has_scans, SCALED),
    Method("knapsack", OPTIMIZE, knapsack.by_knapsack, knapsack.share, scanning.has_scans, SCALED),
)
# fmt: on


def portfolio(role: Role, context: Context) -> Scheduler[Cover]:
    """The rows that serve this role, ready to run."""
    return Scheduler(start(TABLE, role, context._replace(find=find)))


def find(context: Context, most: float = math.inf) -> Steps[Found[Cover] | None]:
    """One solution of a subproblem, or a proof that it has none. None if that takes more than `most` steps."""
    return portfolio(FIND, context._replace(is_nested=True, goal=None)).turns(most)
