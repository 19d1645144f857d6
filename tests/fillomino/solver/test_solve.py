"""The solver: whole solution sets against brute force, large boards, and counts that are cut into pieces."""

import contextlib
import random
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from fastpoly import InputError, LimitError, SearchTimeout
from fastpoly.fillomino import Puzzle, generate, is_valid
from fastpoly.fillomino.solver.model import model_of
from tests.fillomino.boards import blank, random_puzzle, random_solution, thinned
from tests.reference import fillomino_solver as reference


def grids(puzzle, limit=None):
    return [solution.grid for solution in puzzle.solutions(limit)]


def found_in_slices(search, effort, limit=float("inf")):
    found = []
    while not search.finished and len(found) < limit:
        found += search.find(effort, 1)
    return found


def solves(grid, clues):
    pairs = (pair for rows in zip(grid, clues, strict=True) for pair in zip(*rows, strict=True))
    return is_valid(grid) and all(clue in (0, size) for size, clue in pairs)


def with_few_named_sizes(puzzle):
    """The puzzle's model with only 1 and the clues named, so that small boards test the unnamed sizes."""
    model = model_of(puzzle._spec)
    return model._replace(sizes=tuple(sorted({1, *model.clues} - {0})))


def compare_with_brute_force(seed, rows, cols, blanks, puzzles):
    rng = random.Random(seed)
    solvable = 0
    for _ in range(puzzles):
        puzzle = random_puzzle(rng, rows, cols, rng.randint(blanks // 2, blanks))
        expected = reference.solutions(puzzle.clues, puzzle.max_region, puzzle.hidden_regions, puzzle.walls)
        assert sorted(grids(puzzle)) == sorted(expected), puzzle
        assert puzzle.count() == len(expected), puzzle
        assert puzzle.is_unique() == (len(expected) == 1), puzzle
        if puzzle.hidden_regions and model_of(puzzle._spec):
            assert sorted(found_in_slices(with_few_named_sizes(puzzle).search(), 99)) == sorted(expected), (
                puzzle
            )
        solvable += bool(expected)
    assert solvable > puzzles // 4


@pytest.mark.parametrize(
    ("rows", "cols", "blanks"),
    [(1, 9, 8), (12, 1, 9), (2, 4, 7), (3, 3, 7), (3, 4, 8), (4, 4, 9), (5, 5, 10), (3, 8, 9)],
)
def test_solution_sets_equal_brute_force(rows, cols, blanks):
    compare_with_brute_force(1, rows, cols, blanks, 35)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "cols", "blanks"), [(2, 6, 8), (4, 4, 9), (5, 5, 10), (6, 6, 11), (2, 12, 9)]
)
def test_many_more_solution_sets_equal_brute_force(rows, cols, blanks):
    compare_with_brute_force(2, rows, cols, blanks, 300)


def test_a_wall_can_put_a_clue_out_of_reach():
    """These counts are from plain enumeration."""
    clues = blank(5, 5, {(1, 0): 6, (1, 4): 7, (3, 0): 7, (4, 1): 5})
    assert Puzzle(clues, hidden_regions=False).count() == 19
    clues = blank(8, 4, {(0, 2): 5, (6, 1): 9, (6, 2): 4, (7, 1): 7, (7, 3): 7})
    walls = [((row, col), (row, col + 1)) for row, col in [(1, 0), (3, 0), (3, 2), (4, 1), (6, 1), (6, 2)]]
    assert Puzzle(clues, hidden_regions=False, walls=walls).count() == 2


@pytest.mark.parametrize("hidden_regions", [False, True])
@pytest.mark.parametrize("puzzles", [60, pytest.param(2000, marks=pytest.mark.slow)])
def test_a_turned_puzzle_has_the_same_count(hidden_regions, puzzles):
    """Boards too open for brute force. A turn changes what is learned, so an unsound clause shows."""
    rng, solvable = random.Random(1), 0
    for _ in range(puzzles):
        rows, cols = rng.choice([(4, 4), (3, 6)] if hidden_regions else [(5, 5), (4, 7), (5, 6)])
        sizes = []
        while (left := rows * cols - sum(sizes) - hidden_regions) > 0:
            sizes.append(min(left, rng.randint(4, 12)))
        cells = rng.sample([(row, col) for row in range(rows) for col in range(cols)], len(sizes))
        clues, counts = blank(rows, cols, dict(zip(cells, sizes, strict=True))), set()
        for _ in range(4):
            clues = list(zip(*clues[::-1], strict=True))
            counts.add(Puzzle(clues, hidden_regions=hidden_regions).count())
        assert len(counts) == 1, clues
        solvable += counts != {0}
    assert solvable > puzzles // 4


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1./..", ["13/33"]),
        ("3.3", ["333"]),
        ("3.3/...", ["333/122", "333/221"]),
        ("11/..", []),
        ("2.2.", []),
    ],
)
def test_small_puzzles(text, expected):
    puzzle = Puzzle.parse(text)
    assert sorted("/".join("".join(map(str, row)) for row in grid) for grid in grids(puzzle)) == expected
    assert (puzzle.solve() is None) == (not expected)


