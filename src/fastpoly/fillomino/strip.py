"""`strip`: the valid grids of so many rows, at every length."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from fastpoly._checks import show, whole, within_limit
from fastpoly.errors import InputError
from fastpoly.fillomino._blank import read_candidates
from fastpoly.fillomino.counting.transfer import MAX_CELLS, MAX_WIDTH

if TYPE_CHECKING:
    from fastpoly.infinite.strips.sequence import StripSequence


def strip(rows: int, candidates: Iterable[int] | None = None) -> StripSequence:
    """The number of valid grids of `rows` rows and n columns, for all n.

    Parameters
    ----------
    rows : int
        The number of rows, up to 32.
    candidates : iterable of int
        The numbers that may be written, each up to 10,000. They must be given: with no bound on the size of a
        region, the counts obey no recurrence.

    Returns
    -------
    StripSequence
        As from `fastpoly.strip`.

    Raises
    ------
    InputError
        If there are no candidates.
    LimitError
        If `rows` or a candidate is too large.

    Examples
    --------
    >>> strip(2, candidates=range(1, 5)).counts(5)
    [1, 5, 26, 69, 263]
    """
    from fastpoly.fillomino.strip_states import FrontierGraph
    from fastpoly.infinite.strips.sequence import StripSequence

    rows = whole(rows, "rows", 1)
    within_limit(rows, MAX_WIDTH, "rows in a Fillomino strip")
    if candidates is None:
        raise InputError("a Fillomino strip needs bounded candidates, such as range(1, 5)")
    sizes = read_candidates(candidates, 0)
    within_limit(sizes[-1], MAX_CELLS, "cells in a region of a Fillomino strip")
    title = f"Fillomino with {show(sizes)} on {rows}xn"
    return StripSequence(partial(FrontierGraph, rows, sizes), title, partial(strip, rows, sizes))


strip.__module__ = "fastpoly.fillomino"  # where a pickle finds it
