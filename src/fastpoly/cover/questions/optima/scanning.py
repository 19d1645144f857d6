"""The methods for the cheapest cover that scan: beams to find it, and sieves to prove it."""

from itertools import count, islice
from operator import add

from fastpoly.cover.engines.finding.attempts import run_through, to_the_end
from fastpoly.cover.engines.finding.beam import Beam
from fastpoly.cover.engines.finding.beams import narrowest
from fastpoly.cover.engines.finding.contacts import Contacts
from fastpoly.cover.engines.jobs import discover_orders
from fastpoly.cover.engines.scan.stations import Stations
from fastpoly.cover.model import Model
from fastpoly.cover.questions import constants
from fastpoly.cover.questions.optima.relaxation import Relaxation
from fastpoly.cover.questions.optima.sieve import Sieve
from fastpoly.cover.questions.optima.standing import Standing
from fastpoly.cover.questions.optima.tariff import Tariff
from fastpoly.cover.questions.slices import Orders, Turns
from fastpoly.search import Watch

_WIDEST = 1 << 26


def both_ends(model: Model, orders: Orders, watch: Watch) -> list[Stations]:
    """The scan by the narrowest order, and by its reverse. The list is empty if the model suits no scan."""
    first = islice(orders(), constants.ORDERS_COMPARED) if orders else discover_orders(model)
    if (forward := run_through(narrowest(model, first), watch)) is None:
        return []
    reverse = memoryview(forward.order).cast("i")[::-1].tobytes()
    return [forward, run_through(narrowest(model, [reverse]), watch) or forward]


class Scans:
    """An order from both its ends, with the best tariff so far for each. The two differ in nothing else."""

    def __init__(self, standing: Standing, relaxation: Relaxation, ends: list[Stations], memory: int) -> None:
        self._standing, self._relaxation, self._memory = standing, relaxation, memory
        self._ends, self._length = ends, len(memoryview(ends[0].order).cast("i"))
        self._tariffs = [Tariff(end, relaxation) for end in self._ends]
        self._typical = sum(map(abs, standing.scaled)) // max(sum(map(bool, standing.scaled)), 1)

    def reprice(self) -> None:
        tariff, old = Tariff(self._ends[0], self._relaxation), self._tariffs[0].floor
        self._standing.raise_floor(tariff.floor, "relaxation")
        if tariff.floor - old > constants.WORTHWHILE_RISE * (self._standing.limit - old):
            self._tariffs = [tariff, Tariff(self._ends[1], self._relaxation)]

    def beams(self) -> Turns:
        standing = self._standing
        contacts: list[Contacts] = []
        typical = self._typical
        shift = max(typical.bit_length() - constants.RANK_BITS, 0)
        for number in count():
            end, tariff = number % 2, self._tariffs[number % 2]
            if end == len(contacts):
                contacts.append(Contacts(self._ends[end]))
            ranks = tariff.rounded(shift)
            if tariff.has_surcharge:  # a beam does not see it, so it must be shown the true costs
                tariff = Tariff(tariff.stations, self._relaxation, flat=True)
                ranks = tariff.rounded(shift) if number % 4 < 2 else ranks
            edge_rank = int((typical >> shift) * constants.EDGE_RANKS[number % len(constants.EDGE_RANKS)])
            width, limit = (
                min(constants.FIRST_BEAM << number, _WIDEST),
                standing.limit - tariff.floor >> shift,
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
            standing.offer(beam.options() if beam.solved else None, f"beam of {width}")
            if beam.out_of_memory or width == _WIDEST or not (beam.has_cut or beam.solved):
                return
            del beam

    def sieves(self) -> Turns:
        standing, length = self._standing, self._length
        tariffs: list[Tariff] = []
        width = constants.FIRST_SIEVE
        for number in count():
            if tariffs is not self._tariffs:
                tariffs, ahead = self._tariffs, [[0] * (length + 1)] * 2
            end = number % 2
            standing.raise_floor(tariffs[end].floor, "relaxation")
            if standing.is_proved:
                return
            sieve = Sieve(tariffs[end], standing.limit, ahead[end], width, self._memory // 4 * 3)
            is_far = standing.limit - tariffs[end].floor > constants.FAR_SLACK * self._typical
            yield from (steps * (constants.FAR_TOLL if is_far else 1) for steps in to_the_end(sieve))
            if sieve.overflowed:
                return
            behind = sieve.behind()
            standing.offer(sieve.cover(), f"sieve of {width}")
            through = tariffs[end].floor + max(map(add, behind, ahead[end]))
            standing.raise_floor(max(sieve.floor(), through), f"sieve of {width}")
            if self._ends[0] is not self._ends[1]:
                ahead[1 - end] = list(
                    map(max, ahead[1 - end], _from_other_end(behind, self._ends[0].window_bits))
                )
            if not sieve.has_cut:
                return
            del sieve
            width = min(constants.SIEVE_GROWTH * width, 1 << 40)


def _from_other_end(behind: list[int], window: int) -> list[int]:
    """What is paid before each position of one scan is ahead of the other, once that is a window away."""
    return ([0] * (window - 1) + behind)[: len(behind)][::-1]
