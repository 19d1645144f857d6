"""A solution as an array, as plain data and as a position."""

from __future__ import annotations

import math
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import TYPE_CHECKING, NotRequired, TypeAlias, TypedDict

from fastpoly._checks import within_limit
from fastpoly.render.drawing import MAX_CELLS
from fastpoly.shapes import SQUARE, Board, Layout, Shape, geometry, layout_of, picture_of
from fastpoly.shapes.connectivity import is_connected
from fastpoly.shapes.forms import Cell

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_ARRAY_ENTRIES = 1 << 28
_FEW_PIECES = 8  # so few pieces of one letter might, all together, look like one more piece
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

Placed: TypeAlias = Sequence[tuple[Shape, frozenset[Cell]]]


class PieceData(TypedDict):
    name: str | None
    piece: str  # a picture
    colors: NotRequired[list[object]]  # of the picture's cells in reading order, if any has one


class PlacementData(PieceData):
    cells: list[list[int]]


class SolutionData(TypedDict):
    lattice: str
    wrap: list[int]
    board: list[list[int]]
    placements: list[PlacementData]


def as_array(board: Board, placements: Placed) -> NDArray[np.int32]:
    import numpy as np

    axes = list(zip(*board, strict=True))
    origin = [min(0, *axis) for axis in axes]
    sizes = [max(axis) + 1 - low for axis, low in zip(axes, origin, strict=True)]
    within_limit(math.prod(sizes), MAX_ARRAY_ENTRIES, "entries in an array")
    numbers = dict.fromkeys(board, 0)
    for number, (_, cells) in enumerate(placements, 1):
        numbers.update(dict.fromkeys(cells, number))
    array = np.full(sizes, -1, np.int32)
    places = tuple(np.array([n - low for n in axis]) for axis, low in zip(axes, origin, strict=True))
    array[places] = list(numbers.values())
    return array


def as_data(board: Board, placements: Placed) -> SolutionData:
    return {
        "lattice": board.lattice,
        "wrap": list(board.wrap),
        "board": list(map(list, board)),
        "placements": placement_data(placements),
    }


def placement_data(placements: Placed) -> list[PlacementData]:
    pieces = {piece: piece_data(piece) for piece in {piece for piece, _ in placements}}
    return [{**pieces[piece], "cells": list(map(list, sorted(cells)))} for piece, cells in placements]


def piece_data(piece: Shape) -> PieceData:
    data: PieceData = {"name": piece.name, "piece": picture_of(piece, MAX_CELLS)}
    if colors := piece.colors:
        listed = map(colors.get, sorted(piece.cells))
        data["colors"] = [list(color) if isinstance(color, tuple) else color for color in listed]
    return data


def as_position(board: Board, placements: Placed) -> str:
    marks = dict.fromkeys(board, ".")
    for (_, cells), letter in zip(placements, _letters(board, placements), strict=True):
        marks.update(dict.fromkeys(cells, letter))
    layout = layout_of(board)
    layers, rows, cols = geometry.extents(layout.form)
    within_limit(layers * rows * cols, MAX_CELLS, "cells in a picture")
    gap = _gap(layout) if layout.lattice is SQUARE else "-"
    grid = [[[gap] * cols for _ in range(rows)] for _ in range(layers)]
    for (layer, row, col), mark in zip(geometry.coordinates(layout.form, 3), marks.values(), strict=True):
        grid[layer][row][col] = mark
    _, (stagger, _), _ = layout.lattice.tiles.steps
    space = " " if stagger else ""
    lines = [[(space * y + space.join(row)).rstrip() for y, row in enumerate(layer)] for layer in grid]
    return ("\n\n" if rows > 1 else "\n//\n").join(map("\n".join, lines))


def _gap(layout: Layout) -> str:
    """The mark for no square. Spaces would be lost in an empty row, and pass for padding in an empty column."""
    cells = geometry.coordinates(layout.form, 3)
    layers, rows, cols = geometry.extents(layout.form)
    has_every_row = len({cell[:2] for cell in cells}) == layers * rows
    has_every_col = len({cell[2] for cell in cells}) == cols
    return " " if has_every_row and has_every_col else "~"


def _letters(board: Board, placements: Placed) -> list[str]:
    """A letter for each piece: that of its name where it is free. Only a large tiling uses one several times."""
    if len(placements) > len(_LETTERS):
        shared = _shared_numbers(board, placements)
        alphabet = list(islice(_alphabet(), len(set(shared))))
        within_limit(len(set(shared)), len(alphabet), "pieces in several parts in a position")
        letter_of = dict(zip(dict.fromkeys(shared), alphabet, strict=True))
        return list(map(letter_of.__getitem__, shared))
    initials = ((piece.name or "")[:1] for piece, _ in placements)
    wanted = [initial.upper() if initial in _LETTERS else "" for initial in initials]
    spare = (letter for letter in _LETTERS if letter not in wanted)
    return [own if own and own not in wanted[:index] else next(spare) for index, own in enumerate(wanted)]


def _shared_numbers(board: Board, placements: Placed) -> list[int]:
    """Connected pieces share a number where they do not touch. Any other piece has its own, below 0."""
    from fastpoly.shapes.wrapping import Seams

    neighbours = Seams(board).neighbours if board.wrap else layout_of(board).lattice.neighbours
    number_at: dict[Cell, int] = {}
    numbers = []
    for index, (_, cells) in enumerate(placements):
        around = {number_at.get(other) for cell in cells for other in neighbours(cell)}
        is_whole = is_connected(cells, neighbours)
        numbers.append(next(n for n in count() if n not in around) if is_whole else ~index)
        number_at.update(dict.fromkeys(cells, numbers[-1]))
    uses = Counter(numbers)
    return [number if uses[number] > _FEW_PIECES else ~index for index, number in enumerate(numbers)]


def _alphabet() -> Iterator[str]:
    yield from _LETTERS
    yield from filter(str.isupper, filter(str.isalpha, map(chr, range(0xC0, sys.maxunicode))))
