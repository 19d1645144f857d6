"""A puzzle as plain data, and the checks that every format shares."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from fastpoly._checks import show, within_limit
from fastpoly.errors import InputError

Cell: TypeAlias = tuple[int, int]
Wall: TypeAlias = tuple[Cell, Cell]
Grid: TypeAlias = tuple[tuple[int, ...], ...]

MAX_CELLS = 1 << 16
MAX_DIGITS = 18
UNKNOWN = -1
"""A clue of unknown value, as a format reads it. In a puzzle it is a blank."""


class PuzzleSpec(NamedTuple):
    """The arguments of a Puzzle. A blank is 0; walls ascend, each with its upper or left cell first."""

    clues: Grid
    max_region: int | None = None
    hidden_regions: bool = True
    walls: tuple[Wall, ...] = ()

    @property
    def size(self) -> tuple[int, int]:
        return len(self.clues), len(self.clues[0])

    def capped_at(self, cap: int | None) -> bool:
        """Whether `max_region` allows the same regions as `cap` does. No region outgrows the board."""
        rows, cols = self.size
        area = rows * cols
        return min(self.max_region or area, area) == min(cap or area, area)


def is_number(token: str) -> bool:
    return token.isascii() and token.isdigit()


def read_size(rows: str, cols: str) -> tuple[int, int]:
    """The size that a header claims, checked before any memory is taken for it."""
    sides = []
    for name, token in ("rows", rows), ("columns", cols):
        digits = token.lstrip("0")
        if not is_number(digits):
            raise InputError(f"the number of {name} must be a whole number from 1, not {show(token)}")
        sides.append(int(digits[:40]))
    check_area(sides[0] * sides[1])
    return sides[0], sides[1]


def check_area(cells: int) -> None:
    within_limit(cells, MAX_CELLS, "cells in a Fillomino puzzle")


def read_clue(token: str, place: str, blanks: str) -> int:
    """A decimal clue, or the reason why `token` is none. `blanks` lists the other things it might be."""
    if is_number(token) and len(token) <= MAX_DIGITS:
        return int(token)
    if is_number(token):
        raise InputError(f"{place}: the clue {show(token)} has more than {MAX_DIGITS} digits")
    if token.startswith("-") and is_number(token[1:]):
        raise InputError(f"{place}: a clue cannot be negative, as {show(token)} is")
    raise InputError(f"{place}: {show(token)} is neither a whole number nor a blank ({blanks})")


def in_rows(cells: Sequence[int], cols: int) -> Grid:
    return tuple(tuple(cells[start : start + cols]) for start in range(0, len(cells), cols))


def edges(rows: int, cols: int) -> tuple[list[list[Wall]], list[list[Wall]]]:
    """The rows of left-right edges, and the rows of up-down edges."""
    across = [[((row, col), (row, col + 1)) for col in range(cols - 1)] for row in range(rows)]
    down = [[((row, col), (row + 1, col)) for col in range(cols)] for row in range(rows - 1)]
    return across, down


def blank_runs(length: int, letters: str) -> str:
    """`length` blanks, where the nth of `letters` stands for n of them."""
    full, rest = divmod(length, len(letters))
    return letters[-1] * full + (letters[rest - 1] if rest else "")
