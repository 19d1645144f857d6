"""Bound probing: the model's owner is asked for a cover that just meets the lower bound."""

from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.optimizers.goal import Optimization
from fastpoly.cover.portfolio.optimizers.tuning import TURN
from fastpoly.cover.steps import Steps

_LEAST_MEMORY = 256 << 20  # not every method that a probe starts can be held to a budget


def may_probe(context: Context) -> bool:
    return context.goal.probe is not None and context.memory >= _LEAST_MEMORY


def probe_bound(context: Context) -> Steps[None]:
    """Its share falls as the gap grows, since a lower bound far below the incumbent is seldom met."""
    goal: Optimization = context.goal
    incumbent = goal.incumbent
    assert goal.probe
    while True:
        bound = incumbent.bound
        search = goal.probe(context.memory // 16, bound)
        try:
            while incumbent.bound == bound:
                yield next(search) * min(incumbent.gap / 2, 4)
        except StopIteration as stop:
            if (found := stop.value) is None:
                return
            if found.solution is None:
                incumbent.rule_out_bound(found.method or "a short proof")
            else:
                incumbent.offer(found.solution, found.method)
            yield TURN
