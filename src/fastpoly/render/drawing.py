"""What to draw, as plain data."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from fastpoly._checks import within_limit
from fastpoly.render.tiles import SQUARES, Tiles

Place: TypeAlias = tuple[int, int, int]
"""(layer, row, col) in a drawing, each from 0."""
Cell: TypeAlias = tuple[int, ...]
"""(row, col) or (layer, row, col), in the caller's coordinates."""

BLANK = -1
"""The region of cells that are still to fill. They stay white, with thin lines between them."""
MAX_CELLS = 1 << 22
OPTIONAL = "+"
"""In text, the mark of a plain cell that may stay empty."""
COLOR_MARKS = "abcdefghijklmnpqrstuwyz"
"""For the colours of cells, in capitals where a cell is optional. The letters that are left out draw cells."""
VIEWS = "flat", "solid", "cut"
UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
"""A pattern for the characters that a terminal obeys, that reorder the text round them, or that XML forbids."""


class Workpiece(NamedTuple):
    """A real piece, for a printer or a laser cutter."""

    name: str
    """As a sentence would call it."""
    cells: Collection[Place]
    tiles: Tiles
    in_place: bool = False
    """It may be cut out where it lies, since no other piece lies there."""


class Drawing(NamedTuple):
    """A grid cut into regions. Each region gets an outline, and a colour that its neighbours lack."""

    regions: Sequence[Sequence[Sequence[int | None]]]
    """layers x rows x cols: a region's number from 0, BLANK, or None where there is no cell."""
    labels: Mapping[Place, str] | None = None
    """The text in each cell that has any."""
    given: Collection[Place] = ()
    """Cells whose labels stand out from the others, as clues do in a solution."""
    walls: Collection[tuple[Place, Place]] = ()
    """Pairs of neighbours with an outline between them, whatever their regions."""
    tiles: Tiles = SQUARES
    colors: Mapping[Place, Hashable] | None = None
    """The user's colour of each cell that has one."""
    optional: Collection[Place] = ()
    """Cells that may stay blank."""
    hues: Sequence[int] | None = None
    """By region, the number of its colour in the palette. Of regions that share one and touch, the later is shaded."""
    fills: Mapping[int, tuple[int, int, int]] | None = None
    """The colours of some regions, whatever their hues and neighbours."""
    tints: Mapping[Hashable, tuple[int, int, int]] | None = None
    """How to paint some of `colors`."""
    find: Callable[[object], Collection[int] | None] | None = None
    """The regions of the piece that a user's key means; None if it means no piece of the problem."""
    spare: Sequence["Drawing"] = ()
    """Pieces that lie beside the grid."""
    order: Sequence[int] = ()
    """The region of each piece, in the order in which the caller numbers them."""
    caption: str = ""
    view: str = "flat"
    """The view that it is drawn in unless another is asked for."""

    @classmethod
    def from_cells(
        cls,
        regions: Mapping[Cell, int],
        labels: Mapping[Cell, str] | None = None,
        given: Iterable[Cell] = (),
        walls: Iterable[tuple[Cell, Cell]] = (),
        *,
        tiles: Tiles = SQUARES,
        colors: Mapping[Cell, Hashable] | None = None,
        optional: Iterable[Cell] = (),
    ) -> "Drawing":
        """The drawing of 2-D or 3-D cells that lie anywhere, cropped to their bounding box.

        >>> Drawing.from_cells({(5, 5): 0, (6, 6): BLANK}, labels={(5, 5): "A"})[:2]
        ([[[0, None], [None, -1]]], {(0, 0, 0): 'A'})
        """
        axes = list(zip(*((0, *cell)[-3:] for cell in regions), strict=True)) or [(0,)] * 3
        front, top, left = map(min, axes)
        left -= tiles.phase(top, left)
        layers, rows, cols = (max(axis) - low + 1 for axis, low in zip(axes, (front, top, left), strict=True))
        within_limit(layers * rows * cols, MAX_CELLS, "cells in a picture")

        def place(cell: Cell) -> Place:
            layer, row, col = (0, *cell)[-3:]
            return layer - front, row - top, col - left

        grid: list[list[list[int | None]]] = [[[None] * cols for _ in range(rows)] for _ in range(layers)]
        for cell, region in regions.items():
            layer, row, col = place(cell)
            grid[layer][row][col] = region
        return cls(
            grid,
            {place(cell): label for cell, label in (labels or {}).items()},
            [place(cell) for cell in given],
            [(place(first), place(second)) for first, second in walls],
            tiles,
            {place(cell): color for cell, color in (colors or {}).items()},
            [place(cell) for cell in optional],
        )

    def cells(self) -> Iterator[tuple[Place, int]]:
        """Each cell and its region, in reading order."""
        for layer, rows in enumerate(self.regions):
            for row, regions in enumerate(rows):
                for col, region in enumerate(regions):
                    if region is not None:
                        yield (layer, row, col), region

    def workpieces(self) -> list[Workpiece]:
        """Each region; or the blank cells, if there is none."""
        regions: dict[int, list[Place]] = {}
        for place, region in self.cells():
            regions.setdefault(region, []).append(place)
        if list(regions) == [BLANK]:
            return [Workpiece("the board", regions[BLANK], self.tiles)]
        is_flat = len(self.regions) == 1
        return [
            Workpiece(f"the piece at {cells[0][is_flat:]}", cells, self.tiles, is_flat)
            for region, cells in regions.items()
            if region != BLANK
        ]


def copy_suffix(number: int) -> str:
    """What tells a copy of a piece from the others: from 0, a to z, then aa, ab and so on."""
    rest, last = divmod(number, 26)
    return (copy_suffix(rest - 1) if rest else "") + chr(ord("a") + last)
