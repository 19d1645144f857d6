"""Pictures off the square grid, typed and drawn."""

import random

import pytest

import fastpoly as fp
from fastpoly import Board, InputError, LimitError, Shape, hexagon, pyramid, triangle
from fastpoly.shapes import lattice_named, sketches

FLOWER = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)]
PEAK = [(0, 0, 0), (1, 0, 0), (1, 0, 1), (1, 1, 0), (1, 1, 1)]
PILE = [(0, 0, 0), (0, 0, 1), (0, 1, 0), (0, 1, 1), (1, 1, 1)]


@pytest.mark.parametrize(
    ("lattice", "text", "cells"),
    [
        ("hex", "# # #\n # #", [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1)]),
        ("hex", " # #\n#   #\n # #", FLOWER),
        ("hex", " # #/# . #/ # #", FLOWER),
        ("hex", ".##/#.#/##.", FLOWER),
        ("hex", ".## / #.# / ##.", FLOWER),
        ("hex", "# # # / # #", [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1)]),
        ("hex", "A flower\r\n\r\n     o o\r\n    o . o\r\n     o o \r\n".encode("utf-16"), FLOWER),
        ("hex", ",x,x\nx,,x\nx,x,\n", FLOWER),
        ("hex", "\tx\t\tx\t\nx\t\t\t\tx\n\tx\t\tx\t\n", FLOWER),
        ("hex", [" # #", "#   #", " # #"], FLOWER),
        ("hex", "# #\n//\n  #", [(0, 0, 0), (0, 0, 1), (1, 0, 1)]),
        ("triangle", "^v^", [(0, 0), (0, 1), (0, 2)]),
        ("triangle", "v", [(0, 1)]),
        ("triangle", "V^v/^", [(0, 1), (0, 2), (0, 3), (1, 1)]),
        ("triangle", " ^\n^v^", [(0, 2), (1, 1), (1, 2), (1, 3)]),
        ("triangle", "  ▲\n▲ ▼ ▲", [(0, 2), (1, 1), (1, 2), (1, 3)]),
        ("triangle", "^ ^\nv v", [(0, 0), (0, 2), (1, 0), (1, 2)]),
        ("triangle", ".#/##", [(0, 1), (1, 0), (1, 1)]),
        ("ball", "#\n\n##\n##", PEAK),
        ("ball", "layer 1\n#\nlayer 2\n# #\n# #", PEAK),
        ("ball", " o\n\no o\no o", PEAK),
        ("ball", "##/##//#", PILE),
        ("ball", "o o\no o\n\n o", PILE),
        ("ball", "##/##//#./..", [*PILE[:4], (1, 0, 0)]),
        ("ball", "# #/###", [(0, 0, 0), (0, 0, 2), (0, 1, 0), (0, 1, 1), (0, 1, 2)]),
    ],
    ids=repr,
)
def test_pictures_as_people_type_them(lattice, text, cells):
    assert list(Board(text, lattice)) == cells
    assert Shape(text, lattice) == Shape(cells, lattice)


@pytest.mark.parametrize(
    ("lattice", "text", "message"),
    [
        ("hex", "# #\n# #", "line 2, column 1: hex cells are drawn a space apart"),
        ("hex", "##\n ##", "a space apart"),
        ("hex", "#.#.#/.#.#", "ambiguous"),
        ("hex", "# x", "ambiguous"),
        ("hex", ". . . .\n . x . .\n  . . . .", "its cells or its holes"),
        ("hex", "# ^", "cannot read '\\^'"),
        ("hex", ". .", "no cell"),
        ("hex", "# a\n\na = red\na = blue", "twice"),
        ("hex", "# a\n\na = 1.5", "a colour"),
        ("triangle", "^v^\n^v^", "line 2, column 1: '\\^' points the wrong way"),
        ("triangle", "^^", "wrong way"),
        ("ball", "", "no cell"),
    ],
    ids=repr,
)
def test_a_doubtful_picture_is_refused(lattice, text, message):
    with pytest.raises(InputError, match=message):
        Board(text, lattice)


def test_colours_and_optional_cells():
    board = Board("a + #\n B a\n\na = red\nb = 3", "hex")
    assert board.colors == {(0, 0): "red", (1, 0): 3, (1, 1): "red"}
    assert board.optional == {(0, 1), (1, 0)}
    with pytest.raises(InputError, match="only a board"):
        Shape("# +", "hex")
    assert Board("#+/a.\na = red") == Board("##/#.", colors={(1, 0): "red"}, optional=[(0, 1)])
    with pytest.raises(fp.InputError, match="plain cell or an optional one"):
        Board("++/++")


@pytest.mark.parametrize("lattice", ["square", "hex", "triangle", "ball"])
def test_what_is_drawn_reads_back(lattice):
    rng = random.Random(lattice)
    for _ in range(150):
        box = fp.box(*(rng.randint(1, 4) for _ in range(3)))
        cells = rng.sample(list(box), rng.randint(1, min(len(box), rng.choice([3, 64]))))
        palette = rng.choice([[None], [None, "a/b", 0, (1, 2, 3)], ["red", "7"]])
        shape = Shape(set(cells), lattice, {cell: rng.choice(palette) for cell in cells})
        assert Shape(str(shape), lattice) == shape == eval(repr(shape))
        share = rng.choice([0, 0.3, 1])
        board = Board(shape, optional=[cell for cell in sorted(shape.cells) if rng.random() < share])
        assert Board(str(board), lattice) == board


def test_the_usual_boards_look_as_they_should():
    assert str(hexagon(1, "triangle")) == "^v^\nv^v"
    assert str(triangle(3, "hex")) == "# # #\n # #\n  #"
    assert str(pyramid(2)) == "layer 0\n#\n\nlayer 1\n# #\n# #"


def test_positions():
    def read(text, lattice):
        return sketches.read_position(text, lattice_named(lattice))

    assert read("a A .\n . -", "hex") == {(0, 0): "a", (0, 1): "A", (0, 2): ".", (1, 0): "."}
    assert read("vAV^", "triangle") == {(0, 1): ".", (0, 2): "A", (0, 3): "V", (0, 4): "."}
    assert read("Level 1\n-7.", "triangle") == {(0, 1): "7", (0, 2): "."}
    assert list(read("A\n\nA.\n..", "ball")) == PEAK
    with pytest.raises(InputError, match="is a placed piece"):
        read("# #", "hex")


def test_a_huge_picture_is_refused():
    with pytest.raises(LimitError):
        Board("# " * 3_000_000, "hex")
