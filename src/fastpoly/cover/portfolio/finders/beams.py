"""Ever wider beams, each followed by large-neighbourhood search (LNS) from its best state.

A beam that ends near the far side of a board has failed for want of luck in its last rows, which it crossed the
long way. LNS takes back the options around what is still uncovered, and scans just that patch, in a
direction that suits it.
"""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from random import Random

from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.layered.beam import Beam
from fastpoly.cover.kernels.layered.contacts import Contacts
from fastpoly.cover.kernels.local.partial import loosened, remainder
from fastpoly.cover.kernels.lp.scaling import option_weights, rounded
from fastpoly.cover.kernels.scan.orders import discover_orders
from fastpoly.cover.kernels.scan.stations import Stations, lay_out
from fastpoly.cover.model import Model, pack
from fastpoly.cover.portfolio import tuning
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.costs import lay_out_cost, ordering_cost
from fastpoly.cover.steps import Found, Steps, discounted, to_the_end


def narrowest(model: Model, orders: Iterable[bytes]) -> Steps[Stations | None]:
    found = []
    for order in orders:
        yield lay_out_cost(model, len(order) // 4)  # in advance, since it is one long turn
        if stations := lay_out(model, order):
            found.append(stations)
    return min(found, key=lambda stations: stations.window_bits + stations.n_counters, default=None)


def widening_beams(context: Context, most: float = math.inf) -> Steps[Found[Cover] | None]:
    """It gives up after `most` beams, or if the model suits no scan."""
    model, stations = context.model, None
    if model.n_colors:
        return None
    if context.orders is not None:
        stations = yield from narrowest(model, islice(context.orders(), 1))
    if stations is None:
        yield ordering_cost(model)
        stations = yield from narrowest(model, discover_orders(model))
    if stations is None:
        return None
    # With no geometry, a window of much of a large model means that its items have no neighbourhoods.
    is_hopeless = not context.orders and stations.window_bits > max(model.n_items // 3, 200)
    return (yield from discounted(Beams(context, stations).search(most), 1 / 8 if is_hopeless else 1))


def narrow_beams(context: Context) -> Steps[Found[Cover] | None]:
    return widening_beams(context, tuning.NARROW_BEAMS)


def _verdict(beam: Beam) -> Found[Cover] | None:
    if beam.solved:
        return Found(beam.options())
    return None if beam.has_cut else Found(None)


class Beams:
    def __init__(self, context: Context, stations: Stations) -> None:
        self._stations, self._model, self._points = stations, stations.model, context.points
        self._contacts = Contacts(stations)
        self._memory, seed = context.memory // 3, context.seed
        self._places = memoryview(stations.order).cast("i")
        weights = context.weights or [0.0] * self._model.n_items
        self._ranks = [-tuning.WEIGHT_RANK * weight for weight in weights]  # by item
        self._random = Random(seed or 0)
        # Where LNS left off: the size of the hole, and the options.
        self._incumbent: tuple[int, Cover] = len(self._places), ()
        self._noise = 0 if seed is None else tuning.NOISE_RANK

    def once(self, width: int) -> Steps[Found[Cover] | None]:
        beam = yield from self._beam(self._contacts, self._ranks, width)
        return _verdict(beam)

    def search(self, most: float) -> Steps[Found[Cover] | None]:
        """It gives up after `most` beams."""
        yield 3 * self._model.n_entries
        width: float = tuning.FIRST_WIDTH
        learns = self._stations.n_counters >= tuning.MANY_PIECES
        # A patch gets back too few of a large set of different pieces to have much choice.
        is_set = max(memoryview(self._model.data[1]).cast("i"), default=0) == 1
        has_patches = not is_set or self._stations.n_counters <= tuning.LEAST_PATCH * tuning.PATCH_SIZES
        while (most := most - 1) >= 0:
            beam = yield from self._beam(self._contacts, self._ranks, int(width))
            if found := _verdict(beam):
                return found
            self._blame(beam)
            if has_patches and (cover := (yield from self._search_neighbourhoods(beam, width))):
                return Found(cover, "beam, with LNS")
            width *= 0.5 if beam.out_of_memory else tuning.SLOW_WIDENING if learns else tuning.WIDENING
            width = max(width, 1)
        return None

    def _beam(self, contacts: Contacts, item_ranks: list[float], width: int) -> Steps[Beam]:
        """No one balance of ranks suits all pieces and patches, so each beam on a patch draws its own."""
        model, length = contacts.stations.model, len(contacts.stations.order) // 4
        seed = self._random.getrandbits(64)
        noise, edge, weight = self._noise * tuning.FIRST_WIDTH // width, tuning.EDGE_RANK, 1.0
        if contacts is not self._contacts:
            noise += tuning.PATCH_NOISE
            edge = self._random.choice(tuning.PATCH_EDGE_RANKS)
            weight = self._random.choice(tuning.PATCH_WEIGHTS)
        ranks = option_weights(model, rounded(item_ranks, weight), noise, seed)
        tail, memory = length - length // tuning.TAIL, self._memory
        beam = Beam(
            contacts,
            ranks,
            edge,
            width,
            memory,
            tail=tail,
            tail_width=tuning.TAIL * width,
            seed=seed,
            pace=tuning.PACE_RANK,
        )
        yield model.n_entries / 2
        yield from to_the_end(beam)
        return beam

    def _blame(self, beam: Beam) -> None:
        """The pieces that were left are awkward, so later beams are to place them while there is room."""
        shortfalls = beam.shortfalls()
        most = max([1, *shortfalls.values()])
        for item, shortfall in shortfalls.items():
            self._ranks[item] -= tuning.BLAME_RANK * shortfall / most

    def _search_neighbourhoods(self, first: Beam, width: float) -> Steps[Cover | None]:
        """A patch that ends no worse than the best so far becomes the best, so the hole wanders and shrinks."""
        length, best = len(self._places), first.options()
        hole = length - first.reached
        whole = len(best) * length / max(first.reached, 1)  # the options of a solution
        gain = tuning.LNS_SHARE * min(whole / tuning.LNS_OPTIONS, 1) ** 4
        allowance = credit = gain * first.work + tuning.LNS_STEPS * length
        if self._incumbent[0] + tuning.HOLE_SLACK < hole:
            hole, best = self._incumbent
        least = min(tuning.LEAST_PATCH * (length - hole) // max(len(best), 1), (length - hole) // 4)
        while credit > 0 and least:
            area = least << self._random.randrange(tuning.PATCH_SIZES)
            kept = loosened(self._contacts, best, int(area * (1 + self._random.random())))
            rest, options, items = remainder(self._model, kept)
            patch = yield from narrowest(rest, self._orders(rest, items))
            yield 2 * self._model.n_options + 100 * len(best)
            credit -= 2 * self._model.n_options + lay_out_cost(rest, rest.n_items)
            if patch is None:
                continue
            size = len(patch.order) // 4
            wider = tuning.PATCH_WIDTH * (min(width * length / size / 3, width * 8) + 32)
            beam = yield from self._beam(Contacts(patch), [self._ranks[item] for item in items], int(wider))
            credit -= beam.work + (0 if beam.has_cut else allowance / tuning.RIGID_PATCHES)
            if 4 * (size - beam.reached) < 3 * hole:
                credit = max(credit, allowance)
            if size - beam.reached <= hole + tuning.HOLE_SLACK * self._random.random() ** 2 / 2:
                best = tuple(sorted([*kept, *map(options.__getitem__, beam.options())]))
                hole = size - beam.reached
                self._incumbent = hole, best
            if beam.solved:
                return best
        return None

    def _orders(self, rest: Model, items: list[int]) -> Iterable[bytes]:
        """Across the patch's short way, more often than not, and from a random corner."""
        if self._points is None or max(self._places) >= len(self._points()):  # the items of rules have none
            return islice(discover_orders(rest), 3)
        points, places = self._points(), set(self._places)
        axes = list(zip(*[points[item] for item in items if item in places], strict=True))
        axes.sort(key=lambda axis: max(Counter(axis).values()) * (1 + self._random.random() / 2))
        keys = zip(
            *[axis if self._random.getrandbits(1) else [-n for n in axis] for axis in axes], strict=True
        )
        numbers = [number for number, item in enumerate(items) if item in places]
        return [pack([number for _, number in sorted(zip(keys, numbers, strict=True))])]
