"""A drawing as lines of text, with or without a terminal's colours."""

import os
import re
from itertools import zip_longest
from typing import TextIO

from fastpoly.render.drawing import Drawing
from fastpoly.render.figure import Figure, legible, width_of
from fastpoly.render.pen import Pen
from fastpoly.render.slanted import SlashWriter, sketch
from fastpoly.render.tiles import SQUARES

_CORNERS = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"  # indexed by the arms: up 1, down 2, left 4, right 8
_TO_ASCII = str.maketrans({**dict.fromkeys(_CORNERS[1:], "+"), "│": "|", "─": "-", "·": ".", "×": "x"})
_PAGE_WIDTH = 100  # layers stand side by side as long as they fit
_SPARES_WIDTH = 80
_GAP = "   "


def text_for(stream: TextIO, drawing: Drawing) -> str:
    """The text that suits `stream`: in colour if it is a terminal, in ASCII if it cannot take more."""
    color = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    spares = [
        "\n".join(filter(None, [to_text(each, color), legible(each.caption)])) for each in drawing.spare
    ]
    return encodable(stream, "\n\n".join([to_text(drawing, color), *_abreast(spares)]))


def encodable(stream: TextIO, text: str) -> str:
    """`text` with what the stream's encoding lacks replaced."""
    encoding = getattr(stream, "encoding", None) or "utf-8"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return text.translate(_TO_ASCII).encode(encoding, "replace").decode(encoding)
    return text


def to_text(drawing: Drawing, color: bool = False) -> str:
    """Outlined regions; but off the square grid, a lone shape or board is written as it would be typed."""
    figure = Figure(drawing)
    pen = Pen(figure, color)
    if figure.is_uncut and figure.tiles != SQUARES:
        return "\n\n".join(filter(None, [sketch(figure, pen), pen.legend()]))
    writer = _BoxWriter(figure, pen) if figure.tiles.type_unit is None else SlashWriter(figure, pen)
    width = max(writer.width, len(f"layer {figure.layers - 1}") if figure.layers > 1 else 0)
    layers = [
        [f"layer {layer}".ljust(width)] * (figure.layers > 1)
        + [line + " " * (width - writer.width) for line in writer.layer(layer)]
        for layer in range(figure.layers)
    ]
    across = max(1, (_PAGE_WIDTH + len(_GAP)) // (width + len(_GAP)))
    bands = (zip(*layers[start : start + across], strict=True) for start in range(0, len(layers), across))
    blocks = ["\n".join(_GAP.join(parts).rstrip() for parts in band) for band in bands]
    return "\n\n".join(filter(None, [*blocks, pen.legend()]))


def _abreast(blocks: list[str]) -> list[str]:
    """Blocks of text side by side, in as many bands as the page needs."""

    def width(line: str) -> int:
        return width_of(re.sub("\x1b.*?m", "", line))

    bands: list[list[str]] = []
    for block in blocks:
        lines = block.split("\n")
        used = max(map(width, bands[-1])) + len(_GAP) if bands else _PAGE_WIDTH
        if used + max(map(width, lines)) > _SPARES_WIDTH:
            bands.append(lines)
        else:
            bands[-1] = [
                a + " " * (used - width(a)) + b for a, b in zip_longest(bands[-1], lines, fillvalue="")
            ]
    return ["\n".join(line.rstrip() for line in band) for band in bands]


class _BoxWriter:
    """Writes a layer as lines of equal width: rows of cells alternate with rows of edges."""

    def __init__(self, figure: Figure, pen: Pen) -> None:
        self._figure, self._mark, self._painted = figure, pen.mark, pen.painted
        widest = max(map(width_of, figure.labels.values()), default=1)
        roomy = figure.cols * (widest + 3) < _PAGE_WIDTH
        self._cell_width = max(3, widest + (2 if roomy else 1))
        self.width = figure.cols * (self._cell_width + 1) + 1

    def layer(self, layer: int) -> list[str]:
        lines = [self._edges_above(layer, 0)]
        for row in range(self._figure.rows):
            lines += [self._cells(layer, row), self._edges_above(layer, row + 1)]
        return lines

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
