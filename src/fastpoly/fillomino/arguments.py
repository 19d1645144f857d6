"""Checks of the grids and walls that callers pass."""

from collections.abc import Mapping, Set
from itertools import islice
from typing import Any

from fastpoly._checks import is_array, show, whole
from fastpoly.errors import InputError
from fastpoly.fillomino.formats.spec import MAX_CELLS, Grid, PuzzleSpec, Wall, check_area
from fastpoly.fillomino.solution import Solution


def checked_grid(rows: Any, what: str, item: str) -> Grid:
    """Rows of numbers, with 0 for a blank. `what` and `item` name them and one of them in an error."""
    if isinstance(rows, str | bytes):
        raise InputError(f"{what} must be rows of numbers: use Puzzle.parse to read text")
    if is_array(rows):
        if rows.ndim != 2:
            raise InputError(f"{what} must be a 2-D array, not {rows.ndim}-D")
        check_area(rows.size)
        rows = rows.tolist() if rows.size else []
    grid: list[tuple[int, ...]] = []
    for r, row in enumerate(_in_order(rows, f"{what} must be rows of numbers")):
        cells = _in_order(row, f"row {r} of the {what} must be a sequence of numbers")
        if grid and len(cells) != len(grid[0]):
            raise InputError(
                f"the {what} are ragged: row {r} has {len(cells)} cells, row 0 has {len(grid[0])}"
            )
        check_area((r + 1) * len(cells))
        if set(map(type, cells)) != {int} or min(cells) < 0:
            cells = tuple(
                0 if clue is None else whole(clue, f"the {item} at ({r}, {c})", 0)
                for c, clue in enumerate(cells)
            )
        grid.append(cells)
    if not grid or not grid[0]:
        raise InputError(f"the {what} must have at least one row and one column")
    return tuple(grid)


def checked_entries(filled: Any, spec: PuzzleSpec) -> Grid:
    """A player's grid for this puzzle. The clues stand in wherever it is blank, and for None."""
    if filled is None:
        return spec.clues
    grid = checked_grid(filled.grid if isinstance(filled, Solution) else filled, "filled rows", "entry")
    if (len(grid), len(grid[0])) != spec.size:
        rows, cols = spec.size
        raise InputError(f"the filled grid is {len(grid)}x{len(grid[0])}, but the puzzle is {rows}x{cols}")
    return tuple(
        tuple(entry or clue for entry, clue in zip(*pair, strict=True))
        for pair in zip(grid, spec.clues, strict=True)
    )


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
    check_area(len(items))
    return tuple(items)


def checked_walls(walls: Any, rows: int, cols: int) -> tuple[Wall, ...]:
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
