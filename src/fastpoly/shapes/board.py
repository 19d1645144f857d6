"""A board."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias, final

from fastpoly._checks import show, whole, within_limit
from fastpoly._public import public
from fastpoly.errors import InputError
from fastpoly.render import BLANK, Drawing
from fastpoly.shapes import geometry
from fastpoly.shapes.forms import MAX_CELLS, Cell
from fastpoly.shapes.lattice import SQUARE, lattice_named
from fastpoly.shapes.layout import Color, Layout, layout_from, with_colors
from fastpoly.shapes.shape import Cells, Source, read_layout

Wrap: TypeAlias = int | Iterable[int]


@final
@public()
class Board(Cells):
    """An immutable set of cells in their own coordinates.

    It has `len`, `in` and iteration in reading order. `board - cells`, `board | cells` and `board & cells` take
    any source, and keep the colours, the wrapped axes and the optional cells.

    Parameters
    ----------
    source : str, bytes, array, iterable of cells, Shape or Board
        A picture such as "#.#/###", the content of a file, a boolean mask, or (row, col) or (layer, row, col)
        tuples. A Board keeps whatever the other arguments leave out.
    lattice : {"square", "hex", "triangle", "ball"}, optional
        By default that of the source, or else "square".
    colors : dict, optional
        From cells to their colours. A coloured cell of a piece lies only on its colour, or on a plain cell.
    wrap : int, iterable of int or True, optional
        The axes whose ends are joined; True for all.
    optional : iterable of cells, or another source, optional
        The cells that may stay empty.

    Raises
    ------
    InputError
        If the source cannot be read, or could be read in two ways.
    LimitError
        If it has over 1,048,576 cells.

    Examples
    --------
    >>> len(Board("#.#/###"))
    5
    >>> sorted(rect(2, 2) - [(0, 0)] | [(5, 5)])
    [(0, 1), (1, 0), (1, 1), (5, 5)]
    >>> sorted(rect(2, 2) & [(1, 1), (5, 5)])
    [(1, 1)]
    """

    __slots__ = ("_cells", "_optional", "_wrap")
    _cells: frozenset[Cell] | None  # made when first needed
    _wrap: tuple[int, ...]
    _optional: frozenset[Cell]

    def __init__(
        self,
        source: Source,
        lattice: str | None = None,
        colors: Mapping[Cell, Color | None] | None = None,
        wrap: Wrap | None = None,
        optional: Source | None = None,
    ) -> None:
        self._layout, drawn = read_layout(source, lattice, "board")
        self._cells, self._wrap, self._optional = None, (), frozenset(drawn)
        if isinstance(source, Board):
            self._wrap, self._optional = source._wrap, source._optional
        if colors is not None:
            self._layout = with_colors(self._layout, colors, "board")
        if wrap is not None:
            self._wrap = _checked_wrap(wrap, self._layout)
        if optional is not None:
            self._optional = self._part(optional, "optional")

    @property
    def cells(self) -> frozenset[Cell]:
        """The cells, as (row, col) or (layer, row, col)."""
        if self._cells is None:
            self._cells = frozenset(self)
        return self._cells

    @property
    def wrap(self) -> tuple[int, ...]:
        """The axes whose ends are joined. The period of each is the board's extent."""
        return self._wrap

    @property
    def optional(self) -> frozenset[Cell]:
        """The cells that may stay empty."""
        return self._optional

    def __iter__(self) -> Iterator[Cell]:
        """The cells in reading order."""
        return iter(self._layout.cells())

    def __contains__(self, cell: object) -> bool:
        return cell in self.cells

    def __sub__(self, cells: Source) -> Board:
        """The board less some cells, which must all be on it."""
        return self._within(self.cells - self._part(cells, "removed"))

    def __and__(self, cells: Source) -> Board:
        """The part of the board that lies within some cells, which may reach beyond it."""
        other = read_layout(cells, self.lattice, "set of cells")[0]
        if other.form and other.dimensions != self._layout.dimensions:
            raise InputError(
                f"the board is {self._layout.dimensions}-D, and the cells are {other.dimensions}-D"
            )
        return self._within(self.cells.intersection(other.cells()))

    def __or__(self, cells: Source) -> Board:
        """The cells of both. Where both have a cell, its colour is the second's, unless that is plain."""
        layout, optional = read_layout(cells, self.lattice, "set of cells")
        other = cells if isinstance(cells, Board) else board_of(layout, (), frozenset(optional))
        if self._wrap and other._wrap and self._wrap != other._wrap:
            raise InputError(f"the boards wrap along different axes: {self._wrap} and {other._wrap}")
        return Board(
            self.cells | other.cells,
            self.lattice,
            self.colors | other.colors or None,
            self._wrap or other._wrap,
            self._optional | other._optional,
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return (self._layout, self._wrap, self._optional) == (other._layout, other._wrap, other._optional)

    def __hash__(self) -> int:
        return hash((self._layout.form, self._layout.corner))

    def __reduce__(self) -> tuple[object, ...]:
        if self._layout.lattice is SQUARE and not (self._layout.paint or self._wrap or self._optional):
            return Board, (list(self),)
        return Board, (list(self), self.lattice, self.colors, self._wrap, sorted(self._optional))

    def __repr__(self) -> str:
        lattice, _, corner, paint = self._layout
        sizes = _extents(self._layout)
        keywords = "" if lattice is SQUARE else f", lattice={lattice.name!r}"
        keywords += f", wrap={self._wrap}" if self._wrap else ""
        is_full = math.prod(sizes) == len(self) > 0 and not any(next(iter(self)) if keywords else corner)
        if is_full and not paint and not self._optional:
            return f"{'rect' if len(sizes) == 2 else 'box'}({', '.join(map(str, sizes))}{keywords})"
        keywords += ", coloured" if paint else ""
        keywords += f", {len(self._optional):,} optional" if self._optional else ""
        return f"<Board: {len(self):,} cells within {'x'.join(map(str, sizes))}{keywords}>"

    def _within(self, cells: frozenset[Cell]) -> Board:
        layout = layout_from(list(cells), self._layout.lattice).painted(self.colors)
        return board_of(layout, self._wrap if cells else (), self._optional & cells)

    def _part(self, source: Source, what: str) -> frozenset[Cell]:
        cells = frozenset(read_layout(source, self.lattice, "set of cells")[0].cells())
        if cells and (strays := cells - self.cells):
            raise InputError(f"the cell {show(min(strays))} cannot be {what}: it is not on the board")
        return cells

    def _drawing(self) -> Drawing:
        return board_drawing(self)


def rect(rows: int, cols: int, *, lattice: str = "square", wrap: Wrap = ()) -> Board:
    """A board of all the cells in so many rows and columns. Of hexagons, that is a parallelogram.

    Parameters
    ----------
    rows, cols : int
        Its height and its width.
    lattice : {"square", "hex", "triangle", "ball"}, default "square"
        What the cells are.
    wrap : int, iterable of int or True, optional
        The axes whose ends are joined; True for all.

    Returns
    -------
    Board
        Its first cell is (0, 0).

    Raises
    ------
    InputError
        If a side is not a whole number from 1, or an axis cannot wrap.
    LimitError
        If it would have over 1,048,576 cells.

    Examples
    --------
    >>> len(rect(6, 10)), rect(4, 15, wrap=1).wrap
    (60, (1,))
    """
    return _full((whole(rows, "rows", 1), whole(cols, "cols", 1)), lattice, wrap)


def box(layers: int, rows: int, cols: int, *, lattice: str = "square", wrap: Wrap = ()) -> Board:
    """A board of all the cells in so many layers, rows and columns.

    Parameters
    ----------
    layers, rows, cols : int
        Its extent along each axis.
    lattice : {"square", "hex", "triangle", "ball"}, default "square"
        What the cells are.
    wrap : int, iterable of int or True, optional
        The axes whose ends are joined; True for all.

    Returns
    -------
    Board
        Its first cell is (0, 0, 0).

    Raises
    ------
    InputError
        If a side is not a whole number from 1, or an axis cannot wrap.
    LimitError
        If it would have over 1,048,576 cells.

    Examples
    --------
    >>> len(box(3, 4, 5))
    60
    """
    return _full((whole(layers, "layers", 1), whole(rows, "rows", 1), whole(cols, "cols", 1)), lattice, wrap)


def board_of(layout: Layout, wrap: Wrap = (), optional: frozenset[Cell] = frozenset()) -> Board:
    board = Board._of(layout)
    board._cells, board._wrap, board._optional = None, _checked_wrap(wrap, layout), optional
    return board


def periods_of(board: Board) -> tuple[int, ...]:
    """For each axis of the board's cells, its period, or 0 if it does not wrap."""
    return tuple(size * (axis in board.wrap) for axis, size in enumerate(_extents(board._layout)))


def board_drawing(
    board: Board, regions: Mapping[Cell, int] | None = None, labels: Mapping[Cell, str] | None = None
) -> Drawing:
    """The board on its lattice, with its colours and optional cells. Cells in no region are blank."""
    cells = {**dict.fromkeys(board, BLANK), **(regions or {})}
    tiles = board._layout.lattice.tiles
    return Drawing.from_cells(cells, labels, tiles=tiles, colors=board.colors, optional=board.optional)


def _full(sizes: tuple[int, ...], name: str, wrap: Wrap) -> Board:
    within_limit(math.prod(sizes), MAX_CELLS, "cells in a board")
    lattice = lattice_named(name)
    form = geometry.box(*(1, *sizes)[-3:])
    lattice.check_extents(form)
    return board_of(Layout(lattice, form, (0,) * (3 if lattice.is_solid else len(sizes))), wrap)


def _extents(layout: Layout) -> tuple[int, ...]:
    """The size of the bounding box. A form may start to the right of its corner, to keep its phases."""
    layers, rows, cols = geometry.extents(layout.form)
    if layout.lattice.phases > 1 and layout.form:
        cols -= min(col for _, col in geometry.coordinates(layout.form, 2))
    return (layers, rows, cols)[-layout.dimensions :]


def _checked_wrap(wrap: Wrap, layout: Layout) -> tuple[int, ...]:
    if isinstance(wrap, tuple) and not wrap:
        return ()
    every = range(layout.dimensions)
    if wrap is True or wrap is False:
        wrap = every if wrap else ()
    listed = wrap if isinstance(wrap, Iterable) and not isinstance(wrap, str | bytes) else [wrap]
    axes = set()
    for given in listed:
        if (
            type(given).__name__ in ("bool", "bool_")
            or (axis := whole(given, "an axis in wrap")) not in every
        ):
            known = "0 (rows) and 1 (columns)" if len(every) == 2 else "0 (layers), 1 (rows) and 2 (columns)"
            raise InputError(f"wrap lists axes, and this board's are {known}, not {show(given)}")
        period = _extents(layout)[axis]
        if not layout.lattice.allows(tuple(period * (other == axis) for other in every)):
            raise InputError(
                f"axis {axis} cannot wrap: its ends fit on the {layout.lattice.name} lattice only if the board's "
                f"extent is a multiple of {layout.lattice.phases}, unlike {period}"
            )
        axes.add(axis)
    return tuple(sorted(axes))
