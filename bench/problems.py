"""Exact-cover problems as plain lists, built without fastpoly so that every solver gets the same input."""

from itertools import permutations, product
from typing import NamedTuple


class Cover(NamedTuple):
    options: list
    primary: list
    secondary: list


def cells_of(picture):
    return [
        (z, y, x)
        for z, layer in enumerate(picture.split("|"))
        for y, row in enumerate(layer.split("/"))
        for x, mark in enumerate(row)
        if mark == "#"
    ]


def block(layers, rows, cols):
    return list(product(range(layers), range(rows), range(cols)))


PENTOMINOES = [
    ".##/##./.#.",
    "#####",
    "#./#./#./##",
    "##../.###",
    "##/##/#.",
    "###/.#./.#.",
    "#.#/###",
    "#../#../###",
    "#../##./.##",
    ".#./###/.#.",
    ".#/##/.#/.#",
    "##./.#./.##",
]
CHESSBOARD_WITH_HOLE = [(z, y, x) for z, y, x in block(1, 8, 8) if not (y in (3, 4) and x in (3, 4))]


def rotations(cells):
    """The distinct forms of a solid under the 24 rotations of space."""
    forms = set()
    for axes, signs in product(permutations(range(3)), product((1, -1), repeat=3)):
        swaps = sum(axes[i] > axes[j] for i in range(3) for j in range(i + 1, 3))
        if (-1) ** swaps * signs[0] * signs[1] * signs[2] == 1:
            moved = sorted(tuple(cell[a] * s for a, s in zip(axes, signs, strict=True)) for cell in cells)
            forms.add(tuple(tuple(c - m for c, m in zip(cell, moved[0], strict=True)) for cell in moved))
    return sorted(forms)


def tiling_cover(board, pictures):
    """Each piece once. The items are the cells in reading order, then the pieces."""
    inside = set(board)
    options = []
    for piece, picture in enumerate(pictures):
        for form, (z, y, x) in product(rotations(cells_of(picture)), board):
            placed = [(z + dz, y + dy, x + dx) for dz, dy, dx in form]
            if inside.issuperset(placed):
                options.append([*placed, piece])
    return Cover(options, [*board, *range(len(pictures))], [])
