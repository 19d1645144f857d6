"""The generator, graded by an independent reading of the documented deductions."""

from collections import Counter

import numpy as np
import pytest

import fastpoly as fp
from fastpoly import InputError, LimitError, SearchTimeout
from fastpoly.fillomino import Puzzle, generate
from fastpoly.search import Pace
from tests.reference import fillomino_deductions as deductions
from tests.reference import fillomino_solver as reference
from tests.reference.grids import regions

DIFFICULTIES = ["easy", "medium", "hard"]
PATTERN = "#..#.#/.##.../#...##/##...#/...##./#.#..#"


def places(puzzle):
    return np.array(puzzle.clues) > 0


def sizes_and_hidden(puzzle):
    """The size of each region, and how many regions have no clue."""
    found = list(regions(puzzle.solve().grid))
    return [size for size, _ in found], sum(
        not any(puzzle.clues[r][c] for r, c in cells) for _, cells in found
    )


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize(("rows", "cols", "symmetric"), [(4, 4, True), (5, 4, False)])
def test_the_difficulty_is_the_weakest_set_that_finishes(rows, cols, symmetric, difficulty):
    puzzle = generate(rows, cols, seed=1, difficulty=difficulty, symmetric=symmetric)
    assert deductions.difficulty(puzzle.clues) == difficulty == puzzle.grade()


@pytest.mark.parametrize(("rows", "cols"), [(1, 1), (1, 2), (2, 2), (7, 1), (2, 3), (3, 3), (3, 4)])
def test_small_puzzles_have_one_solution_by_brute_force(rows, cols):
    puzzle = generate(rows, cols, seed=7)
    assert reference.solutions(puzzle.clues) == {puzzle.solve().grid}


def test_a_difficulty_that_the_board_lacks():
    assert generate(1, 2, seed=1).grade() == "easy"
    with pytest.raises(InputError, match="no hard 1x4 puzzle"):
        generate(1, 4, seed=1, difficulty="hard")


@pytest.mark.parametrize("seeds", [2, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("difficulty", "most_clues"), [("easy", 55), ("medium", 40), ("hard", 36)])
def test_few_clues_and_a_mix_of_regions(difficulty, most_clues, seeds):
    puzzles = [generate(10, 10, seed=seed, difficulty=difficulty) for seed in range(seeds)]
    sizes, hidden = Counter(), 0
    for puzzle in puzzles:
        assert puzzle == Puzzle(puzzle.clues)
        assert puzzle.grade() == difficulty
        assert (places(puzzle) == places(puzzle)[::-1, ::-1]).all()
        sizes.update(sizes_and_hidden(puzzle)[0])
        hidden += sizes_and_hidden(puzzle)[1]
    assert sum(places(puzzle).sum() for puzzle in puzzles) <= (most_clues + 8 / seeds) * seeds
    assert 0.07 < hidden / sizes.total() < 0.21
    assert 0.01 < sum(sizes[size] for size in (7, 8, 9)) / sizes.total() < 0.14


def test_one_seed_gives_unrelated_solutions_at_different_difficulties():
    easy, medium = (
        np.array(generate(7, 7, seed=1, difficulty=name).solve().grid) for name in DIFFICULTIES[:2]
    )
    assert (easy == medium).mean() < 0.4


@pytest.mark.parametrize(("rows", "cols"), [(6, 6), (7, 7)])
@pytest.mark.parametrize(("symmetric", "motion"), [("mirror", np.fliplr), ("quarter-turn", np.rot90)])
def test_kinds_of_symmetry(rows, cols, symmetric, motion):
    puzzle = generate(rows, cols, seed=1, symmetric=symmetric)
    assert puzzle.grade() == "medium"
    assert (places(puzzle) == motion(places(puzzle))).all()


@pytest.mark.parametrize("sizes", [range(1, 4), [2, 3, 4, 5], {1, 2, 5, 11, 12, 1000}])
def test_sizes(sizes):
    puzzle = generate(6, 7, seed=1, sizes=sizes)
    assert puzzle.grade() == "medium"
    assert set(sizes_and_hidden(puzzle)[0]) <= set(sizes)


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize("hidden_regions", [True, False])
def test_a_pattern_marks_just_the_clues(difficulty, hidden_regions):
    mask = np.array([[mark == "#" for mark in row] for row in PATTERN.split("/")])
    options = {"seed": 1, "difficulty": difficulty, "hidden_regions": hidden_regions}
    puzzle = generate(6, 6, pattern=mask, **options)
    assert puzzle == generate(6, 6, pattern=PATTERN, **options)
    assert (places(puzzle) == mask).all()
    assert puzzle.grade() == difficulty
    assert hidden_regions or sizes_and_hidden(puzzle)[1] == 0


def test_a_pattern_needs_no_symmetry_unless_it_is_asked_for():
    clues = generate(5, 5, seed=1, symmetric=False).clues
    assert (places(generate(5, 5, seed=2, pattern=clues)) == places(Puzzle(clues))).all()
    with pytest.raises(InputError, match="not symmetric"):
        generate(5, 5, pattern=clues, symmetric=True)


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_no_hidden_regions(difficulty):
    puzzle = generate(7, 6, seed=1, difficulty=difficulty, hidden_regions=False)
    assert (puzzle.grade(), sizes_and_hidden(puzzle)[1]) == (difficulty, 0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sizes": [2, 4]}, "add up"),
        ({"sizes": [10]}, "add up"),
        ({"sizes": [3]}, "no 3x3 grid"),
        ({"pattern": ".../.../..."}, "found no medium 3x3 puzzle with one solution"),
        ({"pattern": "###/###/###", "difficulty": "hard"}, "only easier"),
        ({"pattern": "#../.../...", "hidden_regions": False, "sizes": [1, 2, 3]}, "too few clues"),
        ({"cols": 4, "symmetric": "quarter-turn"}, "square"),
    ],
)
def test_requests_that_cannot_be_met(options, cause):
    with pytest.raises(InputError, match=cause):
        generate(**{"rows": 3, "cols": 3, "seed": 1, **options})


