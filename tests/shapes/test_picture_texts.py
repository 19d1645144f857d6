"""Boards, shapes, positions and pieces in the marks that people use, and as fastpoly draws them."""

import json
import pickle
import random
from itertools import permutations, product

import numpy as np
import pytest

import fastpoly as fp
from fastpoly.tiling.position import position_marks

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
        ("AAB\nABB\nCCC", "ambiguous"),
        ("1\n110\n111", "gives the size as 1"),
        (np.nonzero(np.ones((2, 2))), "cells or rows of a mask"),
        ("🟦🟦\n🟥⬜", "ambiguous"),
        ("🟦🟦🟦\n  🟦", "wider than a space"),
        ("2.\n22", "cannot read '2'"),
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
def test_drawings_side_by_side_are_refused(text):
    for read in fp.Shape, fp.Board, lambda text: fp.Tiling(fp.rect(3, 6), [text]):
        with pytest.raises(fp.InputError, match="separate pieces or layers"):
            read(text)


def test_a_blank_line_in_a_sheet_is_refused():
    with pytest.raises(fp.InputError, match="3-D"):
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


def test_a_first_row_of_labels_is_kept_or_refused():
    assert len(position_marks("AA 11\n.....", "square")) == len(position_marks("Aa bb\n.....", "square")) == 9
    assert len(position_marks("Abb\nA..\n...", "square")) == 9
    assert (
        len(position_marks("Monday\n......." + "." * 4, "square"))
        == len(position_marks("LEVEL 1\n" + "." * 11, "square"))
        == 11
    )
    for row in "Abb", "Abbcc", "Ab", "Abb.", "Ab12":
        with pytest.raises(fp.InputError, match="a title or a row"):
            position_marks(f"{row}\n....\n....", "square")


def test_zero_is_to_fill_where_it_is_no_piece():
    assert len(fp.Tiling.from_position("00..", "I2:2").placed) == 1
    assert fp.Tiling.from_position("[[1, 1, 0, 0], [0, 0, 0, 0]]", "I2:4").count() == 2
    with pytest.raises(fp.InputError, match="0 is ambiguous"):
        fp.Tiling.from_position("1100", "I2:2")


def test_cells_in_an_array_are_refused():
    for size in (2, 2), (2, 2, 2):
        for bits in range(3, 2 ** np.prod(size), 3 if len(size) == 2 else 11):
            cells = np.argwhere(np.unpackbits(np.uint8(bits))[-np.prod(size) :].reshape(size))
            with pytest.raises(fp.InputError, match="could be cells"):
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


@pytest.mark.parametrize(
    "head",
    [
        *["2 3", "3 2", "2x3", "2,3", "2\n3", "3\n2", "rows 2 cols 3", "Room\n2 3", "2 3\nRoom", "size: 2x3"],
        *[
            "Room",
            "Box",
            "Zoo",
            "A",
            "No. 5",
            "#3",
            "B2",
            "2b",
            "2024-05-01",
            "房间",
            "Room 101",
            "--- Room ---",
        ],
        *["Room\n***", "=====\nRoom\n=====", "Board (2x3)", "1. Easy"],
    ],
)
@pytest.mark.parametrize(
    "grid", ["###\n##.", "1 1 1\n1 1 0", "TRUE;TRUE;TRUE\nTRUE;TRUE;FALSE", "{{1,1,1},\n{1,1,0}}"]
)
def test_a_title_or_a_size_above_a_board(head, grid):
    assert fp.Board(f"{head}\n{grid}") == fp.Board("###/##.")


@pytest.mark.parametrize(
    "text",
    [
        *[
            "2 3\n111110",
            "True True True\nTrue True False",
            "[1 1 1; 1 1 0]",
            "int b[2][3] = {\n{1,1,1},\n{1,1,0}\n};",
        ],
        *["  1 2 3\nA # # #\nB # # .", "  123\n1 ###\n2 ##.", "123\n###\n##.", "A,B,C\n1,1,1\n1,1,0"],
        *[",0,1,2\n0,1,1,1\n1,1,1,0", "0,1,2\n1,1,1\n1,1,0", "   0  1  2\n0  1  1  1\n1  1  1  0"],
        *["1,1,1\n\n1,1,0", "1,1,1\n,,\n1,1,0", ",,,\n,1,1,1,\n,1,1,0,\n,,,", '"###",\n"##.",'],
    ],
)
def test_headings_margins_and_empty_rows_are_no_cells(text):
    assert fp.Board(text) == fp.Board("###/##.")


def test_a_size_of_ones_is_no_row():
    for rows, cols in (10, 10), (11, 10), (1, 11):
        assert fp.Board(f"{rows} {cols}\n" + f"{'1' * cols}\n" * rows) == fp.rect(rows, cols)
    assert fp.Board("1 1\n1") == fp.Board("##/#.")
    with pytest.raises(fp.InputError, match="size as 10x10, but the grid is 9x10"):
        fp.Board("10 10\n" + "1111111111\n" * 9)


@pytest.mark.parametrize(
    "text",
    [
        "......\n..**..\n..**..\n......",
        "x.../..../..../...x",
        "#......./......../.......#",
        "+++\n+x+\n+++",
        ".../.X.",
    ],
)
def test_a_board_that_may_mark_its_holes_is_refused(text):
    with pytest.raises(fp.InputError, match="the board is ambiguous"):
        fp.Board(text)


