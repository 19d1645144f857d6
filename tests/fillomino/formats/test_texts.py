"""Fillomino puzzles as other programs print them, and as fastpoly draws them."""

import json
import random
from urllib.parse import quote

import numpy as np
import pytest

from fastpoly import InputError
from fastpoly.cli import main
from fastpoly.fillomino import Puzzle
from fastpoly.fillomino.formats import PuzzleSpec, read, write
from fastpoly.fillomino.formats.spec import edges

pytestmark = pytest.mark.filterwarnings("error")

CLUES = ((1, 0, 3), (0, 0, 2))
SQUARE = ((0, 0, 0), (0, 4, 0), (0, 0, 1))
TO_ASCII = str.maketrans({**dict.fromkeys("╵╷╴┘┐┤╶└┌├┴┬┼", "+"), "│": "|", "─": "-", "·": "."})


def random_grids(count, largest=12):
    rng = random.Random(12)
    for _ in range(count):
        rows, cols = rng.randint(1, 5), rng.randint(1, 5)
        yield rng, [[rng.choice([0, 0, rng.randint(1, largest)]) for _ in range(cols)] for _ in range(rows)]


@pytest.mark.parametrize(
    "header",
    ["2\n3", "3\n2", "2 3", "3 2", "2x3", "3 X 2", "2*3", "2 by 3", "2,3", "size: 2x3", "Easy\n2\n3\n"],
)
@pytest.mark.parametrize("grid", ["1 . 3\n. . 2", "1.3\n..2", "1,,3\n,,2", "[[1, 0, 3], [0, 0, 2]]"])
def test_a_size_above_the_grid(header, grid):
    assert read(f"{header}\n{grid}") == PuzzleSpec(CLUES)


@pytest.mark.parametrize("header", ["3", "3\n", "3\n3", "n = 3", "Size 3", "# 3", "3x3", "rows 3\ncols 3"])
@pytest.mark.parametrize("grid", ["...\n.4.\n..1", "0 0 0\n0 4 0\n0 0 1", ".../.4./..1"])
def test_the_side_of_a_square(header, grid):
    assert read(f"{header}\n{grid}") == PuzzleSpec(SQUARE)


@pytest.mark.parametrize("text", ["3\n1 . 3\n. . 2", "2\n4\n1.3\n..2", "3x3\n1 . 3\n. . 2"])
def test_a_size_that_does_not_fit_is_refused(text):
    with pytest.raises(InputError, match="line"):
        read(text)


def test_a_first_row_that_could_be_a_size_stays():
    assert read("1\n1").clues == ((1,), (1,))
    assert read("2\n1\n1\n.").clues == ((2,), (1,), (1,), (0,))
    assert read("[[2, 2], [1, 3], [3, 3]]").clues == ((2, 2), (1, 3), (3, 3))
    assert read("[[0, 1, 2, 3, 4], [0, 0, 0, 0, 0]]").clues[0] == (0, 1, 2, 3, 4)


@pytest.mark.parametrize(
    "text",
    [
        "| 1 |   | 3 |\n|---|---|---|\n|   |   | 2 |",
        "|1||3|\n|-|-|-|\n|||2|",
        "1 | . | 3\n:-: | :-: | :-:\n. | . | 2",
        "| | | |\n|--|--|--|\n| 1 | . | 3 |\n| . | . | 2 |",
        "|1|-|3|\n|-|-|2|",
        "Monday\n\n+-+-+-+\n|1| |3|\n+-+-+-+\n| | |2|\n+-+-+-+",
        "+---+---+---+\n| 1 |   | 3 |\n+---+---+---+\n|   |   | 2 |\n+---+---+---+",
        "+---+---+---+\n| 1 | . | 3 |\n+===+===+===+\n| . | . | 2 |\n+---+---+---+",
        "+-------+\n| 1 . 3 |\n| . . 2 |\n+-------+",
        "╔═╤═╤═╗\n║1│ │3║\n╟─┼─┼─╢\n║ │ │2║\n╚═╧═╧═╝",
        "grid = [\n    [1, None, 3],\n    [None, None, 2],\n]",
        "[1, 0, 3]\n[0, 0, 2]",
        '["1 . 3", ". . 2"]',
        "[[np.int64(1), np.int64(0), np.int64(3)], [np.int64(0), np.int64(0), np.int64(2)]]",
        "-------------\n| 1 |   | 3 |\n-------------\n|   |   | 2 |\n-------------",
        "_______\n|1|_|3|\n|_|_|2|",
        "| **1** | &nbsp; | 3 |\n|--|--|--|\n| | | 2 |",
        "(2, 3)\n1 . 3\n. . 2",
        "w:3 h:2\n1.3\n..2",
        "[['1', '.', '3'], ['.', '.', '2']]",
        '["1.3", "..2"]',
        "np.array([[1, 0, 3], [0, 0, 2]])",
        "{{1, 0, 3}, {0, 0, 2}}",
        "|   | 0 | 1 | 2 |\n|--:|--:|--:|--:|\n| 0 | 1 | 0 | 3 |\n| 1 | 0 | 0 | 2 |",
        *[",0,1,2\n0,1,,3\n1,,,2", "  A B C\n1 1 . 3\n2 . . 2", "id,c1,c2,c3\n1,1,0,3\n2,0,0,2"],
        *["2 3\n1 0 3 0 0 2", "2x3\n1.3..2", "2,3\n1,0,3,0,0,2", "2 3\n1\n0\n3\n0\n0\n2"],
        *["1,.,3\n\n.,.,2", "#12\n1.3\n..2", "2024-05-01\n1.3\n..2", "Puzzle 1 of 20\n1 . 3\n. . 2"],
    ],
)
def test_tables_and_lists(text):
    assert read(text) == PuzzleSpec(CLUES)


