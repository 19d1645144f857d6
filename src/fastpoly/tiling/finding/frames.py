"""Boxes of cells on the square lattice."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple, TypeAlias

from fastpoly.shapes import Board, geometry, layout_of
from fastpoly.shapes.forms import Cell, Form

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
