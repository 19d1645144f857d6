"""A tiling that was found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, final

from fastpoly._checks import flag
from fastpoly._public import documented, public
from fastpoly.render import Drawable, Drawing, Workpiece
from fastpoly.search import ProgressCallback, SearchControl
from fastpoly.search.control import memory_budget
from fastpoly.shapes import Board, Shape, layout_of
from fastpoly.shapes.forms import Cell
from fastpoly.shapes.shape import workpiece_of
from fastpoly.tiling.legend import Counts, Legend

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from fastpoly.physical.disassembler import Disassembler
    from fastpoly.physical.disassembly import Disassembly
    from fastpoly.physical.groups import Roles
    from fastpoly.tiling.exporting import SolutionData


@public()
class Placement(NamedTuple):
    """A piece on a board.

    Parameters
    ----------
    piece : Shape
        The piece as it was listed, not as it is turned.
    cells : frozenset of tuple
        The cells of the board that it covers.

    Examples
    --------
    >>> from fastpoly import Tiling
    >>> [(piece, cells)] = Tiling("#/#", "I2").solve().placements
    >>> piece, sorted(cells)
    (Shape('I2'), [(0, 0), (1, 0)])
    """

    piece: Shape
    cells: frozenset[Cell]


class Origin:
    """What solutions know of their problem. Those of one listing share it."""

    __slots__ = ("_disassemblers", "pieces", "placed", "roles")

    def __init__(self, pieces: Counts, placed: tuple[Placement, ...], roles: Roles = ()) -> None:
        self.pieces, self.placed, self.roles = pieces, placed, roles
        self._disassemblers: dict[bool, Disassembler] = {}

    def disassembler(self, board: Board, lift: bool) -> Disassembler:
        if lift not in self._disassemblers:
            from fastpoly.physical.disassembler import Disassembler

            self._disassemblers[lift] = Disassembler(board, self.roles, lift)
        return self._disassemblers[lift]

    def stored(self) -> dict[str, object]:
        """The arguments that make it again, as a Solution's pickle holds them."""
        return {"pieces": self.pieces, "placed": self.placed, "roles": self.roles}


