"""Checking the arguments that go with a grid, and putting them as the kernels take them."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from fastpoly._checks import show, whole
from fastpoly.errors import InputError
from fastpoly.grid.reading import Table, TextGrid, code_points

if TYPE_CHECKING:
    from numpy.typing import NDArray

Wrap: TypeAlias = Sequence[int] | int

_AXES = ("layer", "row", "column")
# By the number of axes and the connectivity: how many axes besides the first a step may change.
_SLANTS = {2: {4: 0, 8: 1}, 3: {4: 0, 6: 0, 18: 1, 26: 2}}


class Unnamed(NamedTuple):
    """What was the second and last positional argument, where other libraries take a connectivity."""

    value: object


def read_cell(cell: object, what: str, axes: int = 2) -> tuple[int, ...]:
    form = "a (row, col) pair" if axes == 2 else "a (layer, row, col) triple"
    if isinstance(cell, set | frozenset | dict):
        raise InputError(f"{what} must be {form}, not the unordered {show(cell)}")
    try:
        numbers = tuple(islice(cell, axes + 1))  # type: ignore[call-overload]
    except TypeError:
        numbers = ()
    if len(numbers) != axes:
        raise InputError(f"{what} must be {form}, not {show(cell)}")
    return tuple(
        number if type(number) is int else whole(number, f"the {axis} of {what}")
        for number, axis in zip(numbers, _AXES[-axes:], strict=True)
    )


def read_start(start: object, shape: tuple[int, ...]) -> tuple[int, ...]:
    cell = read_cell(start, "the start", len(shape))
    for index, side in zip(cell, shape, strict=True):
        if not 0 <= index < side:
            size = "x".join(map(str, shape))
            raise InputError(f"the start ({', '.join(map(show, cell))}) is outside the {size} grid")
    return cell


def read_slant(connectivity: object, axes: int = 2) -> int:
    slant = _SLANTS[axes].get(whole(connectivity, "connectivity"))
    if slant is None:
        choices = "4 or 8" if axes == 2 else "6 (or 4), 18 or 26 in a volume"
        raise InputError(f"connectivity must be {choices}, not {show(connectivity)}")
    return slant


def read_wrap(wrap: object, axes: int) -> set[int]:
    """The axes whose ends are joined."""
    if _is_boolean(wrap):
        return set(range(axes) if wrap else ())
    joined = set()
    for axis in wrap if isinstance(wrap, Iterable) else () if wrap is None else (wrap,):
        if _is_boolean(axis) or not -axes <= (number := whole(axis, "an axis in wrap")) < axes:
            raise InputError(f"wrap must be axes from 0 to {axes - 1}, such as (0, 1), not {show(wrap)}")
        joined.add(number % axes)
    return joined


def _is_boolean(value: object) -> bool:
    numpy = sys.modules.get("numpy")
    return isinstance(value, bool) or (numpy is not None and isinstance(value, numpy.bool_))


def read_background(background: object, cells: NDArray[Any] | Table | TextGrid) -> bytes | None:
    """The bytes of a cell that is background; None if no cell of this grid can be."""
    if background is None:
        return None
    if isinstance(background, Unnamed):
        background = whole(background.value, "the second argument is the background, not a connectivity, and")
        _refuse_if_connectivity(background, cells)
    if isinstance(cells, TextGrid):
        return _as_character(background, cells)
    number = whole(background, "background")
    if isinstance(cells, Table):
        stored = cells.stored(number)
        return None if stored is None else stored.to_bytes(8, sys.byteorder, signed=True)
    return _as_element(number, cells)


def _refuse_if_connectivity(number: int, cells: NDArray[Any] | Table | TextGrid) -> None:
    choices = _SLANTS[len(cells.shape)]
    is_mask = not isinstance(cells, Table | TextGrid) and cells.dtype.kind == "b"
    if number in choices or (is_mask and number not in (0, 1)):
        connectivity = number if number in choices else max(choices)
        background = repr(str(number)) if isinstance(cells, TextGrid) else show(number)
        raise InputError(
            f"the second argument, {show(number)}, may be a connectivity or the background: "
            f"name it, as connectivity={connectivity} or background={background}"
        )


def _as_character(background: object, text: TextGrid) -> bytes | None:
    if isinstance(background, str) and len(background) == 1:
        return code_points(background)
    if isinstance(background, str) or whole(background, "background") != 0:
        raise InputError(f"the grid is text, so background must be one character, not {show(background)}")
    if "0" in text.characters:
        raise InputError(
            "the grid is text, so '0' may be the background, or a character like any other: "
            "pass background='0' for the first, or background=None for the second"
        )
    return None


def _as_element(number: int, cells: NDArray[Any]) -> bytes | None:
    import numpy as np

    if number == 0:
        return bytes(cells.itemsize)
    if cells.dtype.kind == "b":
        fits = number == 1
    elif cells.dtype.kind == "f":
        fits = abs(number) <= int(np.finfo(cells.dtype).max)
    else:
        fits = np.iinfo(cells.dtype).min <= number <= np.iinfo(cells.dtype).max
    if not fits:
        return None
    cell = np.array([number], cells.dtype)
    return cell.tobytes() if int(cell[0]) == number else None
