"""Tilings and polyominoes against the yardstick. Every time includes `Tiling(...)`."""

from datetime import date, timedelta

import pytest

import fastpoly as fp
from examples import puzzle_a_day
from fastpoly import box, rect

CHESSBOARD_WITH_HOLE = rect(8, 8) - [(3, 3), (3, 4), (4, 3), (4, 4)]
SQUARE_WITH_HOLE = rect(15, 15) - [(row, col) for row in range(6, 9) for col in range(5, 10)]
RHOMBUS = fp.Board([(row, 6 - row + col) for row in range(6) for col in range(12)], "triangle")
COUNTS = {
    "pentominoes 6x10": (rect(6, 10), "pentominoes", 9356, 0.025),
    "pentominoes 10x6": (rect(10, 6), "pentominoes", 9356, 0.025),
    "pentominoes 8x8 with hole": (CHESSBOARD_WITH_HOLE, "pentominoes", 520, 0.02),
    "Soma": (box(3, 3, 3), "soma", 11520, 0.02),
    "any tetrominoes 8x8": (rect(8, 8), "tetrominoes:any", 19077209438, 0.5),
    "any pentominoes 6x10": (rect(6, 10), "pentominoes:any", 7845888732, 0.5),
    "dominoes 16x16": (rect(16, 16), "I2:any", 2444888770250892795802079170816, 0.5),
    "pentominoes 3x4x5": (box(3, 4, 5), "pentominoes", 31520, 1.5),
    "Y5 on 15x15": (rect(15, 15), "Y5:any", 1696, 20),
}
LATTICES = {
    "hexiamonds in a rhombus": (RHOMBUS, "hexiamonds", 624, 156),
    "lozenges in a hexagon of side 6": (fp.hexagon(6, "triangle"), "^v:any", 1478619421136, 123222909271),
    "trihexes in a triangle of side 21": (fp.triangle(21, "hex"), "##/#.:any", 185328, 30888),
    "Kanoodle pyramid": (fp.pyramid(5), "kanoodle", 2448, 306),
    "dominoes on the 8x8 torus": (rect(8, 8, wrap=(0, 1)), "I2:any", 311853312, 628931),
    "pentominoes on the 4x15 cylinder": (rect(4, 15, wrap=1), "pentominoes", 54060, 901),
}
FIRSTS = {
    "35 hexominoes": (SQUARE_WITH_HOLE, "hexominoes", 35),
    "pentominoes five times on 15x20": (rect(15, 20), "pentominoes:5", 60),
}


@pytest.mark.parametrize("case", COUNTS)
def test_count(measure, case):
    board, pieces, expected, max_y = COUNTS[case]
    assert measure(f"tiling count: {case}", lambda: fp.Tiling(board, pieces).count(), max_y=max_y) == expected


@pytest.mark.parametrize("case", LATTICES)
def test_count_and_classes(measure, case):
    board, pieces, *expected = LATTICES[case]

    def both():
        tiling = fp.Tiling(board, pieces)
        return [tiling.count(), tiling.count(up_to_symmetry=True)]

    assert measure(f"tiling count and classes: {case}", both, max_y=2) == expected


def test_small_counts(measure):
    def counts():
        return sum(fp.Tiling(rect(3, 3), "U5 T4").count() for _ in range(1000))

    assert measure("tiling count: 3x3, 1,000 times", counts, rounds=5, max_y=0.1) == 4000


def test_listing(measure):
    def listed():
        return [solution.placements for solution in fp.Tiling(rect(6, 10), "pentominoes").solutions()]

    assert len(set(measure("tiling list: pentominoes 6x10", listed, rounds=5, max_y=0.25))) == 9356


def test_calendar(measure):
    days = [date(2000, 1, 1) + timedelta(n) for n in range(366)]
    total = measure(
        "tiling count: 366 calendar dates",
        lambda: sum(puzzle_a_day.puzzle(day.month, day.day).count() for day in days),
        max_y=1,
    )
    assert total == 24_405


@pytest.mark.parametrize("case", FIRSTS)
def test_first_solution(measure, case):
    board, pieces, number = FIRSTS[case]
    solution = measure(f"tiling first: {case}", lambda: fp.Tiling(board, pieces).solve(), max_y=1)
    assert len(solution.placements) == number
    assert sorted(cell for placement in solution.placements for cell in placement.cells) == list(board)


def test_count_polyominoes(measure):
    assert measure("count_polyominoes(16)", lambda: fp.count_polyominoes(16), max_y=2) == 13079255
