"""What a caller asks of the generator, checked."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice, product
from typing import Any, NamedTuple

from fastpoly._checks import flag, show, whole, within_limit
from fastpoly._core.frozen import SMALL_SIZES
from fastpoly.errors import InputError
from fastpoly.fillomino import formats
from fastpoly.fillomino.arguments import checked_grid
from fastpoly.fillomino.deduction.steps import GRADES
from fastpoly.fillomino.formats.spec import Grid
from fastpoly.shapes import Board, Shape

MAX_CELLS = 1 << 14
MAX_SIZES = 50
DIFFICULTIES = GRADES[:3]
SYMMETRIES = ("half-turn", "mirror", "quarter-turn")

_MOST_LISTED_SIZES = 1 << 16
_CLUE_MARKS = "#xXoO*█■●"
_BLANK_MARKS = r"._□○·\-"


class Request(NamedTuple):
    """A cell is its index in reading order."""

    rows: int
    cols: int
    level: int
    """The index of the difficulty."""
    sizes: tuple[int, ...]
    """Those that regions may have, ascending. None is larger than the board."""
    groups: list[list[int]]
    """The sets of cells that are clues or blanks together."""
    pattern: frozenset[int] | None
    hidden_regions: bool


def request_of(
    rows: int,
    cols: int,
    difficulty: object,
    symmetric: object,
    sizes: Any,
    pattern: Any,
    hidden_regions: bool,
) -> Request:
    rows, cols = whole(rows, "rows", 1), whole(cols, "cols", 1)
    within_limit(rows * cols, MAX_CELLS, "cells in a generated puzzle")
    if not isinstance(difficulty, str) or difficulty not in DIFFICULTIES:
        raise InputError(f"difficulty must be 'easy', 'medium' or 'hard', not {show(difficulty)}")
    groups = _groups(rows, cols, pattern is None if symmetric is None else symmetric)
    clued = None if pattern is None else _pattern(pattern, rows, cols)
    if clued is not None:
        for group in groups:
            if len({cell in clued for cell in group}) > 1:
                cells = " and ".join(str(divmod(cell, cols)) for cell in group)
                raise InputError(f"the pattern is not symmetric as asked: it marks only some of {cells}")
        groups = [[cell] for cell in range(rows * cols)]
    allowed = tuple(SMALL_SIZES[: rows * cols]) if sizes is None else _sizes(sizes, rows, cols)
    request = Request(
        rows,
        cols,
        DIFFICULTIES.index(difficulty),
        allowed,
        groups,
        clued,
        flag(hidden_regions, "hidden_regions"),
    )
    if clued is not None and not request.hidden_regions and len(clued) * allowed[-1] < rows * cols:
        raise InputError(
            f"the pattern has too few clues for a clue in every region of up to {allowed[-1]} cells"
        )
    return request


def _groups(rows: int, cols: int, symmetric: object) -> list[list[int]]:
    if not isinstance(symmetric, str):
        symmetric = "half-turn" if flag(symmetric, "symmetric") else "none"
    elif symmetric not in SYMMETRIES:
        raise InputError(f"symmetric must be True, False, 'mirror' or 'quarter-turn', not {show(symmetric)}")
    if symmetric == "quarter-turn" and rows != cols:
        raise InputError(f"only a square board is symmetric under a quarter turn, unlike {rows}x{cols}")

    def images(r: int, c: int) -> list[tuple[int, int]]:
        opposite = rows - 1 - r, cols - 1 - c
        if symmetric == "quarter-turn":
            return [(r, c), opposite, (c, opposite[0]), (opposite[1], r)]
        return [(r, c), {"half-turn": opposite, "mirror": (r, opposite[1])}.get(str(symmetric), (r, c))]

    orbits = (sorted({r * cols + c for r, c in images(*divmod(cell, cols))}) for cell in range(rows * cols))
    return [orbit for cell, orbit in enumerate(orbits) if orbit[0] == cell]


def read_pattern(text: str) -> Grid:
    """A picture in which a mark such as "#" is a clue and "." a blank; or else a puzzle, for its clues."""
    if re.fullmatch(rf"[{_CLUE_MARKS}{_BLANK_MARKS}\s/]+", text):
        text = re.sub(f"[{_BLANK_MARKS}]", ".", re.sub(f"[{_CLUE_MARKS}]", "1", text))
    return formats.read(text, None).clues


def _pattern(pattern: Any, rows: int, cols: int) -> frozenset[int]:
    if isinstance(pattern, list | tuple) and pattern and all(isinstance(row, str) for row in pattern):
        pattern = "\n".join(pattern)
    elif isinstance(pattern, Board | Shape):
        if not pattern.cells <= set(product(range(rows), range(cols))):
            raise InputError(f"the pattern {show(pattern)} does not lie within {rows}x{cols}")
        pattern = [[(r, c) in pattern.cells for c in range(cols)] for r in range(rows)]
    elif hasattr(pattern, "__array__"):
        pattern = pattern.__array__()
    marks = (
        read_pattern(pattern) if isinstance(pattern, str) else checked_grid(pattern, "pattern's rows", "mark")
    )
    if (len(marks), len(marks[0])) != (rows, cols):
        raise InputError(f"the pattern is {len(marks)}x{len(marks[0])}, but the board is {rows}x{cols}")
    return frozenset(r * cols + c for r, row in enumerate(marks) for c, mark in enumerate(row) if mark)


def _sizes(sizes: Any, rows: int, cols: int) -> tuple[int, ...]:
    if not isinstance(sizes, Iterable) or isinstance(sizes, str | bytes):
        raise InputError(f"sizes must be a collection of numbers, such as range(1, 6), not {show(sizes)}")
    listed = list(islice(sizes, _MOST_LISTED_SIZES + 1))
    within_limit(len(listed), _MOST_LISTED_SIZES, "sizes")
    if not listed:
        raise InputError("sizes is empty: give at least one number, or None for 1 to 9")
    area = rows * cols
    fitting = sorted({size for given in listed if (size := whole(given, "each of the sizes", 1)) <= area})
    fitting = fitting[:MAX_SIZES]
    totals = 1  # a bit for each number of cells that regions of these sizes add up to
    for size in fitting:
        for doubling in range((area // size).bit_length()):
            totals |= totals << (size << doubling)
            totals &= (2 << area) - 1
    if not totals >> area:
        raise InputError(
            f"no regions of the sizes {show(listed)} add up to the {area} cells of {rows}x{cols}"
        )
    return tuple(fitting)
