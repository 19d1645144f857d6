"""The arguments that `sweep` and `count` share: a blank board, and the numbers that may be written on it."""

from collections.abc import Iterable
from itertools import islice

from fastpoly._checks import show, whole
from fastpoly.errors import InputError, LimitError

MAX_CANDIDATES = 1_000_000


def read_size(rows: int, cols: int) -> tuple[int, int]:
    """The long side and then the short one: turning a board changes no count."""
    sides = whole(rows, "rows", 1), whole(cols, "cols", 1)
    return max(sides), min(sides)


def read_candidates(candidates: Iterable[int] | None, cells: int) -> tuple[int, ...]:
    """The distinct candidates, ascending."""
    if candidates is None:
        return tuple(range(1, cells + 1))
    try:
        given = iter(candidates)
    except TypeError:
        raise InputError(
            f"candidates must be a collection of numbers, such as range(1, 5), not {show(candidates)}"
        ) from None
    listed = list(islice(given, MAX_CANDIDATES + 1))
    if len(listed) > MAX_CANDIDATES:
        raise LimitError(f"too many candidates: the limit is {MAX_CANDIDATES:,}")
    if not listed:
        raise InputError("candidates is empty: give at least one number")
    return tuple(sorted({whole(candidate, "a candidate", 1) for candidate in listed}))


def fingerprint(verb: str, rows: int, cols: int, numbers: Iterable[int]) -> bytes:
    """What a checkpoint knows its problem by. In hexadecimal, an integer of any length can be written."""
    return " ".join([f"fillomino {verb}", *(f"{number:x}" for number in (rows, cols, *numbers))]).encode()
