"""`strip`: the strips that pieces tile."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from fastpoly._checks import show, whole, within_limit
from fastpoly.cover.bounds import ANY, UNLIMITED
from fastpoly.errors import InputError
from fastpoly.infinite.strips.profiles import ProfileGraph
from fastpoly.infinite.strips.sequence import StripSequence
from fastpoly.shapes import Lattice, lattice_named
from fastpoly.shapes.forms import Form, cells_of
from fastpoly.tiling.pieces import Pieces, read_set

MAX_SECTION = 1024
MAX_REACH = 1 << 16
MAX_ENTRIES = 1 << 22


def strip(
    section: int | Sequence[int],
    pieces: Pieces,
    *,
    flip: bool | None = None,
    rotate: bool = True,
    lattice: str = "square",
) -> StripSequence:
    """The tilings of a strip at every length: `rect(rows, n)` or `box(layers, rows, n)` for all n.

    Parameters
    ----------
    section : int or (int, int)
        The rows, or the layers and rows, of one column.
    pieces : str, list or dict
        As for a `Tiling`. Each must have the count "any".
    flip : bool, optional
        Whether pieces may be mirrored. By default they may in 2-D, and not in 3-D.
    rotate : bool, default True
        Whether pieces may be rotated.
    lattice : str, default "square"
        Or "hex", "triangle" or "ball".

    Returns
    -------
    StripSequence

    Raises
    ------
    InputError
        If a piece has a bounded count.
    LimitError
        If the section has over 1,024 cells, or the pieces are too large or too many.

    Examples
    --------
    >>> strip(4, "tetrominoes:any").counts(5)
    [1, 4, 23, 117, 454]
    >>> strip((2, 2), "I2:any").recurrence()
    (3, 3, -1)
    """
    sides, grid = _sides(section), lattice_named(lattice)
    within_limit(math.prod(sides), MAX_SECTION, "cells in the section of a strip")
    chosen = read_set(pieces, grid, 3 if grid.is_solid else len(sides) + 1, flip, rotate)
    if not (kinds := chosen.kinds):
        raise InputError("a strip takes any number of each piece, but every count is 0")
    if bounded := [kind.describe() for kind in kinds if kind.low or kind.high < UNLIMITED]:
        raise InputError(
            f"a strip takes any number of each piece, but the count of {', '.join(bounded[:12])} is bounded: "
            f"write {bounded[0]}:any"
        )
    layers, rows = (1, *sides)[-2:]
    moves: list[list[list[int]]] = [[] for _ in range(grid.phases * layers * rows)]
    entries = 0
    for form in (form for kind in kinds for form in dict.fromkeys(kind.forms)):  # colours may repeat one
        for cells in _placements(form, grid, layers, rows):
            entries += len(cells) + (cells[-1] - cells[0]) // 64
            within_limit(cells[-1] - cells[0], MAX_REACH, "cells of a strip between the ends of a piece")
            within_limit(entries, MAX_ENTRIES, "cells in the placements of one column")
            moves[cells[0]].append([cell - cells[0] for cell in cells])
    graph = partial(ProfileGraph, layers * rows, moves, _symmetries(moves, layers, rows))
    names = " ".join(kind.describe() for kind in kinds[:12]) + " ..." * (len(kinds) > 12)
    counts = {kind.piece: ANY for kind in kinds}
    remake = partial(strip, sides, counts, flip=chosen.flip, rotate=bool(rotate), lattice=grid.name)
    return StripSequence(graph, f"{names} on {'x'.join(map(str, sides))}xn", remake)


strip.__module__ = "fastpoly"  # where a pickle finds it


def _sides(section: object) -> list[int]:
    sides = list(section) if isinstance(section, tuple | list) else [section]
    if len(sides) not in (1, 2):
        raise InputError(f"the section must be rows or (layers, rows), not {show(section)}")
    return [whole(side, "a side of the section", 1) for side in sides]


def _placements(form: Form, lattice: Lattice, layers: int, rows: int) -> Iterator[list[int]]:
    """Those that start in the first `phases` columns, as the rising numbers of their cells."""
    cells = cells_of(form, (0, 0, 0))
    depth, height, _ = map(max, zip(*cells, strict=True))
    left = min(col for _, _, col in cells)
    for shift in product(range(layers - depth), range(rows - height), range(-left, lattice.phases - left)):
        if lattice.allows(shift):
            front, down, right = shift
            yield sorted(((x + right) * layers + z + front) * rows + y + down for z, y, x in cells)


def _symmetries(moves: list[list[list[int]]], layers: int, rows: int) -> list[list[int]]:
    """The reflections and turns of the section that keep the placements, but for the identity."""
    height = layers * rows

    def placed(image: Sequence[int]) -> list[list[int]]:
        return sorted(
            sorted((place + step) // height * height + image[(place + step) % height] for step in steps)
            for place, listed in enumerate(moves)
            for steps in listed
        )

    images = {
        tuple(y * rows + z if swap else z * rows + y for z in range(layers)[::a] for y in range(rows)[::b])
        for a, b, swap in product((1, -1), (1, -1), {False, layers == rows})
    }
    identity, *others = sorted(images)
    own = placed(identity)
    return [list(image) for image in others if placed(image) == own]
