"""The one reader of text as people save it, under every file format.

A parser calls `lines`. One that reads a grid then asks `frame` for a list, a ruled table or a drawing.
Failing that it calls `without_title`, and `table` to see whether a spreadsheet saved it:

>>> rows = without_title(lines(b"My board\\r\\n\\r\\n#;#\\r\\n;#\\r\\n"), lambda line: "#" in line)
>>> rows
[(3, '#;#'), (4, ';#')]
>>> table(rows)
[(3, ['#', '#']), (4, ['', '#'])]
"""

import os
import re
from collections.abc import Callable, Sequence
from itertools import dropwhile, pairwise
from typing import TYPE_CHECKING, TypeAlias

from fastpoly._checks import show, within_limit
from fastpoly._log import warn
from fastpoly.errors import InputError

if TYPE_CHECKING:
    from fastpoly._text.frames import Frame

Line: TypeAlias = tuple[int, str]
"""A line's number in the file, from 1, and its text."""
Row: TypeAlias = tuple[int, list[str]]
"""A line's number, and its fields."""

MAX_BYTES = 1 << 27
MAX_LINES = 1 << 23
# Patterns stay text until they are used, since compiling them would slow the import.
CAPTION = r"(?i:layer ?\d+:?)"

# The UTF-32 marks come first, since one of them starts like a UTF-16 mark.
_BYTE_ORDER_MARKS = {
    b"\xff\xfe\0\0": "utf-32",
    b"\0\0\xfe\xff": "utf-32",
    b"\xff\xfe": "utf-16",
    b"\xfe\xff": "utf-16",
    b"\xef\xbb\xbf": "utf-8-sig",
}
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# In order. CR CR LF is a Windows line end that was converted twice, not a blank line.
_LOOKALIKES = {
    "\r\r\n": "\n",
    "\r\n": "\n",
    "\r": "\n",
    "\u2028": "\n",  # line separator
    "\ufeff": "",  # a byte-order mark, also where files were joined
    "\u200b": "",  # zero-width space
    "\ufe0f": "",  # asks for the character before it as an emoji
    "\xa0": " ",  # no-break space
    "\u202f": " ",  # narrow no-break space
}
# What word processors make of dots and dashes: an ellipsis, a middle dot, an en dash and an em dash.
_RETYPED = str.maketrans({"\u2026": "...", "\xb7": ".", "\u2013": "-", "\u2014": "-", "\u3000": " "})
_RETYPED |= {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)}  # the full-width forms of ASCII
_FRAME_END = r"[\])][,;]?$|[|\u2500-\u257f]|[-=]\+|\+[-=]|^ *[-=]{3,}$"
_DECIMAL_BIT = r"[01](\.0+)?([eE]\+00)?"
_FILE_NAME = r"([A-Z]:)?[\w ./\\~-]{0,255}\w\.(txt|csv|tsv|dlx|xmpuzzle)"


def decode(data: str | bytes) -> str:
    """`data` as a string. Bytes may be UTF-8, UTF-16, UTF-32 with its mark, or a Western code page."""
    if isinstance(data, os.PathLike) or (isinstance(data, str) and re.fullmatch(_FILE_NAME, data)):
        raise InputError(
            f"{show(os.fspath(data))} looks like the name of a file: give its content, "
            "as from Path(name).read_bytes()"
        )
    if not isinstance(data, str | bytes | bytearray):
        raise InputError(f"expected text, as str or bytes, not {show(data)}")
    within_limit(len(data), MAX_BYTES, "bytes of text")
    text = data if isinstance(data, str) else _decoded(data)
    if "\0" in text:
        raise InputError("this is not text: it holds a NUL character (a binary file, or the wrong encoding)")
    return text


def lines(text: str | bytes) -> list[Line]:
    """The numbered lines, less trailing space, common indentation and the blank lines around them.

    A blank line between others stays, as "". Tabs that separate a spreadsheet's cells stay too.

    >>> lines("\\n  ## \\r\\n\\r\\n   #\\n")
    [(2, '##'), (3, ''), (4, ' #')]
    """
    text = decode(text).removesuffix("\x1a")  # the end-of-file mark of DOS
    for old, new in _LOOKALIKES.items():
        text = text.replace(old, new)
    within_limit(text.count("\n"), MAX_LINES, "lines of text")
    raw = text.split("\n")
    if "```" in text:
        _blank_out_fence(raw)
    space = " " if "\t" in text and _tabs_separate(raw) else None
    return _trimmed([(number, line.rstrip(space)) for number, line in enumerate(raw, 1)], space)


def as_typed(text: str) -> str:
    """A grid's `text`, with the ASCII marks that a word processor or an input method has replaced."""
    return text if text.isascii() else text.translate(_RETYPED)


def count_rows(text: str) -> int:
    """How many rows of a grid end in `text`, at a line end or a slash. Quick enough to test a limit."""
    return max(text.count("\n"), text.count("\r")) + text.count("/")


def without_title(rows: Sequence[Line], could_be_row: Callable[[str], bool]) -> list[Line]:
    """`rows` less any title above the grid, and less the blank lines after it.

    A line of a title has a word in it, and `could_be_row` denies it. That test should be generous: a first
    row with a slip of the pen must stay, so that the parser reports it. If no line is left, all stay.
    """
    for start, (_, line) in enumerate(rows):
        if line and (not has_word(line) or could_be_row(line)):
            tabbed = _tabs_separate([text for _, text in rows[start:]])
            return _trimmed(rows[start:], " " if tabbed else None)
    return list(rows)


def table(rows: Sequence[Line]) -> list[Row] | None:
    """The fields of each line, or None unless semicolons, commas or tabs separate them.

    Fields are unquoted and stripped, and a blank line has none. Rows may differ in length.
    """
    separator = next((mark for mark in ";,\t" if any(mark in line for _, line in rows)), None)
    if separator is None and not any(line.startswith('"') for _, line in rows):
        return None
    return [(number, _fields(number, line, separator or ",")) for number, line in rows]


