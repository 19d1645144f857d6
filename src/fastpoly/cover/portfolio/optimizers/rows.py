"""The rows of the table of methods that seek the cheapest cover."""

import math

from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.method import Method, Role, Stage
from fastpoly.cover.portfolio.optimizers import branching, knapsack, probing, scanning, splitting

OPTIMIZE = Role.OPTIMIZE
OPENED, PRESOLVED, SCALED = Stage.OPENED, Stage.PRESOLVED, Stage.SCALED

# fmt: off
ROWS: tuple[Method[Context], ...] = (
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
