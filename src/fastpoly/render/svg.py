"""A scene as an SVG document."""

import re
from functools import lru_cache
from html import escape
from itertools import groupby

from fastpoly.render.scene import (
    POINTS_PER_MM,
    WHITE,
    Color,
    Contour,
    Disc,
    Inscription,
    Item,
    Lines,
    Polygon,
    Scene,
)


def to_svg(scene: Scene, to_scale: bool, font: str | None) -> str:
    """A scene that is `to_scale` is written in millimetres."""
    scene, unit = (scene.scaled(1 / POINTS_PER_MM), "mm") if to_scale else (scene, "")
    width, height = _number(scene.width), _number(scene.height)
    size = f'width="{width}{unit}" height="{height}{unit}" viewBox="0 0 {width} {height}"'
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" {size}>']
    if not (scene.items and isinstance(scene.items[0], Contour)):  # a laser would cut the background out
        parts.append(_box(0, 0, scene.width, scene.height, WHITE))
    family = "Helvetica, Arial"
    if font is not None:
        family, rule = _embedded(font, [item.text for item in scene.items if isinstance(item, Inscription)])
        parts.append(f"<style>{rule}</style>")
    group = f'<g font-family="{family}, sans-serif" text-anchor="middle">'
    for is_text, items in groupby(scene.items, lambda item: isinstance(item, Inscription)):
        elements = list(map(_element, items))
        parts += [group, *elements, "</g>"] if is_text else elements
    return "\n".join([*parts, "</svg>"]) + "\n"


def _embedded(font: str, texts: list[str]) -> tuple[str, str]:
    """The families to ask for, and a CSS rule that holds the letters. Editors ignore it, and go by the font's name."""
    from base64 import b64encode
    from zlib import crc32

    from fastpoly.render.fonts import Typeface

    typeface = Typeface(font)
    data = typeface.subset("".join(map(typeface.checked, dict.fromkeys(texts))))
    own, name = f"font-{crc32(data):x}", re.sub(r"[^\w -]", "", typeface.family)
    source = f"url(data:font/ttf;base64,{b64encode(data).decode()})"
    return f"{own}, '{name}'", f"@font-face {{ font-family: {own}; src: {source} }}"


def _element(item: Item) -> str:
    color = _hex(item.color)
    if isinstance(item, Polygon):
        if box := item.box():
            return _box(*box, item.color)
        points = " ".join(f"{_number(x)},{_number(y)}" for x, y in item.corners)
        return f'<polygon points="{points}" fill="{color}"/>'
    if isinstance(item, Disc):
        return f'<circle cx="{_number(item.x)}" cy="{_number(item.y)}" r="{_number(item.radius)}" fill="{color}"/>'
    if isinstance(item, Lines):
        path = "".join("M{} {}L{} {}".format(*map(_number, segment)) for segment in item.segments)
        cap = "round" if item.round else "square"
        return (
            f'<path d="{path}" stroke="{color}" stroke-width="{_number(item.width)}" stroke-linecap="{cap}"/>'
        )
    if isinstance(item, Contour):
        loops = ("L".join(f"{_number(x)} {_number(y)}" for x, y in loop) for loop in item.loops)
        path = "".join(f"M{loop}Z" for loop in loops)
        return f'<path d="{path}" fill="none" stroke="{color}" stroke-width="{_number(item.width)}"/>'
    baseline = item.y + 0.35 * item.size  # not every viewer can centre text by itself
    style = f'font-size="{_number(item.size)}" fill="{color}"' + ' font-weight="bold"' * item.bold
    return f'<text x="{_number(item.x)}" y="{_number(baseline)}" {style}>{escape(item.text)}</text>'


def _box(left: float, top: float, right: float, bottom: float, color: Color) -> str:
    x, y, width, height = map(_number, (left, top, right - left, bottom - top))
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{_hex(color)}"/>'


def _hex(color: Color) -> str:
    return "#" + bytes(color).hex()


@lru_cache(maxsize=1 << 12)  # a grid has few distinct coordinates
def _number(value: float) -> str:
    return f"{value:.3f}".rstrip("0").rstrip(".")
