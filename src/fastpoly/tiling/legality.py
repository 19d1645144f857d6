"""Where a statement lets a piece lie: its lattice, wrapped axes, colours and optional cells."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import count

from fastpoly.cover.model import pack
from fastpoly.shapes import Color, Layout, layout_of, periods_of
from fastpoly.shapes.forms import Cell, Form
from fastpoly.tiling.placing.stamping import EMPTY, Stamper
from fastpoly.tiling.statement import Statement


class Legality:
    """Makes stampers for parts of a statement's board. Colours are numbered from 1, and 0 is plain."""

    def __init__(self, statement: Statement) -> None:
        board = statement.board
        self._n_kinds, self._lattice = len(statement.kinds), layout_of(board).lattice
        self._periods = (0, *periods_of(board))[-3:]
        self._optional = frozenset() if statement.gaps else board.optional
        number: dict[Color | None, int] = defaultdict(count(1).__next__, {None: 0})
        self._paints = [[pack(map(number.__getitem__, p)) for p in kind.paints] for kind in statement.kinds]
        matches = [(color, color) for color in number] if statement.matches is None else statement.matches
        self._pairs = [(number[upper], number[lower]) for upper, lower in matches]
        self._colors = {cell: number[color] for cell, color in board.colors.items()}

    def part(self, cells: Collection[Cell]) -> Layout:
        return Layout(self._lattice, *self._lattice.form_of(cells))

    def stamper(self, part: Layout, forms: list[Sequence[Form]], check: Callable[[], object]) -> Stamper:
        """`forms` has all of each kind's or none. One more kind is the empty cell."""
        stamper = Stamper(part.form, forms, check, self._lattice.phases, self._periods)
        if self._optional or (self._colors and any(self._paints)):
            cells, paints = part.cells(), []
            for kind, own in enumerate(forms):
                if kind == self._n_kinds:
                    paints += [pack([EMPTY] if self._optional else [])] * len(own)
                elif own:
                    paints += self._paints[kind] or [b""] * len(own)
            colors = pack([self._colors.get(cell, 0) for cell in cells])
            stamper.paint(colors, bytes(map(self._optional.__contains__, cells)), paints, self._pairs)
        return stamper
