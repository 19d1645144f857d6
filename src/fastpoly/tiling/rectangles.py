"""Which rectangles a set of pieces tiles."""

import math
from collections.abc import Iterator
from typing import TypeAlias

from fastpoly._checks import whole, within_limit
from fastpoly._public import documented
from fastpoly.cover.bounds import UNLIMITED
from fastpoly.errors import InputError, SearchTimeout
from fastpoly.search import ProgressCallback, SearchControl
from fastpoly.shapes import geometry, rect
from fastpoly.shapes.forms import MAX_CELLS
from fastpoly.tiling.finding import tiny
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.pieces import Pieces
from fastpoly.tiling.statement import Statement, statement_of
from fastpoly.tiling.sums import totals

Size: TypeAlias = tuple[int, int]


@documented
def rectangles(
    pieces: Pieces,
    *,
    flip: bool | None = None,
    rotate: bool = True,
    timeout: float | None = None,
    workers: int = 1,
    progress: ProgressCallback | None = None,
) -> list[Size]:
    """Every rectangle that some pieces tile.

    Parameters
    ----------
    pieces : str, Shape, list or dict
        As for a `Tiling`.
    flip : bool, optional
        Whether pieces may be turned over. By default they may, if they rotate.
    rotate : bool, default True
        With False, pieces lie as they are drawn.

    Returns
    -------
    list of (rows, cols)
        Ascending. Unless `rotate` is False, rows <= cols.

    Raises
    ------
    InputError
        If the count of a piece has no upper bound.

    Examples
    --------
    >>> rectangles("O1 I2 I3 V3 O4 U5 Z4 L4")
    [(2, 13)]
    """
    control = SearchControl(timeout, workers, progress)
    statement = statement_of(rect(1, 1), pieces, flip, rotate, gaps=False)
    for kind in statement.kinds:
        if kind.high == UNLIMITED:
            raise InputError(
                f"the count of {kind.describe()} is unbounded, so there is no end to the rectangles: "
                "give it an upper bound, or ask for the smallest (smallest_rectangle, or --smallest)"
            )
    largest = sum(kind.size * kind.high for kind in statement.kinds)
    within_limit(largest, MAX_CELLS, "cells in a board")
    sizes = sorted(size for size, is_tiled in _trials(statement, largest, control) if is_tiled)
    control.finish()
    return sizes


@documented
def smallest_rectangle(
    pieces: Pieces,
    max_area: int | None = None,
    *,
    flip: bool | None = None,
    rotate: bool = True,
    gaps: bool = False,
    timeout: float | None = None,
    workers: int = 1,
    progress: ProgressCallback | None = None,
) -> Size | None:
    """The rectangle of least area that some pieces tile, and of those the one with fewest rows.

    Parameters
    ----------
    pieces : str, Shape, list or dict
        As for a `Tiling`.
    max_area : int, optional
        The most cells. Without it, unlimited pieces that tile no rectangle search on until the timeout.
    flip : bool, optional
        Whether pieces may be turned over. By default they may, if they rotate.
    rotate : bool, default True
        With False, pieces lie as they are drawn.
    gaps : bool, default False
        Whether the rectangle need only hold the pieces.

    Returns
    -------
    (rows, cols) or None
        None if there is none of at most `max_area` cells.

    Raises
    ------
    SearchTimeout
        At the timeout. Its message says which areas are ruled out.

    Examples
    --------
    >>> smallest_rectangle("Y5:any", max_area=200), smallest_rectangle("tetris", gaps=True)
    ((5, 10), (2, 15))
    """
    control = SearchControl(timeout, workers, progress)
    statement = statement_of(rect(1, 1), pieces, flip, rotate, gaps)
    largest = _side_by_side(statement) if gaps else sum(kind.size * kind.high for kind in statement.kinds)
    if max_area is not None:
        largest = min(largest, whole(max_area, "max_area", 1))
    reached = _least_area(statement)
    try:
        for size, is_tiled in _trials(statement, min(largest, MAX_CELLS), control):
            if is_tiled:
                control.finish()
                return size
            reached = size[0] * size[1]
    except SearchTimeout as timeout_:
        raise SearchTimeout(f"{timeout_}; every area below {reached:,} is ruled out") from None
    within_limit(largest, MAX_CELLS, "cells in a board")
    control.finish()
    return None


def _least_area(statement: Statement) -> int:
    return max(sum(kind.size * kind.low for kind in statement.kinds), 1)


def _side_by_side(statement: Statement) -> int:
    """The area of a rectangle that surely holds the pieces that must be used."""
    needed = [(kind.low, geometry.extents(kind.forms[0])) for kind in statement.kinds if kind.low]
    rows = max((rows for _, (_, rows, _) in needed), default=1)
    return max(rows * sum(low * cols for low, (_, _, cols) in needed), 1)


def _trials(statement: Statement, largest: int, control: SearchControl) -> Iterator[tuple[Size, bool | None]]:
    """Each rectangle of at most `largest` cells that may do, by area and then by rows: before its search
    with None, and after it with whether it can be tiled.
    """
    kinds, smallest = statement.kinds, _least_area(statement)
    if smallest > largest:
        return
    areas = totals(((kind.size,), kind.low, min(kind.high, largest // kind.size)) for kind in kinds)
    narrowest = max((min(geometry.extents(kind.forms[0])[1:]) for kind in kinds if kind.low), default=1)
    for done, area in enumerate(range(smallest, largest + 1)):
        sizes = _sizes(area, narrowest, statement.rotate) if statement.gaps or areas.has(area) else []
        for number, size in enumerate(sizes):
            start, steps = done * len(sizes) + number, (largest + 1 - smallest) * len(sizes)
            yield size, None
            with control.part(start / steps, (start + 1) / steps):
                if start:
                    control.check()
                yield size, _is_tileable(Numbering(statement._replace(board=rect(*size)), control))


def _is_tileable(numbering: Numbering) -> bool:
    if (found := tiny.count(numbering, 1)) is not None:
        return found > 0
    from fastpoly.tiling.listing import has_tiling

    return has_tiling(numbering, numbering.control)


def _sizes(area: int, narrowest: int, rotate: bool) -> list[Size]:
    sizes = [(rows, area // rows) for rows in range(narrowest, math.isqrt(area) + 1) if area % rows == 0]
    return sizes if rotate else sorted({*sizes, *((cols, rows) for rows, cols in sizes)})
