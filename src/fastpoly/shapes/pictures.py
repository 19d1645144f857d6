"""Reading pictures of boards, shapes and positions, as docs/formats.md describes them."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise
from typing import TypeGuard

from fastpoly import _text
from fastpoly._checks import show, within_limit
from fastpoly._log import warn
from fastpoly.errors import InputError
from fastpoly.shapes import geometry
from fastpoly.shapes.forms import MAX_CELLS, Cell, Form, cells_of
from fastpoly.shapes.rows import (
    CELL_MARKS,
    HOLLOW,
    PICTURE_MARKS,
    TO_FILL,
    Row,
    as_drawn,
    gaps_among,
    in_layers,
    is_cell_mark,
    is_label,
    is_picture,
    no_cell,
    read_rows,
)

__all__ = [
    "CELL_MARKS",
    "PICTURE_MARKS",
    "draw",
    "is_picture",
    "read_marks",
    "read_position",
    "read_shape",
    "side_by_side",
]

_LONGEST_CLEAN = 1000


def read_shape(text: str | bytes) -> list[Cell]:
    """The marked cells of a picture."""
    if _is_clean(text):
        return [(y, x) for y, row in enumerate(text.split("/")) for x, mark in enumerate(row) if mark == "#"]
    return [cell for cell, _ in _marked(text, frozenset())]


def read_marks(text: str | bytes, special: Set[str] = frozenset()) -> dict[Cell, str]:
    """Each cell of a picture, with its mark. One mark is for plain cells, and the `special` ones may join it."""
    return dict(_marked(text, special))


def _marked(text: str | bytes, special: Set[str]) -> Iterator[tuple[Cell, str]]:
    rows = read_rows(text, is_position=False, special=special)
    used = set().union(*(row.marks for row in rows))
    gaps = gaps_among(used)
    first: tuple[str, str] | None = None  # the mark in use, and where it first stands
    for row, mark in _first_uses(rows, used - gaps - special):
        if not is_cell_mark(mark):
            hint = (
                'for triangles, give lattice="triangle"' if mark == "^" else "draw a cell as # and a gap as ."
            )
            raise InputError(f"{_where(rows, row, mark)}: cannot read {show(mark)}; {hint}")
        first = first or (mark, _where(rows, row, mark))
        if mark.upper() != first[0].upper():
            raise _ambiguous(_where(rows, row, mark), mark, *first)
    if used <= gaps:
        raise no_cell("." in used)
    if first is not None and first[0] != "1":
        for row, mark in _first_uses(rows, used & {"0"}):
            raise _ambiguous(_where(rows, row, mark), mark, *first)
    return _cells(rows, gaps & used)


def read_position(text: str | bytes) -> dict[Cell, str]:
    """Each cell of a position: the label of a piece that is placed, or one of `TO_FILL`."""
    rows = read_rows(text, is_position=True)
    used = set().union(*(row.marks for row in rows))
    blanks = used & set(HOLLOW)
    if "0" in used and "." not in used and not blanks:
        warn("0 is read as a cell to fill, since the position has no dot")
        blanks = {"0"}
    for row, mark in _first_uses(rows, used - blanks - {*TO_FILL, " ", "~"}):
        if not is_label(mark):
            raise InputError(
                f"{_where(rows, row, mark)}: cannot read {show(as_drawn(mark))}; in a position a letter or "
                "a digit is a placed piece, a dot is a cell to fill, and a space is no cell"
            )
    cells = {cell: "." if mark in blanks else mark for cell, mark in _cells(rows, {" ", "~"})}
    if not cells:
        raise InputError("the position is empty: it has no cell")
    return cells


def side_by_side(lines: Sequence[str], is_staggered: bool = False) -> list[str]:
    """The drawings in `lines`, which columns of spaces separate. In "# # #" it takes more than one such column."""
    inked = {col for line in lines for col, mark in enumerate(line) if mark != " "}
    if re.search(_text.CAPTION, lines[0]) or any(mark in line for line in lines for mark in ",;/"):
        return ["\n".join(lines)]
    is_spaced = is_staggered and any(re.search(r"\S \S", line) for line in lines)
    step = 1 if not is_spaced and any(col + 1 in inked for col in inked) else 2
    starts = sorted(col for col in inked if inked.isdisjoint(range(col - step, col)))
    parts = ([line[start:stop] for line in lines] for start, stop in pairwise([*starts, None]))
    return ["\n".join(part) for part in parts]


def draw(form: Form) -> str:
    """A picture on one line that `read_shape` reads back, unless a whole layer is empty."""
    cells = set(cells_of(form, (0, 0, 0)))
    layers, rows, cols = geometry.extents(form)
    return "//".join(
        "/".join("".join(".#"[(z, y, x) in cells] for x in range(cols)) for y in range(rows))
        for z in range(layers)
    )


def _is_clean(text: object) -> TypeGuard[str]:
    """Whether it is a flat picture on one line, as programs write pieces: that needs none of the reader's care."""
    if not isinstance(text, str) or len(text) > _LONGEST_CLEAN or "#" not in text:
        return False
    return not text.strip("#./") and all(text.split("/"))


def _first_uses(rows: list[Row], marks: set[str]) -> Iterator[tuple[Row, str]]:
    """Each of `marks` in the order of reading, with the row where it first stands."""
    unseen = set(marks)
    for row in rows:
        if not unseen:
            break
        for mark in sorted(unseen.intersection(row.marks), key=row.marks.index):
            unseen.remove(mark)
            yield row, mark


def _ambiguous(where: str, mark: str, other: str, where_other: str) -> InputError:
    return InputError(
        f"{where}: the picture is ambiguous, with {show(mark)} here and {show(other)} at {where_other}; "
        "use one mark for the cells, and . for the gaps"
    )


def _where(rows: list[Row], row: Row, mark: str) -> str:
    column = row.marks.index(mark) + 1
    if rows[0].line == rows[-1].line:
        return f"row {rows.index(row) + 1}, column {column}"
    return f"line {row.line}, column {column}"


def _cells(rows: list[Row], gaps: set[str]) -> Iterator[tuple[Cell, str]]:
    """The place and mark of all but the gaps. A picture of several layers has places of three numbers."""
    layers = in_layers(rows)
    within_limit(sum(len(marks) - sum(map(marks.count, gaps)) for _, marks in rows), MAX_CELLS, "cells")
    for z, layer in enumerate(layers):
        for y, row in enumerate(layer):
            for x, mark in enumerate(row.marks):
                if mark not in gaps:
                    yield ((z, y, x) if len(layers) > 1 else (y, x)), mark
