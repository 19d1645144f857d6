"""Restrictions, worths, and the ways out of a tiling and back in."""

import json
import pickle
import re
from random import Random

import pytest

import fastpoly as fp
from fastpoly import Board, InputError, Placement, Shape, Tiling, box, rect
from tests.tiling.test_against_reference import cell_sets, random_problem

DOMINOES = Tiling(rect(2, 3), "I2:3")
LEFT, TOP, MIDDLE = [(0, 0), (1, 0)], [(0, 0), (0, 1)], [(0, 1), (1, 1)]


def test_parts_are_placements_in_any_orientation_or_just_cells():
    for part in LEFT, set(LEFT), [[0, 0], [1, 0]], Placement(Shape("#/#"), frozenset(LEFT)):
        assert DOMINOES.restrict(require=[part]).count() == 2
        assert DOMINOES.restrict(forbid=[part]).count() == 1
    assert DOMINOES.restrict([LEFT, LEFT]).placed == (Placement(Shape("I2"), frozenset(LEFT)),)
    assert DOMINOES.restrict().count() == DOMINOES.count() == 3


@pytest.mark.parametrize(
    ("tiling", "reason"),
    [
        (DOMINOES.restrict([LEFT, TOP]), r"two required placements cover the cell \(0, 0\)"),
        (DOMINOES.restrict([LEFT]).restrict([TOP]), "two required placements"),
        (DOMINOES.restrict(forbid=[LEFT]).restrict([LEFT]), "both required and forbidden"),
        (
            DOMINOES.restrict([LEFT]).restrict(forbid=lambda p: (1, 0) in p.cells),
            "both required and forbidden",
        ),
        (Tiling(rect(2, 3), "I2", gaps=True).restrict([LEFT, MIDDLE]), "required more often"),
        (DOMINOES.restrict(forbid=[LEFT, TOP]), r"cell \(0, 0\), but for where it is forbidden"),
    ],
)
def test_restrictions_that_cannot_be_met(tiling, reason):
    for each in tiling, pickle.loads(pickle.dumps(tiling)):
        assert (each.count(), each.solve(), each.forced(), each.to_cover().count()) == (0, None, None, 0)
        assert not any(each.frequencies().values())
        assert re.search(reason, each.why_not())


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ([(0, 0), (1, 1)], r"\[\(0, 0\), \(1, 1\)\] is no way in which any of the pieces may lie"),
        ([(0, 2), (0, 3)], r"holds the cell \(0, 3\), which is not on the board"),
        (Placement(Shape("I3"), frozenset(TOP)), "is not one of the pieces"),
        ((0, 0), "a part is a Placement or a collection of cells"),
        ("I2", "a part is a Placement or a collection of cells"),
    ],
)
def test_a_part_that_is_not_the_problem_s(part, message):
    for keyword in "require", "forbid":
        with pytest.raises(InputError, match=message):
            DOMINOES.restrict(**{keyword: [part]})


def test_a_finished_position_has_one_tiling():
    for tiling in DOMINOES, Tiling(rect(2, 2, wrap=1), "O4"):
        done = tiling.restrict(tiling.solve().placements)
        assert (done.count(), done.count(up_to_symmetry=True), done.count(memory=1 << 24)) == (1, 1, 1)
        assert done.forced() == done.placements() == done.sample(1)[0].placements


def test_cells_alone_do_not_choose_between_pieces_that_fit_them():
    red, blue = (Shape("##", colors={(0, 0): color}) for color in ("red", "blue"))
    tiling = Tiling(rect(1, 4), [red, blue])
    assert len(set(tiling.solutions())) == 2
    assert tiling.restrict(forbid=[TOP]).count() == 0
    assert tiling.restrict([Placement(blue, frozenset(TOP))]).solve().placements[1].piece == red
    with pytest.raises(InputError, match="say which"):
        tiling.restrict([TOP])
    with pytest.raises(InputError, match="could be"):
        Tiling.from_position("AA..", [red, blue])


