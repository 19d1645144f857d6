"""Lays a drawing out in 3-D: an orthographic view from above, the front and the right. Layer 0 is on top.

Cubes, prisms and balls lie in the Voronoi cells of their centres, so the painter's algorithm is exact when it
sorts them by the depth of those centres.
"""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from fastpoly.render.drawing import BLANK, Place
from fastpoly.render.figure import Figure, width_of
from fastpoly.render.palette import is_dark, shaded
from fastpoly.render.scene import (
    BLACK,
    CELL,
    GREY,
    MARGIN,
    WHITE,
    Color,
    Disc,
    Inscription,
    Item,
    Lines,
    Point,
    Polygon,
    Scene,
)

_AZIMUTH, _ELEVATION = math.radians(35), math.radians(30)
_RIGHT = math.cos(_AZIMUTH), -math.sin(_AZIMUTH)  # along the page, in the plane of a layer
_NEAR = math.sin(_AZIMUTH), math.cos(_AZIMUTH)  # towards the viewer, likewise
_THIN, _THICK, _TYPE = 0.7, 2, 13
_EMPTY = 244, 244, 244

_Corner: TypeAlias = tuple[float, float, float]
"""(x, y) in dots, and the depth in layers."""


class _Face(NamedTuple):
    place: Place
    corners: list[_Corner]
    normal: tuple[float, float]  # in the plane of a layer; (0, 0) for a level face

    def edges(self) -> Iterator[tuple[_Corner, _Corner]]:
        for start, end in zip(self.corners, [*self.corners[1:], self.corners[0]], strict=True):
            yield min(start, end), max(start, end)


def stage_solid(figure: Figure) -> Scene:
    view = _Projection(figure)
    left, top, right, bottom = view.bounds()
    items = [item.placed(MARGIN - left, MARGIN - top, 1) for item in view.items()]
    return Scene(math.ceil(right - left + 2 * MARGIN), math.ceil(bottom - top + 2 * MARGIN), items)


