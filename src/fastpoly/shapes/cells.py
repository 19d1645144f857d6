"""The cells that a user means by a picture, a mask or a collection of tuples."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice
from typing import Any

from fastpoly._checks import is_array, show, whole, within_limit
from fastpoly.errors import InputError
from fastpoly.shapes import pictures
from fastpoly.shapes.connectivity import could_be_cells, is_connected, is_mask, starts_at_zero
from fastpoly.shapes.forms import MAX_CELLS, Cell
from fastpoly.shapes.lattice import SQUARE, Lattice
from fastpoly.shapes.layout import Layout, layout_from, with_colors


def read_source(source: Any, lattice: Lattice, what: str) -> tuple[Layout, list[Cell]]:
    """The cells that a user means, and the optional ones. `what` is "board", "shape" or "set of cells"."""
    if isinstance(source, Iterable) and not isinstance(source, str | bytes | Collection):
        source = list(islice(source, MAX_CELLS + 1))
        what = what if source and not isinstance(source[0], tuple) else "set of cells"
    if isinstance(source, list | tuple) and source and all(isinstance(row, str) for row in source):
        source = "\n".join(source)
    if not isinstance(source, str | bytes):
        return layout_from(_read_cells(source, what, lattice), lattice), []
    if lattice is SQUARE and pictures.is_clean(source, what == "board"):
        return layout_from(pictures.read_clean(source), lattice), []
    from fastpoly.shapes.sketches import read_sketch

    cells, colors, optional = read_sketch(source, lattice, what)
    layout = layout_from(cells, lattice)
    return with_colors(layout, colors, what) if colors else layout, optional


def _read_cells(source: Any, what: str, lattice: Lattice) -> list[Cell]:
    """Distinct cells, all of two numbers or all of three."""
    if hasattr(source, "__array__"):
        return _from_array(source, what)
    if not isinstance(source, Iterable):
        raise InputError(
            f"a {what} is a picture, a boolean array or a collection of cells, not {show(source)}"
        )
    members = list(islice(source, MAX_CELLS + 1))
    within_limit(len(members), MAX_CELLS, f"cells in a {what}")
    if all(isinstance(member, tuple) and not _starts_mask(member) for member in members):
        cells, is_whole = checked_cells(members), what in ("board", "shape") and lattice is SQUARE
        if is_whole and isinstance(source, list | tuple) and _could_be_mask(source, cells, what):
            raise _ambiguous(source, "cells as a set of tuples")
        return cells
    if all(map(_is_row, members)):
        are_axes = len(members) in (2, 3) and all(is_array(axis) and axis.ndim == 1 for axis in members)
        are_axes = are_axes and members[0].dtype.kind == "i"
        if are_axes and could_be_cells(list(zip(*members, strict=False)), True):
            raise _ambiguous(source, "cells as zip(*arrays)")  # as np.nonzero gives them
        return _from_nested(members, what)
    raise InputError(
        f"cannot read the {what} {show(members)}: give cells as (row, col) tuples, rows of a mask as lists, "
        "or a size as fastpoly.rect(rows, cols)"
    )


def _could_be_mask(given: Sequence[Cell], cells: list[Cell], what: str) -> bool:
    """Whether tuples of 0 and 1 are a shape as a mask, and odd as cells.

    A list is how programs and pickles give cells, so it is odd only if it repeats one, or is a shape in parts.
    """
    if len(given) < 2 or not set(chain(*cells)) <= {0, 1} or not is_mask(given):
        return False
    has_origin, repeats = not all(map(any, cells)), len(cells) < len(given)
    if isinstance(given, list):
        is_scattered = what == "shape" and not (is_connected(cells) or starts_at_zero(cells))
        return not has_origin and (repeats or is_scattered)
    is_usual = has_origin or (starts_at_zero(cells) and list(given) == sorted(cells))
    return repeats or not (is_usual and is_connected(cells))


def _ambiguous(rows: object, remedy: str) -> InputError:
    return InputError(
        f"{show(rows)} is ambiguous, and could be cells or rows of a mask: give {remedy}, or a mask of True and False"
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
    if len(row) > 3:
        return all(type(value) is int and 0 <= value <= 1 for value in row) or type(row[0]) is not int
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
    is_narrow = mask.dtype.kind != "b" and mask.shape[1:] in ((2,), (3,)) and 0 < len(mask) <= 8
    if is_narrow and could_be_cells(list(map(tuple, mask.astype(int).tolist())), not mask.flags.c_contiguous):
        raise _ambiguous(mask.tolist(), "cells as map(tuple, array)")
    return cells


def _from_nested(members: list[Sequence[Any]], what: str) -> list[Cell]:
    is_solid = any(len(member) and _is_row(member[0]) for member in members)
    layers = members if is_solid else [members]
    rows = [
        ((z, y) if is_solid else (y,), row) for z, layer in enumerate(layers) for y, row in enumerate(layer)
    ]
    for place, row in rows:
        if not _is_row(row) or len(row) != len(rows[0][1]):
            raise InputError(f"the mask of the {what} is ragged: row {place[-1]} is not as long as the first")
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
    if not is_solid and len(members[0]) in (2, 3) and not all(_is_boolean(v) for row in members for v in row):
        raise _ambiguous(members, "cells as tuples")
    return cells


def _is_row(value: Any) -> bool:
    return isinstance(value, list | tuple) or (is_array(value) and value.ndim > 0)


def _not_a_mask(value: object, place: Cell, what: str) -> InputError:
    return InputError(
        f"the mask of a {what} holds only 0 and 1, not {show(value)} at {place}; if these are cells, make them tuples"
    )
