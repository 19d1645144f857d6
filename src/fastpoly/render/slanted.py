"""Text for cells that box characters cannot draw."""

import math

from fastpoly._checks import within_limit
from fastpoly.render.drawing import MAX_CELLS
from fastpoly.render.figure import Figure, width_of
from fastpoly.render.pen import Pen

_MOST_CHARACTERS = 16 * MAX_CELLS


def sketch(figure: Figure, pen: Pen) -> str:
    """One mark for each cell, and a dot for each gap within a row, as people type a shape or a board."""
    tiles = figure.tiles
    _check_size(figure.layers * figure.rows * tiles.dot(0, figure.rows, figure.cols)[0])
    marks = {
        place: pen.special_mark(place) or tiles.marks[tiles.phase(*place[1:])] for place in figure.regions
    }
    # Dots lead up to a row where nothing else would tell in which column it starts.
    padded = tiles.round or (len(tiles.marks) > 1 and not set(tiles.marks) & set(marks.values()))
    # Layers of balls grow by a row and a column each, if they can: that is how a pyramid is drawn.
    tapers = tiles.round and all(
        max(row - figure.rows, col - figure.cols) + figure.layers <= layer for layer, row, col in marks
    )
    tapers = tapers and figure.layers <= min(figure.rows, figure.cols)
    blocks = []
    for layer in range(figure.layers):
        less = figure.layers - 1 - layer if tapers else 0
        lines = []
        for row in range(figure.rows - less):
            cols = range(figure.cols - less)
            if not padded:
                filled = [col for col in cols if (layer, row, col) in marks] or [0]
                cols = range(filled[0], filled[-1] + 1)
            parts = (pen.painted(marks.get((layer, row, col), "."), (layer, row, col)) for col in cols)
            lines.append((tiles.dot(0, row, cols[0])[0], (" " * (tiles.steps[2][0] - 1)).join(parts)))
        blocks.append(lines)
    margin = min(indent for lines in blocks for indent, _ in lines)
    texts = ["\n".join(" " * (indent - margin) + line for indent, line in lines) for lines in blocks]
    return texts[0] if len(texts) == 1 else "\n\n".join(f"layer {z}\n{text}" for z, text in enumerate(texts))


class SlashWriter:
    """Writes a layer as lines of equal width, with outlines of slashes, bars and underscores."""

    def __init__(self, figure: Figure, pen: Pen) -> None:
        assert figure.tiles.type_unit is not None
        self._figure, self._pen, self._layers = figure, pen, figure.by_layer()
        self._across, self._down = figure.tiles.type_unit
        left, top, right, bottom = figure.bounds()
        # Underscores lie at the foot of the line above.
        has_flat_top = any(side.start[1] == side.end[1] for sides in figure.sides for side in sides)
        self._left, self._top = math.floor(left * self._across), math.ceil(top * self._down) - has_flat_top
        self.width = math.floor(right * self._across) - self._left + 1
        self._height = math.floor(bottom * self._down) - self._top + 1
        _check_size(figure.layers * self._height * self.width)

    def layer(self, layer: int) -> list[str]:
        page = [[" "] * self.width for _ in range(self._height)]
        for (x0, y0), (x1, y1), outlined in self._figure.edges(self._layers[layer]):
            if outlined:
                self._stroke(page, x0 * self._across, y0 * self._down, x1 * self._across, y1 * self._down)
        for place in self._layers[layer]:
            x, y = self._figure.tiles.dot(*place)
            mark = self._pen.mark(place)
            mark = mark if width_of(mark) <= 2 else "#"
            line, column = page[round(y * self._down) - self._top], round(x * self._across) - self._left
            if width_of(mark) == 2:
                line[column - 1] = ""
            line[column] = self._pen.painted(mark or " ", place)
        return ["".join(line) for line in page]

    def _stroke(self, page: list[list[str]], x0: float, y0: float, x1: float, y1: float) -> None:
        """A side, from its left end. Lines of text are centred on whole values of y."""
        if y0 == y1:
            line = page[math.floor(y0) - self._top]
            for column in range(round(x0) - self._left, round(x1) - self._left):
                line[column] = "_" if line[column] == " " else line[column]
            return
        mark = "|" if x0 == x1 else "\\" if y1 > y0 else "/"
        for y in range(math.ceil(min(y0, y1)), math.floor(max(y0, y1)) + 1):
            x = x0 + (x1 - x0) * (y - y0) / (y1 - y0)
            page[y - self._top][math.floor(x + 0.25) - self._left] = mark


def _check_size(characters: int) -> None:
    """Slanting rows take more room than their cells."""
    within_limit(characters, _MOST_CHARACTERS, "characters in a picture")
