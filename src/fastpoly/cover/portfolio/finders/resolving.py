"""Further solutions from the whole portfolio for one, where no complete search gets anywhere."""

from itertools import count

from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.backtrack.walks import dive
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.goals import Backbone, Goal
from fastpoly.cover.steps import Found, Steps, discounted


def with_other_seeds(context: Context) -> Steps[Found[Cover]]:
    """Each seed that brings no news halves its share. With regions, this may also refute the relaxation."""
    goal: Goal = context.goal
    penalty = 1
    for seed in count(context.stream() + 1):
        found = yield from discounted(
            context.subproblem(context._replace(seed=seed, regions=())), 1 / penalty
        )
        if found and found.solution is None:
            break
        is_news = found and found.solution and goal.offer(filter(context.accepts, [found.solution]))
        penalty = 1 if is_news else min(2 * penalty, 1 << 30)
        yield penalty * context.model.n_entries
    return Found(None)


def without_each_candidate(context: Context) -> Steps[None]:
    goal: Backbone = context.goal
    model = context.model
    while goal.candidates:
        option = min(goal.candidates)
        others = [*range(option), *range(option + 1, model.n_options)]
        part = Context(model.select(others), context.orders, None, context.points, memory=context.memory)
        yield 20 * model.n_entries
        found = (yield from dive(part.model)) or (yield from context.subproblem(part))
        assert found, "some methods never give up"
        if found.solution is None:
            goal.prove([option])
        else:
            goal.offer([tuple(map(others.__getitem__, found.solution))])
