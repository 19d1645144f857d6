"""Colours for regions, and for the colours that users give their cells."""

import colorsys
from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import count, cycle, product

from fastpoly.render.scene import Color

LEVELS = (0, 95, 135, 175, 215, 255)
"""The levels of red, green and blue that a 256-colour terminal has."""


def _colors(codes: str) -> list[Color]:
    """Each code is three indices into LEVELS."""
    return [
        (LEVELS[int(red)], LEVELS[int(green)], LEVELS[int(blue)])
        for red, green, blue in map(tuple, codes.split())
    ]


# All are light enough for black text.
_FAVOURITES = _colors("533 245 553 353 435 542 355 535 342 445 432 243 524 334")
_RESERVES = _colors(" ".join("".join(code) for code in product("2345", repeat=3) if len(set(code)) > 1))
_PALETTE = list(dict.fromkeys([*_FAVOURITES, *_RESERVES]))
_SHADES = 0, -0.17, 0.5, -0.32, 0.75


def region_colors(neighbours: Mapping[int, Collection[int]]) -> dict[int, Color]:
    """Greedy colouring: the least used favourite that no earlier neighbour has, or else a reserve."""
    chosen: dict[int, int] = {}
    uses: Counter[int] = Counter()
    for region in neighbours:
        taken = {chosen[other] for other in neighbours[region] if other in chosen}
        free = [index for index in range(len(_FAVOURITES)) if index not in taken]
        free = free or [index for index in range(len(_PALETTE)) if index not in taken] or [0]
        chosen[region] = min(free, key=uses.__getitem__)
        uses[chosen[region]] += 1
    return {region: _PALETTE[index] for region, index in chosen.items()}


def hue_colors(hues: Sequence[int], neighbours: Mapping[int, Collection[int]]) -> dict[int, Color]:
    """The colour of each region's hue, in the first shade that no earlier neighbour of that hue has."""
    steps: dict[int, int] = {}
    for region, others in neighbours.items():
        taken = {steps.get(other) for other in others if hues[other] == hues[region]}
        steps[region] = next(step for step in count() if step not in taken)
    colors = {pair: _color(*pair) for pair in {(hues[region], step) for region, step in steps.items()}}
    return {region: colors[hues[region], step] for region, step in steps.items()}


def shaded(color: Color, light: float) -> Color:
    """From black at -1, through the colour itself, to white at 1."""
    red, green, blue = (round(level + light * (255 - level if light > 0 else level)) for level in color)
    return red, green, blue


def tints(colors: Collection[Hashable]) -> dict[Hashable, Color]:
    """How to paint each of a user's colours. One that `stated_color` knows is taken at its word."""
    known = {color: tint for color in colors if (tint := stated_color(color))}
    # A small number keeps its tint from one picture to the next, so that pieces match their board.
    known |= {
        color: _PALETTE[color] for color in colors if isinstance(color, int) and 0 <= color < len(_PALETTE)
    }
    spare = cycle([tint for tint in _PALETTE if tint not in known.values()] or _PALETTE)
    return {color: known.get(color) or next(spare) for color in sorted(colors, key=repr)}


def is_dark(color: Color) -> bool:
    red, green, blue = color
    return 3 * red + 6 * green + blue < 1200


def terminal_code(color: Color) -> int:
    red, green, blue = (min(range(6), key=lambda index: abs(LEVELS[index] - level)) for level in color)
    return 16 + 36 * red + 6 * green + blue


def stated_color(color: object) -> Color | None:
    """A CSS name, "#rgb", "#rrggbb" or (r, g, b); None for anything else."""
    if isinstance(color, str):
        import webcolors

        try:
            color = (webcolors.hex_to_rgb if color.startswith("#") else webcolors.name_to_rgb)(color)
        except ValueError:
            return None
    if isinstance(color, tuple | list) and len(color) == 3 and all(level in range(256) for level in color):
        return int(color[0]), int(color[1]), int(color[2])
    return None


def _color(hue: int, step: int) -> Color:
    """Past the ends of the tables, colours and shades are spread by the golden ratio."""
    spread = colorsys.hls_to_rgb(hue * 0.618034 % 1, 0.66 + hue % 5 * 0.04, 0.75)
    red, green, blue = _PALETTE[hue] if hue < len(_PALETTE) else (round(255 * level) for level in spread)
    return shaded((red, green, blue), _SHADES[step] if step < len(_SHADES) else step * 0.618034 % 1 - 0.4)
