"""Looking for one solution by many short searches."""

from collections.abc import Iterator
from itertools import count

from fastpoly._core.walker import Walker
from fastpoly.cover.engines.backtrack.priorities import Priorities
from fastpoly.cover.engines.jobs import General, spread, walker
from fastpoly.cover.engines.scan import ordering
from fastpoly.cover.engines.turns import Cover, Turn, dive_steps
from fastpoly.cover.model import Model
from fastpoly.search import Watch, find


class Restarts:
    """The first search spreads from a corner, which fills large, loose problems whatever their input order.

    Each later one tries first the options of the items that earlier searches were left with. In a tiling
    those are the awkward pieces, which then go in while there is still room for them.
    """

    def __init__(self, model: Model, engine: General) -> None:
        self._searches = _searches(model, engine)
        self._setup_steps = 4 * model.n_entries
        self._credit = 0

    def run(self, steps: int, watch: Watch) -> Cover | None:
        """Search for about `steps` more."""
        self._credit += steps
        while self._credit > 0:
            search, options, length = next(self._searches)
            for cover in find(Turn(search, length), watch):
                return tuple(sorted(options[option] for option in cover))
            self._credit -= length + self._setup_steps
            watch.check()
        return None


def _searches(model: Model, engine: General) -> Iterator[tuple[Walker, list[int], int]]:
    """Each search, the model's number for each of its options, and the steps that it is allowed."""
    model, spans = ordering.renumbered(model, spread(model, range(model.n_items)))
    options = sorted(range(model.n_options), key=spans.__getitem__)
    priorities = Priorities(model)
    for number in count(1):
        search = walker(model.select(options), engine, in_order=True)
        # Every second search is twice as long, every fourth four times, and so on.
        yield search, options, dive_steps(model) * (number & -number)
        priorities.blame([options[option] for option in search.deepest()])
        options = priorities.order()
