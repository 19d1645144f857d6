"""Scenes as the pages of a vector PDF file, painted by ReportLab."""

import io
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Final

from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

from fastpoly.errors import InputError
from fastpoly.render.fonts import Typeface
from fastpoly.render.scene import Contour, Disc, Inscription, Item, Lines, Point, Polygon, Scene

_ROUND_CAP, _SQUARE_CAP = 1, 2
_FILL_AND_STROKE: Final = 2
_BOLD = 0.04  # the stroke round bold letters, for type of size 1


def to_pdf(pages: Iterable[Scene], font: str | None) -> bytes:
    """Each page has the size of its scene. The file holds no date, so the same pages give the same bytes."""
    typeface = Typeface(font)
    try:
        name = _registered(typeface.data)
    except TTFError as error:
        raise InputError(
            f"a PDF file needs a TrueType font that may be embedded, unlike {font!r}: {error}"
        ) from None
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True, initialFontName=name, pageCompression=True)  # type: ignore[arg-type]
    canvas.setCreator("fastpoly")
    canvas.setAuthor("")
    canvas.setTitle("")
    canvas.setSubject("")
    for page in pages:
        canvas.setPageSize((page.width, page.height))
        for item in page.items:
            if isinstance(item, Inscription):
                _write(canvas, item._replace(text=typeface.checked(item.text)), page.height, name)
            else:
                _paint(canvas, item, page.height)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


@lru_cache(maxsize=2)
def _registered(data: bytes) -> str:
    """ReportLab keeps fonts by name for the whole process, so the names here go by content."""
    font = TTFont(name := f"fastpoly-{zlib.crc32(data):x}", io.BytesIO(data))
    font.face.name += f"-{name}".encode()
    registerFont(font)
    return name


def _paint(canvas: Canvas, item: Item, height: float) -> None:
    """A PDF's y runs upwards."""
    red, green, blue = (channel / 255 for channel in item.color)
    if isinstance(item, Lines | Contour):
        canvas.setStrokeColorRGB(red, green, blue)
        canvas.setLineWidth(item.width)
    else:
        canvas.setFillColorRGB(red, green, blue)
    if isinstance(item, Lines):
        canvas.setLineCap(_ROUND_CAP if item.round else _SQUARE_CAP)
        canvas.lines([(x0, height - y0, x1, height - y1) for x0, y0, x1, y1 in item.segments])
    elif isinstance(item, Contour):
        _trace(canvas, item.loops, height, fill=False)
    elif isinstance(item, Polygon):
        _trace(canvas, [item.corners], height, fill=True)
    elif isinstance(item, Disc):
        canvas.circle(item.x, height - item.y, item.radius, stroke=False, fill=True)


def _trace(canvas: Canvas, loops: Iterable[Sequence[Point]], height: float, fill: bool) -> None:
    path = canvas.beginPath()
    for loop in loops:
        for index, (x, y) in enumerate(loop):
            (path.lineTo if index else path.moveTo)(x, height - y)
        path.close()
    canvas.drawPath(path, stroke=not fill, fill=fill)


def _write(canvas: Canvas, item: Inscription, height: float, font: str) -> None:
    red, green, blue = (channel / 255 for channel in item.color)
    canvas.saveState()
    canvas.setFillColorRGB(red, green, blue)
    canvas.setFont(font, item.size)
    if item.bold:
        canvas.setStrokeColorRGB(red, green, blue)
        canvas.setLineWidth(_BOLD * item.size)
    canvas.drawCentredString(
        item.x, height - item.y - 0.35 * item.size, item.text, _FILL_AND_STROKE if item.bold else None
    )
    canvas.restoreState()
