"""The marks of pictures, and pictures on one line, as programs write pieces. sketches.py reads all others."""

from collections.abc import Collection
from typing import TypeGuard

from fastpoly import _text
from fastpoly.shapes import geometry
from fastpoly.shapes.forms import Cell, Form
from fastpoly.shapes.lattice import SQUARE, Lattice

CELL_MARKS = frozenset("#Xx*Oo1█■")
PICTURE_MARKS = CELL_MARKS | frozenset(".0/ \t\r\n")
HOLLOW = "□☐▢◻◽▫⬜○◯⚪░⬡"  # gaps beside another mark, and cells where there is none
DARK = "⬛⚫◼◾▪"  # gaps beside a mark in colour
GAPS = ". 0-_"
TRIANGLES = str.maketrans("▲△▼▽", "^^vv")
SYNONYMS = TRIANGLES | str.maketrans("⬢●", "##")  # off the square grid
_LONGEST_CLEAN = 1000


def is_clean(text: object, is_board: bool = False) -> TypeGuard[str]:
    """Whether it is a flat picture on one line, of # and dots alone. In a board, many dots may be its cells."""
    if not isinstance(text, str) or len(text) > _LONGEST_CLEAN or "#" not in text:
        return False
    return (
        not text.strip("#./")
        and all(text.split("/"))
        and not (is_board and text.count(".") > text.count("#"))
    )


def read_clean(text: str) -> list[Cell]:
    return [(y, x) for y, row in enumerate(text.split("/")) for x, mark in enumerate(row) if mark == "#"]


def is_picture(text: str, lattice: Lattice = SQUARE) -> bool:
    """Whether `text` is meant as a picture, rather than as a name: it is all marks, or it has a frame."""
    if lattice is not SQUARE and set(text.translate(SYNONYMS)) <= PICTURE_MARKS | set(lattice.tiles.marks):
        return True
    marks = set(text) - set(GAPS + HOLLOW + DARK + "/\t\r\n\ufe0f")
    if marks <= PICTURE_MARKS:
        return bool(text.strip(" \t\r\n-_"))
    if len(marks) == 1 and is_cell_mark(mark := min(marks)):
        return not mark.isalpha() or (len(text.strip()) > 1 and "0" not in text)
    return _text.is_framed(text)


def is_cell_mark(mark: str) -> bool:
    """Whether `mark` may stand for #: a letter, or a symbol such as a square or an emoji."""
    if len(mark) != 1 or mark.isascii() or mark in "•\ufffd":
        return len(mark) == 1 and (mark in CELL_MARKS or mark in "@•" or mark.isalpha())
    import unicodedata

    return unicodedata.category(mark) in ("So", "Sm", "Lu", "Ll", "Lo") and not "\u2500" <= mark <= "\u257f"


def gaps_among(used: set[str]) -> set[str]:
    """The marks that stand for no cell, in a picture that has those in `used`."""
    gaps = set(GAPS)
    for fainter in HOLLOW, DARK:
        gaps |= set(fainter) if used - gaps - set(fainter) else set()
    return gaps


def draw(form: Form, lattice: Lattice = SQUARE) -> str:
    """A picture on one line that reads back, unless a whole layer is empty."""
    cells = set(geometry.coordinates(form, 3))
    layers, rows, cols = geometry.extents(form)
    tiles = lattice.tiles
    spaced = could_be_staggered(cells, lattice)

    def line(layer: int, row: int) -> str:
        marks = (tiles.marks[tiles.phase(row, x)] if (layer, row, x) in cells else "." for x in range(cols))
        return " " * row + " ".join(marks) if spaced else "".join(marks)

    return "//".join("/".join(line(layer, row) for row in range(rows)) for layer in range(layers))


def could_be_staggered(spots: Collection[Cell], lattice: Lattice) -> bool:
    """Whether marks without spaces would be other cells if the gaps between them were half as wide."""
    diagonals = {row + column for _, row, column in spots} if lattice.tiles.steps[1][0] else set()
    return len(diagonals) > 1 and len({diagonal % 2 for diagonal in diagonals}) == 1
