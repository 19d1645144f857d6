"""`flood`, `region_size`, `label` and `regions`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

from fastpoly._public import documented
from fastpoly.grid import labelling
from fastpoly.grid.arguments import Unnamed, Wrap, read_background, read_slant, read_start, read_wrap
from fastpoly.grid.filling import fill
from fastpoly.grid.reading import ListGrid, Table, TextGrid, read_any_grid, read_real_grid
from fastpoly.grid.shortcuts import plain_flood, plain_label, plain_region_size
from fastpoly.grid.table import Regions, tabulate
from fastpoly.search import ProgressCallback, SearchControl

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from fastpoly.grid.reading import AnyGrid

F = TypeVar("F", bound=Callable[..., Any])

_UNWRAPPED = ()


def _marking_unnamed(shortcut: Callable[[Any, Any], object] | None = None) -> Callable[[F], F]:
    """Let a function tell `f(grid, 8)` from `f(grid, background=8)`. A `shortcut` may answer in its place."""

    def decorate(function: F) -> F:
        @wraps(function)
        def call(*args: Any, **named: Any) -> Any:
            if shortcut is not None and (result := shortcut(args, named)) is not None:
                return result
            if len(args) == 2 and not isinstance(args[1], str | None) and "connectivity" not in named:
                args = args[0], Unnamed(args[1])
            return function(*args, **named)

        return cast(F, call)

    return decorate


@documented
def flood(
    grid: AnyGrid,
    start: Sequence[int],
    connectivity: int = 4,
    *,
    tolerance: float | None = None,
    wrap: Wrap = (),
    workers: int = 1,
    timeout: float | None = None,
    progress: ProgressCallback | None = None,
) -> NDArray[np.bool_]:
    """Find the region of one cell: all that is connected to it through cells of its value.

    Parameters
    ----------
    grid : array_like
        A 2-D or 3-D array, nested sequences, or rows of text. It is not changed.
    start : tuple of int
        The cell to start from: (row, col), or (layer, row, col) in a volume.
    connectivity : int, default 4
        The number of a cell's neighbours: 4, or 8 with corners. In a volume 6 (or 4), 18 or 26.
    tolerance : float, optional
        The region takes cells whose values differ from the start's by at most so much, and never NaN or an
        infinity. Without it, values must be whole numbers or characters, and equal to the start's.
    wrap : int, sequence of int or bool, optional
        The axes whose ends are joined: 1 is a cylinder, (0, 1) a torus, and True every axis.

    Returns
    -------
    numpy.ndarray of bool
        True in the region. It has the grid's shape.

    Raises
    ------
    InputError
        If the grid is ragged, can be read in two ways or has a value that is not allowed, or `start` is outside it.
    LimitError
        If an array has 2**31 cells or more, or another grid more than 2**28.

    Examples
    --------
    >>> import fastpoly as fp
    >>> fp.flood([[1, 1, 0], [0, 1, 2]], (0, 0)).tolist()
    [[True, True, False], [False, True, False]]
    >>> fp.flood([[0.5, 0.55, 0.7, 0.5]], (0, 0), tolerance=0.1).tolist()
    [[True, True, False, False]]
    """
    plain = wrap is _UNWRAPPED and tolerance is None and timeout is None and progress is None and workers == 1
    if plain and (region := plain_flood(grid, start, connectivity)) is not None:
        return region
    import numpy as np

    control = SearchControl(timeout, workers, progress)
    cells = read_any_grid(grid) if tolerance is None else read_real_grid(grid)
    order = _memory_order(cells)
    region = np.zeros([cells.shape[axis] for axis in order], bool)
    _fill(cells, order, start, connectivity, tolerance, wrap, region, control)
    return region.transpose([order.index(axis) for axis in range(len(order))])


@documented
def region_size(
    grid: AnyGrid,
    start: Sequence[int],
    connectivity: int = 4,
    *,
    tolerance: float | None = None,
    wrap: Wrap = (),
    workers: int = 1,
    timeout: float | None = None,
    progress: ProgressCallback | None = None,
) -> int:
    """Count the cells of the region that `flood` finds, without making its array.

    Parameters
    ----------
    grid : array_like
        A 2-D or 3-D array, nested sequences, or rows of text. It is not changed.
    start : tuple of int
        The cell to start from: (row, col), or (layer, row, col) in a volume.
    connectivity : int, default 4
        The number of a cell's neighbours: 4, or 8 with corners. In a volume 6 (or 4), 18 or 26.
    tolerance : float, optional
        The region takes cells whose values differ from the start's by at most so much, and never NaN or an
        infinity. Without it, values must be whole numbers or characters, and equal to the start's.
    wrap : int, sequence of int or bool, optional
        The axes whose ends are joined: 1 is a cylinder, (0, 1) a torus, and True every axis.

    Returns
    -------
    int
        The number of cells, the start among them.

    Raises
    ------
    InputError
        If the grid is ragged, can be read in two ways or has a value that is not allowed, or `start` is outside it.
    LimitError
        If an array has 2**31 cells or more, or another grid more than 2**28.

    Examples
    --------
    >>> import fastpoly as fp
    >>> fp.region_size([[1, 0], [0, 1]], (0, 0), connectivity=8)
    2
    >>> fp.region_size([[10, 12, 14]], (0, 0), tolerance=3)
    2
    """
    plain = wrap is _UNWRAPPED and tolerance is None and timeout is None and progress is None and workers == 1
    if plain and (size := plain_region_size(grid, start, connectivity)) is not None:
        return size
    control = SearchControl(timeout, workers, progress)
    cells = read_any_grid(grid) if tolerance is None else read_real_grid(grid)
    return _fill(cells, _memory_order(cells), start, connectivity, tolerance, wrap, None, control)


@_marking_unnamed(plain_label)
@documented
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
    """Number the regions of a grid: its connected sets of equal values.

    Parameters
    ----------
    grid : array_like
        A 2-D or 3-D array, nested sequences, or rows of text. It is not changed.
    background : int, str or None, default 0
        The value of cells that are in no region; with None, there are no such cells. In text it is a
        character, and by default there is none. A number that could be a connectivity must be given by name.
    connectivity : int, default 4
        The number of a cell's neighbours: 4, or 8 with corners. In a volume 6 (or 4), 18 or 26.
    wrap : int, sequence of int or bool, optional
        The axes whose ends are joined: 1 is a cylinder, (0, 1) a torus, and True every axis.

    Returns
    -------
    labels : numpy.ndarray of int32
        Each cell's region, numbered from 1 in the reading order of their first cells; 0 for the background.
    count : int
        The number of regions.

    Raises
    ------
    InputError
        If the grid is ragged, can be read in two ways or has a value that is not allowed, or the background is unclear.
    LimitError
        If an array has 2**31 cells or more, or another grid more than 2**28.

    Examples
    --------
    >>> import fastpoly as fp
    >>> labels, count = fp.label([[1, 0, 1], [1, 0, 2]])
    >>> labels.tolist(), count
    ([[1, 0, 2], [1, 0, 3]], 3)
    >>> fp.label(["#.", ".#"], background=".", connectivity=8)[1]
    1
    """
    control = SearchControl(timeout, workers, progress)
    return _label(read_any_grid(grid, background), background, connectivity, wrap, control)


@_marking_unnamed()
@documented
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
    """Label the regions of a grid, as `label` does, and measure them.

    Parameters
    ----------
    grid : array_like
        A 2-D or 3-D array, nested sequences, or rows of text. It is not changed.
    background : int, str or None, default 0
        The value of cells that are in no region; with None, there are no such cells. In text it is a
        character, and by default there is none. A number that could be a connectivity must be given by name.
    connectivity : int, default 4
        The number of a cell's neighbours: 4, or 8 with corners. In a volume 6 (or 4), 18 or 26.
    wrap : int, sequence of int or bool, optional
        The axes whose ends are joined: 1 is a cylinder, (0, 1) a torus, and True every axis.

    Returns
    -------
    Regions
        The labels, with the value, size, bounding box, centroid and perimeter of each region.

    Raises
    ------
    InputError
        If the grid is ragged, can be read in two ways or has a value that is not allowed, or the background is unclear.
    LimitError
        If an array has 2**31 cells or more, or another grid more than 2**28.

    Examples
    --------
    >>> import fastpoly as fp
    >>> table = fp.regions([[7, 7, 0], [0, 7, 5]])
    >>> table.values.tolist(), table.sizes.tolist()
    ([7, 5], [3, 1])
    """
    control = SearchControl(timeout, workers, progress)
    cells = read_any_grid(grid, background)
    joined = tuple(sorted(read_wrap(wrap, len(cells.shape))))
    with control.part(0, 0.6):
        labels, count = _label(cells, background, connectivity, joined, control)
    with control.part(0.6, 1):
        table = tabulate(cells, labels, count, int(connectivity), joined, control)
    control.finish()
    return table


def _memory_order(cells: NDArray[Any] | Table | TextGrid | ListGrid) -> list[int]:
    """The axes from the longest step in memory to the shortest: the quickest order in which to read them."""
    axes = list(range(len(cells.shape)))
    if not isinstance(cells, Table | TextGrid | ListGrid):
        strides = cells.strides
        axes.sort(key=lambda axis: -abs(strides[axis]))
    return axes


def _fill(
    cells: NDArray[Any] | Table | TextGrid | ListGrid,
    order: list[int],
    start: object,
    connectivity: int,
    tolerance: object,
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
    buffer: object
    boolean, keys = False, None
    if isinstance(cells, Table | TextGrid):
        buffer = cells.view()
    elif isinstance(cells, ListGrid):
        from fastpoly.grid.tolerance import mask_within

        buffer = mask_within(cells, cell, tolerance)
    else:
        buffer, boolean = cells.transpose(order), cells.dtype.kind == "b"
        if tolerance is not None:
            from fastpoly.grid.tolerance import key_range

            keys = key_range(cells, cell, tolerance)
    size = fill(buffer, boolean, number, slant, region, joined, keys, control)
    control.finish()
    return size


def _label(
    cells: NDArray[Any] | Table | TextGrid,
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


def _for_labelling(cells: NDArray[Any] | Table | TextGrid, has_background: bool) -> tuple[object, bool]:
    """The buffer for the kernel, and whether it is a mask with a background."""
    if isinstance(cells, Table | TextGrid):
        return cells.view(), False
    if cells.dtype.kind == "b":
        if has_background:
            return cells, True
        cells = cells.view("u1") != 0  # a true cell may be any byte but 0
    if cells.ndim == 3 and cells.strides[2] > cells.itemsize:
        cells = cells.copy()  # each row is read up to five times, and gathering its cells is slow
    return cells, False
