"""The covered cells, or the empty ones, are one region. CDCL learns a cut whenever they fall apart."""

from typing import Literal

from fastpoly._checks import show
from fastpoly._public import public_function
from fastpoly.errors import InputError
from fastpoly.tiling.rules.encoder import Encoder
from fastpoly.tiling.rules.rule import Rule


@public_function("fastpoly.rules")
def connected(cells: Literal["covered", "empty"] = "covered") -> Rule:
    """The covered cells of the board, or the empty ones, are one region, or there are none.

    Counts, samples and frequencies of such a problem list its tilings, and so suit only those that have few.

    Parameters
    ----------
    cells : {"covered", "empty"}, default "covered"
        Which cells must hang together by their sides.

    Returns
    -------
    Rule
        For `Tiling.where`.

    Raises
    ------
    InputError
        If `cells` is anything else.

    Examples
    --------
    >>> import fastpoly as fp
    >>> fp.Tiling(fp.rect(3, 3), "I3:1", gaps=True).where(fp.rules.connected("empty")).count()
    4
    """
    if not isinstance(cells, str) or cells not in ("covered", "empty"):
        raise InputError(f'rules.connected takes "covered" or "empty", not {show(cells)}')
    return _Connected(str(cells))


class _Connected(Rule):
    __slots__ = ("_cells",)
    _is_lazy = True

    def __init__(self, cells: str) -> None:
        self._cells = cells

    def __repr__(self) -> str:
        return f"rules.connected({self._cells!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return connected, (self._cells,)

    def _encode(self, encoder: Encoder) -> None:
        encoder.connect(self._cells == "covered")
