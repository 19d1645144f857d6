"""Files of pieces: nothing is dropped, or taken for a count, unless it plainly is a title or a count."""

import pytest

import fastpoly as fp
from fastpoly.cli.pieces import pieces_of
from fastpoly.cover.bounds import UNLIMITED
from fastpoly.tiling.pieces import pieces
from fastpoly.tiling.readers.files import read_file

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


@pytest.mark.parametrize("text", ["I2:any\n###", "##/#.\n###", "Trominoes\n\n###\n\n##"])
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


@pytest.mark.parametrize(
    ("caption", "name", "bounds"),
    [
        *[
            (text, "corner", (2, 2))
            for text in ("corner x2", "corner: 2", "corner (x2)", "2x corner", "2 x corner")
        ],
        *[(text, "corner", (2, 2)) for text in ("corner, 2 copies", "# corner ×2", "// corner qty=2")],
        *[
            (text, text, ONCE)
            for text in ("square 2 x 2", "Piece 2", "#2", "2.", "1.", "1", "size: 3", "3 cells")
        ],
        *[(text, text, ONCE) for text in ("#1", "1)", "a)", "p_1", "ID=4", "score: 5", "year: 2020")],
        *[(text, text, ONCE) for text in ("угол", "V3", "L-tromino", "Soma piece 1", "T", "small L")],
        *[(text, text, ONCE) for text in ("scale: 2", "symmetries: 2", "holes: 0", "Corners: 6")],
        ("Piece 3 x2", "Piece 3", (2, 2)),
        ("V3:0-2", "V3", (0, 2)),
        ("A\n", "A", ONCE),
        ("count: any", "V3", ANY),
        ("Set 2\n=====\n\nA:", "A", ONCE),
        ("\udcf3\udce3 x2", "V3", (2, 2)),
    ],
)
@pytest.mark.parametrize("drawing", ["##\n#.", str(fp.Shape("V3")), "[[true, true],\n [true, false]]"])
def test_a_caption_gives_a_name_and_a_count(caption, name, bounds, drawing):
    [entry] = read_file(f"{caption}\n{drawing}", "square", False)
    assert (entry.piece, entry.piece.name, entry.bounds) == (fp.Shape("V3"), name, bounds)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("corner: V3\nbar = I3:2\nI2", [("V3", "corner", ONCE), ("I3", "bar", (2, 2)), ("I2", "I2", ONCE)]),
        ("Board: 2x4\nPieces: V3 I3\nI2: 2", [("V3", "V3", ONCE), ("I3", "I3", ONCE), ("I2", "I2", (2, 2))]),
        ("tee: 2   ell\n###      ##\n.#.      #.", [("T4", "tee", (2, 2)), ("V3", "ell", ONCE)]),
        ("1\n##\n\n2\n###", [("I2", "1", ONCE), ("I3", "2", ONCE)]),
        ("A\n##\nB\n###", [("I2", "A", ONCE), ("I3", "B", ONCE)]),
        ("##\n---\n###", [("I2", "I2", ONCE), ("I3", "I3", ONCE)]),
        ("Trominoes\n\n###\n\n##\n#.", [("I3", "I3", ONCE), ("V3", "V3", ONCE)]),
        ("A = ##/#.\nB = ###", [("V3", "A", ONCE), ("I3", "B", ONCE)]),
        ("L\nL\nLL", [("L4", "L4", ONCE)]),
        ("A\nAA\n\nBB", [("#./##", "V3", ONCE), ("I2", "I2", ONCE)]),
        ("layer 0\n##\n\nlayer 1\n#.\n\nlayer 0\n##", [("##//#.", "V3", ONCE), ("I2", "I2", ONCE)]),
    ],
)
def test_names_in_a_file(text, expected):
    found = [(piece, piece.name, bounds) for piece, bounds, _ in read_file(text, "square", True)]
    assert found == [(fp.Shape(piece), name, bounds) for piece, name, bounds in expected]


