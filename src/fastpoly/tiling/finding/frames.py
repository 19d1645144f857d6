"""Boxes of cells on the square lattice."""

import math
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple, TypeAlias

from fastpoly.shapes import Board, geometry, layout_of
from fastpoly.shapes.forms import MAX_EXTENT, Cell, Form

_SAMPLED_CELLS = 4_096

Sides: TypeAlias = tuple[int, ...]


class Frame(NamedTuple):
    corner: Cell
    sides: Sides

    @property
    def size(self) -> int:
        return math.prod(self.sides)

    def cells(self) -> Iterator[Cell]:
        return product(*(range(low, low + side) for low, side in zip(self.corner, self.sides, strict=True)))

    def cut(self, axis: int, length: int) -> tuple["Frame", "Frame"]:
        return (
            Frame(self.corner, replaced(self.sides, axis, length)),
            Frame(
                replaced(self.corner, axis, self.corner[axis] + length),
                replaced(self.sides, axis, self.sides[axis] - length),
            ),
        )


def replaced(numbers: tuple[int, ...], axis: int, number: int) -> tuple[int, ...]:
    return (*numbers[:axis], number, *numbers[axis + 1 :])


def sides_of(form: Form, dimensions: int) -> Sides:
    return geometry.extents(form)[-dimensions:]


def frame_of(board: Board) -> Frame:
    layout = layout_of(board)
    return Frame(layout.corner, sides_of(layout.form, layout.dimensions))


def runs_per_row(form: Form) -> float:
    """The mean number of unbroken runs of cells in a row, from the first few thousand."""
    keys = memoryview(form).cast("q")[:_SAMPLED_CELLS]
    gaps = [after - before for before, after in pairwise(keys) if after - before > 1]
    return (1 + len(gaps)) / (1 + sum(gap > MAX_EXTENT for gap in gaps))
