"""Which cells of a board meet at a side or at a point, on any lattice and across wrapped axes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import add

from fastpoly.shapes import Board, layout_of, periods_of
from fastpoly.shapes.forms import Cell


def sides(board: Board) -> Iterator[tuple[Cell, Cell]]:
    """Each pair of cells that share a side or a face, or of balls that touch."""
    neighbours, cells = layout_of(board).lattice.neighbours, board.cells
    for cell in board:
        near = dict.fromkeys(_wrapped(board, neighbours(cell))) if board.wrap else neighbours(cell)
        yield from ((cell, other) for other in near if other > cell and other in cells)


def points(board: Board) -> Iterator[tuple[Cell, ...]]:
    """For each corner of a cell, the cells that meet there, if there are several. Balls meet only as `sides`."""
    layout, cells = layout_of(board), board.cells
    if layout.lattice.tiles.round:
        yield from sides(board)
        return
    stars, seen = [_stars(board, phase) for phase in range(layout.lattice.phases)], set()
    for cell in board:
        for star in stars[layout.lattice.phase(cell)]:
            near = [tuple(map(add, cell, step)) for step in star]
            group = tuple(sorted(cells.intersection(_wrapped(board, near) if board.wrap else near)))
            if len(group) > 1 and group not in seen:
                seen.add(group)
                yield group


def _stars(board: Board, phase: int) -> list[list[Cell]]:
    """For each corner of a cell of this phase, the steps to the cells around it."""
    layout, around = layout_of(board), defaultdict(list)
    for row in range(-2, 3):
        for col in range(-3, 4):
            for dot in layout.lattice.tiles.corners(row, phase + col):
                around[dot].append((row, col))
    flat: list[list[Cell]] = [list(around[dot]) for dot in layout.lattice.tiles.corners(0, phase)]
    if layout.dimensions == 2:
        return flat
    return [[(layer, *step) for layer in (0, other) for step in star] for star in flat for other in (-1, 1)]


def _wrapped(board: Board, cells: Iterable[Cell]) -> list[Cell]:
    axes = list(zip(layout_of(board).corner, periods_of(board), strict=True))
    return [
        tuple((n - low) % period + low if period else n for n, (low, period) in zip(cell, axes, strict=True))
        for cell in cells
    ]
