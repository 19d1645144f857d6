"""Puzzle and Solution as values: checks of their input, text, and pictures."""

import itertools
import pickle
import subprocess
import sys

import numpy as np
import pytest

from fastpoly import InputError, LimitError
from fastpoly.fillomino import Puzzle

WALL = ((0, 0), (0, 1))


@pytest.mark.parametrize(
    "clues",
    [
        [[1, None], [0, 0]],
        ((1.0, 0), (0, 0)),
        np.array([[1, 0], [0, 0]], np.uint8),
        np.array([[1.0, 0], [0, 0]]),
        [np.array([1, 0]), iter([0, 0])],
    ],
)
def test_clues_become_tuples_of_ints(clues):
    assert repr(Puzzle(clues).clues) == "((1, 0), (0, 0))"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"clues": [[1, 0], [0]]}, "ragged: row 1 has 1"),
        ({"clues": [[1, 0], [0, -2]]}, r"\(1, 1\) must be at least 0"),
        ({"clues": [[1.5]]}, r"\(0, 0\) must be a whole number"),
        ({"clues": [["1"]]}, r"\(0, 0\) must be a whole number"),
        ({"clues": "1./.."}, "Puzzle.parse"),
        ({"clues": ["1.", ".."]}, "row 0"),
        ({"clues": [1, 0]}, "row 0"),
        ({"clues": [{1, 2}]}, "row 0"),
        ({"clues": None}, "rows of numbers"),
        ({"clues": []}, "at least one row"),
        ({"clues": [[]]}, "at least one row"),
        ({"clues": np.zeros(3)}, "2-D"),
        ({"max_region": 0}, "max_region"),
        ({"hidden_regions": "no"}, "hidden_regions"),
        ({"walls": 3}, "walls"),
        ({"walls": WALL}, "two cells"),
        ({"walls": [((0, 0), (1, 1))]}, "neighbouring"),
        ({"walls": [((0, 0), (0, -1))]}, "inside the 2x2 board"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        Puzzle(**{"clues": [[0, 0], [0, 0]], **arguments})


@pytest.mark.parametrize(
    "clues",
    [[[0] * 257] * 256, itertools.repeat([0]), [itertools.count()], np.broadcast_to(0, (10**6, 10**6))],
    ids=["lists", "endless rows", "endless row", "array"],
)
def test_too_many_cells(clues):
    with pytest.raises(LimitError, match="cells"):
        Puzzle(clues)


def test_a_puzzle_is_a_value():
    clues = [[1, 0], [0, 0]]
    puzzle = Puzzle(clues, 3, False, [WALL[::-1], WALL])
    clues[0][0] = 2
    assert (puzzle.clues[0], puzzle.max_region, puzzle.hidden_regions) == ((1, 0), 3, False)
    assert puzzle.walls == (WALL,)
    assert len({puzzle, pickle.loads(pickle.dumps(puzzle)), eval(repr(puzzle))}) == 1
    assert puzzle != Puzzle(puzzle.clues, 3, False)
    with pytest.raises(AttributeError):
        puzzle.clues = clues


def test_a_solution_is_a_value():
    solution = Puzzle([[1, 0], [0, 0]]).solve()
    copy = pickle.loads(pickle.dumps(solution))
    assert len({solution, copy, Puzzle([[1, 3], [0, 0]]).solve()}) == 1
    assert copy.to_svg() == solution.to_svg()
    assert solution != Puzzle([[4, 0], [0, 0]]).solve()


def test_text_keeps_the_rules():
    puzzle = Puzzle([[1, 0, 3], [0, 0, 2]], max_region=3, walls=[WALL])
    assert Puzzle.parse(puzzle.to_url()) == Puzzle.parse(puzzle.to_text("pzprv3")) == puzzle
    assert Puzzle.parse(Puzzle(puzzle.clues).to_text(), "plain") == Puzzle(puzzle.clues)
    with pytest.raises(InputError, match="cannot hold"):
        puzzle.to_text()


def test_pictures():
    puzzle = Puzzle([[1, 0], [0, 0]], walls=[WALL])
    assert str(puzzle).splitlines()[1] == "│ 1 │ · │"
    assert str(puzzle.solve()).splitlines() == [
        "┌───┬───┐",
        "│ 1 │ 3 │",
        "├───┘   │",
        "│ 3   3 │",
        "└───────┘",
    ]


def test_solving_and_drawing_leave_numpy_alone():
    program = (
        "import sys; from fastpoly import fillomino as f\n"
        "p = f.Puzzle.parse(f.generate(5, 5).to_url()); p.count(); str(p); str(p.solve())\n"
        "sys.exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
