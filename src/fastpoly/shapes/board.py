"""A board."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any, final

from fastpoly._checks import show, whole, within_limit
from fastpoly._public import public
from fastpoly.errors import InputError
from fastpoly.render import BLANK, Drawable, Drawing
from fastpoly.shapes import forms, geometry
from fastpoly.shapes.cells import read_cells
from fastpoly.shapes.forms import MAX_CELLS, Cell, Form
from fastpoly.shapes.shape import Shape


@final
@public()
class Board(Drawable):
    """An immutable set of cells in their own coordinates: from a picture, a mask, cells or a Shape.

    >>> sorted(rect(2, 2) - [(0, 0)] | [(5, 5)])
    [(0, 1), (1, 0), (1, 1), (5, 5)]
    """

    __slots__ = ("_cells", "_corner", "_form")
    _form: Form
    _corner: Cell  # of the bounding box
    _cells: frozenset[Cell] | None  # made when first needed

    def __init__(self, source: Any) -> None:
        self._cells = None
        if isinstance(source, Board):
            self._form, self._corner = source._form, source._corner
        elif isinstance(source, Shape):
            self._form, self._corner = source._form, (0,) * source._dimensions
        else:
            self._form, self._corner = forms.form_of(read_cells(source, "board"))

    @property
    def cells(self) -> frozenset[Cell]:
        if self._cells is None:
            self._cells = frozenset(self)
        return self._cells

    def __iter__(self) -> Iterator[Cell]:
        """The cells in reading order."""
        return iter(forms.cells_of(self._form, self._corner))

    def __len__(self) -> int:
        return forms.size_of(self._form)

    def __contains__(self, cell: object) -> bool:
        return cell in self.cells

    def __sub__(self, cells: Iterable[Cell] | Board | Shape | str) -> Board:
        """The board less some cells, which must all be on it."""
        removed = Board(cells).cells
        if strays := removed - self.cells:
            raise InputError(f"the cell {show(min(strays))} cannot be removed: it is not on the board")
        return board_of(*forms.form_of(self.cells - removed))

    def __or__(self, cells: Iterable[Cell] | Board | Shape | str) -> Board:
        return Board(self.cells | Board(cells).cells)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return (self._form, self._corner) == (other._form, other._corner)

    def __hash__(self) -> int:
        return hash((self._form, self._corner))

    def __reduce__(self) -> tuple[object, ...]:
        return Board, (list(self),)

    def __repr__(self) -> str:
        extents = geometry.extents(self._form)[-len(self._corner) :]
        if math.prod(extents) == len(self) > 0 and not any(self._corner):
            return f"{'rect' if len(extents) == 2 else 'box'}{extents}"
        return f"<Board: {len(self):,} cells within {'x'.join(map(str, extents))}>"

    def _drawing(self) -> Drawing:
        return Drawing.from_cells(dict.fromkeys(self, BLANK))


def rect(rows: int, cols: int) -> Board:
    """A rectangular board."""
    return _full(1, whole(rows, "rows", 1), whole(cols, "cols", 1), corner=(0, 0))


def box(layers: int, rows: int, cols: int) -> Board:
    """A 3-D board."""
    return _full(whole(layers, "layers", 1), whole(rows, "rows", 1), whole(cols, "cols", 1), corner=(0, 0, 0))


def board_of(form: Form, corner: Cell) -> Board:
    board = Board.__new__(Board)
    board._form, board._corner, board._cells = form, corner, None
    return board


def _full(layers: int, rows: int, cols: int, corner: Cell) -> Board:
    within_limit(layers * rows * cols, MAX_CELLS, "cells in a board")
    return board_of(geometry.box(layers, rows, cols), corner)