@pytest.mark.parametrize(
    "puzzle",
    [
        Puzzle.parse("1?"),
        Puzzle([[1, 0], [0, 0]], hidden_regions=False),
        Puzzle([[1, 0], [0, 0]], max_region=2),
        Puzzle([[0, 0]], hidden_regions=False),
        Puzzle([[0, 0]], walls=[((0, 0), (0, 1))]),
        Puzzle([[3, 0, 0]], max_region=2),
        Puzzle([[10**5000, 0]]),
        Puzzle(blank(20, 20, {(9, 9): 20, (15, 15): 96}), hidden_regions=False),
        Puzzle(blank(10, 10, {(0, 0): 60, (9, 9): 50})),
    ],
    ids=lambda puzzle: "",
)
def test_no_solution(puzzle, tmp_path):
    assert puzzle.solve() is None
    assert not puzzle.is_unique()
    assert [puzzle.count(checkpoint=tmp_path / "count") for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("rows", "cols", "cap", "count"),
    [
        *[(1, n, None, count) for n, count in enumerate([1, 1, 3, 4, 7, 14, 23, 39, 71, 124], 1)],
        *[(n, 2, None, count) for n, count in enumerate([1, 5, 33, 138, 715, 3524], 1)],
        (3, 3, None, 445),
        (3, 3, 5, 323),
        (3, 4, None, 6426),
        (3, 5, None, 91880),
        (4, 4, 9, 239273),
        pytest.param(4, 5, None, 10833138, marks=pytest.mark.slow),
    ],
)
def test_counts_of_blank_boards(rows, cols, cap, count):
    assert Puzzle(blank(rows, cols), cap).count() == count


def test_unnamed_sizes_count_the_same():
    search = with_few_named_sizes(Puzzle(blank(3, 5))).search()
    while not search.run(1 << 20):
        pass
    assert search.tally == 91880


def test_two_large_hidden_regions_of_one_size_do_not_touch():
    middle = [((0, 9), (0, 10))]
    found = grids(Puzzle(blank(1, 20), walls=middle))
    assert set(found) == {grid for grid in grids(Puzzle(blank(1, 20))) if grid[0][9] != grid[0][10]}
    assert ((10,) * 20,) not in found


