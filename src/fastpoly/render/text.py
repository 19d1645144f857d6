"""A drawing as lines of text, with or without a terminal's colours."""

import os
from typing import TextIO

from fastpoly.render.drawing import BLANK, Drawing, Place
from fastpoly.render.figure import LEVELS, Color, Figure, width_of

_CORNERS = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"  # indexed by the arms: up 1, down 2, left 4, right 8
_TO_ASCII = str.maketrans({**dict.fromkeys(_CORNERS[1:], "+"), "│": "|", "─": "-", "·": "."})
_PAGE_WIDTH = 100  # layers stand side by side as long as they fit
_GAP = "   "


def text_for(stream: TextIO, drawing: Drawing) -> str:
    """The text that suits `stream`: in colour if it is a terminal, in ASCII if it cannot take more."""
    color = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    text = to_text(drawing, color)
    encoding = getattr(stream, "encoding", None) or "utf-8"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return text.translate(_TO_ASCII).encode(encoding, "replace").decode(encoding)
    return text


def to_text(drawing: Drawing, color: bool = False) -> str:
    figure = Figure(drawing)
    writer = _Writer(figure, color)
    layers = [writer.layer(layer) for layer in range(figure.layers)]
    across = max(1, (_PAGE_WIDTH + len(_GAP)) // (writer.layer_width + len(_GAP)))
    bands = (zip(*layers[start : start + across], strict=True) for start in range(0, len(layers), across))
    return "\n\n".join("\n".join(_GAP.join(parts).rstrip() for parts in band) for band in bands)


class _Writer:
    """Writes a layer as lines of equal width: rows of cells alternate with rows of edges."""

    def __init__(self, figure: Figure, color: bool) -> None:
        self._figure = figure
        self._colors = figure.colors() if color else {}
        self._labelled = {figure.regions.get(place) for place in figure.labels}
        widest = max(map(width_of, figure.labels.values()), default=1)
        roomy = figure.cols * (widest + 3) < _PAGE_WIDTH
        self._cell_width = max(3, widest + (2 if roomy else 1))
        self._grid_width = figure.cols * (self._cell_width + 1) + 1
        caption_width = len(f"layer {figure.layers - 1}") if figure.layers > 1 else 0
        self.layer_width = max(self._grid_width, caption_width)

    def layer(self, layer: int) -> list[str]:
        lines = [self._edges_above(layer, 0)]
        for row in range(self._figure.rows):
            lines += [self._cells(layer, row), self._edges_above(layer, row + 1)]
        padding = " " * (self.layer_width - self._grid_width)
        caption = [f"layer {layer}".ljust(self.layer_width)] if self._figure.layers > 1 else []
        return caption + [line + padding for line in lines]

    def _edges_above(self, layer: int, row: int) -> str:
        outlined = self._figure.outlined
        parts = []
        for col in range(self._figure.cols + 1):
            here, north = (layer, row, col), (layer, row - 1, col)
            west, northwest = (layer, row, col - 1), (layer, row - 1, col - 1)
            up, down = outlined(northwest, north), outlined(west, here)
            left, right = outlined(northwest, west), outlined(north, here)
            arms = up + 2 * down + 4 * left + 8 * right
            parts.append(_CORNERS[arms] if arms else self._painted(" ", here))
            parts.append("─" * self._cell_width if right else self._painted(" " * self._cell_width, here))
        return "".join(parts[:-1])

    def _cells(self, layer: int, row: int) -> str:
        parts = []
        for col in range(self._figure.cols + 1):
            here = layer, row, col
            parts.append(
                "│" if self._figure.outlined((layer, row, col - 1), here) else self._painted(" ", here)
            )
            mark = self._mark(here)
            spare = self._cell_width - width_of(mark)
            text = " " * (spare - spare // 2) + mark + " " * (spare // 2)
            parts.append(self._painted(text, here, bold=here in self._figure.given))
        return "".join(parts[:-1])

    def _mark(self, place: Place) -> str:
        """A cell's label, or a sign that tells it from a hole."""
        region = self._figure.regions.get(place)
        if place in self._figure.labels:
            return self._figure.labels[place]
        if region == BLANK:
            return "·"
        return "" if region is None or region in self._labelled else "#"

    def _painted(self, text: str, place: Place, bold: bool = False) -> str:
        color = self._colors.get(self._figure.regions.get(place, BLANK))
        if color is None:
            return text
        return f"\x1b[{'1;' if bold else ''}38;5;16;48;5;{_terminal_code(color)}m{text}\x1b[0m"


def _terminal_code(color: Color) -> int:
    red, green, blue = map(LEVELS.index, color)
    return 16 + 36 * red + 6 * green + blue
