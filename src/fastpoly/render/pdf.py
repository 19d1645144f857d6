"""Scenes as the pages of a vector PDF file, painted by ReportLab."""

import io
from collections.abc import Iterable

from reportlab.pdfgen.canvas import Canvas

from fastpoly.render.scene import Disc, Item, Lines, Polygon, Scene

_ROUND_CAP, _SQUARE_CAP = 1, 2


def to_pdf(pages: Iterable[Scene]) -> bytes:
    """Each page has the size of its scene. The file holds no date, so the same pages give the same bytes."""
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True, pageCompression=True)
    canvas.setCreator("fastpoly")
    canvas.setAuthor("")
    canvas.setTitle("")
    canvas.setSubject("")
    for page in pages:
        canvas.setPageSize((page.width, page.height))
        for item in page.items:
            _paint(canvas, item, page.height)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _paint(canvas: Canvas, item: Item, height: float) -> None:
    """A PDF's y runs upwards."""
    red, green, blue = (channel / 255 for channel in item.color)
    if isinstance(item, Lines):
        canvas.setStrokeColorRGB(red, green, blue)
        canvas.setLineWidth(item.width)
        canvas.setLineCap(_ROUND_CAP if item.round else _SQUARE_CAP)
        canvas.lines([(x0, height - y0, x1, height - y1) for x0, y0, x1, y1 in item.segments])
        return
    canvas.setFillColorRGB(red, green, blue)
    if isinstance(item, Polygon):
        path = canvas.beginPath()
        for index, (x, y) in enumerate(item.corners):
            (path.lineTo if index else path.moveTo)(x, height - y)
        path.close()
        canvas.drawPath(path, stroke=False, fill=True)
    elif isinstance(item, Disc):
        canvas.circle(item.x, height - item.y, item.radius, stroke=False, fill=True)
    else:
        canvas.setFont("Helvetica-Bold" if item.bold else "Helvetica", item.size)
        canvas.drawCentredString(item.x, height - item.y - 0.35 * item.size, item.text)
