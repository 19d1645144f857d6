"""One yardstick (Y): the CPU time in which miniexact counts the pentomino tilings of 8x8 less its centre."""

import time
from functools import cache
from importlib.util import find_spec

from bench.problems import CHESSBOARD_WITH_HOLE, PENTOMINOES, tiling_cover
from bench.solvers import Miniexact

TILINGS = 520


@cache
def yardstick():
    """The best of three runs, in seconds, or None if miniexact is not installed."""
    if find_spec("miniexact") is None:
        return None
    cover = tiling_cover(CHESSBOARD_WITH_HOLE, PENTOMINOES)
    times = []
    for _ in range(3):
        started = time.process_time()
        found = Miniexact().count(cover)
        times.append(time.process_time() - started)
        assert found == TILINGS
    return min(times)
