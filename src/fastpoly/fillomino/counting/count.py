"""`count`: the number of valid grids, found without forming them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from fastpoly import search
from fastpoly._checks import within_limit
from fastpoly.fillomino._blank import fingerprint, read_candidates, read_size
from fastpoly.fillomino.counting.transfer import MAX_CELLS, MAX_WIDTH, FrontierExpander

if TYPE_CHECKING:
    from concurrent.futures import Executor

LEAST_MEMORY = 4 << 20


class _FrontierMerger(search.Merger):
    def layers_of(self, unit: search.Unit) -> list[tuple[int, int, int, int]]:
        """The units of format 1 start with the level being read, and their limbs depend on the level."""
        levels = list(unit[1::3])
        if (
            levels != sorted(set(levels))
            or unit[0] >= self.layers.levels
            or max(levels, default=0) > unit[0] + 1
        ):
            raise ValueError("the layers are out of order")
        return [(level, level // 32 + 1, count, data) for level, _, count, data in super().layers_of(unit)]


class CountJob(NamedTuple):
    """Rows are the short lines: the time grows exponentially with their length."""

    rows: int
    cols: int
    candidates: tuple[int, ...]

    @property
    def method(self) -> str:
        return "frontier-1"

    @property
    def divisible(self) -> bool:
        return False

    def counter(self, memory: int) -> search.Merger:
        # Choosing a region's size as it starts makes fewer frontiers when sizes are small for the board.
        eager = 5 * self.candidates[-1] < self.rows * self.cols
        moves = plan_moves(self.rows, self.cols)
        return _FrontierMerger(
            lambda: FrontierExpander(self.cols, moves, self.candidates, eager), max(memory, LEAST_MEMORY)
        )


def count(
    rows: int,
    cols: int,
    candidates: Iterable[int] | None = None,
    *,
    timeout: float | None = None,
    workers: int = 1,
    progress: search.ProgressCallback | None = None,
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    memory: int | None = None,
) -> int:
    """The number of valid grids whose numbers are among `candidates` (by default 1 to rows * cols).

    The method's tables take at most `memory` bytes; less memory costs time and never changes the answer.
    It runs on one local thread, whatever `workers` and `executor` are.
    """
    watch = search.Watch(timeout, workers, progress)
    length, width = read_size(rows, cols)
    cells = length * width
    within_limit(cells, MAX_CELLS, "cells in a Fillomino count")
    within_limit(width, MAX_WIDTH, "cells on the short side of a Fillomino count")
    job = CountJob(length, width, tuple(size for size in read_candidates(candidates, cells) if size <= cells))
    totals = search.count(
        [job] if job.candidates else [],
        watch,
        problem=lambda: fingerprint("count", *job),
        executor=executor,
        checkpoint=checkpoint,
        memory=memory,
    )
    return sum(totals)


def plan_moves(rows: int, cols: int) -> list[tuple[int, int, int, int]]:
    """For each cell in turn: its column, and the touched, retired and symmetric slots of the kernel's `Move`.

    An oblong is filled row by row, and what is left is symmetric after each row. A square is filled diagonal
    by diagonal, each from its top end, which keeps the frontier short; it is symmetric after each diagonal.
    """
    if rows == cols:
        lines = [[(row, k - row) for row in range(rows) if 0 <= k - row < cols] for k in range(2 * rows - 1)]
    else:
        lines = [[(row, col) for col in range(cols)] for row in range(rows)]
    moves = []
    for line in lines:
        slots = sum(1 << col for _, col in line) if len(line) > 1 else 0
        for row, col in line:
            above, left = 1 << col if row else 0, 1 << col >> 1
            retired = above | left if row == rows - 1 else above
            moves.append((col, above | left, retired, slots if (row, col) == line[-1] else 0))
    return moves
