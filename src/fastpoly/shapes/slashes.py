"""Reading back the outlines of slashes in which fastpoly draws pieces of hexagons and triangles."""

import re
from collections.abc import Callable

from fastpoly import _text
from fastpoly._checks import show, within_limit
from fastpoly._text.titles import Alphabet, split_title
from fastpoly.errors import InputError
from fastpoly.shapes.forms import MAX_CELLS, Cell
from fastpoly.shapes.lattice import Lattice

_STROKES = frozenset("/\\|_")
_MARK = re.compile(r"[^\s/\\|_]+")


def is_outlined(text: str, lattice: Lattice) -> bool:
    """Such an outline has a backslash, unless it is a parallelogram of triangles that leans to the right."""
    return lattice.tiles.type_unit is not None and (
        "\\" in text or ("/_____" in text and "\n" in text.strip())
    )


def read(text: str, lattice: Lattice) -> tuple[dict[Cell, str], Callable[[Cell], list[Cell]]]:
    """The mark of each cell, and for a flat drawing the neighbours from which no stroke parts a cell."""
    _, lines = split_title(
        _text.lines(_text.as_typed(text)), Alphabet(_STROKES.__contains__, "", is_picture=True)
    )
    for line in lines:
        _text.check_decoded(*line)
    layers = _text.layers_of(lines) or [lines]
    spots = {cell[0 if layers[1:] else 1 :]: spot for cell, spot in _spots(layers, lattice).items()}

    def joined(cell: Cell) -> list[Cell]:
        others = (other for other in lattice.neighbours(cell) if other in spots)
        return [other for other in others if not _is_cut(layers[0], spots[cell][:2], spots[other][:2])]

    return {cell: mark for cell, (_, _, mark) in spots.items()}, joined


def _spots(layers: list[list[_text.Line]], lattice: Lattice) -> dict[Cell, tuple[int, int, str]]:
    """For each cell: the line within its layer, the column in which its mark ends, and the mark."""
    assert lattice.tiles.type_unit is not None
    across, down = lattice.tiles.type_unit
    _, (stagger, height), (pitch, _) = lattice.tiles.steps
    found: list[tuple[Cell, int, int, str]] = []
    first, phase = (0, 0), 0
    for z, layer in enumerate(layers):
        for y, (number, line) in enumerate(layer):
            for mark in _MARK.finditer(line):
                x = mark.end() - 1
                if not found:  # the side on its left tells which way a triangle points
                    first, phase = (y, x), line[: mark.start()].rstrip().endswith("\\")
                row, below = divmod(y - first[0], round(height * down))
                col, beside = divmod(x - first[1] - round(row * stagger * across), round(pitch * across))
                if below or beside:
                    raise InputError(
                        f"line {number}: {show(mark[0])} is not in the middle of a cell of the {lattice.name} lattice"
                    )
                found.append(((z, row, col), y, x, mark[0]))
                within_limit(len(found), MAX_CELLS, "cells")
    if not found:
        raise InputError("the picture is empty: it has no cell")
    top, left = (min(cell[axis] for cell, *_ in found) for axis in (1, 2))
    left -= (phase + top + left) % lattice.phases
    return {(z, row - top, col - left): (y, x, mark) for (z, row, col), y, x, mark in found}


def _is_cut(lines: list[_text.Line], one: tuple[int, int], other: tuple[int, int]) -> bool:
    """Whether a stroke lies on the way from one mark to the next."""
    (y0, x0), (y1, x1) = sorted([one, other])
    x = (x0 + x1) // 2
    between = lines[y0][1][x0:x1] if y0 == y1 else [line[x : x + 1] for _, line in lines[y0 + 1 : y1]]
    return not _STROKES.isdisjoint(between)
