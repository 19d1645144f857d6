"""The backbone of a model: the options that every solution holds.

1. The options of one solution are the candidates.
2. Presolve proves some, and splits the model into components.
3. A short listing settles a small component. In a larger one the rows of portfolio/table.py for BACKBONE take
   turns: each other solution that they find rules candidates out, and they prove the rest.
"""

from collections.abc import Set

from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.backtrack.walks import dive_steps, general_engine, walker
from fastpoly.cover.portfolio import table
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.goals import Backbone
from fastpoly.cover.presolve.components import presolve
from fastpoly.cover.steps import run_through
from fastpoly.search import SearchControl

_SHORT_LIST, _SHORT_STEPS = 32, 100_000  # solutions, and steps


def backbone(context: Context, control: SearchControl, solution: Cover, candidates: Set[int]) -> list[int]:
    """Those of the candidates, which are options of this solution, that every solution holds."""
    if context.regions:  # they would tie the components together
        return _of_component(context, control, Backbone(solution, candidates))
    presolved = run_through(presolve(context.model), control)
    assert presolved, "presolve refutes no model that has a solution"
    if not presolved.is_worthwhile:
        return _of_component(context, control, Backbone(solution, candidates))
    proved, parts = [option for option in presolved.forced if option in candidates], presolved.components
    for done, (part, cover) in enumerate(zip(parts, presolved.project(solution), strict=True)):
        goal = Backbone(cover, [option for option in cover if part.options[option] in candidates])
        with control.part(done / len(parts), (done + 1) / len(parts)):
            proved += map(part.options.__getitem__, _of_component(context.of_component(part), control, goal))
    return proved


def _of_component(context: Context, control: SearchControl, goal: Backbone) -> list[int]:
    model, at_first = context.model, len(goal.candidates)
    control.poll()
    if at_first:
        lister = walker(model, general_engine(model))
        goal.offer(filter(context.accepts, lister.find(min(dive_steps(model), _SHORT_STEPS), _SHORT_LIST)))
        if not lister.finished:
            for _ in table.portfolio(table.BACKBONE, context._replace(goal=goal)).turns():
                if goal.is_reached:
                    break
                control.check(1 - len(goal.candidates) / at_first)
    return [*goal.proved, *goal.candidates]  # those that are left when a search has met every solution
