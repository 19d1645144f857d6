"""The whole picture of a drawing: its view, its caption, and the pieces that lie beside it."""

import math

from fastpoly.render.drawing import Drawing
from fastpoly.render.figure import Figure, legible
from fastpoly.render.scene import BLACK, CELL, MARGIN, POINTS_PER_MM, Inscription, Item, Scene, shelves
from fastpoly.render.solid import stage_solid
from fastpoly.render.staging import stage
from fastpoly.render.style import PictureStyle

_SPARE_SCALE = 0.5
_CAPTION = 22


def compose(drawing: Drawing, style: PictureStyle) -> Scene:
    """With `cell_mm`, the scene's unit is a point on paper."""
    scene = _staged(drawing if style.has_labels else drawing._replace(caption=""), style, style.view)
    if drawing.spare:
        scene = _with_spares(
            scene, [_staged(each, style, None).scaled(_SPARE_SCALE) for each in drawing.spare]
        )
    if style.cell_mm is None:
        return scene
    return scene.scaled(style.cell_mm * POINTS_PER_MM / (CELL * drawing.tiles.pitch))


def _staged(drawing: Drawing, style: PictureStyle, view: str | None) -> Scene:
    figure = Figure(style.applied(drawing))
    scene = stage_solid(figure) if (view or drawing.view) == "solid" else stage(figure)
    if not drawing.caption:
        return scene
    text = legible(drawing.caption)
    width = max(scene.width, 0.7 * _CAPTION * len(text))
    caption = Inscription(width / 2, scene.height + _CAPTION / 2, text, _CAPTION, BLACK)
    return Scene(
        width, scene.height + _CAPTION + MARGIN, [*scene.placed((width - scene.width) / 2, 0), caption]
    )


def _with_spares(main: Scene, spares: list[Scene]) -> Scene:
    sizes = [(spare.width, spare.height) for spare in spares]
    wanted = max(main.width - MARGIN, 1.5 * math.sqrt(sum(map(math.prod, sizes))))
    corners, across, down = shelves(sizes, wanted, MARGIN / 2)
    width = max(main.width, across + MARGIN)
    items: list[Item] = main.placed((width - main.width) / 2, 0)
    for spare, (x, y) in zip(spares, corners, strict=True):
        items += spare.placed((width - across) / 2 + x, main.height + y)
    return Scene(math.ceil(width), math.ceil(main.height + down + MARGIN / 2), items)
