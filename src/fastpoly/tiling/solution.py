"""A tiling that was found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, NotRequired, TypedDict, final

from fastpoly._public import public
from fastpoly.render import Drawable, Drawing
from fastpoly.render.drawing import MAX_CELLS
from fastpoly.shapes import Board, Shape, board_drawing, layout_of, picture_of
from fastpoly.shapes.forms import Cell

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


@public()
class Placement(NamedTuple):
    """A piece, as it was listed, and the cells of the board that it covers."""

    piece: Shape
    cells: frozenset[Cell]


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


@final
@public()
class Solution(Drawable):
    """Placements on a board. Two solutions are equal when they cut the board into the same sets of cells.

    Where cells do not tell pieces apart, as with colours or on a wrapped board, the pieces must be equal too.
    """

    __slots__ = ("_board", "_placements")

    def __init__(self, board: Board, placements: Iterable[Placement]) -> None:
        self._board, self._placements = board, tuple(placements)

    @property
    def board(self) -> Board:
        return self._board

    @property
    def placements(self) -> tuple[Placement, ...]:
        """In reading order of their first cells."""
        return self._placements

    def to_array(self) -> NDArray[np.int32]:
        """By cell: the number of its placement from 1, 0 if it is empty, and -1 off the board.

        Each axis starts at 0, or at the board's least coordinate if that is negative.
        """
        from fastpoly.tiling.exporting import as_array

        return as_array(self._board, self._placements)

    def to_position(self) -> str:
        """Text that `Tiling.from_position` reads: letters for the pieces, and dots for empty cells."""
        from fastpoly.tiling.exporting import as_position

        return as_position(self._board, self._placements)

    def to_dict(self) -> SolutionData:
        """Plain data that is ready for JSON."""
        from fastpoly.tiling.exporting import as_data

        return as_data(self._board, self._placements)

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Solution) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[object, ...]:
        return Solution, (self._board, self._placements)

    def __repr__(self) -> str:
        return f"<Solution: {len(self._placements):,} pieces on {self._board!r}>"

    def _key(self) -> tuple[Board, frozenset[object]]:
        wraps = self._board.wrap
        parts = [each if wraps or layout_of(each.piece).paint else each.cells for each in self._placements]
        return self._board, frozenset(parts)

    def _drawing(self) -> Drawing:
        return draw(self._board, self._placements)


def piece_data(piece: Shape) -> PieceData:
    data: PieceData = {"name": piece.name, "piece": picture_of(piece, MAX_CELLS)}
    if colors := piece.colors:
        data["colors"] = [_as_json(colors.get(cell)) for cell in sorted(piece.cells)]
    return data


def _as_json(color: object) -> object:
    return list(color) if isinstance(color, tuple) else color


def draw(board: Board, placements: tuple[Placement, ...]) -> Drawing:
    regions, labels = {}, {}
    for number, (placement, label) in enumerate(zip(placements, _labels(board, placements), strict=True)):
        regions.update(dict.fromkeys(placement.cells, number))
        labels.update(dict.fromkeys(placement.cells if label else (), label))
    return board_drawing(board, regions, labels)


def _labels(board: Board, placements: tuple[Placement, ...]) -> list[str]:
    """Named pieces show their letters, and their sizes too where two names share a letter.

    In 3-D and on a wrapped board each piece has a label of its own, to follow it across layers and seams.
    """
    names = {piece: piece.name or "" for piece in {placement.piece for placement in placements}}
    sharing = Counter(name[:1] for name in set(names.values()))
    short = {piece: name if sharing[name[:1]] > 1 else name[:1] for piece, name in names.items()}
    labels = [short[placement.piece] for placement in placements]
    is_cut = layout_of(board).dimensions == 3 or board.wrap
    if is_cut and (not all(labels) or len(set(labels)) < len(labels)):
        few = len(placements) <= len(LETTERS)
        return [LETTERS[number] if few else str(number + 1) for number in range(len(placements))]
    return labels
