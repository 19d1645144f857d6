"""Looking for one solution by many short searches."""

import math
from itertools import count
from random import Random

from fastpoly.cover.count.jobs import general_engine, spread, walker
from fastpoly.cover.kernels.backtrack.priorities import Priorities
from fastpoly.cover.kernels.backtrack.turns import Cover, dive_steps
from fastpoly.cover.kernels.backtrack.walks import walk
from fastpoly.cover.kernels.scan import ordering
from fastpoly.cover.model import Model
from fastpoly.cover.steps import Attempt, Found


def spread_options(model: Model) -> tuple[Model, list[int]]:
    """The model with its items in an order that spreads from a corner, and its options by their first items."""
    model, spans = ordering.renumbered(model, spread(model, range(model.n_items)))
    return model, sorted(range(model.n_options), key=spans.__getitem__)


def restarts(model: Model, seed: int | None, most: float = math.inf) -> Attempt[Cover]:
    """The first search spreads from a corner, which fills large, loose problems whatever their input order.

    Each later one tries first the options of the items that earlier searches were left with. In a tiling
    those are the awkward pieces, which then go in while there is still room for them.
    """
    engine = general_engine(model)
    model, options = spread_options(model)
    priorities = Priorities(model, 0 if seed is None else Random(seed).getrandbits(64))
    yield 4 * model.n_entries
    if seed is not None:
        options = priorities.order()
    for number in count(1):
        search = walker(model.select(options), engine, in_order=True)
        yield 4 * model.n_entries + 30 * model.n_options
        # Every second search is twice as long, every fourth four times, and so on.
        cover = yield from walk(search, dive_steps(model) * (number & -number))
        if cover is not None or search.finished:
            break
        if number == most:
            return []
        priorities.blame([options[option] for option in search.deepest()])
        options = priorities.order()
    return Found(None if cover is None else tuple(sorted(options[option] for option in cover)))
