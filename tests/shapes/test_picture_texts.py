"""Boards, shapes, positions and pieces in the marks that people use, and as fastpoly draws them."""

import json
import random
from itertools import product

import numpy as np
import pytest

import fastpoly as fp
from fastpoly.cli.pieces import pieces_of
from fastpoly.cover.bounds import UNLIMITED
from fastpoly.shapes.pictures import read_position

pytestmark = pytest.mark.filterwarnings("error")

TO_ASCII = str.maketrans({**dict.fromkeys("╵╷╴┘┐┤╶└┌├┴┬┼", "+"), "│": "|", "─": "-", "·": "."})


@pytest.mark.parametrize(
    ("cell", "gap"),
    [
        *product("TaÄ@■🟦⬛●", ".□⬜"),
        "#-",
        "#_",
        "🟩⬛",
        "□.",
        "⬜.",
        "●○",
        "█░",
        ("◼\ufe0f", "◻\ufe0f"),
        "L ",
    ],
)
@pytest.mark.parametrize(
    "picture", ["###\n.#.", "Monday\n###\n.#.", "# # #\n. # .", "###/.#.", "#,#,#\n.,#,."]
)
def test_marks(picture, cell, gap):
    text = picture.translate({ord("#"): cell, ord("."): gap})
    assert fp.Board(text).cells == fp.Shape(text).cells == fp.Shape("T4").cells


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("TTT\n.L.", "ambiguous"),
        ("🟦🟦\n🟥⬜", "ambiguous"),
        ("🟦🟦🟦\n  🟦", "wider than a space"),
        ("22\n2.", "cannot read '2'"),
        ("[(0, 0), (0, 1), (1, 0)]", "cells or the rows of a mask"),
        ("[[0, 0], [0, 2]]", "cannot read '2'"),
        ("| # | yes |\n| # | # |", "cannot read 'yes'"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(fp.InputError, match=cause):
        fp.Board(text)


def random_masks(count):
    rng = random.Random(3)
    for _ in range(count):
        size = [rng.randint(2, 9)] * rng.randrange(2) + [rng.randint(1, 4), rng.randint(1, 6)]
        mask = np.array([rng.random() < 0.5 for _ in range(np.prod(size))]).reshape(size)
        mask.flat[0] = mask.flat[-1] = True
        yield mask


def test_lists_as_programs_print_them():
    for mask in random_masks(30):
        for text in str(mask), repr(mask), str(mask * 1), str(mask.tolist()), json.dumps((mask * 1).tolist()):
            assert fp.Board(text) == fp.Board(mask), text


def test_drawings_read_back():
    for mask in random_masks(120):
        for drawn in fp.Board(mask), fp.Shape(mask):
            text = str(drawn)
            assert type(drawn)(text) == type(drawn)(text.translate(TO_ASCII)) == drawn, text
    piece = fp.Shape("##/#.//.#/..")
    assert (
        fp.Tiling(fp.Board(piece), str(piece)).count()
        == fp.Tiling(fp.Board(piece), [str(piece)]).count()
        == 1
    )


@pytest.mark.parametrize("position", ["AABB/CC../D.../D...", "AA./B../B..//C../C../...", "AAA./A.../ ..."])
def test_a_drawn_position_reads_back(position):
    pieces = "I2:any O1:0-1 ###/#..:0-1"
    tiling = fp.Tiling.from_position(position, pieces)
    again = fp.Tiling.from_position(str(tiling), pieces)
    assert set(again.solutions()) == set(tiling.solutions()) != set()
    solution = tiling.solve()
    assert list(fp.Tiling.from_position(str(solution), pieces).solutions()) == [solution]
    assert fp.Board(str(solution)) == tiling.board


def test_layers_side_by_side_below_captions():
    assert fp.Shape("layer 0   layer 1\n##        .#\n#.        ..") == fp.Shape("##/#.//.#/..")


@pytest.mark.parametrize("text", ["XX  XX\nX   X", "XX XX\nX  X", "## #.\n#. ..", "# #   # #\n#       #"])
def test_drawings_side_by_side_are_remarked(text):
    for read in fp.Shape, fp.Board, lambda text: fp.Tiling(fp.rect(3, 6), [text]):
        with pytest.warns(UserWarning, match="separate pieces.*layers"):
            read(text)


def test_a_blank_line_in_a_sheet_is_remarked():
    with pytest.warns(UserWarning, match="3-D"):
        fp.Board("1,1\n1,1\n\n1,1\n1,1")
    assert fp.Board("layer 1,\n1,1\n1,1\nlayer 2,\n1,1\n1,1") == fp.box(2, 2, 2)


@pytest.mark.parametrize(
    "text",
    [
        "....\nAAaa",
        "....\n1122",
        "⬜⬜⬜⬜\n🟥🟥🟦🟦",
        ".,.,.,.\n10,10,11,11",
        "[[null, null, null, null], [1, 1, 2, 2]]",
    ],
)
def test_labels_in_a_position(text):
    assert fp.Tiling.from_position(text, "I2:any I4:0-1").count() == 2


def test_a_first_row_of_labels_is_kept_or_remarked():
    assert len(read_position("AA 11\n.....")) == 9
    assert len(read_position("Monday\n......." + "." * 4)) == len(read_position("LEVEL 1\n" + "." * 11)) == 11
    for row in "Abb", "Abbcc", "Aa bb", "Ab", "Abb.", "Ab12":
        with pytest.warns(UserWarning, match="read as a title"):
            read_position(f"{row}\n....\n....")


def test_zero_is_to_fill_where_there_is_no_dot():
    assert read_position("0.") == {(0, 0): "0", (0, 1): "."}
    with pytest.warns(UserWarning, match="0 is read as a cell to fill"):
        assert read_position("01") == {(0, 0): ".", (0, 1): "1"}


def test_cells_in_an_array_are_remarked():
    for size in (2, 2), (2, 2, 2):
        for bits in range(3, 2 ** np.prod(size), 3 if len(size) == 2 else 11):
            cells = np.argwhere(np.unpackbits(np.uint8(bits))[-np.prod(size) :].reshape(size))
            with pytest.warns(UserWarning, match="rows are cells"):
                fp.Board(cells)
    for mask in [[1, 1, 1], [0, 1, 0]], [[0, 1], [1, 1]], [[1, 0], [1, 1], [0, 1]], [[1, 1]]:
        assert len(fp.Shape(np.array(mask))) == np.sum(mask)


@pytest.mark.parametrize(("row", "rows"), [("#\n.\n", 10**6), (".\n", 2 * 10**6), ("T/", 2 * 10**6)])
def test_a_tall_picture_is_refused_before_it_is_split(row, rows, monkeypatch):
    monkeypatch.delattr("fastpoly._text.lines")
    with pytest.raises(fp.LimitError):
        fp.Board(row * rows)


def test_a_long_string_of_pieces_is_refused():
    with pytest.raises(fp.LimitError, match="characters"):
        fp.Tiling(fp.rect(2, 2), "O1 " * 2_000_000)


def test_blocks():
    assert fp.Tiling(fp.rect(5, 6), "2x3:5").count() == fp.Tiling(fp.rect(5, 6), "###/###:5").count() == 2
    assert fp.Tiling(fp.box(2, 2, 4), "1X2×4:any").count() == 2
    assert fp.Tiling(fp.rect(1, 11), ["1x10", "1x1"]).count() == 2
    with pytest.raises(fp.InputError, match="empty"):
        fp.Tiling(fp.rect(2, 2), "2x0")


ONCE, ANY = None, (0, UNLIMITED)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("###\n.#.\n\n##\n#.\n", [("T4", ONCE), ("V3", ONCE)]),
        ("TTT  VV\n T   V\n", [("T4", ONCE), ("V3", ONCE)]),
        ("# # #   # #\n  #     #\n", [("T4", ONCE), ("V3", ONCE)]),
        ("My pieces\n\nT4\n###\n.#.\nsmall one: 2\n##\n#.", [("T4", ONCE), ("V3", (2, 2))]),
        ("A\n###\n.#.\n\nB x3\n##\n#.\n\n#", [("T4", ONCE), ("V3", (3, 3)), ("O1", ONCE)]),
        ("# two pieces\n###/.#.:any\nV3:2 1x2", [("T4", ANY), ("V3", (2, 2)), ("I2", ONCE)]),
        ("1,1,1\r\n0,1,0\r\n,,\r\n1,1,\r\n1,,\r\n", [("T4", ONCE), ("V3", ONCE)]),
        (f"{fp.Shape('T4')}\n\n{fp.Shape('V3')}", [("T4", ONCE), ("V3", ONCE)]),
        ("layer 0\n##\nlayer 1\n#.\n\n##", [("##//#.", ONCE), ("I2", ONCE)]),
        ("##\n//\n#.", [("##//#.", ONCE)]),
        ("A    B\n###  ##\n.#.  #.", [("T4", ONCE), ("V3", ONCE)]),
        ("#.#", [("#.#", ONCE)]),
    ],
)
def test_a_file_of_pieces(text, expected, tmp_path):
    (path := tmp_path / "pieces.txt").write_bytes(text.encode())
    found = [(entry.piece, entry.bounds) for entry in pieces_of([str(path)])]
    assert found == [(fp.Shape(piece), bounds) for piece, bounds in expected]


@pytest.mark.parametrize("text", ["I2:any\n###", "##/#.\n###", "Trominoes\n\n###\n\n##\n#."])
def test_a_caption_that_could_be_more_pieces_is_refused(text, tmp_path):
    (path := tmp_path / "pieces.txt").write_bytes(text.encode())
    with pytest.raises(fp.InputError, match="ambiguous"):
        pieces_of([str(path)])


def test_files_among_other_pieces(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in ("set", "##\n\n###"), ("T4", "#"), ("typo.txt", "I2\npentominos"), ("empty.txt", ""):
        (tmp_path / name).write_bytes(text.encode())
    found = [(entry.piece.name, entry.bounds) for entry in pieces_of(["set:any", "T4", "##\n#:2"])]
    assert found == [("I2", ANY), ("I3", ANY), ("T4", ONCE), ("V3", (2, 2))]
    for name, cause in (
        ("typo.txt", "did you mean"),
        ("empty.txt", "no piece"),
        ("gone.txt", "cannot read gone"),
    ):
        with pytest.raises(fp.InputError, match=cause):
            pieces_of([name])
