"""No two pieces touch: each side, or each point, is an item that at most one piece may reach."""

from fastpoly._checks import flag
from fastpoly._public import public_function
from fastpoly.tiling.rules import neighbourhoods
from fastpoly.tiling.rules.encoder import Encoder
from fastpoly.tiling.rules.rule import Rule


@public_function("fastpoly.rules")
def apart(corners: bool = False, alike: bool = False) -> Rule:
    """No two pieces touch by a side.

    Parameters
    ----------
    corners : bool, default False
        They may not even meet at a point, or in 3-D along an edge.
    alike : bool, default False
        The rule holds only for two pieces of one kind, which are those that are interchangeable.

    Returns
    -------
    Rule
        For `Tiling.where`.

    Examples
    --------
    >>> import fastpoly as fp
    >>> kings = fp.Tiling(fp.rect(4, 4), "O1:4", gaps=True).where(fp.rules.apart(corners=True))
    >>> kings.count()
    79
    """
    return _Apart(flag(corners, "corners"), flag(alike, "alike"))


class _Apart(Rule):
    __slots__ = ("_alike", "_corners")

    def __init__(self, corners: bool, alike: bool) -> None:
        self._corners, self._alike = corners, alike

    def __repr__(self) -> str:
        return f"rules.apart({', '.join(['corners=True'] * self._corners + ['alike=True'] * self._alike)})"

    def __reduce__(self) -> tuple[object, ...]:
        return apart, (self._corners, self._alike)

    def _encode(self, encoder: Encoder) -> None:
        for cells in (neighbourhoods.points if self._corners else neighbourhoods.sides)(encoder.board):
            uses = (0, *[1] * (len(cells) - 1), 0)  # a piece on all of them leaves no room for another anyway
            if self._alike:
                encoder.limit_each_kind(cells, uses)
            else:
                encoder.limit_pieces(cells, uses, (0, 1))
