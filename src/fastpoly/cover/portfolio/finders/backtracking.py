"""Backtracking as a subsolver: one long search, many short ones, or a list of every solution."""

import math
from collections.abc import Callable
from itertools import count, islice
from random import Random

from fastpoly._core.walker import Walker
from fastpoly.cover.aliases import Cover
from fastpoly.cover.count.planner import choose
from fastpoly.cover.count.probes import Instance
from fastpoly.cover.kernels.backtrack.priorities import Priorities
from fastpoly.cover.kernels.backtrack.walks import dive_steps, general_engine, walk, walker
from fastpoly.cover.kernels.scan.orders import spread_options
from fastpoly.cover.model import Model
from fastpoly.cover.portfolio import tuning
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.costs import lay_out_cost, ordering_cost, planning_cost
from fastpoly.cover.portfolio.goals import Enumeration, Goal
from fastpoly.cover.steps import RUSH, Found, Steps, discounted, efforts
from fastpoly.search import Finder

_ORDERS_TRIED = 2  # of the owner's, in choosing an engine to list with
_LARGEST_BATCH = 256
_CHECK_STEPS = 500  # what testing a solution's regions costs
_HURRIED_DIVES = 16  # the first restarts hurry for so many dives' steps,
_LONGEST_HURRIED_DIVE = 5_000_000  # unless a dive is longer than this


def search(context: Context) -> Steps[Found[Cover]]:
    model, engine = context.model, general_engine(context.model)
    if context.seed is None:
        return Found((yield from walk(walker(model, engine))))
    options = Priorities(model, context.stream()).order()
    yield 4 * model.n_entries + 30 * model.n_options
    cover = yield from walk(walker(model.select(options), engine, in_order=True))
    return Found(None if cover is None else tuple(sorted(map(options.__getitem__, cover))))


def random_walk(context: Context) -> Steps[Found[Cover] | None]:
    """It gives most variety, but fills only a small problem."""
    return restarts(context.model, context.stream(), 1)


def restart(context: Context) -> Steps[Found[Cover] | None]:
    """The first few hurry where there may be many different pieces, whose awkward ones they soon learn."""
    model, steps = context.model, restarts(context.model, context.seed)
    pieces = model.n_items - (len(context.points()) if context.points else 0)
    if pieces < tuning.MANY_PIECES or context.has_short_options or dive_steps(model) > _LONGEST_HURRIED_DIVE:
        return steps
    return discounted(steps, 4 * RUSH, _HURRIED_DIVES * dive_steps(model))


def restarts_cost(context: Context) -> int:
    """Setting them up is one long turn, and on a large board they seldom do better than the first dive."""
    is_large = context.points and dive_steps(context.model) > _LONGEST_HURRIED_DIVE
    return 4 * context.model.n_entries if is_large else 0


def restarts(model: Model, seed: int | None, most: float = math.inf) -> Steps[Found[Cover] | None]:
    """The first search spreads from a corner, which fills large, loose problems whatever their input order.

    Each later one tries first the options of the items that earlier searches were left with, as in squeaky wheel
    optimisation (Joslin and Clements, 1999). In a tiling those are the awkward pieces, which then go in while
    there is still room for them.
    """
    engine = general_engine(model)
    model, options = spread_options(model)
    priorities = Priorities(model, 0 if seed is None else Random(seed).getrandbits(64))
    yield 4 * model.n_entries
    if seed is not None:
        options = priorities.order()
    for number in count(1):
        search = walker(model.select(options), engine, in_order=True)
        yield 4 * model.n_entries + 30 * model.n_options
        # Every second search is twice as long, every fourth four times, and so on.
        cover = yield from walk(search, dive_steps(model) * (number & -number))
        if cover is not None or search.finished:
            break
        if number == most:
            return None
        priorities.blame([options[option] for option in search.deepest()])
        options = priorities.order()
    return Found(None if cover is None else tuple(sorted(options[option] for option in cover)))


def best_lister(context: Context, opener: Walker | None = None) -> Walker:
    """The opener to go on with, or a walker to start afresh."""
    model = context.model
    case = Instance(model, context.orders and islice(context.orders(), _ORDERS_TRIED))
    case.walk_margin = 1  # a walk that is under way need not look cheaper, just no worse
    if opener is None:
        opener = walker(model, general_engine(model))
        opener.run(dive_steps(model))
        case.walk, opener = opener, walker(model, general_engine(model))
    else:
        case.walk = opener
    make = choose(case, listing=True).lister
    assert make, "only an engine that lists may bid for that"
    return opener if (lister := make(case)) is case.walk else lister


def list_all(context: Context) -> Steps[Found[Cover]]:
    """Choosing the engine is one long turn, so it waits for as long, unless the opener has shown promise."""
    goal: Goal = context.goal
    if goal.opener is None:
        model = context.model
        yield planning_cost(model) + (
            lay_out_cost(model, model.n_items) if context.orders else ordering_cost(model)
        )
    lister = best_lister(context, goal.opener)
    return (yield from exhaust(context, lister, lambda: lister.tree.work, math.inf))


def exhaust(
    context: Context, finder: Finder[Cover], work: Callable[[], int], rush: float, rate: int = 1
) -> Steps[Found[Cover]]:
    """Offer all that a complete search finds. News gives it `rush` times its share, until its steps double."""
    goal: Goal = context.goal
    batch, found, hurries_until = 1, 0, 0
    for effort in efforts():
        before = work()
        covers = finder.find(effort // rate, batch)
        steps, batch = (work() - before) * rate, min(batch + len(covers), _LARGEST_BATCH)
        if context.regions:
            steps, covers = steps + _CHECK_STEPS * len(covers), list(filter(context.accepts, covers))
        # A search that lags behind another finds only repeats, and yet may be the faster.
        if goal.offer(covers) or (covers and isinstance(goal, Enumeration)):
            hurries_until = 2 * work()
        if finder.finished:
            break
        goal.steps += steps
        if found := found + len(covers):
            goal.yields[finder] = found / (work() * rate + 1)
        yield steps / rush if work() < hurries_until else steps
    return Found(None)
