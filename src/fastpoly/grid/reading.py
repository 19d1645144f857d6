"""Checking a user's grid, and laying it out so that equal values are equal bytes."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Callable, Sequence
from math import prod
from typing import TYPE_CHECKING, Any, TypeAlias

from fastpoly._checks import is_array, show, whole, within_limit
from fastpoly.errors import InputError
from fastpoly.grid.ambiguity import check_bytes, check_text

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    Grid: TypeAlias = ArrayLike | Sequence[Sequence[int | None]]
    AnyGrid: TypeAlias = Grid | Sequence[Sequence[str]] | Sequence[Sequence[Sequence[float | str]]]

Cell: TypeAlias = tuple[int, int]

MAX_CELLS = 2**31 - 1  # labels are int32
MAX_LISTED_CELLS = 2**28  # these are copied, at 8 bytes each
_HUGE = 2**62


class Table:
    """Nested sequences of whole numbers, copied to 64-bit integers in reading order.

    If some number does not fit, each one of `_HUGE` or more in size is replaced by a stand-in of its sign.
    """

    __slots__ = ("_stand_ins", "shape", "values")

    def __init__(self, grid: Any, blank: int | None = None, axes: int = 2) -> None:
        """`blank` is what None stands for, if it is allowed."""
        self.shape, rows = _rows_of(grid, axes, _row_length)
        check_bytes(rows)
        self._stand_ins: dict[int, int] = {}
        self.values = array("q")
        try:
            for row in rows:
                self.values.fromlist(_listed(row))
        except (TypeError, OverflowError):
            self.values = array("q")
            for row in rows:
                self.values.extend(self._read(value, blank) for value in _listed(row))

    def _read(self, value: Any, blank: int | None) -> int:
        if type(value) is not int:
            value = blank if value is None else value
            try:
                value = whole(value, "a value")
            except InputError:
                whole(value, f"the value of cell {cell_at(len(self.values), self.shape)}")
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
        """The values as a buffer of its shape. The table must not be empty."""
        return memoryview(self.values).cast("B").cast("q", self.shape)


class TextGrid:
    """Rows of characters, copied as code points in reading order. A row may keep the end of its line."""

    __slots__ = ("characters", "shape")

    def __init__(self, grid: Any, axes: int, background: object) -> None:
        layers = [grid] if axes == 2 else filter(_is_sequence, grid)
        check_text([row for layer in layers for row in layer], axes, background)
        self.shape, rows = _rows_of(grid, axes, _text_length)
        self.characters = "".join(self._joined(row, number) for number, row in enumerate(rows))

    def _joined(self, row: Any, number: int) -> str:
        cols = self.shape[-1]
        if isinstance(row, str):
            return row[:cols]
        row = _listed(row)[:cols]
        for col, value in enumerate(row):
            if not isinstance(value, str) or len(value) != 1:
                cell = cell_at(number * cols + col, self.shape)
                raise InputError(f"the grid is text, so cell {cell} must be one character, not {show(value)}")
        return "".join(row)

    def view(self) -> memoryview:
        """The code points as a buffer of its shape. The text must not be empty."""
        return memoryview(code_points(self.characters)).cast("I", self.shape)


class ListGrid:
    """Nested sequences as rows of the user's own values, which are not checked yet."""

    __slots__ = ("rows", "shape")

    def __init__(self, grid: Any, axes: int) -> None:
        self.shape, rows = _rows_of(grid, axes, _row_length)
        check_bytes(rows)
        self.rows = [_listed(row) for row in rows]


def code_points(text: str) -> bytes:
    return text.encode("utf-32-le", "surrogatepass")


