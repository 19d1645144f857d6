"""What fastpoly draws of a tiling reads back, and pieces are told apart, on every lattice."""

import random

import pytest

import fastpoly as fp
from fastpoly.cli import main

pytestmark = pytest.mark.filterwarnings("error")

TILINGS = [
    (fp.rect(3, 4, wrap=(0, 1)), "I2:any V3:any O1:0-2"),
    (fp.Board("+##/##+/###"), "I2:any"),
    (fp.hexagon(3), "##:any ##/#.:any ###:any"),
    (fp.rect(3, 4, lattice="hex", wrap=1), "##:any ###:any"),
    (fp.box(2, 2, 3, lattice="hex"), "##:any"),
    (fp.hexagon(2, "triangle"), "^v:any ^v^:any"),
    (fp.Board("v^v^", "triangle"), "^v:any"),
    (fp.triangle(3) - [(1, 1)], "^:any ^v:any"),
    (fp.box(2, 2, 2, lattice="triangle"), "^:any ^v:any"),
    (fp.pyramid(3), "I2:any"),
    (fp.rect(2, 3, lattice="ball"), "I2:any"),
]


@pytest.mark.parametrize(("board", "pieces"), TILINGS, ids=map(str, range(len(TILINGS))))
def test_a_drawn_position_reads_back(board, pieces):
    tiling, rng = fp.Tiling(board, pieces), random.Random(1)
    for solution in tiling.sample(8, seed=1):
        some = rng.sample(solution.placements, rng.randint(1, len(solution.placements)))
        text = f"My puzzle\n\n{tiling.restrict(require=some)}"
        read = fp.Tiling.from_position(text, pieces, lattice=board.lattice, wrap=board.wrap)
        assert set(read.placed) == set(some)
        assert read.count() == tiling.restrict(require=some).count()
        assert fp.Board(text, board.lattice).cells == board.cells


@pytest.mark.parametrize(
    "text", ["A A .\n A", "⬢ ⬢ ⬡\n ⬢", "⬡ ⬡\n ⬡", "🟦🟦\n🟦⬜", "LL\nL", "Title\nL L\n L"]
)
def test_hexagons_in_the_marks_that_people_use(text):
    assert fp.Shape(text, "hex") == fp.Shape("##/#.", "hex")
    assert fp.Tiling(fp.Board("##/#.", "hex"), [text.removeprefix("Title\n")]).count() == 1


def test_symbols_in_a_position_of_hexagons():
    assert fp.Tiling.from_position("🟥 🟥 ⬜\n ⬜ ⬜", "##:any #", lattice="hex").count() == 2


def test_a_list_of_cells_as_text_is_refused():
    with pytest.raises(fp.InputError, match="rows of a mask"):
        fp.Shape("[[0, 0], [0, 1], [1, 0]]")


def test_a_plus_is_an_optional_cell_to_fill():
    assert fp.Tiling.from_position("AA+/..+", "I2:any").count() == 2


def test_doubtful_positions():
    with pytest.raises(fp.InputError, match="give colors="):
        fp.Tiling.from_position(str(fp.Board("a#\na = red")), "O1:any")
    with pytest.raises(fp.InputError, match="not in the middle of a cell"):
        fp.Board(" / \\ / \\\n| #  #  |\n \\ / \\ /", "hex")
    for text, remark in ("Abb\n....", "a title or a row"), ("^v.v^", "write no cell as -"):
        with pytest.raises(fp.InputError, match=remark):
            fp.Tiling.from_position(text, "^:any ^v:any", lattice="triangle")


@pytest.mark.parametrize(
    ("board", "lattice", "text"),
    [
        ("2x3", "hex", "# #     # # #    #\n"),
        ("2x3", "hex", "# #    # # #\n #"),
        ("1x5", "triangle", "^v^   ^v"),
        ("2x3", "square", "[[1, 1, 1]]\n[[true], [true], [true]]"),
    ],
)
def test_pieces_in_a_file_stay_apart(board, lattice, text, tmp_path):
    (path := tmp_path / "pieces.txt").write_text(text)
    assert main(["tile", board, f"{path}:any", "--lattice", lattice]) == 0


def test_spaced_hexagons_are_never_read_as_several_pieces(capsys):
    assert main(["tile", "hexagon:2", "# #:3", "#", "--count"]) == 0
    assert int(capsys.readouterr().out) == fp.Tiling(fp.hexagon(2), "##:3 #").count() > 0
    with pytest.raises(fp.InputError, match="a space separates pieces"):
        fp.Tiling(fp.hexagon(2), "# #/ #:any")
    with pytest.raises(fp.InputError, match="separate pieces"):
        fp.Shape("# #     # # #\n #", "hex")
    with pytest.raises(fp.InputError, match="could start another piece"):
        fp.Tiling(fp.rect(4, 4), "###/ #:4")
