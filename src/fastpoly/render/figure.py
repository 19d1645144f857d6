"""What every back end needs to know of a drawing: outlines, colours and safe labels."""

import unicodedata
from collections import Counter, defaultdict
from itertools import product
from typing import TypeAlias

from fastpoly._checks import within_limit
from fastpoly.render.drawing import BLANK, MAX_CELLS, Drawing, Place

Color: TypeAlias = tuple[int, int, int]

LEVELS = (0, 95, 135, 175, 215, 255)
"""The levels of red, green and blue that a 256-colour terminal has."""
# Colours as indices into LEVELS, all light enough for black text.
_FAVOURITES = (
    "533",
    "245",
    "553",
    "353",
    "435",
    "542",
    "355",
    "535",
    "342",
    "445",
    "432",
    "243",
    "524",
    "334",
)
_RESERVES = ["".join(digits) for digits in product("2345", repeat=3) if len(set(digits)) > 1]
_PALETTE: list[Color] = [
    (LEVELS[int(code[0])], LEVELS[int(code[1])], LEVELS[int(code[2])])
    for code in dict.fromkeys([*_FAVOURITES, *_RESERVES])
]
_LONGEST_LABEL = 16


class Figure:
    """A drawing, prepared for look-ups. Places outside the grid may be asked about too."""

    def __init__(self, drawing: Drawing) -> None:
        self.layers = len(drawing.regions)
        self.rows = max(map(len, drawing.regions), default=0)
        self.cols = max((len(row) for layer in drawing.regions for row in layer), default=0)
        within_limit(self.layers * self.rows * self.cols, MAX_CELLS, "cells in a picture")
        self.regions = dict(drawing.cells())
        self.labels = {place: _legible(label) for place, label in (drawing.labels or {}).items() if label}
        self.given = frozenset(drawing.given)
        self._walls = {(min(wall), max(wall)) for wall in drawing.walls}

    def outlined(self, before: Place, after: Place) -> bool:
        """Whether an outline runs between a place and its neighbour to the right or below."""
        return self.regions.get(before) != self.regions.get(after) or (before, after) in self._walls

    def colors(self) -> dict[int, Color]:
        """The colour of each region: the least used favourite that no neighbour has, or else a reserve."""
        neighbours = self._neighbours()
        chosen: dict[int, int] = {}
        uses: Counter[int] = Counter()
        # Those with most neighbours choose first, while they still have a choice.
        for region in sorted(
            neighbours, key=lambda region: -max(len(neighbours[region]), len(_FAVOURITES) - 1)
        ):
            taken = {chosen[other] for other in neighbours[region] if other in chosen}
            free = [index for index in range(len(_FAVOURITES)) if index not in taken]
            free = free or [index for index in range(len(_PALETTE)) if index not in taken] or [0]
            chosen[region] = min(free, key=uses.__getitem__)
            uses[chosen[region]] += 1
        return {region: _PALETTE[index] for region, index in chosen.items()}

    def _neighbours(self) -> dict[int, set[int]]:
        """The regions that touch each region within a layer, in the order of their numbers."""
        touching = defaultdict(set)
        for (layer, row, col), region in self.regions.items():
            for place in (layer, row + 1, col), (layer, row, col + 1):
                other = self.regions.get(place, BLANK)
                if other != region and BLANK not in (region, other):
                    touching[region].add(other)
                    touching[other].add(region)
        return {region: touching[region] for region in sorted(set(self.regions.values()) - {BLANK})}


def width_of(text: str) -> int:
    """The number of columns that `text` takes on a terminal."""
    if text.isascii():
        return len(text)
    spacing = (char for char in text if unicodedata.category(char) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)


def _legible(label: str) -> str:
    """`label` cut short, with nothing in it that a terminal would obey or that XML forbids."""
    if len(label) > _LONGEST_LABEL:
        label = label[: _LONGEST_LABEL - 3] + "..."
    return "".join(char if char.isprintable() else "?" for char in label)
