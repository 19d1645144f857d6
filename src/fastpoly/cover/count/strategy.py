"""How a model is counted. Samples and frequencies follow the same plan.

1. A planar matching is a determinant, and a short scan or walk ends an easy count.
2. Presolve. If that strikes much out or splits the model, each component starts again at 1.
3. A very narrow tree decomposition is used at once. A puzzle gets a short run of CDCL, as a stronger presolve.
4. Each engine estimates its steps. A long count is tried along a wider decomposition, and with more of CDCL.
5. The least estimate wins, perhaps cut into branches by symmetry.
"""

import math
from collections.abc import Sequence

from fastpoly import _log
from fastpoly.cover.aliases import Orders
from fastpoly.cover.count import tuning
from fastpoly.cover.count.jobs import Settled
from fastpoly.cover.count.planner import Planner, is_large
from fastpoly.cover.model import Model
from fastpoly.cover.presolve.components import Presolved, presolve
from fastpoly.cover.steps import run_through
from fastpoly.search import Job, SearchControl

_FEW_CHOICES = 8  # options for each item; with fewer, a short run of CDCL goes before any scan is laid out
_QUICK_STEPS = 500  # for each entry: of that run, and of a scan that is too short for presolve
_MOST_LEFT = 0.6  # of the options, after a strong reduction; CDCL stops once so many are in solutions


def plan_presolved(
    model: Model,
    orders: Orders,
    control: SearchControl,
    cores: float = 1,
    moves: Sequence[Sequence[int]] = (),
    is_component: bool = False,
) -> Job | Presolved:
    """The best job, or the components whose counts multiply. `cores` and `moves` are as for `plan_count`."""
    planner = Planner(model, orders() if orders else None, cores, control, moves)
    if is_component and model.n_options < tuning.LEAST_SCANNED_COMPONENT and (job := planner.short_walk()):
        return job
    if job := planner.determinant() or planner.short_count():
        return job
    is_puzzle = _has_few_choices(model)
    if not (is_puzzle or is_large(model)) and (job := planner.first_scan()):
        return job
    if found := planner.short_walk() if is_component else _by_presolve(planner):
        return found
    return (
        _by_narrow_tree(planner)
        or _by_support(
            planner, is_puzzle * min(_QUICK_STEPS * model.n_entries, tuning.LEAST_REFUTED), is_hasty=True
        )
        or planner.settled_by_probes()
        or _by_tree(planner)
        or _by_support(
            planner, 0 if planner.instance.states_repeat else planner.least_cost / tuning.LEARNING_SHARE
        )
        or planner.cheapest()
    )


def _has_few_choices(model: Model) -> bool:
    return model.n_entries < _FEW_CHOICES * model.n_items


def _by_presolve(planner: Planner) -> Settled | Presolved | None:
    """A scan avoids most of what a mild reduction strikes out, so only a long or irregular count takes one."""
    model, cost = planner.instance.model, planner.first_cost
    if cost < _QUICK_STEPS * model.n_entries and not planner.first_merge:
        return None
    if (presolved := run_through(presolve(model), planner.control)) is None:
        _log.debug("presolve shows that there is no solution")
        return Settled(0)
    parts = presolved.components
    is_strong = len(parts) != 1 or parts[0].model.n_options < _MOST_LEFT * model.n_options
    is_long = presolved.forced or _has_few_choices(model) or tuning.HOPELESS < cost < math.inf
    return _logged("presolve", presolved) if is_strong or (is_long and presolved.is_worthwhile) else None


def _by_narrow_tree(planner: Planner) -> Job | None:
    if (stations := planner.first_merge) is None or planner.first_cost < tuning.LEAST_WALK_RIVAL:
        return None
    from fastpoly.cover.count.trees import plan_narrow_tree

    return plan_narrow_tree(planner.instance, stations)


def _by_tree(planner: Planner) -> Job | None:
    instance = planner.instance
    # Where states repeat among many constraints, the samples of a survey die out, and its estimate is far too low.
    if planner.least_cost < tuning.LEAST_WALK_RIVAL and not instance.states_repeat:
        return None
    from fastpoly.cover.count.trees import plan_tree

    return plan_tree(instance, planner.least_cost, planner.best_engine().job(instance))


def _by_support(planner: Planner, steps: float, is_hasty: bool = False) -> Settled | Presolved | None:
    """Where a deep search has few solutions, CDCL finds which options they use."""
    model = planner.instance.model
    depth = min(model.n_items * model.n_options / (model.n_entries + 1), model.max_depth)
    if steps < tuning.SHORT_SEARCH or depth < tuning.LEAST_DEPTH:
        return None
    from fastpoly.cover.presolve.support import support

    limits = int(_MOST_LEFT * model.n_options), min(steps, tuning.LONGEST_RIVAL)
    if (used := run_through(support(model, *limits, is_hasty), planner.control)) is None:
        return None
    if (rest := run_through(presolve(model.select(used)), planner.control)) is None:
        return Settled(0)
    components = [
        part._replace(options=[used[option] for option in part.options]) for part in rest.components
    ]
    return _logged("CDCL", Presolved(model, [used[option] for option in rest.forced], components))


def _logged(name: str, presolved: Presolved) -> Presolved:
    left = sum(part.model.n_options for part in presolved.components)
    _log.debug(
        "%s leaves %d of %d options, in %d components",
        *(name, left, presolved.whole.n_options, len(presolved.components)),
    )
    return presolved
