"""One yardstick (Y): the CPU time in which miniexact counts the pentomino tilings of 8x8 less its centre."""

import time
from functools import cache

from bench.problems import CHESSBOARD_WITH_HOLE, PENTOMINOES, tiling_cover

TILINGS = 520


def count_with_miniexact(cover):
    import miniexact

    solver = miniexact.miniexacts_x()
    number = {item: solver.primary(f"i{n}") for n, item in enumerate(cover.primary)}
    for option in cover.options:
        solver.add([number[item] for item in option])
    found = 0
    while solver.solve() == 10:
        found += 1
    return found


@cache
def yardstick():
    """The best of three runs, in seconds, or None if miniexact is not installed."""
    cover = tiling_cover(CHESSBOARD_WITH_HOLE, PENTOMINOES)
    times = []
    for _ in range(3):
        started = time.process_time()
        try:
            found = count_with_miniexact(cover)
        except ImportError:
            return None
        times.append(time.process_time() - started)
        assert found == TILINGS
    return min(times)
