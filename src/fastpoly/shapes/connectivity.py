"""Connected groups of a few cells, for the readers and writers of pictures."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from fastpoly.shapes.forms import Cell
from fastpoly.shapes.lattice import SQUARE


def connected_groups(
    cells: Collection[Cell], neighbours: Callable[[Cell], Iterable[Cell]] = SQUARE.neighbours
) -> Iterator[frozenset[Cell]]:
    """In the order of their first cells."""
    unseen = set(cells)
    for start in cells:
        if start in unseen:
            unseen.remove(start)
            group = [start]
            for cell in group:
                around = unseen.intersection(neighbours(cell))
                group += around
                unseen -= around
            yield frozenset(group)


def is_connected(
    cells: Collection[Cell], neighbours: Callable[[Cell], Iterable[Cell]] = SQUARE.neighbours
) -> bool:
    return len(next(connected_groups(cells, neighbours), ())) == len(cells) > 0


def is_mask(rows: Sequence[Sequence[int]]) -> bool:
    """Whether rows of 0 and 1 are a connected shape as a mask."""
    return is_connected([(y, x) for y, row in enumerate(rows) for x, value in enumerate(row) if value])


def starts_at_zero(cells: Sequence[Cell]) -> bool:
    return not any(map(min, zip(*cells, strict=True)))


def could_be_cells(rows: list[Cell], is_transposed: bool = False) -> bool:
    """Whether the rows of a narrow mask look like a list of cells. That of np.argwhere is a transposed array."""
    if len(set(rows)) < len(rows) or len(rows) > 8:
        return False
    if rows == sorted(rows) and (is_transposed or starts_at_zero(rows)):
        return True
    return starts_at_zero(rows) and is_connected(rows) and not (is_mask(rows) and all(map(any, rows)))
