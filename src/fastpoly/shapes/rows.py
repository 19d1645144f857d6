"""From the rows of a picture to its cells. A mark's column depends on the lattice, and on how rows are spaced."""

from collections.abc import Collection, Sequence, Set
from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple

from fastpoly._checks import show, within_limit
from fastpoly._text import Row, ambiguous
from fastpoly._text.tokens import Style, Tokens, layers
from fastpoly.errors import InputError
from fastpoly.shapes.forms import MAX_CELLS, Cell
from fastpoly.shapes.lattice import SQUARE, Lattice
from fastpoly.shapes.pictures import could_be_staggered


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


def marks_of(
    tokens: Tokens, lattice: Lattice, gaps: Set[str], phases: dict[str, int], is_position: bool
) -> dict[Cell, str]:
    """The mark of each cell. `phases` has the marks that tell a cell's phase."""
    rows, is_typed = tokens.rows, tokens.style is Style.CHARACTERS
    within_limit(sum(len(marks) - sum(map(marks.count, gaps)) for _, marks in rows), MAX_CELLS, "cells")
    if lattice is not SQUARE and (is_typed or tokens.style is Style.FIELDS):
        if is_typed and not is_position:
            _check_parts(rows, 2, is_position)
        return _on_lattice(rows, lattice, gaps, phases if lattice.phases > 1 else {})
    if is_typed:
        rows = _without_spacing(rows)
        _check_parts(rows, 1, is_position)
    parts = layers(rows)
    return {
        (z, y, x) if parts[1:] or lattice.is_solid else (y, x): mark
        for z, layer in enumerate(parts)
        for y, (_, marks) in enumerate(layer)
        for x, mark in enumerate(marks)
        if mark not in gaps
    }


def _without_spacing(rows: list[Row]) -> list[Row]:
    """`rows` less the spaces between all columns: one, or two where it is not spaces that mark the gaps."""
    texts = {str(marks) for _, marks in rows}
    if not any(text[1::2].strip() for text in texts):
        rows = [(line, marks[::2]) for line, marks in rows]
    elif not any((text[1::3] + text[2::3]).strip() for text in texts) and {".", "0"} & set().union(*texts):
        rows = [(line, marks[::3]) for line, marks in rows]
    spaced = next((line for line, marks in rows if " " in marks), None)
    if spaced is not None and not all(map(str.isascii, texts)):
        from unicodedata import east_asian_width

        if "W" in map(east_asian_width, set().union(*texts)):
            raise InputError(
                f"line {spaced} is ambiguous, with marks wider than a space: draw the gaps as ⬜"
            )
    return rows


def _check_parts(rows: Sequence[Row], spaces: int, is_position: bool) -> None:
    """Refuse a picture that so many columns of spaces cut in two. In a position one may, unless the parts are alike."""
    texts = {str(marks) for _, marks in rows if marks}
    shadow = "".join("#" if "".join(column).strip() else " " for column in zip_longest(*texts, fillvalue=" "))
    gap = " " * (spaces + (is_position and not (rows[1:] and len(set(shadow.split())) == 1)))
    if gap in shadow.strip() and (number := next((n for n, marks in rows if gap in str(marks).strip()), 0)):
        remedy = f"draw a gap as {'.~'[is_position]}, give pieces one by one, or head layers like 'layer 1'"
        raise ambiguous(number, "one flat picture with a gap, or separate pieces or layers", remedy)


def _on_lattice(rows: list[Row], lattice: Lattice, gaps: Set[str], phases: dict[str, int]) -> dict[Cell, str]:
    inks = [
        _Ink(layer, row, column, mark, number)
        for layer, part in enumerate(layers(rows))
        for row, (number, marks) in enumerate(part)
        for column, mark in enumerate(marks)
        if mark != " "
    ]
    if not inks:
        return {}
    cols = _columns(inks, lattice, gaps, phases)
    drawn = zip(inks, cols, strict=True)
    marks = {(ink.layer, ink.row, col): ink.mark for ink, col in drawn if ink.mark not in gaps}
    if lattice.is_solid:
        placed = _from_the_base(marks) if len(marks) == len(inks) else list(marks)
        return dict(zip(placed, marks.values(), strict=True))
    return {cell[0 if inks[-1].layer else 1 :]: mark for cell, mark in marks.items()}


def _columns(inks: list[_Ink], lattice: Lattice, gaps: Set[str], phases: dict[str, int]) -> list[int]:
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
    turns = {inks[i]: (phases[inks[i].mark] - lattice.phase(inks[i][1:3])) % lattice.phases for i in oriented}
    first, odd = next((one, other) for one, other in pairwise(turns) if turns[one] != turns[other])
    raise InputError(
        f"{odd.where}: {show(odd.mark)} points the wrong way for the {show(first.mark)} at {first.where}; "
        "the marks alternate along each row and each column"
    )


def _at_pitch(inks: list[_Ink], lean: int, stagger: int, pitch: int) -> list[int] | None:
    """Columns from 0, if cells are `pitch` apart, and shift by `lean` in each layer and `stagger` in each row."""
    xs = [ink.column - lean * ink.layer - stagger * ink.row for ink in inks]
    left = min(xs)
    return None if any((x - left) % pitch for x in xs) else [(x - left) // pitch for x in xs]


def _check_packed(inks: list[_Ink], lattice: Lattice, gaps: Set[str]) -> None:
    """Rows that are not staggered must give the coordinates as they are: with no spaces, and beyond doubt."""
    left = min(ink.column for ink in inks)
    spots = {ink[:3] for ink in inks}
    if any(ink.column > left and (ink.layer, ink.row, ink.column - 1) not in spots for ink in inks):
        odd = next(ink for ink in inks if (ink.column + ink.row - inks[0].column) % 2)
        raise InputError(
            f"{odd.where}: {lattice.name} cells are drawn a space apart, and each row starts an odd number of "
            "spaces from the one above, as in '# # #/ # #'"
        )
    if could_be_staggered([ink[:3] for ink in inks if ink.mark not in gaps], lattice):
        raise InputError(
            "the picture is ambiguous, since its gaps could be cells or half cells: "
            "put a space between the marks and stagger the rows, as in '# . #/ # #'"
        )


def _from_the_base(cells: Collection[Cell]) -> list[Cell]:
    """Full layers that each lose a row and a column are a pile, drawn from its base up: centre them."""
    layers = [list(layer) for _, layer in groupby(cells, lambda cell: cell[0])]
    _, rows, cols = (last - first + 1 for first, last in zip(layers[0][0], layers[0][-1], strict=True))
    if len(layers) == 1 or any(len(layer) != (rows - z) * (cols - z) for z, layer in enumerate(layers)):
        return list(cells)
    pile = [(z, y, x) for z in range(len(layers)) for y in range(z, rows) for x in range(z, cols)]
    centred: list[Cell] = [(z, y + z, x + z - layer[0][2]) for layer in layers for z, y, x in layer]
    return centred if centred == pile else list(cells)
