import pickle
from itertools import islice

import numpy as np
import pytest

import fastpoly as fp
from fastpoly import Board, InputError, LimitError, Shape
from tests.reference.tilings import at_origin, cells_of, grown_polyominoes, motions

U = {(0, 0), (0, 2), (1, 0), (1, 1), (1, 2)}


@pytest.mark.parametrize(
    "source",
    [
        *("U5", "u5", "U5'", "#.#/###", "# #\n###", "X.X/XXX", "101/111", "# . #\n# # #", "..../.#.#/.###"),
        [(y - 9, x + 10**20) for y, x in U],
        np.array([[1, 0, 1], [1, 1, 1]]),
        [[True, False, True], [True, True, True]],
        [[1, 0, 1, 0], [1, 1, 1, 0]],
        ["#.#", "###"],
    ],
    ids=repr,
)
def test_ways_to_give_a_shape(source):
    shape = Shape(source)
    assert (shape.cells, len(shape), shape.name) == (U, 5, "U5")
    assert shape == pickle.loads(pickle.dumps(shape)) != Shape("###/#.#")
    assert hash(shape) == hash(Shape("U5"))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("L", "L3 or L4 or L5"),
        ("X", "X5"),
        ("soma", "a set of pieces"),
        ([], "empty"),
        ([[0, 1], [1, 1]], "could be cells or rows of a mask"),
        ([(0, 0), (0, 0, 1)], "all"),
        ([(0, 0.5)], "whole number"),
        ([[1, 1, 1, 1], [1]], "ragged"),
        (np.array([[1, 2]]), r"not 2 at \(0, 1\)"),
        (np.ones(3), "2 or 3 dimensions"),
        (5, "not 5"),
    ],
    ids=repr,
)
def test_bad_shapes(source, message):
    with pytest.raises(InputError, match=message):
        Shape(source)


@pytest.mark.parametrize(
    "picture", ["#", "###/#..", ".##/##./.#.", "#.#/###", "##/#.//.#/..", "##/#.//#./.."]
)
@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("rotate", [False, True])
def test_orientations(picture, flip, rotate):
    cells, shape = cells_of(picture), Shape(picture)
    expected = {at_origin(list(map(move, cells))) for move in motions(len(min(cells)), flip, rotate)}
    found = shape.orientations(flip=flip, rotate=rotate)
    assert len(found) == len(expected)
    assert set(found) == set(map(Shape, expected))
    assert {turned.canonical(flip=flip, rotate=rotate) for turned in found} <= set(found)
    assert len({turned.canonical(flip=flip, rotate=rotate) for turned in found}) == 1


def test_chirality_and_names():
    assert sorted(shape.name for shape in fp.polyominoes(5) if shape.is_chiral) == [f"{c}5" for c in "FLNPYZ"]
    assert Shape("##/#.//.#/..").is_chiral and not Shape("##/#.//#./..").is_chiral
    assert [Shape(s).name for s in ("L3", "J4", "L4'", "#/#", "######")] == ["V3", "J4", "J4", "I2", None]


def test_boards():
    board = fp.rect(2, 3) - [(0, 0)] | [(-1, 5)]
    assert list(board) == [(-1, 5), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)]
    assert board == pickle.loads(pickle.dumps(board)) == Board(board.cells)
    assert (0, 1) in board and (0, 0) not in board
    assert list(Board("../.#")) == [(1, 1)]
    assert list(fp.box(2, 1, 1)) == list(Board("#//#")) == [(0, 0, 0), (1, 0, 0)]
    with pytest.raises(InputError, match=r"\(2, 0\) cannot be removed"):
        board - [(2, 0)]
    with pytest.raises(InputError, match="rows must be at least 1"):
        fp.rect(0, 3)
    with pytest.raises(LimitError, match="cells across"):
        Board([(0, 0), (0, 10**9)])


@pytest.mark.parametrize(("kind", "flip", "rotate"), [("free", 1, 1), ("one-sided", 0, 1), ("fixed", 0, 0)])
@pytest.mark.parametrize("size", range(1, 9))
def test_polyominoes_are_those_grown_cell_by_cell(size, kind, flip, rotate):
    def class_of(cells):
        return frozenset(at_origin(list(map(move, cells))) for move in motions(2, flip, rotate))

    def fits(forms):
        return any(all(y < 2 and x < 4 for y, x in cells) for cells in forms)

    expected = set(map(class_of, grown_polyominoes(size)))
    found = [class_of(shape.cells) for shape in fp.polyominoes(size, kind)]
    assert (set(found), len(found), fp.count_polyominoes(size, kind)) == (
        expected,
        len(expected),
        len(expected),
    )
    boxed = [shape.cells for shape in fp.polyominoes(size, kind, within=(2, 4))]
    assert all(fits([cells]) for cells in boxed)
    assert len(boxed) == len(set(map(class_of, boxed))) == sum(map(fits, expected))


@pytest.mark.parametrize(
    ("size", "kind", "expected"),
    [
        *zip(range(9, 13), ["free"] * 4, [1285, 4655, 17073, 63600], strict=True),
        (16, "free", 13079255),
        (12, "one-sided", 126759),
        (12, "fixed", 505861),
    ],
)
def test_published_counts(size, kind, expected):
    assert fp.count_polyominoes(size, kind) == expected


@pytest.mark.parametrize("kind", ["free", "one-sided", "fixed"])
def test_polyominoes_are_lazy(kind):
    assert len(set(islice(fp.polyominoes(64, kind, timeout=60), 500))) == 500


def test_bad_requests_fail_at_the_call():
    for arguments, message in [((0,), "at least 1"), ((3, "loose"), "kind must be"), ((), "needs a number")]:
        with pytest.raises(InputError, match=message):
            fp.polyominoes(*arguments)
    with pytest.raises(LimitError):
        fp.count_polyominoes(65)
