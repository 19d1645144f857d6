"""Conflict-driven clause learning as a subsolver."""

import math

from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.cdcl import CoverLearner
from fastpoly.cover.kernels.scan.orders import spread_options
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.finders.backtracking import exhaust
from fastpoly.cover.portfolio.goals import Backbone
from fastpoly.cover.steps import RUSH, Found, Steps, efforts

_RATE = 8  # what one step of the kernel is worth
_STEPS_PER_FACT = 50_000  # probing hurries while it settles an option for every so many steps
_MOST_CREDIT = 10_000_000  # steps for which it may hurry on its past results
_LONGEST_PAUSE = 15  # turns between two of probing


def learn(context: Context) -> Steps[Found[Cover]]:
    """Probing goes on, and hurries, for as long as it settles many options. Otherwise it gets ever rarer turns."""
    learner, charged = CoverLearner(context.model, context.stream()), 0
    learner.probe_in_order(spread_options(context.model)[1])
    yield 10 * context.model.n_entries
    wait, pause, credit = 0, 0, 0.0
    for effort in efforts():
        before = learner.settled
        learner.set_probing(not wait)
        found = learner.find(effort // _RATE, 1)
        steps, charged = float(learner.work - charged) * _RATE, learner.work
        if found or learner.finished:
            break
        earned = (learner.settled - before) * _STEPS_PER_FACT
        credit = max(min(credit + earned, _MOST_CREDIT) - steps, 0)
        if wait:
            wait -= 1
        elif credit:
            pause, steps = 0, steps / (4 * RUSH)
        else:
            wait, pause = pause, min(2 * pause + 1, _LONGEST_PAUSE)
        yield steps
    return Found(found[0] if found else None)


def learn_by_targets(context: Context) -> Steps[Found[Cover] | None]:
    learner = CoverLearner(context.model, context.stream())
    learner.follow(())
    return (yield from decide(learner))


def learn_by_beliefs(context: Context) -> Steps[Found[Cover] | None]:
    learner = CoverLearner(context.model, context.stream())
    learner.use_beliefs()
    return (yield from decide(learner))


def decide(learner: CoverLearner, most: float = math.inf) -> Steps[Found[Cover] | None]:
    """None if it takes more than `most` of the kernel's steps."""
    charged = 0
    for effort in efforts():
        found = learner.find(int(min(effort // _RATE, most - charged)), 1)
        yield (learner.work - charged) * _RATE
        if found or learner.finished or (charged := learner.work) >= most:
            break
    return Found(found[0] if found else None) if found or learner.finished else None


def list_all(context: Context) -> Steps[Found[Cover]]:
    """If a solution is known, it looks for others near that one first."""
    learner = CoverLearner(context.model, context.stream(), regions=context.regions)
    if context.goal.latest is not None:
        learner.follow(context.goal.latest)
    return (yield from exhaust(context, learner, lambda: learner.work, 4, _RATE))


def test_candidates(context: Context) -> Steps[None]:
    """One incremental solver assumes in turn that each candidate is absent (Janota, Lynce and Marques-Silva, 2015)."""
    goal: Backbone = context.goal
    learner, charged = CoverLearner(context.model, regions=context.regions), 0
    learner.follow(goal.latest or ())
    for option in sorted(goal.candidates):
        learner.assume([-1 - option])
        for effort in efforts():
            if option not in goal.candidates:
                break
            goal.offer(found := learner.find(effort // _RATE, 1))
            if learner.finished and not found:
                goal.prove([option])
                learner.require([1 + option])
            yield (learner.work - charged) * _RATE
            charged = learner.work
