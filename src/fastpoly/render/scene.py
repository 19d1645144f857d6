"""A drawing laid out as boxes, lines and text, so that SVG and PNG show the same picture."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, TypeAlias

from fastpoly.render.drawing import Drawing, Place
from fastpoly.render.figure import Color, Figure, width_of

Span: TypeAlias = tuple[int, int, int, int]
"""Left, top, right and bottom, of a box or of a level or upright line."""

CELL = 40
THIN, THICK = 1, 3
WHITE, GREY, SLATE, BLACK = (255, 255, 255), (150, 150, 150), (60, 70, 105), (0, 0, 0)
_MARGIN = 8
_CAPTION = 24
_LARGEST_TYPE = 22
_PAGE_CELLS = 24  # layers stand side by side as long as they fit


class Text(NamedTuple):
    """Text that is centred on (x, y)."""

    x: int
    y: int
    text: str
    size: int
    color: Color
    bold: bool


class Scene:
    """To be painted in this order: `boxes`, `thin` lines in grey, `thick` lines in black, `texts`."""

    def __init__(self, drawing: Drawing) -> None:
        self._figure = figure = Figure(drawing)
        self._colors = figure.colors()
        self.boxes: list[tuple[Span, Color]] = []
        self.thin: list[Span] = []
        self.thick: list[Span] = []
        self.texts: list[Text] = []
        caption = _CAPTION if figure.layers > 1 else 0
        across = max(1, min(figure.layers, _PAGE_CELLS // (figure.cols + 1)))
        step_x, step_y = (figure.cols + 1) * CELL, figure.rows * CELL + caption + _MARGIN
        self.width = across * step_x - CELL + 2 * _MARGIN
        self.height = -(-figure.layers // across) * step_y + _MARGIN
        self._origins = [
            (_MARGIN + layer % across * step_x, _MARGIN + layer // across * step_y + caption)
            for layer in range(figure.layers)
        ]
        for layer, (x, y) in enumerate(self._origins):
            self._add_boxes(layer)
            self._add_lines(layer)
            if caption:
                middle = x + figure.cols * CELL // 2
                self.texts.append(Text(middle, y - caption // 2 - 2, f"layer {layer}", 14, SLATE, False))
        self._add_labels()

    def _span(self, layer: int, top: int, left: int, bottom: int, right: int) -> Span:
        x, y = self._origins[layer]
        return x + left * CELL, y + top * CELL, x + right * CELL, y + bottom * CELL

    def _add_boxes(self, layer: int) -> None:
        figure = self._figure
        for row in range(figure.rows):
            regions = [figure.regions.get((layer, row, col)) for col in range(figure.cols)]
            for region, start, stop in _runs(regions):
                box = self._span(layer, row, start, row + 1, stop)
                self.boxes.append((box, self._colors.get(region, WHITE)))

    def _add_lines(self, layer: int) -> None:
        rows, cols = self._figure.rows, self._figure.cols
        lines = {THIN: self.thin, THICK: self.thick}
        for row in range(rows + 1):
            weights = [self._weight((layer, row - 1, col), (layer, row, col)) for col in range(cols)]
            for weight, start, stop in _runs(weights):
                lines[weight].append(self._span(layer, row, start, row, stop))
        for col in range(cols + 1):
            weights = [self._weight((layer, row, col - 1), (layer, row, col)) for row in range(rows)]
            for weight, start, stop in _runs(weights):
                lines[weight].append(self._span(layer, start, col, stop, col))

    def _weight(self, before: Place, after: Place) -> int | None:
        if self._figure.outlined(before, after):
            return THICK
        return THIN if after in self._figure.regions else None

    def _add_labels(self) -> None:
        given = self._figure.given
        for place, label in self._figure.labels.items():
            layer, row, col = place
            x, y, _, _ = self._span(layer, row, col, row, col)
            size = min(_LARGEST_TYPE, (CELL - 4 + 14 * label.isdigit()) // max(1, width_of(label)))
            color = SLATE if given and place not in given else BLACK
            self.texts.append(Text(x + CELL // 2, y + CELL // 2, label, max(size, 1), color, place in given))


def _runs(values: list[int | None]) -> Iterator[tuple[int, int, int]]:
    """The value, start and stop of each run of equal values other than None."""
    start = 0
    for value, run in groupby(values):
        stop = start + len(list(run))
        if value is not None:
            yield value, start, stop
        start = stop
