"""How often an item, or a piece, is to be used."""

import math
from typing import Literal, TypeAlias, final

from fastpoly._checks import show, whole
from fastpoly._public import public
from fastpoly.errors import InputError

UNLIMITED = 2**31 - 1
"""The upper bound that stands for none. No model has so many options."""


@final
@public()
class _Any:
    """As a count, zero or more. As the upper end of a range, no limit. The string "any" means the same.

    Examples
    --------
    >>> import fastpoly as fp
    >>> fp.Tiling(fp.rect(2, 3), {"I2": fp.ANY, "V3": (0, fp.ANY)}).count()
    5
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return "ANY"

    def __reduce__(self) -> str:
        return "ANY"


ANY = _Any()

_Unlimited: TypeAlias = _Any | Literal["any"]
Count: TypeAlias = int | tuple[int, int | _Unlimited | None] | _Unlimited
Bounds: TypeAlias = tuple[int, int]


def _is_any(count: object) -> bool:
    return count is ANY or (isinstance(count, str) and count.lower() == "any")


def bounds_of(count: object, what: str) -> Bounds:
    """The least and the most uses that `count` allows. `what` names its owner in an error."""
    if _is_any(count):
        return 0, UNLIMITED
    if not isinstance(count, tuple | list):
        number = whole(count, f"the count of {what}", 0)
        return number, number
    if len(count) != 2:
        raise InputError(f"the count of {what} must be a number, (low, high) or ANY, not {show(count)}")
    low = whole(count[0], f"the lower bound of {what}", 0)
    if _is_any(count[1]) or count[1] is None or (isinstance(count[1], float) and count[1] == math.inf):
        return low, max(low, UNLIMITED)
    return low, whole(count[1], f"the upper bound of {what}", low)
