"""A Fillomino puzzle: its clues and its rules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from itertools import islice
from typing import Any, TypeAlias

from fastpoly._checks import is_array, show, whole, within_limit
from fastpoly.errors import InputError

Cell: TypeAlias = tuple[int, int]
Wall: TypeAlias = tuple[Cell, Cell]
Grid: TypeAlias = tuple[tuple[int, ...], ...]

MAX_CELLS = 1 << 16


class Puzzle:
    """Clues on a grid, to be completed so that every region of equal numbers has that many cells.

    clues           rows of numbers, or a 2-D array; 0 or None is a blank
    max_region      the most cells that a region may have; None is no limit
    hidden_regions  False if every region must hold a clue
    walls           pairs of neighbouring cells whose numbers must differ
    """

    __slots__ = ("_clues", "_hidden_regions", "_max_region", "_walls")

    def __init__(
        self,
        clues: Iterable[Iterable[int | None]],
        max_region: int | None = None,
        hidden_regions: bool = True,
        walls: Iterable[Iterable[Iterable[int]]] = (),
    ) -> None:
        self._clues = _checked_clues(clues)
        self._max_region = None if max_region is None else whole(max_region, "max_region", 1)
        if is_array(hidden_regions) or hidden_regions not in (True, False):
            raise InputError(f"hidden_regions must be True or False, not {show(hidden_regions)}")
        self._hidden_regions = bool(hidden_regions)
        self._walls = _checked_walls(walls, len(self._clues), len(self._clues[0]))

    @property
    def clues(self) -> Grid:
        """The rows of clues, with 0 for a blank."""
        return self._clues

    @property
    def max_region(self) -> int | None:
        """The most cells that a region may have, or None."""
        return self._max_region

    @property
    def hidden_regions(self) -> bool:
        """Whether a region may be without a clue."""
        return self._hidden_regions

    @property
    def walls(self) -> tuple[Wall, ...]:
        """The given walls in ascending order, each with its upper or left cell first."""
        return self._walls

    def _arguments(self) -> tuple[Grid, int | None, bool, tuple[Wall, ...]]:
        return self._clues, self._max_region, self._hidden_regions, self._walls

    def __eq__(self, other: object) -> bool:
        return self._arguments() == other._arguments() if isinstance(other, Puzzle) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._arguments())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments()

    def __repr__(self) -> str:
        parts = [repr([list(row) for row in self._clues])]
        if self._max_region is not None:
            parts.append(f"max_region={self._max_region}")
        if not self._hidden_regions:
            parts.append("hidden_regions=False")
        if self._walls:
            parts.append(f"walls={list(self._walls)}")
        return f"Puzzle({', '.join(parts)})"


def _checked_clues(clues: Any) -> Grid:
    if isinstance(clues, str | bytes):
        raise InputError("clues must be rows of numbers: use Puzzle.parse to read text")
    if is_array(clues):
        if clues.ndim != 2:
            raise InputError(f"clues must be a 2-D array, not {clues.ndim}-D")
        within_limit(clues.size, MAX_CELLS, "cells in a Fillomino puzzle")
        clues = clues.tolist() if clues.size else []
    grid: list[tuple[int, ...]] = []
    for r, row in enumerate(_in_order(clues, "clues must be rows of numbers")):
        cells = _in_order(row, f"row {r} of the clues must be a sequence of numbers")
        if grid and len(cells) != len(grid[0]):
            raise InputError(
                f"the clues are ragged: row {r} has {len(cells)} cells, row 0 has {len(grid[0])}"
            )
        within_limit((r + 1) * len(cells), MAX_CELLS, "cells in a Fillomino puzzle")
        if set(map(type, cells)) != {int} or min(cells) < 0:
            cells = tuple(
                0 if clue is None else whole(clue, f"the clue at ({r}, {c})", 0)
                for c, clue in enumerate(cells)
            )
        grid.append(cells)
    if not grid or not grid[0]:
        raise InputError("the clues must have at least one row and one column")
    return tuple(grid)


def _in_order(items: Any, complaint: str) -> tuple[Any, ...]:
    """The rows of a grid or the cells of a row. Reading stops at the limit, so an endless one is refused."""
    if type(items) not in (list, tuple):
        if isinstance(items, str | bytes | Mapping | Set):
            raise InputError(f"{complaint}, not {show(items)}")
        try:
            iterator = iter(items)
        except TypeError:
            raise InputError(f"{complaint}, not {show(items)}") from None
        items = list(islice(iterator, MAX_CELLS + 1))
    within_limit(len(items), MAX_CELLS, "cells in a Fillomino puzzle")
    return tuple(items)


def _checked_walls(walls: Any, rows: int, cols: int) -> tuple[Wall, ...]:
    try:
        given = iter(walls)
    except TypeError:
        raise InputError(f"walls must be pairs of cells, not {show(walls)}") from None
    return tuple(sorted({_checked_wall(wall, rows, cols) for wall in given}))


def _checked_wall(wall: Any, rows: int, cols: int) -> Wall:
    try:
        (r1, c1), (r2, c2) = wall
    except (TypeError, ValueError):
        raise InputError(f"a wall must be two cells, such as ((0, 0), (0, 1)), not {show(wall)}") from None
    r1, c1, r2, c2 = (whole(number, "a row or column of a wall") for number in (r1, c1, r2, c2))
    first, second = sorted([(r1, c1), (r2, c2)])
    if not all(0 <= r < rows and 0 <= c < cols for r, c in (first, second)):
        raise InputError(f"the wall {show((first, second))} is not inside the {rows}x{cols} board")
    if abs(r1 - r2) + abs(c1 - c2) != 1:
        raise InputError(f"the wall {(first, second)} is not between neighbouring cells")
    return first, second