def test_a_checkpoint_belongs_to_its_restrictions_seams_and_colours(tmp_path):
    board = rect(4, 4)
    plain = Tiling(board, "I2:any")
    variants = [
        plain,
        plain.restrict([TOP]),
        plain.restrict(forbid=[TOP]),
        plain.restrict(forbid=[LEFT]),
        Tiling(Board(board, wrap=0), "I2:any"),
        Tiling(Board(board, optional=TOP), "I2:any"),
        Tiling(Board(board, colors={(0, 0): 1}), {Shape("##", colors={(0, 0): 2, (0, 1): 1}): fp.ANY}),
        Tiling(Board(board, colors={(0, 0): 1}), {Shape("##", colors={(0, 0): 2, (0, 1): 2}): fp.ANY}),
        Tiling(rect(4, 4, lattice="hex"), {Shape("##", "hex"): fp.ANY}),
    ]
    for number, tiling in enumerate(variants):
        path = tmp_path / str(number)
        copy = pickle.loads(pickle.dumps(tiling))
        assert tiling.count(checkpoint=path) == copy.count(checkpoint=path) == len(list(tiling.solutions()))
        for other in variants[:number]:
            with pytest.raises(InputError, match="checkpoint"):
                other.count(checkpoint=path)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([LEFT, MIDDLE], r"the cell \(0, 2\) is not covered"),
        ([LEFT, TOP], r"the cell \(0, 0\) is covered twice"),
        ([LEFT, LEFT], "covered twice"),
        (None, "must be a list of placements"),
    ],
)
def test_what_is_no_solution(parts, message):
    with pytest.raises(InputError, match=message):
        DOMINOES.solution(parts)


def test_a_solution_must_meet_the_counts_and_the_restrictions():
    with pytest.raises(InputError, match="is 1, and must be at least 2"):
        Tiling(rect(2, 3), "I2:2", gaps=True).solution([LEFT])
    with pytest.raises(InputError, match="is 2, and must be at most 1"):
        Tiling(rect(2, 3), "I2", gaps=True).solution([LEFT, MIDDLE])
    upright = [LEFT, MIDDLE, [(0, 2), (1, 2)]]
    with pytest.raises(InputError, match="is forbidden"):
        DOMINOES.restrict(forbid=[MIDDLE]).solution(upright)
    assert DOMINOES.restrict([LEFT]).solution(upright[1:]) == DOMINOES.solution(upright)


def test_a_piece_that_fitted_once_is_checked_again_in_another_pose():
    domino = Shape("I2")
    for wrong in [(0, 2), (1, 1)], [(0, 3), (0, 4)], []:
        with pytest.raises(InputError):
            Tiling(rect(2, 4), "I2:any", gaps=True).solution(
                Placement(domino, frozenset(c)) for c in (TOP, wrong)
            )
    up = Shape([(0, 0)], "triangle")
    with pytest.raises(InputError, match="is no way in which"):
        Tiling(rect(1, 2, lattice="triangle"), {up: 2}, rotate=False).solution(
            [Placement(up, frozenset([cell])) for cell in TOP]
        )


def test_an_array_is_indexed_by_cell():
    solution = Tiling([(1, 1), (1, 2), (2, 2)], "I2", gaps=True).solution([[(1, 2), (2, 2)]])
    assert solution.to_array().tolist() == [[-1, -1, -1], [-1, 0, 1], [-1, -1, 1]]
    assert Tiling([(-1, 0, -2), (0, 0, -2)], "I2").solve().to_array().tolist() == [[[1]], [[1]]]


@pytest.mark.parametrize(
    ("board", "pieces", "gaps"),
    [
        (rect(6, 10), "pentominoes", False),
        (rect(3, 9), "O1 I2 I3 V3 O4 L4 P5 U5", False),
        (rect(5, 5) - [(0, 0), (2, 2), (4, 4)], "T4:2 I2:3", True),
        (rect(20, 21), "I2:any", False),
        (rect(16, 16), "#.#:any #:40", False),
        (Board("#.#/#.#/#.#"), "I3:2", False),
        (Board("##/../##"), "I2:2", False),
        (Board("##..##/##..##"), "I2:4", False),
        (Board("#.#/.#./#.#"), "O1:any", False),
        (Board([(0, 0, 0), (0, 1, 0), (2, 1, 0), (2, 2, 0)]), "I2:2", False),
        (box(3, 3, 3), "soma", False),
        (box(5, 5, 6), "I2:any", False),
        (rect(4, 15, wrap=1), "pentominoes", False),
        (rect(12, 12, wrap=(0, 1)), "I2:any", False),
        (rect(4, 7, lattice="hex"), "tetrahexes", False),
        (fp.hexagon(7), "##:any #", False),
        (fp.hexagon(5, "triangle"), "^v:any", False),
        (fp.triangle(3), "^v^:3", False),
        (box(2, 2, 4, lattice="triangle"), "^v:any", False),
        (fp.tetrahedron(4), "I4:2 2x3:2", False),
        (fp.pyramid(3), "I2:5", True),
    ],
    ids=repr,
)
def test_a_solution_comes_back_from_each_of_its_forms(board, pieces, gaps):
    tiling = Tiling(board, pieces, gaps=gaps)
    for seed in range(3):
        solution = tiling.solve(seed=seed)
        data = json.loads(json.dumps(solution.to_dict()))
        assert tiling.solution(placement["cells"] for placement in data["placements"]) == solution
        array = solution.to_array()
        assert all(
            array[cell] == n for n, placed in enumerate(solution.placements, 1) for cell in placed.cells
        )
        text = solution.to_position()
        position = Tiling.from_position(text, pieces, gaps=gaps, lattice=board.lattice, wrap=board.wrap)
        assert Shape(position.board) == Shape(board)
        there = dict(zip(position.board, board, strict=True))
        assert tiling.solution(map(there.get, placed.cells) for placed in position.placed) == solution


