"""The commands for tilings, shapes and exact cover, and the demo."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import fastpoly as fp

KANOODLE = "FF........./F........../BB........./BBBC......./CCCC......."
DLX = "a b | x\na x:red\nb x:red\nb x:blue\na b\n"


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("3×20 pentominoes", 8),
        ("3x3x3 soma --up-to-symmetry", 240),
        ("5X10 Y5:any --up-to-symmetry", 4),
        ("2x2 I2 --workers 1 I2", 2),
        ("2x2 I2:2 --no-rotate", 1),
        ("'##./.##' '.##/##.'", 1),
        ("'##./.##' '.##/##.' --no-flip", 0),
        ("4x7 tetris", 0),
        ("2x5 T4 Z4 --gaps", 4),
        (f"{KANOODLE} kanoodle --position", 45),
        ("..../AAaa I2:any I4:0-1 --position", 2),
        ("4x7 tetrahexes --lattice hex --up-to-symmetry", 9),
        ("'# # #/ # #' '##:any' '#' --lattice hex", 7),
        ("hexagon:3 '^v:any' --lattice triangle", 980),
        ("triangle:7 tetrahexes --lattice hex", 0),
        ("tetrahedron:4 I4:2 2x3:2", 3),
        ("4x4 I2:any --wrap 0,1", 272),
        ("4x4 I2:any --wrap rows --wrap cols --up-to-symmetry", 13),
        ("3x20 pentominoes --wrap 1", 160),
        ("2x2x2 I2:any --wrap all", 9),
        ("A..A/.... I2:any --position --wrap cols", 3),
        ("'A A ./ . . .' '##:any' --position --lattice hex", 1),
    ],
)
def test_counts(run, line, count):
    assert run(f"tile {line} --count") == (0, f"{count}\n", "")


def test_a_tiling_is_drawn_and_saved(run):
    solution = fp.Tiling(fp.rect(3, 20), "pentominoes").solve()
    assert run("tile 3x20 pentominoes -o t.png") == (0, f"{solution}\n", "")
    assert Path("t.png").read_bytes() == solution.to_png()


def test_all_tilings(run):
    assert run("tile 2x3 I2:3 --all").out.count("\n\n") == 2
    assert len(run("tile 2x3 I2:3 --all --up-to-symmetry --json").json()["solutions"]) == 2
    assert run("tile - I2 --json", "A board\r\n;#\r\n;#\r\n").json()["solutions"] == [
        [{"name": "I2", "piece": "##", "cells": [[0, 1], [1, 1]]}]
    ]


def test_no_tiling_comes_with_a_reason(run):
    reason = fp.Tiling(fp.rect(4, 7), "tetris").why_not()
    assert run("tile 4x7 tetris") == (1, "", f"fastpoly: no tiling: {reason}\n")
    assert run("tile 8x10 T4:any") == (1, "", "fastpoly: no tiling: a complete search found none\n")


def test_rectangles(run):
    assert run("rectangles pentominoes") == (0, "3x20\n4x15\n5x12\n6x10\n", "")
    assert run("rectangles Y5:any --smallest --json -o y.svg").json() == {"rectangles": [[5, 10]]}
    assert Path("y.svg").read_text().count(">Y<") == 50
    assert run("rectangles Y5:any --smallest --max-area 49") == (
        1,
        "",
        "fastpoly: no rectangle of at most 49 cells\n",
    )


def test_polyominoes(run):
    assert [fp.Shape(line) for line in run("polyominoes 5").out.split()] == list(fp.polyominoes(5))
    assert len(run("polyominoes 4 --kind one-sided --json").json()["polyominoes"]) == 7
    assert len(run("polyominoes 9 --limit 3").out.split()) == 3
    assert run("polyominoes 8 --kind fixed --count") == (0, "2725\n", "")


def test_a_sheet_of_polyominoes_shows_each_apart(run):
    assert run("polyominoes 5 -o sheet.svg").status == run("polyominoes 1 -o one.png").status == 0
    _, *boxes = ElementTree.parse("sheet.svg").iter("{http://www.w3.org/2000/svg}rect")
    assert len({box.get("fill") for box in boxes}) == 12
    assert sum(int(box.get("width")) for box in boxes) == 60 * int(boxes[0].get("height"))
    with Image.open("one.png") as image:
        assert image.width == image.height


def test_cover(run):
    assert run("cover - --count", DLX) == (0, "2\n", "")
    assert sorted(run("cover - --all", DLX).out.strip().split("\n\n")) == ["a b", "a x:red\nb x:red"]
    assert [{"option": 3, "items": ["a", "b"]}] in run("cover - --all --json", DLX).json()["solutions"]
    assert run("cover -", "a b\na\n") == (1, "", "fastpoly: no solution\n")


def test_an_item_stays_text(run):
    assert run("cover -", "\x1b[2J\n\x1b[2J\n").out == "\\x1b[2J\n"


def test_demo(run):
    status, out, _ = run("demo")
    assert status == 0
    assert "445 of 387,420,489 grids" in out
    assert "published answer is 3x9, and 6 sets make only that.\nBut 2 sets make only 2x13" in out
    assert (out.count("2x14, 4x7"), out.count("none\n")) == (5, 3)
    report = run("demo --json").json()
    assert (report["sweep"]["valid"], report["enigma"]["answers"]) == (445, [[2, 13], [3, 9]])


@pytest.mark.parametrize(
    ("line", "cause", "status"),
    [
        ("tile 6x10", "PIECE", 2),
        ("tile 6x10 L", "L5", 2),
        ("tile 6x pentominoes", "cannot read 6x", 2),
        ("tile 60 pentominoes", "cannot read 60", 2),
        ("tile 2x2x2x2 I2:any", "LAYERSxROWSxCOLS", 2),
        ("tile boards/missing.txt I2 --position", "cannot read", 2),
        ("tile 5x11 kanoodle --position", "--position", 2),
        ("tile ../.. I2:2", "draw each cell as #", 2),
        ("tile 1000000x1000000 I2:any", "limit", 3),
        ("rectangles Y5:any", "unbounded", 2),
        ("rectangles I2 --max-area 4", "--smallest", 2),
        ("polyominoes 0", "from 1", 2),
        ("polyominoes 12 -o sheet.svg", "--limit", 3),
        ("cover missing.dlx", "cannot read missing.dlx", 2),
    ],
)
def test_mistakes(refused, line, cause, status):
    refused(line, cause, status)


@pytest.mark.parametrize("pieces", ["'#.#\n###\n' T4", "'# #\n###':1 T4", "'#.#/###\n###/.#.'", "'U5\nT4'"])
def test_a_picture_of_several_lines_is_one_piece(run, pieces):
    assert run(f"tile 3x3 {pieces} --count").out == "4\n"


@pytest.mark.parametrize("board", ["6,10", "'6*10'", "AA../...."])
def test_a_board_that_is_no_file_gets_a_hint(refused, board):
    refused(f"tile {board} I2", "a size such as 6x10")


def test_a_position_may_have_rows_of_different_lengths(run, refused):
    assert run("tile AA../.. I2:any --position --count").out == "1\n"
    refused("tile ../games/one.txt I2:any --position", "No such file")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("4x4 I2:any --wrap 2", "--wrap takes rows, cols"),
        ("4x4 I2:any --wrap 0 1", "--wrap 0,1"),
        ("4x4 I2:any --lattice hexagonal", "the lattice must be one of"),
        ("4x5 pentominoes --lattice hex", "lattices cannot be mixed"),
        ("pyramid:3 I2:any --lattice hex", "lattices cannot be mixed"),
        ("2x2 I2:2 --hint --up-to-symmetry", "does not go with --hint"),
    ],
)
def test_bad_lattices_and_seams(refused, line, cause):
    refused(f"tile {line}", cause)


def test_the_further_questions(run):
    assert run("tile 5x5 T4:any --gaps --most --json").json()["value"] == 5
    assert run("tile 3x3 O1:any I2:any --fewest --json").json()["value"] == 5
    hint = run("tile AA./... I2:any --position --hint --json").json()["forced"]
    assert sorted(piece["cells"] for piece in hint) == [[[0, 0], [0, 1]], [[0, 2], [1, 2]], [[1, 0], [1, 1]]]
    samples = run("tile 6x6 I2:any --sample 5 --seed 1 --json").json()
    assert len({str(solution) for solution in samples["solutions"]}) == 5
    assert samples == run("tile 6x6 I2:any --sample 5 --seed 1 --json").json()
    seeded = fp.Tiling(fp.rect(8, 8), "I2:any").solve(seed=3).to_dict()["placements"]
    assert run("tile 8x8 I2:any --seed 3 --json").json()["solutions"] == [seeded]
    impossible = run("tile 3x3 I2:any --hint")
    assert (impossible.status, "no tiling: " in impossible.err) == (1, True)


def test_a_burrtools_file_brings_its_own_pieces(run, refused):
    data = fp.Tiling(fp.box(3, 3, 3), "soma").to_burrtools()
    Path("soma.xmpuzzle").write_bytes(data)
    assert run("tile soma.xmpuzzle --count --up-to-symmetry") == (0, "240\n", "")
    assert run("tile - --problem 0 --count", stdin=data) == (0, "11520\n", "")
    refused("tile soma.xmpuzzle I2", "PIECE does not go with a BurrTools file")
    refused("tile soma.xmpuzzle --no-flip", "--no-flip does not go with")
    refused("tile 2x2 I2:2 --problem 1", "--problem is for")
    refused("tile 2x2", "PIECE is required")


def test_the_smallest_rectangle_that_holds_the_pieces(run, refused):
    assert run("rectangles X5 I2 --smallest --gaps --output packed.svg")[:2] == (0, "3x4\n")
    assert Path("packed.svg").exists()
    refused("tile 5x11 pentominoes -X5", "-X5")
    refused("rectangles X5 I2 --gaps", "--gaps is for --smallest")
