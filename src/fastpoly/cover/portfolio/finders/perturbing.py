"""New solutions from an old one, by covering small neighbourhoods afresh at random."""

from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.backtrack.walks import dive
from fastpoly.cover.kernels.local.perturbation import Perturbation
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.goals import Goal
from fastpoly.cover.portfolio.method import Prepared
from fastpoly.cover.portfolio.scheduler import Scheduler
from fastpoly.cover.steps import Found, Steps, to_the_end

_OPTIONS_PER_MOVE = 4  # a round has one move for so many options of the solution
_MOST_ROUNDS = 8
_WELL_MIXED = 0.15  # the rounds end when this part of the first solution is left
_MOST_KEPT = 0.4  # they have failed if more is left after the last
_PLAIN_STEPS = 1_000  # for each primary item: the search by geometry for a solution to perturb


def suits(context: Context) -> bool:
    """The kernel knows no colours or weights."""
    return bool(context.model.n_items) and not any(context.model.data[4])


def perturb_plain_solution(context: Context) -> Steps[Found[Cover] | Prepared[Context]]:
    """For a seed: a plain solution, once little is left of it. If too much is, it is only a fallback."""
    found = (yield from _plain_solution(context)) if suits(context) else None
    if not found or not found.solution:
        return found or Prepared(context)
    cover, is_mixed = yield from mixed(context, found.solution)
    return Found(cover) if is_mixed else Prepared(context._replace(fallback=cover))


def mixed(context: Context, cover: Cover) -> Steps[tuple[Cover, bool]]:
    """What some rounds make of a solution, and whether little is left of it."""
    perturbation, size = Perturbation(context.model, cover, context.stream()), len(cover) or 1
    for done in range(1, _MOST_ROUNDS + 1):
        perturbation.patches = size // _OPTIONS_PER_MOVE + 1
        yield from to_the_end(perturbation)
        # It ends early if it is well mixed, or if it is too slow to get there.
        if not _WELL_MIXED < perturbation.kept / size < 1 - done / _MOST_ROUNDS / 2:
            break
    return perturbation.options(), perturbation.kept <= _MOST_KEPT * size


def fall_back(context: Context) -> Steps[Found[Cover]]:
    yield 0
    return Found(context.fallback)


def wander(context: Context) -> Steps[None]:
    """Offer a solution after each round, until two rounds running bring no news."""
    goal: Goal = context.goal
    if (first := goal.latest) is None:
        return
    perturbation, misses = Perturbation(context.model, first, context.stream() + 1), 0
    while misses < 2:
        before, perturbation.patches = perturbation.work, len(first) // _OPTIONS_PER_MOVE + 1
        while not perturbation.run(1 << 20):
            yield 1 << 20
            before += 1 << 20
        misses = 0 if goal.offer(filter(context.accepts, [perturbation.options()])) else misses + 1
        yield perturbation.work - before + context.model.n_options


def _plain_solution(context: Context) -> Steps[Found[Cover] | None]:
    """From a dive, or from a short run of those of the owner's methods that can start at once."""
    if (found := (yield from dive(context.model))) or not context.own_methods:
        return found
    ready = [subsolver for subsolver in context.own_methods(context) if not subsolver.delay]
    return (yield from Scheduler(ready).turns(_PLAIN_STEPS * context.model.n_primary))
