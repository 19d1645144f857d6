"""How often an item, or a piece, is to be used."""

import math
from typing import TypeAlias, final

from fastpoly._checks import show, whole
from fastpoly._public import public
from fastpoly.errors import InputError

UNLIMITED = 2**31 - 1
"""The upper bound that stands for none. No model has so many options."""


@final
@public()
class _Any:
    __slots__ = ()

    def __repr__(self) -> str:
        return "ANY"

    def __reduce__(self) -> str:
        return "ANY"


ANY = _Any()
"""As a count, zero or more. As the upper end of a range, no limit."""

Count: TypeAlias = int | tuple[int, int | _Any | None] | _Any
Bounds: TypeAlias = tuple[int, int]


def bounds_of(count: object, what: str) -> Bounds:
    """The least and the most uses that `count` allows. `what` names its owner in an error."""
    if count is ANY:
        return 0, UNLIMITED
    if not isinstance(count, tuple | list):
        number = whole(count, f"the count of {what}", 0)
        return number, number
    if len(count) != 2:
        raise InputError(f"the count of {what} must be a number, (low, high) or ANY, not {show(count)}")
    low = whole(count[0], f"the lower bound of {what}", 0)
    if count[1] is ANY or count[1] is None or (isinstance(count[1], float) and count[1] == math.inf):
        return low, max(low, UNLIMITED)
    return low, whole(count[1], f"the upper bound of {what}", low)
