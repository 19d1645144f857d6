"""Further solutions where no complete search gets anywhere: the portfolio for one, with some options forbidden."""

import math
from collections.abc import Collection
from itertools import filterfalse
from random import Random

from fastpoly.cover.aliases import Cover
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.goals import Backbone, Goal
from fastpoly.cover.steps import Found, Steps, discounted

_PASSES = 2_000  # over the model: the steps of the first search that may be given up


def list_others(context: Context) -> Steps[Found[Cover]]:
    """Forbid part of the latest solution. Each search that brings no news halves that part, and this share.

    It ignores regions, so before any solution is known it may refute their relaxation.
    """
    goal: Goal = context.goal
    rng, latest = Random(context.stream()), goal.latest or ()
    misses = 0
    while True:
        forbidden = rng.sample(latest, min((len(latest) >> 3 + misses) + 1, len(latest)))
        most = _PASSES * context.model.n_entries << misses if forbidden else math.inf
        found = yield from discounted(_without(context, forbidden, most), 0.5**misses)
        if found and found.solution is None and not forbidden:
            return found
        covers = [found.solution] if found and found.solution is not None else []
        misses = 0 if goal.offer(filter(context.accepts, covers)) else min(misses + 1, 30)
        latest = goal.latest or (covers[0] if covers else latest)


def test_candidates(context: Context) -> Steps[None]:
    """Forbid all the candidates, and fewer after each failure. Only the refutation of a single one proves it."""
    goal: Backbone = context.goal
    size = len(goal.candidates)
    while chunk := sorted(goal.candidates)[:size]:
        found = yield from _without(
            context, chunk, _PASSES * context.model.n_entries if chunk[1:] else math.inf
        )
        if found and found.solution is not None:
            goal.offer([found.solution])
        elif chunk[1:]:
            size = len(chunk) // 8 + 1
        else:
            goal.prove(chunk)


def _without(context: Context, forbidden: Collection[int], most: float) -> Steps[Found[Cover] | None]:
    model = context.model
    others = list(filterfalse(set(forbidden).__contains__, range(model.n_options)))
    seed = sum(forbidden)  # any will do, for a solution that has little in common with the known ones
    part = Context(model.select(others), context.orders, seed, context.points, memory=context.memory)
    yield 5 * model.n_entries + 30 * model.n_options
    found = yield from context.subproblem(part, most)
    return Found(tuple(map(others.__getitem__, found.solution))) if found and found.solution else found
