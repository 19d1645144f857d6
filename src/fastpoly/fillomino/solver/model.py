"""From a puzzle's clues and rules to the clause-learning kernel, as the search driver wants it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from fastpoly._checks import within_limit
from fastpoly._core.frozen import SMALL_SIZES
from fastpoly.fillomino.formats.spec import PuzzleSpec
from fastpoly.fillomino.solver.search import Search
from fastpoly.search import Unit

MAX_CANDIDATES = 1 << 21

Fact: TypeAlias = tuple[int, int, bool]
"""A cell, a size, and whether the cell's region has that size. Unlike a clue, it lets a region be hidden."""


class PuzzleModel(NamedTuple):
    """A puzzle as the kernel takes it. It is also the driver's job. A cell is its index in reading order."""

    rows: int
    cols: int
    clues: tuple[int, ...]
    walls: tuple[tuple[int, int], ...]
    """Each is a cell, and 0 for its right or 1 for below."""
    sizes: tuple[int, ...]
    """The named ones, ascending. They include those of the clues and facts."""
    largest: int
    hidden_regions: bool
    facts: tuple[Fact, ...] = ()
    absent: tuple[int, ...] = ()
    """Cells that are not part of the board."""

    @property
    def method(self) -> str:
        return "fillomino-path-1"

    @property
    def divisible(self) -> bool:
        return True

    def search(self, unit: Unit = ()) -> Search:
        return Search(self, unit)

    def digest(self) -> bytes:
        return repr(tuple(self)).encode()

    def naming(self, sizes: Iterable[int]) -> PuzzleModel:
        """The same puzzle with more of its allowed sizes named."""
        named = tuple(sorted({*self.sizes, *sizes}))
        within_limit(
            len(self.clues) * len(named), MAX_CANDIDATES, "candidates (cells times different numbers)"
        )
        return self._replace(sizes=named)

    def counter(self, memory: int) -> _Counter:
        return _Counter(self)


def model_of(spec: PuzzleSpec) -> PuzzleModel | None:
    """The model of a checked puzzle, or None if its numbers alone show that it has no solution."""
    clues, max_region, hidden_regions, walls = spec
    rows, cols = spec.size
    flat = tuple([clue for row in clues for clue in row])
    largest = len(flat) if max_region is None else min(max_region, len(flat))
    sizes = set(flat) - {0}
    if sum(sizes) > len(flat):  # each number needs a region of its own
        return None
    if hidden_regions:
        sizes.update(SMALL_SIZES[:largest])
    elif sum(flat) < len(flat):  # a region for each clue would not fill the board
        return None
    if max(sizes) > largest:
        return None
    edges = tuple((row * cols + col, below - row) for (row, col), (below, _) in walls)
    return PuzzleModel(rows, cols, flat, edges, (), largest, hidden_regions).naming(sizes)


class _Counter:
    """Each unit gets a kernel of its own, which may then take the unit's fixed steps for facts."""

    _search: Search

    def __init__(self, model: PuzzleModel) -> None:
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
