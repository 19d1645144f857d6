"""How many of some cells are covered: one item, which either the pieces or the empty cells use."""

from collections.abc import Callable, Hashable, Iterable
from itertools import islice
from typing import Self

from fastpoly._checks import show, within_limit
from fastpoly._public import public_function
from fastpoly.cover.bounds import UNLIMITED, Count, bounds_of
from fastpoly.errors import InputError
from fastpoly.physical.groups import Roles
from fastpoly.shapes import Board, Shape
from fastpoly.shapes.cells import checked_cells
from fastpoly.shapes.forms import MAX_CELLS, Cell
from fastpoly.tiling.rules.encoder import Encoder
from fastpoly.tiling.rules.rule import Rule
from fastpoly.tiling.solution import Placement

_SMALL_COUNT = 8  # an exact count up to this is stated by the pieces, which then rule each other out directly


@public_function("fastpoly.rules")
def covered(cells: Iterable[Iterable[int]], count: Count) -> Rule:
    """So many of these cells are covered.

    Parameters
    ----------
    cells : iterable of cells
        Such as a list of (row, col), or a `Board`. One that is listed twice counts once.
    count : int or (low, high)
        `high` may be None, for no limit.

    Returns
    -------
    Rule
        For `Tiling.where`, which refuses it if a cell is not on the board.

    Raises
    ------
    InputError
        If the cells or the count are malformed.

    Examples
    --------
    >>> import fastpoly as fp
    >>> corners = [(0, 0), (0, 2), (2, 0), (2, 2)]
    >>> fp.Tiling(fp.rect(3, 3), "I2:4", gaps=True).where(fp.rules.covered(corners, 4)).count()
    2
    """
    is_listed = isinstance(cells, Iterable) and not isinstance(cells, str | bytes)
    members = list(islice(cells, MAX_CELLS + 1)) if is_listed else [cells]
    within_limit(len(members), MAX_CELLS, "cells in a rule")
    if not set(map(type, members)) <= {tuple} and not (is_listed and all(map(_is_cell, members))):
        raise InputError(f"rules.covered takes a collection of cells such as (row, col), not {show(cells)}")
    own = tuple(sorted(set(checked_cells(list(map(tuple, members)))))) if members else ()
    return _Covered(own, *bounds_of(count, "rules.covered"))


def _is_cell(thing: object) -> bool:
    return isinstance(thing, Iterable) and not isinstance(thing, str | bytes)


class _Covered(Rule):
    __slots__ = ("_cells", "_high", "_low")

    def __init__(self, cells: tuple[Cell, ...], low: int, high: int) -> None:
        self._cells, self._low, self._high = cells, low, high

    def __repr__(self) -> str:
        return f"rules.covered({show(list(self._cells))}, {show(self._count())})"

    def __reduce__(self) -> tuple[object, ...]:
        return covered, (self._cells, self._count())

    def _count(self) -> Count:
        return (
            self._low
            if self._low == self._high
            else (self._low, None if self._high >= UNLIMITED else self._high)
        )

    def _bind(self, board: Board, legal: Callable[[], Iterable[Placement]], roles: Roles) -> Self:
        if not board.cells.issuperset(self._cells):
            stray = min(set(self._cells) - board.cells)
            raise InputError(f"{self!r} holds the cell {stray}, which is not on the board")
        return self

    def _encode(self, encoder: Encoder) -> None:
        size = len(self._cells)
        low, high = min(self._low, size + 1), min(self._high, size)
        if encoder.unweighted or (2 * high > size and (low < high or low > _SMALL_COUNT)):
            encoder.limit_empty(self._cells, (size - high, size - low))
        else:
            encoder.limit_pieces(self._cells, range(size + 1), (low, high))

    def _signature(self, cell: Callable[[Cell], int], kind: Callable[[Shape], int | None]) -> Hashable:
        return tuple(sorted(map(cell, self._cells))), self._low, min(self._high, len(self._cells))
