"""Proofs that a tiling is impossible. Each gives a sentence or None, and relies on the ones before it."""

from collections.abc import Collection, Iterator

from fastpoly.shapes import SQUARE, forms, geometry, periods_of
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.sums import can_total, totals

_LONGEST_PERIOD = 12
# In cells. Searching such a board takes less time than a checkerboard colouring, or than all the stripes.
_TINY_BOARD, _SMALL_BOARD = 32, 64

Direction = tuple[int, int, int]
_CHECKERBOARD: Direction = (1, 1, 1)
_PLANE_STRIPES = [(0, 1, 0), (0, 0, 1), (0, 1, 1), (0, 1, -1)]
_SPACE_STRIPES = [*_PLANE_STRIPES, (1, 0, 0), (1, 1, 0), (1, 0, 1), _CHECKERBOARD]


def why_not(numbering: Numbering, thorough: bool) -> str | None:
    """Unless `thorough`, a small board is spared the colourings, and one with many empty cells the stripes."""
    reason = numbering.statement.clash or _area(numbering) or _misfit(numbering)
    reason = reason or _bare_cell(numbering) or _parts(numbering)
    if reason is None and numbering.area > (0 if thorough else _TINY_BOARD):
        reason = _coloring(numbering, _CHECKERBOARD, 2)
        is_hollow = numbering.statement.board.optional and 32 * numbering.bounds[-1][1] > numbering.area
        if thorough or (numbering.area > _SMALL_BOARD and not is_hollow):
            for direction, period in _stripes(numbering):
                reason = reason or _coloring(numbering, direction, period)
    if reason is None and numbering.statement.rules and not numbering.is_oversized:
        return numbering.encoder.broken or None
    return reason


def _board(numbering: Numbering) -> str:
    return "the free part of the board" if numbering.statement.placed else "the board"


def _allowed(numbering: Numbering) -> str:
    return ", but for where it is forbidden" if numbering.statement.forbidden else ""


def _cells(number: int) -> str:
    return "1 cell" if number == 1 else f"{number} cells" if number < 10**30 else "far more cells"


def _area(numbering: Numbering) -> str | None:
    least = sum(kind.size * kind.low for kind in numbering.kinds)
    most = sum(kind.size * kind.high for kind in numbering.kinds)
    if least <= numbering.area <= most:
        return None
    if least <= most < numbering.area and numbering.has_gaps:
        most -= numbering.kinds[-1].high
        return (
            f"the pieces have an area of at most {_cells(most)}, and {numbering.area - numbering.kinds[-1].high} "
            f"cells of {_board(numbering)} must be covered"
        )
    bound = "" if least == most else "at least " if least > numbering.area else "at most "
    cover = _cells(least if least > numbering.area else most)
    return f"the pieces have an area of {bound}{cover}, and {_board(numbering)} has {numbering.area}"


def _misfit(numbering: Numbering) -> str | None:
    for kind, count in zip(numbering.kinds, numbering.n_placements, strict=True):
        if kind.low and not count:
            return f"the piece {kind.describe()} fits nowhere on {_board(numbering)}{_allowed(numbering)}"
    return None


def _bare_cell(numbering: Numbering) -> str | None:
    if numbering.is_oversized or (cell := numbering.placements.bare_cell()) is None:
        return None
    return f"no piece can cover the cell {numbering.cells[cell]}{_allowed(numbering)}"


def _parts(numbering: Numbering) -> str | None:
    """The whole board, and each part that no piece can reach out of, must have an area that pieces make."""
    pieces = [((kind.size,), *bounds) for kind, bounds in zip(numbering.kinds, numbering.bounds, strict=True)]
    if any(low > high for _, low, high in pieces) or not totals(pieces).has(numbering.area):
        return (
            f"no choice of the pieces that fit has the area of {_board(numbering)}, {_cells(numbering.area)}"
        )
    parts = {} if numbering.is_oversized else numbering.placements.parts()
    if len(parts) > 1:
        areas = totals((sizes, 0, high) for sizes, _, high in pieces)
        for cell, size in sorted(parts.items(), key=lambda part: part[1]):
            if not areas.has(size):
                where = f"the part of the board at {numbering.cells[cell]}"
                return f"{where} is sealed off, and no choice of the pieces has its area, {_cells(size)}"
    return None


def _stripes(numbering: Numbering) -> Iterator[tuple[Direction, int]]:
    longest = max(max(geometry.extents(kind.forms[0])) for kind in numbering.kinds)
    longest += numbering.lattice is not SQUARE  # three hexagons that all touch differ in three colours
    for period in range(2, min(longest, _LONGEST_PERIOD) + 1):
        for direction in _PLANE_STRIPES if numbering.dimensions == 2 else _SPACE_STRIPES:
            yield direction, period


def _coloring(numbering: Numbering, direction: Direction, period: int) -> str | None:
    """Shade one stripe in every `period`. A piece's excess is `period` times its shaded cells, less its size."""
    numbering.control.poll()
    if numbering.statement.board.wrap:
        lengths = (0, *periods_of(numbering.statement.board))[-3:]
        if any(step * length % period for step, length in zip(direction, lengths, strict=True)):
            return None  # the stripes do not meet at the seam
    excesses: list[tuple[Collection[int], int, int]] = [
        ({period * n - kind.size for n in geometry.stripe_counts(kind.forms, direction, period)}, *bounds)
        for kind, bounds in zip(numbering.kinds, numbering.bounds, strict=True)
    ]
    counts = sorted(geometry.stripe_counts([numbering.form], direction, period))
    verdicts = can_total(excesses, [period * shaded - numbering.area for shaded in counts])
    for shaded, is_possible in zip(counts, verdicts, strict=True):
        if not is_possible:
            return (
                f"{_pattern(numbering, direction, period)} shades {shaded} of the {numbering.area} cells of "
                f"{_board(numbering)}, and the pieces cannot cover just so many shaded cells"
            )
    return None


def _pattern(numbering: Numbering, direction: Direction, period: int) -> str:
    if direction == _CHECKERBOARD and period == 2 and numbering.lattice is SQUARE:
        return "a checkerboard colouring"
    if numbering.lattice is not SQUARE:
        names = zip(("layer", "row", "col"), direction, strict=True)
        terms = [f"{'+-'[step < 0]} {name}" for name, step in list(names)[-numbering.dimensions :] if step]
        return f"a colouring by {' '.join(terms)[2:]} modulo {period}"
    axes = [axis for axis, step in zip(forms.source_axes(numbering.motion), direction, strict=True) if step]
    stripe = ("layer", "row", "column")[axes[0]] if len(axes) == 1 else "diagonal"
    return f"a stripe colouring of one {stripe} in every {period}"
