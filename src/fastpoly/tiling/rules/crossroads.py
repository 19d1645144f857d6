"""Four pieces never meet: at each point, at most three may have just one of the four cells."""

from collections.abc import Callable, Iterable
from typing import Self

from fastpoly._public import public_function
from fastpoly.errors import InputError
from fastpoly.physical.groups import Roles
from fastpoly.shapes import SQUARE, Board, layout_of
from fastpoly.tiling.rules import neighbourhoods
from fastpoly.tiling.rules.encoder import Encoder
from fastpoly.tiling.rules.rule import Rule
from fastpoly.tiling.solution import Placement


@public_function("fastpoly.rules")
def no_crossroads() -> Rule:
    """Four pieces never meet at a point. It is for flat boards of squares.

    Returns
    -------
    Rule
        For `Tiling.where`, which refuses it on any other board.

    Examples
    --------
    >>> import fastpoly as fp
    >>> tatami = fp.Tiling(fp.rect(4, 4), "I2:any").where(fp.rules.no_crossroads())
    >>> tatami.count()
    2
    """
    return _NoCrossroads()


class _NoCrossroads(Rule):
    __slots__ = ()

    def __repr__(self) -> str:
        return "rules.no_crossroads()"

    def __reduce__(self) -> tuple[object, ...]:
        return no_crossroads, ()

    def _bind(self, board: Board, legal: Callable[[], Iterable[Placement]], roles: Roles) -> Self:
        layout = layout_of(board)
        if layout.lattice is not SQUARE or layout.dimensions != 2:
            kind = f"{layout.dimensions}-D board on the {layout.lattice.name} lattice"
            raise InputError(f"{self!r} is for a flat board of squares, not a {kind}")
        return self

    def _encode(self, encoder: Encoder) -> None:
        for cells in neighbourhoods.points(encoder.board):
            if len(cells) == 4:
                encoder.limit_pieces(cells, (0, 1, 0, 0, 0), (0, 3))
