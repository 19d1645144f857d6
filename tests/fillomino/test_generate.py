"""The generator, graded by an independent reading of the documented deductions."""

import random
from collections import Counter

import pytest

from fastpoly import InputError, LimitError, SearchTimeout
from fastpoly.fillomino import Puzzle, generate
from fastpoly.fillomino.setting.generate import _Setter
from fastpoly.search import Pace, Watch
from tests.fillomino.boards import thinned
from tests.reference import fillomino_deductions as deductions
from tests.reference import fillomino_solver as reference

DIFFICULTIES = ["easy", "medium", "hard"]


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize(("rows", "cols", "symmetric"), [(4, 4, True), (5, 6, True), (6, 5, False)])
def test_the_difficulty_is_the_weakest_set_that_finishes(rows, cols, symmetric, difficulty):
    for seed in range(2):
        puzzle = generate(rows, cols, seed=seed, difficulty=difficulty, symmetric=symmetric)
        assert deductions.difficulty(puzzle.clues) == difficulty


@pytest.mark.parametrize("puzzles", [25, pytest.param(400, marks=pytest.mark.slow)])
def test_the_kernel_finishes_just_what_the_reference_does(puzzles):
    rng = random.Random(1)
    seen = Counter()
    for seed in range(puzzles):
        rows, cols = rng.randint(2, 5), rng.randint(3, 6)
        clues = generate(rows, cols, seed=seed, difficulty=rng.choice(DIFFICULTIES), symmetric=False).clues
        clues = thinned(rng, clues, rng.choice([0, 0, 1]))
        given = [(r * cols + c, clue) for r, row in enumerate(clues) for c, clue in enumerate(row) if clue]
        setter = _Setter(rows, cols, False, Watch())
        found = next(
            (name for grade, name in enumerate(DIFFICULTIES) if setter.is_solved(given, grade)), None
        )
        assert found == deductions.difficulty(clues), clues
        seen[found] += 1
    assert len(seen) == 4


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize(("rows", "cols"), [(1, 1), (1, 2), (2, 2), (7, 1), (2, 3), (3, 3), (3, 4), (4, 4)])
def test_small_puzzles_have_one_solution_by_brute_force(rows, cols, difficulty):
    puzzle = generate(rows, cols, seed=7, difficulty=difficulty)
    assert reference.solutions(puzzle.clues) == {puzzle.solve().grid}


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize(("rows", "cols"), [(10, 10), (13, 17), (2, 40)])
def test_puzzles_are_unique_symmetric_and_varied(rows, cols, difficulty):
    for seed in range(3):
        puzzle = generate(rows, cols, seed=seed, difficulty=difficulty)
        assert puzzle == Puzzle(puzzle.clues)
        assert puzzle.count() == 1
        given = [clue > 0 for row in puzzle.clues for clue in row]
        assert len(given) == rows * cols
        assert given == given[::-1]
        assert sum(given) < 0.75 * len(given)
        assert len({size for row in puzzle.solve().grid for size in row}) >= 6


def test_no_clue_can_be_spared():
    clues = generate(5, 5, seed=1, symmetric=False).clues
    given = [clue > 0 for row in clues for clue in row]
    assert given != given[::-1]
    for spared in (index for index in range(25) if given[index]):
        fewer = [[clue * (5 * r + c != spared) for c, clue in enumerate(row)] for r, row in enumerate(clues)]
        assert not deductions.finishes(fewer, deductions.MEDIUM)


def test_a_large_board():
    assert generate(64, 64, seed=1).is_unique()


@pytest.mark.parametrize("effort", [1, 10**9])
def test_a_seed_gives_one_puzzle_everywhere(effort, monkeypatch):
    monkeypatch.setattr(Pace, "__enter__", lambda self: effort)
    assert (
        generate(6, 7, seed=1, difficulty="hard", workers=2)
        .to_url()
        .endswith("fillomino/7/6/i3j2263g9g6j92j9g7g6624j7i")
    )


def test_different_seeds_give_different_puzzles():
    seeds = [0, 1, -1, 2**64, 2**64 + 1, 10**5000, None, None]
    assert len({generate(8, 8, seed=seed) for seed in seeds}) == len(seeds)


def test_progress_and_timeout():
    fractions = []
    generate(10, 10, seed=1, progress=lambda progress: fractions.append(progress.fraction))
    assert fractions == sorted(fractions)
    assert 0 < fractions[len(fractions) // 2] < fractions[-1] == 1
    with pytest.raises(SearchTimeout):
        generate(100, 100, difficulty="hard", timeout=0.02)


@pytest.mark.parametrize(
    "arguments",
    [
        {"rows": 0},
        {"cols": 2.5},
        {"seed": "x"},
        {"difficulty": "evil"},
        {"difficulty": 1},
        {"symmetric": "no"},
    ],
)
def test_bad_input(arguments):
    with pytest.raises(InputError, match=next(iter(arguments))):
        generate(**{"rows": 3, "cols": 3, **arguments})


def test_too_many_cells():
    with pytest.raises(LimitError, match="cells"):
        generate(10**6, 10**6)
