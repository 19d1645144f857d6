"""Grades, steps and hints, against brute force and an independent reading of the documented deductions."""

import pickle
import random
import re
from collections import Counter

import pytest

from fastpoly import InputError, LimitError, SearchTimeout
from fastpoly.fillomino import Puzzle, Step, generate
from tests.fillomino.boards import random_puzzle, random_solution, thinned
from tests.reference import fillomino_deductions as deductions
from tests.reference import fillomino_solver as reference

GRADES = ["easy", "medium", "hard", "expert"]
GRADE_OF_RULE = {
    **dict.fromkeys(
        ["same or different", "full region", "overflow", "enclosed", "only exit", "only number"], 0
    ),
    **dict.fromkeys(["no room", "out of reach", "bottleneck"], 1),
    "trial": 2,
    "search": 3,
}


def unique_puzzles(seed, number, most_side=5):
    """Puzzles of every grade: solutions that have lost all their spare clues, or all but a few."""
    rng = random.Random(seed)
    for index in range(number):
        solution = random_solution(rng, rng.randint(2, most_side), rng.randint(3, most_side), [1, 2, 3, 4, 5])
        if max(map(max, solution)) <= 9:
            clues = Puzzle(solution).reduced(index).clues
            share = rng.choice([0, 0, 0.3])
            pairs = zip(clues, solution, strict=True)
            yield Puzzle([[b if rng.random() < share else a for a, b in zip(*p, strict=True)] for p in pairs])


def follow(puzzle):
    """Each step, with the grid as it is just before it."""
    grid = [list(row) for row in puzzle.clues]
    for step in puzzle.steps():
        assert grid[step.cell[0]][step.cell[1]] == 0
        yield step, [list(row) for row in grid]
        grid[step.cell[0]][step.cell[1]] = step.value
    assert tuple(map(tuple, grid)) == puzzle.solve().grid


def numbers_that_follow(grid, rules):
    sheet = deductions.Sheet(grid)
    deductions.apply(sheet, rules)
    return {(r, c): sheet.number((r, c)) for r, c in sheet.around if not grid[r][c] and sheet.number((r, c))}


@pytest.mark.parametrize("number", [40, pytest.param(600, marks=pytest.mark.slow)])
def test_the_grade_is_that_of_the_reference(number):
    seen = Counter()
    for puzzle in unique_puzzles(1, number):
        seen[puzzle.grade()] += 1
        assert puzzle.grade() == (deductions.difficulty(puzzle.clues) or "expert"), puzzle
    assert set(seen) == set(GRADES)


@pytest.mark.parametrize("number", [16, pytest.param(200, marks=pytest.mark.slow)])
def test_each_step_needs_just_the_deductions_that_it_names(number):
    sets, seen = [deductions.EASY, deductions.MEDIUM, deductions.HARD], set()
    for puzzle in unique_puzzles(2, number, 4):
        for step, before in follow(puzzle):
            level = GRADE_OF_RULE[step.rule]
            seen.add(level)
            if level < 3:
                assert numbers_that_follow(before, sets[level]).get(step.cell) == step.value, (before, step)
            if level > 0:
                assert not numbers_that_follow(before, sets[level - 1]), (before, step)
    assert seen >= {0, 1, 2}


def test_steps_under_other_rules_agree_with_brute_force():
    rng, rules = random.Random(3), Counter()
    for _ in range(150):
        puzzle = random_puzzle(rng, rng.randint(1, 3), rng.randint(3, 4), rng.randint(2, 7))
        expected = reference.solutions(puzzle.clues, puzzle.max_region, puzzle.hidden_regions, puzzle.walls)
        if len(expected) != 1:
            with pytest.raises(InputError, match="more than one solution" if expected else "no solution"):
                puzzle.steps()
            continue
        steps = [step for step, _ in follow(puzzle)]
        assert {puzzle.solve().grid} == expected
        assert GRADES[max((GRADE_OF_RULE[step.rule] for step in steps), default=0)] == puzzle.grade()
        rules.update(step.rule for step in steps)
    assert {"only exit", "enclosed", "same or different", "bottleneck"} <= set(rules)


