"""The options of a picture: colours, labels, scale, fonts and the solid view."""

import base64
import io
import random
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import reportlab
from fontTools.ttLib import TTFont
from PIL import Image
from pypdf import PdfReader

import fastpoly as fp
from fastpoly.render import solid
from fastpoly.render.arranging import Arranger
from fastpoly.render.figure import Figure
from fastpoly.render.scene import Inscription, Polygon
from fastpoly.render.style import PictureStyle
from fastpoly.shapes import lattice_named

VERA = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"  # it has Latin letters only
SOLUTION = fp.Tiling(fp.rect(3, 5), ["U5", "U5", fp.Shape("X5", name="Plus")]).solve()
PUZZLE = fp.fillomino.Puzzle([[1, 0], [0, 0]])


def fills(svg):
    return set(re.findall('<(?:rect|polygon|circle)[^>]*fill="(#.{6})"', svg)) - {"#ffffff"}


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def image(drawable, **options):
    return Image.open(io.BytesIO(drawable.to_png(**options)))


@pytest.mark.parametrize(
    ("color", "painted"),
    [("navy", "#000080"), ("#00f", "#0000ff"), ("DarkOrange", "#ff8c00"), ((1, 2, 3), "#010203")],
)
def test_css_colours_are_painted_as_they_say(color, painted):
    assert fills(fp.Board("#", colors={(0, 0): color}).to_svg()) == {painted}
    assert fills(fp.Shape("X5").to_svg(colors={"X5": color})) == {painted}


@pytest.mark.parametrize("key", ["Plus", "X5", "x5", ".#./###/.#.", fp.Shape("X5"), SOLUTION.placements[1]])
def test_a_piece_is_known_by_name_picture_shape_or_placement(key):
    svg = SOLUTION.to_svg(colors={key: "navy"}, labels={key: "Żar"})
    assert fills(svg) - fills(SOLUTION.to_svg()) == {"#000080"}
    assert sorted(texts(svg)) == ["U"] * 10 + ["Żar"] * 5
    assert image(SOLUTION, colors={key: "navy"}).getpixel((185, 105)) == (0, 0, 128)


def test_keys_tell_mirror_images_apart_and_reach_cell_colours_and_numbers():
    tetris = fp.Tiling(fp.rect(2, 4), "tetris:0-2").solution(
        [[(0, 0), (1, 0), (1, 1), (1, 2)], [(0, 1), (0, 2), (0, 3), (1, 3)]]
    )
    assert fills(tetris.to_svg(colors={"J4": "red", "L4": "blue"})) == {"#ff0000"}
    assert fills(fp.Board("#", colors={(0, 0): "dark"}).to_svg(colors={"dark": "#111"})) == {"#111111"}
    assert fills(PUZZLE.solve().to_svg(colors={1: "red", "3": "blue"})) == {"#ff0000", "#0000ff"}
    assert "#000080" in fills(fp.sheet([PUZZLE, SOLUTION]).to_svg(colors={"U": "navy"}))


def test_colours_and_labels_can_be_left_out():
    assert not fills(SOLUTION.to_svg(colors=False))
    assert not texts(SOLUTION.to_svg(labels=False, view="solid"))
    named = fp.Shape("X5", name="Plus")
    assert (texts(named.to_svg()), texts(named.to_svg(labels=False))) == (["Plus"], [])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"colors": {"F5": "red"}}, "'F5' .* no such piece"),
        ({"labels": {"nonsense": "A"}}, "no such piece"),
        ({"colors": {"U": "bluish"}}, "'bluish', for 'U', is no colour"),
        ({"colors": "red"}, "colors must be"),
        ({"view": "3d"}, "view must be"),
        *(({"cell_mm": size}, "cell_mm must be") for size in (0, -1, "10", float("nan"), float("inf"), True)),
        ({"gap_mm": 0.2}, "gap_mm is the play"),
        ({"view": "cut", "gap_mm": 6}, "gap_mm must be .* from 0 to 4"),
        ({"view": "cut", "colors": {"U": "red"}}, "do not go with"),
        ({"font": "Comic Sans"}, "cannot read the font 'Comic Sans'"),
        ({"font": __file__}, "cannot read the font"),
        ({"font": 12}, "font must be"),
    ],
)
@pytest.mark.parametrize("format", ["svg", "png", "pdf"])
def test_a_bad_option_is_named_and_the_old_file_is_kept(tmp_path, format, options, cause):
    (path := tmp_path / f"a.{format}").write_text("old")
    with pytest.raises(fp.InputError, match=cause):
        SOLUTION.save(path, **options)
    assert path.read_text() == "old"