@final
@public()
class Solution(Drawable):
    """Placements on a board, as a search finds them. It draws itself.

    Two solutions are equal when they cut the board into the same sets of cells. Where cells do not tell pieces
    apart, as with colours or on a wrapped board, the pieces must be equal too.

    Parameters
    ----------
    board : Board
        What the pieces lie on.
    placements : iterable of Placement
        They are not checked: `Tiling.solution` does that.
    origin : optional
        What a search passes on of its problem, so that pieces look as they do in its other pictures.

    Examples
    --------
    >>> from fastpoly import Tiling
    >>> print(Tiling("####/##..", "O4 I2").solve())
    ┌───────┬───────┐
    │ O   O │ I   I │
    │       ├───────┘
    │ O   O │
    └───────┘
    """

    __slots__ = ("_board", "_origin", "_placements")

    def __init__(self, board: Board, placements: Iterable[Placement], origin: Origin | None = None) -> None:
        self._board, self._placements, self._origin = board, tuple(placements), origin

    @property
    def board(self) -> Board:
        """The board that the pieces lie on."""
        return self._board

    @property
    def placements(self) -> tuple[Placement, ...]:
        """The pieces and their cells, in reading order of their first cells."""
        return self._placements

    @documented
    def disassemble(
        self,
        lift: bool = True,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
        memory: int | None = None,
    ) -> Disassembly | None:
        """Find how to take the pieces apart by sliding them, with the fewest moves to free the first.

        Only pieces obstruct, so a box must be one of them. One thread does the work.

        Parameters
        ----------
        lift : bool, default True
            Whether the pieces of a flat puzzle may be lifted out of its plane. A solid puzzle ignores it.

        Returns
        -------
        Disassembly or None
            None if it is proved that some pieces never part, and no group of a BurrTools file allows that.

        Raises
        ------
        InputError
            If the pieces are of balls, or the board wraps.
        LimitError
            If more than 1,024 pieces must slide, or their positions do not fit in `memory`.

        Examples
        --------
        >>> from fastpoly import Tiling
        >>> framed = Tiling("###/###/###", ["###/#.#/###", "O1"]).solve()
        >>> framed.disassemble().level, framed.disassemble(lift=False)
        (1, None)
        """
        control, origin = SearchControl(timeout, workers, progress), self._origin or Origin({}, ())
        plan = origin.disassembler(self._board, flag(lift, "lift")).plan(self, control, memory_budget(memory))
        control.finish()
        return plan

    def to_array(self) -> NDArray[np.int32]:
        """The solution as a NumPy array with an entry for each cell.

        Returns
        -------
        ndarray of int32
            The number of the cell's placement from 1, 0 if it is empty, and -1 off the board. Each axis starts
            at 0, or at the board's least coordinate if that is negative.

        Raises
        ------
        LimitError
            If the array would have more than 2**28 entries.

        Examples
        --------
        >>> from fastpoly import Tiling
        >>> Tiling("###/##.", "O4 O1").solve().to_array().tolist()
        [[1, 1, 2], [1, 1, -1]]
        """
        from fastpoly.tiling.exporting import as_array

        return as_array(self._board, self._placements)

    def to_position(self) -> str:
        """The solution as text that `Tiling.from_position` reads.

        Returns
        -------
        str
            Letters for the pieces, dots for empty cells, and a blank line between layers.

        Raises
        ------
        LimitError
            If the board's bounding box has more than 4,194,304 cells.

        Examples
        --------
        >>> from fastpoly import Tiling
        >>> print(Tiling("####/##..", "O4 I2").solve().to_position())
        OOII
        OO
        """
        from fastpoly.tiling.exporting import as_position

        return as_position(self._board, self._placements)

    def to_dict(self) -> SolutionData:
        """The solution as plain data that is ready for JSON, and that `Tiling.solution` reads.

        Returns
        -------
        dict
            The board's "lattice", "wrap" and cells ("board"), and the "placements": of each its "name", a
            picture of its "piece", that picture's "colors" if it has any, and its "cells".

        Examples
        --------
        >>> from fastpoly import Tiling
        >>> Tiling("##", "I2").solve().to_dict()["placements"]
        [{'name': 'I2', 'piece': '##', 'cells': [[0, 0], [0, 1]]}]
        """
        from fastpoly.tiling.exporting import as_data

        return as_data(self._board, self._placements)

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Solution) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[object, ...]:
        return Solution, (self._board, self._placements), self._origin and self._origin.stored()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._origin = Origin(**state)

    def __repr__(self) -> str:
        return f"<Solution: {len(self._placements):,} pieces on {self._board!r}>"

    def _key(self) -> tuple[Board, frozenset[object]]:
        wraps = self._board.wrap
        parts = [each if wraps or layout_of(each.piece).paint else each.cells for each in self._placements]
        return self._board, frozenset(parts)

    def _drawing(self) -> Drawing:
        origin = self._origin or Origin({}, ())
        pieces = dict(origin.pieces)
        for piece, copies in Counter(placement.piece for placement in self._placements).items():
            pieces.setdefault(piece, (copies, copies))
        rank = {placement: number for number, placement in enumerate(origin.placed)}
        drawn = sorted(self._placements, key=lambda placement: rank.get(placement, len(rank)))
        regions = {placement: number for number, placement in enumerate(drawn)}
        drawing = Legend(self._board, pieces).drawing(drawn)
        return drawing._replace(order=list(map(regions.__getitem__, self._placements)))

    def _workpieces(self) -> Iterable[Workpiece]:
        board = self._board
        for piece, cells in self._placements:
            made = workpiece_of(piece, None if board.wrap else cells)
            if layout_of(board).dimensions == 2 and not board.wrap:
                made = made._replace(cells=[(0, row, col) for row, col in cells], in_place=True)
            yield made
