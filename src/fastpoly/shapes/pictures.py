"""Reading pictures of boards, shapes and positions, as docs/formats.md describes them."""

import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple, TypeGuard

from fastpoly import _text
from fastpoly._checks import show, within_limit
from fastpoly.errors import InputError
from fastpoly.shapes import geometry
from fastpoly.shapes.forms import MAX_CELLS, Cell, Form, cells_of

CELL_MARKS = frozenset("#Xx*Oo1█■")
PICTURE_MARKS = CELL_MARKS | frozenset(".0/ \t\r\n")
_MAX_CHARACTERS = 16 * MAX_CELLS
_MAX_ROWS = 2 * MAX_CELLS  # each may be a layer, with a blank line after it
_LONGEST_TITLE = _LONGEST_CLEAN = 1000
_NO_CELL = ' \t\r\n,;"/\xa0\u3000'  # in a position
_CAPTION = re.compile(r"^ *layer ?\d+:?[ ,;\t]*(?=[\r\n])", re.IGNORECASE | re.MULTILINE)
_SIZE = re.compile(r"\d+( ?[x×] ?\d+)+", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    marks: str  # one character for each column; empty between layers


def read_shape(text: str | bytes) -> list[Cell]:
    """The marked cells of a picture."""
    if _is_clean(text):
        return [(y, x) for y, row in enumerate(text.split("/")) for x, mark in enumerate(row) if mark == "#"]
    rows = _rows(text, is_position=False)
    first: tuple[str, str] | None = None  # the mark in use, and where it first stands
    for row in rows:
        for mark in sorted(set(row.marks) - set(". 0"), key=row.marks.index):
            if mark not in CELL_MARKS:
                raise InputError(
                    f"{_where(rows, row, mark)}: cannot read {show(mark)}; draw a cell as # and a gap as ."
                )
            first = first or (mark, _where(rows, row, mark))
            if mark.upper() != first[0].upper():
                raise _ambiguous(_where(rows, row, mark), mark, *first)
    if first is None:
        if any("." in row.marks for row in rows):
            raise InputError(
                "the picture has only dots, and a dot is no cell here: draw each cell as #, like ###/#.#"
            )
        raise InputError("the picture is empty: it has no cell")
    for row in rows:
        if "0" in row.marks and first[0] != "1":
            raise _ambiguous(_where(rows, row, "0"), "0", *first)
    return [cell for cell, _ in _cells(rows, ". 0")]


def _is_clean(text: object) -> TypeGuard[str]:
    """Whether it is a flat picture on one line, as programs write pieces: that needs none of the reader's care."""
    if not isinstance(text, str) or len(text) > _LONGEST_CLEAN or "#" not in text:
        return False
    return not text.strip("#./") and all(text.split("/"))


def read_position(text: str | bytes) -> dict[Cell, str]:
    """Each cell of a position: a capital letter for a piece that is placed, or a dot."""
    rows = _rows(text, is_position=True)
    for row in rows:
        for mark in sorted(set(row.marks) - set(". "), key=row.marks.index):
            if not mark.isalpha():
                raise InputError(
                    f"{_where(rows, row, mark)}: cannot read {show(mark)}; in a position a letter is a placed "
                    "piece, a dot is a cell to fill, and a space is no cell"
                )
    cells = {cell: mark.upper() for cell, mark in _cells(rows, " ")}
    if not cells:
        raise InputError("the position is empty: it has no cell")
    return cells


def draw(form: Form) -> str:
    """A picture on one line that `read_shape` reads back, unless a whole layer is empty."""
    cells = set(cells_of(form, (0, 0, 0)))
    layers, rows, cols = geometry.extents(form)
    return "//".join(
        "/".join("".join(".#"[(z, y, x) in cells] for x in range(cols)) for y in range(rows))
        for z in range(layers)
    )


def _could_be_row(line: str) -> bool:
    """Mostly marks could be a row, and so could one word with a # in it, or fields of which one is a mark."""
    ink = [mark for mark in line if mark not in ' \t,;"']
    if 2 * sum(mark in PICTURE_MARKS for mark in ink) >= len(ink):
        return True
    fields = [field.strip(' "').lower() for field in line.replace(";", ",").replace("\t", ",").split(",")]
    if len(fields) == 1:
        return " " not in fields[0] and "#" in fields[0][1:]
    return any(field in PICTURE_MARKS or field in ("true", "false") for field in fields)


def _could_be_position_row(line: str) -> bool:
    """Letters of one case could be a row. Dots make it one, unless they only end a sentence.

    So does a word that starts with a letter twice, or has a capital inside it.
    """
    letters = "".join(mark for mark in line if mark not in ' \t,;"/')
    if " " not in line.strip() and (letters[0].upper() == letters[1:2].upper() or not letters[1:].islower()):
        return True
    return "." in letters[:-1] or (letters.rstrip(".").isalpha() and (letters.isupper() or letters.islower()))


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


def _rows(text: str | bytes, is_position: bool) -> list[Row]:
    text = _text.decode(text)
    within_limit(len(text), _MAX_CHARACTERS, "characters in a picture")
    _check_size(text, is_position)
    text = _text.as_typed(text)
    whole = _text.lines(_CAPTION.sub("", text))
    lines = _without_title(whole, is_position)
    table = _text.table(lines)
    if table is not None:
        return _table_rows(table, is_position, titled=len(lines) < len(whole))
    if all(
        len(words) > 1 and all(map(_is_decimal_bit, words)) for words in (s.split() for _, s in lines if s)
    ):
        return [Row(number, "".join(word[0] for word in line.split())) for number, line in lines]
    if len(lines) == 1 and "/" in text and "." not in text:
        # Where spaces are the gaps, those that start a one-line picture are not indentation.
        whole_line = text.splitlines()[lines[0][0] - 1] if text.count("\n") < 2 else ""
        lines = [(lines[0][0], " " * (len(whole_line) - len(whole_line.lstrip(" "))) + lines[0][1])]
    return _without_spacing(
        [Row(number, marks.rstrip()) for number, line in lines for marks in _split(line, is_position)]
    )


def _check_size(text: str, is_position: bool) -> None:
    """Refuse a picture that is clearly too large, before the time goes into splitting it."""
    within_limit(_text.count_rows(text), _MAX_ROWS, "rows in a picture")
    marks = len(text) - sum(map(text.count, _NO_CELL)) if is_position else max(map(text.count, CELL_MARKS))
    if marks > MAX_CELLS + _LONGEST_TITLE:
        within_limit(marks, MAX_CELLS, "cells")


def _without_title(whole: list[_text.Line], is_position: bool) -> list[_text.Line]:
    if whole and _SIZE.fullmatch(whole[0][1]):
        raise InputError(
            f"{show(whole[0][1])} is a size, not a row of a picture: "
            + ("remove that line" if whole[1:] else "use fastpoly.rect(rows, cols) or fastpoly.box")
        )
    lines = _text.without_title(whole, _could_be_position_row if is_position else _could_be_row)
    if len(lines) == len(whole):
        return lines
    number, title = whole[-len(lines) - 1]
    if len(lines) > 1 and set(lines[0][1].strip()) in ({"="}, {"-"}):  # the title is underlined
        return _text.without_title([(number, ""), *lines[1:]], lambda line: True)
    if is_position and len(title) == len(lines[0][1]) and title.replace(" ", "").isalpha():
        message = f"line {number}, {show(title)}, is read as a title: if it is a row, write it in capitals"
        warnings.warn(message, stacklevel=2)
    return lines


def _without_spacing(rows: list[Row]) -> list[Row]:
    """`rows` less the spaces between all columns: one, or two where it is not spaces that mark the gaps."""
    if not any(marks[1::2].strip() for _, marks in rows):
        return [Row(line, marks[::2]) for line, marks in rows]
    if any((marks[1::3] + marks[2::3]).strip() for _, marks in rows):
        return rows
    if any("." in marks or "0" in marks for _, marks in rows):
        return [Row(line, marks[::3]) for line, marks in rows]
    warnings.warn(
        "the spaces between the columns are read as gaps: if they are not, remove them", stacklevel=2
    )
    return rows


def _is_decimal_bit(word: str) -> bool:
    """Whether `word` is 0 or 1 as NumPy and pandas save it: 1.0, or 1.000e+00."""
    digits = word.lower().removesuffix("e+00")
    return digits[:3] in ("0.0", "1.0") and not digits[3:].strip("0")


def _split(line: str, is_position: bool) -> list[str]:
    """The rows between slashes. Spaces there are padding if dots are the gaps, and make the rows one length."""
    if "/" not in line:
        return [line]
    line = line.removesuffix("/")
    bare = [row.strip() for row in line.split("/")]
    if not is_position and "." in line and len({len(row) for row in bare if row}) == 1:
        return bare
    return line.split(" / " if line.count("/") == line.count(" / ") else "/")


def _table_rows(table: list[_text.Row], is_position: bool, titled: bool) -> list[Row]:
    """An empty field is a gap, but in a position that has no dots it is a cell to fill."""
    if all(len(fields) <= 1 for _, fields in table):
        return [Row(number, "".join(fields)) for number, fields in table]
    if is_position and not any("." in fields for _, fields in table):
        filled = []  # empty fields are all that there is to fill, and every row counts
        _text.check_empty_edges(table, titled)
    else:
        filled = [index for index, (_, fields) in enumerate(table) if any(fields)]
    table = table[filled[0] : filled[-1] + 1] if filled else table
    gap = " " if is_position and filled else "."
    for number, fields in table:
        if filled and fields and not any(fields):
            raise InputError(
                f"line {number}: an empty row is ambiguous; write a dot in it if it is part of the picture, "
                "or make it a blank line if it ends a layer"
            )
        for column, field in enumerate(fields, 1):
            if len(field) > 1 and not _is_decimal_bit(field):
                raise InputError(f"line {number}, column {column}: a cell holds one mark, not {show(field)}")
    return [Row(number, "".join(field[:1] or gap for field in fields)) for number, fields in table]


def _cells(rows: list[Row], gaps: str) -> Iterator[tuple[Cell, str]]:
    """The place and mark of all but the gaps. A picture of several layers has places of three numbers."""
    layers: list[list[Row]] = [[]]
    for row in rows:
        if row.marks:
            layers[-1].append(row)
        elif layers[-1]:
            layers.append([])
    layers = [layer for layer in layers if layer]
    heights = {len(layer) for layer in layers}
    if len(layers) > 1 and (len(heights) > 1 or heights == {1}) and rows[0].line != rows[-1].line:
        warnings.warn(
            f"the picture is read as 3-D, with {len(layers)} layers, since a blank line ends a layer "
            f"(the second starts in line {layers[1][0].line})",
            stacklevel=2,
        )
    within_limit(sum(len(marks) - sum(map(marks.count, gaps)) for _, marks in rows), MAX_CELLS, "cells")
    for z, layer in enumerate(layers):
        for y, row in enumerate(layer):
            for x, mark in enumerate(row.marks):
                if mark not in gaps:
                    yield ((z, y, x) if len(layers) > 1 else (y, x)), mark
