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

from fastpoly.cover.aliases import Cover, Orders
from fastpoly.cover.kernels.lp.branch_and_bound import BranchAndBound
from fastpoly.cover.kernels.lp.relaxation import Relaxation
from fastpoly.cover.model import Model
from fastpoly.cover.optimum import Optimum
from fastpoly.cover.portfolio.optimizers import tuning
from fastpoly.cover.portfolio.optimizers.incumbent import Incumbent
from fastpoly.cover.portfolio.optimizers.knapsack import loading
from fastpoly.cover.portfolio.optimizers.mending import mending
from fastpoly.cover.portfolio.optimizers.scanning import Scans, both_ends
from fastpoly.cover.solve import checked
from fastpoly.cover.steps import Found, Steps
from fastpoly.errors import SearchTimeout
from fastpoly.search import SearchControl

Aim: TypeAlias = Callable[[int, int], Steps[Found[Cover] | None]]
"""Given some memory and a cost, a search for a cover of just that cost. It returns None if it cannot tell."""


def cheapest(
    model: Model,
    orders: Orders,
    covers: Iterator[Cover],
    costs: list[int],
    control: SearchControl,
    memory: int,
    report: Callable[[int | None, int], None],
    aim: Aim | None = None,
) -> Optimum[Cover] | None:
    """None if there is no cover. `report` is told the best cost and the floor whenever one of them changes."""
    incumbent = Incumbent(model, costs, control, report)
    try:
        relaxation = Relaxation(model, incumbent.scaled)
        incumbent.raise_floor(relaxation.floor, "first prices")
        with control.part(0, 0):
            first = next(covers, None)
        if first is None:
            return None
        incumbent.offer(first, "first cover")
        if not incumbent.is_proved:
            memory = max(memory, tuning.LEAST_MEMORY)
            methods = _methods(incumbent, relaxation, orders, control, memory)
            if aim and memory >= tuning.LEAST_AIMING_MEMORY:
                methods.append((aiming(incumbent, aim, memory // 16), 1))
            take_turns(methods, incumbent, control)
    except SearchTimeout:
        if incumbent.best is None:
            raise
    assert incumbent.best is not None
    return Optimum(incumbent.best, incumbent.cost, incumbent.bound, incumbent.is_proved)


def take_turns(
    methods: list[tuple[Steps[None], float]], incumbent: Incumbent, control: SearchControl
) -> None:
    """Each method comes with its toll."""
    queue = [(0.0, number) for number in range(len(methods))]
    while queue and not incumbent.is_proved:
        control.poll()
        paid, number = heapq.heappop(queue)
        method, toll = methods[number]
        if (steps := next(method, None)) is not None:
            heapq.heappush(queue, (paid + toll * steps, number))


def _methods(
    incumbent: Incumbent, relaxation: Relaxation, orders: Orders, control: SearchControl, memory: int
) -> list[tuple[Steps[None], float]]:
    ends = both_ends(incumbent.model, orders, control)
    counted = _counted(incumbent.model, ends[0].order if ends else b"")
    mender = mending(incumbent, relaxation, memory // 16), tuning.MENDING_TOLLS[bool(ends)]
    if not ends:
        return [
            (pricing(incumbent, relaxation, partial(rounding, incumbent, relaxation)), 1),
            (branching(incumbent, relaxation, counted, 1, memory // 2), 1),
            mender,
        ]
    scans = Scans(incumbent, relaxation, ends, memory // 4 * 3)
    toll = tuning.BRANCHING_TOLLS[orders is not None]
    return [
        (pricing(incumbent, relaxation, scans.reprice), 1),
        (scans.beams(), tuning.BEAM_TOLL),
        (scans.sieves(), 1),
        (branching(incumbent, relaxation, counted, toll, memory // 16), 1),
        (loading(incumbent, ends[0].order, memory // 8), tuning.LOADING_TOLLS[bool(counted)]),
        mender,
    ]


def pricing(incumbent: Incumbent, relaxation: Relaxation, priced: Callable[[], None]) -> Steps[None]:
    due = 0.0
    while not _is_solved(relaxation):
        before = relaxation.work
        relaxation.run(tuning.TURN, tuning.SOLVED_RESIDUAL)
        if relaxation.steps >= due or _is_solved(relaxation):
            due = tuning.PRICING_GROWTH * relaxation.steps
            incumbent.raise_floor(relaxation.certified(), "relaxation")
            priced()
        yield (relaxation.work - before) * min(1 + relaxation.steps / tuning.TIRING_STEPS, tuning.FAR_TOLL)


def aiming(incumbent: Incumbent, aim: Aim, memory: int) -> Steps[None]:
    """Its toll rises with the gap, since a floor far below the best is seldom met."""
    yield tuning.AIMING_DELAY
    while True:
        bound = incumbent.bound
        search = aim(memory, bound)
        try:
            while incumbent.bound == bound:
                yield next(search) * min(tuning.AIMING_TOLL * incumbent.gap, tuning.MOST_AIMING_TOLL)
        except StopIteration as stop:
            if (found := stop.value) is None:
                return
            if found.solution is None:
                incumbent.rule_out_bound(found.method or "a short proof")
            else:
                incumbent.offer(checked(incumbent.model, found.solution), found.method)
            yield tuning.TURN


def rounding(incumbent: Incumbent, relaxation: Relaxation) -> None:
    brancher = BranchAndBound(
        Relaxation(incumbent.model, incumbent.scaled, relaxation), incumbent.limit, [], 0
    )
    incumbent.offer(brancher.greedy(), "rounding")


def branching(
    incumbent: Incumbent, relaxation: Relaxation, counted: list[int], toll: float, memory: int
) -> Steps[None]:
    """It starts again, with twice the steps, for as long as the relaxation has better prices to start from."""
    for round_number in count():
        is_last = _is_solved(relaxation)
        brancher = BranchAndBound(
            Relaxation(incumbent.model, incumbent.scaled, relaxation), incumbent.limit, counted, memory
        )
        while is_last or brancher.work < tuning.TURN << round_number or _is_far_on(brancher):
            before, brancher.limit = brancher.work, incumbent.limit
            brancher.run(tuning.TURN)
            incumbent.offer(brancher.cover(), "branching")
            incumbent.raise_floor(brancher.floor(), "branching")
            yield (1 if _is_far_on(brancher) else toll) * (brancher.work - before)
        del brancher


def _counted(model: Model, order: bytes) -> list[int]:
    """The items that act as a tiling's pieces do: they have a range, no place in the scan, and are few."""
    low, high, places = (memoryview(data).cast("i") for data in (*model.data[:2], order))
    ranged = {item for item in range(model.n_items) if 0 <= low[item] < high[item]}.difference(places)
    return sorted(ranged) if 2 * len(ranged) <= model.n_items else []


def _is_solved(relaxation: Relaxation) -> bool:
    return relaxation.residual < tuning.SOLVED_RESIDUAL


def _is_far_on(brancher: BranchAndBound) -> bool:
    return brancher.left() < 1 - tuning.NEARLY_BRANCHED
