"""Forms and motions, as geometry.pxd defines them: sets of cells without a place, and ways to move them."""

from array import array
from collections.abc import Callable, Collection
from itertools import permutations
from typing import TypeAlias

from fastpoly._checks import within_limit
from fastpoly.shapes import geometry

Cell: TypeAlias = tuple[int, ...]
Form: TypeAlias = bytes
Motion: TypeAlias = int

MAX_CELLS = 1 << 20
MAX_EXTENT = 1 << 20
AXIS_BITS = 21

_AXES = list(permutations(range(3)))
_ODD = (1, 2, 5)  # the permutations that swap two axes

IDENTITY: Motion = 0
LEFT_RIGHT_MIRROR: Motion = 4
SPACE_MOTIONS = tuple(range(48))
SPACE_ROTATIONS = tuple(
    motion for motion in SPACE_MOTIONS if ((motion >> 3 in _ODD) + (motion & 7).bit_count()) % 2 == 0
)
PLANE_MOTIONS = tuple(motion for motion in range(16) if not motion & 1)
PLANE_ROTATIONS = tuple(motion for motion in PLANE_MOTIONS if motion in SPACE_ROTATIONS)


def source_axes(motion: Motion) -> tuple[int, ...]:
    """For each axis after the motion, the axis that it was before."""
    return _AXES[motion >> 3]


def cube_map(motion: Motion) -> Callable[[int, int, int], Cell]:
    """The motion as a function of (layer, row, col)."""
    signed = [(source, -1 if motion >> axis & 1 else 1) for axis, source in enumerate(source_axes(motion))]
    return lambda *cell: tuple(sign * cell[source] for source, sign in signed)


def all_motions(dimensions: int) -> tuple[Motion, ...]:
    return PLANE_MOTIONS if dimensions == 2 else SPACE_MOTIONS


def motions(dimensions: int, flip: bool | None, rotate: bool) -> tuple[Motion, ...]:
    """The group of motions that a piece may make. By default one that rotates also turns over, but only in 2-D."""
    flip = dimensions == 2 and rotate if flip is None else flip
    if not rotate:
        return (IDENTITY, LEFT_RIGHT_MIRROR) if flip else (IDENTITY,)
    if flip:
        return all_motions(dimensions)
    return PLANE_ROTATIONS if dimensions == 2 else SPACE_ROTATIONS


def form_of(cells: Collection[Cell], phases: int = 1) -> tuple[Form, Cell]:
    """The form of some distinct cells, and the corner of their bounding box, moved left to phase 0."""
    if not cells:
        return b"", (0, 0)
    axes = list(zip(*cells, strict=True))
    corner = tuple(map(min, axes))
    if phases > 1:
        corner = (*corner[:-1], corner[-1] - sum(corner[-2:]) % phases)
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


def is_coplanar(form: Form) -> bool:
    """Whether the cells lie in one plane, however it slopes."""
    (z0, y0, x0), *others = geometry.coordinates(form, 3)
    arrows = [(z - z0, y - y0, x - x0) for z, y, x in others]
    for z, y, x in arrows:
        a, b, c = arrows[0]
        normal = b * x - c * y, c * z - a * x, a * y - b * z
        if any(normal):
            return not any(normal[0] * z + normal[1] * y + normal[2] * x for z, y, x in arrows)
    return True
