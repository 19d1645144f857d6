"""`sweep`: form every grid, and check each one."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from fastpoly import search
from fastpoly._checks import show, within_limit
from fastpoly._public import documented, public
from fastpoly.errors import LimitError
from fastpoly.fillomino._blank import fingerprint, read_candidates, read_size
from fastpoly.fillomino.counting.sweeper import MAX_CELLS, MAX_GRIDS, Sweeper

if TYPE_CHECKING:
    from concurrent.futures import Executor


@public("fastpoly.fillomino")
class SweepResult(NamedTuple):
    """What `sweep` found.

    Attributes
    ----------
    valid : int
        The grids that obey the rule.
    examined : int
        The grids that were formed and checked.

    Examples
    --------
    >>> sweep(2, 2).examined
    256
    """

    valid: int
    examined: int


class SweepJob(NamedTuple):
    rows: int
    cols: int
    candidates: tuple[int, ...]

    @property
    def method(self) -> str:
        return "sweep-1"

    @property
    def divisible(self) -> bool:
        return True

    def counter(self, memory: int) -> Sweeper:
        return Sweeper(*self)

    def digest(self) -> bytes:
        from fastpoly.search.digests import counts_of

        example = SweepJob(3, 2, (1, 2, 3, 4, 6)).counter(0)
        return repr((*self, counts_of(example, lambda batch: (batch, batch + 1)))).encode()


@documented
def sweep(
    rows: int,
    cols: int,
    candidates: Iterable[int] | None = None,
    *,
    timeout: float | None = None,
    workers: int = 1,
    progress: search.ProgressCallback | None = None,
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
) -> SweepResult:
    """Form every grid of a size, and check each against the rule of Fillomino, skipping none.

    `fillomino.count` finds `valid` alone, and reaches far larger boards.

    Parameters
    ----------
    rows, cols : int
        The size of the grid.
    candidates : iterable of int, optional
        The numbers that a cell may hold; by default 1 to rows * cols.

    Returns
    -------
    SweepResult

    Raises
    ------
    InputError
        If a side or a candidate is not a positive whole number, or the checkpoint is damaged or another count's.
    LimitError
        If there are more than 2**63 grids, or more than 10,000 cells.

    Examples
    --------
    >>> sweep(2, 3)
    SweepResult(valid=33, examined=46656)
    """
    control = search.SearchControl(timeout, workers, progress)
    length, width = read_size(rows, cols)
    cells = length * width
    if candidates is None:
        _refuse_too_many_grids(cells, cells)
    numbers = read_candidates(candidates, cells)
    _refuse_too_many_grids(len(numbers), cells)
    within_limit(cells, MAX_CELLS, "cells in a sweep")
    job = SweepJob(length, width, numbers)
    (tally,) = search.count(
        [job], control, problem=lambda: fingerprint("sweep", *job), executor=executor, checkpoint=checkpoint
    )
    examined, valid = divmod(tally, 1 << 64)
    return SweepResult(valid, examined)


def _refuse_too_many_grids(choices: int, cells: int) -> None:
    if min(choices, MAX_GRIDS) ** min(cells, 64) > MAX_GRIDS:
        raise LimitError(
            f"a sweep of {show(choices)}^{show(cells)} grids is past the limit of 2^63; "
            "fillomino.count finds the number of valid ones without sweeping"
        )