@pytest.mark.parametrize("seed", range(12))
def test_the_planted_solution_is_among_those_of_a_larger_puzzle(seed):
    """Too large for brute force, but large enough for learned clauses and large regions to matter."""
    rng = random.Random(seed)
    solution = random_solution(rng, 9, 9, [3, 4, 5, 6, 25])
    clues = thinned(rng, solution, 31)
    found = grids(Puzzle(clues))
    assert tuple(map(tuple, solution)) in found
    assert len(set(found)) == len(found)
    assert all(solves(grid, clues) for grid in found[:: len(found) // 50 + 1])
    assert Puzzle(list(zip(*clues[::-1], strict=True))).count() == len(found)


def test_a_long_proof_drops_learned_clauses_and_stays_right():
    clues = blank(5, 6, {(0, 0): 17, (4, 5): 17, (2, 2): 5, (0, 5): 4, (4, 0): 4})
    search = model_of(Puzzle(clues)._spec).search()
    found = found_in_slices(search, 1 << 20)
    assert search.conflicts > 2000
    assert len(set(found)) == len(found) == Puzzle([row[::-1] for row in clues]).count()


def test_slices_never_change_the_solutions_or_their_order():
    rng = random.Random(3)
    model = model_of(Puzzle(thinned(rng, random_solution(rng, 12, 12, [4, 6, 9, 30]), 110))._spec)
    searches = [model.search() for _ in range(3)]
    runs = [
        found_in_slices(search, effort, 40) for search, effort in zip(searches, [1, 77, 10**9], strict=True)
    ]
    assert len(runs[0]) == 40
    assert runs[0] == runs[1] == runs[2]
    assert searches[0].conflicts == searches[1].conflicts == searches[2].conflicts > 0


@pytest.mark.parametrize(
    "clues",
    [
        blank(64, 64),
        blank(64, 64, {(3, 3): 2000}),
        blank(20, 20, {(0, 0): 200, (19, 19): 199}),
        blank(30, 30, {(0, 0): 130, (29, 29): 130, (0, 29): 129}),
        blank(1, 5000),
    ],
    ids=["blank", "one large", "two that nearly fill", "three", "strip"],
)
def test_large_open_boards(clues):
    first, second = grids(Puzzle(clues), 2)
    assert first != second
    assert solves(first, clues)
    assert solves(second, clues)


def test_one_region_may_fill_the_board():
    assert grids(Puzzle(blank(64, 64, {(5, 7): 4096}))) == [((4096,) * 64,) * 64]


def test_many_different_large_clues():
    hooks = tuple(tuple(2 * max(r, c) + 1 for c in range(70)) for r in range(70))
    clues = [[size if (r + c) % 2 == 0 else 0 for c, size in enumerate(row)] for r, row in enumerate(hooks)]
    assert solves(Puzzle(clues).solve().grid, clues)


def test_a_hidden_region_may_be_larger_than_every_clue():
    frame = [(r, c) for r in range(3) for c in range(4)]
    walls = [((r, c), (r, c + 1)) for r, c in frame if c == 3]
    puzzle = Puzzle(blank(3, 5, {(0, 4): 3, (2, 4): 3}), walls=walls)
    assert ((12, 12, 12, 12, 3),) * 3 in grids(puzzle)


def test_too_many_candidates():
    with pytest.raises(LimitError, match="candidates"):
        Puzzle(blank(256, 256, {(0, c): c for c in range(100)})).solve()


def test_a_timeout_ends_an_endless_count():
    fractions = []
    with pytest.raises(SearchTimeout):
        Puzzle(blank(9, 9)).count(timeout=0.05, progress=lambda progress: fractions.append(progress.fraction))
    assert fractions
    assert fractions[-1] < 1


# Counts in pieces


@pytest.mark.parametrize("seed", range(6))
def test_units_that_are_saved_and_split_at_random_add_up(seed):
    rng = random.Random(seed)
    puzzle = Puzzle(thinned(rng, random_solution(rng, 5, 5, [3, 4, 5, 11]), 18))
    counter = model_of(puzzle._spec).counter(0)
    total, units, loads = 0, [()], 0
    while units:
        counter.load(units.pop(rng.randrange(len(units))))
        loads += 1
        while not counter.run(rng.choice([1, 50, 2000])):
            if rng.random() < 0.3 and (part := counter.split()) is not None:
                units.append(part)
            if rng.random() < 0.2:
                break
        tally, rest = counter.save()
        total += tally
        if counter.left():
            units.append(rest)
    assert loads > 5
    assert total == puzzle.count()


def test_a_finished_unit_leaves_nothing():
    counter = model_of(Puzzle(blank(2, 2))._spec).counter(0)
    counter.load(())
    assert counter.run(10**6)
    tally, rest = counter.save()
    counter.load(rest)
    assert (tally, counter.run(10**6), counter.tally()) == (5, True, 0)


def test_units_keep_their_meaning():
    """Checkpoints hold these numbers. On 2x3, cell (0, 0) is 5 and each plane has 17 variables."""
    joined_right, is_one, is_four = 2 * 5, 2 * (2 * 17 + 5), 2 * (5 * 17 + 5)
    everything = grids(Puzzle(blank(2, 3)))
    model = model_of(Puzzle(blank(2, 3))._spec)
    assert model.method == "fillomino-path-1"
    for unit, wanted in [
        ((3 * is_four,), lambda grid: grid[0][0] == 4),
        ((3 * (joined_right + 1) + 1,), lambda grid: grid[0][0] != grid[0][1]),
        ((3 * joined_right + 2, 3 * is_four + 1), lambda grid: grid[0][0] != grid[0][1] or grid[0][0] == 4),
        ((3 * is_one + 2,), lambda grid: True),
    ]:
        assert sorted(found_in_slices(model.search(unit), 1000)) == sorted(filter(wanted, everything))


@pytest.mark.parametrize("unit", [(0,), (10**30,), (-7,), (31, 35)])
def test_a_foreign_unit_is_refused(unit):
    with pytest.raises(ValueError, match="literal"):
        model_of(Puzzle(blank(2, 3))._spec).search(unit)


def test_threads():
    assert Puzzle(blank(3, 5)).count(workers=3) == 91880


def test_a_process_pool():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert Puzzle(blank(4, 4)).count(executor=pool) == 259728


def test_repeated_timeouts_end_on_the_total(tmp_path):
    puzzle, path = Puzzle(blank(3, 5)), tmp_path / "count"
    with pytest.raises(SearchTimeout):
        puzzle.count(timeout=0, checkpoint=path)
    total, calls = None, 0
    while total is None:
        calls += 1
        with contextlib.suppress(SearchTimeout):
            total = puzzle.count(timeout=0.03, checkpoint=path, workers=1 + calls % 2)
    assert total == 91880


@pytest.mark.parametrize(
    "other",
    [
        Puzzle([[2, 0], [0, 0]]),
        Puzzle([[1, 0, 0, 0]]),
        Puzzle([[1, 0], [0, 0]], max_region=3),
        Puzzle([[1, 0], [0, 0]], hidden_regions=False),
        Puzzle([[1, 0], [0, 0]], walls=[((1, 0), (1, 1))]),
    ],
)
def test_the_checkpoint_of_another_puzzle_is_refused(other, tmp_path):
    assert Puzzle([[1, 0], [0, 0]]).count(checkpoint=tmp_path / "count") == 1
    with pytest.raises(InputError):
        other.count(checkpoint=tmp_path / "count")


def test_a_problem_is_reusable():
    puzzle = generate(8, 8, seed=5)
    assert [puzzle.count(), len(grids(puzzle)), puzzle.count()] == [1, 1, 1]
    assert puzzle.solve() == puzzle.solve(workers=2)
