"""From a puzzle's clues and rules to the clause-learning kernel, as the search driver wants it."""

from __future__ import annotations

from typing import NamedTuple

from fastpoly._checks import within_limit
from fastpoly.fillomino.formats.spec import Spec
from fastpoly.fillomino.solver.search import Search
from fastpoly.search import Unit

MAX_CANDIDATES = 1 << 21

# These sizes and the clues get a variable in each cell, and all other sizes share one. The choice numbers
# the literals of a unit, so it belongs to the method's name.
_SMALL_SIZES = range(1, 10)


class Model(NamedTuple):
    """A puzzle as the kernel takes it. It is also the driver's job."""

    rows: int
    cols: int
    clues: tuple[int, ...]
    walls: tuple[tuple[int, int], ...]
    sizes: tuple[int, ...]
    largest: int
    hidden_regions: bool

    @property
    def method(self) -> str:
        return "fillomino-path-1"

    @property
    def divisible(self) -> bool:
        return True

    def search(self, unit: Unit = ()) -> Search:
        return Search(*self, unit)

    def counter(self, memory: int) -> _Counter:
        return _Counter(self)


def model_of(spec: Spec) -> Model | None:
    """The model of a checked puzzle, or None if its numbers alone show that it has no solution."""
    clues, max_region, hidden_regions, walls = spec
    rows, cols = spec.size
    flat = tuple([clue for row in clues for clue in row])
    largest = len(flat) if max_region is None else min(max_region, len(flat))
    sizes = set(flat) - {0}
    if sum(sizes) > len(flat):  # each number needs a region of its own
        return None
    if hidden_regions:
        sizes.update(_SMALL_SIZES[:largest])
    elif sum(flat) < len(flat):  # a region for each clue would not fill the board
        return None
    if max(sizes) > largest:
        return None
    within_limit(len(flat) * len(sizes), MAX_CANDIDATES, "candidates (cells times different numbers)")
    edges = tuple((row * cols + col, below - row) for (row, col), (below, _) in walls)
    return Model(rows, cols, flat, edges, tuple(sorted(sizes)), largest, hidden_regions)


class _Counter:
    """Each unit gets a kernel of its own, which may then take the unit's fixed steps for facts."""

    _search: Search

    def __init__(self, model: Model) -> None:
        self._model = model

    def load(self, unit: Unit) -> None:
        self._search = self._model.search(unit)

    def run(self, effort: int) -> bool:
        return self._search.run(effort)

    def tally(self) -> int:
        return self._search.tally

    def save(self) -> tuple[int, Unit]:
        return self._search.tally, self._search.rest()

    def split(self) -> Unit | None:
        return self._search.split()

    def left(self) -> float:
        return self._search.left()
