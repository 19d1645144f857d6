"""Sheets, and PDF files as an independent reader sees them."""

import io
import pickle
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image
from pypdf import PdfReader

import fastpoly as fp
from fastpoly import sheet
from fastpoly.fillomino import Puzzle
from fastpoly.render.scene import Inscription, Lines
from fastpoly.render.style import PictureStyle

PUZZLE = Puzzle([[1, 0], [0, 0]])
HOSTILE = "<b>é & (x) \\ {0}\x1b[2J\n"


def pages(drawable):
    return PdfReader(io.BytesIO(drawable.to_pdf())).pages


def test_any_drawable_saves_as_one_vector_page(tmp_path):
    PUZZLE.solve().save(tmp_path / "solved.PDF")
    (page,) = PdfReader(tmp_path / "solved.PDF").pages
    assert "".join(page.extract_text().split()) == "1333"
    assert not page.images
    assert (tmp_path / "solved.PDF").read_bytes() == PUZZLE.solve().to_pdf()


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("Letter", (612, 792))])
def test_a_sheet_fills_pages_in_order(paper, size):
    captions = [f"No.{index}." for index in range(13)]
    book = sheet([fp.rect(10, 10)] * 13, captions=captions, title="Front", paper=paper)
    found = pages(book + sheet([PUZZLE], title="Back", paper=paper))
    texts = [page.extract_text() for page in found]
    assert [[caption for caption in captions if caption in text] for text in texts] == [
        captions[:6],
        captions[6:12],
        captions[12:],
        [],
    ]
    assert [text.split()[0] for text in texts] == ["Front"] * 3 + ["Back"]
    assert [text.split()[-1] for text in texts] == list("1234")
    assert {(round(page.mediabox.width), round(page.mediabox.height)) for page in found} == {size}


@pytest.mark.parametrize("columns", [1, 2, 5, 200])
@pytest.mark.parametrize("boards", [[(1, 60)], [(60, 1)], [(2, 2), (30, 3), (3, 30)] * 3, [(1, 1)] * 150])
def test_everything_lies_on_its_page(boards, columns):
    made = sheet([fp.rect(*board) for board in boards], columns, captions=["w" * 90] * len(boards), title="T")
    for scene in [made._scene(PictureStyle()), *made._pages(PictureStyle())]:
        for item in scene.items:
            if isinstance(item, Lines):
                assert item.width > 0
                assert all(0 <= x <= scene.width and 0 <= y <= scene.height for _, _, x, y in item.segments)
            elif isinstance(item, Inscription):
                assert 0 < item.x < scene.width
                assert 0 < item.y < scene.height


def test_a_sheet_is_one_picture_in_svg_and_png():
    one, four = sheet([PUZZLE]), sheet(PUZZLE for _ in range(4))
    small, large = (Image.open(io.BytesIO(each.to_png())).size for each in (one, four))
    assert all(1.7 * a < b < 2 * a for a, b in zip(small, large, strict=True))
    assert four.to_svg().count(">1</text>") == 4
    assert pickle.loads(pickle.dumps(four)).to_svg() == four.to_svg()


def test_text_stays_text():
    made, shown = sheet([PUZZLE], captions=[HOSTILE], title=HOSTILE), "<b>é & (x) \\ {0}\\x1b[2J\\n"
    assert pages(made)[0].extract_text().count(shown) == 2
    assert list(ElementTree.fromstring(made.to_svg()).itertext()).count(shown) == 2
    made.show(stream := io.StringIO())
    assert stream.getvalue() == f"{made}\n" == f"{shown}\n\n{shown}\n{PUZZLE}\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"drawables": []}, "at least one"),
        ({"drawables": PUZZLE}, "drawables"),
        ({"drawables": [None]}, "draw themselves"),
        ({"columns": 0}, "columns"),
        ({"captions": "a"}, "captions"),
        ({"captions": ["a", "b"]}, "a caption for each"),
        ({"paper": "a0"}, "paper"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(fp.InputError, match=cause):
        sheet(**{"drawables": [PUZZLE], **arguments})


def test_an_endless_sheet_is_refused():
    with pytest.raises(fp.LimitError, match="pictures"):
        sheet(iter(lambda: PUZZLE, None))


def test_a_missing_library_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "reportlab.pdfgen.canvas", None)
    with pytest.raises(fp.FastpolyError, match="`pdf` extra"):
        PUZZLE.save(tmp_path / "a.pdf")
    assert not list(tmp_path.iterdir())
