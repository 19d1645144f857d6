"""Colours for regions, and for the colours that users give their cells."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from itertools import cycle, product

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
_NAMED = dict(
    zip(
        "black white grey gray red green blue yellow orange purple pink brown cyan magenta".split(),  # noqa: SIM905
        _colors("111 555 333 333 511 131 125 551 531 314 534 210 155 515"),
        strict=True,
    )
)


def region_colors(neighbours: Mapping[int, Collection[int]]) -> dict[int, Color]:
    """The colour of each region: the least used favourite that no neighbour has, or else a reserve."""
    chosen: dict[int, int] = {}
    uses: Counter[int] = Counter()
    # Those with most neighbours choose first, while they still have a choice.
    for region in sorted(neighbours, key=lambda region: -max(len(neighbours[region]), len(_FAVOURITES) - 1)):
        taken = {chosen[other] for other in neighbours[region] if other in chosen}
        free = [index for index in range(len(_FAVOURITES)) if index not in taken]
        free = free or [index for index in range(len(_PALETTE)) if index not in taken] or [0]
        chosen[region] = min(free, key=uses.__getitem__)
        uses[chosen[region]] += 1
    return {region: _PALETTE[index] for region, index in chosen.items()}


def tints(colors: Collection[Hashable]) -> dict[Hashable, Color]:
    """How to paint each of a user's colours. A common name, "#rrggbb" or (r, g, b) is taken at its word."""
    known = {color: tint for color in colors if (tint := _as_stated(color))}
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


def _as_stated(color: Hashable) -> Color | None:
    if isinstance(color, str) and re.fullmatch("#[0-9a-fA-F]{6}", color):
        color = tuple(bytes.fromhex(color[1:]))
    if isinstance(color, tuple) and len(color) == 3 and all(level in range(256) for level in color):
        return color[0], color[1], color[2]
    return _NAMED.get(color.lower()) if isinstance(color, str) else None
