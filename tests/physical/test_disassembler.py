"""Levels against a slow reference, and every plan replayed."""

import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

import fastpoly as fp
from fastpoly import InputError, LimitError, SearchTimeout, Tiling
from tests.physical.puzzles import assembled, caged_maze, dissection, rattles
from tests.reference import sliding


def checked_level(solution, lift=True):
    plan = solution.disassemble(lift)
    assert (plan and plan.level) == sliding.level(solution, lift)
    assert plan is None or sliding.replay(solution, plan, lift, shortest=True) == []
    return plan and plan.level


@pytest.mark.parametrize(
    ("lattice", "sides", "lift"),
    [
        ("square", (3, 3, 4), True),
        ("square", (6, 6), False),
        ("triangle", (3, 3, 5), True),
        ("triangle", (4, 8), False),
        ("hex", (3, 3, 3), True),
        ("hex", (5, 5), False),
    ],
)
@pytest.mark.parametrize("seeds", [range(4), pytest.param(range(4, 40), marks=pytest.mark.slow)], ids=len)
def test_levels_of_random_puzzles(lattice, sides, lift, seeds):
    levels = set()
    for seed in seeds:
        rng = random.Random(seed)
        solution = dissection(rng, sides, 3 + seed % 2, lattice, 300, lift)
        levels.add(checked_level(solution, lift))
        # Filling a hole often jams it.
        pieces = [set(cells) for _, cells in solution.placements]
        for hole in rng.sample(sorted(set(product(*map(range, sides))) - solution.board.cells), 3):
            rng.choice(pieces).add(hole)
            levels.add(checked_level(assembled(pieces, lattice), lift))
    assert None in levels
    assert max(levels - {None}) >= 3


def test_every_tiling_of_a_box_with_a_slot():
    shell = set(product(range(3), range(4), range(5))) - set(product([1], (1, 2), (1, 2, 3))) - {(1, 1, 0)}
    inside = set(product([1], (1, 2), (1, 2, 3)))
    board = fp.Board(shell | inside, optional=inside)
    levels = Counter(map(checked_level, Tiling(board, {fp.Shape(shell): 1, "I2": 2}).solutions()))
    assert levels == {None: 7, 1: 4}


@pytest.mark.parametrize("turns", [1, 2, 7, 150])
def test_a_move_is_one_straight_run(turns):
    plan = (maze := caged_maze(turns)).disassemble(lift=False)
    assert plan.level == len(plan.moves) == turns
    assert {move.pieces for move in plan.moves} == {(1,)}
    assert turns > 7 or sliding.replay(maze, plan, lift=False) == []


def test_hexagons_are_as_wide_as_their_corners():
    # The cell in front is empty, but the two beside that hold it by the corners.
    ring = {(0, -1), (-1, 0), (-1, 1), (1, 0), (1, -1)}
    assert assembled([ring, {(0, 0)}], "hex").disassemble(lift=False) is None
    (move,) = assembled([ring - {(-1, 1)}, {(0, 0)}], "hex").disassemble(lift=False).moves
    assert (move.pieces, move.shift[1] * -2) == ((1,), move.shift[2])


def test_flat_puzzles_lift_out():
    frame = {(r, c) for r in range(3) for c in range(3)} - {(1, 1)}
    for axis in None, 0, 1, 2:
        pieces = [
            {c if axis is None else (*c[:axis], 7, *c[axis:]) for c in own} for own in (frame, {(1, 1)})
        ]
        solution = assembled(pieces)
        assert (checked_level(solution), solution.disassemble(lift=False)) == (1, None)
    many = Tiling(fp.rect(60, 60), "I2:any").solve()
    assert len(many.disassemble().moves) == 1799


def test_a_solid_puzzle_ignores_lift():
    cup = assembled([set(product(range(2), range(3), range(3))) - {(0, 1, 1)}, {(0, 1, 1)}])
    assert cup.disassemble(lift=False).moves == (fp.Move((1,), (-1, 0, 0), True),)


@pytest.mark.parametrize("lift", [True, False])
def test_one_piece_or_none_is_apart(lift):
    for solution in Tiling("##", "I2").solve(), Tiling("##", "I3:0-1", gaps=True).solve():
        plan = solution.disassemble(lift)
        assert (plan.level, plan.moves, str(plan)) == (0, (), "Level 0, in 0 moves")
        assert plan.to_svg().count("Assembled") == 1


