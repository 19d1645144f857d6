"""A scene as a PNG file, painted by Pillow."""

import io
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from fastpoly.render.scene import WHITE, Color, Disc, Item, Lines, Polygon, Scene

_SCALE = 2  # pixels to a unit of the scene, unless the picture would then be too large
_MOST_PIXELS = 1 << 26
_SMALLEST_TYPE = 5  # pixels; anything smaller would only be a smudge
_DOTS_PER_INCH = 192
_SMOOTHING = 3  # Pillow leaves slopes jagged, so they are painted this many times too large and then reduced


def to_png(scene: Scene) -> bytes:
    scale = min(_SCALE, (_MOST_PIXELS / (scene.width * scene.height)) ** 0.5)
    width, height = max(1, round(scene.width * scale)), max(1, round(scene.height * scale))
    has_slopes = any(
        isinstance(item, Disc) or (isinstance(item, Lines) and item.round) for item in scene.items
    )
    zoom = _SMOOTHING if has_slopes and width * height * _SMOOTHING**2 <= _MOST_PIXELS else 1
    image = Image.new("RGB", (width * zoom, height * zoom), WHITE)
    pen = ImageDraw.Draw(image)
    for item in scene.items:
        _paint(pen, item.placed(0, 0, scale * zoom), zoom)
    file = io.BytesIO()
    (image.reduce(zoom) if zoom > 1 else image).save(file, "PNG", dpi=(_DOTS_PER_INCH, _DOTS_PER_INCH))
    return file.getvalue()


def _paint(pen: ImageDraw.ImageDraw, item: Item, zoom: int) -> None:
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
    elif (pixels := round(item.size)) >= _SMALLEST_TYPE * zoom:
        stroke = zoom * (item.bold and pixels >= 24 * zoom)  # Pillow's own font has no bold face
        pen.text((item.x, item.y), item.text, item.color, _font(pixels), "mm", stroke_width=stroke)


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


@cache
def _font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(pixels)
