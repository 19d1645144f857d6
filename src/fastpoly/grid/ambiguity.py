"""Refusing rows of text that can be read as two different grids."""

import re
from collections.abc import Sequence
from typing import Any

from fastpoly._checks import show
from fastpoly.errors import InputError

_DELIMITERS = "\t,;|"  # between two of these a field may be empty, unlike between spaces
_SEPARATOR = re.compile(rf"[\s{_DELIMITERS}]|^\d([-:/])\d")
_NUMBER = r"[-+]?(?:0|[1-9]\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?"
_IS_NUMBER = re.compile(rf"[ \t]*(?:{_NUMBER}|true|false)[ \t]*", re.IGNORECASE).fullmatch
_IS_VALUE = re.compile(rf"""(["']?)(?:.?|{_NUMBER}|0\d|true|false)\1""", re.IGNORECASE).fullmatch
_IS_WORD = re.compile(r"""(["']?)\w+\1""").fullmatch
_IS_WRITTEN_NUMBERS = re.compile(rb"[\s,;|]*\d[\d\s,;|.-]*").fullmatch


def separator_of(rows: Sequence[Any]) -> str | None:
    """What stands between the values, if the rows are strings such as "1 0 1" or "a,b,a"."""
    if not rows or not isinstance(rows[0], str) or not (first := _SEPARATOR.search(rows[0])):
        return None
    delimiter = next((mark for mark in _DELIMITERS if mark in rows[0]), first[1])
    counts: set[int] = set()
    values: set[str] = set()
    for row in rows:
        if not isinstance(row, str):
            return None
        bare = row.strip("[](){}|\r\n")
        fields = [field.strip(" []") for field in bare.split(delimiter)]
        counts.add(len(fields))
        if len(counts) > 1 or len(fields) < 2:
            return None
        # Between spaces, a word is more likely part of a drawing, as in "AAB CC".
        if not all(
            _IS_VALUE(new) or (delimiter and delimiter != "|" and _IS_WORD(new)) for new in {*fields} - values
        ):
            return None
        values.update(fields)
    if not any(value[-1:].isdigit() or len(value) > 1 for value in values):
        # Single marks are a drawing if they stand in no columns, or are all one sign, as in "# #".
        layouts = {re.sub(r"\S", "x", row.rstrip()) for row in rows}
        one_sign = len(values - {""}) < 2 and not "".join(values).isalpha()
        if one_sign or (delimiter is None and len(layouts) > 1):
            return None
    return delimiter or " "


def check_text(rows: Sequence[Any], axes: int, background: object) -> None:
    """A separator that is named as the `background` is known to be a cell."""
    if (separator := separator_of(rows)) and not (isinstance(background, str) and background == separator):
        split = "row.split()" if separator == " " else f"row.split({separator!r})"
        raise InputError(
            f"in the row {show(rows[0])}, {separator!r} may separate the cells, or be a cell itself: "
            f"give each row as {split} or as numbers for the first, or as list(row) for the second"
        )
    if axes == 3 and all(isinstance(row, str) and _IS_NUMBER(row) for row in rows):
        raise InputError(
            f"{show(rows[0])} may be one number in a flat grid, or a row of characters in a volume: "
            "convert the strings to numbers for the first, or give each as list(row) for the second"
        )


def check_bytes(rows: Sequence[Any]) -> None:
    if len(rows) and all(isinstance(row, bytes | bytearray) and _IS_WRITTEN_NUMBERS(row) for row in rows):
        raise InputError(
            f"the row {show(rows[0])} may be text, or the numbers of its bytes: "
            "give each row as row.decode() for the first, or as list(row) for the second"
        )
