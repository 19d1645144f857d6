"""Checking a user's grid, and laying it out so that equal values are equal bytes."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from fastpoly._checks import is_array, show, whole, within_limit
from fastpoly.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    Grid: TypeAlias = ArrayLike | Sequence[Sequence[int | None]]

Cell: TypeAlias = tuple[int, int]

MAX_CELLS = 2**31 - 1  # labels are int32
MAX_LISTED_CELLS = 2**28  # these are copied, at 8 bytes each
_HUGE = 2**62


class Table:
    """Nested sequences of whole numbers, copied to 64-bit integers in reading order.

    If some number does not fit, each one of `_HUGE` or more in size is replaced by a stand-in of its sign.
    """

    __slots__ = ("_stand_ins", "shape", "values")

    def __init__(self, grid: Any, blank: int | None = None) -> None:
        """`blank` is what None stands for, if it is allowed."""
        if not _is_sequence(grid):
            raise InputError(f"a grid must be a 2-D array or a sequence of rows, not {show(grid)}")
        rows = _length(grid)
        cols = _row_length(grid[0], 0) if rows else 0
        within_limit(rows * max(1, cols), MAX_LISTED_CELLS, "cells in a grid that is not an array")
        for r, row in enumerate(grid):
            if _row_length(row, r) != cols:
                raise InputError(f"the grid is ragged: row {r} has {len(row)} cells, row 0 has {cols}")
        self.shape = rows, cols
        self._stand_ins: dict[int, int] = {}
        self.values = array("q")
        try:
            for row in grid:
                self.values.fromlist(_listed(row))
        except (TypeError, OverflowError):
            self.values = array("q")
            for r, row in enumerate(grid):
                self.values.extend(self._read(value, r, c, blank) for c, value in enumerate(_listed(row)))

    def _read(self, value: Any, row: int, col: int, blank: int | None) -> int:
        if type(value) is not int:
            value = whole(blank if value is None else value, f"the value of cell ({row}, {col})")
        if abs(value) < _HUGE:
            return int(value)
        return self._stand_ins.setdefault(value, (_HUGE + len(self._stand_ins)) * (1 if value > 0 else -1))

    def stored(self, number: int) -> int | None:
        """How `number` appears in `values`; None if it cannot."""
        if self._stand_ins and abs(number) >= _HUGE:
            return self._stand_ins.get(number)
        return number if -(2**63) <= number < 2**63 else None

    def originals(self) -> dict[int, int]:
        """The number behind each stand-in."""
        return {stand_in: number for number, stand_in in self._stand_ins.items()}

    def view(self) -> memoryview:
        """The values as a 2-D buffer. The table must not be empty."""
        return memoryview(self.values).cast("B").cast("q", self.shape)


def _is_sequence(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return True
    if isinstance(value, memoryview) or is_array(value):
        return bool(value.ndim == 1 or (value.ndim > 1 and is_array(value)))
    return isinstance(value, Sequence) and not isinstance(value, str)


def _length(sequence: Any) -> int:
    try:
        return len(sequence)
    except OverflowError:  # a range can be longer than `len` can say
        return sys.maxsize


def _row_length(row: Any, number: int) -> int:
    if not _is_sequence(row):
        raise InputError(f"a grid must be 2-D, but row {number} is {show(row)}, not a sequence of numbers")
    return _length(row)


def _listed(row: Any) -> list[Any]:
    if type(row) is list:
        return row
    return list(row.tolist() if is_array(row) else row)


def read_grid(grid: Any, blank: int | None = None) -> NDArray[Any] | Table:
    """A checked grid. An array of booleans or integers comes back as it is, without a copy."""
    numpy = sys.modules.get("numpy")
    if numpy is None or type(grid) is not numpy.ndarray:
        if not _is_array_like(grid):
            return Table(grid, blank)
        grid = _plain_array(grid)
    cells: NDArray[Any] = grid
    if cells.ndim != 2:
        raise InputError(f"a grid must be 2-D, not an array of shape {cells.shape}")
    if cells.size > MAX_CELLS:
        within_limit(cells.size, MAX_CELLS, "cells in a grid")
    kind = cells.dtype.kind
    if kind in "biu":
        return cells
    if kind == "f" and cells.itemsize <= 8:
        return _whole_floats(cells)
    if kind in "fO":
        return Table(cells, blank) if cells.size else cells.astype(bool)
    raise InputError(f"a grid must hold booleans or whole numbers, not values of type {cells.dtype}")


def _is_array_like(grid: object) -> bool:
    return hasattr(grid, "__array__") or hasattr(grid, "__array_interface__") or isinstance(grid, memoryview)


def _plain_array(grid: Any) -> NDArray[Any]:
    import numpy as np

    masked_arrays = sys.modules.get("numpy.ma")
    if masked_arrays is not None and masked_arrays.is_masked(grid):
        raise InputError("the grid has masked cells: give them a value with .filled()")
    return np.asarray(grid)


def _whole_floats(cells: NDArray[Any]) -> NDArray[Any]:
    import numpy as np

    with np.errstate(invalid="ignore"):
        fine = np.isfinite(cells) & (np.floor(cells) == cells)
    if not fine.all():
        row, col = divmod(int(fine.argmin()), cells.shape[1])
        whole(cells[row, col].item(), f"the value of cell ({row}, {col})")
    without_negative_zeros: NDArray[Any] = cells + cells.dtype.type(0)
    return without_negative_zeros


def read_cell(cell: Any, what: str) -> Cell:
    try:
        row, col = cell
    except (TypeError, ValueError):
        raise InputError(f"{what} must be a (row, col) pair, not {show(cell)}") from None
    if isinstance(cell, set | frozenset | dict):
        raise InputError(f"{what} must be a (row, col) pair, not the unordered {show(cell)}")
    return whole(row, f"the row of {what}"), whole(col, f"the column of {what}")


def read_start(start: Any, shape: tuple[int, ...]) -> Cell:
    plain = type(start) is tuple and len(start) == 2 and type(start[0]) is int and type(start[1]) is int
    row, col = start if plain else read_cell(start, "the start")
    rows, cols = shape
    if not (0 <= row < rows and 0 <= col < cols):
        raise InputError(f"the start ({show(row)}, {show(col)}) is outside the {rows}x{cols} grid")
    return row, col


def is_diagonal(connectivity: Any) -> bool:
    """Whether cells that meet at a corner are neighbours."""
    number = connectivity if type(connectivity) is int else whole(connectivity, "connectivity")
    if number != 4 and number != 8:
        raise InputError(f"connectivity must be 4 or 8, not {show(connectivity)}")
    return number == 8
