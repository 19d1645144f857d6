import pickle
import re

import numpy as np
import pytest

import fastpoly as fp
from fastpoly import InputError, LimitError, Shape, Tiling, box, rect

C = "###/#../###"


@pytest.mark.parametrize(
    ("board", "pieces", "rules", "expected"),
    [
        (".#/##/##", "P5", {}, 1),
        ("##./.##", [".##/##."], {}, 1),
        ("##./.##", [".##/##."], {"flip": False}, 0),
        ("##./.##", "S4'", {"flip": False}, 1),
        (rect(2, 2), "I2 I2", {}, 2),
        (rect(2, 2), ["I2", "#/#"], {}, 2),
        (rect(2, 2), "I2:2", {"rotate": False}, 1),
        (rect(2, 5), "T4 Z4", {"gaps": True}, 4),
        (rect(4, 4), {C: 2}, {"gaps": True}, 4),
        (rect(1, 2), "I2:any", {"gaps": True}, 2),
        (rect(5, 8), "I4:2 O4:2 T4:2 L4 J4 S4 Z4", {"flip": False}, 740),
        (rect(2, 4), {"L4": (0, 1), "J4": (0, 1)}, {}, 2),
        (rect(2, 4), {Shape("I2"): fp.ANY, "O4": (1, 2)}, {}, 6),
        (rect(2, 4), "i2:any, o4:1-any", {}, 6),
        (".#/.#/##", "L4", {"rotate": False, "flip": True}, 1),
        ("##/#./#.", "L4", {"rotate": False, "flip": True}, 0),
        ("##/#.//.#/..", ["##/#.//../#."], {}, 0),
        ("##/#.//.#/..", ["##/#.//../#."], {"flip": True}, 1),
        ("#.#/###", "#.#\n###", {}, 1),
        (rect(1, 5), "##:1\n###", {}, 2),
        (box(3, 1, 1), "I3", {}, 1),
        (np.ones((2, 3), bool), "I2:3", {}, 3),
        ([[True, True], [True, False]], "V3", {}, 1),
    ],
)
def test_small_inputs(board, pieces, rules, expected):
    tiling = Tiling(board, pieces, **rules)
    assert tiling.count() == len(list(tiling.solutions())) == tiling.count() == expected


def test_solutions_use_the_caller_s_cells_and_first_listed_piece():
    [placement] = Tiling([(5, 5), (5, 6)], ["#/#", "I2:0-1"]).solve().placements
    assert placement.cells == frozenset([(5, 5), (5, 6)])
    assert placement.piece == Shape("#/#")


def test_a_tiling_and_its_solutions_survive_pickling():
    tiling = Tiling.from_position("AA../....", "I2:any")
    solutions = list(tiling.solutions())
    assert list(pickle.loads(pickle.dumps(tiling)).solutions()) == pickle.loads(pickle.dumps(solutions))
    assert len(solutions) == 2


@pytest.mark.parametrize(("counts", "fits"), [((1, 1, 2, 2), True), ((1, 1, 3, 2), False)])
def test_packing_with_gaps(counts, fits):
    pieces = dict(zip(["###/##./##.", ".##/###/##.", C, "###/.#./###"], counts, strict=True))
    assert (Tiling(rect(5, 12), pieces, gaps=True).solve(timeout=60) is not None) == fits


