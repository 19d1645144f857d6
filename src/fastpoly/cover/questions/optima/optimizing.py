"""The cheapest cover of a model.

Any cover opens. Then methods take turns until the best cover meets the floor. The relaxation prices the items.
By those prices beams look for better covers and sieves raise the floor, where the model can be scanned. A knapsack
does both for options of a few kinds, and branching for every model; mending improves the best cover.
Aiming asks the race for a cover that meets the floor, where the model's owner can put that question.
Turns are measured in steps, so the result depends on the model, the costs and the memory alone.
"""

import heapq
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import TypeAlias

from fastpoly.cover.engines.finding.attempts import Found, Steps
from fastpoly.cover.engines.turns import Cover
from fastpoly.cover.model import Model
from fastpoly.cover.planning.listing import checked
from fastpoly.cover.questions import constants
from fastpoly.cover.questions.optima.brancher import Brancher
from fastpoly.cover.questions.optima.loads import loading
from fastpoly.cover.questions.optima.mending import mending
from fastpoly.cover.questions.optima.relaxation import Relaxation
from fastpoly.cover.questions.optima.scanning import Scans, both_ends
from fastpoly.cover.questions.optima.standing import Standing
from fastpoly.cover.questions.optimum import Optimum
from fastpoly.cover.questions.slices import Orders, Turns
from fastpoly.errors import SearchTimeout
from fastpoly.search import Watch

Aim: TypeAlias = Callable[[int, int], Steps[Found[Cover] | None]]
"""Given some memory and a cost, a search for a cover of just that cost. It returns None if it cannot tell."""


def cheapest(
    model: Model,
    orders: Orders,
    covers: Iterator[Cover],
    costs: list[int],
    watch: Watch,
    memory: int,
    report: Callable[[int | None, int], None],
    aim: Aim | None = None,
) -> Optimum[Cover] | None:
    """None if there is no cover. `report` is told the best cost and the floor whenever one of them changes."""
    standing = Standing(model, costs, watch, report)
    try:
        relaxation = Relaxation(model, standing.scaled)
        standing.raise_floor(relaxation.floor, "first prices")
        with watch.part(0, 0):
            first = next(covers, None)
        if first is None:
            return None
        standing.offer(first, "first cover")
        if not standing.is_proved:
            memory = max(memory, constants.LEAST_MEMORY)
            methods = _methods(standing, relaxation, orders, watch, memory)
            if aim and memory >= constants.LEAST_AIMING_MEMORY:
                methods.append((aiming(standing, aim, memory // 16), 1))
            take_turns(methods, standing, watch)
    except SearchTimeout:
        if standing.best is None:
            raise
    assert standing.best is not None
    return Optimum(standing.best, standing.cost, standing.bound, standing.is_proved)


def take_turns(methods: list[tuple[Turns, float]], standing: Standing, watch: Watch) -> None:
    """Each method comes with its toll."""
    queue = [(0.0, number) for number in range(len(methods))]
    while queue and not standing.is_proved:
        watch.poll()
        paid, number = heapq.heappop(queue)
        method, toll = methods[number]
        if (steps := next(method, None)) is not None:
            heapq.heappush(queue, (paid + toll * steps, number))


def _methods(
    standing: Standing, relaxation: Relaxation, orders: Orders, watch: Watch, memory: int
) -> list[tuple[Turns, float]]:
    ends = both_ends(standing.model, orders, watch)
    counted = _counted(standing.model, ends[0].order if ends else b"")
    mender = mending(standing, relaxation, memory // 16), constants.MENDING_TOLLS[bool(ends)]
    if not ends:
        return [
            (pricing(standing, relaxation, partial(rounding, standing, relaxation)), 1),
            (branching(standing, relaxation, counted, 1, memory // 2), 1),
            mender,
        ]
    scans = Scans(standing, relaxation, ends, memory // 4 * 3)
    toll = constants.BRANCHING_TOLLS[orders is not None]
    return [
        (pricing(standing, relaxation, scans.reprice), 1),
        (scans.beams(), constants.BEAM_TOLL),
        (scans.sieves(), 1),
        (branching(standing, relaxation, counted, toll, memory // 16), 1),
        (loading(standing, ends[0].order, memory // 8), constants.LOADING_TOLLS[bool(counted)]),
        mender,
    ]


def pricing(standing: Standing, relaxation: Relaxation, priced: Callable[[], None]) -> Turns:
    due = 0.0
    while not _is_solved(relaxation):
        before = relaxation.work
        relaxation.run(constants.TURN, constants.SOLVED_RESIDUAL)
        if relaxation.steps >= due or _is_solved(relaxation):
            due = constants.PRICING_GROWTH * relaxation.steps
            standing.raise_floor(relaxation.certified(), "relaxation")
            priced()
        yield (relaxation.work - before) * min(
            1 + relaxation.steps / constants.TIRING_STEPS, constants.FAR_TOLL
        )


def aiming(standing: Standing, aim: Aim, memory: int) -> Turns:
    """Its toll rises with the gap, since a floor far below the best is seldom met."""
    yield constants.AIMING_DELAY
    while True:
        bound = standing.bound
        search = aim(memory, bound)
        try:
            while standing.bound == bound:
                yield next(search) * min(constants.AIMING_TOLL * standing.gap, constants.MOST_AIMING_TOLL)
        except StopIteration as stop:
            if (found := stop.value) is None:
                return
            if found.solution is None:
                standing.rule_out_bound(found.method or "a short proof")
            else:
                standing.offer(checked(standing.model, found.solution), found.method)
            yield constants.TURN


def rounding(standing: Standing, relaxation: Relaxation) -> None:
    brancher = Brancher(Relaxation(standing.model, standing.scaled, relaxation), standing.limit, [], 0)
    standing.offer(brancher.greedy(), "rounding")


def branching(
    standing: Standing, relaxation: Relaxation, counted: list[int], toll: float, memory: int
) -> Turns:
    """It starts again, with twice the steps, for as long as the relaxation has better prices to start from."""
    for round_number in count():
        is_last = _is_solved(relaxation)
        brancher = Brancher(
            Relaxation(standing.model, standing.scaled, relaxation), standing.limit, counted, memory
        )
        while is_last or brancher.work < constants.TURN << round_number or _is_far_on(brancher):
            before, brancher.limit = brancher.work, standing.limit
            brancher.run(constants.TURN)
            standing.offer(brancher.cover(), "branching")
            standing.raise_floor(brancher.floor(), "branching")
            yield (1 if _is_far_on(brancher) else toll) * (brancher.work - before)
        del brancher


def _counted(model: Model, order: bytes) -> list[int]:
    """The items that act as a tiling's pieces do: they have a range, no place in the scan, and are few."""
    low, high, places = (memoryview(data).cast("i") for data in (*model.data[:2], order))
    ranged = {item for item in range(model.n_items) if 0 <= low[item] < high[item]}.difference(places)
    return sorted(ranged) if 2 * len(ranged) <= model.n_items else []


def _is_solved(relaxation: Relaxation) -> bool:
    return relaxation.residual < constants.SOLVED_RESIDUAL


def _is_far_on(brancher: Brancher) -> bool:
    return brancher.left() < 1 - constants.NEARLY_BRANCHED
