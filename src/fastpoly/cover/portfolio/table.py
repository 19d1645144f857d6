"""The attempts at one solution of a model, with the share of each and when it joins."""

from __future__ import annotations

import math
from itertools import islice

from fastpoly.cover.count.jobs import discover_orders, general_engine, walker
from fastpoly.cover.kernels.backtrack.priorities import Priorities
from fastpoly.cover.kernels.backtrack.turns import Cover, dive_steps
from fastpoly.cover.kernels.backtrack.walks import dive, walk
from fastpoly.cover.kernels.cdcl import CoverLearner
from fastpoly.cover.kernels.local.perturbation import Perturbation
from fastpoly.cover.kernels.matching.bipartite import BipartiteMatching
from fastpoly.cover.portfolio import options as constants
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.finders.beams import Beams, narrowest
from fastpoly.cover.portfolio.finders.restarts import restarts, spread_options
from fastpoly.cover.presolve import proofs
from fastpoly.cover.steps import (
    Attempt,
    Entrant,
    Found,
    Steps,
    efforts,
    hurried,
    interleave,
    to_the_end,
    translated,
)


def entrants(context: Context) -> list[Entrant[Cover]]:
    matching = BipartiteMatching(context.model, context.stream())
    if matching.suits:
        return [Entrant("a matching", _match(matching), constants.PREPARING_SHARE)]
    if context.is_lean:
        return [Entrant("a sealed item", _prepare(context), constants.PREPARING_SHARE)]
    if context.seed is None:  # a first walk has had its turn
        return _field(context)
    # A random walk gives most variety, but fills only a small problem.
    if context.model.n_primary <= constants.MOST_WALKED:
        first = Entrant("a random walk", restarts(context.model, context.stream(), 1), constants.RUSH)
        return [first, *_field(context, dive_steps(context.model))]
    return [Entrant("a stirred solution", _stir(context), constants.RUSH)]


def _field(context: Context, delay: float = 0) -> list[Entrant[Cover]]:
    """A seed asks for variety, of which the solutions of specialists have little, so it holds them back."""
    later = delay + (0 if context.seed is None else constants.VARIETY_STEPS * context.model.n_primary)
    specialists = context.specialists(context) if context.specialists else ()
    # Setting up restarts is one long turn, and on a large board they seldom do better than the first walk.
    is_large = context.points and dive_steps(context.model) > constants.LONGEST_HURRIED_DIVE
    setting_up = 4 * context.model.n_entries / constants.RESTARTS_SHARE if is_large else 0
    return [
        Entrant("restarts", _restart(context), constants.RESTARTS_SHARE, delay + setting_up),
        Entrant("a sealed item", _prepare(context), constants.PREPARING_SHARE, delay),
        *(entrant._replace(delay=entrant.delay + later) for entrant in specialists),
    ]


def _stir(context: Context) -> Attempt[Cover]:
    """A plain solution, if stirring leaves little of it. Otherwise narrow beams get their chance to do better."""
    model = context.model
    found = None if any(model.data[4]) else (yield from _plain_solution(context))
    if found and not found.solution:
        return found
    beam = _beam(context, [0.0] * model.n_items, constants.NARROW_BEAMS)
    following = [Entrant("a narrow beam", beam, constants.RUSH)]
    if found and found.solution:
        stirring, size = Perturbation(model, found.solution, context.stream()), len(found.solution)
        for done in range(1, constants.MOST_STIRS + 1):
            stirring.patches = size // constants.STIR_OPTIONS + 1
            yield from to_the_end(stirring)
            # It ends early if it is well mixed, or if it is too slow to get there.
            if not constants.WELL_STIRRED < stirring.kept / size < 1 - done / constants.MOST_STIRS / 2:
                break
        if stirring.kept <= constants.MOST_KEPT * size:
            return Found(stirring.options())
        wait = constants.VARIED_STEPS / constants.RUSH
        following.append(Entrant("a stirred solution", _settle_for(stirring.options()), 1, wait))
    return [*following, *_field(context, constants.NARROW_BEAMS * dive_steps(model))]


def _settle_for(cover: Cover) -> Attempt[Cover]:
    yield 0
    return Found(cover)


def _plain_solution(context: Context) -> Steps[Found[Cover] | None]:
    """From a short walk, or from a short run of those specialists that can start at once."""
    if (found := (yield from dive(context.model))) or not context.specialists:
        return found
    ready = [entrant for entrant in context.specialists(context) if not entrant.delay]
    return (yield from interleave(ready, constants.PLAIN_STEPS * context.model.n_primary))


