"""forced, why_not, reduced, check and counts by parts, against brute force."""

import json
import random
import re
from collections import Counter

import pytest

from fastpoly import SearchTimeout
from fastpoly.fillomino import Puzzle
from fastpoly.fillomino.solver import parts
from fastpoly.fillomino.solver.model import model_of
from fastpoly.fillomino.solver.probing import forced_numbers
from fastpoly.search import SearchControl
from tests.fillomino.boards import blank, random_puzzle, random_solution, thinned
from tests.reference import fillomino_solver as reference


def brute_force(puzzle, clues=None):
    return reference.solutions(clues or puzzle.clues, puzzle.max_region, puzzle.hidden_regions, puzzle.walls)


def small_puzzles(seed, number):
    rng = random.Random(seed)
    return [
        random_puzzle(rng, rng.randint(2, 3), rng.randint(3, 4), rng.randint(2, 7)) for _ in range(number)
    ]


def larger_puzzles(seed, number):
    """Grids with patches rubbed out, each with all its solutions as the solver lists them."""
    rng = random.Random(seed)
    for _ in range(number):
        puzzle = random_puzzle(rng, 6, 10, 0)
        corners = [(rng.randrange(5), rng.randrange(9)) for _ in range(rng.randint(4, 8))]
        patches = {(r + down, c + right) for r, c in corners for down in (0, 1) for right in (0, 1)}
        puzzle = Puzzle(
            without(puzzle.clues, patches), puzzle.max_region, puzzle.hidden_regions, puzzle.walls
        )
        if len(grids := [solution.grid for solution in puzzle.solutions(200)]) < 200:
            yield puzzle, grids


def shared(grids):
    rows = zip(*grids, strict=True)
    return (
        tuple(tuple(cell[0] * (len(set(cell)) == 1) for cell in zip(*row, strict=True)) for row in rows)
        or None
    )


def without(clues, cells):
    return [[0 if (r, c) in cells else clue for c, clue in enumerate(row)] for r, row in enumerate(clues)]


def clue_cells(clues):
    return {(r, c) for r, row in enumerate(clues) for c, clue in enumerate(row) if clue}


def test_forced_cells_are_those_that_all_solutions_share():
    for puzzle in small_puzzles(1, 70):
        assert puzzle.forced() == shared(brute_force(puzzle)), puzzle
    for puzzle, grids in larger_puzzles(2, 50):
        assert puzzle.forced() == shared(grids), puzzle


def test_forced_does_not_list_the_solutions():
    grid = Puzzle(blank(30, 30, {(0, 0): 3, (1, 0): 1, (1, 1): 2})).forced()
    assert {cell: grid[cell[0]][cell[1]] for cell in clue_cells(grid)} == {
        (0, 0): 3,
        (0, 1): 3,
        (0, 2): 3,
        (1, 0): 1,
        (1, 1): 2,
    }


def test_a_forced_size_that_is_not_named():
    """With only 1 and the clues named, a forced 3 shares its variable with every other size."""
    model = model_of(Puzzle([[1, 0, 6, 6, 6, 0, 0], [0, 0, 6, 6, 6, 0, 0]])._spec)._replace(sizes=(1, 6))
    assert forced_numbers(model, SearchControl()) == [1, 3, 6, 6, 6, 0, 0, 3, 3, 6, 6, 6, 0, 0]


def test_why_not_names_a_minimal_clash():
    rng, sizes = random.Random(3), Counter()
    for puzzle in small_puzzles(3, 45):
        clues = [list(row) for row in puzzle.clues]
        clues[rng.randrange(2)][rng.randrange(3)] = rng.randint(1, 5)
        clues = [row[:3] for row in clues[:2]]
        walls = [wall for wall in puzzle.walls if wall[1][0] < 2 and wall[1][1] < 3]
        puzzle = Puzzle(clues, puzzle.max_region, walls=walls)
        sentence = puzzle.why_not()
        assert (sentence is None) == bool(brute_force(puzzle)), puzzle
        if sentence:
            named = {
                (int(r), int(c)): int(n) for n, r, c in re.findall(r"(\d+) at \((\d+), (\d+)\)", sentence)
            }
            sizes[len(named)] += 1
            assert all(clues[r][c] == clue for (r, c), clue in named.items())
            assert not brute_force(puzzle, core := blank(2, 3, named)), puzzle
            assert all(brute_force(puzzle, without(core, {cell})) for cell in named), puzzle
    assert {1, 2, 3} <= set(sizes)


@pytest.mark.parametrize(
    ("puzzle", "sentence"),
    [
        (Puzzle([[1, 1], [0, 0]]), "The clues 1 at (0, 0) and 1 at (0, 1) cannot both be met."),
        (Puzzle([[3, 0, 0]], 2), "The clue 3 at (0, 0) cannot be met, given a largest region of 2."),
        (Puzzle([[0, 0]], walls=[((0, 0), (0, 1))]), "No way to fill the grid keeps to the walls."),
        (
            Puzzle([[1, 0, 0]], hidden_regions=False),
            "No way to fill the grid keeps to the rule that every region holds a clue.",
        ),
    ],
)
def test_why_not_names_the_rules_that_matter(puzzle, sentence):
    assert puzzle.why_not() == sentence


def test_why_not_finds_a_slip_on_a_large_board():
    rng = random.Random(4)
    clues = thinned(rng, random_solution(rng, 24, 24, [1, 2, 3, 4]), 200)
    clues[11][11] = clues[11][12] = 1
    assert Puzzle(clues).why_not().count(" at ") <= 6


