"""A drawing as an SVG document."""

from html import escape

from fastpoly.render.drawing import Drawing
from fastpoly.render.figure import Color
from fastpoly.render.scene import BLACK, GREY, THICK, THIN, WHITE, Scene, Span, Text


def to_svg(drawing: Drawing) -> str:
    scene = Scene(drawing)
    size = f'width="{scene.width}" height="{scene.height}" viewBox="0 0 {scene.width} {scene.height}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}>',
        _box((0, 0, scene.width, scene.height), WHITE),
        *(_box(span, color) for span, color in scene.boxes),
        _lines(scene.thin, THIN, GREY),
        _lines(scene.thick, THICK, BLACK),
        '<g font-family="Helvetica, Arial, sans-serif" text-anchor="middle">',
        *map(_text, scene.texts),
        "</g>",
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _hex(color: Color) -> str:
    return "#" + bytes(color).hex()


def _box(span: Span, color: Color) -> str:
    left, top, right, bottom = span
    return f'<rect x="{left}" y="{top}" width="{right - left}" height="{bottom - top}" fill="{_hex(color)}"/>'


def _lines(spans: list[Span], width: int, color: Color) -> str:
    path = "".join(f"M{left} {top}L{right} {bottom}" for left, top, right, bottom in spans)
    return f'<path d="{path}" stroke="{_hex(color)}" stroke-width="{width}" stroke-linecap="square"/>'


def _text(text: Text) -> str:
    baseline = text.y + round(0.35 * text.size)  # not every viewer can centre text by itself
    weight = ' font-weight="bold"' if text.bold else ""
    style = f'font-size="{text.size}" fill="{_hex(text.color)}"{weight}'
    return f'<text x="{text.x}" y="{baseline}" {style}>{escape(text.text)}</text>'
