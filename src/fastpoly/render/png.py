"""A scene as a PNG file, painted by Pillow."""

import io
from functools import cache, partial

from PIL import Image, ImageDraw, ImageFont

from fastpoly.render.fonts import Typeface
from fastpoly.render.scene import WHITE, Color, Contour, Disc, Inscription, Item, Lines, Polygon, Scene

_SCALE = 2  # pixels to a unit of the scene, unless the picture would then be too large
_MOST_PIXELS = 1 << 26
_SMALLEST_TYPE = 5  # pixels; anything smaller would only be a smudge
_DOTS_PER_INCH, _PRINTED_DOTS_PER_INCH = 192, 300
_SMOOTHING = 3  # Pillow leaves slopes jagged, so they are painted this many times too large and then reduced


def to_png(scene: Scene, to_scale: bool, font: str | None) -> bytes:
    """Of a scene that is `to_scale`, the file states the resolution at which it prints so."""
    typeface = Typeface(font)
    sized = cache(partial(ImageFont.truetype, typeface.path))
    scale = min(
        _PRINTED_DOTS_PER_INCH / 72 if to_scale else _SCALE,
        (_MOST_PIXELS / (scene.width * scene.height)) ** 0.5,
    )
    width, height = max(1, round(scene.width * scale)), max(1, round(scene.height * scale))
    has_slopes = any(
        isinstance(item, Disc | Contour) or (isinstance(item, Lines) and item.round) for item in scene.items
    )
    zoom = _SMOOTHING if has_slopes and width * height * _SMOOTHING**2 <= _MOST_PIXELS else 1
    image = Image.new("RGB", (width * zoom, height * zoom), WHITE)
    pen = ImageDraw.Draw(image)
    for item in scene.items:
        item = item.placed(0, 0, scale * zoom)
        if not isinstance(item, Inscription):
            _paint(pen, item)
            continue
        text, pixels = typeface.checked(item.text), round(item.size)
        if pixels >= _SMALLEST_TYPE * zoom:
            stroke = zoom * (item.bold and pixels >= 24 * zoom)  # one font file has no bold face
            at = item.x, item.y + 0.35 * item.size
            pen.text(at, text, item.color, sized(pixels), "ms", stroke_width=stroke)
    dpi = 72 * scale if to_scale else _DOTS_PER_INCH
    file = io.BytesIO()
    (image.reduce(zoom) if zoom > 1 else image).save(file, "PNG", dpi=(dpi, dpi))
    return file.getvalue()


def _paint(pen: ImageDraw.ImageDraw, item: Item) -> None:
    if isinstance(item, Polygon):
        if box := item.box():
            _fill(pen, *box, item.color)
        else:
            pen.polygon(list(item.corners), item.color)
    elif isinstance(item, Disc):
        x, y, radius, color = item
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), color)
    elif isinstance(item, Lines):
        _stroke(pen, item)
    elif isinstance(item, Contour):
        for loop in item.loops:
            pen.line([*loop, loop[0]], item.color, max(1, round(item.width)))


def _stroke(pen: ImageDraw.ImageDraw, lines: Lines) -> None:
    half, color = lines.width / 2, lines.color
    for x0, y0, x1, y1 in lines.segments:
        if not lines.round and (x0 == x1 or y0 == y1):
            _fill(pen, min(x0, x1) - half, min(y0, y1) - half, max(x0, x1) + half, max(y0, y1) + half, color)
            continue
        pen.line((x0, y0, x1, y1), color, max(1, round(lines.width)))
        for x, y in (x0, y0), (x1, y1):
            pen.ellipse((x - half, y - half, x + half, y + half), color)


def _fill(
    pen: ImageDraw.ImageDraw, left: float, top: float, right: float, bottom: float, color: Color
) -> None:
    x, y = round(left), round(top)
    pen.rectangle((x, y, max(x, round(right) - 1), max(y, round(bottom) - 1)), color)