@pytest.mark.parametrize(("lattice", "more"), [("square", 6), ("hex", 6), ("triangle", 3), ("ball", 6)])
def test_cells_measure_what_is_asked_in_every_format(lattice, more):
    def widths(board):
        png, [page] = image(board, cell_mm=8), PdfReader(io.BytesIO(board.to_pdf(cell_mm=8))).pages
        svg = ElementTree.fromstring(board.to_svg(cell_mm=8)).get("width").removesuffix("mm")
        return np.array(
            [float(svg), png.width / png.info["dpi"][0] * 25.4, float(page.mediabox.width) / 72 * 25.4]
        )

    grown = widths(fp.rect(1, 8, lattice=lattice)) - widths(fp.rect(1, 2, lattice=lattice))
    assert grown == pytest.approx([8 * more] * 3, abs=0.2)


def test_pages_to_scale_give_up_columns_and_never_shrink():
    book = fp.sheet([fp.rect(5, 11)] * 5, columns=3)
    pages = list(book._pages(PictureStyle(cell_mm=15)))
    rows = [item.box() for page in pages for item in page.items if isinstance(item, Polygon)]
    assert [right - left for left, _, right, _ in rows] == pytest.approx([11 * 15 * 72 / 25.4] * 25)
    assert all(left > 0 and right < 595 and bottom < 842 for left, _, right, bottom in rows)
    with pytest.raises(fp.InputError, match=r"cell_mm can be 15\.9 at most"):
        book.to_pdf(cell_mm=20)


def test_latin_greek_and_cyrillic_survive():
    title = "Żółć é Ωμέγα Привет"
    assert title in PdfReader(io.BytesIO(fp.sheet([PUZZLE], title=title).to_pdf())).pages[0].extract_text()
    drawn = {letter: image(fp.sheet([PUZZLE], title=letter)).tobytes() for letter in ["é", "e\u0301", *"łΩЖ"]}
    assert len(set(drawn.values())) == 4
    assert drawn["é"] == drawn["e\u0301"]


@pytest.mark.parametrize("title", ["第１問\u3000初級", "No.\xa01", "می\u200cخواهم"])  # noqa: RUF001
def test_spaces_and_joiners_are_not_escaped(title):
    made = fp.sheet([fp.Shape("I2", name=title)], title=title)
    assert texts(made.to_svg()) == [title, title]
    assert str(made).startswith(title)


def test_a_letter_that_the_font_lacks_is_refused():
    for make in fp.Sheet.to_png, fp.Sheet.to_pdf:
        with pytest.raises(fp.InputError, match=r"Noto Sans lacks '第' \(U\+7B2C\).*font="):
            make(fp.sheet([PUZZLE], title="第"))
    for make in fp.Sheet.to_png, fp.Sheet.to_pdf, fp.Sheet.to_svg:
        with pytest.raises(fp.InputError, match="Vera Sans lacks 'Ж'"):
            make(fp.sheet([PUZZLE], title="Ж"), font=VERA)


