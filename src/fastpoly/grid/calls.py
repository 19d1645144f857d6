"""`flood`, `region_size`, `label` and `regions`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from fastpoly.grid import labelling
from fastpoly.grid.arguments import Wrap, read_background, read_slant, read_start, read_wrap
from fastpoly.grid.filling import fill
from fastpoly.grid.reading import Table, Text, read_any_grid
from fastpoly.grid.shortcuts import plain_flood, plain_label, plain_region_size
from fastpoly.grid.table import Regions, tabulate
from fastpoly.search import ProgressCallback, SearchControl

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from fastpoly.grid.reading import AnyGrid

_UNWRAPPED = ()


def flood(
    grid: AnyGrid,
    start: Sequence[int],
    connectivity: int = 4,
    *,
    wrap: Wrap = (),
    workers: int = 1,
    timeout: float | None = None,
    progress: ProgressCallback | None = None,
) -> NDArray[np.bool_]:
    """The region of the cell `start`, as a boolean array of the grid's shape.

    `connectivity` is the number of a cell's neighbours: 4 or 8, or in a volume 6 (or 4), 18 or 26.
    `wrap` lists the axes whose ends are joined.
    """
    plain = wrap is _UNWRAPPED and workers == 1 and timeout is None and progress is None
    if plain and (region := plain_flood(grid, start, connectivity)) is not None:
        return region
    import numpy as np

    control = SearchControl(timeout, workers, progress)
    cells = read_any_grid(grid)
    order = _memory_order(cells)
    region = np.zeros([cells.shape[axis] for axis in order], bool)
    _fill(cells, order, start, connectivity, wrap, region, control)
    return region.transpose([order.index(axis) for axis in range(len(order))])


def region_size(
    grid: AnyGrid,
    start: Sequence[int],
    connectivity: int = 4,
    *,
    wrap: Wrap = (),
    workers: int = 1,
    timeout: float | None = None,
    progress: ProgressCallback | None = None,
) -> int:
    """The number of cells in the region of the cell `start`. The arguments are those of `flood`."""
    plain = wrap is _UNWRAPPED and workers == 1 and timeout is None and progress is None
    if plain and (size := plain_region_size(grid, start, connectivity)) is not None:
        return size
    control = SearchControl(timeout, workers, progress)
    cells = read_any_grid(grid)
    return _fill(cells, _memory_order(cells), start, connectivity, wrap, None, control)


def label(
    grid: AnyGrid,
    background: int | str | None = 0,
    connectivity: int = 4,
    *,
    wrap: Wrap = (),
    workers: int = 1,
    timeout: float | None = None,
    progress: ProgressCallback | None = None,
) -> tuple[NDArray[np.int32], int]:
    """An int32 array that numbers the regions from 1 in reading order, and how many there are.

    Cells equal to `background` get 0. With `background=None`, every cell is in a region.
    The other arguments are those of `flood`.
    """
    plain = wrap is _UNWRAPPED and workers == 1 and timeout is None and progress is None
    if plain and (labelled := plain_label(grid, background, connectivity)) is not None:
        return labelled
    control = SearchControl(timeout, workers, progress)
    return _label(read_any_grid(grid), background, connectivity, wrap, control)


def regions(
    grid: AnyGrid,
    background: int | str | None = 0,
    connectivity: int = 4,
    *,
    wrap: Wrap = (),
    workers: int = 1,
    timeout: float | None = None,
    progress: ProgressCallback | None = None,
) -> Regions:
    """What `label` finds, with the value, size, bounding box and centroid of each region."""
    control = SearchControl(timeout, workers, progress)
    cells = read_any_grid(grid)
    with control.part(0, 0.6):
        labels, count = _label(cells, background, connectivity, wrap, control)
    with control.part(0.6, 1):
        table = tabulate(cells, labels, count, control)
    control.finish()
    return table


def _memory_order(cells: NDArray[Any] | Table | Text) -> list[int]:
    """The axes from the longest step in memory to the shortest: the quickest order in which to read them."""
    axes = list(range(len(cells.shape)))
    if not isinstance(cells, Table | Text):
        strides = cells.strides
        axes.sort(key=lambda axis: -abs(strides[axis]))
    return axes


def _fill(
    cells: NDArray[Any] | Table | Text,
    order: list[int],
    start: object,
    connectivity: int,
    wrap: Wrap,
    region: NDArray[np.bool_] | None,
    control: SearchControl,
) -> int:
    """The size of a region. It is marked in `region`, whose axes are in `order`."""
    cell, slant = read_start(start, cells.shape), read_slant(connectivity, len(order))
    joined = sum(1 << order.index(axis) for axis in read_wrap(wrap, len(order)))
    number = 0
    for axis in order:
        number = number * cells.shape[axis] + cell[axis]
    if isinstance(cells, Table | Text):
        size = fill(cells.view(), False, number, slant, region, joined, control)
    else:
        size = fill(cells.transpose(order), cells.dtype.kind == "b", number, slant, region, joined, control)
    control.finish()
    return size


def _label(
    cells: NDArray[Any] | Table | Text,
    background: object,
    connectivity: int,
    wrap: Wrap,
    control: SearchControl,
) -> tuple[NDArray[np.int32], int]:
    import numpy as np

    axes = len(cells.shape)
    slant, joined = read_slant(connectivity, axes), sum(1 << axis for axis in read_wrap(wrap, axes))
    unlabelled = read_background(background, cells)
    labels, count = np.empty(cells.shape, np.int32), 0
    if labels.size:
        buffer, boolean = _for_labelling(cells, unlabelled is not None)
        count = labelling.label(buffer, boolean, unlabelled, slant, labels, joined, control)
    control.finish()
    return labels, count


def _for_labelling(cells: NDArray[Any] | Table | Text, has_background: bool) -> tuple[object, bool]:
    """The buffer for the kernel, and whether it is a mask with a background."""
    if isinstance(cells, Table | Text):
        return cells.view(), False
    if cells.dtype.kind == "b":
        if has_background:
            return cells, True
        cells = cells.view("u1") != 0  # a true cell may be any byte but 0
    if cells.ndim == 3 and cells.strides[2] > cells.itemsize:
        cells = cells.copy()  # each row is read up to five times, and gathering its cells is slow
    return cells, False
