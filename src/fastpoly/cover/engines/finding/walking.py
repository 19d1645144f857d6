"""A walker in an attempt."""

import math

from fastpoly._core.walker import Walker
from fastpoly.cover.engines.finding.attempts import Steps, efforts
from fastpoly.cover.engines.turns import Cover


def walk(walker: Walker, most: float = math.inf) -> Steps[Cover | None]:
    """Its next solution; None if it finishes, or takes `most` steps, without one."""
    for effort in efforts():
        before = walker.tree.work
        found = walker.find(int(min(effort, most)), 1)
        most -= (spent := walker.tree.work - before)
        if found or walker.finished or most <= 0:
            break
        yield spent
    if not found:
        yield spent
    return found[0] if found else None