def test_every_reason_is_a_sentence_about_its_cell_and_number():
    rng = random.Random(4)
    large = [Puzzle(random_solution(rng, 6, 6, [2, 3, 11, 14])).reduced() for _ in range(4)]
    for puzzle in [*unique_puzzles(5, 30, 7), *large]:
        for step, _ in follow(puzzle):
            assert re.fullmatch(r"[A-Z][\w ,;()]+\.", step.reason), step
            assert str(step.cell) in step.reason
            assert re.search(rf"(?<![(\d]){step.value}(?![)\d])", step.reason), step


def test_hints_alone_solve_a_puzzle():
    puzzle = generate(7, 7, seed=1, difficulty="hard")
    assert puzzle.hint() == puzzle.steps()[0] == puzzle.hint([[None] * 7] * 7)
    grid = [list(row) for row in puzzle.clues]
    while step := puzzle.hint(grid):
        assert step.rule not in ("search", "mistake")
        assert not grid[step.cell[0]][step.cell[1]]
        grid[step.cell[0]][step.cell[1]] = step.value
    assert tuple(map(tuple, grid)) == puzzle.solve().grid


def test_a_hint_from_any_correct_grid_is_correct():
    rng = random.Random(6)
    for puzzle in unique_puzzles(7, 30, 6):
        solution = puzzle.solve().grid
        if step := puzzle.hint(filled := thinned(rng, solution, rng.randint(1, 20))):
            (r, c), value, _, _ = step
            assert (filled[r][c], puzzle.clues[r][c], value) == (0, 0, solution[r][c])


def test_a_mistake_comes_first():
    puzzle = Puzzle([[1, 0], [0, 0]])
    assert puzzle.hint([[0, 0], [0, 2]]) == Step(
        (1, 1), 3, "mistake", "The 2 at (1, 1) is a mistake: it should be 3."
    )
    assert puzzle.hint([[10**5000, 3], [3, 3]])[:3] == ((0, 0), 1, "mistake")
    assert puzzle.hint([[1, 3], [3, 3]]) is None
    assert pickle.loads(pickle.dumps(puzzle.hint())) == puzzle.hint()


def test_rules_that_leave_one_number():
    assert [step[:3] for step in Puzzle([[0]]).steps()] == [((0, 0), 1, "only number")]
    assert [step.rule for step in Puzzle([[3, 0, 0]], hidden_regions=False).steps()] == ["only number"] * 2


def test_a_number_out_of_reach_of_its_clues():
    rng = random.Random(8)
    solutions = (random_solution(rng, 5, 5, [2, 3, 4, 5]) for _ in range(30))
    puzzles = [Puzzle(solution, hidden_regions=False).reduced() for solution in solutions]
    assert "out of reach" in {step.rule for puzzle in puzzles for step, _ in follow(puzzle)}


@pytest.mark.parametrize("filled", [[[1, 0]], [[1, 0], [0]], "1./..", [[1, -1], [0, 0]], 5])
def test_bad_filled_grids(filled):
    with pytest.raises(InputError):
        Puzzle([[1, 0], [0, 0]]).hint(filled)


def test_too_many_different_numbers():
    with pytest.raises(LimitError, match="different numbers"):
        Puzzle([[size for size in range(1, 65) for _ in range(size)]]).grade()


@pytest.mark.parametrize("verb", ["steps", "reduced"])
def test_progress_and_timeout(verb):
    call, fractions = getattr(generate(8, 8, seed=1, difficulty="medium"), verb), []
    call(progress=lambda progress: fractions.append(progress.fraction))
    assert fractions == sorted(fractions)
    assert 0 < fractions[-2] < fractions[-1] == 1
    with pytest.raises(SearchTimeout):
        call(timeout=0)