@pytest.mark.parametrize(
    ("board", "pieces", "reason"),
    [
        (rect(5, 8), "I4:2 O4:2 T4:2 L4 J4 S4:2 Z4", "area of 44 cells, and the board has 40"),
        (rect(3, 3), "I2:any", "no choice of the pieces"),
        (rect(2, 5), "X5 I5", "the piece X5 fits nowhere"),
        ("###.#", "I2:any", r"no piece can cover the cell \(0, 4\)"),
        ("###.#####", "I2:any", r"at \(0, 0\) is sealed off"),
        (rect(4, 7), "tetris", "checkerboard"),
        (rect(20, 20) - [(0, 0), (19, 19)], "I2:any", "checkerboard"),
        (rect(14, 15), "hexominoes", "checkerboard"),
        (rect(10, 10), "I4:any", "stripe"),
        (rect(10, 10), "L4:any", "stripe"),
        (rect(8, 8) - [(0, 0)], "I3:any", "stripe"),
    ],
)
def test_why_not(board, pieces, reason):
    tiling = Tiling(board, pieces)
    assert re.search(reason, tiling.why_not())
    assert (tiling.count(timeout=10), tiling.solve(timeout=10)) == (0, None)


def test_why_not_does_not_search():
    tiling = Tiling(rect(8, 10), "T4:any")
    assert (tiling.why_not(), tiling.count()) == (None, 0)


@pytest.mark.parametrize(
    ("board", "pieces", "message"),
    [
        ([], "I2", "the board is empty"),
        ("../..", "I2", "draw each cell as #"),
        ((6, 10), "I2", r"rect\(rows, cols\)"),
        (rect(2, 2), "", "no pieces"),
        (rect(2, 2), "L", "L3 or L4 or L5"),
        (rect(2, 2), "pentominos", "did you mean pentominoes"),
        (rect(2, 2), "T6", "did you mean T4 or T5"),
        (rect(2, 2), "dominoes", "did you mean I2"),
        (rect(2, 2), "2xI2", "'2xI2': a count follows a colon"),
        (rect(2, 2), "I2x2", "'I2x2': a count follows a colon"),
        (rect(2, 2), "I2 #?", "in the piece '#.', row 1, column 2"),
        (rect(3, 3), "#.#\n###:1 T4", "could be two pieces or rows of one"),
        (rect(3, 3), "#.#\n###\nT4", "could be two pieces or rows of one"),
        (rect(3, 3), "# #\n###", "could be two pieces or rows of one"),
        (rect(2, 2), "I2:two", "cannot read the count in 'I2:two'"),
        (rect(2, 2), "I2:3-1", "upper bound"),
        (rect(2, 2), {"I2": -1}, "at least 0"),
        (rect(2, 2), {"I2": 1.5}, "whole number"),
        (rect(2, 2), {"I2:2": 2}, "two counts"),
        (rect(2, 2), [(0, 0), (0, 1)], "is a cell, not a piece"),
        (rect(2, 2), "soma", "the board is 2-D"),
        (rect(2, 2), ["#X"], "row 1, column 2: the picture is ambiguous"),
    ],
)
def test_bad_input(board, pieces, message):
    with pytest.raises(InputError, match=message):
        Tiling(board, pieces)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("..AA/.AA.", r"the piece 'A' at \(0, 2\) is S4, which is not in the set"),
        ("AAB./..B.", r"the piece 'B' at \(0, 2\) is one I2 too many"),
        ("AA#./....", "column 3: cannot read '#'"),
    ],
)
def test_bad_positions(text, message):
    with pytest.raises(InputError, match=message):
        Tiling.from_position(text, "I2 I3:2")


def test_text_is_no_flag():
    for name in "flip", "rotate", "gaps":
        with pytest.raises(InputError, match=f"{name} must be True or False"):
            Tiling(rect(2, 2), "O4", **{name: "no"})
    with pytest.raises(InputError, match="up_to_symmetry must be"):
        Tiling(rect(2, 2), "O4").count(up_to_symmetry="no")


def test_limits():
    with pytest.raises(LimitError, match="cells in a board"):
        rect(10**6, 10**6)
    with pytest.raises(LimitError, match="cells in all placements"):
        Tiling(rect(1000, 1000), "pentominoes:any").count()


def test_a_large_board_is_tiled():
    solution = Tiling(rect(200, 201), "I2:any").solve(timeout=120)
    assert len({cell for placement in solution.placements for cell in placement.cells}) == 200 * 201