@pytest.mark.parametrize(
    "text",
    [
        *[
            f"{line}\n##\n#."
            for line in ("corner (2)", "corner 2", "2", "two corners", "corner 3x2", "corner,2")
        ],
        *[
            f"{line}\n##\n#."
            for line in ("corner x2\n", "2 dominoes\n", "I3", "x2 x3", "A: ##", "## x2", "# x2")
        ],
        *[f"{line}\n##\n#." for line in ("box: 2", "piece: 2", "corner: inf", "Two of each\n", "Board")],
        *["AABBB\nA....", "2 by 3\nI2", "I2\nbox 2x2", "box: 2x2\nI2", "[[[1,1],[1,0]],[[1,1,1]]]"],
        *["top  bottom\n##   #.\n#.   ..", "Level 1\n##\n#.\nLevel 2\n#.\n.."],
        *["I\nIIII", "T\nTTT\n T", "A\nAA\n\nB\nBB", "L\nL.\nL.\nLL", "A ##\n  #."],
        *["corner V3\nI2", "I2\nand two more", "F I L N\n\nI2", "# V3\nI2", "##\n#.:2", "##\n#  corner"],
        *[
            "bar 1\n###\n\ncorner 2\n##\n#.",
            "1,1,,1\n1,,,1",
            "I2 1",
            "I2 x5",
            "square 2x2\nI2",
            "corner: V9\nI2",
            "* V3",
            "A\nxx\nx.\n\nxx\nx.",
        ],
        *["A\nxx x.\nx. ..", "xx x.\nx. ..", "corner\nxx  x\nx", "A\nxx\nx.\n\nx.\n.."],
    ],
)
def test_a_doubtful_file_is_refused(text):
    with pytest.raises(fp.InputError, match=r"line \d.*ambiguous"):
        read_file(text, "square", True)


@pytest.mark.parametrize("text", ["I2\nL", "I2\ncorner\nI3", "domino\nI3", "##\n#.\nx2", "I2 # domino"])
def test_an_unknown_piece_is_no_title(text):
    with pytest.raises(fp.InputError, match=r"unknown piece|needs its size"):
        read_file(text, "square", False)


@pytest.mark.parametrize("text", ["##/ #. ##/ #.", "## /#.", "##/\n#.", "# #/###"])
def test_a_space_in_a_string_of_pieces_is_no_gap(text):
    with pytest.raises(fp.InputError, match="ambiguous"):
        pieces(text)


def test_a_set_of_pieces_is_a_value():
    eleven = pieces("pentominoes")
    del eleven[fp.Shape("X5")]
    assert len(eleven) == 11
    assert set(eleven.values()) == {(1, 1)}
    assert fp.Tiling(fp.rect(5, 3), dict.fromkeys(eleven, "0-1")).count() == 28
    assert pieces("I2:1-2 I2:any V3:3") == {fp.Shape("I2"): (1, None), fp.Shape("V3"): (3, 3)}
    assert pieces({"T4": "any", "I2": (1, "any")}) == pieces("T4:any I2:1-any")
    assert len(pieces("tetrahexes", "hex")) == 7
    for text, cause in ("pentominoes -X5", "'-X5': a minus"), ("octominoes", r"polyominoes\(8\)"):
        with pytest.raises(fp.InputError, match=cause):
            pieces(text)


@pytest.mark.parametrize("lattice", ["square", "hex", "ball"])
def test_pieces_that_do_not_rotate_lie_as_drawn(lattice):
    board, piece = fp.rect(4, 5, lattice=lattice), fp.Shape("#./#./##", lattice)
    assert piece.orientations(rotate=False) == (piece,)
    assert fp.Tiling(board, [piece], rotate=False, gaps=True).count() == 8
    assert fp.Tiling(board, [piece], rotate=False, flip=True, gaps=True).count() > 8
