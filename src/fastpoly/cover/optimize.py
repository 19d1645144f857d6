"""The cheapest cover of a model, for `maximize` and `minimize`.

1. Any cover is the first incumbent. Then the rows of portfolio/table.py for OPTIMIZE take turns, until the
   incumbent meets the lower bound.
2. A matching settles a bipartite graph alone.
3. Presolve drops dominated options and splits the model. The optima of its components add up.
4. The relaxation gives duals. Cuts, diving and branching build on it, and so do the beam and the bounded DP where
   the model can be scanned.

Turns are measured in steps, so the result depends on the model, the costs and the memory alone.
"""

from collections.abc import Callable

from fastpoly import _log
from fastpoly.cover.aliases import Cover
from fastpoly.cover.optimum import Optimum
from fastpoly.cover.portfolio import table
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.optimizers.goal import Optimization, Probe
from fastpoly.cover.portfolio.optimizers.incumbent import Incumbent
from fastpoly.cover.solve import checked, solve
from fastpoly.cover.steps import Steps, run_through
from fastpoly.errors import SearchTimeout
from fastpoly.search import SearchControl

_LEAST_MEMORY = 8 << 20


def optimize(
    context: Context,
    costs: list[int],
    control: SearchControl,
    report: Callable[[int | None, int], None],
    probe: Probe | None = None,
) -> Optimum[Cover] | None:
    """None if there is no cover. `report` is told the best cost and the lower bound whenever one of them changes."""
    first, first_gap = None, 0

    def announce(method: str) -> None:
        nonlocal first_gap
        cost = None if first is None else incumbent.cost
        _log.debug("%s: the best cost is %s, and none is below %s", method, cost, incumbent.bound)
        report(cost, incumbent.bound)
        first_gap = first_gap or (first is not None and incumbent.gap)
        if not incumbent.is_proved:
            control.check(1 - incumbent.gap / first_gap if first_gap else 0)

    incumbent = Incumbent(context.model, costs, announce)
    goal = Optimization(incumbent, control.poll, until_proved, probe, is_regular=context.orders is not None)
    context = context._replace(memory=max(context.memory, _LEAST_MEMORY))
    try:
        incumbent.raise_bound(goal.relaxation.lower_bound, "the first duals")
        with control.part(0, 0):
            first = solve(context, control)
        if first is None:
            return None
        incumbent.offer(first, "the first cover")
        run_through(until_proved(context._replace(goal=goal)), control)
    except SearchTimeout:
        if first is None:
            raise
    best = incumbent.best
    assert best is not None
    return Optimum(checked(context.model, best), incumbent.cost, incumbent.bound, incumbent.is_proved)


def until_proved(context: Context) -> Steps[None]:
    incumbent: Incumbent = context.goal.incumbent
    if not incumbent.is_proved:
        for steps in table.portfolio(table.OPTIMIZE, context).turns():
            if incumbent.is_proved:
                return
            yield steps