def test_a_font_is_used_and_embedded():
    assert SOLUTION.to_png(font=VERA) != SOLUTION.to_png()
    assert b"Vera" in SOLUTION.to_pdf(font=VERA) and b"Vera" not in SOLUTION.to_pdf()
    [data] = re.findall(
        r"base64,(.*?)\)", ElementTree.fromstring(SOLUTION.to_svg(font=VERA)).find("{*}style").text
    )
    assert set(map(chr, TTFont(io.BytesIO(base64.b64decode(data))).getBestCmap())) == set("UPlus")


def test_a_sheet_shows_on_a_console_that_lacks_its_letters():
    stream = io.TextIOWrapper(io.BytesIO(), "ascii")
    fp.sheet([PUZZLE], captions=["Żar"], title="Ж1").show(stream)
    stream.seek(0)
    assert stream.read().splitlines()[:4] == ["?1", "", "?ar", "+-------+"]


@pytest.mark.parametrize("lattice", ["square", "hex", "triangle"])
def test_the_solid_view_shows_the_piece_that_a_ray_meets_first(lattice):
    rng, tiles = random.Random(lattice), lattice_named(lattice).tiles
    cells = rng.sample(list(fp.box(3, 4, 5, lattice=lattice)), 25)
    solution = fp.Tiling(fp.Board(cells, lattice), {fp.Shape([(0, 0)], lattice): 25}).solve()
    figure = Figure(solution._drawing())
    # The hue of a face tells its cell, however it is shaded: red is always 250 times the light.
    figure.colors = {region: (250, 10 * region, 0) for region in figure.colors}
    view = solid._Projection(figure)
    polygons = [(np.array(item.corners), item.color) for item in view.items() if isinstance(item, Polygon)]
    origin = np.array(view._point((0, 0, 0)))
    matrix = np.array([view._point(axis) - origin for axis in np.eye(3)]).T
    upwards = np.cross(*matrix) / -np.cross(*matrix)[2]

    def holds(corners, points):
        steps, arms = np.roll(corners, -1, axis=0) - corners, points[:, None] - corners
        turns = steps[:, 0] * arms[..., 1] - steps[:, 1] * arms[..., 0]
        return (turns > 0).all(1) | (turns < 0).all(1)

    for place in figure.regions:
        start = np.array([*tiles.centre(*place), place[0] + 0.5]) + [rng.uniform(-0.2, 0.2) for _ in range(3)]
        ray = start + np.linspace(0, 3, 3000)[:, None] * upwards
        reach = {
            region: np.flatnonzero(
                (np.floor(ray[:, 2]) == z) & holds(np.array(tiles.corners(y, x)), ray[:, :2])
            )
            for (z, y, x), region in figure.regions.items()
        }
        *_, (red, green, _) = (
            color for corners, color in polygons if holds(corners, (matrix @ start)[None])[0]
        )
        assert round(25 * green / red) == max(reach, key=lambda region: reach[region].max(initial=-1))


def test_the_solid_view_is_vectors_and_shows_only_what_faces_the_viewer():
    assert fp.box(2, 3, 4).to_svg(view="solid").count("<polygon") == 12 + 8 + 6
    assert not PdfReader(io.BytesIO(fp.pyramid(3).to_pdf(view="solid"))).pages[0].images
    assert fp.pyramid(3).to_svg(view="solid").count('fill="#000000"') == 14


def test_moved_pieces_keep_their_colours_and_are_told_apart():
    arranger = Arranger(SOLUTION)
    assert arranger.labels == ["Ua", "Plus", "Ub"]
    moved = arranger.moved({1: (0, 5, 0), 2: (0, 0, 3)})
    assert fills(moved.to_svg()) <= fills(SOLUTION.to_svg())
    at = {item.text: item for item in moved._scene(PictureStyle()).items if isinstance(item, Inscription)}
    assert (set(at), at["Plus"].y - at["Ub"].y) == ({"Plus", "Ub"}, 200)
    assert "<polygon" in arranger.moved({0: (0, 0, 0), 1: (-2, 0, 0)}).to_svg()
