"""A tiling problem, turned the best way round and reduced to integers."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from fastpoly._checks import within_limit
from fastpoly.cover.encoding import ONCE, make_model
from fastpoly.cover.engines.scan import ordering
from fastpoly.cover.model import Model, pack
from fastpoly.shapes import Board, Shape, forms, geometry
from fastpoly.shapes.forms import Cell, Form, Motion
from fastpoly.tiling.pieces import Kind
from fastpoly.tiling.placements import Placements
from fastpoly.tiling.solution import Placement

MAX_PLACED_CELLS = 1 << 26
_MONOMINO = Shape("O1")


class Statement(NamedTuple):
    """A tiling problem as the user stated it."""

    board: Board
    kinds: tuple[Kind, ...]
    motions: tuple[Motion, ...]  # that a piece may make
    gaps: bool
    placed: tuple[Placement, ...] = ()
    forbidden: frozenset[Placement] = frozenset()

    @property
    def is_plain(self) -> bool:
        """Whether each form may lie wherever it fits, on the square lattice, as geometric shortcuts assume.

        There may still be gaps, layers and pieces that are already placed.
        """
        return not self.forbidden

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


class Numbering:
    """The cells that are still to fill, and the pieces that are left for them.

    The board is turned so that reading order runs along its short side, and to the same form whichever way
    round it was given. Cells are numbered in that order. With gaps, the last kind is the empty cell.
    """

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.dimensions = len(statement.board._corner)
        self._free = (
            statement.board - [cell for _, cells in statement.placed for cell in cells]
            if statement.placed
            else statement.board
        )
        self.area = len(self._free)
        self.motion, self.form = _best_motion(self._free._form, self.dimensions)
        self.kinds = [self._left_of(kind) for kind in statement.kinds]
        if statement.gaps:
            self.kinds.append(Kind(_MONOMINO, (_MONOMINO._form,), 1, 0, self.area))
        self.placements = Placements(
            self.form, [kind.forms if kind.high and kind.size <= self.area else () for kind in self.kinds]
        )
        self.n_placements = self.placements.count_by_kind()

    def _left_of(self, kind: Kind) -> Kind:
        used = (
            sum(placement.piece == kind.piece for placement in self.statement.placed)
            if self.statement.placed
            else 0
        )
        if not used and self.motion in self.statement.motions:
            return kind
        turned = forms.each_turned(kind.forms, self.motion)
        return Kind(kind.piece, turned, kind.size, max(kind.low - used, 0), kind.high - used)

    @cached_property
    def cells(self) -> list[Cell]:
        """The user's coordinates of each cell."""
        given = list(self._free)
        return [given[source] for source in sources(self._free._form, self.motion)]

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
        return usable if self.statement.gaps and limited == usable[:-1] else limited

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
            yield ordering.spread_order(self.model, reading)
        yield reading
        seen = {self.form}
        for motion in _narrow_motions(self.form, self.dimensions, slack=1.5):
            if (form := geometry.turned(self.form, [motion])[0]) not in seen:
                seen.add(form)
                yield geometry.sources(self.form, motion)

    def placement(self, option: int) -> Placement | None:
        """What an option stands for; None for an empty cell."""
        kind, cells = self.placements.get(option)
        if kind == len(self.statement.kinds):
            return None
        return Placement(self.kinds[kind].piece, frozenset(map(self.cells.__getitem__, cells)))


def sources(form: Form, motion: Motion) -> Sequence[int]:
    """For each cell of the turned form, the number of the cell that it came from."""
    return memoryview(geometry.sources(form, motion)).cast("i")


def _narrow_motions(form: Form, dimensions: int, slack: float = 1) -> list[Motion]:
    """The motions after which the slices across the first axis are thinnest, and then those across the second."""
    fullest = geometry.fullest_slices(form)
    motions = forms.all_motions(dimensions)
    widths = [[fullest[axis] for axis in forms.source_axes(motion)[-dimensions:]] for motion in motions]
    least = min(widths)
    ranked = sorted(zip(widths, motions, strict=True))
    return [
        motion for width, motion in ranked if width == least or (slack > 1 and width[0] <= slack * least[0])
    ]


def _best_motion(form: Form, dimensions: int) -> tuple[Motion, Form]:
    """Of the narrow motions, one that starts at the emptier end, where there are fewest ways to begin."""
    motions = _narrow_motions(form, dimensions)
    candidates = geometry.turned(form, motions)
    best = max(candidates, key=geometry.lateness) if len(set(candidates)) > 1 else candidates[0]
    return motions[candidates.index(best)], best
