"""Lays a drawing out as a scene, layer by layer."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import TypeAlias

from fastpoly.render.drawing import BLANK, Place
from fastpoly.render.figure import Figure, width_of
from fastpoly.render.palette import is_dark
from fastpoly.render.scene import (
    BLACK,
    CELL,
    GREY,
    MARGIN,
    SLATE,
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
from fastpoly.render.tiles import SQUARES, Dot, bends

THIN, THICK = 1, 3
_CAPTION = 24
_LARGEST_TYPE = 22
_PAGE_WIDTH = 24 * CELL  # layers stand side by side as long as they fit
_BALL, _LINK, _SPOT = 17, 18, 11  # a ball's radius, the width of a link, the radius of a spot of colour

_Strokes: TypeAlias = defaultdict[Dot, set[Dot]]
"""For each direction, rightwards or straight down, the dots from which a side runs that way."""


def stage(figure: Figure) -> Scene:
    across, down = (CELL * unit for unit in figure.tiles.unit)
    left, top, right, bottom = figure.bounds()
    width, height = (right - left) * across, (bottom - top) * down
    caption = _CAPTION if figure.layers > 1 else 0
    step_x, step_y = width + CELL, height + caption + MARGIN
    abreast = max(1, min(figure.layers, int(_PAGE_WIDTH // step_x)))
    items: list[Item] = []
    for layer, places in enumerate(figure.by_layer()):
        x, y = MARGIN + layer % abreast * step_x, MARGIN + layer // abreast * step_y + caption
        items += _FlatLayer(figure, places, (x - left * across, y - top * down)).items()
        if caption:
            items.append(Inscription(x + width / 2, y - caption // 2 - 2, f"layer {layer}", 14, SLATE))
    bands = -(-figure.layers // abreast)
    return Scene(math.ceil(abreast * step_x - CELL + 2 * MARGIN), math.ceil(bands * step_y + MARGIN), items)


class _FlatLayer:
    """The cells of one layer, in reading order, and where dot (0, 0) lies on the page."""

    def __init__(self, figure: Figure, places: list[Place], origin: Point) -> None:
        self._figure, self._tiles, self._places, self._origin = figure, figure.tiles, places, origin
        self._across, self._down = (CELL * unit for unit in figure.tiles.unit)
        self._middles = [
            [sum(axis) / len(polygon) for axis in zip(*polygon, strict=True)]
            for polygon in figure.tiles.polygons
        ]

    def items(self) -> list[Item]:
        cells = self._balls() if self._tiles.round else [*self._fills(), *self._outlines()]
        return [*cells, *self._marks()]

    def _point(self, x: float, y: float) -> Point:
        return self._origin[0] + x * self._across, self._origin[1] + y * self._down

    def _centre(self, place: Place) -> Point:
        x, y = self._tiles.dot(*place)
        right, down = self._middles[self._tiles.phase(*place[1:])]
        return self._point(x + right, y + down)

    def _fill(self, place: Place) -> Color:
        return self._figure.fill(place) or WHITE

    def _fills(self) -> Iterator[Polygon]:
        """One polygon for each run of cells of one colour in a row."""
        halves = [self._halves(phase) for phase in range(len(self._tiles.polygons))]
        outlines: dict[tuple[int, int], list[Dot]] = {}  # by a run's first phase and its length
        runs = groupby(enumerate(self._places), lambda at: (at[1][1], at[1][2] - at[0], self._fill(at[1])))
        for (_, _, color), run in runs:
            (_, first), *rest = run
            kind = self._tiles.phase(*first[1:]), 1 + len(rest)
            if kind not in outlines:
                outlines[kind] = self._outline_of_run(halves, *kind)
            x, y = self._tiles.dot(*first)
            yield Polygon([self._point(x + right, y + down) for right, down in outlines[kind]], color)

    def _outline_of_run(
        self, halves: list[tuple[list[Dot], list[Dot]]], phase: int, length: int
    ) -> list[Dot]:
        above: list[Dot] = []
        below: list[Dot] = []
        for col in range(length):
            x, y = self._tiles.dot(0, 0, col)
            upper, lower = halves[self._tiles.phase(phase, col)]
            above += [(x + right, y + down) for right, down in upper]
            below += [(x + right, y + down) for right, down in lower]
        return bends([*above, *reversed(below)])

    def _halves(self, phase: int) -> tuple[list[Dot], list[Dot]]:
        """The corners above, and those below, the sides that a polygon shares in its row: left to right."""
        polygon = self._tiles.polygons[phase]
        beyond = [side.beyond for side in self._figure.sides[phase]]
        first = beyond.index((0, -1)) + 1
        corners = [*polygon[first:], *polygon[:first]]
        cut = (beyond.index((0, 1)) - first) % len(polygon) + 1
        return corners[:cut], corners[cut:][::-1]

    def _outlines(self) -> list[Lines]:
        thin: _Strokes = defaultdict(set)
        thick: _Strokes = defaultdict(set)
        for start, end, outlined in self._figure.edges(self._places):
            (thick if outlined else thin)[end[0] - start[0], end[1] - start[1]].add(start)
        slanted = self._tiles.polygons != SQUARES.polygons
        return [
            Lines(self._joined(thin), THIN, GREY, slanted),
            Lines(self._joined(thick), THICK, BLACK, slanted),
        ]

    def _joined(self, strokes: _Strokes) -> list[tuple[float, float, float, float]]:
        """Sides that continue each other make one line."""
        segments = []
        for (right, down), starts in sorted(strokes.items()):
            for x, y in sorted(
                start for start in starts if (start[0] - right, start[1] - down) not in starts
            ):
                first = self._point(x, y)
                while (x, y) in starts:
                    x, y = x + right, y + down
                segments.append((*first, *self._point(x, y)))
        return segments

    def _balls(self) -> list[Item]:
        """Balls of one region are linked. Their outline is a larger copy in black, behind them."""
        links = defaultdict(list)
        for place in self._places:
            region = self._figure.regions[place]
            for other in self._figure.later_neighbours(place):
                if region != BLANK and not self._figure.outlined(place, other):
                    links[self._figure.colors[region]].append((*self._centre(place), *self._centre(other)))
        return [
            *(Lines(segments, _LINK + 4, BLACK) for segments in links.values()),
            *(Disc(*self._centre(place), _BALL + 2, BLACK) for place in self._places),
            *(Lines(segments, _LINK, color) for color, segments in links.items()),
            *(Disc(*self._centre(place), _BALL, self._fill(place)) for place in self._places),
        ]

    def _marks(self) -> Iterator[Item]:
        figure = self._figure
        for place in self._places if figure.labels or figure.tints or figure.optional else ():
            label, tint, ground = figure.labels.get(place), figure.tints.get(place), self._fill(place)
            if tint is not None and not figure.shows_tint(place):
                yield Disc(*self._centre(place), _SPOT + 1, GREY)
                yield Disc(*self._centre(place), _SPOT, ground := tint)
            if label:
                room = min(_LARGEST_TYPE, (CELL - 4 + 14 * label.isdigit()) // max(1, width_of(label)))
                size = room if tint is None else min(room, 3 * _SPOT // 2)
                color = SLATE if figure.given and place not in figure.given else BLACK
                ink = WHITE if is_dark(ground) else color
                yield Inscription(*self._centre(place), label, max(size, 1), ink, place in figure.given)
            elif place in figure.optional and figure.regions[place] == BLANK:
                yield Inscription(
                    *self._centre(place), "+", _LARGEST_TYPE, WHITE if is_dark(ground) else SLATE
                )