def _restart(context: Context) -> Attempt[Cover]:
    """The first few hurry where there may be many different pieces, whose awkward ones they soon learn."""
    model = context.model
    attempt = restarts(model, context.seed)
    pieces = model.n_items - (len(context.points()) if context.points else 0)
    if pieces < constants.MANY_PIECES or dive_steps(model) > constants.LONGEST_HURRIED_DIVE:
        return attempt
    return hurried(attempt, constants.HURRIED_DIVES * dive_steps(model))


def _match(matching: BipartiteMatching) -> Attempt[Cover]:
    yield from to_the_end(matching)
    return Found(None if matching.failed else matching.options())


def _prepare(context: Context) -> Attempt[Cover]:
    """Strike out what seals an item off, and leave the smaller model to the attempts that gain by that."""
    sealing = yield from proofs.strike(context.model)
    if sealing.starved >= 0:
        return Found(None)
    live = sealing.live() if sealing.struck else None
    if live is not None:
        context = context._replace(model=context.model.select(live))
        yield 2 * context.model.n_entries
    delay = 2 * context.model.n_entries
    share = constants.LEAN_WALK_SHARE if context.is_lean else constants.WALK_SHARE
    if context.points and not context.is_lean and context.model.n_primary > constants.MOST_WALKED:
        share = constants.LARGE_WALK_SHARE
    following = [
        Entrant("a weighted colouring", _weigh(context), constants.PREPARING_SHARE),
        Entrant("a walk", _walk(context), share, delay),
        Entrant(
            "a modular colouring", _color(context), constants.RESIDUE_SHARE, constants.RESIDUE_DELAY * delay
        ),
    ]
    if not context.is_lean:
        share = constants.LEARNING_SHARE if context.orders else constants.GENERAL_LEARNING_SHARE
        following.append(Entrant("clause learning", _learn(context), share, delay))
    return (
        following
        if live is None
        else translated(following, lambda cover: tuple(map(live.__getitem__, cover)))
    )


def _weigh(context: Context) -> Attempt[Cover]:
    weighing = proofs.Weighing(context.model)
    if (
        yield from weighing.run(
            proofs.rounds_within(context.model, constants.FIRST_WEIGHING, constants.FIRST_ROUNDS)
        )
    ):
        return Found(None)
    beam = Entrant("a beam", _beam(context, weighing.weights), constants.BEAM_SHARE)
    return [beam, Entrant("a weighted colouring", _weigh_on(weighing), constants.WEIGHING_SHARE)]


def _weigh_on(weighing: proofs.Weighing) -> Attempt[Cover]:
    return Found(None) if (yield from weighing.run(constants.MOST_ROUNDS)) else []


def _color(context: Context) -> Attempt[Cover]:
    return Found(None) if (yield from proofs.modular_coloring(context.model)) else []


def _beam(context: Context, weights: list[float], most: float = math.inf) -> Attempt[Cover]:
    model, stations = context.model, None
    if model.n_colors:
        return []
    if context.orders is not None:
        stations = yield from narrowest(model, islice(context.orders(), 1))
    if stations is None:
        yield constants.LAYOUT_STEPS * model.n_items * min(model.n_items, 1024)
        stations = yield from narrowest(model, discover_orders(model))
    if stations is None:
        return []
    return (yield from Beams(context, stations, weights).search(most))


def _walk(context: Context) -> Attempt[Cover]:
    model, engine = context.model, general_engine(context.model)
    if context.seed is None:
        return Found((yield from walk(walker(model, engine))))
    options = Priorities(model, context.stream()).order()
    yield 4 * model.n_entries + 30 * model.n_options
    cover = yield from walk(walker(model.select(options), engine, in_order=True))
    return Found(None if cover is None else tuple(sorted(map(options.__getitem__, cover))))


def _learn(context: Context) -> Attempt[Cover]:
    """Probing goes on, and hurries, for as long as it settles many options. Otherwise it gets ever rarer turns."""
    learner, charged = CoverLearner(context.model, context.stream()), 0
    learner.probe_in_order(spread_options(context.model)[1])
    yield 10 * context.model.n_entries
    wait, pause, credit = 0, 0, 0.0
    for effort in efforts():
        before = learner.settled
        cover = learner.find(int(effort / constants.LEARNING_RATE), probing=not wait)
        steps, charged = float(learner.work - charged) * constants.LEARNING_RATE, learner.work
        if cover is not None or learner.finished:
            break
        earned = (learner.settled - before) * constants.STEPS_PER_FACT
        credit = max(min(credit + earned, constants.MOST_CREDIT) - steps, 0)
        if wait:
            wait -= 1
        elif credit:
            pause, steps = 0, steps / (4 * constants.RUSH)
        else:
            wait, pause = pause, min(2 * pause + 1, constants.LONGEST_PAUSE)
        yield steps
    return Found(cover)
