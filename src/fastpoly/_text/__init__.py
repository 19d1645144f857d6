"""Text as people save it, under every file format: from bytes to numbered lines.

A reader of a grid goes on to `tokens.tokenize`.
"""

import os
import re
from collections.abc import Sequence
from itertools import dropwhile
from typing import TypeAlias

from fastpoly._checks import show, within_limit
from fastpoly.errors import InputError

Line: TypeAlias = tuple[int, str]
"""A line's number in the file, from 1, and its text."""
Row: TypeAlias = tuple[int, Sequence[str]]
"""A line's number, and its cells. A blank line has none; with the number 0, it is the stated end of a layer."""

MAX_BYTES = 1 << 27
MAX_LINES = 1 << 23
# Patterns stay text until they are used, since compiling them would slow the import.
CAPTION = r"(?i:layer ?\d+:?)"
UNDECODED = r"[\udc80-\udcff\ufffd]"

# CR CR LF is a Windows line end that was converted twice, not a blank line.
_LOOKALIKES = {
    "\n": ["\r\r\n", "\r\n", "\r", "\u2028"],
    "": "\ufeff\u200b\ufe0f",  # a byte-order mark, a zero-width space, and the request for an emoji
    " ": "\xa0\u202f",  # no-break spaces
}
_FENCED = r"(?s)(\s*)```[^\n]*(\n.*\n|\n)[ \t]*```\s*"  # as text is pasted from Markdown
# What word processors make of dots and dashes: an ellipsis, a middle dot, an en dash and an em dash.
_RETYPED = str.maketrans({"\u2026": "...", "\xb7": ".", "\u2013": "-", "\u2014": "-", "\u3000": " "})
_RETYPED |= {code + 0xFEE0: chr(code) for code in range(0x21, 0x7F)}  # the full-width forms of ASCII
_FRAME_END = r"[\])}][,;]?$|[|\u2500-\u257f]|[-=]\+|\+[-=]|^ *[-=]{3,}$"
_DECIMAL_BIT = r"[01](\.0+)?([eE]\+00)?"
_BOOLEANS = {"false": "0", "true": "1"}
_FILE_NAME = r"([A-Z]:)?[\w ./\\~-]{0,255}\w\.(txt|csv|tsv|dlx|xmpuzzle)"


def decode(data: str | bytes) -> str:
    """`data` as a string. A byte that cannot be decoded stays, for `check_decoded` to refuse where it matters."""
    if isinstance(data, os.PathLike) or (isinstance(data, str) and re.fullmatch(_FILE_NAME, data)):
        raise InputError(
            f"{show(os.fspath(data))} looks like the name of a file: give its content, "
            "as from Path(name).read_bytes()"
        )
    if not isinstance(data, str | bytes | bytearray):
        raise InputError(f"expected text, as str or bytes, not {show(data)}")
    within_limit(len(data), MAX_BYTES, "bytes of text")
    if not isinstance(data, str):
        from json import detect_encoding

        try:
            data = data.decode(detect_encoding(data), "surrogateescape")
        except UnicodeDecodeError:
            raise InputError("this is a binary file, or it is damaged: save it as UTF-8 text") from None
    if "\0" in data:
        raise InputError("this is a binary file, with a NUL: save it as UTF-8 text, or save the sheet as CSV")
    return data


def check_decoded(number: int, text: str) -> None:
    """Refuse bytes that were not decoded. Titles and comments need no such check."""
    if not text.isascii() and re.search(UNDECODED, text):
        raise InputError(f"line {number} holds bytes that are not UTF-8: save the file as UTF-8")


def lines(text: str | bytes) -> list[Line]:
    """The numbered lines, less trailing space, common indentation and the blank lines around them.

    A blank line between others stays, as "". Tabs that separate a spreadsheet's cells stay too.

    >>> lines("\\n  ## \\r\\n\\r\\n   #\\n")
    [(2, '##'), (3, ''), (4, ' #')]
    """
    text = decode(text).removesuffix("\x1a")  # the end-of-file mark of DOS
    for new, olds in _LOOKALIKES.items():
        for old in olds:
            text = text.replace(old, new)
    within_limit(text.count("\n"), MAX_LINES, "lines of text")
    if "```" in text and (fenced := re.fullmatch(_FENCED, text)):
        text = fenced[1] + fenced[2]
    return trimmed(list(enumerate(text.split("\n"), 1)))


def trimmed(rows: Sequence[Line]) -> list[Line]:
    """`rows` less trailing space, common indentation and the blank ones at each end."""
    space = " " if _tabs_separate([line for _, line in rows]) else None
    kept = list(dropwhile(lambda row: not row[1], ((number, line.rstrip(space)) for number, line in rows)))
    while kept and not kept[-1][1]:
        kept.pop()
    if not kept or not kept[0][1][0].isspace():
        return kept
    indents = [line[: len(line) - len(line.lstrip(space))] for _, line in kept if line]
    indent = len(os.path.commonprefix(indents))  # noqa: RUF071
    return [(number, line[indent:]) for number, line in kept]


def as_typed(text: str) -> str:
    """A grid's `text`, with the ASCII marks that a word processor or an input method has replaced."""
    return text if text.isascii() else text.translate(_RETYPED)


def count_rows(text: str) -> int:
    """How many rows of a grid end in `text`, at a line end or a slash. Quick enough to test a limit."""
    return max(text.count("\n"), text.count("\r")) + text.count("/")


def table(rows: Sequence[Line]) -> list[Row] | None:
    """The fields of each line, or None unless semicolons, commas or tabs separate them.

    Fields are unquoted and stripped, and a blank line has none. Rows may differ in length.
    """
    separator = next((mark for mark in ";,\t" if any(mark in line for _, line in rows)), None)
    if separator is None and not any(line.startswith('"') for _, line in rows):
        return None
    return [(number, _fields(number, line, separator or ",")) for number, line in rows]


def is_framed(text: str) -> bool:
    """Whether the last line of `text` could end a list, a ruled table or a drawing."""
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
    """`field`, but 0 or 1 where a program or a spreadsheet wrote that as 1.0, 1.000e+00 or TRUE."""
    if len(field) > 2 and re.fullmatch(_DECIMAL_BIT, field):
        return field[0]
    return _BOOLEANS.get(field.lower(), field)


def ambiguous(number: int, readings: str, remedy: str) -> InputError:
    return InputError(f"line {number} is ambiguous, being either {readings}: {remedy}")


def _tabs_separate(raw: Sequence[str]) -> bool:
    """Whether tabs stand between cells, rather than being indentation or trailing space."""
    if "\t" not in "".join(raw):
        return False
    if any("\t" in line.strip() for line in raw):
        return True
    # With at most one value in a row, a sheet shows by rows of one length whose values do not line up.
    below_title = dropwhile(lambda line: "\t" not in line, raw)
    filled = [line for line in below_title if line.strip(" ")]
    indents = {len(line) - len(line.lstrip("\t")) for line in filled}
    return len({line.count("\t") for line in filled}) == 1 and len(indents) > 1


def _fields(number: int, line: str, separator: str) -> list[str]:
    import csv

    try:
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise InputError(f"line {number}: cannot split {show(line)} into cells: {error}") from None
    return [field.strip() for field in fields]
