"""A tiling problem, turned the best way round and reduced to integers. Checkpoints rest on these numbers."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from fastpoly._checks import within_limit
from fastpoly.cover.bounds import UNLIMITED
from fastpoly.cover.model import Model, pack
from fastpoly.search import SearchControl
from fastpoly.shapes import SQUARE, Layout, Shape, layout_of, shape_of
from fastpoly.shapes.forms import IDENTITY, Cell, Form, cells_of, size_of
from fastpoly.tiling.pieces import Kind
from fastpoly.tiling.placing import orders
from fastpoly.tiling.placing.lazy import lazy
from fastpoly.tiling.placing.placements import Placements
from fastpoly.tiling.placing.stamping import Stamper
from fastpoly.tiling.solution import Placement
from fastpoly.tiling.statement import Statement

if TYPE_CHECKING:
    from fastpoly.cover.aliases import Orders
    from fastpoly.cover.kernels.connectivity import Region
    from fastpoly.tiling.rules.encoder import Encoder

__all__ = ["CELLS_PER_CHECK", "MAX_PLACED_CELLS", "Numbering", "Statement"]

MAX_PLACED_CELLS = 1 << 26
CELLS_PER_CHECK = 1 << 16


class Numbering:
    """The cells that are still to fill, and the pieces that are left for them.

    Cells are numbered in the order that suits a scan best. A plain board is turned by `motion`, so that this
    is the reading order of `form`: along its short side, and the same whichever way round it was given. Any
    other board stays as it is, and only its numbers move. If `has_gaps`, the last kind is the empty cell.

    What takes time or memory is made when it is first needed, within the time limit of `control`.
    """

    def __init__(self, statement: Statement, control: SearchControl | None = None) -> None:
        self.statement, self.control = statement, control or SearchControl()
        self._is_plain, self._free = statement.is_plain, _free_part(statement)
        self.lattice, self.dimensions = self._free.lattice, self._free.dimensions
        self.area = size_of(self._free.form)
        self.motion, self.form = IDENTITY, self._free.form
        if self._is_plain:
            self.motion, self.form = orders.best_motion(self.form, self.dimensions, self.control.poll)
        self.kinds = self._kinds_left()
        self.has_gaps = statement.gaps or bool(statement.board.optional)
        if self.has_gaps:
            self.kinds.append(self._empty_cell())

    @lazy
    def is_oversized(self) -> bool:
        """Whether `placements` and `model` would be refused."""
        return self.placed_cells > MAX_PLACED_CELLS

    @lazy
    def placed_cells(self) -> int:
        """In all placements, or some number past the limit. None is listed for this."""
        return self._stamper.entries(MAX_PLACED_CELLS)

    @lazy
    def placements(self) -> Placements:
        if self._is_plain:
            return self._stamped()
        table = self._ranked[0]
        if not self.statement.forbidden:
            return table
        kind_of = self.statement.kind_numbers()
        number = {cell: index for index, cell in enumerate(self.cells)}
        banned = set()
        for piece, cells in self.statement.forbidden:
            if (option := table.find(kind_of[piece], [number.get(cell, -1) for cell in cells])) is not None:
                banned.add(option)
            self.control.poll()
        return table.without(banned)

    @lazy
    def n_placements(self) -> list[int]:
        """By kind. If `is_oversized`, these may be too high."""
        return self._stamper.most_by_kind() if self.is_oversized else self.placements.count_by_kind()

    @lazy
    def cells(self) -> list[Cell]:
        """The user's coordinates of each cell."""
        keys, cells = memoryview(self._free.form).cast("q"), []
        for start in range(0, self.area, CELLS_PER_CHECK):
            some = array("q", map(keys.__getitem__, self.places[start : start + CELLS_PER_CHECK]))
            cells += cells_of(some.tobytes(), self._free.corner)
            self.control.poll()
        return cells

    @lazy
    def places(self) -> Sequence[int]:
        """The place of each cell among the free ones, in the user's reading order."""
        return (
            SQUARE.sources(self._free.form, self.motion) if self._is_plain else _numbers(self._ranked[1][0])
        )

    @lazy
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

    @lazy
    def counted(self) -> list[int]:
        """The kinds that get an item, after the cells. The area alone keeps the others within their bounds."""
        usable = [index for index, count in enumerate(self.n_placements) if count]
        if len(usable) == 1:
            return []
        limited = [index for index in usable if self._is_limited(index)]
        # The number of empty cells follows from the rest, but counting them stops a wasteful start early.
        return usable if self.has_gaps and limited == usable[:-1] else limited

    @lazy
    def model(self) -> Model:
        """One option for each placement. It is valid only if no proof rules the problem out.

        Its items are the cells, the counted kinds, and then those of the rules.
        """
        return self.encoder.model() if self.statement.rules else self.unruled

    @lazy
    def encoder(self) -> Encoder:
        return self.encode()

    def encode(self, unweighted: bool = False) -> Encoder:
        """The rules as items and regions."""
        from fastpoly.tiling.rules.encoder import Encoder, Unruled

        statement, table = self.statement, self.placements
        kinds = array("i", bytes(4 * table.count))
        for kind in range(1, len(self.kinds)):
            for option in table.of_kind(kind):
                kinds[option] = kind
        pieces, placements = (
            [kind.piece for kind in statement.kinds],
            lambda: map(self.placement, range(table.count)),
        )
        tiling = Unruled(
            statement.board, pieces, statement.placed, self.cells, self.unruled, kinds.tobytes(), placements
        )
        encoder = Encoder(tiling, self.control.poll, unweighted)
        for rule in statement.rules:
            encoder.rule = rule
            rule._encode(encoder)
        return encoder

    def regions(self, options: Sequence[int] | None = None) -> tuple[Region, ...]:
        """That the rules want connected: in the model, or in the one that has only these of its options."""
        found = [region for _, region in self.encoder.regions] if self.statement.is_lazy else []
        return tuple(found if options is None else (region.within(options) for region in found))

    def scans(self) -> Orders:
        """The `orders`, unless rules add items of their own, which the engines then find a place for."""
        return self.orders if self.model is self.unruled else None

    @lazy
    def unruled(self) -> Model:
        item_of_kind = [-1] * len(self.kinds)
        for number, kind in enumerate(self.counted):
            item_of_kind[kind] = self.area + number
        once = pack([1]) * self.area
        low, high = (
            once + pack([min(self.bounds[kind][end], UNLIMITED) for kind in self.counted]) for end in (0, 1)
        )
        return Model(low, high, *self.placements.options(item_of_kind), check=self.control.poll)

    def untimed(self) -> Numbering:
        """The same without its `control`, for a subsolver: only the calling thread may report progress."""
        other = object.__new__(Numbering)
        vars(other).update(vars(self), control=SearchControl())
        return other

    def orders(self) -> Iterator[bytes]:
        """Ways to scan the cells, the likeliest first."""
        from fastpoly.cover.kernels.scan import ordering

        reading = pack(range(self.area))
        # A diagonal front meets cells of one colour only, which halves the states of dominoes.
        if self.lattice is SQUARE and all(kind.size <= 2 for kind in self.kinds):
            yield ordering.spread_order(self.unruled, reading)
        yield reading
        if self._is_plain:
            yield from orders.other_orders(self.form, self.dimensions)
        else:
            best, *others = self._ranked[1]
            number = {source: index for index, source in enumerate(_numbers(best))}
            yield from (pack(map(number.__getitem__, _numbers(order))) for order in others)

    def placement(self, option: int) -> Placement | None:
        """What an option stands for; None for an empty cell."""
        pair = self.placements.named(option, self._pieces, self.cells)
        return pair and tuple.__new__(Placement, pair)

    @lazy
    def _pieces(self) -> list[Shape]:
        return [kind.piece for kind in self.statement.kinds]

    @lazy
    def _stamper(self) -> Stamper:
        forms: list[Sequence[Form]] = [k.forms if k.high and k.size <= self.area else () for k in self.kinds]
        if self._is_plain:
            return Stamper(self.form, forms, self.control.poll)
        from fastpoly.tiling.legality import Legality

        return Legality(self.statement).stamper(self._free, forms, self.control.poll)

    @lazy
    def _ranked(self) -> tuple[Placements, list[bytes]]:
        """Off a plain board: orders of the free cells, and the placements as the first order numbers them."""
        table = self._stamped()
        repeats = any(kind.high > 1 for kind in self.kinds[: len(self.statement.kinds)])
        ranked = orders.ranked_orders(self._free, self.statement.board.wrap, table, repeats)
        return table.renumbered(ranked[0]), ranked

    def _stamped(self) -> Placements:
        within_limit(self.placed_cells, MAX_PLACED_CELLS, "cells in all placements")
        return self._stamper.placements()

    def _kinds_left(self) -> list[Kind]:
        kinds = list(self.statement.kinds)
        if self.motion not in self.statement.motions:
            kinds = [kind._replace(forms=kind.turned_orbit(self.motion)[0]) for kind in kinds]
        if self.statement.placed:
            used = Counter(placement.piece for placement in self.statement.placed)
            kinds = [
                kind._replace(low=max(kind.low - used[kind.piece], 0), high=kind.high - used[kind.piece])
                for kind in kinds
            ]
        return kinds

    def _empty_cell(self) -> Kind:
        statement, lattice = self.statement, self.lattice
        forms = tuple(lattice.form_of([(0, phase)])[0] for phase in range(lattice.phases))
        most = self.area if statement.gaps else len(statement.board.optional)
        most = most if statement.most_gaps is None else min(most, statement.most_gaps)
        return Kind(shape_of(forms[0], lattice), forms, 1, 0, most)

    def _is_limited(self, index: int) -> bool:
        kind = self.kinds[index]
        if index == len(self.statement.kinds):
            return kind.high < self.n_placements[index]
        return bool(kind.low) or kind.high < self.area // kind.size


def _numbers(order: bytes) -> Sequence[int]:
    return memoryview(order).cast("i")


def _free_part(statement: Statement) -> Layout:
    layout = layout_of(statement.board)
    if not statement.placed:
        return layout
    free = statement.board.cells.difference(*(placement.cells for placement in statement.placed))
    return (
        Layout(layout.lattice, *layout.lattice.form_of(free)) if free else layout._replace(form=b"", paint=())
    )
