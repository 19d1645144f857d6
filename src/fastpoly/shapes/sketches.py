"""Reading pictures on any lattice, with colours and optional cells, as docs/lattices.md describes them.

A mark's layer and row are those of its cell. The cell's column depends on how the rows are spaced.
"""

import ast
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import groupby, pairwise
from typing import NamedTuple

from fastpoly import _text
from fastpoly._checks import show, within_limit
from fastpoly._log import warn
from fastpoly.errors import InputError
from fastpoly.render import COLOR_MARKS, OPTIONAL
from fastpoly.shapes import geometry, pictures, slashes
from fastpoly.shapes.forms import MAX_CELLS, Cell, Form
from fastpoly.shapes.lattice import SQUARE, Lattice
from fastpoly.shapes.rows import (
    HOLLOW,
    TO_FILL,
    as_drawn,
    gaps_among,
    is_cell_mark,
    is_label,
    remark_parts,
    remark_title,
)

_MAX_CHARACTERS = 16 * MAX_CELLS
_LONGEST_TITLE = 1000
_GAPS = ".0-_"
_TRIANGLES = str.maketrans("▲△▼▽", "^^vv")
_SYNONYMS = _TRIANGLES | str.maketrans("⬢●", "##")
_CAPTION = re.compile(r"^ *layer ?\d+:? *$", re.IGNORECASE | re.MULTILINE)
_TITLE = re.compile(r"\b([A-Z])(?!(?i:\1))[a-z]{2,}\b")  # a word such as Level, above a position
_LEGEND = re.compile(f"([{COLOR_MARKS}]) *= *(.+)")


class Sketch(NamedTuple):
    cells: list[Cell]
    colors: dict[Cell, object]
    optional: list[Cell]


class _Ink(NamedTuple):
    """A mark other than a space."""

    layer: int
    row: int
    column: int
    mark: str
    line: int

    @property
    def where(self) -> str:
        return f"line {self.line}, column {self.column + 1}"


def is_sketch(text: str, lattice: Lattice) -> bool:
    """Whether it holds only marks that a picture on the lattice may have."""
    usual = pictures.PICTURE_MARKS | set(lattice.tiles.marks)
    return set(text.translate(_SYNONYMS)) <= usual or pictures.is_picture(text)


def read_sketch(text: str | bytes, lattice: Lattice) -> Sketch:
    """The cells of a picture of a shape or a board."""
    text, legend = _without_legend(_text.decode(text))
    special = {OPTIONAL, *legend, *map(str.upper, legend)}
    marks = pictures.read_marks(text, special) if lattice is SQUARE else _read_marks(text, lattice, special)
    if set(marks.values()) == {OPTIONAL}:
        warn(f"every cell is drawn as {OPTIONAL}, which makes it optional: a plain cell is #")
    colors = {cell: legend[mark.lower()] for cell, mark in marks.items() if mark.lower() in legend}
    optional = [cell for cell, mark in marks.items() if mark in special and mark not in legend]
    return Sketch(list(marks), colors, optional)


def read_position(text: str | bytes, lattice: Lattice) -> dict[Cell, str]:
    """Each cell of a position: the label of a piece that is placed, or one of `TO_FILL`.

    A dash is no cell. Where there is a ^, it and v are triangles to fill, which fix the way that all point.
    """
    text, legend = _without_legend(_text.decode(text))
    if legend:
        raise InputError(
            "in a position a letter is a placed piece, and cannot be a colour too: "
            "draw those cells as dots, remove the legend, and give colors="
        )
    if lattice is SQUARE:
        return pictures.read_position(text)
    if slashes.is_outlined(text, lattice):
        return slashes.read(text, lattice)
    if _is_boxed(text, lattice):
        return _in_layers(pictures.read_position(text))
    inks = _inks(
        text.translate(_TRIANGLES), lambda line: not _TITLE.search(line) or "." in line[:-1], is_position=True
    )
    own = lattice.tiles.marks
    is_oriented = lattice.phases > 1 and any(ink.mark == own[0] for ink in inks)
    phases = {mark: phase for phase, mark in enumerate(own)} if is_oriented else {}
    for ink in inks:
        if not (is_label(ink.mark) or ink.mark in (*TO_FILL, "-") or ink.mark in phases):
            raise InputError(
                f"{ink.where}: cannot read {show(ink.mark)}; in a position a letter or a digit is a placed piece, "
                "a dot is a cell to fill, and a space or a dash is no cell"
            )
    if is_oriented and any(ink.mark == "." for ink in inks):
        warn("a dot is read as a cell to fill, like ^ and v: in a position, write no cell as -")
    marks = _marks(inks, lattice, "-", phases)
    if not marks:
        raise InputError("the position is empty: it has no cell")
    return {cell: "." if mark in phases or mark in HOLLOW else mark for cell, mark in marks.items()}


