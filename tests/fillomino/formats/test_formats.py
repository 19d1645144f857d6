import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastpoly import FastpolyError, InputError, LimitError
from fastpoly.fillomino.formats import FORMATS, PuzzleSpec, read, write

LINK = "https://puzz.link/p?"
CLUES = ((1, 0, 3), (0, 0, 2))
WALLS = (((0, 0), (0, 1)), ((0, 0), (1, 0)), ((0, 2), (1, 2)))
PZPRV3 = "pzprv3/fillomino/2/3/1 . 3 /. . 2 /. . . /. . . /0 0 /0 0 /0 0 0 /"
LARGE = ((10, 16, 0, 256), (0, 255, 0, 0))

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    "text",
    [
        LINK + "fillomino/3/2/1g3h2",
        LINK + "fillomino_edit/3/2/1g3h2/",
        LINK + "type=editor&fillomino01/3/2/1g3h2&utm_source=x",
        LINK + "fillomino%2F3%2F2%2F1g3h2",
        LINK + "fillomino/3/2/1g3h2%20",
        "http://pzv.jp/p.html?fillomino_play/3/2/1.3..2#top",
        "https://example.org/fillomino/p?fillomino/3/2/1g3h2",
        "https://example.org/go?to=https%3A%2F%2Fpuzz.link%2Fp%3Ffillomino%2F3%2F2%2F1g3h2&from=mail",
        "puzz.link/p?fillomino/3/2/1g3h2",
        "fillomino/3/2/1g3h2",
        "FILLOMINO/3/2/1G3H2",
        f"Try this one: <{LINK}fillomino/3/2/1g3h2>",
        f"Today's puzzle\n\n{LINK}fillomino/3/2/1g3h2\n",
        PZPRV3,
        PZPRV3.replace("/", "\r\n"),
        PZPRV3.replace("0 0 /0 0 /", "1 -1 /2 0 /").replace(". . . /", "5 5 . /", 1),
        PZPRV3 + '\ninfo:{\n "url": "http://a/b"\n}',
        "pzprv3.1\nfillomino\n2\n3\n1 - 3\n. . 2",
        "2 3\n1 - 3\n- - 2\n",
        "Puzzle 12\n2 3\n\n1 . 3\n. . 2",
        "2 3\n1\t-\t3\n-\t-\t2",
        "2,3\n1,-,3\n-,-,2",
        "1.3/..2",
        "1 . 3 / . . 2",
        "1?3\n_02",
        "1-3\n\n--2\n",
        "1.3\n    ..2",
        "\t1.3\t\n\t..2\t\n",
        "1,,3\n,,2",
        "1; ;3\n;;2",
        "1\t\t3\n\t\t2\n",
        '"1","","3"\n"","","2"',
        "1.0,,3.0\n,,2.0",
        "1.000e+00 0.000e+00 3.000e+00\n0.000e+00 0.000e+00 2.000e+00",
        "\uff11\uff0e\uff13\n\uff0e\uff0e\uff12",
        "sep=;\n1;;3\n;;2",
        "Easy one,,\n1,,3\n,,2",
        "Easy one,,,\n,,,\n,1,.,3\n,.,.,2\n,,,",
        "1,0,3,\n0,0,2,",
        "Easy, by Ann\n\n  1 . 3\n  . . 2",
        "Joy\n---\n1.3\n..2",
        "2x3\n1 . 3\n. . 2",
        "1.3\r\n..2".encode("utf-16"),
        "Rätsel 1\r1.3\r..2".encode("cp1252"),
    ],
)
def test_one_puzzle_in_many_forms(text):
    assert read(text) == PuzzleSpec(CLUES)


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        (LINK + "fillomino/4/2/a-10.+100g-ffh", PuzzleSpec(LARGE)),
        (LINK + "fillomino/4/2/a-10.%2B100g-ffh", PuzzleSpec(LARGE)),
        (
            "fillomino/6/5/1zk2i",
            PuzzleSpec(((1, 0, 0, 0, 0, 0), *[(0,) * 6] * 3, (0, 0, 2, 0, 0, 0))),
        ),
        ("fillomino/5/1/=001@001%001*0001$00001", PuzzleSpec(((4097, 8193, 8193, 12241, 77777),))),
        (LINK + "fillomino/3/2/1g3h2gk", PuzzleSpec(CLUES, walls=WALLS)),
        (LINK + "fillomino/t/3/2/1g3h2", PuzzleSpec(CLUES, max_region=3)),
        ("pzprv3/fillomino/2/3/t/1 . 3/. . 2/. . ./. . ./X 1/0 0/-X 0 X", PuzzleSpec(CLUES, 3, True, WALLS)),
        ("3x2:1a3b2", PuzzleSpec(CLUES, max_region=3)),
        ("3X2:103002\n", PuzzleSpec(CLUES, max_region=3)),
        ("https://example.org/js/filling.html#3x2%3A1a3b2", PuzzleSpec(CLUES, max_region=3)),
        ("2:1c", PuzzleSpec(((1, 0), (0, 0)), max_region=3)),
        ("1x5:5d", PuzzleSpec(((5,), (0,), (0,), (0,), (0,)), max_region=5)),
        ("10x1:j", PuzzleSpec(((0,) * 10,), max_region=9)),
        ("fab/..C", PuzzleSpec(((15, 10, 11), (0, 0, 12)))),
        ("10 16  ? 256\n . 255 .  .", PuzzleSpec(LARGE)),
        ("3 2\n1 3\n3 3", PuzzleSpec(((3, 2), (1, 3), (3, 3)))),
        ("2 1\n12\n-", PuzzleSpec(((12,), (0,)))),
        ("1\t\n\t3", PuzzleSpec(((1, 0), (0, 3)))),
    ],
)
def test_other_puzzles(text, spec):
    assert read(text) == spec


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n\n", "empty"),
        (LINK + "nurikabe/3/2/1g3h2", "'nurikabe'"),
        ("nurikabe/3/2/1g3h2", "'nurikabe'"),
        (LINK + "symmarea/3/2/1g3h2&from=fillomino", "'symmarea'"),
        (LINK + "fillomino2/3/2/1g3h2", "'fillomino2'"),
        ("https://example.org/Raetsel/Fillomino/001.a.htm", "holds no puzzle"),
        (LINK + "fillomino/v:/3/2/1g3h2", "variant"),
        (LINK + "fillomino/v:no-squares/t/3/2/1g3h2", "no-squares"),
        (LINK + "fillomino/q/3/2/1g3h2", "flag 'q'"),
        (LINK + "fillomino", "cut off"),
        (LINK + "fillomino/3/2", "cut off"),
        (LINK + "fillomino/3/2/1g-1", "cut off"),
        (LINK + "fillomino/3/2/1g3h2g", "cut off"),
        (LINK + "fillomino/3/2/1g3h2gl", "outside the board"),
        (LINK + "fillomino/3/2/1g3h2/4", "goes on"),
        (LINK + "fillomino/3/2/103h2", "clue of 0"),
        (LINK + "fillomino/0/2/1", "number of columns"),
        (LINK + "fillomino/4/2/a-10. 100g-ffh", "become a space"),
        (LINK + "fillomino/3/2/1g\n3..2", "unbroken"),
        (LINK + "fillomino/100/100/%2b100", "ambiguous"),
        (PZPRV3.replace("fillomino", "sudoku"), "'sudoku'"),
        (PZPRV3.replace("2/3/", "2/3/q/"), "flag 'q'"),
        (PZPRV3.replace("2/3/", "3/2/"), "3 entries, not 2"),
        (PZPRV3.replace("1 . 3", "0 . 3"), "clue of 0"),
        (PZPRV3.replace("0 0 0", "0 y 0"), "mark for an edge"),
        (PZPRV3.removesuffix("0 0 0 /"), "cut off"),
        (PZPRV3 + "1 1 1", "follows the end"),
        (PZPRV3 + "\n" + PZPRV3, "second puzzle"),
        (PZPRV3 + 'info:{"variant": true}', "variant"),
        ("3x2:1a3", "too short"),
        ("3x2:1a3c2", "too long"),
        ("3x2:1a3_2", "character 4"),
        ("3x2#12345", "seed"),
        ("3x2:1a3b2\n3x2:1a3b1", "one at a time"),
        ("https://example.org/js/solo.html#3x2:1a3b2", "'solo'"),
        ("2 2\n1 3\n3 3", "ambiguous.*janko.*plain"),
        ("2,3,\n1,-,3\n-,-,2", "ambiguous.*janko.*plain"),
        ("3 3\n1 - 3\n- - 2", "size as 3x3, but the grid is 2x3"),
        ("2 4\n1 - 3\n- - 2", "size as 2x4"),
        ("1.3\n.2", "line 2.*ragged"),
        ("1,,3\n,2", "line 2.*ragged"),
        ("1 -3 .\n. . 2", "line 1, cell 2.*negative"),
        ("1 2.5 .\n. . 2", "'2.5'"),
        ("1x.\n..2", "line 1, cell 2.*'x'"),
        ("1.3\n1#2", "line 2, cell 2: '#'"),
        ("fillomino/3/1/1z", "damaged"),
        (LINK + "fillomino/3/2/1g3", "cut off: it holds 3 cells"),
        ("1.lo.\n....2", "line 1, cell 3"),
        ("about 1,,3\n,,2", "line 1, cell 1"),
        ("1,NaN,\n,,2", "'NaN'"),
        ("#DIV/0!,,\n,,2", "line 1, cell 1"),
        ("1 3 . oops\n. . 2", "ragged"),
        ("1,two,3\n,,2", "'two'"),
        ("1.3\n..2\n\n1.3\n..2", "line 3.*end of a grid"),
        ("1.3\n..2\n2..\n133\n232\n212", "one grid or of two"),
        ("1 . 3    1 3 3\n. . 2    2 3 2\n2 . .    2 1 2", "one grid or of two"),
        ("1 . 3 | 1 3 3\n. . 2 | 2 3 2\n2 . . | 2 1 2", "one grid or of two"),
        ("1,,3,,1,3,3\n,,2,,2,3,2\n2,,,,2,1,2", "one grid or of two"),
        ("1 . 3   . 3\n. . 2   2 .", "one grid or of two"),
        ("1,.,3,,.,3\n.,.,2,,2,.", "one grid or of two"),
        ("1.3//..2", "empty row"),
        ("1.3\n..2\nby Ann", "line"),
        ("1   3\n  2 2", "not below"),
        ("1\n  2", "not below"),
        ("Easy,,\n,,\n1,,3", "empty first row"),
        ("0,1,2\n1,,3\n,,2", "headings"),
        ("a b c\n1 . 3", "headings"),
        ("A,C,B\n1,,3", "'A'"),
        ("1 " + "9" * 5000, "digits"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_format_settles_an_ambiguity():
    assert read("2 2\n1 3\n3 3", "janko").clues == ((1, 3), (3, 3))
    assert read("2 2\n1 3\n3 3", "plain").clues == ((2, 2), (1, 3), (3, 3))
    assert read("1,2,3,4,5\n.,.,.,.,.", "plain").clues[0] == (1, 2, 3, 4, 5)
    assert read("1 . 3   . 3\n. . 2   2 .", "plain").clues == ((1, 0, 3, 0, 3), (0, 0, 2, 2, 0))
    with pytest.raises(InputError, match="one of url, pzprv3"):
        read("1", "csv")


@pytest.mark.parametrize(
    "text",
    [
        LINK + "fillomino/1000000/1000000/1",
        LINK + f"fillomino/{'9' * 5000}/1/1",
        "pzprv3/fillomino/1000000/1000000/.",
        "1000000x1000000:z",
        "1000000 1000000\n- - -",
        "." * 70_000,
        "." * 3_000_000,
    ],
    ids=lambda text: text[:30],
)
def test_a_huge_size_is_past_the_limit(text):
    with pytest.raises(LimitError):
        read(text)


def test_what_is_written():
    assert write(PuzzleSpec(CLUES), "url") == LINK + "fillomino/3/2/1g3h2"
    assert write(PuzzleSpec(CLUES, 3, True, WALLS), "url") == LINK + "fillomino/t/3/2/1g3h2gk"
    assert write(PuzzleSpec(LARGE), "url") == LINK + "fillomino/4/2/a-10g+100g-ffh"
    assert write(PuzzleSpec(CLUES), "pzprv3") == PZPRV3.replace("/", "\n")
    assert write(PuzzleSpec(CLUES, 3), "tatham") == "3x2:1a3b2"
    assert write(PuzzleSpec(CLUES), "janko") == "2 3\n1 - 3\n- - 2\n"
    assert write(PuzzleSpec(CLUES), "plain") == "1 . 3\n. . 2\n"


@pytest.mark.parametrize(
    ("spec", "formats", "cause"),
    [
        (PuzzleSpec(CLUES, hidden_regions=False), FORMATS, "hidden_regions"),
        (PuzzleSpec(CLUES, max_region=4), FORMATS, "max_region=4"),
        (PuzzleSpec(CLUES, max_region=3), ["janko", "plain"], "max_region=3"),
        (PuzzleSpec(CLUES, walls=WALLS), ["tatham", "janko", "plain"], "walls"),
        (PuzzleSpec(CLUES * 2), ["tatham"], "max_region=None, only max_region=4"),
        (PuzzleSpec(LARGE, max_region=4), ["tatham"], "clue 256"),
        (PuzzleSpec(((2_000_000,),)), ["url"], "clue 2000000"),
        (PuzzleSpec(((10**5000,),)), FORMATS, "digits"),
    ],
    ids=range(8),
)
def test_a_writer_refuses_what_its_format_would_lose(spec, formats, cause):
    for format in formats:
        with pytest.raises(InputError, match=cause):
            write(spec, format)


@st.composite
def specs(draw, format):
    rows, cols = draw(st.integers(1, 7)), draw(st.integers(1, 7))
    large = st.sampled_from([15, 16, 255, 256, 4095, 4096, 8191, 8192, 12239, 12240, 77775, 77776])
    most = max(rows, cols, 3) if format == "tatham" else 9
    clue = st.just(0) | st.integers(1, most) | (st.nothing() if format == "tatham" else large)
    clues = draw(st.tuples(*[st.tuples(*[clue] * cols)] * rows))
    if format not in ("url", "pzprv3"):
        return PuzzleSpec(clues, most if format == "tatham" else None)
    cells = [(r, c) for r in range(rows) for c in range(cols)]
    pairs = [((r, c), other) for r, c in cells for other in [(r, c + 1), (r + 1, c)] if other in cells]
    walls = draw(st.sets(st.sampled_from(pairs))) if pairs else ()
    cap = draw(st.sampled_from([None, 3])) if len(cells) > 3 else None
    return PuzzleSpec(clues, cap, True, tuple(sorted(walls)))


@pytest.mark.parametrize("format", FORMATS)
@given(data=st.data())
def test_what_is_written_reads_back(format, data):
    spec = data.draw(specs(format))
    text = write(spec, format)
    assert read(text, format) == spec
    if format != "janko" or spec.size[1] != 2:  # two columns below a header are ambiguous
        assert read(text) == spec


PIECES = [
    *[
        "fillomino/",
        LINK,
        "pzprv3/",
        "pzprv3\n",
        "3/2/",
        "t/",
        "v:",
        "3x2:",
        "2 3\n",
        "Title",
        "info:",
        "%2F",
    ],
    *'0123agzX.-_+=@%*$?&#/ ,;\t\n"²',
]


@settings(max_examples=600)
@given(
    st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text() | st.binary(),
    st.sampled_from([None, None, None, *FORMATS]),
)
def test_any_text_gives_a_whole_grid_or_a_refusal(text, format):
    with contextlib.suppress(FastpolyError):
        spec = read(text, format)
        assert len({len(row) for row in spec.clues}) == 1
        assert min(map(min, spec.clues)) >= 0


@pytest.mark.parametrize("footer", ["by Ann", "easy"])
def test_text_below_a_grid_is_the_line_that_is_named(footer):
    with pytest.raises(InputError, match=r"^line 3.*no text below"):
        read(f"1.3\n..2\n{footer}")


def test_the_headings_of_a_narrow_data_frame_are_refused():
    text = "0,1,2\n1,0,3\n0,0,2"
    with pytest.raises(InputError, match="column headings"):
        read(text)
    assert read(text, "plain").clues[0] == (0, 1, 2)


@pytest.mark.parametrize("end", ["\n", "\r", "/"])
@pytest.mark.parametrize("rows", [140_000, 1_000_000])
def test_too_many_rows_are_refused_before_they_are_split(end, rows, monkeypatch):
    monkeypatch.delattr("fastpoly._text.tokens._split")
    with pytest.raises(LimitError):
        read(f"1{end}" * rows)
