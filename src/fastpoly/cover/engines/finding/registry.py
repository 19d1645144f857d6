"""The attempts at one solution of a model, with the share of each and when it joins."""

from __future__ import annotations

import math
from itertools import islice

from fastpoly.cover.engines.backtrack.priorities import Priorities
from fastpoly.cover.engines.backtrack.restarts import restarts, spread_options
from fastpoly.cover.engines.finding import proofs
from fastpoly.cover.engines.finding.attempts import (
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
from fastpoly.cover.engines.finding.beams import Beams, narrowest
from fastpoly.cover.engines.finding.matching import Matching
from fastpoly.cover.engines.finding.quest import Quest
from fastpoly.cover.engines.finding.stirring import Stirring
from fastpoly.cover.engines.finding.walking import dive, walk
from fastpoly.cover.engines.jobs import discover_orders, general_engine, walker
from fastpoly.cover.engines.learning.learner import CoverLearner
from fastpoly.cover.engines.turns import Cover, dive_steps
from fastpoly.cover.planning import constants


def entrants(quest: Quest) -> list[Entrant[Cover]]:
    matching = Matching(quest.model, quest.stream())
    if matching.suits:
        return [Entrant("a matching", _match(matching), constants.PREPARING_SHARE)]
    if quest.is_lean:
        return [Entrant("a sealed item", _prepare(quest), constants.PREPARING_SHARE)]
    if quest.seed is None:  # a first walk has had its turn
        return _field(quest)
    # A random walk gives most variety, but fills only a small problem.
    if quest.model.n_primary <= constants.MOST_WALKED:
        first = Entrant("a random walk", restarts(quest.model, quest.stream(), 1), constants.RUSH)
        return [first, *_field(quest, dive_steps(quest.model))]
    return [Entrant("a stirred solution", _stir(quest), constants.RUSH)]


def _field(quest: Quest, delay: float = 0) -> list[Entrant[Cover]]:
    """A seed asks for variety, of which the solutions of specialists have little, so it holds them back."""
    later = delay + (0 if quest.seed is None else constants.VARIETY_STEPS * quest.model.n_primary)
    specialists = quest.specialists(quest) if quest.specialists else ()
    # Setting up restarts is one long turn, and on a large board they seldom do better than the first walk.
    is_large = quest.points and dive_steps(quest.model) > constants.LONGEST_HURRIED_DIVE
    setting_up = 4 * quest.model.n_entries / constants.RESTARTS_SHARE if is_large else 0
    return [
        Entrant("restarts", _restart(quest), constants.RESTARTS_SHARE, delay + setting_up),
        Entrant("a sealed item", _prepare(quest), constants.PREPARING_SHARE, delay),
        *(entrant._replace(delay=entrant.delay + later) for entrant in specialists),
    ]


def _stir(quest: Quest) -> Attempt[Cover]:
    """A plain solution, if stirring leaves little of it. Otherwise narrow beams get their chance to do better."""
    model = quest.model
    found = None if any(model.data[4]) else (yield from _plain_solution(quest))
    if found and not found.solution:
        return found
    beam = _beam(quest, [0.0] * model.n_items, constants.NARROW_BEAMS)
    following = [Entrant("a narrow beam", beam, constants.RUSH)]
    if found and found.solution:
        stirring, size = Stirring(model, found.solution, quest.stream()), len(found.solution)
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
    return [*following, *_field(quest, constants.NARROW_BEAMS * dive_steps(model))]


def _settle_for(cover: Cover) -> Attempt[Cover]:
    yield 0
    return Found(cover)


def _plain_solution(quest: Quest) -> Steps[Found[Cover] | None]:
    """From a short walk, or from a short run of those specialists that can start at once."""
    if (found := (yield from dive(quest.model))) or not quest.specialists:
        return found
    ready = [entrant for entrant in quest.specialists(quest) if not entrant.delay]
    return (yield from interleave(ready, constants.PLAIN_STEPS * quest.model.n_primary))


def _restart(quest: Quest) -> Attempt[Cover]:
    """The first few hurry where there may be many different pieces, whose awkward ones they soon learn."""
    model = quest.model
    attempt = restarts(model, quest.seed)
    pieces = model.n_items - (len(quest.points()) if quest.points else 0)
    if pieces < constants.MANY_PIECES or dive_steps(model) > constants.LONGEST_HURRIED_DIVE:
        return attempt
    return hurried(attempt, constants.HURRIED_DIVES * dive_steps(model))


def _match(matching: Matching) -> Attempt[Cover]:
    yield from to_the_end(matching)
    return Found(None if matching.failed else matching.options())


def _prepare(quest: Quest) -> Attempt[Cover]:
    """Strike out what seals an item off, and leave the smaller model to the attempts that gain by that."""
    sealing = yield from proofs.strike(quest.model)
    if sealing.starved >= 0:
        return Found(None)
    live = sealing.live() if sealing.struck else None
    if live is not None:
        quest = quest._replace(model=quest.model.select(live))
        yield 2 * quest.model.n_entries
    delay = 2 * quest.model.n_entries
    share = constants.LEAN_WALK_SHARE if quest.is_lean else constants.WALK_SHARE
    if quest.points and not quest.is_lean and quest.model.n_primary > constants.MOST_WALKED:
        share = constants.LARGE_WALK_SHARE
    following = [
        Entrant("a weighted colouring", _weigh(quest), constants.PREPARING_SHARE),
        Entrant("a walk", _walk(quest), share, delay),
        Entrant(
            "a modular colouring", _color(quest), constants.RESIDUE_SHARE, constants.RESIDUE_DELAY * delay
        ),
    ]
    if not quest.is_lean:
        share = constants.LEARNING_SHARE if quest.orders else constants.GENERAL_LEARNING_SHARE
        following.append(Entrant("clause learning", _learn(quest), share, delay))
    return (
        following
        if live is None
        else translated(following, lambda cover: tuple(map(live.__getitem__, cover)))
    )


def _weigh(quest: Quest) -> Attempt[Cover]:
    weighing = proofs.Weighing(quest.model)
    if (
        yield from weighing.run(
            proofs.rounds_within(quest.model, constants.FIRST_WEIGHING, constants.FIRST_ROUNDS)
        )
    ):
        return Found(None)
    beam = Entrant("a beam", _beam(quest, weighing.weights), constants.BEAM_SHARE)
    return [beam, Entrant("a weighted colouring", _weigh_on(weighing), constants.WEIGHING_SHARE)]


def _weigh_on(weighing: proofs.Weighing) -> Attempt[Cover]:
    return Found(None) if (yield from weighing.run(constants.MOST_ROUNDS)) else []


def _color(quest: Quest) -> Attempt[Cover]:
    return Found(None) if (yield from proofs.modular_coloring(quest.model)) else []


def _beam(quest: Quest, weights: list[float], most: float = math.inf) -> Attempt[Cover]:
    model, stations = quest.model, None
    if model.n_colors:
        return []
    if quest.orders is not None:
        stations = yield from narrowest(model, islice(quest.orders(), 1))
    if stations is None:
        yield constants.LAYOUT_STEPS * model.n_items * min(model.n_items, 1024)
        stations = yield from narrowest(model, discover_orders(model))
    if stations is None:
        return []
    return (yield from Beams(quest, stations, weights).search(most))


def _walk(quest: Quest) -> Attempt[Cover]:
    model, engine = quest.model, general_engine(quest.model)
    if quest.seed is None:
        return Found((yield from walk(walker(model, engine))))
    options = Priorities(model, quest.stream()).order()
    yield 4 * model.n_entries + 30 * model.n_options
    cover = yield from walk(walker(model.select(options), engine, in_order=True))
    return Found(None if cover is None else tuple(sorted(map(options.__getitem__, cover))))


def _learn(quest: Quest) -> Attempt[Cover]:
    """Probing goes on, and hurries, for as long as it settles many options. Otherwise it gets ever rarer turns."""
    learner, charged = CoverLearner(quest.model, quest.stream()), 0
    learner.probe_in_order(spread_options(quest.model)[1])
    yield 10 * quest.model.n_entries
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
