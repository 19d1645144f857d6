"""Solving Fillomino and proving it unique, beside a CP-SAT model; generating and explaining puzzles."""

import json
import math
import time
from itertools import chain, product
from pathlib import Path

import pytest

from fastpoly.fillomino import Puzzle, generate
from tests.reference.grids import is_fillomino, regions

GENERATED = [(10, 10, 12), (10, 18, 4), (17, 17, 3), (20, 36, 2)]  # rows, cols, how many


def solve_and_prove(clues):
    return [solution.grid for solution in Puzzle(clues).solutions(2)]


def solves(grid, clues):
    """A check that owes nothing to the solver."""
    pairs = zip(chain(*clues), chain(*grid), strict=True)
    return is_fillomino(grid) and all(clue in (0, number) for clue, number in pairs)


@pytest.fixture(scope="module")
def corpus(request):
    """Clues and their solution, from lines of JSON with those two keys; or generated, with no solution."""
    if path := request.config.getoption("--corpus"):
        records = map(json.loads, filter(str.strip, Path(path).read_text("utf-8").splitlines()))
        return [(record["clues"], tuple(map(tuple, record["solution"]))) for record in records]
    return [
        (generate(rows, cols, seed=seed, difficulty="hard", symmetric=False).clues, None)
        for rows, cols, number in GENERATED
        for seed in range(number)
    ]


@pytest.mark.parametrize(
    ("name", "share", "max_y"), [("median", 0.5, 0.003), ("98th percentile", 0.98, 1), ("slowest", 1, 20)]
)
def test_corpus(measure, corpus, name, share, max_y):
    def percentile():
        seconds = []
        for clues, solution in corpus:
            started = time.process_time()
            found = solve_and_prove(clues)
            seconds.append(time.process_time() - started)
            assert found == [solution or found[0]]
        return sorted(seconds)[math.ceil(share * len(seconds)) - 1]

    measure(f"solve {len(corpus)} Fillomino puzzles, {name}", percentile, timed=True, max_y=max_y)
    assert all(solves(solution or solve_and_prove(clues)[0], clues) for clues, solution in corpus)


def solve_and_prove_with_cp_sat(cp_model, clues):
    """Each region is a tree that hangs from its first cell, and the sizes of subtrees add up to its number."""
    rows, cols = len(clues), len(clues[0])
    area = rows * cols
    model = cp_model.CpModel()
    number = [model.new_int_var(clue or 1, clue or area, "") for row in clues for clue in row]
    root = [model.new_int_var(0, cell, "") for cell in range(area)]
    subtree = [model.new_int_var(1, area, "") for _ in range(area)]
    parents, inflow = [[] for _ in range(area)], [[] for _ in range(area)]
    for a, b in product(range(area), repeat=2):
        if b == a + cols or (b == a + 1 and b % cols):
            same = model.new_bool_var("")
            for values in number, root:
                model.add(values[a] == values[b]).only_enforce_if(same)
                model.add(values[a] != values[b]).only_enforce_if(~same)
            for child, parent in (a, b), (b, a):
                hangs, flow = model.new_bool_var(""), model.new_int_var(0, area, "")
                model.add_implication(hangs, same)
                model.add(flow == subtree[child]).only_enforce_if(hangs)
                model.add(flow == 0).only_enforce_if(~hangs)
                parents[child].append(hangs)
                inflow[parent].append(flow)
    for cell in range(area):
        is_root = model.new_bool_var("")
        model.add_exactly_one([is_root, *parents[cell]])
        model.add(root[cell] == cell).only_enforce_if(is_root)
        model.add(root[cell] < cell).only_enforce_if(~is_root)
        model.add(subtree[cell] == number[cell]).only_enforce_if(is_root)
        model.add(subtree[cell] <= number[cell])
        model.add(subtree[cell] == 1 + sum(inflow[cell]))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    found = []
    while len(found) < 2 and solver.solve(model) != cp_model.INFEASIBLE:
        values = [solver.value(variable) for variable in number]
        found.append(tuple(tuple(values[start : start + cols]) for start in range(0, area, cols)))
        differs = [model.new_bool_var("") for _ in number]
        for variable, value, differ in zip(number, values, differs, strict=True):
            model.add(variable != value).only_enforce_if(differ)
        model.add_bool_or(differs)
    return found


