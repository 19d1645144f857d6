"""From the text of a picture, however it was typed, saved or drawn, to rows with a mark for each column."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

from fastpoly import _text
from fastpoly._checks import show, within_limit
from fastpoly._log import warn
from fastpoly.errors import InputError
from fastpoly.render import OPTIONAL
from fastpoly.shapes.forms import MAX_CELLS, MAX_EXTENT, Cell

if TYPE_CHECKING:
    from fastpoly._text.frames import Frame

CELL_MARKS = frozenset("#Xx*Oo1█■")
PICTURE_MARKS = CELL_MARKS | frozenset(".0/ \t\r\n")
HOLLOW = "□☐▢◻◽▫⬜○◯⚪░⬡"  # gaps beside another mark, and cells where there is none
DARK = "⬛⚫◼◾▪"  # gaps beside a mark in colour
GAPS = ". 0-_"
TO_FILL = (".", OPTIONAL)  # in a position
_MAX_CHARACTERS = 16 * MAX_CELLS
_MAX_ROWS = 2 * MAX_CELLS  # each may be a layer, with a blank line after it
_LONGEST_TITLE = 1000
_NO_CELL = ' \t\r\n,;"/\xa0\u3000'  # in a position
_CAPTIONS = rf"(?i: *({_text.CAPTION}[ ,;\t]*)+)"
_LAYER_END = r"\n[ \r]*\n|\r *\r|/ */|[lL]ayer|[+─]"
_SIZE = r"(?i:\d+( ?[x×] ?\d+)+)"


class Row(NamedTuple):
    line: int
    marks: Sequence[str]  # one for each column, a space where there is nothing; none between layers


def read_rows(text: str | bytes, is_position: bool, special: Set[str] = frozenset()) -> list[Row]:
    text = _text.decode(text)
    within_limit(len(text), _MAX_CHARACTERS, "characters in a picture")
    _check_size(text, is_position)
    text = _text.as_typed(text)
    whole = _text.lines(text)
    if (frame := _text.frame(whole)) is not None:
        if not is_position and len(frame.rows) <= 8 and re.fullmatch(r"[][01,\s]+", text):
            _remark_cells([[int(field) for field in fields if len(field) == 1] for _, fields in frame.rows])
        return _frame_rows(frame, is_position, special, is_tuples=bool(re.match(r"\s*[\[(]\s*\(", text)))
    start = next(
        (index for index, (_, line) in enumerate(whole[:100]) if re.fullmatch(_CAPTIONS, line)), None
    )
    if start is None:
        lines = _without_title(whole, is_position, special)
    else:
        lines = _stacked(whole[:start], _text.layers_of(whole[start:]), is_position)
    table = _text.table(lines)
    if table is not None:
        rows = _table_rows(table, is_position, titled=len(lines) < len(whole))
    else:
        rows = _typed_rows(lines, text, is_position)
    if start is None:
        _remark_layers(rows, is_table=table is not None)
    return rows


def is_picture(text: str) -> bool:
    """Whether `text` is meant as a picture, rather than as a name: it is all marks, or it has a frame."""
    marks = set(text) - set(GAPS + HOLLOW + DARK + "/\t\r\n\ufe0f")
    if marks <= PICTURE_MARKS:
        return bool(text.strip(" \t\r\n-_"))
    if len(marks) == 1 and is_cell_mark(mark := min(marks)):
        return not mark.isalpha() or (len(text.strip()) > 1 and "0" not in text)
    return _text.is_framed(text)


def is_cell_mark(mark: str) -> bool:
    """Whether `mark` may stand for #: a letter, or a symbol such as a square or an emoji."""
    if len(mark) > 1 or mark.isascii() or mark == "•":
        return len(mark) == 1 and (mark in CELL_MARKS or mark in "@•" or mark.isalpha())
    import unicodedata

    return unicodedata.category(mark) in ("So", "Sm", "Lu", "Ll", "Lo") and not "\u2500" <= mark <= "\u257f"


