import numpy as np
import pytest
from hypothesis import given

from fastpoly import InputError, fillomino
from tests.grid.strategies import arrays
from tests.reference import grids as reference


@given(grid=arrays())
def test_violations_match_the_reference(cpu_path, grid):
    expected = [(value, cells) for value, cells in reference.regions(grid.tolist()) if len(cells) != value]
    assert fillomino.violations(grid) == fillomino.violations(grid.tolist()) == expected
    assert fillomino.is_valid(grid) == (not expected)


def test_every_small_grid():
    verdicts = [fillomino.is_valid(grid) for grid in reference.every_grid(2, 2, range(5))]
    assert verdicts == [reference.is_fillomino(grid) for grid in reference.every_grid(2, 2, range(5))]
    assert sum(verdicts) == 5


@pytest.mark.parametrize("shape", [(7, 9), (8, 8), (5, 13), (1, 127), (2, 64), (3, 43), (129, 1), (300, 300)])
def test_one_region_of_any_size(cpu_path, shape):
    grid = np.full(shape, shape[0] * shape[1])
    assert fillomino.is_valid(grid)
    grid[-1, -1] = 1
    (wrong,) = fillomino.violations(grid)
    assert (wrong.value, len(wrong.cells)) == (grid.size, grid.size - 1)
    assert fillomino.is_valid(np.where(grid > 1, grid - 1, 1).tolist())


def test_blanks_are_wrong():
    assert fillomino.violations([[0, None, 1]]) == [(0, {(0, 0), (0, 1)})]


@pytest.mark.parametrize(
    "grid", [[[2**64 + 1]], [[2**32 + 1]], np.array([[2**63 + 1]], np.uint64), np.array([[1e30]])]
)
def test_huge_values_do_not_wrap(grid):
    assert fillomino.violations(grid) == [(int(grid[0][0]), {(0, 0)})]


@pytest.mark.parametrize("check", [fillomino.is_valid, fillomino.violations])
@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ([[2, 2], [1]], "ragged"),
        ([[3, 1], [1, -1]], r"\(1, 1\) is negative: -1"),
        ([[-(10**25)]], "negative: -1" + "0" * 25),
        (np.array([[1, -1e30]]), r"\(0, 1\) is negative"),
        ([[1.5]], "whole number"),
        ([], "empty"),
        (np.zeros((3, 0)), "empty"),
    ],
)
def test_bad_input(check, grid, message):
    with pytest.raises(InputError, match=message):
        check(grid)
