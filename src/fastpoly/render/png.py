"""A drawing as a PNG file, painted by Pillow."""

import io
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from fastpoly.render.drawing import Drawing
from fastpoly.render.figure import Color
from fastpoly.render.scene import BLACK, GREY, THICK, THIN, WHITE, Scene, Span

_SCALE = 2  # pixels to a unit of the scene, unless the picture would then be too large
_MOST_PIXELS = 1 << 26
_SMALLEST_TYPE = 5  # pixels; anything smaller would only be a smudge
_DOTS_PER_INCH = 192


def to_png(drawing: Drawing) -> bytes:
    scene = Scene(drawing)
    scale = min(_SCALE, (_MOST_PIXELS / (scene.width * scene.height)) ** 0.5)
    image = Image.new("RGB", (max(1, round(scene.width * scale)), max(1, round(scene.height * scale))), WHITE)
    pen = ImageDraw.Draw(image)

    def fill(span: Span, color: Color, spread: float = 0) -> None:
        left, top = (round((edge - spread) * scale) for edge in span[:2])
        right, bottom = (round((edge + spread) * scale) - 1 for edge in span[2:])
        pen.rectangle((left, top, max(left, right), max(top, bottom)), color)

    for span, color in scene.boxes:
        fill(span, color)
    for span in scene.thin:
        fill(span, GREY, THIN / 2)
    for span in scene.thick:
        fill(span, BLACK, THICK / 2)
    for x, y, text, size, color, bold in scene.texts:
        pixels = round(size * scale)
        if pixels >= _SMALLEST_TYPE:
            stroke = int(bold and pixels >= 24)  # Pillow's own font has no bold face
            pen.text((x * scale, y * scale), text, color, _font(pixels), "mm", stroke_width=stroke)
    file = io.BytesIO()
    image.save(file, "PNG", dpi=(_DOTS_PER_INCH, _DOTS_PER_INCH))
    return file.getvalue()


@cache
def _font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(pixels)