def test_lists_as_programs_print_them():
    for _, grid in random_grids(40):
        array, clues = np.array(grid), tuple(map(tuple, grid))
        nulls = [[clue or None for clue in row] for row in grid]
        for text in (
            *map(str, [grid, clues, array, array.astype(float)]),
            repr(array.astype(np.uint8)),
            json.dumps(nulls, indent=2),
        ):
            assert read(text).clues == clues, text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param(str(np.zeros((40, 40), int)), "left out", id="summarised"),
        ("[[1, 0, 3], [0, 0, 2]", "cut off"),
        ("[[1, 0, 3], [0, 2]]", "ragged"),
        ("[[1, 0], 3]", "rows of values"),
        ("Puzzle([[1, 0]], max_region=3)", "line 1"),
        ("https://example.org/penpa-edit/#m=solve&p=7Vbb/T9sw+EH", r"Penpa\+"),
        ("https://example.org/?m=edit&p=7Vbb", r"Penpa\+"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_an_empty_row_of_a_table_is_no_edge():
    text = "+---+---+\n| 1 |   |\n|   |   |\n|   | 2 |\n+---+---+"
    assert read(text) == PuzzleSpec(((1, 0), (0, 0), (0, 2)))


@pytest.mark.parametrize("text", ["2,\n1,\n,2", "| 1 | 2 | 3 |\n|--|--|--|\n| 1 | | 3 |"])
def test_a_first_row_that_could_be_a_heading_is_refused(text):
    with pytest.raises(InputError, match="line 1 is ambiguous"):
        read(text)


def test_an_empty_markdown_header_is_refused():
    with pytest.raises(InputError, match="empty header"):
        read("| | | |\n|--|--|--|\n| 1 | | 3 |\n| | | 2 |")
    assert read("| | |\n|--|--|\n| 1 | |\n| | 3 |").clues == ((1, 0), (0, 3))


def test_a_drawing_reads_back_with_its_walls():
    for rng, grid in random_grids(150, largest=120):
        across, down = edges(len(grid), len(grid[0]))
        pairs = [pair for row in across + down for pair in row]
        grid[0][0] = 0
        puzzle = Puzzle(grid, walls=rng.sample(pairs, rng.randrange(len(pairs) // 2 + 1)))
        assert Puzzle.parse(str(puzzle)) == Puzzle.parse(str(puzzle).translate(TO_ASCII)) == puzzle


def test_a_drawn_solution_is_a_filled_grid():
    for solution in Puzzle([[0] * 3] * 2).solutions():
        assert Puzzle.parse(str(solution)) == Puzzle(solution.grid)


SAVE = "pzprv3/fillomino/2/3/1 . 3 /. . 2 /. 3 . /1[2,,,] . . /0 0 /0 0 /0 0 0 /"


@pytest.mark.parametrize(
    "text",
    [
        SAVE,
        SAVE.replace("/", "\n"),
        f"http://pzv.jp/p.html?type=player&{quote(SAVE)}",
        f"p?{quote(SAVE, '')}",
    ],
)
def test_the_players_numbers_in_pzprv3(text):
    assert read(text) == PuzzleSpec(CLUES)
    assert read(text, filled=True) == PuzzleSpec(((1, 3, 3), (1, 0, 2)))


def saved(position, *moves, game="Filling"):
    records = [
        ("SAVEFILE", "Simon Tatham's Portable Puzzle Collection"),
        *[("GAME", game), ("PARAMS", "9x7"), ("CPARAMS", "3x2"), ("DESC", "1a3b2")],
        *[("NSTATES", str(len(moves) + 1)), ("STATEPOS", str(position)), *moves],
    ]
    return "".join(f"{key:8}:{len(value)}:{value}\n" for key, value in records)


def test_a_save_file_of_filling():
    moves = ("MOVE", "1,4_3"), ("MOVE", "4_0"), ("RESTART", "1a3b2"), ("SOLVE", "s133322")
    boards = [CLUES, ((1, 3, 3), (0, 3, 2)), ((1, 3, 3), (0, 0, 2)), CLUES, ((1, 3, 3), (3, 2, 2))]
    for position, board in enumerate(boards, 1):
        assert read(saved(position, *moves)) == PuzzleSpec(CLUES, 3)
        assert read(saved(position, *moves), filled=True) == PuzzleSpec(board, 3)
    for text, cause in (
        (saved(1, game="Solo"), "solo"),
        (saved(2, ("MOVE", "6_1")), "damaged"),
        (saved(2), "cut"),
    ):
        with pytest.raises(InputError, match=cause):
            read(text, filled=True)


def test_fillings_rule_for_small_boards():
    with pytest.raises(InputError, match="clues end at 3"):
        write(PuzzleSpec(((4, 0), (0, 0)), 3), "tatham")
    with pytest.raises(InputError, match="max_region=9, only max_region=3"):
        write(PuzzleSpec(CLUES, 9), "tatham")
    assert Puzzle.parse("2x2:4c") == Puzzle([[4, 0], [0, 0]], max_region=9)
    assert Puzzle.parse("2x2:d") == Puzzle([[0, 0], [0, 0]], max_region=3)


@pytest.mark.parametrize("text", ["p?fillomino/2/2/1.h", "1?/..", "pzprv3/fillomino/2/2/1 -/. ."])
def test_an_unknown_clue_is_a_blank_unless_no_region_may_be_hidden(text, capsys):
    assert read(text) == PuzzleSpec(((1, 0), (0, 0)))
    assert main(["fillomino", "solve", text, "--no-hidden-regions"]) == 2
    assert "unknown value" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        *["2,,3,\n1,,,", ",2,,3\n,1,,", "2,.,3\n,,\n1,.,.", "2,,3,\n\n1,,,2\n,,1,", "1,,\n,2,2\n,,"],
        *["0,1,2\n2,0,3\n1,0,0", "1 2 3\n2 0 3\n1 0 0", "0,2,0,3\n1,1,0,0\n2,0,0,1", "1234\n2.3."],
        *["3,,\n,2,\n,,2\n3,,", "2 3\n1 .\n. 2\n3 .", "Face\n1.3.\n..2.", "Joy\n---\n1-3"],
        *["3..2.4..1..5..2.", "3 0 0 0 2 0 0 0 1", "2 3 2 0 3 1 0 0", "103 002", "fillomino/3/2/1g3..."],
    ],
)
def test_a_doubtful_grid_is_refused(text):
    with pytest.raises(InputError, match="ambiguous"):
        read(text)


def test_a_size_or_a_format_keeps_empty_edges():
    assert (
        read("2x4\n2,,3,\n1,,,").clues == read("2,,3,\n1,,,", "plain").clues == ((2, 0, 3, 0), (1, 0, 0, 0))
    )


@pytest.mark.parametrize(
    "clues", [[[1, 2, 3], [0, 0, 0]], [[0] * 9], [[2, 3], [1, 0], [0, 0], [0, 0]], [[12, 12]]]
)
def test_a_doubtful_grid_reads_back_as_it_was_written(clues):
    assert Puzzle.parse(Puzzle(clues).to_text()) == Puzzle(clues)


def test_a_drawing_of_forced_numbers_has_no_walls(capsys):
    main(["fillomino", "forced", "3.3/..."])
    assert Puzzle.parse(capsys.readouterr().out) == Puzzle.parse("333/.2.")


@pytest.mark.parametrize("text", ["5x2:AAAAAAAAAA", "filling.html#5x2%3A1Cf"])
def test_capitals_in_a_game_id_are_refused(text):
    with pytest.raises(InputError, match="capital"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        *[
            "ABC\n2.3\n1..",
            "2.3\n1..\n---",
            "012\n2.3\n1..",
            "2 . 3 .\n. . . 1\n1 2 3 4",
            "4 .\n3 2\n2 .\n1 .",
        ],
        *[
            "2.31...4.2.3",
            "[2, 0, 3, 1, 0, 0, 0, 4, 0]",
            "3 2 0 3 1 0 0 0 4 0",
            "row,col,value\n0,0,2\n0,2,3",
        ],
    ],
)
def test_what_may_surround_a_grid_or_list_its_cells_is_refused(text):
    with pytest.raises(InputError, match=r"line \d is ambiguous"):
        Puzzle.parse(text)
