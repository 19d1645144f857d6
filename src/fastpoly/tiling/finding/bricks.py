"""Tilings whose pieces and board are all rectangles."""

import math
from itertools import count
from random import Random

from fastpoly._core.walker import Walker
from fastpoly.cover.kernels.backtrack.walks import walk
from fastpoly.cover.portfolio.scheduler import Scheduler, Subsolver
from fastpoly.cover.steps import Found, Steps
from fastpoly.tiling.finding import tuning
from fastpoly.tiling.finding.frames import Frame, frame_of, sides_of
from fastpoly.tiling.finding.valleys import Valleys
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.solution import Placement

_MOST_LEDGES = 1 << 23  # in the skylines of all depths together


def suits(numbering: Numbering) -> bool:
    statement = numbering.statement
    if (
        not statement.is_plain
        or numbering.dimensions != 2
        or numbering.area != frame_of(statement.board).size
    ):
        return False
    depth = min(sum(high for _, high in numbering.bounds), numbering.area)
    return (
        all(math.prod(sides_of(kind.forms[0], 2)) == kind.size for kind in statement.kinds)
        and depth * (frame_of(statement.board).sides[1] + 2 * len(numbering.kinds)) < _MOST_LEDGES
        and numbering.area * len(numbering.kinds) < 1 << 29
    )


def fill_valleys(numbering: Numbering, seed: int | None) -> Steps[Found[list[Placement]] | None]:
    """One search goes on to the end, with the large pieces first. Short ones with other beginnings run beside it."""
    searches = [Subsolver("", _restart(numbering, Random(seed or 0)))]
    if seed is None:
        searches.insert(0, Subsolver("", _search(numbering, 0, math.inf)))
    return Scheduler(searches).turns()


def _restart(numbering: Numbering, random: Random) -> Steps[Found[list[Placement]] | None]:
    for number in count(1):
        steps = tuning.VALLEY_STEPS * (number & -number)
        if outcome := (yield from _search(numbering, random.getrandbits(64) | 1, steps)):
            break
    return outcome


def _search(numbering: Numbering, seed: int, most: float) -> Steps[Found[list[Placement]] | None]:
    statement = numbering.statement
    (top, left), (rows, cols) = frame_of(statement.board)
    kinds = [
        *statement.kinds,
        *numbering.kinds[len(statement.kinds) :],
    ]  # as they lie, and then the empty cell
    order = sorted(range(len(kinds)), key=lambda kind: -kinds[kind].size)
    bricks = [(kind, sides_of(form, 2)) for kind in order for form in kinds[kind].forms]
    stock = [(*numbering.bounds[kind], [(a, b) for own, (a, b) in bricks if own == kind]) for kind in order]
    walker = Walker(Valleys(rows, cols, stock, seed))
    choices = yield from walk(walker, most)
    if choices is None:
        return Found(None) if walker.finished else None
    placements = []
    for place, brick in (divmod(choice, len(bricks)) for choice in choices):
        kind, sides = bricks[brick]
        if kind < len(statement.kinds):
            frame = Frame((top + place // cols, left + place % cols), sides)
            placements.append(Placement(kinds[kind].piece, frozenset(frame.cells())))
    return Found(placements)
