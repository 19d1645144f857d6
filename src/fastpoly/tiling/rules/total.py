"""The sum of a weight over the pieces: one item, which each placement uses so many times."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Self

from fastpoly._checks import show, whole
from fastpoly._public import public_function
from fastpoly.cover.bounds import UNLIMITED, Count, bounds_of
from fastpoly.errors import InputError
from fastpoly.physical.groups import Roles
from fastpoly.shapes import Board, Shape
from fastpoly.shapes.forms import Cell
from fastpoly.tiling.rules.encoder import Encoder
from fastpoly.tiling.rules.rule import Rule
from fastpoly.tiling.solution import Placement


@public_function("fastpoly.rules")
def total(weight: Callable[[Placement], int], count: Count) -> Rule:
    """The weights of the pieces add up to so much.

    Parameters
    ----------
    weight : callable
        Gives a whole number from 0, or a bool, for a `Placement`. `Tiling.where` calls it once for each legal
        placement, those that are placed included, and keeps only the results.
    count : int or (low, high)
        `high` may be None, for no limit.

    Returns
    -------
    Rule
        For `Tiling.where`, which refuses it if a weight is negative or no whole number.

    Raises
    ------
    InputError
        If `weight` is no function, or the count is malformed.

    Examples
    --------
    >>> import fastpoly as fp
    >>> def is_upright(placement):
    ...     return len({col for _, col in placement.cells}) == 1
    >>> fp.Tiling(fp.rect(4, 4), "I2:any").where(fp.rules.total(is_upright, 4)).count()
    16
    """
    if not callable(weight):
        raise InputError(f"rules.total takes a function of a Placement, not {show(weight)}")
    low, high = bounds_of(count, "rules.total")
    is_open = high == max(low, UNLIMITED) and not (
        count == high or (isinstance(count, tuple | list) and count[1] == high)
    )
    return _Total(weight, low, None if is_open else high, Counter())


def cost_limit(costs: Mapping[Placement, int], limit: int, board: Board) -> Rule:
    """The costs, of any sign, add up to at most `limit`. It is for a search, and is never pickled."""
    if all(cost <= 0 for cost in costs.values()):
        return total(lambda placement: -costs[placement], (-limit, None))
    # Each cell is covered or empty, so the same price on every cell shifts all tilings alike.
    shift = max(0, *(-(cost // len(placement.cells)) for placement, cost in costs.items()))
    high = limit + shift * len(board)
    return _Total(
        lambda placement: costs[placement] + shift * len(placement.cells), 0, high, Counter(), shift
    )


class _Total(Rule):
    """Once it is bound, `weight` only looks `weights` up, and so can be pickled."""

    __slots__ = ("_empty", "_high", "_low", "_weight", "_weights")

    def __init__(
        self,
        weight: Callable[[Placement], int],
        low: int,
        high: int | None,
        weights: Counter[Placement],
        empty: int = 0,
    ) -> None:
        self._empty = empty  # the weight of an empty cell
        self._weight, self._low, self._high, self._weights = weight, low, high, weights

    def __repr__(self) -> str:
        return f"rules.total(..., {show(self._low if self._low == self._high else (self._low, self._high))})"

    def __reduce__(self) -> tuple[object, ...]:
        return total, (self._weight, (self._low, self._high))

    def _bind(self, board: Board, legal: Callable[[], Iterable[Placement]], roles: Roles) -> Self:
        weights = Counter[Placement]()
        for placement in legal():
            if type(weight := self._weight(placement)) not in (int, bool) or weight < 0:
                weight = whole(weight, f"in {self!r}, the weight of {show(sorted(placement.cells))}", 0)
            if weight:
                weights[placement] = int(weight)
        return type(self)(weights.__getitem__, self._low, self._high, weights, self._empty)

    def _encode(self, encoder: Encoder) -> None:
        encoder.limit_total(self._weights, self._low, self._high, self._empty)

    def _signature(self, cell: Callable[[Cell], int], kind: Callable[[Shape], int | None]) -> Hashable:
        weights = [(kind(piece), *sorted(map(cell, cells)), n) for (piece, cells), n in self._weights.items()]
        return "total", self._low, self._high, tuple(sorted(each for each in weights if each[0] is not None))
