"""Checks of plain arguments, shared so that the same mistake gets the same message everywhere."""

import operator
import reprlib
import sys
from typing import Any

from fastpoly.errors import InputError, LimitError


def show(value: object) -> str:
    """A user's value, cut short and with control characters escaped, for an error message."""
    try:
        return reprlib.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return "a huge number"


def whole(value: Any, what: str, least: int | None = None) -> int:
    """`value` as an int. Whole floats and NumPy scalars pass; `what` names the argument in the error."""
    try:
        number = operator.index(value)
    except TypeError:
        try:
            number = int(value)
            exact = bool(number == value)
        except (TypeError, ValueError, OverflowError):
            exact = False
        if not exact:
            raise InputError(f"{what} must be a whole number, not {show(value)}") from None
    if least is not None and number < least:
        raise InputError(f"{what} must be at least {least}, not {show(number)}")
    return number


def within_limit(amount: int, limit: int, what: str) -> None:
    """Refuse an `amount` of `what` ("cells on a board") above `limit`."""
    if amount > limit:
        shown = f"{amount:,}" if amount < 10**30 else "far more"
        raise LimitError(f"too many {what}: {shown}, where the limit is {limit:,}")


def is_array(value: object) -> bool:
    """Whether `value` is a NumPy array, found out without importing NumPy."""
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.ndarray)


def flag(value: object, what: str) -> bool:
    """`value` as a bool. Text is refused, since "no" and "False" would count as true."""
    if is_array(value) or value not in (True, False):
        raise InputError(f"{what} must be True or False, not {show(value)}")
    return bool(value)
