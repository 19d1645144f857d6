"""A scene as an SVG document."""

from functools import lru_cache
from html import escape
from itertools import groupby

from fastpoly.render.scene import WHITE, Color, Disc, Item, Lines, Polygon, Scene, Text

_TYPE = '<g font-family="Helvetica, Arial, sans-serif" text-anchor="middle">'


def to_svg(scene: Scene) -> str:
    width, height = _number(scene.width), _number(scene.height)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">',
        _box(0, 0, scene.width, scene.height, WHITE),
    ]
    for is_text, items in groupby(scene.items, lambda item: isinstance(item, Text)):
        elements = list(map(_element, items))
        parts += [_TYPE, *elements, "</g>"] if is_text else elements
    return "\n".join([*parts, "</svg>"]) + "\n"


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
    baseline = item.y + round(0.35 * item.size)  # not every viewer can centre text by itself
    style = f'font-size="{_number(item.size)}" fill="{color}"' + ' font-weight="bold"' * item.bold
    return f'<text x="{_number(item.x)}" y="{_number(baseline)}" {style}>{escape(item.text)}</text>'


def _box(left: float, top: float, right: float, bottom: float, color: Color) -> str:
    x, y, width, height = map(_number, (left, top, right - left, bottom - top))
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{_hex(color)}"/>'


def _hex(color: Color) -> str:
    return "#" + bytes(color).hex()


@lru_cache(maxsize=1 << 12)  # a grid has few distinct coordinates
def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")