def test_reduced_keeps_the_solution_and_no_spare_clue():
    tested = Counter()
    for seed, puzzle in enumerate(small_puzzles(5, 120)):
        if len(puzzle.clues) == 2 and puzzle.is_unique():
            reduced, solutions = puzzle.reduced(seed if seed % 3 else None), brute_force(puzzle)
            assert reduced == Puzzle(reduced.clues, puzzle.max_region, puzzle.hidden_regions, puzzle.walls)
            assert clue_cells(reduced.clues) <= clue_cells(puzzle.clues)
            assert brute_force(reduced) == solutions
            for cell in clue_cells(reduced.clues):
                fewer = Puzzle(
                    without(reduced.clues, {cell}), puzzle.max_region, puzzle.hidden_regions, puzzle.walls
                )
                assert {solution.grid for solution in fewer.solutions(2)} != solutions, puzzle
            tested[puzzle.hidden_regions] += 1
    assert min(tested[True], tested[False]) >= 3


def test_the_seed_of_reduced():
    full = Puzzle(random_solution(random.Random(6), 6, 6, [1, 2, 3, 4]))
    assert len({full.reduced(seed) for seed in [None, None, 1, 1, -1, 10**5000]}) == 4


def test_check_says_whether_a_grid_can_be_finished():
    rng, seen = random.Random(7), Counter()
    for puzzle in small_puzzles(7, 100):
        solutions = brute_force(puzzle)
        start = rng.choice(sorted(solutions)) if solutions else puzzle.clues
        filled = thinned(rng, start, rng.choice([0, 3, 6]))
        if rng.random() < 0.5:
            filled[rng.randrange(2)][rng.randrange(3)] = rng.randint(1, 6)
        cells = clue_cells(filled)
        fits = any(all(grid[r][c] == filled[r][c] for r, c in cells) for grid in solutions)
        is_full = len(cells | clue_cells(puzzle.clues)) == len(filled) * len(filled[0])
        verdict = puzzle.check(filled)
        assert verdict.state == ("invalid" if not fits else "valid" if is_full else "unfinished"), (
            puzzle,
            filled,
        )
        assert bool(verdict) == fits == (not verdict.faults)
        seen[verdict.state] += 1
    assert min(seen.values()) > 5


def test_check_names_each_kind_of_fault():
    puzzle = Puzzle([[1, 0, 0, 0, 0, 0, 0]], max_region=4, walls=[((0, 5), (0, 6))])
    assert [fault.message for fault in puzzle.check([[2, 1, 1, 5, 0, 3, 3]]).faults] == [
        "the clue at (0, 0) is 1, not 2",
        "the region of 2s at (0, 0) has 1 cell, not 2",
        "the region of 1s at (0, 1) has 2 cells, not 1",
        "the 5 at (0, 3) is more than the largest region allowed, 4",
        "the wall between (0, 5) and (0, 6) has 3 on both sides",
    ]


def test_counts_by_parts_agree_with_listing(monkeypatch):
    monkeypatch.setattr(parts, "_QUICK_STEPS", 0)
    for puzzle in small_puzzles(8, 30):
        assert puzzle.count() == len(brute_force(puzzle)), puzzle
    several = 0
    for puzzle, grids in larger_puzzles(9, 300):
        assert puzzle.count() == len(grids), puzzle
        several += sum(parts.cut_of(puzzle._spec, None, False, SearchControl()).parts.values()) > 1
    assert several > 5


def rooms(number):
    """Blank 3x3 rooms, in a row between pillars whose numbers no room can hold."""
    pillars = [[12 + 3 * (index % 2)] * (4 + index % 2) for index in range(number)]
    return Puzzle([[size for pillar in pillars for size in [0, 0, 0, *pillar]]] * 3, max_region=15)


def test_a_count_multiplies_independent_parts():
    assert rooms(1).count() == len(list(rooms(1).solutions()))
    assert rooms(30).count() == 445**30


def test_a_board_is_counted_whole_if_its_parts_are_hard_to_find(monkeypatch):
    for name in "_QUICK_STEPS", "_CUTTING_STEPS", "_CUTTING_STEPS_PER_CELL":
        monkeypatch.setattr(parts, name, 1)
    assert parts.cut_of(rooms(1)._spec, None, False, SearchControl()).name == ""
    assert rooms(1).count() == 445


def test_a_count_by_parts_resumes(tmp_path):
    puzzle, path = Puzzle([[0] * 5 + [18] * 6 + [0] * 3] * 3), tmp_path / "count.json"

    def stop(progress):
        if progress.fraction > 0:
            raise SearchTimeout("stopped")

    with pytest.raises(SearchTimeout):
        puzzle.count(checkpoint=path, progress=stop)
    saved = json.loads(path.read_text())
    assert (saved["cut"], len(saved["jobs"])) == ("fillomino-parts-1", 2)
    assert any(job["tasks"] for job in saved["jobs"])
    assert puzzle.count(checkpoint=path, workers=2) == 91880 * 445


def test_a_timeout_before_the_parts_are_known_saves_nothing(tmp_path):
    with pytest.raises(SearchTimeout, match="needs longer"):
        rooms(30).count(checkpoint=tmp_path / "count.json", timeout=0)
    assert not list(tmp_path.iterdir())
