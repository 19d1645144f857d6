"""The directions in which the pieces of each lattice can slide.

A cell that slides along an axis sweeps one or two *lanes*, and meets exactly the cells that share a lane with it.
A triangle's lane is its strip. A hexagon is wider than the step between two rows, and so lies in two lanes.
"""

from typing import NamedTuple

from fastpoly.errors import InputError
from fastpoly.shapes import Board, layout_of
from fastpoly.shapes.forms import Cell

_LAYERS, _ROWS, _COLS = (1, 0, 0), (0, 1, 0), (0, 0, 1)


class Axis(NamedTuple):
    """All but `step` are linear forms in (layer, row, col)."""

    step: Cell  # the least shift that keeps the lattice
    along: Cell  # the position in a lane
    first: Cell  # with `second`, it names the lane
    second: Cell
    divisor: int = 1  # of `second`, rounding down
    lanes: int = 1  # a cell also lies in the next lane, if 2


_UPWARDS = Axis((-1, 0, 0), (-1, 0, 0), _ROWS, _COLS)
_AXES = {
    "square": (_UPWARDS, Axis(_ROWS, _ROWS, _LAYERS, _COLS), Axis(_COLS, _COLS, _LAYERS, _ROWS)),
    "triangle": (
        _UPWARDS,
        Axis((0, 0, 2), _COLS, _LAYERS, _ROWS),
        Axis((0, 1, 1), (0, 1, 1), _LAYERS, (0, 1, -1), divisor=2),
        Axis((0, 1, -1), (0, 1, -1), _LAYERS, (0, 1, 1), divisor=2),
    ),
    "hex": (
        _UPWARDS,
        # Towards a side,
        Axis(_COLS, (0, 1, 2), _LAYERS, _ROWS, lanes=2),
        Axis(_ROWS, (0, 2, 1), _LAYERS, _COLS, lanes=2),
        Axis((0, 1, -1), (0, 1, -1), _LAYERS, (0, 1, 1), lanes=2),
        # and towards a corner.
        Axis((0, 2, -1), _ROWS, _LAYERS, (0, 1, 2), lanes=2),
        Axis((0, -1, 2), _COLS, _LAYERS, (0, 2, 1), lanes=2),
        Axis((0, 1, 1), (0, 1, 1), _LAYERS, (0, 1, -1), lanes=2),
    ),
}


def axes_of(board: Board) -> tuple[Axis, ...]:
    """The axes of the board's lattice. A board that cannot be analysed is refused."""
    if (name := layout_of(board).lattice.name) not in _AXES:
        raise InputError(f"pieces on the {name} lattice cannot be taken apart: only cubes and prisms slide")
    if board.wrap:
        raise InputError("a tiling of a board that wraps cannot be taken apart: there is no way out")
    return _AXES[name]


def dot(form: Cell, cell: Cell) -> int:
    """A cell of two coordinates is in layer 0."""
    return sum(a * b for a, b in zip(form[::-1], cell[::-1], strict=False))