@pytest.mark.parametrize("side", [6, 8, 10])
@pytest.mark.parametrize("by", ["fastpoly", "CP-SAT"])
def test_small_puzzles(measure, side, by):
    case = f"solve 3 hard {side}x{side} Fillomino puzzles"
    puzzles = [generate(side, side, seed=seed, difficulty="hard") for seed in range(3)]
    if by == "fastpoly":
        found = measure(case, lambda: [solve_and_prove(puzzle.clues) for puzzle in puzzles])
    else:
        cp_model = pytest.importorskip("ortools.sat.python.cp_model")
        found = measure(
            case, lambda: [solve_and_prove_with_cp_sat(cp_model, p.clues) for p in puzzles], by=by, rounds=1
        )
    assert found == [[puzzle.solve().grid] for puzzle in puzzles]
    assert all(solves(grid, puzzle.clues) for (grid,), puzzle in zip(found, puzzles, strict=True))


@pytest.mark.parametrize(
    ("rows", "cols", "difficulty", "seeds", "max_y"),
    [(13, 17, "medium", 3, 0.2), (25, 25, "medium", 2, 5), (30, 30, "hard", 2, 2), (50, 50, "hard", 1, 15)],
)
def test_generate(measure, rows, cols, difficulty, seeds, max_y):
    puzzles = measure(
        f"generate Fillomino {rows}x{cols}, {difficulty}",
        lambda: [generate(rows, cols, seed=seed, difficulty=difficulty) for seed in range(seeds)],
        scale=1 / seeds,
        max_y=max_y,
        rounds=1,
    )
    assert all(
        puzzle.grade() == difficulty and solves(puzzle.solve().grid, puzzle.clues) for puzzle in puzzles
    )


@pytest.mark.parametrize(("difficulty", "most_clues"), [("easy", 55), ("medium", 40), ("hard", 36)])
def test_generate_like_published(measure, difficulty, most_clues):
    seeds = range(20)
    puzzles = measure(
        f"generate Fillomino 10x10, {difficulty}",
        lambda: [generate(10, 10, seed=seed, difficulty=difficulty) for seed in seeds],
        scale=1 / len(seeds),
        max_y=0.5,
        rounds=1,
    )
    assert all(solves(puzzle.solve().grid, puzzle.clues) for puzzle in puzzles)
    assert sum(clue > 0 for puzzle in puzzles for clue in chain(*puzzle.clues)) <= most_clues * len(seeds)
    found = [
        (size, [p.clues[r][c] for r, c in cells]) for p in puzzles for size, cells in regions(p.solve().grid)
    ]
    assert 0.10 < sum(not any(clues) for _, clues in found) / len(found) < 0.18
    assert 0.04 < sum(size >= 7 for size, _ in found) / len(found) < 0.10


def test_hint(measure):
    """Each hint of a hard puzzle, from the grid as it is just before."""
    puzzle = generate(10, 10, seed=0, difficulty="hard")
    grids = [[list(row) for row in puzzle.clues]]
    for (r, c), value, _, _ in puzzle.steps():
        grids.append([list(row) for row in grids[-1]])
        grids[-1][r][c] = value
    solution = grids.pop()
    hints = measure(
        "a hint on a hard 10x10 Fillomino",
        lambda: list(map(puzzle.hint, grids)),
        scale=1 / len(grids),
        max_y=0.01,
    )
    assert solves(solution, puzzle.clues)
    assert all(solution[r][c] == value for (r, c), value, _, _ in hints)


def test_count_by_parts(measure):
    """Blank 3x3 rooms between pillars of 12 and 15 cells. Each room has the 445 grids of its size."""
    row = [size for room in range(40) for size in [0, 0, 0, *[12 + 3 * (room % 2)] * (4 + room % 2)]]
    assert measure("count a Fillomino of 40 independent rooms", Puzzle([row] * 3).count) == 445**40
