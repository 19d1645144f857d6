"""Forms and turns, as _core/geometry.pxd defines them: sets of cells without a place, and ways to move them."""

from array import array
from collections.abc import Collection
from itertools import permutations
from typing import TypeAlias

from fastpoly._checks import within_limit
from fastpoly._core import geometry

Cell: TypeAlias = tuple[int, ...]
Form: TypeAlias = bytes
Turn: TypeAlias = int

MAX_CELLS = 1 << 20
MAX_EXTENT = 1 << 20
AXIS_BITS = 21

_AXES = list(permutations(range(3)))
_ODD = (1, 2, 5)  # the permutations that swap two axes

IDENTITY: Turn = 0
LEFT_RIGHT_MIRROR: Turn = 4
SPACE_TURNS = tuple(range(48))
SPACE_ROTATIONS = tuple(
    turn for turn in SPACE_TURNS if ((turn >> 3 in _ODD) + (turn & 7).bit_count()) % 2 == 0
)
PLANE_TURNS = tuple(turn for turn in range(16) if not turn & 1)
PLANE_ROTATIONS = tuple(turn for turn in PLANE_TURNS if turn in SPACE_ROTATIONS)


def source_axes(turn: Turn) -> tuple[int, ...]:
    """For each axis after the turn, the axis that it was before."""
    return _AXES[turn >> 3]


def all_turns(dimensions: int) -> tuple[Turn, ...]:
    return PLANE_TURNS if dimensions == 2 else SPACE_TURNS


def motions(dimensions: int, flip: bool | None, rotate: bool) -> tuple[Turn, ...]:
    """The group of turns that a piece may make. A real piece can turn over in 2-D, and not in 3-D."""
    flip = dimensions == 2 if flip is None else flip
    if not rotate:
        return (IDENTITY, LEFT_RIGHT_MIRROR) if flip else (IDENTITY,)
    if flip:
        return all_turns(dimensions)
    return PLANE_ROTATIONS if dimensions == 2 else SPACE_ROTATIONS


def orbit(form: Form, turns: Collection[Turn]) -> tuple[Form, ...]:
    """The distinct forms that the turns make, in an order that does not depend on which of them is given."""
    return tuple(sorted(set(geometry.turned(form, turns))))


def each_turned(forms: Collection[Form], turn: Turn) -> tuple[Form, ...]:
    """The forms after one turn, in the order that `orbit` gives."""
    return tuple(sorted(geometry.turned(form, [turn])[0] for form in forms))


def form_of(cells: Collection[Cell]) -> tuple[Form, Cell]:
    """The form of some distinct cells, and the corner of their bounding box."""
    if not cells:
        return b"", (0, 0)
    axes = list(zip(*cells, strict=True))
    corner = tuple(map(min, axes))
    within_limit(
        max(max(axis) - low for axis, low in zip(axes, corner, strict=True)) + 1, MAX_EXTENT, "cells across"
    )
    if len(corner) == 2:
        top, left = corner
        keys = [(row - top) << AXIS_BITS | (col - left) for row, col in cells]
    else:
        front, top, left = corner
        keys = [((z - front) << AXIS_BITS | (y - top)) << AXIS_BITS | (x - left) for z, y, x in cells]
    return array("q", sorted(keys)).tobytes(), corner


def cells_of(form: Form, corner: Cell) -> list[Cell]:
    """The cells of a form whose bounding box starts at `corner`, in reading order."""
    cells = geometry.coordinates(form, len(corner))
    if not any(corner):
        return cells
    if len(corner) == 2:
        return [(row + corner[0], col + corner[1]) for row, col in cells]
    return [(layer + corner[0], row + corner[1], col + corner[2]) for layer, row, col in cells]


def size_of(form: Form) -> int:
    return len(form) >> 3


def is_flat(form: Form) -> bool:
    return geometry.extents(form)[0] <= 1
