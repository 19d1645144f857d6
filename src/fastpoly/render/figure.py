"""What every back end needs to know of a drawing: outlines, colours and safe labels."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from fastpoly._checks import within_limit
from fastpoly.render import palette
from fastpoly.render.drawing import BLANK, MAX_CELLS, UNSAFE, Drawing, Place
from fastpoly.render.scene import Color
from fastpoly.render.tiles import Dot

_LONGEST_LABEL = 16


class Figure:
    """A drawing, prepared for look-ups. Places outside the grid may be asked about too."""

    def __init__(self, drawing: Drawing) -> None:
        self.layers = len(drawing.regions)
        self.rows = max(map(len, drawing.regions), default=0)
        self.cols = max((len(row) for layer in drawing.regions for row in layer), default=0)
        within_limit(self.layers * self.rows * self.cols, MAX_CELLS, "cells in a picture")
        self.tiles = drawing.tiles
        self.sides = [self.tiles.sides(phase) for phase in range(len(self.tiles.polygons))]
        self.regions = dict(drawing.cells())
        self.labels = {place: legible(label) for place, label in (drawing.labels or {}).items() if label}
        self.given, self.optional = frozenset(drawing.given), frozenset(drawing.optional)
        self.cell_colors = drawing.colors or {}
        tints = palette.tints(set(self.cell_colors.values())) | dict(drawing.tints or {})
        self.tints = {place: tints[color] for place, color in self.cell_colors.items()}
        self.is_uncut = len(set(self.regions.values())) <= 1 and not self.labels and not drawing.walls
        self._hues, self._fills = drawing.hues, drawing.fills or {}
        self._walls = {(min(wall), max(wall)) for wall in drawing.walls}

    def outlined(self, before: Place, after: Place) -> bool:
        """Whether an outline runs between a place and a neighbour that is later in reading order."""
        return self.regions.get(before) != self.regions.get(after) or (before, after) in self._walls

    def later_neighbours(self, place: Place) -> list[Place]:
        """Within its layer."""
        layer, row, col = place
        steps = (side.beyond for side in self.sides[self.tiles.phase(row, col)])
        return [(layer, row + down, col + right) for down, right in steps if (down, right) > (0, 0)]

    def edges(self, places: Iterable[Place]) -> Iterator[tuple[Dot, Dot, bool]]:
        """Each side of these cells once: its ends, the left one first, and whether it is outlined."""
        sides = [[(*sorted(side[:2]), side.beyond) for side in own] for own in self.sides]
        for place in places:
            layer, row, col = place
            x, y = self.tiles.dot(layer, row, col)
            for start, end, (down, right) in sides[self.tiles.phase(row, col)]:
                other = layer, row + down, col + right
                if other > place or other not in self.regions:
                    yield (x + start[0], y + start[1]), (x + end[0], y + end[1]), self.outlined(place, other)

    def by_layer(self) -> list[list[Place]]:
        """The cells of each layer, in reading order."""
        layers: list[list[Place]] = [[] for _ in range(self.layers)]
        for place in self.regions:
            layers[place[0]].append(place)
        return layers

    def bounds(self) -> tuple[int, int, int, int]:
        """Left, top, right and bottom of the polygons of all layers together, in dots."""
        xs, ys = zip(*(self.tiles.dot(*place) for place in self.regions or [(0, 0, 0)]), strict=True)
        rights, downs = zip(*(corner for polygon in self.tiles.polygons for corner in polygon), strict=True)
        return min(xs) + min(rights), min(ys) + min(downs), max(xs) + max(rights), max(ys) + max(downs)

    def shows_tint(self, place: Place) -> bool:
        """Whether a cell is filled with its own colour, since no region needs to be told from another there."""
        return bool(self.tints) and (self.is_uncut or self.regions.get(place) == BLANK)

    def fill(self, place: Place) -> Color | None:
        """None for a plain blank cell, and for no cell."""
        if self.shows_tint(place):
            return self.tints.get(place)
        return self.colors.get(self.regions.get(place, BLANK))

    @cached_property
    def colors(self) -> dict[int, Color]:
        """By region. Those that touch differ, and none depends on a later one."""
        touching = defaultdict(set)
        regions = self.regions
        steps = [
            [(z, y, x - phase) for z, y, x in self.tiles.neighbours(0, 0, phase) if (z, y, x) > (0, 0, phase)]
            for phase in range(len(self.sides))
        ]
        for (layer, row, col), region in regions.items():
            for z, y, x in steps[(row + col) % len(steps)] if region != BLANK else ():
                if (other := regions.get((layer + z, row + y, col + x), BLANK)) not in (region, BLANK):
                    touching[max(region, other)].add(min(region, other))
        earlier = {region: touching[region] for region in sorted(set(regions.values()) - {BLANK})}
        found = (
            palette.region_colors(earlier) if self._hues is None else palette.hue_colors(self._hues, earlier)
        )
        return {**found, **self._fills}


def width_of(text: str) -> int:
    """The number of columns that `text` takes on a terminal."""
    if text.isascii():
        return len(text)
    spacing = (char for char in text if unicodedata.category(char) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)


def legible(label: str) -> str:
    """`label` cut short, with nothing in it that a terminal would obey or that XML forbids."""
    if len(label) > _LONGEST_LABEL:
        label = label[: _LONGEST_LABEL - 3] + "..."
    return label if label.isprintable() else re.sub(UNSAFE, "?", label)