def gaps_among(used: set[str]) -> set[str]:
    """The marks that stand for no cell, in a picture that has those in `used`."""
    gaps = set(GAPS)
    for fainter in HOLLOW, DARK:
        gaps |= set(fainter) if used - gaps - set(fainter) else set()
    return gaps


def is_label(mark: str) -> bool:
    """Whether `mark` may stand for a placed piece. A # does only within an outline."""
    is_symbol = not mark.isascii() and mark not in CELL_MARKS and is_cell_mark(mark)
    return is_symbol or as_drawn(mark).isalnum() or mark.startswith("# ")


def no_cell(has_dots: bool) -> InputError:
    if has_dots:
        return InputError(
            "the picture has only dots, and a dot is no cell here: draw each cell as #, like ###/#.#"
        )
    return InputError("the picture is empty: it has no cell")


def could_be_cells(rows: list[list[int]], transposed: bool = False) -> bool:
    """Whether the rows of a narrow mask look like a list of cells."""
    from_zero = not any(map(min, zip(*rows, strict=True)))
    is_listed = (rows == sorted(rows) and (from_zero or transposed)) or not all(map(any, rows))
    return is_listed and len(set(map(tuple, rows))) == len(rows)


def _remark_cells(rows: list[list[int]]) -> None:
    if set(map(len, rows)) in ({2}, {3}) and could_be_cells(rows):
        warn(f"the list {show(rows)} is read as a mask: if its rows are cells, draw the picture, like ##/#.")


def _check_size(text: str, is_position: bool) -> None:
    """Refuse a picture that is clearly too large or empty, before the time goes into splitting it."""
    rows = _text.count_rows(text)
    within_limit(rows, _MAX_ROWS, "rows in a picture")
    if len(text) <= MAX_CELLS // 8:
        return
    if rows > MAX_EXTENT + _LONGEST_TITLE and not re.search(_LAYER_END, text):
        within_limit(rows, MAX_EXTENT, "rows in one layer of a picture")
    title = text[:_LONGEST_TITLE]
    body = text[len(title) :] if _text.has_word(title) else text
    if is_position:
        marks = 0 if _text.is_framed(text) else len(body) - sum(map(body.count, _NO_CELL))
    else:
        inked = set(body).difference(_NO_CELL, GAPS, HOLLOW, DARK)
        marks = max(map(body.count, list(filter(is_cell_mark, inked))[:8]), default=0)
        if set(title) <= set(_NO_CELL + GAPS) and not inked:
            raise no_cell("." in text)
    within_limit(marks, MAX_CELLS, "cells")


def _without_title(whole: list[_text.Line], is_position: bool, special: Set[str]) -> list[_text.Line]:
    if whole and re.fullmatch(_SIZE, whole[0][1]):
        raise InputError(
            f"{show(whole[0][1])} is a size, not a row of a picture: "
            + ("remove that line" if whole[1:] else "use fastpoly.rect(rows, cols) or fastpoly.box")
        )
    as_cells = dict.fromkeys(map(ord, special), "#")
    lines = _text.without_title(
        whole, _could_be_position_row if is_position else lambda line: _could_be_row(line.translate(as_cells))
    )
    if len(lines) == len(whole):
        return lines
    if is_position:
        remark_title(whole, lines)
    if len(lines) > 1 and _is_underline(lines[0][1]):
        return _text.without_title([(lines[0][0], ""), *lines[1:]], lambda line: True)
    return lines


def _is_underline(line: str) -> bool:
    return set(line.strip()) in ({"="}, {"-"})


