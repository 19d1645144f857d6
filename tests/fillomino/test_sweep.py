import random
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastpoly import InputError, LimitError, SearchTimeout, fillomino
from fastpoly._core import cpu
from fastpoly.fillomino.counting.sweeper import Sweeper
from tests.reference import grids as reference

FOUNDING = (445, 9**9)


def finish(sweeper, unit, effort=1 << 20):
    sweeper.load(unit)
    while not sweeper.run(effort):
        pass
    return sweeper.tally()


def test_the_founding_sweep(cpu_path):
    result = fillomino.sweep(3, 3)
    assert (result.valid, result.examined) == FOUNDING


@pytest.mark.parametrize(
    ("candidates", "valid"),
    [(range(1, 6), 323), ({1, 2, 3, 6}, 118), ((1, 2, 3), 38), ([1, 2, 7], 32), ([1, 8], 9), ([9], 1)],
)
def test_the_smaller_sweeps_that_add_up_to_it(cpu_path, candidates, valid):
    assert fillomino.sweep(3, 3, candidates) == (valid, len(candidates) ** 9)


@st.composite
def boards(draw, most_grids):
    rows, cols = draw(st.integers(1, 4)), draw(st.integers(1, 5))
    choices = max(k for k in range(1, 9) if k ** (rows * cols) <= most_grids)
    numbers = (
        st.integers(1, 4) | st.integers(1, rows * cols + 2) | st.sampled_from([33, 2**64 + 1, 2**64 + 2])
    )
    return rows, cols, draw(st.sets(numbers, min_size=min(2, choices), max_size=choices))


@settings(max_examples=40)
@given(board=boards(3000))
def test_it_matches_the_reference(cpu_path, board):
    rows, cols, candidates = board
    assert fillomino.sweep(*board) == (reference.count_fillominoes(*board), len(candidates) ** (rows * cols))


@given(board=boards(10**8))
def test_it_agrees_with_count(cpu_path, board):
    rows, cols, candidates = board
    assert fillomino.sweep(*board) == (fillomino.count(*board), len(candidates) ** (rows * cols))


def test_each_batch_has_the_verdicts_of_its_own_grids(cpu_path):
    """It pins the units of the method "sweep-1". Here three cells are outer, and three fill two pages."""
    sweeper, turns = Sweeper(1, 6, tuple(range(1, 14))), 13**3
    expected = [2048 << 64] * turns + [(turns - 2048) << 64] * turns
    for grid in filter(reference.is_fillomino, reference.every_grid(1, 6, range(1, 7))):
        outer, inner = divmod(int("".join(str(value - 1) for value in grid[0]), 13), turns)
        expected[inner // 2048 * turns + outer] += 1
    assert [finish(sweeper, (batch, batch + 1)) for batch in range(sweeper.batches)] == expected


@pytest.mark.parametrize(("rows", "cols"), [(7, 9), (8, 8), (5, 13), (1, 127), (2, 64), (43, 3), (100, 100)])
def test_one_candidate_on_a_large_board(cpu_path, rows, cols):
    cells = rows * cols
    assert [fillomino.sweep(rows, cols, [cells + k]) for k in (-1, 0, 1)] == [(0, 1), (1, 1), (0, 1)]


def test_large_regions_among_two_candidates(cpu_path):
    assert fillomino.sweep(4, 6, [1, 23]) == (24, 2**24)


def test_more_candidates_than_lanes(cpu_path):
    assert fillomino.sweep(1, 2, range(1, 5001)) == (1, 5000**2)
    assert fillomino.sweep(1, 1, range(1, 5001)) == (1, 5000)


def test_repeated_candidates_count_once():
    assert fillomino.sweep(1, 3, iter([2, 1, 2.0, 1])) == (2, 8)


def test_slices_splits_saves_and_paths_change_nothing(cpu_path):
    draw, sweeper = random.Random(1), Sweeper(4, 3, (1, 2, 3, 4))
    total, units = 0, [()]
    while units:
        cpu.use(draw.choice(cpu.available()))
        sweeper.load(units.pop())
        if sweeper.run(draw.randrange(1, 3000)):
            total += sweeper.tally()
            continue
        if draw.random() < 0.3 and (part := sweeper.split()):
            units.append(part)
        tally, unit = sweeper.save()
        total += tally
        units.append(unit)
    assert divmod(total, 1 << 64) == (4**12, reference.count_fillominoes_by_regions(4, 3, (1, 2, 3, 4)))


@pytest.mark.parametrize("unit", [(1,), (2, 1), (0, 10**6), (0, 1, 2), (0, 2**70)])
def test_foreign_units_are_refused(unit):
    with pytest.raises(ValueError, match=r"range|unpack"):
        Sweeper(3, 3, (1, 2, 3)).load(unit)


def test_threads_and_processes():
    expected, fractions = (fillomino.count(3, 4, range(1, 6)), 5**12), []
    assert (
        fillomino.sweep(3, 4, range(1, 6), workers=3, progress=lambda p: fractions.append(p.fraction))
        == expected
    )
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert fillomino.sweep(3, 3, range(1, 11), executor=pool) == (445, 10**9)


def test_repeated_timeouts_end_on_the_total(tmp_path):
    path, timeouts = tmp_path / "sweep.json", 0
    while True:
        try:
            assert fillomino.sweep(3, 3, timeout=0, checkpoint=path) == FOUNDING
            break
        except SearchTimeout:
            timeouts += 1
    assert timeouts > 0
    with pytest.raises(InputError, match="another problem"):
        fillomino.sweep(3, 3, range(1, 9), checkpoint=path)


def test_the_largest_sweep_starts():
    with pytest.raises(SearchTimeout):
        fillomino.sweep(7, 9, [1, 2], timeout=0)


@pytest.mark.parametrize("board", [(4, 4), (8, 8, [1, 2]), (10**9, 10**9), (10**5000, 1, [1, 2])], ids=len)
def test_too_many_grids(board):
    with pytest.raises(LimitError, match=r"2\^63; fillomino.count"):
        fillomino.sweep(*board)


@pytest.mark.parametrize("function", [fillomino.sweep, fillomino.count])
@pytest.mark.parametrize(
    ("board", "error", "message"),
    [
        ((0, 3), InputError, "rows must be at least 1"),
        ((3, 1.5), InputError, "cols must be a whole number"),
        ((2, 2, [1, 0]), InputError, "candidate must be at least 1"),
        ((2, 2, [1.5]), InputError, "candidate must be a whole number"),
        ((2, 2, "12"), InputError, "candidate must be a whole number"),
        ((2, 2, 4), InputError, "collection"),
        ((2, 2, []), InputError, "empty"),
        ((1, 1, range(1, 10**30)), LimitError, "too many candidates"),
        ((10**6, 10**6, [1]), LimitError, "too many cells"),
    ],
)
def test_bad_boards(function, board, error, message):
    with pytest.raises(error, match=message):
        function(*board)
