"""A walker in an attempt."""

import math

from fastpoly._core.walker import Walker
from fastpoly.cover.count.jobs import general_engine, walker
from fastpoly.cover.kernels.backtrack.turns import Cover, dive_steps
from fastpoly.cover.model import Model
from fastpoly.cover.steps import Found, Steps, efforts


def dive(model: Model) -> Steps[Found[Cover] | None]:
    """A short plain search, which settles most easy problems. None if it does not."""
    search = walker(model, general_engine(model))
    cover = yield from walk(search, dive_steps(model))
    return Found(cover) if cover is not None or search.finished else None


def walk(search: Walker, most: float = math.inf) -> Steps[Cover | None]:
    """Its next solution; None if it finishes, or takes `most` steps, without one."""
    for effort in efforts():
        before = search.tree.work
        found = search.find(int(min(effort, most)), 1)
        most -= (spent := search.tree.work - before)
        if found or search.finished or most <= 0:
            break
        yield spent
    if not found:
        yield spent
    return found[0] if found else None