def remark_title(whole: list[_text.Line], kept: list[_text.Line]) -> None:
    """Warn if the last line that was left out above a position could be a row of labels."""
    if len(kept) == len(whole) or _is_underline(kept[0][1]):
        return
    number, title = whole[-len(kept) - 1]
    word, below = re.sub("[ .+~-]", "", title), "".join(line for _, line in kept)
    fits = (len(title) == len(kept[0][1]) or len(word) <= 3) and (word.isalpha() or " " not in title)
    if word.isalnum() and (fits or _looks_like_labels(word, below)):
        warn(
            f"line {number}, {show(title)}, is read as a title: if it is a row, label its pieces in capitals"
        )


def _could_be_row(line: str) -> bool:
    """Mostly marks could be a row, and so could one word with a # in it, or fields of which one is a mark."""
    ink = [mark for mark in line if mark not in ' \t,;"']
    if 2 * sum(mark in PICTURE_MARKS for mark in ink) >= len(ink) or is_picture("".join(ink)):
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
    if letters.isalnum() and not letters.isalpha() and _looks_like_labels(letters, ""):
        return True
    return "." in letters[:-1] or (letters.rstrip(".").isalpha() and (letters.isupper() or letters.islower()))


def _looks_like_labels(word: str, below: str) -> bool:
    """Whether most of `word` goes on beside itself or `below`, as the labels of pieces do."""
    runs = ("".join(run) for _, run in groupby(word))
    return 2 * sum(len(run) for run in runs if len(run) > 1 or run in below) >= len(word)


def _stacked(above: list[_text.Line], layers: list[list[_text.Line]], is_position: bool) -> list[_text.Line]:
    """Layers that had captions, with blank lines between them. What stands `above` is a title or a layer."""
    is_row = _could_be_position_row if is_position else _could_be_row
    first = [(number, line) for number, line in above if line and (not _text.has_word(line) or is_row(line))]
    return [line for layer in (first, *layers) if layer for line in [*layer, (layer[-1][0], "")]][:-1]


def _frame_rows(frame: "Frame", is_position: bool, special: Set[str], is_tuples: bool) -> list[Row]:
    rows, _, outlines = frame
    if outlines is None:
        if is_tuples and not is_position and {len(fields) for _, fields in rows} in ({2}, {3}):
            raise InputError(
                "these tuples could be cells or the rows of a mask: draw the picture, like ##/#."
            )
        gap = " " if is_position and any("." in fields for _, fields in rows) else "."
        return [Row(number, [_text.as_bit(field) or gap for field in fields]) for number, fields in rows]
    if not is_position:
        kept = {"": " "} | {mark: mark for mark in special}
        return [Row(number, [kept.get(field, "#") for field in fields]) for number, fields in rows]
    marks = [[field or " " for field in fields] for _, fields in rows]
    if all(fields for _, fields in rows):  # in layers, labels already tell the pieces apart

        def joined(cell: Cell) -> list[Cell]:
            y, x = cell
            around = (y - 1, x), (y, x - 1), (y, x + 1), (y + 1, x)
            return [other for other in around if (min(other, cell), max(other, cell)) not in outlines]

        cells: dict[Cell, str] = {
            (y, x): mark for y, row in enumerate(marks) for x, mark in enumerate(row) if mark != " "
        }
        for (y, x), label in label_regions(cells, joined).items():
            marks[y][x] = label
    return [Row(number, row) for (number, _), row in zip(rows, marks, strict=True)]


def label_regions(marks: Mapping[Cell, str], joined: Callable[[Cell], Iterable[Cell]]) -> dict[Cell, str]:
    """`marks`, with a space and a number after the label of each outlined piece: pieces of one kind share it."""
    labels = dict(marks)
    unseen = {cell for cell, mark in marks.items() if mark not in TO_FILL}
    for number, start in enumerate(sorted(unseen)):
        region = [start] if start in unseen else []
        unseen.discard(start)
        for cell in region:
            labels[cell] = f"{marks[start]} {number}"
            around = unseen.intersection(joined(cell))
            region += around
            unseen -= around
    return labels


