"""Exact cover given as a matrix of 0 and 1: a row is an option, and a column an item."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from fastpoly import _text
from fastpoly._checks import show, whole
from fastpoly.cover.encoding import ONCE, SECONDARY, Encoding, check_size, listed, make_model
from fastpoly.cover.model import pack
from fastpoly.errors import InputError

_BITS = re.compile(r'[01.eE+ ,;\t"]+')
_LAST_ROW = re.compile(rf"([^ ,;\t]+[ ,;\t])?{_BITS.pattern}")  # it may start with a label


def encode_matrix(matrix: Any, secondary: Any) -> Encoding:
    if isinstance(matrix, str | bytes):
        if (found := read(matrix)) is None:
            raise InputError(f"{show(matrix)} is no matrix: its rows must hold only 0 and 1")
        matrix = found[1]
    if hasattr(matrix, "tocsr"):
        rows, cols, start, item = _from_sparse(matrix)
    elif hasattr(matrix, "__array__"):
        rows, cols, start, item = _from_array(matrix)
    else:
        rows, cols, start, item = _from_lists(matrix)
    bounds = [ONCE] * cols
    for column in listed(secondary, "secondary columns"):
        if type(column).__name__.startswith("bool"):
            raise InputError("secondary must list the numbers of columns, not True or False for each")
        number = whole(column, "a secondary column", 0)
        if number >= cols:
            raise InputError(f"the secondary column {show(number)} is not one of the matrix's {cols}")
        bounds[number] = SECONDARY
    return Encoding(make_model(bounds, start, item), range(rows), range(cols), bounds)


def read(text: str | bytes) -> tuple[list[str], list[list[int]]] | None:
    """The names of the columns, if they have any, and the rows. It is None for another kind of text."""
    lines = [line for line in _text.lines(_text.as_typed(_text.decode(text))) if line[1]]
    if not lines or not (_LAST_ROW.fullmatch(lines[-1][1]) or _text.is_framed(lines[-1][1])):
        return None
    if (frame := _text.frame(lines)) is not None:
        rows = frame.rows
    else:
        start = next((index for index, (_, line) in enumerate(lines) if _could_be_row(line)), len(lines))
        rows = _split(lines[start:])
        above = _split(lines[max(0, start - 1) : start])
        if rows and above and " " not in "".join(heads := above[0][1]):
            is_printed = lines[start - 1][1].startswith(" ") and len(heads) + 1 == len(rows[0][1])
            heads = (
                ["", *heads] if is_printed else heads
            )  # as pandas prints a table, with nothing over its index
            rows = [(above[0][0], heads), *rows] if len(heads) == len(rows[0][1]) > 1 else rows
    rows = [(number, list(map(_text.as_bit, fields))) for number, fields in rows if any(fields)]
    if any("0" in fields for _, fields in rows) and not any(fields[-1] for _, fields in rows):
        rows = [(number, fields[:-1]) for number, fields in rows]  # each line ends in a separator
    names, rows = _without_headings(rows)
    strays = [(number, field) for number, fields in rows for field in fields if field not in ("0", "1", "")]
    if (
        strays
        and len({len(fields) for _, fields in rows}) == 1
        and 2 * len(strays) < len(rows) * len(rows[0][1])
    ):
        raise InputError(f"line {strays[0][0]}: a matrix holds only 0 and 1, not {show(strays[0][1])}")
    if strays or not rows:
        return None
    for number, fields in rows:
        if len(fields) != len(rows[0][1]):
            raise InputError(
                f"line {number}: the matrix is ragged, with {len(fields)} entries here and {len(rows[0][1])} above"
            )
    names = names if len(set(names)) == len(rows[0][1]) else []
    return names, [[int(field == "1") for field in fields] for _, fields in rows]


def _without_headings(rows: list[_text.Row]) -> tuple[list[str], list[_text.Row]]:
    """The names above the columns, and the rows below them, less any labels on their left."""
    if not rows:
        return [], []
    top = rows[0][1]
    counts_up = len(top) > 2 and top == ["", *map(str, range(len(top) - 1))]
    is_index = counts_up and [fields[0] for _, fields in rows[1:]] == list(map(str, range(len(rows) - 1)))
    if not is_index and not {"0", "1"}.isdisjoint(top):
        return [], rows
    if len(top) == 1 or (top[0] and not {"0", "1", ""}.isdisjoint(fields[0] for _, fields in rows[1:])):
        return top, rows[1:]
    return top[1:], [(number, fields[1:]) for number, fields in rows[1:]]


def _could_be_row(line: str) -> bool:
    """A row with a slip of the pen must not pass for a title."""
    words = re.split(r'[ ,;\t"]+', line)
    return bool(_BITS.fullmatch(line)) or sum(_text.as_bit(word) in ("0", "1") for word in words) > 1


def _split(lines: list[_text.Line]) -> list[_text.Row]:
    words = _text.table(lines) or [(number, line.split()) for number, line in lines]
    if all(len(fields) == 1 and not fields[0].strip("01") for _, fields in words):
        return [(number, list(fields[0])) for number, fields in words]
    return words


def _bad_entry(row: int, col: int, value: object) -> InputError:
    return InputError(f"the matrix holds {show(value)} at row {row}, column {col}: an entry must be 0 or 1")


def _shape(matrix: Any) -> tuple[int, int]:
    if len(matrix.shape) != 2:
        raise InputError(f"the matrix must have 2 dimensions, not {len(matrix.shape)}")
    check_size(matrix.shape[0], matrix.shape[1], 0)
    return matrix.shape[0], matrix.shape[1]


def _from_sparse(matrix: Any) -> tuple[int, int, bytes, bytes]:
    rows, cols = _shape(matrix)
    check_size(rows, cols, matrix.nnz)
    compact = matrix.tocsr(copy=True)
    compact.sum_duplicates()
    compact.eliminate_zeros()
    wrong = (compact.data != 1).nonzero()[0]
    if len(wrong):
        row = compact.indptr.searchsorted(wrong[0], side="right") - 1
        raise _bad_entry(row, compact.indices[wrong[0]], compact.data[wrong[0]].item())
    return rows, cols, compact.indptr.astype("intc").tobytes(), compact.indices.astype("intc").tobytes()


def _from_array(matrix: Any) -> tuple[int, int, bytes, bytes]:
    import numpy as np

    if np.ma.is_masked(matrix):
        raise InputError("the matrix has masked entries: fill them with 0 or 1")
    dense = np.asarray(matrix)
    rows, cols = _shape(dense)
    if dense.dtype.kind not in "biufc":
        return _from_lists(dense.tolist())
    check_size(rows, cols, int(np.count_nonzero(dense)))
    row, col = np.nonzero(dense)
    wrong = np.flatnonzero(dense[row, col] != 1)
    if len(wrong):
        at = int(row[wrong[0]]), int(col[wrong[0]])
        raise _bad_entry(*at, dense[at].item())
    start = np.searchsorted(row, np.arange(rows + 1))
    return rows, cols, start.astype(np.intc).tobytes(), col.astype(np.intc).tobytes()


def _from_lists(matrix: Any) -> tuple[int, int, bytes, bytes]:
    rows: list[Sequence[Any]] = [
        row if isinstance(row, list | tuple) else listed(row, f"row {index} of the matrix")
        for index, row in enumerate(listed(matrix, "the rows of a matrix"))
    ]
    cols = len(rows[0]) if rows else 0
    options = []
    for index, row in enumerate(rows):
        if len(row) != cols:
            raise InputError(
                f"the matrix is ragged: row {index} has {len(row)} entries, and row 0 has {cols}"
            )
        try:
            options.append([col for col, value in enumerate(row) if value != 0])
        except ValueError:  # an array has no one truth value
            raise InputError(f"row {index} of the matrix holds arrays, not numbers") from None
        for col in options[-1]:
            if row[col] != 1:
                raise _bad_entry(index, col, row[col])
    check_size(len(rows), cols, sum(map(len, options)))
    start = pack(accumulate(map(len, options), initial=0))
    return len(rows), cols, start, pack(col for option in options for col in option)
