"""What a rule says, as items of a tiling's model. Pieces that are placed already come off the bounds."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from math import gcd
from typing import NamedTuple

from fastpoly._checks import show, within_limit
from fastpoly.cover.bounds import Bounds
from fastpoly.cover.kernels.connectivity import Region
from fastpoly.cover.model import Model, pack
from fastpoly.errors import LimitError
from fastpoly.shapes import Board, Shape
from fastpoly.shapes.forms import Cell
from fastpoly.tiling.rules import neighbourhoods
from fastpoly.tiling.rules.columns import Columns
from fastpoly.tiling.solution import Placement

MAX_ENTRIES = 1 << 26
MAX_WEIGHT = 1 << 30  # of all placements together, over their common factor


class Unruled(NamedTuple):
    """A tiling's model without its rules, and what its numbers stand for."""

    board: Board
    pieces: Sequence[Shape]
    """By kind. One more kind is the empty cell."""
    placed: Sequence[Placement]
    cells: Sequence[Cell]
    """Those that are still to fill, which are the model's first items."""
    model: Model
    kinds: bytes
    """By option."""
    placements: Callable[[], Iterable[Placement | None]]
    """By option; None for an empty cell."""


class Encoder:
    """`rule` is the one that is being encoded. With `unweighted`, options use items once where they can."""

    def __init__(self, tiling: Unruled, poll: Callable[[], object], unweighted: bool = False) -> None:
        self.board, self._tiling, self._poll, self.unweighted = tiling.board, tiling, poll, unweighted
        self._columns = Columns(tiling.model, tiling.kinds, len(tiling.pieces))
        self._number = {cell: number for number, cell in enumerate(tiling.cells)}
        self._owner = {cell: placement for placement in tiling.placed for cell in placement.cells}
        self._options: dict[Placement | None, int] = {}
        self.rule: object = None
        self.rules: list[object] = []  # by new item
        self.regions: list[tuple[object, Region]] = []
        self.broken = ""  # why the first rule that plainly cannot hold does not

    def limit_pieces(self, cells: Collection[Cell], uses: Sequence[int], bounds: Bounds) -> None:
        """A piece that covers n of the cells counts uses[n], and the sum lies within the bounds."""
        spent = sum(uses[overlap] for overlap in self._placed_on(cells).values()) if self._owner else 0
        self._columns.gather(self._free(cells), uses)
        self._add(bounds[0] - spent, bounds[1] - spent, cells)

    def limit_each_kind(self, cells: Collection[Cell], uses: Sequence[int]) -> None:
        """Likewise, with a sum of at most 1 for the pieces of each kind."""
        pieces = self._tiling.pieces
        placed = self._placed_on(cells).items() if self._owner else ()
        closed = [pieces.index(placement.piece) for placement, overlap in placed if uses[overlap]]
        if len(set(closed)) < len(closed):
            self._columns.take(())
            self._add(1, 1, cells)
        self._columns.gather(self._free(cells), uses)
        self._columns.add_by_kind(closed)
        self._account()

    def limit_empty(self, cells: Collection[Cell], bounds: Bounds) -> None:
        """How many of the cells stay empty."""
        bare = sum(cell not in self._number and cell not in self._owner for cell in cells)
        self._columns.gather(self._free(cells), (0, 1), True)
        self._add(bounds[0] - bare, bounds[1] - bare, cells)

    def limit_total(
        self, weights: Mapping[Placement, int], low: int, high: int | None, empty: int = 0
    ) -> None:
        """The sum of the weights of the pieces, and `empty` for each empty cell. Other pieces weigh nothing."""
        self._options = self._options or {
            each: option for option, each in enumerate(self._tiling.placements())
        }
        spent = sum(weights.get(placement, 0) for placement in self._tiling.placed)
        spent += empty * (len(self.board) - len(self._number) - len(self._owner))
        low, high = max(low - spent, 0), None if high is None else high - spent
        enough = low if high is None else max(high, 0) + 1  # no weight can do more than this one does
        uses = {self._options[each]: min(n, enough) for each, n in weights.items() if each in self._options}
        if empty:
            uses |= dict.fromkeys(self._gaps(), min(empty, enough))
        factor = gcd(*uses.values()) or 1
        if (supply := sum(uses.values()) // factor) > MAX_WEIGHT:
            raise LimitError(
                f"the weights of {self.rule!r} add up to {supply:,}, and the limit is {MAX_WEIGHT:,}"
            )
        self._columns.take((option, n // factor) for option, n in uses.items() if n)
        self._add(
            min(-(-low // factor), supply + 1),
            supply if high is None else max(min(high // factor, supply), -1),
            (),
        )

    def connect(self, covered: bool) -> None:
        """The cells that are covered, or else those that are empty, form one region or none."""
        model, cells = self._tiling.model, self._tiling.cells
        gap = {cells[model.entries(option)[0][0]]: option for option in self._gaps()}
        vertex = {cell: number for number, cell in enumerate(self.board)}
        options = [gap.get(cell, -1) for cell in vertex]
        is_bare = [cell not in self._number and cell not in self._owner for cell in vertex]
        edges = [vertex[cell] for side in neighbourhoods.sides(self.board) for cell in side]
        self.regions.append((self.rule, Region(pack(options), bytes(is_bare), not covered, pack(edges))))

    def model(self) -> Model:
        return self._columns.model(self._poll) if self._columns.count else self._tiling.model

    def _gaps(self) -> list[int]:
        """The options that leave a cell empty."""
        empty = len(self._tiling.pieces)
        return [
            option for option, kind in enumerate(memoryview(self._tiling.kinds).cast("i")) if kind == empty
        ]

    def _free(self, cells: Collection[Cell]) -> list[int]:
        return [self._number[cell] for cell in cells if cell in self._number]

    def _placed_on(self, cells: Collection[Cell]) -> Counter[Placement]:
        return Counter(self._owner[cell] for cell in cells if cell in self._owner)

    def _add(self, low: int, high: int, cells: Collection[Cell]) -> None:
        if not self._columns.add(low, high) and not self.broken:
            self.broken = f"{self.rule!r} cannot hold" + f" at {show(sorted(cells))}" * (0 < len(cells) <= 12)
        self._account()

    def _account(self) -> None:
        self.rules += [self.rule] * (self._columns.count - len(self.rules))
        if len(self.rules) % 64 == 0 or self._columns.n_entries > MAX_ENTRIES:
            within_limit(self._columns.n_entries, MAX_ENTRIES, "entries in the model of a tiling's rules")
            self._poll()