def draw(form: Form, lattice: Lattice) -> str:
    """A picture on one line that `read_sketch` reads back."""
    cells = set(geometry.coordinates(form, 3))
    layers, rows, cols = geometry.extents(form)
    tiles = lattice.tiles
    spaced = _could_be_staggered(cells, lattice)

    def line(layer: int, row: int) -> str:
        marks = (tiles.marks[tiles.phase(row, x)] if (layer, row, x) in cells else "." for x in range(cols))
        return " " * row + " ".join(marks) if spaced else "".join(marks)

    return "//".join("/".join(line(layer, row) for row in range(rows)) for layer in range(layers))


def _read_marks(text: str, lattice: Lattice, special: set[str]) -> dict[Cell, str]:
    """As `pictures.read_marks` does for the square grid."""
    if slashes.is_outlined(text, lattice):
        drawn = slashes.read(text, lattice).items()
        return {cell: mark if (mark := as_drawn(label)) in special else "#" for cell, label in drawn}
    if _is_boxed(text, lattice):
        return _in_layers(pictures.read_marks(text, special))
    own = lattice.tiles.marks
    known = pictures.CELL_MARKS | special | {*own, *own.upper(), *_GAPS}

    def could_be_row(line: str) -> bool:
        return 2 * sum(map(known.__contains__, line)) >= len(line.replace(" ", "")) or pictures.is_picture(
            line
        )

    inks = _inks(text.translate(_SYNONYMS), could_be_row, is_position=False)
    used = {ink.mark for ink in inks}
    gaps = _GAPS + "".join(used & gaps_among(used - special))
    plain_marks = {mark for mark in used - known - set(gaps) if is_cell_mark(mark)} | pictures.CELL_MARKS
    plain: _Ink | None = None
    for ink in inks:
        if ink.mark not in known and ink.mark not in plain_marks and ink.mark not in gaps:
            raise InputError(
                f"{ink.where}: cannot read {show(ink.mark)}; draw a cell as {' or '.join(own)} and a gap as ."
            )
        if ink.mark in plain_marks or ink.mark == "0":
            plain = plain or ink
            if ink.mark.upper() != plain.mark.upper() and {ink.mark, plain.mark} != {"0", "1"}:
                raise InputError(
                    f"{ink.where}: the picture is ambiguous, with {show(ink.mark)} here and {show(plain.mark)} at "
                    f"{plain.where}; use one mark for the cells, and . for the gaps"
                )
    phases = {mark: phase for phase, sign in enumerate(own) for mark in (sign, sign.upper())}
    marks = _marks(inks, lattice, gaps, phases)
    if not marks:
        raise InputError(f"the picture has no cell: draw each as {' or '.join(own)}, since a dot is a gap")
    remark_parts({ink.column for ink in inks}, 2)
    return marks


def _is_boxed(text: str, lattice: Lattice) -> bool:
    """Pieces of balls are drawn as those of cubes are."""
    return lattice.is_solid and _text.frame(_text.lines(text)) is not None


def _in_layers(marks: dict[Cell, str]) -> dict[Cell, str]:
    return {(0, *cell)[-3:]: mark for cell, mark in marks.items()}


def _without_legend(text: str) -> tuple[str, dict[str, object]]:
    """Lines such as `a = red` give the colour that a letter stands for."""
    within_limit(len(text), _MAX_CHARACTERS, "characters in a picture")
    if "=" not in text:
        return text, {}
    legend: dict[str, object] = {}
    lines = text.splitlines()
    for index, line in enumerate(lines):
        if entry := _LEGEND.fullmatch(line.strip()):
            letter, color = entry.groups()
            if letter in legend:
                raise InputError(f"line {index + 1}: the letter {letter} is given a colour twice")
            legend[letter], lines[index] = color, ""
            with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
                legend[letter] = ast.literal_eval(color)
    return "\n".join(lines), legend


def _inks(text: str, could_be_row: Callable[[str], bool], is_position: bool) -> list[_Ink]:
    within_limit(len(text), _MAX_CHARACTERS, "characters in a picture")
    within_limit(_text.count_rows(text), 2 * MAX_CELLS, "rows in a picture")
    marks = len(text) - sum(map(text.count, ' \t\r\n/,;"'))
    within_limit(marks, 2 * MAX_CELLS + _LONGEST_TITLE, "marks in a picture")
    text = _text.as_typed(text)
    if "/" in text:
        is_padded = not any(" " in row.strip() for row in text.split("/"))  # else the spaces stagger the rows
        text = re.sub(r"/(?=\r?\n)", "", text.replace(" / ", "/") if is_padded else text).replace("/", "\n")
    whole = [(number, _CAPTION.sub("", line)) for number, line in _text.lines(text)]
    lines = _text.without_title(whole, could_be_row)
    if is_position:
        remark_title(whole, lines)
    if (table := _text.table(lines)) is not None:
        lines = _joined(table, "-" if is_position else ".")
    layers = (rows for filled, rows in groupby(lines, lambda line: bool(line[1])) if filled)
    return [
        _Ink(layer, row, column, mark, number)
        for layer, rows in enumerate(layers)
        for row, (number, line) in enumerate(rows)
        for column, mark in enumerate(line)
        if mark != " "
    ]


