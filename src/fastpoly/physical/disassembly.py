"""A plan to take an assembly apart."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias, final

from fastpoly._public import public
from fastpoly.shapes import Board, Shape
from fastpoly.shapes.forms import Cell

Assembly: TypeAlias = tuple[tuple[Shape, frozenset[Cell]], ...]
"""Each piece, and the cells that it covers."""


@public()
class Move(NamedTuple):
    """Some pieces slide together in a straight line, while the rest of their part stands still.

    Attributes
    ----------
    pieces : tuple of int
        Those that slide, as ascending indices into the solution's `placements`.
    shift : tuple of int
        What is added to each of their cells, as (layers, rows, cols), on a flat board too.
    frees : bool
        Whether they could go on for ever. Then `shift` takes them clear of the rest, and from there on the two
        parts are taken apart separately.
    """

    pieces: tuple[int, ...]
    shift: tuple[int, int, int]
    frees: bool


@final
@public()
class Disassembly:
    """The moves that take a solution apart, as `Solution.disassemble` finds them."""

    __slots__ = ("_assembly", "_board", "_level", "_moves")

    def __init__(
        self,
        board: Board,
        assembly: Assembly,
        level: int,
        moves: tuple[Move, ...] | Callable[[], Iterable[Move]],
    ) -> None:
        self._board, self._assembly, self._level, self._moves = board, assembly, level, moves

    @property
    def level(self) -> int:
        """The fewest moves up to and including the first that frees; 0 if there is only one piece."""
        return self._level

    @property
    def moves(self) -> tuple[Move, ...]:
        """All the moves, in order. Each part is split in as few as it can be, from the position that it was left in."""
        if callable(moves := self._moves):
            moves = self._moves = tuple(moves())
        return moves

    def __eq__(self, other: object) -> bool:
        return self.__reduce__() == other.__reduce__() if isinstance(other, Disassembly) else NotImplemented

    def __hash__(self) -> int:
        return hash((self._assembly, self.moves))

    def __reduce__(self) -> tuple[object, ...]:
        return Disassembly, (self._board, self._assembly, self._level, self.moves)

    def __repr__(self) -> str:
        return (
            f"<Disassembly: level {self._level}, {len(self.moves):,} moves of {len(self._assembly):,} pieces>"
        )
