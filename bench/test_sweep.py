"""The unpruned sweep of Fillomino grids on 3x3, also beside a flood fill in plain Python."""

from itertools import product

import pytest

from fastpoly import fillomino
from fastpoly._core import cpu
from tests.reference.grids import count_fillominoes_by_regions

GRIDS = 9**9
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


@pytest.mark.parametrize("by", ["fastpoly", "plain Python"])
def test_beside_plain_python(measure, by):
    """A sweep that plain Python finishes too."""
    numbers = range(1, 6)
    grids = len(numbers) ** 9

    def in_python():
        return sum(map(is_valid_in_python, product(numbers, repeat=9))), grids

    sweep = in_python if by == "plain Python" else lambda: fillomino.sweep(3, 3, numbers)
    name = f"sweep 3x3 with 1 to 5: {grids:,} grids"
    found = measure(name, sweep, by=by, rounds=1 if by == "plain Python" else 25)
    assert found == (count_fillominoes_by_regions(3, 3, numbers), grids)


@pytest.mark.parametrize("path", cpu.available()[:-1])
def test_sweep_on_a_narrower_path(measure, path):
    before = cpu.current()
    cpu.use(path)
    try:
        assert measure(f"sweep 3x3, {path}", lambda: fillomino.sweep(3, 3), rounds=5, max_y=1) == (445, GRIDS)
    finally:
        cpu.use(before)