def frame(rows: Sequence[Line]) -> "Frame | None":
    """The fields of a grid that is printed as a list, ruled or drawn, below any title; otherwise None.

    >>> frame(lines("[[1, 0], [0, 2]]")).rows
    [(1, ['1', '0']), (1, ['0', '2'])]
    >>> frame(lines("| 1 |   |\\n|---|---|\\n|   | 2 |")).rows
    [(1, ['1', '']), (3, ['', '2'])]
    """
    if not rows or not is_framed(rows[-1][1]):
        return None
    from fastpoly._text import frames

    return frames.read(rows)


def is_framed(text: str) -> bool:
    """Whether the last line of `text` could end what `frame` reads."""
    return bool(re.search(_FRAME_END, text.rstrip()[-1000:].rpartition("\n")[2]))


def layers_of(rows: Sequence[Line]) -> list[list[Line]]:
    """The lines below each caption such as "layer 2". Captions on one line head layers side by side.

    It is empty unless `rows` start with a caption.
    """
    layers: list[list[Line]] = []
    starts: list[int] = []
    for number, line in rows:
        if line.lstrip()[:1] in "lL" and line and not re.sub(CAPTION, "", line).strip(" ,;\t"):
            starts = [caption.start() for caption in re.finditer(CAPTION, line)]
            starts[0] = 0
            layers += [[] for _ in starts]
        elif not layers:
            break
        else:
            for layer, start, stop in zip(layers[-len(starts) :], starts, [*starts[1:], None], strict=True):
                layer.append((number, line[start:stop].rstrip(" ")))
    for layer in layers:
        while layer and not layer[-1][1]:
            layer.pop()
    return layers


def as_bit(field: str) -> str:
    """`field`, but 0 or 1 where NumPy, pandas or a spreadsheet wrote that as 1.0, 1.000e+00 or 1E+00."""
    return field[0] if len(field) > 2 and re.fullmatch(_DECIMAL_BIT, field) else field


def check_empty_edges(grid: Sequence[Row], titled: bool) -> None:
    """For a table whose empty fields are cells: a spreadsheet's margin would look the same, so say so."""
    rows = [fields for _, fields in grid if fields]
    if titled and not any(rows[0]):
        raise InputError(
            f"line {grid[0][0]} is ambiguous, being either a gap below the title or a row of blanks: "
            "remove the title, or write a . for each blank"
        )
    edges = {
        "first row": rows[0],
        "last row": rows[-1],
        "first column": [fields[0] for fields in rows],
        "last column": [fields[-1] for fields in rows],
    }
    empty = " and ".join(name for name, fields in edges.items() if not any(fields))
    if empty:
        size = f"{len(rows)}x{max(map(len, rows))}"
        warn(f"the grid is read as {size}, with blanks in its empty {empty}")


def _decoded(data: bytes | bytearray) -> str:
    if data.startswith(_WORKBOOK_MARKS):
        raise InputError("this is a workbook or an archive, not text: save the sheet as CSV")
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)
    if encoding is None and 0 in data:  # in UTF-16, one byte of each ASCII character is 0
        encoding = "utf-16-le" if data[1::2].count(0) >= data[::2].count(0) else "utf-16-be"
        if data.count(0) < len(data) // 4:
            raise InputError("this is a binary file, not text")
    for candidate in [encoding] if encoding else ["utf-8", "cp1252", "latin-1"]:
        try:
            return data.decode(candidate)
        except UnicodeDecodeError as error:
            place = error.start
    raise InputError(f"this is not text, or it is damaged: byte {place:,} is not valid {encoding}")


def _blank_out_fence(raw: list[str]) -> None:
    """Text that was pasted from Markdown may still lie between two lines of backquotes."""
    filled = [index for index, line in enumerate(raw) if line.strip()]
    first, last = filled[0], filled[-1]
    if first < last and raw[first].lstrip().startswith("```") and raw[last].strip() == "```":
        raw[first] = raw[last] = ""


def _tabs_separate(raw: Sequence[str]) -> bool:
    """Whether tabs stand between cells, rather than being indentation or trailing space."""
    if any("\t" in line.strip() for line in raw):
        return True
    # With at most one value in a row, a sheet shows by rows of one length whose values do not line up.
    below_title = dropwhile(lambda line: "\t" not in line, raw)
    filled = [line for line in below_title if line.strip(" ")]
    indents = {len(line) - len(line.lstrip("\t")) for line in filled}
    return len({line.count("\t") for line in filled}) == 1 and len(indents) > 1


def _trimmed(rows: Sequence[Line], space: str | None) -> list[Line]:
    """`rows` less the blank ones at each end, and less the `space` with which all others start."""
    start = next((index for index, (_, line) in enumerate(rows) if line), len(rows))
    stop = len(rows)
    while stop > start and not rows[stop - 1][1]:
        stop -= 1
    kept = list(rows[start:stop])
    if not kept or not kept[0][1][0].isspace():
        return kept
    indents = [line[: len(line) - len(line.lstrip(space))] for _, line in kept if line]
    low, high = min(indents), max(indents)  # what these two share, all share
    indent = next((index for index, char in enumerate(low) if char != high[index]), len(low))
    return [(number, line[indent:]) for number, line in kept]


def has_word(line: str) -> bool:
    return any(first.isalpha() and second.isalpha() for first, second in pairwise(line))


def _fields(number: int, line: str, separator: str) -> list[str]:
    import csv

    try:
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise InputError(f"line {number}: cannot split {show(line)} into cells: {error}") from None
    return [field.strip() for field in fields]