def cell_at(number: int, shape: tuple[int, ...]) -> tuple[int, ...]:
    """The cell that has this number in reading order."""
    return tuple(number // prod(shape[axis + 1 :]) % side for axis, side in enumerate(shape))


def _rows_of(grid: Any, axes: int, measure: Callable[[Any], int]) -> tuple[tuple[int, ...], Sequence[Any]]:
    """The shape of nested sequences, and all their rows. `measure` is a row's length, or -1 if it is no row."""
    if not _is_sequence(grid):
        advice = ": split text into rows with .splitlines()" if isinstance(grid, str) else ""
        raise InputError(f"a grid must be a 2-D array or a sequence of rows, not {show(grid)}{advice}")
    outer = [_length(grid)] if axes == 2 else [_length(grid), _length(grid[0])]
    cols = measure(grid[0] if axes == 2 else grid[0][0]) if outer[-1] else 0
    within_limit(prod(outer) * max(1, cols), MAX_LISTED_CELLS, "cells in a grid that is not an array")
    rows = grid
    if axes == 3:
        for number, layer in enumerate(grid):
            if _row_length(layer) != outer[1]:
                raise InputError(f"the grid is ragged: layer {number} is not {outer[1]} rows, as layer 0 is")
        rows = [row for layer in grid for row in layer]
    for number, row in enumerate(rows):
        if (length := measure(row)) != cols or length < 0:
            name = f"row {number}" if axes == 2 else "row {1} of layer {0}".format(*divmod(number, outer[1]))
            if length < 0:
                raise InputError(
                    f"a grid must be {axes}-D, but {name} is {show(row)}, not a sequence of numbers"
                )
            raise InputError(f"the grid is ragged: {name} has {length} cells, row 0 has {cols}")
    return (*outer, cols), rows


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


def _row_length(row: Any) -> int:
    return _length(row) if _is_sequence(row) else -1


def _text_length(row: Any) -> int:
    length = len(row) if isinstance(row, str) else _row_length(row)
    for ending in "\n\r":
        length -= length > 0 and isinstance(last := row[length - 1], str) and last == ending
    return length


def _listed(row: Any) -> list[Any]:
    if type(row) is list:
        return row
    return list(row.tolist() if is_array(row) else row)


def read_grid(grid: Any, blank: int | None = None) -> NDArray[Any] | Table:
    """A checked flat grid of numbers. An array of booleans or integers comes back as it is, without a copy."""
    if not _is_array_like(grid):
        return Table(grid, blank)
    cells = _plain_array(grid)
    if cells.ndim != 2:
        raise InputError(f"a grid must be 2-D, not an array of shape {cells.shape}")
    return _read_array(cells, blank)


def read_any_grid(grid: Any, background: object = None) -> NDArray[Any] | Table | TextGrid:
    """The same for a grid that may also be a volume, or text."""
    if not _is_array_like(grid):
        depth, first = _first_value(grid)
        if isinstance(first, str) and depth:
            return TextGrid(grid, _text_axes(grid, depth, first), background)
        return Table(grid, axes=3 if depth == 3 else 2)
    cells = _plain_array(grid)
    if cells.ndim and cells.size and cells.dtype.kind in "USTO" and isinstance(cells.flat[0], str | bytes):
        within_limit(cells.size, MAX_LISTED_CELLS, "cells in a grid of text")
        return read_any_grid((cells.astype(str) if cells.dtype.kind == "S" else cells).tolist(), background)
    _check_axes(cells)
    return _read_array(cells, None)


def read_real_grid(grid: Any) -> NDArray[Any] | ListGrid:
    """A flat grid or a volume whose values need not be whole. An array has this machine's byte order."""
    if not _is_array_like(grid):
        depth, first = _first_value(grid)
        if isinstance(first, str) and depth:
            raise InputError("the grid is text, but a tolerance needs numbers")
        return ListGrid(grid, 3 if depth == 3 else 2)
    cells = _plain_array(grid)
    if cells.dtype.kind not in "biufO":
        raise InputError(f"a tolerance needs real numbers, not values of type {cells.dtype}")
    _check_axes(cells)
    within_limit(cells.size, MAX_CELLS, "cells in a grid")
    if cells.size and (cells.dtype.kind == "O" or cells.itemsize > 8):
        return ListGrid(cells, cells.ndim)
    return cells.astype(cells.dtype.newbyteorder("="), copy=False)


def _check_axes(cells: NDArray[Any]) -> None:
    if cells.ndim not in (2, 3):
        raise InputError(f"a grid must be 2-D or 3-D, not an array of shape {cells.shape}")


def _first_value(grid: Any) -> tuple[int, object]:
    """How deep sequences are nested, up to 3, and what comes first inside them."""
    depth = 0
    while depth < 3 and _is_sequence(grid):
        depth += 1
        grid = grid[0] if _length(grid) else None
    return depth, grid


def _text_axes(grid: Any, depth: int, first: str) -> int:
    """Lists of strings are rows if they start with single characters, and otherwise layers."""
    if depth != 2:
        return max(2, depth)
    if len(first) == 1:
        return 2
    if all(isinstance(row, str) and len(row) == len(first) for row in grid[0]) or first.endswith("\n"):
        return 3
    raise InputError(f"the grid is text, so {show(grid[0])} must be single characters, or rows of one length")


def _read_array(cells: NDArray[Any], blank: int | None) -> NDArray[Any] | Table:
    within_limit(cells.size, MAX_CELLS, "cells in a grid")
    kind = cells.dtype.kind
    if kind in "biu":
        return cells
    if kind == "f" and cells.itemsize <= 8:
        return _whole_floats(cells)
    if kind in "fO":
        return Table(cells, blank, cells.ndim) if cells.size else cells.astype(bool)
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
        cell = cell_at(int(fine.argmin()), cells.shape)
        whole(cells[cell].item(), f"the value of cell {cell}")
    without_negative_zeros: NDArray[Any] = cells + cells.dtype.type(0)
    return without_negative_zeros
