"""The usual boards that are not boxes."""

from collections.abc import Iterable

from fastpoly._checks import whole, within_limit
from fastpoly.errors import InputError
from fastpoly.shapes.board import Board
from fastpoly.shapes.forms import MAX_CELLS, Cell
from fastpoly.shapes.lattice import HEX, SQUARE, TRIANGLE, lattice_named


def hexagon(side: int, lattice: str = "hex") -> Board:
    """A regular hexagon.

    Parameters
    ----------
    side : int
        The cells along each edge.
    lattice : {"hex", "triangle"}, default "hex"
        What it is made of.

    Returns
    -------
    Board
        It has 3 * side * (side - 1) + 1 hexagons, or 6 * side**2 triangles.

    Raises
    ------
    InputError
        If `side` is not a whole number from 1, or the lattice is another.

    Examples
    --------
    >>> print(hexagon(2))
     # #
    # # #
     # #
    """
    n, kind = whole(side, "the side", 1), lattice_named(lattice)
    if kind is HEX:
        cells = ((y, x) for y in range(2 * n - 1) for x in range(2 * n - 1) if n - 1 <= y + x <= 3 * n - 3)
        return _board(cells, 3 * n * (n - 1) + 1, lattice)
    if kind is TRIANGLE:
        middle = 2 * n - n % 2  # so that the first cell points up
        cells = ((y, middle + x) for y in range(2 * n) for x in _around(n + min(y, 2 * n - 1 - y)))
        return _board(cells, 6 * n * n, lattice)
    raise InputError(f"a hexagon is made on the hex or the triangle lattice, not the {kind.name} one")


def triangle(side: int, lattice: str = "triangle") -> Board:
    """A triangle.

    Parameters
    ----------
    side : int
        The cells along each edge.
    lattice : {"triangle", "hex", "square"}, default "triangle"
        What it is made of.

    Returns
    -------
    Board
        Of triangles it points up. Of hexagons or squares it is the cells with row + col < side.

    Raises
    ------
    InputError
        If `side` is not a whole number from 1, or the lattice is another.

    Examples
    --------
    >>> print(triangle(2))
     ^
    ^v^
    """
    n, kind = whole(side, "the side", 1), lattice_named(lattice)
    if kind is TRIANGLE:
        return _board(((y, n - n % 2 + x) for y in range(n) for x in _around(y)), n * n, lattice)
    if kind in (HEX, SQUARE):
        return _board(((y, x) for y in range(n) for x in range(n - y)), n * (n + 1) // 2, lattice)
    raise InputError(f"a triangle is made on the triangle, hex or square lattice, not the {kind.name} one")


def pyramid(side: int) -> Board:
    """A square pyramid of balls.

    Parameters
    ----------
    side : int
        The cells along each edge.

    Returns
    -------
    Board
        Its apex is (0, 0, 0), and each layer is a larger square.

    Raises
    ------
    InputError
        If `side` is not a whole number from 1.

    Examples
    --------
    >>> len(pyramid(5))
    55
    """
    n = whole(side, "the side", 1)
    cells = ((z, y, x) for z in range(n) for y in range(z + 1) for x in range(z + 1))
    return _board(cells, n * (n + 1) * (2 * n + 1) // 6, "ball")


def tetrahedron(side: int) -> Board:
    """A tetrahedron of balls.

    Parameters
    ----------
    side : int
        The cells along each edge.

    Returns
    -------
    Board
        Its first and last layers are opposite edges.

    Raises
    ------
    InputError
        If `side` is not a whole number from 1.

    Examples
    --------
    >>> len(tetrahedron(4))
    20
    """
    n = whole(side, "the side", 1)
    cells = ((z, y, x) for z in range(n) for y in range(z + 1) for x in range(z, n))
    return _board(cells, n * (n + 1) * (n + 2) // 6, "ball")


def _around(reach: int) -> range:
    return range(-reach, reach + 1)


def _board(cells: Iterable[Cell], size: int, lattice: str) -> Board:
    within_limit(size, MAX_CELLS, "cells in a board")
    return Board(cells, lattice)
