"""`count`: the number of valid grids, found without forming them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from fastpoly import search
from fastpoly._checks import within_limit
from fastpoly._public import documented
from fastpoly.fillomino._blank import fingerprint, read_candidates, read_size
from fastpoly.fillomino.counting import signed
from fastpoly.fillomino.counting.orders import best_order, done_before, plan_moves, usual_order
from fastpoly.fillomino.counting.transfer import MAX_CELLS, MAX_WIDTH, FrontierExpander

if TYPE_CHECKING:
    from concurrent.futures import Executor

LEAST_MEMORY = 4 << 20
# With fewer candidates, or a smaller share of those up to the largest, sets of sizes prune more than signs save.
_LEAST_SIGNED_SIZES, _LEAST_SIGNED_DENSITY = 8, 0.75


class _FrontierMerger(search.Merger):
    def layers_of(self, unit: search.Unit) -> list[tuple[int, int, int, int]]:
        from fastpoly._stored.checkpoints import frontier_layers

        return frontier_layers(unit, self.layers.levels)


class CountJob(NamedTuple):
    """Rows are the short lines: the time grows exponentially with their length."""

    rows: int
    cols: int
    candidates: tuple[int, ...]
    by_signs: bool
    whole_rows: int  # see `plan_moves`

    @property
    def method(self) -> str:
        name = "signed-1" if self.by_signs else "frontier-1"
        return name if self.whole_rows == usual_order(self.rows, self.cols) else f"{name} {self.whole_rows}"

    @property
    def divisible(self) -> bool:
        return False

    def digest(self) -> bytes:
        return repr(plan_moves(self.rows, self.cols, self.whole_rows)).encode()

    def counter(self, memory: int) -> search.Merger:
        moves, memory = plan_moves(self.rows, self.cols, self.whole_rows), max(memory, LEAST_MEMORY)
        shares = partial(done_before, moves, self.candidates[-1])
        if self.by_signs:
            return search.Merger(
                partial(signed.SignedExpander, self.cols, moves, self.candidates),
                memory,
                signed.ORIGIN,
                shares,
            )
        eager = _sizes_are_small(self.rows, self.cols, self.candidates)
        return _FrontierMerger(
            partial(FrontierExpander, self.cols, moves, self.candidates, eager), memory, 0, shares
        )


def plan_job(rows: int, cols: int, candidates: tuple[int, ...], method: str = "") -> CountJob | None:
    """The best job; or the one with this `method`, if there is one."""
    narrow = cols <= signed.MAX_WIDTH and rows * cols <= signed.MAX_CELLS
    if not method:
        by_signs = narrow and len(candidates) >= max(
            _LEAST_SIGNED_SIZES, _LEAST_SIGNED_DENSITY * candidates[-1]
        )
        return CountJob(
            rows, cols, candidates, by_signs, (best_order if by_signs else usual_order)(rows, cols)
        )
    kinds = (False, True) if narrow else (False,)
    jobs = (
        CountJob(rows, cols, candidates, by_signs, order) for by_signs in kinds for order in range(rows + 1)
    )
    return next((job for job in jobs if job.method == method), None)


def _sizes_are_small(rows: int, cols: int, candidates: tuple[int, ...]) -> bool:
    """Then choosing a region's size as it starts makes the fewest frontiers. "frontier-1" depends on this rule."""
    return 5 * candidates[-1] < rows * cols


@documented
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
    """The number of valid Fillomino grids of a size, by a transfer matrix.

    States past `memory` go to disk. The time grows exponentially with the shorter side.

    Parameters
    ----------
    rows, cols : int
        The size of the grid.
    candidates : iterable of int, optional
        The numbers that a cell may hold; by default 1 to rows * cols.

    Returns
    -------
    int

    Raises
    ------
    InputError
        If a side or a candidate is not a positive whole number, or the checkpoint is damaged or another count's.
    LimitError
        If the grid is too large, or the disk is full.

    Examples
    --------
    >>> count(3, 3)
    445
    >>> count(4, 7, [1, 2, 4])
    11972
    """
    control = search.SearchControl(timeout, workers, progress)
    length, width = read_size(rows, cols)
    cells = length * width
    within_limit(cells, MAX_CELLS, "cells in a Fillomino count")
    within_limit(width, MAX_WIDTH, "cells on the short side of a Fillomino count")
    sizes = tuple(size for size in read_candidates(candidates, cells) if size <= cells)
    totals = search.count(
        [partial(plan_job, length, width, sizes)] if sizes else [],
        control,
        problem=lambda: fingerprint("count", length, width, sizes),
        executor=executor,
        checkpoint=checkpoint,
        memory=memory,
    )
    return sum(totals)
