import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import pytest

from examples import puzzle_a_day, sudoku

EXAMPLES = Path(__file__).parent.parent / "examples"
RUNS = [
    (["queens.py"], "92 solutions"),
    (["queens.py", "3"], "0 solutions"),
    (["sudoku.py"], "one solution"),
    (["sudoku.py", "11" + "." * 79], "no solution"),
    (["sudoku.py", "." * 81], "more than one solution"),
    (["puzzle_a_day.py", "10-06"], "Oct 6 has 7 solutions"),
    (["kanoodle.py"], "completions: 17"),
    (["kanoodle.py", "FF........./F........../BB........./BBBC......./CCCC......."], "completions: 45"),
    (["kanoodle.py", "FFJJJJ...../FDDDD....../BBD..G...../BBBC.G...../CCCC.GGG..."], "completions: 1"),
    (["kanoodle_pyramid.py"], "2448 solutions, or 306 up to symmetry"),
    (["random_levels.py", "5"], "3 of 11,323 levels"),
    (["cutting_stock.py"], "worth 70, and no cut is worth more than 70"),
    (["fault_free.py", "5", "6"], "fault-free tilings: 6"),
    (["exclusion.py"], "10 fit, and 12 blocked cells keep it out"),
    (["lits.py"], "one solution"),
    (["norinori.py"], "one solution"),
    (["pentominous.py"], "one solution"),
    (["statue_park.py"], "one solution"),
    (["soma.py"], "11520 solutions, or 240 up to symmetry"),
]


@pytest.mark.parametrize(("command", "last_line"), RUNS)
def test_each_example_runs(command, last_line):
    script, *arguments = command
    output = subprocess.check_output([sys.executable, "-X", "utf8", EXAMPLES / script, *arguments])
    assert output.decode().splitlines()[-1] == last_line


def test_no_example_is_left_out():
    assert {command[0] for command, _ in RUNS} == {path.name for path in EXAMPLES.glob("*.py")}


def test_the_sudoku_is_solved_by_the_rules():
    digits = [digit for _, _, digit in sudoku.sudoku(sudoku.PUZZLE).solve()]
    rows = [digits[start : start + 9] for start in range(0, 81, 9)]
    boxes = [[d for row in rows[y : y + 3] for d in row[x : x + 3]] for y in (0, 3, 6) for x in (0, 3, 6)]
    assert all(sorted(unit) == list("123456789") for unit in [*rows, *zip(*rows, strict=True), *boxes])
    assert all(given in (".", digit) for given, digit in zip(sudoku.PUZZLE, digits, strict=True))


def test_every_date():
    days = [date(2000, 1, 1) + timedelta(n) for n in range(366)]
    counts = {(day.month, day.day): puzzle_a_day.puzzle(day.month, day.day).count() for day in days}
    assert (counts[1, 1], counts[10, 6], counts[1, 25]) == (64, 7, 216)
    assert (min(counts.values()), max(counts.values()), sum(counts.values())) == (7, 216, 24_405)
