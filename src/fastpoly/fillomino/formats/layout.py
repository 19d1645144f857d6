"""Finds the cells of a grid that was typed, or saved by a spreadsheet, for the janko and plain formats."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from fastpoly._text import Line, Row, as_typed, frame, table, without_title
from fastpoly.fillomino.formats.spec import MAX_CELLS, Wall, check_area

BLANKS = frozenset(".-_0?")

# What a spreadsheet or a data frame leaves where a number failed.
_FAILED = re.compile(r"nan|n/?a|null|none|-?inf(inity)?|#[a-z/0]+[!?]|#n/a")


class Style(Enum):
    FIELDS = auto()  # between commas, semicolons or tabs
    WORDS = auto()  # between spaces
    CHARACTERS = auto()
    RULED = auto()  # between the bars of a table
    EXACT = auto()  # in a list or a drawing, which holds nothing but the cells


class Layout(NamedTuple):
    lines: list[Line]
    style: Style
    rows: list[Row]
    """The cells of each of `lines`, as text. A blank line has none."""
    titled: bool
    outlines: frozenset[Wall] = frozenset()
    """The lines between the cells of a drawing."""


def lay_out(lines: Sequence[Line]) -> Layout:
    """The grid in `lines`, below any title. In a grid of one line, slashes end the rows."""
    lines = [(number, as_typed(line)) for number, line in lines]
    if (commas := sum(line.count(",") + line.count("[") for _, line in lines)) > 3 * MAX_CELLS + 2:
        check_area(commas // 2)  # before the time goes into splitting so many
    if (framed := frame(lines)) is not None:
        style = Style.RULED if framed.is_table else Style.EXACT
        return Layout(list(lines), style, framed.rows, False, framed.outlines or frozenset())
    last = lines[-1][1]
    kept = without_title(lines, lambda line: _could_be_row(line, last))
    titled = len(kept) < len(lines)
    if titled and len(kept) > 1 and _is_underline(kept[0][1], kept[1:]):
        kept = without_title([(kept[0][0], ""), *kept[1:]], lambda line: True)
    if len(kept) == 1 and "/" in last:
        number, line = kept[0]
        kept = [(number, part.strip(" ")) for part in line.removesuffix("/").split("/")]
    filled = sum(bool(line) for _, line in kept)
    if filled > MAX_CELLS + 1:  # the first line may be a size
        check_area(filled)
    return Layout(kept, *split(kept), titled)


def split(lines: Sequence[Line]) -> tuple[Style, list[Row]]:
    fields = table(lines)
    if fields is not None:
        return Style.FIELDS, fields
    words = [(number, line.split()) for number, line in lines]
    if any(len(cells) > 1 for _, cells in words):
        return Style.WORDS, words
    return Style.CHARACTERS, [(number, list(line.strip())) for number, line in lines]


def _could_be_row(line: str, last: str) -> bool:
    """False for a line of words, unless enough clues and blanks stand among them for a damaged row."""
    words = re.findall(r"[^\W\d_]+", line)
    if not any(len(set(word)) > 1 and word.strip("abcdef") for word in words):
        return True
    cells, model = (re.split("[,;\t]", text) for text in (line, last))
    if len(model) == 1:
        cells, model = line.split(), last.split()
    if len(model) == len(cells) == 1:
        cells, model = list(line.strip()), list(last.strip())
    filled = [cell for cell in (cell.strip(' "') for cell in cells) if cell]
    sound = sum(cell.isdigit() or cell in BLANKS or bool(_FAILED.fullmatch(cell)) for cell in filled)
    return sound > 0 if len(cells) == len(model) else 2 * sound > len(filled)


def _is_underline(line: str, grid: Sequence[Line]) -> bool:
    """Whether `line` rules off the title. Dashes may be a row, unless the grid has another blank."""
    marks, below = set(line.strip()), set("".join(text for _, text in grid))
    return marks in ({"="}, {"-"}, {"_"}) and not marks & below and ("=" in marks or bool(below & BLANKS))