def test_few_marks_are_cells_where_that_is_plain():
    assert fp.rect(4, 4) - "..../.##./.##./...." == fp.Board("####/#..#/#..#/####")
    assert len(fp.Shape("..../.##./.##./....")) == len(fp.Board("0000/0110/0110/0000")) == 4
    assert len(fp.Board("#...../#...../#...../#...../#...../######")) == 11


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_a_list_of_tuples_is_cells_in_any_order(size):
    for cells in map(list, permutations(product((0, 1), repeat=2), size)):
        assert fp.Shape(cells) == fp.Shape(set(cells))
    for cells in map(list, permutations(product((0, 1), repeat=3), size)):
        assert fp.Board(cells).cells == set(cells)


@pytest.mark.parametrize(
    "text",
    [
        "1 ###\n2 ##.\n3 #..",
        "0: 111\n1: 110\n2: 100",
        "+---+\n|###|\n|## |\n|#  |\n+---+",
        "第1問\n###\n##\n#",
    ],
)
def test_row_numbers_and_frames_are_no_cells(text):
    assert fp.Board(text) == fp.Board("###/##./#..")


@pytest.mark.parametrize("text", ["Q1\n{}", "OK\n{}", "{}\nend", "1 AA..\n2 ....\n3 ...."])
def test_stray_labels_are_no_pieces_of_one_cell(text):
    with pytest.raises(fp.InputError, match="ambiguous"):
        fp.Tiling.from_position(text.format("AA..\n...."), "I2:any O1:any")


@pytest.mark.parametrize(
    "text", ["ABB..\nAB.CC\nDE", "A,B,C\nD,E,E\nD,D,E", "1 2 3\n4 4 3\n4 5 5", "123\n44.55\n64..5"]
)
def test_labels_in_order_are_pieces(text):
    tiling = fp.Tiling.from_position(text, "O1:any I2:any V3:any")
    assert len(tiling.board) == sum(mark not in " ,\n" for mark in text)


def test_tuples_that_may_be_a_mask():
    for rows in ((1, 1, 1), (0, 1, 0)), ((1, 0), (1, 1), (0, 1)), [(1, 1, 1), (0, 1, 0)], [(1, 1), (1, 1)]:
        with pytest.raises(fp.InputError, match="cells or rows of a mask"):
            fp.Shape(rows)
        assert len(fp.Shape(set(rows))) == len(set(rows))
    assert fp.Shape(((1, 1, 1, 1), (1, 0, 0, 0))) == fp.Shape("####/#...")
    for bits in range(1, 256):  # whatever a pickle holds is cells
        cells = {cell for at, cell in enumerate(product((0, 1), repeat=3)) if bits >> at & 1}
        for made in fp.Shape(cells), fp.Board(cells):
            assert pickle.loads(pickle.dumps(made)) == made


@pytest.mark.parametrize(
    "title", ["Room", "Easy", "PUZZLE", "my puzzle", "No. 5", "第一关", "2 4", "2x4", "Go"]
)
def test_a_title_above_a_position_that_cannot_be_pieces(title):
    assert fp.Tiling.from_position(f"{title}\nAA..\n....", "I2:any").board == fp.rect(2, 4)


@pytest.mark.parametrize(
    "text",
    [
        "Easy\nAA..",
        "EASY\nBB..",
        "1234\nAA..",
        "A,B,C\n.,.,.",
        "AA..\nby Ann",
        "AA. B..\n... B..",
        "⬜⬜.\n🟥🟥.",
    ],
)
def test_a_doubtful_position_is_refused(text):
    with pytest.raises(fp.InputError, match="ambiguous"):
        fp.Tiling.from_position(text, "I2:any O1:any")


@pytest.mark.parametrize("lattice", ["square", "hex", "triangle"])
def test_a_written_position_reads_back(lattice):
    rng, pieces = (
        random.Random(lattice),
        "^:any ^v:any" if lattice == "triangle" else "#:any ##:any ##/#.:any",
    )
    for _ in range(60):
        size = [2] * rng.randrange(2) + [rng.randint(1, 7), rng.randint(1, 8)]
        cells = [cell for cell in product(*map(range, size)) if rng.random() < 0.85 or not any(cell)]
        solution = next(fp.Tiling(fp.Board(cells, lattice), pieces).solutions())
        some = fp.Solution(solution.board, [each for each in solution.placements if rng.random() < 0.9])
        read = fp.Tiling.from_position(some.to_position(), pieces, lattice=lattice)
        assert sorted(len(each.cells) for each in read.placed) == sorted(
            len(each.cells) for each in some.placements
        )
        assert len(read.board) == len(cells)


def test_the_part_of_a_board_within_some_cells():
    board = fp.Board(fp.rect(2, 2), colors={(0, 0): "red", (1, 1): "blue"}, optional=[(0, 1), (1, 1)])
    assert board & [(0, 0), (0, 1), (9, 9)] == board & "##" == board - [(1, 0), (1, 1)]
    assert len(board & []) == 0
    with pytest.raises(fp.InputError, match="2-D"):
        board & fp.box(2, 2, 2)
