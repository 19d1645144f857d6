"""Whatever a parser is given, it returns or raises a FastpolyError, and the command line exits."""

import contextlib
import gzip
import io
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastpoly as fp
from fastpoly.cli import main
from fastpoly.cli.pieces import pieces_of
from fastpoly.fillomino import Puzzle
from fastpoly.fillomino.formats import read
from fastpoly.tiling import burrtools
from fastpoly.tiling.statement import statement_of

BOARDS = ["Title\n.##\n##.\n", "# # .\n. # #", "##/#.\n\n#./..", "1,0,1\n1,1,1", "#\t\n#\t#", " #/##"]
BOARDS += ["[[1, 0],\n [1, 1]]", "|#| |\n|-|-|\n|#|#|", "layer 0  layer 1\n##       T.", "■□\n■■"]
BOARDS += [str(fp.Shape("##/#.//.#/..")), str(fp.Board("#./##"))]
PIECES = ["I4:2 T4:0-3 Y5:any", "pentominoes:0-1 F5'", "###/#..:2 tetris", "##/#.//#./.. soma"]
GRIDS = [
    "https://puzz.link/p?type=editor&fillomino/t/3/2/1g-10h2gk#x",
    "fillomino%2F3%2F2%2F1g%2B100h2",
    "pzprv3/fillomino/2/2/1 - /. 2 /. . /. . /X /0 /1 0 /info:{}",
    "filling.html#3x2:1a3b2",
    "Title\n---\n2 3\n1 - 3\n- - 2",
    'Title,,\n"1",,3.0\n,?,2',
    "2x3\n1 . 3/. . a",
    "2\n3\narray([[1, 0, 3], [0, 0, 2]], dtype=int8)",
    "| 1 |   |\n|---|---|\n|   | 2 |",
    str(Puzzle([[1, 0], [0, 0]], walls=[((0, 0), (0, 1))])),
    "SAVEFILE:1:S\nCPARAMS :3:3x2\nDESC    :5:1a3b2\nSTATEPOS:1:2\nMOVE    :3:1_3",
    "p?pzprv3/fillomino/1/2/1%20./.%202/0",
]
PARSERS = {
    "board": (fp.Board, BOARDS),
    "shape": (fp.Shape, [*BOARDS, "F5'", "u5"]),
    "pieces": (lambda text: fp.Tiling(fp.rect(3, 4), text), PIECES),
    "position": (lambda text: fp.Tiling.from_position(text, "V3 I2:any"), ["Title\nAA.\nA..", "a,,\na,b,b"]),
    "dlx": (fp.ExactCover.from_dlx, ["| note\na 2|b 0:3|c | x y\na x:R\nb c y\nb", "a,b,|,x\na,x:1,,\nb,,,"]),
    "fillomino": (Puzzle.parse, GRIDS),
    "saved game": (lambda text: read(text, filled=True), GRIDS),
    "matrix": (fp.ExactCover.from_matrix, ["a,b\n1,0\n,1", "10\n01", "[[1 0]\n [0 1]]"]),
    "drawings": (lambda text: pieces_of([f"##\n#\n{text}"]), ["\nx2\n##  #\n//\n#   #\n\n1x2 T4:any"]),
    "burrtools": (
        burrtools.read,
        [gzip.decompress(burrtools.write(statement_of("##", "I2", None, True, True))).decode()],
    ),
}
SCRAPS = st.sampled_from(
    [*"[]()│─#.0129axzAX:|-+'%/?&,;\" \t\r\n\0²٣ßİ\ud800", "9" * 30, "9" * 5000, "```\n", "any"]
)


@st.composite
def damaged(draw, samples):
    """A sample with a few parts cut out, repeated or replaced."""
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, len(text)))
        stop = start + draw(st.sampled_from([0, 0, 1, 1, 2, 5, 100]))
        text = text[:start] + draw(SCRAPS | st.sampled_from(["", text[start:stop] * 2])) + text[stop:]
    return text


@pytest.mark.parametrize("name", PARSERS)
@settings(max_examples=250)
@given(data=st.data())
def test_a_parser_raises_only_our_errors(name, data):
    parse, samples = PARSERS[name]
    text = data.draw(st.one_of(damaged(samples), damaged(samples), st.text(), st.binary()))
    with contextlib.suppress(fp.FastpolyError), warnings.catch_warnings(action="ignore"):
        parse(text)


LINES = [
    "tile 2x3 I2:3 --all --limit 2 --workers 2",
    "tile ##/## I2:any --count --memory 1.5M --json",
    "tile AA/.. I2:2 --position",
    "rectangles I2:1-3 --smallest --max-area 4",
    "polyominoes 3 --kind fixed --limit 4",
    "fillomino sweep 2x2 --candidates 1-3,4",
    "fillomino count 2x2 --candidates 1,3",
    "fillomino solve 1./.. --max-region 3 --unique",
    "fillomino check 13/33 --format plain",
    "fillomino generate 3x3 --seed 1 --format url",
]


@settings(max_examples=200)
@given(damaged(LINES).filter(lambda line: "\0" not in line))  # no argument can hold a NUL
def test_a_command_line_ends_with_a_status(line):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        assert main([*line.split(" "), "--timeout", "0.05"]) in (0, 1, 2, 3)