@pytest.mark.parametrize(("difficulty", "rules"), [("medium", deductions.MEDIUM), ("hard", deductions.HARD)])
def test_no_clue_can_be_spared(difficulty, rules):
    clues = generate(3, 4, seed=1, difficulty=difficulty, symmetric=False).clues
    for spared in zip(*np.nonzero(clues), strict=True):
        fewer = [[clue * ((r, c) != spared) for c, clue in enumerate(row)] for r, row in enumerate(clues)]
        assert not deductions.finishes(fewer, rules)


@pytest.mark.parametrize(
    ("rows", "cols", "difficulty"), [(21, 22, "hard"), (2, 40, "medium"), (32, 32, "easy")]
)
def test_large_and_narrow_boards(rows, cols, difficulty):
    assert generate(rows, cols, seed=1, difficulty=difficulty).grade() == difficulty


@pytest.mark.parametrize("effort", [1, 10**9])
def test_a_seed_gives_one_puzzle_everywhere(effort, monkeypatch):
    monkeypatch.setattr(Pace, "__enter__", lambda self: effort)
    url = generate(6, 7, seed=1, difficulty="hard", workers=2).to_url()
    assert url.endswith("fillomino/7/6/i3i82g22g53h4l3h13g83g12i6i")


def test_different_seeds_give_different_puzzles():
    seeds = [0, 1, -1, 2**64, 2**64 + 1, 10**5000, None, None]
    assert len({generate(7, 7, seed=seed, difficulty="easy") for seed in seeds}) == len(seeds)


def test_progress_and_timeout():
    fractions = []
    generate(8, 8, seed=1, progress=lambda progress: fractions.append(progress.fraction))
    assert fractions == sorted(fractions)
    assert any(0 < fraction < 1 for fraction in fractions)
    assert fractions[-1] == 1
    with pytest.raises(SearchTimeout):
        generate(100, 100, difficulty="hard", timeout=0.02)
    with pytest.raises(SearchTimeout):
        generate(10, 10, pattern=np.eye(10, dtype=bool), timeout=0.05)


@pytest.mark.parametrize(
    "arguments",
    [
        {"rows": 0},
        {"cols": 2.5},
        {"seed": "x"},
        {"difficulty": "evil"},
        {"difficulty": 1},
        {"symmetric": "no"},
        {"sizes": 5},
        {"sizes": []},
        {"sizes": [0, 1]},
        {"pattern": [[1, 0]]},
        {"pattern": 7},
        {"hidden_regions": "no"},
    ],
)
def test_bad_input(arguments):
    with pytest.raises(InputError, match=next(iter(arguments))):
        generate(**{"rows": 3, "cols": 3, **arguments})


def test_too_many_cells():
    with pytest.raises(LimitError, match="cells"):
        generate(10**6, 10**6)


def test_the_forms_of_a_pattern():
    rows = ["#..#", ".##.", ".##.", "#..#"]
    mask = [[mark == "#" for mark in row] for row in rows]
    boxes = "\n".join(rows).replace("#", "■").replace(".", "□")
    patterns = rows, mask, boxes, fp.Board("/".join(rows)), fp.BitGrid(mask)
    assert len({fp.fillomino.generate(4, 4, seed=1, pattern=pattern) for pattern in patterns}) == 1
