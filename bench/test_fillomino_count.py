"""Counting Fillomino grids. No other package does it, so the peers are the sweep and plain Python."""

import pytest

from fastpoly import fillomino
from tests.reference.grids import count_fillominoes_by_regions

CASES = [
    (5, 5, 25, 1315801245),
    (4, 6, 24, 451411635),
    (6, 4, 24, 451411635),
    (3, 8, 24, 269203926),
    (2, 24, 48, 9935315439670326),
    (24, 2, 48, 9935315439670326),
    (6, 6, 4, 2729851087),
    (5, 5, 3, 4460),
    (2, 5, 10, 715),
]
SPILLING = "count Fillomino 5x5 in 8 MiB"


def name(rows, cols, largest):
    return f"count Fillomino {rows}x{cols}, 1..{largest}"


@pytest.mark.parametrize(("rows", "cols", "largest", "expected"), CASES)
def test_count(measure, rows, cols, largest, expected):
    def count():
        return fillomino.count(rows, cols, range(1, largest + 1))

    assert measure(name(rows, cols, largest), count, max_y=10) == expected


def test_five_by_six(measure):
    assert measure(name(5, 6, 30), lambda: fillomino.count(5, 6), rounds=1, max_y=12) == 159176670827


def test_five_by_five_in_memory(measure):
    assert measure(SPILLING, lambda: fillomino.count(5, 5), by="in memory") == 1315801245


def test_five_by_five_spilling(measure):
    """Its states take eight times this memory."""
    assert measure(SPILLING, lambda: fillomino.count(5, 5, memory=8 << 20), faster=0.7) == 1315801245


def test_count_by_sweeping(measure):
    assert measure(name(2, 5, 10), lambda: fillomino.sweep(2, 5).valid, by="sweep") == 715


def test_count_in_python(measure):
    def count():
        return count_fillominoes_by_regions(5, 5, (1, 2, 3))

    assert measure(name(5, 5, 3), count, by="plain Python, memoised", rounds=1) == 4460
