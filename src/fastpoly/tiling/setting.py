"""A tiling problem, turned the best way round and reduced to integers."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from fastpoly._checks import within_limit
from fastpoly._core import geometry, ordering
from fastpoly._core.model import Model, pack
from fastpoly._core.placements import Placements
from fastpoly.cover.encoding import ONCE, make_model
from fastpoly.shapes import Board, Shape, forms
from fastpoly.shapes.forms import Cell, Form, Turn
from fastpoly.tiling.pieces import Kind
from fastpoly.tiling.solution import Placement

MAX_PLACED_CELLS = 1 << 26
_MONOMINO = Shape("O1")


class Spec(NamedTuple):
    """A tiling problem as the user stated it."""

    board: Board
    kinds: tuple[Kind, ...]
    turns: tuple[Turn, ...]  # that a piece may make
    gaps: bool
    placed: tuple[Placement, ...] = ()

    def check_size(self) -> None:
        cells = sum(kind.size * len(kind.forms) for kind in self.kinds if kind.size <= len(self.board))
        what = "cells in all placements (the board's cells times those of all orientations)"
        within_limit(len(self.board) * (cells + self.gaps), MAX_PLACED_CELLS, what)

    def fingerprint(self) -> bytes:
        """The same wherever the board lies, and whatever the pieces are called."""
        kinds = [(kind.forms, kind.low, kind.high) for kind in self.kinds]
        cells = list(self.board)
        number = dict(zip(cells, range(len(cells)), strict=True))
        placed = sorted(sorted(map(number.__getitem__, placement.cells)) for placement in self.placed)
        return repr(("tiling", self.board._form, len(self.board._corner), kinds, self.gaps, placed)).encode()


class Setting:
    """The cells that are still to fill, and the pieces that are left for them.

    The board is turned so that reading order sweeps along its short side, and to the same form whichever way
    round it was given. Cells are numbered in that order. With gaps, the last kind is the empty cell.
    """

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.dimensions = len(spec.board._corner)
        self._free = (
            spec.board - [cell for _, cells in spec.placed for cell in cells] if spec.placed else spec.board
        )
        self.area = len(self._free)
        self.turn, self.form = _best_turn(self._free._form, self.dimensions)
        self.kinds = [self._left_of(kind) for kind in spec.kinds]
        if spec.gaps:
            self.kinds.append(Kind(_MONOMINO, (_MONOMINO._form,), 1, 0, self.area))
        self.placements = Placements(
            self.form, [kind.forms if kind.high and kind.size <= self.area else () for kind in self.kinds]
        )
        self.n_placements = self.placements.count_by_kind()

    def _left_of(self, kind: Kind) -> Kind:
        used = sum(placement.piece == kind.piece for placement in self.spec.placed) if self.spec.placed else 0
        if not used and self.turn in self.spec.turns:
            return kind
        turned = forms.each_turned(kind.forms, self.turn)
        return Kind(kind.piece, turned, kind.size, max(kind.low - used, 0), kind.high - used)

    @cached_property
    def cells(self) -> list[Cell]:
        """The user's coordinates of each cell."""
        given = list(self._free)
        return [given[source] for source in sources(self._free._form, self.turn)]

    @cached_property
    def bounds(self) -> list[tuple[int, int]]:
        """How many of each kind there can be, once the areas of the others are allowed for."""
        kinds = [
            (kind.size, kind.low, kind.high if count else 0)
            for kind, count in zip(self.kinds, self.n_placements, strict=True)
        ]
        spare = self.area - sum(size * low for size, low, _ in kinds)
        excess = sum(size * high for size, _, high in kinds) - self.area
        return [
            (max(low, high - excess // size), min(high, low + spare // size)) for size, low, high in kinds
        ]

    @cached_property
    def counted(self) -> list[int]:
        """The kinds that get an item, after the cells. The area alone keeps the others within their bounds."""
        usable = [index for index, count in enumerate(self.n_placements) if count]
        limited = [
            i for i in usable if self.kinds[i].low or self.kinds[i].high < self.area // self.kinds[i].size
        ]
        if len(usable) == 1:
            return []
        # The number of empty cells follows from the rest, but counting them stops a wasteful start early.
        return usable if self.spec.gaps and limited == usable[:-1] else limited

    @cached_property
    def model(self) -> Model:
        """One option for each placement. It is valid only if no proof rules the problem out."""
        item_of_kind = [-1] * len(self.kinds)
        for number, kind in enumerate(self.counted):
            item_of_kind[kind] = self.area + number
        bounds = [ONCE] * self.area + [self.bounds[kind] for kind in self.counted]
        return make_model(bounds, *self.placements.options(item_of_kind))

    def orders(self) -> Iterator[bytes]:
        """Ways to scan the cells, the likeliest first."""
        reading = pack(range(self.area))
        # A diagonal front meets cells of one colour only, which halves the states of dominoes.
        if all(kind.size <= 2 for kind in self.kinds):
            yield ordering.sweep_order(self.model, reading)
        yield reading
        seen = {self.form}
        for turn in _narrow_turns(self.form, self.dimensions, slack=1.5):
            if (form := geometry.turned(self.form, [turn])[0]) not in seen:
                seen.add(form)
                yield geometry.sources(self.form, turn)

    def placement(self, option: int) -> Placement | None:
        """What an option stands for; None for an empty cell."""
        kind, cells = self.placements.get(option)
        if kind == len(self.spec.kinds):
            return None
        return Placement(self.kinds[kind].piece, frozenset(map(self.cells.__getitem__, cells)))


def sources(form: Form, turn: Turn) -> Sequence[int]:
    """For each cell of the turned form, the number of the cell that it came from."""
    return memoryview(geometry.sources(form, turn)).cast("i")


def _narrow_turns(form: Form, dimensions: int, slack: float = 1) -> list[Turn]:
    """The turns after which the slices across the first axis are thinnest, and then those across the second."""
    fullest = geometry.fullest_slices(form)
    turns = forms.all_turns(dimensions)
    widths = [[fullest[axis] for axis in forms.source_axes(turn)[-dimensions:]] for turn in turns]
    least = min(widths)
    ranked = sorted(zip(widths, turns, strict=True))
    return [turn for width, turn in ranked if width == least or (slack > 1 and width[0] <= slack * least[0])]


def _best_turn(form: Form, dimensions: int) -> tuple[Turn, Form]:
    """Of the narrow turns, one that starts at the emptier end, where there are fewest ways to begin."""
    turns = _narrow_turns(form, dimensions)
    candidates = geometry.turned(form, turns)
    best = max(candidates, key=geometry.lateness) if len(set(candidates)) > 1 else candidates[0]
    return turns[candidates.index(best)], best
