"""`flood`, `region_size` and `label`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from fastpoly._checks import whole
from fastpoly.grid.filling import fill, goes_by_columns
from fastpoly.grid.labelling import label as label_cells
from fastpoly.grid.reading import Cell, Table, is_diagonal, read_grid, read_start

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from fastpoly.grid.reading import Grid


def flood(grid: Grid, start: Cell, connectivity: int = 4) -> NDArray[np.bool_]:
    """The region of the cell `start`, as a boolean array of the grid's shape.

    With `connectivity=8`, cells that meet at a corner are neighbours too.
    """
    import numpy as np

    cells = read_grid(grid)
    row, col = read_start(start, cells.shape)
    buffer, boolean = (cells.view(), False) if isinstance(cells, Table) else (cells, cells.dtype.kind == "b")
    region = np.zeros(cells.shape[0] * cells.shape[1], bool)
    fill(buffer, boolean, row, col, is_diagonal(connectivity), region.view(np.uint8))
    return region.reshape(cells.shape, order="F" if goes_by_columns(buffer) else "C")


def region_size(grid: Grid, start: Cell, connectivity: int = 4) -> int:
    """The number of cells in the region of the cell `start`."""
    cells = read_grid(grid)
    row, col = read_start(start, cells.shape)
    if isinstance(cells, Table):
        return fill(cells.view(), False, row, col, is_diagonal(connectivity), None)
    return fill(cells, cells.dtype.kind == "b", row, col, is_diagonal(connectivity), None)


def label(grid: Grid, background: int | None = 0, connectivity: int = 4) -> tuple[NDArray[np.int32], int]:
    """An int32 array that numbers the regions from 1 in reading order, and how many there are.

    Cells equal to `background` get 0. With `background=None`, every cell is in a region.
    """
    import numpy as np

    cells = read_grid(grid)
    diagonal = is_diagonal(connectivity)
    unlabelled = None if background is None else _as_stored(whole(background, "background"), cells)
    labels = np.empty(cells.shape, np.int32)
    if not labels.size:
        return labels, 0
    if isinstance(cells, Table):
        return labels, label_cells(cells.view(), False, unlabelled, diagonal, labels.ravel())
    boolean = cells.dtype.kind == "b"
    if boolean and unlabelled is None:
        cells = cells.view(np.uint8) != 0  # a true cell may be any byte but 0
    if cells.shape[1] == 1:
        cells = cells.T
    return labels, label_cells(cells, boolean, unlabelled, diagonal, labels.ravel())


def _as_stored(number: int, cells: NDArray[Any] | Table) -> bytes | None:
    """The bytes of a cell that holds `number`; None if no cell of this grid can."""
    import numpy as np

    if isinstance(cells, Table):
        stored = cells.stored(number)
        return None if stored is None else stored.to_bytes(8, sys.byteorder, signed=True)
    if number == 0:
        return bytes(cells.itemsize)
    if cells.dtype.kind == "f":
        fits = abs(number) <= int(np.finfo(cells.dtype).max)
    else:
        fits = cells.dtype.kind == "b" or np.iinfo(cells.dtype).min <= number <= np.iinfo(cells.dtype).max
    if not fits:
        return None
    cell = np.array([number], cells.dtype)
    return cell.tobytes() if int(cell[0]) == number else None
