"""The order in which a count fills the cells, and how its work is spread over them."""

from itertools import accumulate
from typing import TypeAlias

Move: TypeAlias = tuple[int, int, int, int]
"""A cell's column, and the touched, retired and symmetric slots of the kernels' `Move`."""


def usual_order(rows: int, cols: int) -> int:
    """A square goes by diagonals, which keeps its frontier short, and an oblong by rows."""
    return 0 if rows == cols else rows


def plan_moves(rows: int, cols: int, whole_rows: int) -> list[Move]:
    """First `whole_rows` rows, and then the rest diagonal by diagonal, each from its top end.

    What is left to fill is symmetric after each whole row, and after each diagonal of a square that has no others.
    """
    across = [[(row, col) for col in range(cols)] for row in range(whole_rows)]
    diagonals = [
        [(row, k - row) for row in range(max(whole_rows, k - cols + 1), min(rows, k + 1))]
        for k in range(whole_rows, rows + cols - 1 if whole_rows < rows else 0)
    ]
    moves = []
    for number, line in enumerate(across + diagonals):
        symmetric = len(line) > 1 and (number < whole_rows or (rows, whole_rows) == (cols, 0))
        slots = sum(1 << col for _, col in line) if symmetric else 0
        for row, col in line:
            above, left = 1 << col if row else 0, 1 << col >> 1
            retired = above | left if row == rows - 1 else above
            moves.append((col, above | left, retired, slots if (row, col) == line[-1] else 0))
    return moves


def done_before(moves: list[Move], largest: int) -> list[float]:
    """The estimated fraction of the work before each cell, and then 1.

    The frontiers grow as a power of the cells filled, a higher one the more are exposed, until the largest
    candidate bounds the sizes of parts. They die out near the end. The exponents match the steps of ten counts,
    from 2x24 to 6x6, to within a fifth of the whole.
    """
    costs, exposed = [], 0
    for filled, (col, _, retired, _) in enumerate(moves):
        growth = (1 + min(filled, 3 * largest)) ** (4 + 0.3 * exposed.bit_count())
        costs.append(growth * min(1, (len(moves) - filled) / (0.15 * largest)) ** 2)
        exposed = exposed & ~retired | 1 << col
    total = sum(costs)
    return [done / total for done in accumulate(costs, initial=0.0)]
