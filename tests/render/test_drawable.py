import io
import itertools
import re
import sys
import unicodedata
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from fastpoly import FastpolyError, InputError, LimitError, Shape
from fastpoly.render import BLANK, Drawable, Drawing, png
from fastpoly.render.figure import Figure

SVG = "{http://www.w3.org/2000/svg}"
BLACK, WHITE = (0, 0, 0), (255, 255, 255)


class Picture(Drawable):
    __slots__ = ("drawing",)

    def __init__(self, *fields, **named):
        self.drawing = Drawing(*fields, **named)

    def _drawing(self):
        return self.drawing


class Terminal(io.StringIO):
    def isatty(self):
        return True


TWO_REGIONS = Picture([[[0, 1], [1, 1]]], {(0, 0, 0): "1", (0, 1, 1): "3"})
UNSOLVED = Picture([[[BLANK] * 2] * 2], {(0, 0, 0): "1"}, walls=[((0, 1, 1), (0, 1, 0))])


def pixel(picture, row, col):
    """The colour of a PNG at a place measured in cells."""
    return Image.open(io.BytesIO(picture.to_png())).getpixel((16 + int(80 * col), 16 + int(80 * row)))


def shown(picture, stream):
    picture.show(stream)
    stream.seek(0)
    return stream.read()


def test_regions_are_outlined():
    assert str(TWO_REGIONS).splitlines() == ["┌───┬───┐", "│ 1 │   │", "├───┘   │", "│     3 │", "└───────┘"]


def test_an_unsolved_puzzle_shows_its_blanks_and_walls():
    assert str(UNSOLVED).splitlines() == ["┌───────┐", "│ 1   · │", "│   ╷   │", "│ · │ · │", "└───┴───┘"]
    assert pixel(UNSOLVED, 1.5, 1.5) == WHITE
    assert pixel(UNSOLVED, 1.5, 1) == BLACK
    assert BLACK < pixel(UNSOLVED, 0.5, 1) < WHITE


def test_layers_stand_side_by_side_and_a_hole_is_no_cell():
    assert str(Picture([[[0, None]], [[0, 0]]])).splitlines() == [
        "layer 0     layer 1",
        "┌───┐       ┌───────┐",
        "│ # │       │ #   # │",
        "└───┘       └───────┘",
    ]


def test_many_layers_wrap():
    lines = str(Picture([[[0] * 5]] * 9)).splitlines()
    assert max(map(len, lines)) <= 100
    assert re.findall(r"layer (\d)", "\n".join(lines)) == list("012345678")


def test_wide_characters_keep_the_columns_straight():
    assert str(Picture([[[0]]], {(0, 0, 0): "字"})).splitlines() == ["┌────┐", "│ 字 │", "└────┘"]


def test_colour_is_for_terminals_that_want_it(monkeypatch):
    plain = f"{TWO_REGIONS}\n"
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    coloured = shown(TWO_REGIONS, Terminal())
    assert len(set(re.findall(r"48;5;(\d+)", coloured))) == 2
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain
    assert shown(TWO_REGIONS, io.StringIO()) == plain
    monkeypatch.setenv("NO_COLOR", "1")
    assert shown(TWO_REGIONS, Terminal()) == plain


def test_a_stream_without_box_characters_gets_ascii():
    text = shown(UNSOLVED, io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert text.splitlines() == ["+-------+", "| 1   . |", "|   +   |", "| . | . |", "+---+---+"]


@given(st.text(min_size=1) | st.sampled_from(["<script>&", "\x1b[2J", "a\nb", "\ud800", "\u202e", "]]>"]))
def test_a_label_stays_text(label):
    picture = Picture([[[0]]], {(0, 0, 0): label})
    assert str(picture).count("\n") == 2
    assert not {"Cc", "Cs", "Zl", "Zp"} & set(map(unicodedata.category, str(picture).replace("\n", "")))
    assert "\u202e" not in str(picture)
    (text,) = ElementTree.fromstring(picture.to_svg()).iter(SVG + "text")
    assert len(text) == 0
    if label.isprintable() and len(label) <= 16:
        assert text.text == label


@given(
    st.lists(
        st.lists(st.lists(st.integers(0, 40), min_size=6, max_size=6), min_size=6, max_size=6), max_size=3
    )
)
def test_neighbours_differ_in_colour(layers):
    colors = Figure(Drawing(layers)).colors
    for rows in layers:
        for line in [*rows, *zip(*rows, strict=True)]:
            assert all(a == b or colors[a] != colors[b] for a, b in itertools.pairwise(line))


def test_a_region_with_more_neighbours_than_there_are_colours():
    colors = Figure(Drawing([[list(range(200)), [200] * 200]])).colors
    assert list(colors.values()).count(colors[200]) == 1


def test_svg_and_png_agree():
    root = ElementTree.fromstring(TWO_REGIONS._repr_svg_())
    _, *fills = (box.get("fill") for box in root.iter(SVG + "rect"))
    assert fills[0] != fills[1] == fills[2]
    assert fills == [
        "#" + bytes(pixel(TWO_REGIONS, *at)).hex() for at in [(0.1, 0.1), (0.1, 1.1), (1.1, 0.1)]
    ]
    assert pixel(TWO_REGIONS, 0.5, 1) == BLACK


def test_a_large_png_is_scaled_down(monkeypatch):
    monkeypatch.setattr(png, "_MOST_PIXELS", 10_000)
    assert Image.open(io.BytesIO(Picture([[[0] * 50] * 50], {(0, 0, 0): "1"}).to_png())).size == (100, 100)


def test_save_goes_by_suffix(tmp_path):
    TWO_REGIONS.save(tmp_path / "a.SVG")
    TWO_REGIONS.save(str(tmp_path / "a.png"))
    assert (tmp_path / "a.SVG").read_text() == TWO_REGIONS.to_svg()
    assert Image.open(io.BytesIO((tmp_path / "a.png").read_bytes())).format == "PNG"
    for path in tmp_path / "a.jpg", 1:
        with pytest.raises(InputError):
            TWO_REGIONS.save(path)
    assert len(list(tmp_path.iterdir())) == 2


def test_png_without_pillow_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "PIL.Image", None)
    with pytest.raises(FastpolyError, match="pip install pillow"):
        TWO_REGIONS.save(tmp_path / "a.png")
    assert not list(tmp_path.iterdir())


def test_cells_far_apart_are_past_the_limit():
    with pytest.raises(LimitError, match="cells in a picture"):
        Drawing.from_cells({(0, 0): 0, (10**9, 10**9): 0})


def test_the_mixin_adds_no_dict():
    assert not hasattr(TWO_REGIONS, "__dict__")


def test_show_takes_no_path():
    with pytest.raises(InputError, match="use save"):
        Shape("U5").show("u.svg")
