"""Looking for one solution by many short searches."""

from fastpoly._core.model import Model
from fastpoly._core.priorities import Priorities
from fastpoly.cover.engines import General, walker
from fastpoly.cover.turns import Cover, Turn
from fastpoly.search import Watch, find


class Restarts:
    """Each search tries first the options of the items that earlier searches were left with.

    In a tiling those are the awkward pieces, which then go in while there is still room for them.
    """

    def __init__(self, model: Model, engine: General) -> None:
        self._model, self._engine = model, engine
        self._priorities: Priorities | None = None
        self._searches = 0
        self._credit = 0

    def run(self, steps: int, watch: Watch) -> Cover | None:
        """Search for about `steps` more."""
        self._priorities = self._priorities or Priorities(self._model)
        self._credit += steps
        while self._credit > 0:
            self._searches += 1
            order = self._priorities.order()
            search = walker(self._model.select(order), self._engine)
            # Every second search is twice as long, every fourth four times, and so on, as in Luby's schedule.
            length = (100_000 + 4 * self._model.n_entries) * (self._searches & -self._searches)
            self._credit -= length + 4 * self._model.n_entries
            for cover in find(Turn(search, length), watch):
                return tuple(sorted(order[option] for option in cover))
            self._priorities.blame([order[option] for option in search.deepest()])
            watch.check()
        return None
