"""Exact-cover problems as plain lists, built without fastpoly so that every solver gets the same input."""

from itertools import permutations, product
from random import Random
from typing import NamedTuple


class Cover(NamedTuple):
    options: list
    primary: list
    secondary: list
    colored: bool = False  # tuples in options are then (item, colour)
    copies: int = 1  # of each piece of a tiling; the pieces are its integer items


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


SOMA = ["##/#.", "###/#..", "###/.#.", ".##/##.", "##/#.|.#/..", "##/#.|../#.", "##/#.|#./.."]
TETROMINOES = ["####", "##/##", "###/.#.", "###/#..", ".##/##."]
SQUARE_WITH_HOLE = [(z, y, x) for z, y, x in block(1, 15, 15) if not (6 <= y <= 8 and 5 <= x <= 9)]


def hexominoes():
    """Pictures of the 35, grown cell by cell."""
    shapes = {((0, 0, 0),)}
    for _ in range(5):
        grown = (
            {*shape, (0, y + dy, x + dx)}
            for shape in shapes
            for _, y, x in shape
            for dy, dx in ((0, 1), (1, 0), (0, -1), (-1, 0))
        )
        size = len(next(iter(shapes))) + 1
        shapes = {rotations(cells)[0] for cells in grown if len(cells) == size}
        shapes = {
            min(form for form in rotations(shape) if not any(z for z, _, _ in form)) for shape in shapes
        }
    return [
        "/".join("".join(".#"[(0, y, x) in shape] for x in range(-5, 6)) for y in range(6))
        for shape in sorted(shapes)
    ]


def queens(n):
    options = [[f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c}"] for r in range(n) for c in range(n)]
    diagonals = [f"a{i}" for i in range(2 * n - 1)] + [f"b{i}" for i in range(1 - n, n)]
    return Cover(options, [f"{line}{i}" for line in "rc" for i in range(n)], diagonals)


def langford(n):
    options = [[f"n{k}", f"s{i}", f"s{i + k + 1}"] for k in range(1, n + 1) for i in range(2 * n - k - 1)]
    return Cover(options, [f"n{k}" for k in range(1, n + 1)] + [f"s{i}" for i in range(2 * n)], [])


def dominoes(side):
    cells = range(side * side)
    across = [[cell, cell + 1] for cell in cells if (cell + 1) % side]
    return Cover(across + [[cell, cell + side] for cell in cells[:-side]], list(cells), [])


def singletons(n):
    return Cover([[item] for item in range(n)], list(range(n)), [])


def word_square(n_words, seed=1):
    """Double word squares of side 5 over made-up words. A coloured item is a pair (item, colour)."""
    rng = Random(seed)
    words = set()
    while len(words) < n_words:
        vowel = rng.random() < 0.5
        words.add("".join(rng.choice("aeiou" if (i + vowel) % 2 else "bcdfghklmnprst") for i in range(5)))
    options = []
    for line, word in product(range(5), sorted(words)):
        options.append([f"across{line}", *((f"x{line}{i}", letter) for i, letter in enumerate(word))])
        options.append([f"down{line}", *((f"x{i}{line}", letter) for i, letter in enumerate(word))])
    lines = [f"{way}{line}" for way in ("across", "down") for line in range(5)]
    return Cover(options, lines, [f"x{r}{c}" for r in range(5) for c in range(5)], colored=True)


def count_word_squares(cover):
    """In plain Python: row by row, for as long as every column begins a word."""
    words = [
        "".join(letter for _, letter in option[1:]) for option in cover.options if option[0] == "across0"
    ]
    following = {}
    for word, length in product(words, range(5)):
        following.setdefault(word[:length], set()).add(word[length])

    def count(columns):
        if len(columns[0]) == 5:
            return 1
        rows = [""]
        for column in columns:
            rows = [row + letter for row in rows for letter in following[row] & following[column]]
        return sum(
            count([column + letter for column, letter in zip(columns, row, strict=True)]) for row in rows
        )

    return count([""] * 5)


def sudoku(givens):
    """`givens` maps (row, col) to a digit."""
    options = [
        [f"p{r}{c}", f"r{r}{d}", f"c{c}{d}", f"b{r // 3}{c // 3}{d}"]
        for r, c, d in product(range(9), repeat=3)
        if givens.get((r, c), d) == d
    ]
    return Cover(options, list(dict.fromkeys(item for option in options for item in option)), [])


def shuffled(cover, seed=1):
    """The same problem with its items and options in a random order."""
    rng = Random(seed)
    options = [rng.sample(option, len(option)) for option in rng.sample(cover.options, len(cover.options))]
    return cover._replace(options=options, primary=rng.sample(cover.primary, len(cover.primary)))