def _joined(table: list[_text.Row], gap: str) -> list[_text.Line]:
    """A spreadsheet's rows. Its empty fields are gaps, unless they stand between all others as spaces do."""
    for number, fields in table:
        if long := [field for field in fields if len(field) > 1]:
            raise InputError(f"line {number}: a cell holds one mark, not {show(long[0])}")
    empty = gap if any(all(pair) for _, fields in table for pair in pairwise(fields)) else " "
    return [(number, "".join(field or empty for field in fields).rstrip()) for number, fields in table]


def _marks(inks: list[_Ink], lattice: Lattice, gaps: str, phases: dict[str, int]) -> dict[Cell, str]:
    """The mark of each cell. `phases` has the marks that tell a cell's phase."""
    if not inks:
        return {}
    cols = _columns(inks, lattice, gaps, phases if lattice.phases > 1 else {})
    marks = {
        (ink.layer, ink.row, col): ink.mark
        for ink, col in zip(inks, cols, strict=True)
        if ink.mark not in gaps
    }
    within_limit(len(marks), MAX_CELLS, "cells")
    if lattice.is_solid:
        placed = _from_the_base(marks) if len(marks) == len(inks) else list(marks)
        return dict(zip(placed, marks.values(), strict=True))
    return {cell[0 if inks[-1].layer else 1 :]: mark for cell, mark in marks.items()}


def _columns(inks: list[_Ink], lattice: Lattice, gaps: str, phases: dict[str, int]) -> list[int]:
    """The column of each mark's cell, by the first way of spacing the rows that fits them all."""
    (lean, _), (stagger, _), (pitch, _) = lattice.tiles.steps
    spaced = [_at_pitch(inks, shift, stagger, 2) for shift in dict.fromkeys([0, lean])]
    packed = _at_pitch(inks, 0, 0, 1)
    assert packed is not None
    if stagger and spaced[0] is None:
        _check_packed(inks, lattice, gaps)
    oriented = [index for index, ink in enumerate(inks) if ink.mark in phases]
    for cols in filter(None, [packed, *spaced] if oriented and pitch == 1 else [*spaced, packed]):
        shifts = {(phases[inks[i].mark] - inks[i].row - cols[i]) % lattice.phases for i in oriented}
        if len(shifts) <= 1:
            shift = min(shifts, default=0)
            return [col + shift for col in cols]
    first, odd = next(
        (inks[i], inks[j])
        for i, j in pairwise(oriented)
        if (
            phases[inks[i].mark]
            - phases[inks[j].mark]
            - lattice.phase(inks[i][1:3])
            + lattice.phase(inks[j][1:3])
        )
        % lattice.phases
    )
    raise InputError(
        f"{odd.where}: {show(odd.mark)} points the wrong way for the {show(first.mark)} at {first.where}; "
        "the marks alternate along each row and each column"
    )


def _at_pitch(inks: list[_Ink], lean: int, stagger: int, pitch: int) -> list[int] | None:
    """Columns from 0, if cells are `pitch` apart, and shift by `lean` in each layer and `stagger` in each row."""
    xs = [ink.column - lean * ink.layer - stagger * ink.row for ink in inks]
    left = min(xs)
    return None if any((x - left) % pitch for x in xs) else [(x - left) // pitch for x in xs]


def _check_packed(inks: list[_Ink], lattice: Lattice, gaps: str) -> None:
    """Rows that are not staggered must give the coordinates as they are: with no spaces, and beyond doubt."""
    left = min(ink.column for ink in inks)
    spots = {ink[:3] for ink in inks}
    if any(ink.column > left and (ink.layer, ink.row, ink.column - 1) not in spots for ink in inks):
        odd = next(ink for ink in inks if (ink.column + ink.row - inks[0].column) % 2)
        raise InputError(
            f"{odd.where}: {lattice.name} cells are drawn a space apart, and each row starts an odd number of "
            "spaces from the one above, as in '# # #/ # #'"
        )
    if _could_be_staggered([ink[:3] for ink in inks if ink.mark not in gaps], lattice):
        raise InputError(
            "the picture is ambiguous, since its gaps could be cells or half cells: "
            "put a space between the marks and stagger the rows, as in '# . #/ # #'"
        )


def _could_be_staggered(spots: Collection[Cell], lattice: Lattice) -> bool:
    """Whether marks without spaces would be other cells if the gaps between them were half as wide."""
    diagonals = {row + column for _, row, column in spots}
    return bool(lattice.tiles.steps[1][0]) and len(diagonals) > 1 and len({d % 2 for d in diagonals}) == 1


def _from_the_base(cells: Collection[Cell]) -> list[Cell]:
    """Full layers that each lose a row and a column are a pile, drawn from its base up: centre them."""
    layers = [list(layer) for _, layer in groupby(cells, lambda cell: cell[0])]
    _, rows, cols = (last - first + 1 for first, last in zip(layers[0][0], layers[0][-1], strict=True))
    if len(layers) == 1 or any(len(layer) != (rows - z) * (cols - z) for z, layer in enumerate(layers)):
        return list(cells)
    pile = [(z, y, x) for z in range(len(layers)) for y in range(z, rows) for x in range(z, cols)]
    centred: list[Cell] = [(z, y + z, x + z - layer[0][2]) for layer in layers for z, y, x in layer]
    return centred if centred == pile else list(cells)
