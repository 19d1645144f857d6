"""The support of a model: the options that some solution holds. Where solutions are few, that leaves little."""

from fastpoly.cover.kernels.cdcl import CoverLearner
from fastpoly.cover.model import Model
from fastpoly.cover.steps import Steps, efforts


def support(
    model: Model, most_options: int, most_steps: float, is_hasty: bool = False
) -> Steps[list[int] | None]:
    """By incremental CDCL, each solution of which must hold a new option. None if it passes one of the limits.

    If hasty, also if a solution comes without any conflict, since there are then likely to be very many.
    """
    learner, unseen, charged = CoverLearner(model), set(range(model.n_options)), 0
    spent, turns = 0, efforts()
    while unseen and not learner.finished:
        if spent > most_steps or model.n_options - len(unseen) > most_options:
            return None
        steps = 0
        for cover in learner.find(next(turns), 1):
            if is_hasty and not learner.conflicts:
                return None
            unseen.difference_update(cover)
            learner.follow(cover)
            learner.assume(())
            learner.require([option + 1 for option in sorted(unseen)])
            steps = 20 * len(unseen)
        steps, charged = steps + learner.work - charged, learner.work
        spent += steps
        yield steps
    used = [option for option in range(model.n_options) if option not in unseen]
    return used if len(used) <= most_options else None
