"""Local repair: cover the items greedily in a row, and solve a window again wherever one has no room left.

A window that has no solution grows. It suits wide boards with many holes, where a wrong choice shows only a row
later, and backtracking would have to undo all that lies between.
"""

import math
import operator
from itertools import count, islice

from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.backtrack.walks import general_engine, walker
from fastpoly.cover.kernels.cdcl import CoverLearner
from fastpoly.cover.kernels.local import repair
from fastpoly.cover.kernels.local.repair import Repair
from fastpoly.cover.model import Model, pack
from fastpoly.cover.portfolio import tuning
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.finders import learning, perturbing
from fastpoly.cover.steps import FIRST_TURN, LONGEST_TURN, Found, Steps, discounted

_FIRST_WINDOW = 16  # items; each next one is half as large again
_LARGEST_WALKED = 60  # a window of more items goes straight to CDCL
_WALK_STEPS, _LEARNING_STEPS = 10, 25  # for each entry of a window; the latter double with each pass
_WINDOW_STEPS = 3_000  # what setting one up costs
_UNDECIDED = 3  # windows that run out of steps end a round
_ROUNDS = 3  # that fail end a pass


def suits(context: Context) -> bool:
    """A large problem with no counted pieces, which would tie all its windows together."""
    model, points = context.model, context.points
    is_large = model.n_primary > tuning.MOST_WALKED
    others = memoryview(model.data[0]).cast("i")[len(points()) :] if points and is_large else ()
    return is_large and all(low < 0 for low in others) and repair.suits(model)


def has_slack(context: Context) -> bool:
    """Whether it is a board with holes or gaps. A full box is too tight at its far side, and other methods suit it."""
    if not context.points:
        return False
    points, start = context.points(), memoryview(context.model.data[2]).cast("i")
    box = math.prod(max(axis) - min(axis) + 1 for axis in zip(*points, strict=True))
    lengths = map(operator.sub, start[1:], start)
    return len(points) < 0.99 * box or 1 in lengths  # an option of one cell is a gap


def share(context: Context) -> float:
    """Its lead over the other methods grows with the board."""
    return min(context.model.n_primary / 600, 6) if has_slack(context) else 0.1 if context.points else 0.5


def build(context: Context) -> Steps[Found[Cover] | None]:
    """Passes come from each side in turn, since a spot that is hard to reach from one is often easy from another."""
    model = context.model
    orders = list(islice(context.orders(), 2)) if context.orders else [pack(range(model.n_items))]
    for number in count():
        order = memoryview(orders[number // 2 % len(orders)]).cast("i")[:: -1 if number % 2 else 1]
        state, charged = Repair(model, order.tobytes()), 0.0
        while not state.is_solved:
            if state.run(LONGEST_TURN) and not state.is_solved and not (yield from _make_room(state, number)):
                break
            if state.work - charged > FIRST_TURN:
                yield state.work - charged
                charged = state.work
        else:
            cover = state.cover()
            return Found(cover if context.seed is None else (yield from perturbing.mixed(context, cover))[0])
        if state.is_whole:
            break
    return None


def _make_room(state: Repair, number: int) -> Steps[bool]:
    """Cover the item at the cursor. Each round goes back to the least window that is undecided, with more steps."""
    size = _FIRST_WINDOW
    for attempt in range(_ROUNDS):
        undecided: list[int] = []
        while len(undecided) < _UNDECIDED:
            window = state.window(size)
            start = None if attempt % 2 else state.incumbent()
            search = _solve(window, start, _LEARNING_STEPS << min(number // 2, 20) + attempt, attempt)
            # Its share falls with each failure.
            found = yield from discounted(search, 1 / (1 + attempt + number))
            if found and found.solution is not None:
                state.accept(found.solution)
                return True
            if state.is_whole:
                return False
            undecided += [] if found else [size]
            size += size // 2
        size = undecided[0]
    return False


def _solve(window: Model, start: list[int] | None, steps: int, seed: int) -> Steps[Found[Cover] | None]:
    if window.n_primary <= _LARGEST_WALKED:
        search = walker(window, general_engine(window))
        covers = search.find(_WALK_STEPS * window.n_entries, 1)
        yield _WINDOW_STEPS + search.tree.work
        if covers or search.finished:
            return Found(covers[0] if covers else None)
    learner = CoverLearner(window, seed)
    if start is not None:
        learner.follow(start)
    return (yield from learning.decide(learner, steps * window.n_entries))