class _Projection:
    """Blank cells are solid on a bare board. Around pieces they would hide them, and are drawn as an open box."""

    def __init__(self, figure: Figure) -> None:
        self._figure, self._tiles = figure, figure.tiles
        self._across, self._down = (CELL * unit for unit in figure.tiles.unit)
        self._height = CELL * figure.tiles.pitch * figure.tiles.rise
        self._solid = {place for place, region in figure.regions.items() if region != BLANK}
        self._solid = self._solid or set(figure.regions)

    def bounds(self) -> tuple[float, float, float, float]:
        places = self._figure.regions or [(0, 0, 0)]
        if self._tiles.round:
            points, reach = [self._point(self._centre(place)) for place in places], CELL / 2
        else:
            rings = (self._ring(place, below) for place in places for below in (0, 1))
            points, reach = list(map(self._point, {corner for ring in rings for corner in ring})), 0
        xs, ys = zip(*points, strict=True)
        return min(xs) - reach, min(ys) - reach, max(xs) + reach, max(ys) + reach

    def items(self) -> Iterator[Item]:
        places = sorted(self._figure.regions, key=self._nearness)
        if self._tiles.round:
            for place in sorted(places, key=self._solid.__contains__):
                yield from self._ball(place)
            return
        regions = self._figure.regions
        faces = [face for place in places if place not in self._solid for face in self._faces(place, -1)]
        faces += [face for place in places if place in self._solid for face in self._faces(place, 1)]
        # An edge is thin where two faces of one region continue each other.
        sharing = Counter((edge, face.normal, regions[face.place]) for face in faces for edge in face.edges())
        for face in faces:
            thick = [sharing[edge, face.normal, regions[face.place]] == 1 for edge in face.edges()]
            yield from self._painted(face, thick)

    def _faces(self, place: Place, facing: int) -> Iterator[_Face]:
        """The bare faces of a cell that face the viewer; or, for -1, the board's faces that face away."""
        layer, row, col = place
        cover = self._solid if facing > 0 else self._figure.regions
        upper, lower = self._ring(place, 0), self._ring(place, 1)
        for k, (start, end, (down, right)) in enumerate(self._figure.sides[self._tiles.phase(row, col)]):
            x, y = (end[1] - start[1]) * self._down, (start[0] - end[0]) * self._across
            if facing * (x * _NEAR[0] + y * _NEAR[1]) > 0 and (layer, row + down, col + right) not in cover:
                after, scale = (k + 1) % len(upper), facing / math.hypot(x, y)
                yield _Face(place, [upper[k], upper[after], lower[after], lower[k]], (x * scale, y * scale))
        if (layer - facing, row, col) not in cover:
            yield _Face(place, upper if facing > 0 else lower, (0, 0))

    def _painted(self, face: _Face, thick: list[bool]) -> Iterator[Item]:
        (x, y), is_solid = face.normal, face.place in self._solid
        light = 0 if (x, y) == (0, 0) else -0.19 - 0.13 * (x * _RIGHT[0] + y * _RIGHT[1])
        color = shaded(self._fill(face.place), light if is_solid else light / 2)
        points = list(map(self._point, face.corners))
        yield Polygon(points, color)
        outline = (True, _THICK, BLACK) if is_solid else (True, 2 * _THIN, GREY)
        for is_thick, width, ink in (False, _THIN, shaded(color, -0.25)), outline:
            edges = (edge for edge, own in zip(face.edges(), thick, strict=True) if own == is_thick)
            if segments := [(*self._point(start), *self._point(end)) for start, end in edges]:
                yield Lines(segments, width, ink, True)
        xs, ys = zip(*points, strict=True)
        room = (max(xs) - min(xs)) * (0.6 if (x, y) == (0, 0) else 0.9)
        yield from self._marks(face.place, (sum(xs) / len(xs), sum(ys) / len(ys)), room, color)

    def _ball(self, place: Place) -> Iterator[Item]:
        (x, y), color, radius = self._point(self._centre(place)), self._fill(place), CELL / 2
        if place not in self._solid:
            yield Disc(x, y, radius / 4 + _THIN, GREY)
            yield Disc(x, y, radius / 4, color)
            return
        yield Disc(x, y, radius, BLACK)
        for inset, light in (0, -0.18), (0.12, 0), (0.62, 0.3):
            shift = 0.6 * inset * radius
            yield Disc(x - shift, y - shift, radius * (1 - inset) - 0.7 * _THICK, shaded(color, light))
        yield from self._marks(place, (x, y), 1.5 * radius, color)

    def _marks(self, place: Place, middle: Point, room: float, ground: Color) -> Iterator[Item]:
        figure = self._figure
        if (tint := figure.tints.get(place)) is not None and not figure.shows_tint(place):
            yield Disc(*middle, min(room / 2, 0.6 * _TYPE), ground := tint)
        label = figure.labels.get(place) or "+" * (
            place in figure.optional and figure.regions[place] == BLANK
        )
        if label and room > _TYPE / 2:
            size = min(_TYPE, 1.4 * room / max(1, width_of(label)))
            yield Inscription(
                *middle, label, size, WHITE if is_dark(ground) else BLACK, place in figure.given
            )

    def _fill(self, place: Place) -> Color:
        return self._figure.fill(place) or _EMPTY

    def _ring(self, place: Place, below: int) -> list[_Corner]:
        return [(x, y, place[0] + below) for x, y in self._tiles.corners(*place[1:])]

    def _centre(self, place: Place) -> _Corner:
        return *self._tiles.centre(*place), place[0]

    def _nearness(self, place: Place) -> float:
        x, y, depth = self._centre(place)
        near = x * self._across * _NEAR[0] + y * self._down * _NEAR[1]
        return near * math.cos(_ELEVATION) - depth * self._height * math.sin(_ELEVATION)

    def _point(self, corner: _Corner) -> Point:
        x, y, depth = corner[0] * self._across, corner[1] * self._down, corner[2] * self._height
        near = x * _NEAR[0] + y * _NEAR[1]
        return x * _RIGHT[0] + y * _RIGHT[1], near * math.sin(_ELEVATION) + depth * math.cos(_ELEVATION)
