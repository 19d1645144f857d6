"""The methods for the cheapest cover that scan: beam search to find it, and a bounded DP to prove it."""

from itertools import count, islice
from operator import add

from fastpoly.cover.kernels.layered.beam import Beam
from fastpoly.cover.kernels.layered.bounded_dp import BoundedDP
from fastpoly.cover.kernels.layered.contacts import Contacts
from fastpoly.cover.kernels.layered.reduced_costs import ReducedCosts
from fastpoly.cover.kernels.scan.orders import discover_orders
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.costs import ordering_cost
from fastpoly.cover.portfolio.finders.beams import narrowest
from fastpoly.cover.portfolio.method import Prepared
from fastpoly.cover.portfolio.optimizers.goal import Optimization
from fastpoly.cover.portfolio.optimizers.tuning import FAR_DISCOUNT
from fastpoly.cover.steps import Steps, to_the_end

_ORDERS_COMPARED = 3  # a scan takes the narrowest of the first few that the model's owner offers
_WORTHWHILE_RISE = 0.03  # of the gap: duals whose bound is that much higher replace those in use
_RANK_BITS = 16  # a beam sees a typical cost as about this large
_EDGE_RANKS = (1 / 32, 1 / 128, 1 / 16)  # of a typical cost: what an edge of perimeter weighs, in turn
_WIDEST_BEAM = 1 << 26
FIRST_DP_WIDTH = 100
_DP_WIDENING = 6
_LEAST_GAIN = (
    0.1  # of the gap: a bounded DP that raises the bound by less has stalled, unless it is one of the first
)
_FAR_GAP = 8  # the bounded DP gets a smaller share while the optimality gap exceeds so many typical costs


def before_layout(context: Context) -> float:
    return 0 if context.orders else ordering_cost(context.model)


def has_scans(context: Context) -> bool:
    return bool(context.goal.scans)


def lay_out_scans(context: Context) -> Steps[Prepared[Context]]:
    """The scan by the narrowest order, and by its reverse. There are none if the model suits no scan."""
    model, orders = context.model, context.orders
    goal: Optimization = context.goal
    first = islice(orders(), _ORDERS_COMPARED) if orders else discover_orders(model)
    if forward := (yield from narrowest(model, first)):
        reverse = memoryview(forward.order).cast("i")[::-1].tobytes()
        backward = (yield from narrowest(model, [reverse])) or forward
        goal.scans = [ReducedCosts(end, goal.relaxation) for end in (forward, backward)]
    return Prepared(context)


def update_costs(goal: Optimization) -> None:
    """Give the scans the relaxation's latest duals, if those are much better."""
    forward, backward = goal.scans
    costs = ReducedCosts(forward.stations, goal.relaxation)
    goal.incumbent.raise_bound(costs.lower_bound, "relaxation")
    if costs.lower_bound - forward.lower_bound > _WORTHWHILE_RISE * (
        goal.incumbent.limit - forward.lower_bound
    ):
        goal.scans = [costs, ReducedCosts(backward.stations, goal.relaxation)]


def beams(context: Context) -> Steps[None]:
    """From each end in turn, each twice as wide as the one before."""
    goal: Optimization = context.goal
    incumbent, typical = goal.incumbent, goal.typical_cost
    contacts: list[Contacts] = []
    shift = max(typical.bit_length() - _RANK_BITS, 0)
    for number in count():
        end, costs = number % 2, goal.scans[number % 2]
        if end == len(contacts):
            contacts.append(Contacts(costs.stations))
        ranks = costs.rounded(shift)
        if costs.has_end_cost:  # a beam does not see it, so it must be shown the true costs
            costs = ReducedCosts(costs.stations, goal.relaxation, flat=True)
            ranks = costs.rounded(shift) if number % 4 < 2 else ranks
        edge_rank = int((typical >> shift) * _EDGE_RANKS[number % len(_EDGE_RANKS)])
        width, limit = min(4 << number, _WIDEST_BEAM), incumbent.limit - costs.lower_bound >> shift
        memory = context.memory // 16 * 3
        beam = Beam(
            contacts[end],
            ranks,
            edge_rank,
            width,
            memory,
            seed=number,
            costs=costs.rounded(shift),
            limit=limit,
        )
        yield from to_the_end(beam)
        incumbent.offer(beam.options() if beam.solved else None, f"a beam of {width}")
        if beam.out_of_memory or width == _WIDEST_BEAM or not (beam.has_cut or beam.solved):
            return
        del beam


def bounded_dp(context: Context) -> Steps[None]:
    """From each end in turn, ever wider. Each run tells the next what must be paid near its end."""
    goal: Optimization = context.goal
    incumbent, width = goal.incumbent, FIRST_DP_WIDTH
    forward, backward = (costs.stations for costs in goal.scans)
    scans: list[ReducedCosts] = []
    for number in count():
        if scans is not goal.scans:
            scans, ahead = goal.scans, [[0] * (len(memoryview(forward.order).cast("i")) + 1)] * 2
        end, least = number % 2, scans[number % 2].lower_bound
        incumbent.raise_bound(least, "relaxation")
        if incumbent.is_proved:
            return
        program = BoundedDP(scans[end], incumbent.limit, ahead[end], width, context.memory // 2)
        gap = incumbent.limit + 1 - least
        is_far = goal.is_dp_stalled or gap > _FAR_GAP * goal.typical_cost
        yield from (steps * (FAR_DISCOUNT if is_far else 1) for steps in to_the_end(program))
        if program.overflowed:
            goal.is_dp_stalled = True
            return
        behind, name = program.behind(), f"a bounded DP of {width}"
        incumbent.offer(program.cover(), name)
        bound = max(program.lower_bound(), least + max(map(add, behind, ahead[end])))
        incumbent.raise_bound(bound, name)
        goal.is_dp_stalled = number >= 2 and bound - least < _LEAST_GAIN * (incumbent.limit + 1 - least)
        if forward is not backward:
            ahead[1 - end] = list(map(max, ahead[1 - end], _from_other_end(behind, forward.window_bits)))
        if not program.has_cut:
            return
        del program
        width = min(_DP_WIDENING * width, 1 << 40)


def _from_other_end(behind: list[int], window: int) -> list[int]:
    """What is paid before each position of one scan is ahead of the other, once that is a window away."""
    return ([0] * (window - 1) + behind)[: len(behind)][::-1]
