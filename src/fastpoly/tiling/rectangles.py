"""Which rectangles a set of pieces tiles."""

import math
from collections.abc import Iterator
from typing import Any, TypeAlias

from fastpoly._checks import whole, within_limit
from fastpoly.cover.bounds import UNLIMITED
from fastpoly.errors import InputError
from fastpoly.search import ProgressCallback, Watch
from fastpoly.shapes import geometry, rect
from fastpoly.shapes.forms import MAX_CELLS, Motion
from fastpoly.tiling.listing import is_tileable
from fastpoly.tiling.numbering import Statement
from fastpoly.tiling.pieces import Kind, read_kinds
from fastpoly.tiling.sums import totals

Size: TypeAlias = tuple[int, int]


def rectangles(
    pieces: Any,
    *,
    flip: bool | None = None,
    rotate: bool = True,
    timeout: float | None = None,
    workers: int = 1,
    progress: ProgressCallback | None = None,
) -> list[Size]:
    """Every (rows, cols) that the pieces tile, ascending. Unless `rotate` is False, rows <= cols.

    >>> rectangles("O1 I2 I3 V3 O4 U5 Z4 L4")
    [(2, 13)]
    """
    watch = Watch(timeout, workers, progress)
    kinds, motions = read_kinds(pieces, 2, flip, rotate)
    for kind in kinds:
        if kind.high == UNLIMITED:
            raise InputError(
                f"the count of {kind.describe()} is unbounded, so there is no end to the rectangles: "
                "give it an upper bound, or ask for the smallest (smallest_rectangle, or --smallest)"
            )
    largest = sum(kind.size * kind.high for kind in kinds)
    within_limit(largest, MAX_CELLS, "cells in a board")
    sizes = sorted(_tiled(kinds, motions, rotate, largest, watch))
    watch.finish()
    return sizes


def smallest_rectangle(
    pieces: Any,
    max_area: int | None = None,
    *,
    flip: bool | None = None,
    rotate: bool = True,
    timeout: float | None = None,
    workers: int = 1,
    progress: ProgressCallback | None = None,
) -> Size | None:
    """The (rows, cols) of least area that the pieces tile, and of those the one with fewest rows.

    None means that there is none of at most `max_area` cells. Without `max_area`, unlimited pieces that
    tile no rectangle search on until the timeout.

    >>> smallest_rectangle("Y5:any", max_area=200)
    (5, 10)
    """
    watch = Watch(timeout, workers, progress)
    kinds, motions = read_kinds(pieces, 2, flip, rotate)
    largest = sum(kind.size * kind.high for kind in kinds)
    if max_area is not None:
        largest = min(largest, whole(max_area, "max_area", 1))
    size = next(_tiled(kinds, motions, rotate, min(largest, MAX_CELLS), watch), None)
    if size is None:
        within_limit(largest, MAX_CELLS, "cells in a board")
    watch.finish()
    return size


def _tiled(
    kinds: tuple[Kind, ...], motions: tuple[Motion, ...], rotate: bool, largest: int, watch: Watch
) -> Iterator[Size]:
    """The rectangles of at most `largest` cells that can be tiled, by area and then by rows."""
    smallest = max(sum(kind.size * kind.low for kind in kinds), 1)
    if smallest > largest:
        return
    areas = totals(((kind.size,), kind.low, min(kind.high, largest // kind.size)) for kind in kinds)
    narrowest = max((min(geometry.extents(kind.forms[0])[1:]) for kind in kinds if kind.low), default=1)
    for done, area in enumerate(range(smallest, largest + 1)):
        sizes = _sizes(area, narrowest, rotate) if areas.has(area) else []
        for number, size in enumerate(sizes):
            start, steps = done * len(sizes) + number, (largest + 1 - smallest) * len(sizes)
            statement = Statement(rect(*size), kinds, motions, gaps=False)
            statement.check_size()
            with watch.part(start / steps, (start + 1) / steps):
                if start:
                    watch.check()
                if is_tileable(statement, watch):
                    yield size


def _sizes(area: int, narrowest: int, rotate: bool) -> list[Size]:
    sizes = [(rows, area // rows) for rows in range(narrowest, math.isqrt(area) + 1) if area % rows == 0]
    return sizes if rotate else sorted({*sizes, *((cols, rows) for rows, cols in sizes)})
