"""The cells that a user means by a picture, a mask or a collection of tuples."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from fastpoly._checks import is_array, show, whole, within_limit
from fastpoly._log import warn
from fastpoly.errors import InputError
from fastpoly.shapes.forms import MAX_CELLS, Cell
from fastpoly.shapes.pictures import read_shape
from fastpoly.shapes.rows import could_be_cells


def read_cells(source: Any, what: str) -> list[Cell]:
    """Distinct cells, all of two numbers or all of three. `what` is "board" or "shape", for errors."""
    if isinstance(source, str | bytes):
        return read_shape(source)
    if hasattr(source, "__array__"):
        return _from_array(source, what)
    if not isinstance(source, Iterable):
        raise InputError(
            f"a {what} is a picture, a boolean array or a collection of cells, not {show(source)}"
        )
    members = list(islice(source, MAX_CELLS + 1))
    within_limit(len(members), MAX_CELLS, f"cells in a {what}")
    if all(isinstance(member, tuple) and not _starts_mask(member) for member in members):
        return checked_cells(members)
    if all(isinstance(member, str) for member in members):
        return read_shape("\n".join(members))
    if all(map(_is_row, members)):
        return _from_nested(members, what)
    raise InputError(
        f"cannot read the {what} {show(members)}: give cells as (row, col) tuples, rows of a mask as lists, "
        "or a size as fastpoly.rect(rows, cols)"
    )


def checked_cells(cells: list[Any]) -> list[Cell]:
    if set(map(len, cells)) not in ({2}, {3}, set()):
        odd = next(cell for cell in cells if len(cell) not in (2, 3) or len(cell) != len(cells[0]))
        raise InputError(f"cells are all (row, col) or all (layer, row, col), unlike {show(odd)}")
    if not set(map(type, chain.from_iterable(cells))) <= {int}:
        cells = [tuple(whole(n, f"a coordinate of the cell {show(cell)}") for n in cell) for cell in cells]
    return list(dict.fromkeys(cells))


def _is_boolean(value: object) -> bool:
    return type(value).__name__ in ("bool", "bool_")


def _starts_mask(row: tuple[Any, ...]) -> bool:
    return bool(row) and type(row[0]) is not int and (_is_boolean(row[0]) or isinstance(row[0], list | tuple))


def _from_array(source: Any, what: str) -> list[Cell]:
    import numpy as np

    if np.ma.is_masked(source):
        raise InputError(f"the array for a {what} has masked entries: fill them with True or False")
    mask = np.asarray(source)
    if mask.ndim not in (2, 3) or mask.dtype.kind not in "biuf":
        raise InputError(
            f"an array for a {what} holds booleans in 2 or 3 dimensions, not {mask.dtype} in {mask.ndim}"
        )
    within_limit(mask.size, 256 * MAX_CELLS, f"entries in the mask of a {what}")
    within_limit(int(np.count_nonzero(mask)), MAX_CELLS, f"cells in a {what}")
    places = np.nonzero(mask)
    cells: list[Cell] = list(zip(*(axis.tolist() for axis in places), strict=True))
    for wrong in np.flatnonzero(mask[places] != 1)[:1]:
        raise _not_a_mask(mask[cells[wrong]].item(), cells[wrong], what)
    if mask.dtype.kind in "iu" and mask.ndim == 2 and mask.shape[1] in (2, 3) and len(mask) <= 8:
        _remark_cells(mask.tolist(), transposed=not mask.flags.c_contiguous, what=what)
    return cells


def _remark_cells(rows: list[list[int]], transposed: bool, what: str) -> None:
    """Warn of a mask that could be a list of cells, as np.argwhere makes it or as np.array keeps it."""
    if could_be_cells(rows, transposed):
        warn(
            f"the array {show(rows)} is read as the mask of a {what}: if its rows are cells, give "
            "map(tuple, array); if it is a mask, make it boolean"
        )


def _from_nested(members: list[Sequence[Any]], what: str) -> list[Cell]:
    is_solid = any(len(member) and _is_row(member[0]) for member in members)
    layers = members if is_solid else [members]
    rows = [
        ((z, y) if is_solid else (y,), row) for z, layer in enumerate(layers) for y, row in enumerate(layer)
    ]
    for place, row in rows:
        if not _is_row(row) or len(row) != len(rows[0][1]):
            raise InputError(f"the mask of the {what} is ragged: row {place[-1]} is not as long as the first")
    if not is_solid and len(members[0]) in (2, 3) and not all(_is_boolean(v) for row in members for v in row):
        raise InputError(
            f"lists of {len(members[0])} numbers could be cells or rows of a mask: "
            "write cells as tuples, or a mask with True and False"
        )
    marked = sum(row.count(1) for _, row in rows if type(row) is list and {int, bool} >= set(map(type, row)))
    within_limit(marked, MAX_CELLS, f"cells in a {what}")
    cells = []
    for place, row in rows:
        for x, value in enumerate(row):
            if _is_row(value) or value not in (0, 1):
                raise _not_a_mask(value, (*place, x), what)
            if value:
                cells.append((*place, x))
        within_limit(len(cells), MAX_CELLS, f"cells in a {what}")
    return cells


def _is_row(value: Any) -> bool:
    return isinstance(value, list | tuple) or (is_array(value) and value.ndim > 0)


def _not_a_mask(value: object, place: Cell, what: str) -> InputError:
    return InputError(
        f"the mask of a {what} holds only 0 and 1, not {show(value)} at {place}; if these are cells, make them tuples"
    )
