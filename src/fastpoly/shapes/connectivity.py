"""Connected groups of a few cells, for the readers and writers of pictures."""

from collections.abc import Callable, Collection, Iterable, Iterator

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
