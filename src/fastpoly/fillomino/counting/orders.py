"""The order in which a count fills the cells, and how its work is spread over them."""

from itertools import accumulate
from typing import TypeAlias

Move: TypeAlias = tuple[int, int, int, int]
"""A cell's column, and the touched, retired and symmetric slots of the kernels' `Move`."""


def usual_order(rows: int, cols: int) -> int:
    """A square goes by diagonals, which keeps its frontier short, and an oblong by rows."""
    return 0 if rows == cols else rows


def best_order(rows: int, cols: int) -> int:
    """With many candidates, a wide oblong ends by diagonals: its frontier shrinks just as its sizes get large."""
    return rows - (cols - 3) if rows > cols >= 5 else usual_order(rows, cols)


def plan_moves(rows: int, cols: int, whole_rows: int) -> list[Move]:
    """First `whole_rows` rows, and then the rest diagonal by diagonal, each from its top end.

    What is left to fill is symmetric after each whole row, and after each diagonal of a square that has no others.
    """
    moves = [
        _move(rows, row, col, (1 << cols) - 1 if 0 < col == cols - 1 else 0)
        for row in range(whole_rows)
        for col in range(cols)
    ]
    for diagonal in range(whole_rows, rows + cols - 1 if whole_rows < rows else 0):
        first, last = diagonal - min(rows - 1, diagonal), min(cols - 1, diagonal - whole_rows)  # columns
        slots = (2 << last) - (1 << first) if first < last and (rows, whole_rows) == (cols, 0) else 0
        moves += [
            _move(rows, diagonal - col, col, slots if col == first else 0)
            for col in range(last, first - 1, -1)
        ]
    return moves


def _move(rows: int, row: int, col: int, symmetric: int) -> Move:
    above, left = 1 << col if row else 0, 1 << col >> 1
    return col, above | left, above | left if row == rows - 1 else above, symmetric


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