@pytest.mark.parametrize("extra", [61, 62, 130])
def test_more_pieces_than_a_word_has_bits(extra):
    puzzle = dissection(random.Random(1), (3, 3, 4), 3, changes=300)
    pieces = [*({(9, 9 + n % 12, 9 + n // 12)} for n in range(extra)), *(c for _, c in puzzle.placements)]
    plan = (solution := assembled(pieces)).disassemble()
    assert sliding.replay(solution, plan) == []
    assert len(plan.moves) >= extra + puzzle.disassemble().level + 1 > extra + 3
    locked = [{(20 + z, y, x) for z, y, x in product(range(3), repeat=3)} - {(21, 1, 1)}, {(21, 1, 1)}]
    assert assembled(pieces + locked).disassemble() is None


def test_far_from_the_origin():
    for lattice in "square", "triangle":
        near = dissection(random.Random(2), (3, 3, 4), 3, lattice, 200)
        far = [sliding.shifted(cells, (-(10**9), 10**9 + 1, -7)) for _, cells in near.placements]
        assert assembled(far, lattice).disassemble().moves == near.disassemble().moves


def test_solutions_of_one_listing_on_several_threads():
    solutions = list(Tiling(fp.box(3, 3, 3), "soma").solutions(300))
    alone = [fp.Solution(each.board, each.placements).disassemble() for each in solutions]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fp.Solution.disassemble, solutions)) == alone
    assert all(sliding.replay(*pair) == [] for pair in zip(solutions[::30], alone[::30], strict=True))


def test_time_memory_and_interrupts():
    solution, reports = rattles(12, 9), []
    with pytest.raises(SearchTimeout):
        solution.disassemble(False, timeout=0.02, progress=reports.append)
    assert reports
    with pytest.raises(LimitError, match="100,000 bytes"):
        solution.disassemble(False, memory=100_000)

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solution.disassemble(False, progress=interrupt)
    assert rattles(5, 7).disassemble(False, progress=reports.append) is None
    assert reports[-1].fraction == 1


def test_refusals_name_the_cause():
    with pytest.raises(InputError, match="ball lattice"):
        Tiling(fp.pyramid(2), {fp.Shape("#", "ball"): 5}).solve().disassemble()
    with pytest.raises(InputError, match="wraps"):
        Tiling(fp.rect(2, 3, wrap=1), "I2:3").solve().disassemble()
    with pytest.raises(InputError, match="lift must be"):
        caged_maze(1).disassemble("no")
    with pytest.raises(LimitError, match="pieces to take apart: 1,025"):
        Tiling(fp.rect(25, 41), "O1:any").solve().disassemble(lift=False)
    with pytest.raises(LimitError, match="cells across"):
        assembled([{(0, 0)}, {(1, 70_000)}]).disassemble(lift=False)
    with pytest.raises(LimitError, match="end to end"):
        assembled([{(row, 0), (row, 40_000)} for row in range(2)]).disassemble(lift=False)


def test_a_plan_is_a_value():
    plan = caged_maze(3).disassemble(lift=False)
    again = pickle.loads(data := pickle.dumps(plan))
    assert (again, hash(again), type(again.moves[0])) == (plan, hash(plan), fp.Move)
    assert b"physical" not in data
    assert plan != caged_maze(4).disassemble(lift=False)
    assert repr(plan) == "<Disassembly: level 3, in 3 moves>"


def test_words_and_pictures():
    plan = caged_maze(3).disassemble(lift=False)
    _, *steps = str(plan).split("\n")
    assert [step.split(" ", 2)[2] for step in steps] == ["east 1", "south 1", "out east"]
    assert all(f">{caption}<" in plan.to_svg() for caption in ["Assembled", *steps])
    assert [position[1] for position in plan._positions()] == [(0, 0, 0), (0, 0, 1), (0, 1, 1), (0, 1, 5)]


@pytest.mark.parametrize(
    ("lattice", "shift", "words"),
    [
        ("square", (0, -3, 0), "north 3"),
        ("triangle", (2, 0, 0), "down 2"),
        ("triangle", (0, 0, -4), "west 2"),
        ("triangle", (0, -1, 1), "northeast 1"),
        ("hex", (0, 0, 2), "east 2"),
        ("hex", (0, 2, 0), "southeast 2"),
        ("hex", (0, 1, -1), "southwest 1"),
        ("hex", (0, 4, -2), "south 2"),
        ("hex", (0, 1, -2), "west-southwest 1"),
        ("hex", (0, 1, 1), "east-southeast 1"),
    ],
)
def test_directions_in_words(lattice, shift, words):
    solution = assembled([{(0, 0)}, {(0, 1)}], lattice)
    assert str(fp.Disassembly(solution, 1, (fp.Move((0,), shift, False),))).endswith(f" {words}")