def as_drawn(label: str) -> str:
    """A label without what `label_regions` has added."""
    return label.partition(" ")[0]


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
            if len(_text.as_bit(field)) > 1 and not (is_position and field.isdigit()):
                raise InputError(f"line {number}, column {column}: a cell holds one mark, not {show(field)}")
    return [Row(number, [_text.as_bit(field) or gap for field in fields]) for number, fields in table]


def _typed_rows(lines: list[_text.Line], text: str, is_position: bool) -> list[Row]:
    if all(
        len(words) > 1 and all(_text.as_bit(word) != word for word in words)
        for words in (s.split() for _, s in lines if s)
    ):
        return [Row(number, "".join(word[0] for word in line.split())) for number, line in lines]
    if len(lines) == 1 and "/" in text and "." not in text:
        # Where spaces are the gaps, those that start a one-line picture are not indentation.
        whole_line = text.splitlines()[lines[0][0] - 1] if text.count("\n") < 2 else ""
        lines = [(lines[0][0], " " * (len(whole_line) - len(whole_line.lstrip(" "))) + lines[0][1])]
    rows = _without_spacing(
        [(number, marks.rstrip()) for number, line in lines for marks in _split(line, is_position)]
    )
    spaced = [(number, marks) for number, marks in rows if " " in marks]
    if spaced and any(map(_is_wide, set(text))):
        raise InputError(
            f"line {spaced[0][0]} is ambiguous, since its marks are wider than a space: draw the gaps too, as ⬜"
        )
    if spaced:
        inked = {
            col for marks in {marks for _, marks in rows} for col, mark in enumerate(marks) if mark != " "
        }
        remark_parts(inked, 2 if is_position else 1)
    return [Row(*row) for row in rows]


def _split(line: str, is_position: bool) -> list[str]:
    """The rows between slashes. Spaces there are padding if dots are the gaps, and make the rows one length."""
    if "/" not in line:
        return [line]
    line = line.removesuffix("/")
    bare = [row.strip() for row in line.split("/")]
    if not is_position and "." in line and len({len(row) for row in bare if row}) == 1:
        return bare
    return line.split(" / " if line.count("/") == line.count(" / ") else "/")


def _without_spacing(rows: list[_text.Line]) -> list[_text.Line]:
    """`rows` less the spaces between all columns: one, or two where it is not spaces that mark the gaps."""
    if not any(marks[1::2].strip() for _, marks in rows):
        return [(line, marks[::2]) for line, marks in rows]
    if any((marks[1::3] + marks[2::3]).strip() for _, marks in rows):
        return rows
    if any("." in marks or "0" in marks for _, marks in rows):
        return [(line, marks[::3]) for line, marks in rows]
    return rows


def _is_wide(mark: str) -> bool:
    if mark.isascii():
        return False
    import unicodedata

    return unicodedata.east_asian_width(mark) == "W"


def remark_parts(inked: Set[int], least: int) -> None:
    """Warn if `least` columns of spaces cut the picture in two: it may be two pieces, or two layers."""
    if any(right - left > least for left, right in pairwise(sorted(inked))):
        warn(
            "the columns of spaces are read as gaps in one flat picture: if its parts are separate pieces, give "
            "them one by one; if they are layers, put a blank line between them, or captions above"
        )


def _remark_layers(rows: list[Row], is_table: bool) -> None:
    """Warn of blank lines that end layers, unless these are of one height, as they would be on purpose."""
    layers = in_layers(rows)
    heights = {len(layer) for layer in layers}
    if len(layers) > 1 and (is_table or len(heights) > 1 or heights == {1}) and rows[0].line != rows[-1].line:
        warn(
            f"the picture is read as 3-D, with {len(layers)} layers, since a blank line ends a layer "
            f"(the second starts in line {layers[1][0].line})"
        )


def in_layers(rows: list[Row]) -> list[list[Row]]:
    return [list(layer) for filled, layer in groupby(rows, lambda row: bool(row.marks)) if filled]
