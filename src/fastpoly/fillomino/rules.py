"""The rule of Fillomino: every region of equal numbers has that many cells."""

from __future__ import annotations

import sys
from array import array
from typing import TYPE_CHECKING, NamedTuple

from fastpoly._checks import show
from fastpoly._public import public
from fastpoly.errors import InputError
from fastpoly.grid.census import first_negative, wrong_cells
from fastpoly.grid.labelling import label
from fastpoly.grid.reading import Cell, Table, read_grid

if TYPE_CHECKING:
    from collections.abc import Iterator

    from fastpoly.grid.reading import Grid


@public("fastpoly.fillomino")
class Violation(NamedTuple):
    """A region whose size is not its number.

    Attributes
    ----------
    value : int
        The number in its cells; 0 for blanks.
    cells : frozenset of (row, col)
        The region.

    Examples
    --------
    >>> violations([[1, 2]])
    [Violation(value=2, cells=frozenset({(0, 1)}))]
    """

    value: int
    cells: frozenset[Cell]


def is_valid(grid: Grid) -> bool:
    """Say whether every region has as many cells as its number.

    Parameters
    ----------
    grid : rows of int, or 2-D array
        0 or None is a blank.

    Returns
    -------
    bool
        A blank makes it False.

    Raises
    ------
    InputError
        If the grid is empty or ragged, or a number is negative.

    Examples
    --------
    >>> is_valid([[1, 3], [3, 3]]), is_valid([[1, 3], [3, 0]])
    (True, False)
    """
    return next(_wrong_cells(grid, 1), None) is None


def violations(grid: Grid) -> list[Violation]:
    """List the regions that break the rule.

    Parameters
    ----------
    grid : rows of int, or 2-D array
        0 or None is a blank.

    Returns
    -------
    list of Violation
        In reading order. Connected blanks form a region of value 0.

    Raises
    ------
    InputError
        If the grid is empty or ragged, or a number is negative.

    Examples
    --------
    >>> [violation.value for violation in violations([[2, 1], [3, 3]])]
    [2, 3]
    """
    regions: dict[tuple[int, int], list[Cell]] = {}
    for region, value, cell in _wrong_cells(grid, sys.maxsize):
        regions.setdefault((region, value), []).append(cell)
    return [Violation(value, frozenset(cells)) for (_, value), cells in regions.items()]


def _wrong_cells(grid: Grid, most: int) -> Iterator[tuple[int, int, Cell]]:
    """The first `most` cells of wrong regions, each after its region's label and its value."""
    cells = read_grid(grid, blank=0)
    rows, cols = cells.shape
    if not rows or not cols:
        raise InputError(f"the grid is empty: it has {rows} rows of {cols} cells")
    if not isinstance(cells, Table) and max(int(cells.max()), -int(cells.min())) >= 2**63:
        cells = Table(cells)
    if isinstance(cells, Table):
        values, originals = memoryview(cells.values), cells.originals()
    else:
        values, originals = cells.astype("q", order="C").ravel().data, {}
    if (cell := first_negative(values)) is not None:
        value = show(originals.get(values[cell], values[cell]))
        raise InputError(f"the value of cell {divmod(cell, cols)} is negative: {value}")
    labels = array("i", [0]) * len(values)
    regions = label(values.cast("B").cast("q", (rows, cols)), False, None, False, labels)
    for cell in wrong_cells(values, labels, regions, most):
        yield labels[cell], originals.get(values[cell], values[cell]), divmod(cell, cols)
