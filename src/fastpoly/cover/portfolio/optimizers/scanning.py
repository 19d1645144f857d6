"""The methods for the cheapest cover that scan: beams to find it, and sieves to prove it."""

from itertools import count, islice
from operator import add

from fastpoly.cover.aliases import Orders
from fastpoly.cover.kernels.layered.beam import Beam
from fastpoly.cover.kernels.layered.bounded_dp import BoundedDP
from fastpoly.cover.kernels.layered.contacts import Contacts
from fastpoly.cover.kernels.layered.reduced_costs import ReducedCosts
from fastpoly.cover.kernels.lp.relaxation import Relaxation
from fastpoly.cover.kernels.scan.orders import discover_orders
from fastpoly.cover.kernels.scan.stations import Stations
from fastpoly.cover.model import Model
from fastpoly.cover.portfolio.finders.beams import narrowest
from fastpoly.cover.portfolio.optimizers import tuning
from fastpoly.cover.portfolio.optimizers.incumbent import Incumbent
from fastpoly.cover.steps import Steps, run_through, to_the_end
from fastpoly.search import SearchControl

_WIDEST = 1 << 26


def both_ends(model: Model, orders: Orders, control: SearchControl) -> list[Stations]:
    """The scan by the narrowest order, and by its reverse. The list is empty if the model suits no scan."""
    first = islice(orders(), tuning.ORDERS_COMPARED) if orders else discover_orders(model)
    if (forward := run_through(narrowest(model, first), control)) is None:
        return []
    reverse = memoryview(forward.order).cast("i")[::-1].tobytes()
    return [forward, run_through(narrowest(model, [reverse]), control) or forward]


class Scans:
    """An order from both its ends, with the best tariff so far for each. The two differ in nothing else."""

    def __init__(
        self, incumbent: Incumbent, relaxation: Relaxation, ends: list[Stations], memory: int
    ) -> None:
        self._incumbent, self._relaxation, self._memory = incumbent, relaxation, memory
        self._ends, self._length = ends, len(memoryview(ends[0].order).cast("i"))
        self._tariffs = [ReducedCosts(end, relaxation) for end in self._ends]
        self._typical = sum(map(abs, incumbent.scaled)) // max(sum(map(bool, incumbent.scaled)), 1)

    def reprice(self) -> None:
        tariff, old = ReducedCosts(self._ends[0], self._relaxation), self._tariffs[0].floor
        self._incumbent.raise_floor(tariff.floor, "relaxation")
        if tariff.floor - old > tuning.WORTHWHILE_RISE * (self._incumbent.limit - old):
            self._tariffs = [tariff, ReducedCosts(self._ends[1], self._relaxation)]

    def beams(self) -> Steps[None]:
        incumbent = self._incumbent
        contacts: list[Contacts] = []
        typical = self._typical
        shift = max(typical.bit_length() - tuning.RANK_BITS, 0)
        for number in count():
            end, tariff = number % 2, self._tariffs[number % 2]
            if end == len(contacts):
                contacts.append(Contacts(self._ends[end]))
            ranks = tariff.rounded(shift)
            if tariff.has_surcharge:  # a beam does not see it, so it must be shown the true costs
                tariff = ReducedCosts(tariff.stations, self._relaxation, flat=True)
                ranks = tariff.rounded(shift) if number % 4 < 2 else ranks
            edge_rank = int((typical >> shift) * tuning.EDGE_RANKS[number % len(tuning.EDGE_RANKS)])
            width, limit = (
                min(tuning.FIRST_BEAM << number, _WIDEST),
                incumbent.limit - tariff.floor >> shift,
            )
            beam = Beam(
                contacts[end],
                ranks,
                edge_rank,
                width,
                self._memory // 4,
                seed=number,
                costs=tariff.rounded(shift),
                limit=limit,
            )
            yield from to_the_end(beam)
            incumbent.offer(beam.options() if beam.solved else None, f"beam of {width}")
            if beam.out_of_memory or width == _WIDEST or not (beam.has_cut or beam.solved):
                return
            del beam

    def sieves(self) -> Steps[None]:
        incumbent, length = self._incumbent, self._length
        tariffs: list[ReducedCosts] = []
        width = tuning.FIRST_SIEVE
        for number in count():
            if tariffs is not self._tariffs:
                tariffs, ahead = self._tariffs, [[0] * (length + 1)] * 2
            end = number % 2
            incumbent.raise_floor(tariffs[end].floor, "relaxation")
            if incumbent.is_proved:
                return
            sieve = BoundedDP(tariffs[end], incumbent.limit, ahead[end], width, self._memory // 4 * 3)
            is_far = incumbent.limit - tariffs[end].floor > tuning.FAR_SLACK * self._typical
            yield from (steps * (tuning.FAR_TOLL if is_far else 1) for steps in to_the_end(sieve))
            if sieve.overflowed:
                return
            behind = sieve.behind()
            incumbent.offer(sieve.cover(), f"sieve of {width}")
            through = tariffs[end].floor + max(map(add, behind, ahead[end]))
            incumbent.raise_floor(max(sieve.floor(), through), f"sieve of {width}")
            if self._ends[0] is not self._ends[1]:
                ahead[1 - end] = list(
                    map(max, ahead[1 - end], _from_other_end(behind, self._ends[0].window_bits))
                )
            if not sieve.has_cut:
                return
            del sieve
            width = min(tuning.SIEVE_GROWTH * width, 1 << 40)


def _from_other_end(behind: list[int], window: int) -> list[int]:
    """What is paid before each position of one scan is ahead of the other, once that is a window away."""
    return ([0] * (window - 1) + behind)[: len(behind)][::-1]
