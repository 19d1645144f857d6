"""A tiling that was found."""

from collections.abc import Iterable
from typing import NamedTuple, final

from fastpoly._public import public
from fastpoly.render import BLANK, Drawable, Drawing
from fastpoly.shapes import Board, Shape
from fastpoly.shapes.forms import Cell

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


@public()
class Placement(NamedTuple):
    """A piece, as it was listed, and the cells of the board that it covers."""

    piece: Shape
    cells: frozenset[Cell]


@final
@public()
class Solution(Drawable):
    """Placements on a board. Two solutions are equal when they cut the board into the same sets of cells."""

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

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Solution) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[object, ...]:
        return Solution, (self._board, self._placements)

    def __repr__(self) -> str:
        return f"<Solution: {len(self._placements):,} pieces on {self._board!r}>"

    def _key(self) -> tuple[Board, frozenset[frozenset[Cell]]]:
        return self._board, frozenset(placement.cells for placement in self._placements)

    def _drawing(self) -> Drawing:
        return draw(self._board, self._placements)


def draw(board: Board, placements: tuple[Placement, ...]) -> Drawing:
    """Named pieces show their letters. In 3-D each has a label of its own, to follow it from layer to layer."""
    regions = dict.fromkeys(board, BLANK)
    names = {piece: piece.name for piece in {placement.piece for placement in placements}}
    letters = [(names[placement.piece] or "")[:1] for placement in placements]
    if len(board._corner) == 3 and (not all(letters) or len(set(letters)) < len(letters)):
        few = len(placements) <= len(_LETTERS)
        letters = [_LETTERS[number] if few else str(number + 1) for number in range(len(placements))]
    labels = {}
    for number, (placement, letter) in enumerate(zip(placements, letters, strict=True)):
        regions.update(dict.fromkeys(placement.cells, number))
        labels.update(dict.fromkeys(placement.cells if letter else (), letter))
    return Drawing.from_cells(regions, labels)