@pytest.mark.parametrize("dimensions", [2, 3])
def test_optima_are_the_best_of_all_solutions(dimensions):
    rng, compared = Random(dimensions), 0
    while compared < 40:
        tiling, _, stated = random_problem(rng, dimensions)
        if not 1 < tiling.count() < 500:
            continue
        compared += 1
        if rng.random() < 0.5:
            tiling = tiling.restrict(tiling.solve().placements[:1])
        solutions = list(tiling.solutions())
        own = {placement: rng.randint(-5, 5) for placement in tiling.placements()}
        worths = {placement.piece: rng.randint(-3, 9) for placement in tiling.placements()[::3]}
        for objective, worth in [
            ("pieces", lambda _: 1),
            ("cells", lambda placement: len(placement.cells)),
            (worths, lambda placement, worths=worths: worths.get(placement.piece, 0)),
            (own.get, own.get),
        ]:
            values = {cell_sets(solution): sum(map(worth, solution.placements)) for solution in solutions}
            for verb, pick in (tiling.maximize, max), (tiling.minimize, min):
                best, expected = verb(objective), pick(values.values())
                assert (values[cell_sets(best.solution)], *best[1:]) == (*[expected] * 3, True), stated


@pytest.mark.parametrize(
    ("objective", "message"),
    [
        ({"T4": 1}, "'T4' is given a worth, but it is not one of the pieces"),
        ({"I2": 1.5}, "the worth of 'I2' must be a whole number"),
        ({"I2": 1, "#/#": 2}, "has another worth"),
        ("area", "an objective is"),
    ],
)
def test_bad_objectives(objective, message):
    with pytest.raises(InputError, match=message):
        DOMINOES.maximize(objective)


def test_names_that_share_a_letter_are_drawn_with_their_sizes():
    picture = str(Tiling(rect(2, 4), "O1 O4 V3").solve())
    assert (picture.count("O1"), picture.count("O4"), picture.count("V"), picture.count("V3")) == (1, 4, 3, 0)


@pytest.mark.parametrize(
    ("board", "pieces"),
    [
        (fp.hexagon(2), "##:any #"),
        (fp.rect(2, 3, wrap=1), {"###": (0, None), "##.#": (0, None), "#.#.#": (0, None)}),
        (fp.rect(2, 2), {"I2": (0, 2), fp.Shape("I2", colors={(0, 0): (255, 0, 0)}): (0, 2)}),
    ],
)
def test_a_solution_is_read_back_from_its_data(board, pieces):
    tiling = fp.Tiling(board, pieces)
    for solution in tiling.solutions():
        data = json.loads(json.dumps(solution.to_dict()))
        assert tiling.solution(data) == tiling.solution(data["placements"]) == solution
        assert list(tiling.restrict(require=data).solutions()) == [solution]


def test_worths_by_placement():
    tiling = fp.Tiling(fp.rect(2, 3), "I2:any")
    [middle] = [each for each in tiling.placements() if each.cells == {(0, 1), (1, 1)}]
    assert tiling.maximize({middle: 5}).value == 5
    assert tiling.maximize({middle: 5, "I2": 1}).value == 7
    with pytest.raises(fp.InputError, match="not on the board"):
        tiling.maximize({fp.Placement(middle.piece, frozenset({(5, 5), (5, 6)})): 1})
    for cells in middle.cells, tuple(sorted(middle.cells)), frozenset({(0, 0), (0, 1)}):
        assert tiling.maximize({cells: 5}).value == 5
    with pytest.raises(fp.InputError, match="for a piece wherever it lies, give a Shape"):
        tiling.maximize({frozenset({(5, 5), (5, 6)}): 1})
