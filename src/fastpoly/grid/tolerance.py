"""A flood's tolerance, turned into the exact range of stored values that it admits."""

from __future__ import annotations

import math
import struct
import sys
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from fastpoly._checks import show, whole
from fastpoly.errors import InputError
from fastpoly.grid.reading import ListGrid, cell_at

if TYPE_CHECKING:
    from numpy.typing import NDArray

Bound: TypeAlias = Fraction | float  # a float only if it is infinite
# The least key, the greatest, and whether the cells are floats. The key of an integer is itself. That of a float
# is its rank among all floats of its width: 0 for 0.0, and -1 for -0.0.
KeyRange: TypeAlias = tuple[int, int, bool]

# By width: the code for `struct`, and the greatest finite value.
_FLOATS = {2: ("<e", 65504.0), 4: ("<f", (2 - 2**-23) * 2.0**127), 8: ("<d", sys.float_info.max)}


def _exact(value: Any) -> Bound | None:
    """None if it is no real number; NaN stays a float."""
    try:
        if hasattr(value, "as_integer_ratio"):
            return Fraction(*value.as_integer_ratio())
        return Fraction(whole(value, "a value"))
    except InputError:
        return None
    except (OverflowError, ValueError):
        return float(value)


def _bounds(value: object, cell: tuple[int, ...], tolerance: object) -> tuple[Bound, Bound]:
    middle, radius = _exact(value), _exact(tolerance)
    if radius is None or not radius >= 0:
        raise InputError(f"tolerance must be a number, 0 or more, not {show(tolerance)}")
    if not isinstance(middle, Fraction):
        raise InputError(f"the value of the start {cell} must be a finite number, not {show(value)}")
    return (middle - radius, middle + radius) if isinstance(radius, Fraction) else (-radius, radius)


def _float_below(bound: Bound, width: int) -> tuple[int, float]:
    """The key and the value of the greatest finite float that is at most `bound`."""
    code, greatest = _FLOATS[width]
    magnitude = (1 << 8 * width - 1) - 1
    nearest = struct.pack(code, float(min(bound, greatest)))
    bits = int.from_bytes(nearest, "little", signed=True)
    key = (bits if bits >= 0 else bits ^ magnitude) - (struct.unpack(code, nearest)[0] > bound)
    bits = key if key >= 0 else key ^ magnitude
    return key, struct.unpack(code, bits.to_bytes(width, "little", signed=True))[0]


def key_range(cells: NDArray[Any], start: tuple[int, ...], tolerance: object) -> KeyRange:
    """The keys of the values within `tolerance` of that at `start`."""
    low, high = _bounds(cells[start].item(), start, tolerance)
    width, kind = cells.itemsize, cells.dtype.kind
    if kind == "f":
        return ~_float_below(-low, width)[0], _float_below(high, width)[0], True
    if kind == "b":  # a true cell may be any byte but 0
        return int(low > 0), 255 if high >= 1 else 0, False
    least = -(1 << 8 * width - 1) if kind == "i" else 0
    return math.ceil(max(low, least)), math.floor(min(high, least + (1 << 8 * width) - 1)), False


def mask_within(cells: ListGrid, start: tuple[int, ...], tolerance: object) -> memoryview:
    """A byte for each cell: whether its value is within `tolerance` of that at `start`."""
    row = start[0] if len(start) == 2 else start[0] * cells.shape[1] + start[1]
    low, high = _bounds(cells.rows[row][start[-1]], start, tolerance)
    # Python's own numbers are compared with bounds of their own type, which is far quicker than with a Fraction.
    widest = sys.float_info.max
    least_float, most_float = -_float_below(max(-low, -widest), 8)[1], _float_below(max(high, -widest), 8)[1]
    if low > widest or high < -widest:
        least_float, most_float = 1, 0
    least_int, most_int = (low, high) if isinstance(low, float) else (math.ceil(low), math.floor(high))
    mask = bytearray()
    for values in cells.rows:
        for value in values:
            if type(value) is float:
                mask.append(least_float <= value <= most_float)
            elif type(value) is int:
                mask.append(least_int <= value <= most_int)
            elif (number := _exact(value)) is None:
                cell = cell_at(len(mask), cells.shape)
                raise InputError(f"the value of cell {cell} must be a number, not {show(value)}")
            else:
                mask.append(isinstance(number, Fraction) and low <= number <= high)
    return memoryview(mask).cast("B", cells.shape)
