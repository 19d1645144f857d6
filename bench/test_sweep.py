"""The unpruned sweep of all 9^9 Fillomino grids on 3x3, beside a flood fill in plain Python."""

import random

import pytest

from fastpoly import fillomino
from fastpoly._core import cpu

GRIDS = 9**9
SAMPLE = 50_000
NEIGHBOURS = [
    [other for other in range(9) if abs(other // 3 - cell // 3) + abs(other % 3 - cell % 3) == 1]
    for cell in range(9)
]


def is_valid_in_python(grid):
    """A flood fill from each cell, stopping at the first wrong one, as the kernel does."""
    for start, value in enumerate(grid):
        region, todo = {start}, [start]
        while todo:
            for cell in NEIGHBOURS[todo.pop()]:
                if grid[cell] == value and cell not in region:
                    region.add(cell)
                    todo.append(cell)
        if len(region) != value:
            return False
    return True


def test_sweep(measure):
    assert measure("sweep 3x3", lambda: fillomino.sweep(3, 3), rounds=9, max_y=0.25) == (445, GRIDS)


def test_sweep_in_python(measure):
    draw = random.Random(1)
    grids = [draw.choices(range(1, 10), k=9) for _ in range(SAMPLE)]
    assert is_valid_in_python([1, 3, 3, 2, 2, 3, 3, 3, 3]) < is_valid_in_python([9] * 9)
    measure(
        "sweep 3x3",
        lambda: sum(map(is_valid_in_python, grids)),
        by="plain Python",
        rounds=20,
        scale=GRIDS / SAMPLE,
    )


@pytest.mark.parametrize("path", cpu.available()[:-1])
def test_sweep_on_a_narrower_path(measure, path):
    before = cpu.current()
    cpu.use(path)
    try:
        assert measure(f"sweep 3x3, {path}", lambda: fillomino.sweep(3, 3), rounds=5, max_y=1) == (445, GRIDS)
    finally:
        cpu.use(before)
