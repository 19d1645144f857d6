"""Exact cover given as a matrix of 0 and 1: a row is an option, and a column an item."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from fastpoly import _text
from fastpoly._checks import show, whole
from fastpoly._text.tokens import Alphabet, tokenize
from fastpoly.cover.encoding import ONCE, SECONDARY, Encoding, check_size, listed, make_model
from fastpoly.cover.model import pack
from fastpoly.errors import InputError

_ALPHABET = Alphabet(lambda cell: _text.as_bit(cell) in ("0", "1"), "0", empty_is_cell=True, has_names=True)


def encode_matrix(matrix: Any, secondary: Any) -> Encoding:
    if isinstance(matrix, str | bytes):
        matrix = read(matrix)[1]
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


def read(text: str | bytes) -> tuple[list[str], list[list[int]]]:
    """The names of the columns, if they have any, and the rows."""
    tokens = tokenize(text, _ALPHABET)
    rows = [(number, list(map(_text.as_bit, cells))) for number, cells in tokens.rows if any(cells)]
    if not rows:
        raise InputError("the matrix has no row")
    is_packed = all(len(cells) == 1 or (len(cells) == 2 and not cells[0].isdigit()) for _, cells in rows)
    if is_packed and len(rows[0][1][-1]) > 1:  # perhaps after a label
        rows = [(number, list(cells[-1])) for number, cells in rows]
    for number, cells in rows:
        if stray := next((cell for cell in cells if cell not in ("0", "1", "")), None):
            raise InputError(f"line {number}: a matrix holds only 0 and 1, not {show(stray)}")
        if len(cells) != len(rows[0][1]):
            raise InputError(
                f"line {number}: the matrix is ragged, with {len(cells)} entries here and {len(rows[0][1])} above"
            )
    names = list(tokens.headings) if len(set(tokens.headings)) == len(rows[0][1]) else []
    return names, [[int(cell == "1") for cell in cells] for _, cells in rows]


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
