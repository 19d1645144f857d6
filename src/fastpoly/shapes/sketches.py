"""Reading pictures of shapes, boards and positions on any lattice, as docs/formats.md describes them."""

import ast
import re
from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from itertools import pairwise
from typing import TypeAlias

from fastpoly import _text
from fastpoly._checks import show, within_limit
from fastpoly._text import Row, ambiguous
from fastpoly._text.tokens import Alphabet, Style, Tokens, tokenize
from fastpoly.errors import InputError
from fastpoly.render import COLOR_MARKS, OPTIONAL
from fastpoly.shapes import pictures, slashes
from fastpoly.shapes.connectivity import connected_groups, could_be_cells, is_connected
from fastpoly.shapes.forms import MAX_CELLS, MAX_EXTENT, Cell
from fastpoly.shapes.lattice import SQUARE, Lattice
from fastpoly.shapes.pictures import CELL_MARKS, DARK, GAPS, HOLLOW, is_cell_mark
from fastpoly.shapes.rows import marks_of

TO_FILL = (".", OPTIONAL)  # in a position
_MAX_CHARACTERS = 16 * MAX_CELLS
_LONGEST_TITLE = 1000
_LAYER_END = r"\n[ \r]*\n|\r *\r|/ */|[lL]ayer|[+─]"
_LEGEND = re.compile(f"([{COLOR_MARKS}]) *= *(.+)")
_NO_CELL = "the picture is empty: a dot is no cell here, so draw each cell as #, like ###/#.#"

Marks: TypeAlias = dict[Cell, str]


def read_sketch(
    text: str | bytes, lattice: Lattice, what: str
) -> tuple[list[Cell], dict[Cell, object], list[Cell]]:
    """The cells of a "shape", a "board" or another set of cells, their colours, and the optional ones."""
    text, legend = _without_legend(_checked(text, GAPS + HOLLOW + DARK))
    special = {OPTIONAL, *legend, *map(str.upper, legend)}
    is_outlined = slashes.is_outlined(text, lattice)
    marks = slashes.read(text, lattice)[0] if is_outlined else _read_marks(text, lattice, special, what)
    marked = {cell: mark for cell, mark in marks.items() if mark in special}
    colors = {cell: legend[mark.lower()] for cell, mark in marked.items() if mark != OPTIONAL}
    return list(marks), colors, [cell for cell, mark in marked.items() if mark not in legend]


def read_position(
    text: str | bytes, lattice: Lattice, has_single: Callable[[], bool] = lambda: True
) -> Marks:
    """Each cell of a position: one of `TO_FILL`, or a label. `has_single` tells if a piece may be of one cell."""
    gaps = " ~" if lattice is SQUARE else " ~-"
    text, legend = _without_legend(_checked(text, gaps))
    if legend:
        raise InputError(
            "in a position a letter is a placed piece, and cannot be a colour too: "
            "draw those cells as dots, remove the legend, and give colors="
        )
    if slashes.is_outlined(text, lattice):
        return _told_apart(*slashes.read(text, lattice))
    own = lattice.tiles.marks if lattice.phases > 1 else ""
    known, blanks = {*TO_FILL, *gaps, *own}, {".", "0", *HOLLOW}

    def is_known(mark: str) -> bool:
        is_symbol = not mark.isascii() and mark not in CELL_MARKS and is_cell_mark(mark)
        return is_symbol or mark in known or mark.isdigit() or (len(mark) == 1 and mark.isalpha())

    alphabet = _alphabet(is_known, f".0{HOLLOW}", lattice)._replace(lone_labels=has_single)
    text = text.translate(pictures.TRIANGLES) if own else text
    tokens = tokenize(text, alphabet._replace(empty_is_cell=lattice is SQUARE))
    if tokens.style is Style.DRAWING:
        return _told_apart(*_outlined(tokens, lattice))
    is_marked = lattice is not SQUARE or any(not blanks.isdisjoint(marks) for _, marks in tokens.rows)
    tokens = _filled(tokens, lattice, "~" if is_marked else ".")
    uses = dict(_first_uses(tokens.rows))
    for mark, where in uses.items():
        if not is_known(mark) and not (mark.isalnum() and tokens.style in (Style.RULED, Style.LIST)):
            raise InputError(
                f"{where}: cannot read {show(mark)}; in a position a letter or a digit is a placed piece, "
                "a dot is a cell to fill, and a space or ~ is no cell"
            )
    if own and "^" not in uses and [mark for mark in uses if mark.islower()] == ["v"]:
        raise InputError(f"{uses['v']}: v is ambiguous, being a label or a cell to fill: write V, or a dot")
    phases = {mark: phase for phase, mark in enumerate(own) if own[0] in uses}
    to_fill = [mark for mark in uses if mark in phases or mark in HOLLOW]
    if to_fill and "." in uses:
        raise InputError(
            f"{uses['.']}: beside {show(to_fill[0])} a dot is ambiguous, being either a cell to fill or no cell: "
            f"write no cell as {gaps[-1]}, and every cell to fill alike"
        )
    if not (marks := marks_of(tokens, lattice, set(gaps), phases, True)):
        raise InputError("the position is empty: it has no cell")
    return {cell: "." if mark in to_fill else mark for cell, mark in marks.items()}


def as_drawn(label: str) -> str:
    """A label without the number that tells outlined pieces apart."""
    return label.rpartition(" ")[0] or label


def _alphabet(is_cell: Callable[[str], bool], blanks: str, lattice: Lattice) -> Alphabet:
    is_staggered = lattice is not SQUARE
    return Alphabet(is_cell, blanks, is_picture=True, is_staggered=is_staggered, is_piled=lattice.is_solid)


def _read_marks(text: str, lattice: Lattice, special: Set[str], what: str) -> Marks:
    """One mark is for plain cells. The lattice's own, and the `special` ones, may join it."""
    own = lattice.tiles.marks
    phases = {mark: phase for phase, sign in enumerate(own) for mark in (sign, sign.upper()) if own[1:]}
    known = {*GAPS, *CELL_MARKS, *special, *phases}

    def is_known(mark: str) -> bool:  # any letter may be the mark, but then no word is spelt in it
        return _text.as_bit(mark) in known or (is_cell_mark(mark) and not mark.isalpha())

    if re.fullmatch(r"\s*\d+( ?[xX×] ?\d+)+\s*", text):
        raise InputError(
            f"{show(text)} is a size, not a picture: use fastpoly.rect(rows, cols) or fastpoly.box"
        )
    text = text if lattice is SQUARE else text.translate(pictures.SYNONYMS)
    tokens = tokenize(text, _alphabet(is_known, GAPS + HOLLOW + DARK, lattice))
    if tokens.style is Style.DRAWING:
        return _outlined(tokens, lattice)[0]
    if _may_list_cells(tokens, text):
        raise ambiguous(tokens.rows[0][0], "cells or the rows of a mask", "draw the picture, like ##/#.")
    tokens = _filled(tokens, lattice, ".")
    uses = dict(_first_uses(tokens.rows))
    gaps = pictures.gaps_among(set(uses)) & {" ", *uses}
    plain = [mark for mark in uses if mark not in gaps and mark not in special and mark not in phases]
    for mark in [*plain, *"0" * ("0" in uses)] if plain else ():
        if mark != "0" and not is_cell_mark(mark):
            hint = '; for triangles, give lattice="triangle"' * (mark == "^")
            raise InputError(f"{uses[mark]}: cannot read {show(mark)}; draw a cell as # and a gap as .{hint}")
        if mark.upper() != plain[0].upper() and (mark, plain[0]) != ("0", "1"):
            raise InputError(
                f"{uses[mark]}: the picture is ambiguous, with {show(mark)} here and {show(plain[0])} at "
                f"{uses[plain[0]]}; use one mark for the cells, and . for the gaps"
            )
    if not (marks := marks_of(tokens, lattice, gaps, phases, False)):
        raise InputError(_NO_CELL)
    is_printed = tokens.style is Style.RULED or (lattice is not SQUARE and plain in ([], ["#"]))
    if what == "board" and special == {OPTIONAL} and not is_printed:
        _check_holes(tokens, lattice, marks, gaps - {" ", "0"}, "".join(plain[:1]))
    return marks


def _filled(tokens: Tokens, lattice: Lattice, empty: str) -> Tokens:
    """With a mark for each empty field. Off the square grid, those between all others stand for spaces."""
    if tokens.style is Style.CHARACTERS:
        return tokens
    rows = [(number, list(map(_text.as_bit, cells))) for number, cells in tokens.rows]
    if tokens.style is Style.FIELDS:
        if all(len(cells) <= 1 for _, cells in rows):  # whole rows in quotes
            return Tokens(Style.CHARACTERS, [(number, "".join(cells)) for number, cells in rows])
        if lattice is not SQUARE and not any(all(pair) for _, cells in rows for pair in pairwise(cells)):
            empty = " "
    return tokens._replace(rows=[(number, [cell or empty for cell in cells]) for number, cells in rows])


def _may_list_cells(tokens: Tokens, text: str) -> bool:
    if tokens.style is Style.LIST and re.search(r"\(\s*\d+\s*(,\s*\d+\s*){1,2}\)", text):
        return True
    rows = [str(cells).split() if tokens.style is Style.CHARACTERS else cells for _, cells in tokens.rows[:9]]
    are_bits = set(map(len, rows)) in ({2}, {3}) and {"0", "1"} >= set().union(*rows)
    return are_bits and not tokens.size and could_be_cells([tuple(map(int, row)) for row in rows])


def _check_holes(tokens: Tokens, lattice: Lattice, marks: Marks, gaps: Set[str], mark: str) -> None:
    """Other tools draw a board as dots or as pluses, and mark only its holes."""
    if mark != "#" and 2 * list(marks.values()).count(OPTIONAL) > len(marks):
        raise InputError(
            f"the board is ambiguous, since {OPTIONAL} could be a plain cell or an optional one: "
            "draw the cells as #, and give optional= if they may stay empty"
        )
    blanks = sum(sum(map(row.count, gaps)) for _, row in tokens.rows)
    is_cross, are_few = mark in "*xX", blanks >= 2 * len(marks)  # a cross is the usual mark for a hole
    if not mark or not max(len(marks), 2 if is_cross and are_few else 6) < blanks <= MAX_CELLS:
        return
    dots = marks_of(tokens, lattice, {" ", *marks.values()}, {}, False)
    axes = list(zip(zip(*dots, strict=True), zip(*marks, strict=True), strict=True))[-2:]
    rims = sum((min(outer) < min(inner)) + (max(outer) > max(inner)) for outer, inner in axes)
    are_holes = rims == 4 or ((are_few or is_cross) and (rims or not is_connected(marks, lattice.neighbours)))
    if are_holes and ((is_cross and are_few and rims) or is_connected(dots, lattice.neighbours)):
        raise InputError(
            f"the board is ambiguous, since its few {mark} could be its cells or its holes: "
            "draw each cell as 1, and everything else as 0"
        )


def _first_uses(rows: list[Row]) -> Iterator[tuple[str, str]]:
    """Each mark in the order of reading, and where it first stands."""
    seen: set[str] = set()
    for index, (number, marks) in enumerate(rows, 1):
        for mark in sorted(set(marks) - seen, key=marks.index):
            seen.add(mark)
            where = f"row {index}" if rows[0][0] == rows[-1][0] > 0 else f"line {number}"
            yield mark, f"{where}, column {marks.index(mark) + 1}"


def _outlined(drawing: Tokens, lattice: Lattice) -> tuple[Marks, Callable[[Cell], list[Cell]]]:
    """As `slashes.read`, for a drawing in box lines."""

    def joined(cell: Cell) -> list[Cell]:
        edges = {other: (min(other, cell)[-2:], max(other, cell)[-2:]) for other in SQUARE.neighbours(cell)}
        return [other for other, edge in edges.items() if edge not in drawing.outlines]

    return marks_of(_filled(drawing, lattice, " "), lattice, {" "}, {}, False), joined


def _told_apart(marks: Marks, joined: Callable[[Cell], list[Cell]]) -> Marks:
    """With a space and a number after the label of each outlined piece. In layers, the labels already differ."""
    placed = [cell for cell, mark in marks.items() if mark not in TO_FILL]
    groups = connected_groups(placed, joined) if len({cell[:-2] for cell in marks}) == 1 else ()
    for number, group in enumerate(groups):
        marks.update(dict.fromkeys(group, f"{marks[min(group)]} {number}"))
    return marks


def _checked(data: str | bytes, gaps: str) -> str:
    """The text of a picture, unless that is clearly too large or empty: splitting it would take long."""
    text = _text.decode(data)
    within_limit(len(text), _MAX_CHARACTERS, "characters in a picture")
    if len(text) > MAX_CELLS // 8:
        within_limit(rows := _text.count_rows(text), 2 * MAX_CELLS, "rows in a picture")
        if rows > MAX_EXTENT + _LONGEST_TITLE and not re.search(_LAYER_END, text):
            within_limit(rows, MAX_EXTENT, "rows in one layer of a picture")
        if not (inked := set(text).difference(' \t\r\n,;"/', gaps)):
            raise InputError(_NO_CELL)
        marks = [mark for mark in inked if mark == "." or is_cell_mark(mark)][:64]
        counts = [0, *(text.count(mark, _LONGEST_TITLE) for mark in marks)]
        within_limit(max(counts) if "." in gaps or _text.is_framed(text) else sum(counts), MAX_CELLS, "cells")
    return text


def _without_legend(text: str) -> tuple[str, dict[str, object]]:
    """Lines such as `a = red` give the colour that a letter stands for."""
    if "=" not in text:
        return text, {}
    legend: dict[str, object] = {}
    lines = text.splitlines()
    for index, line in enumerate(lines):
        if entry := _LEGEND.fullmatch(line.strip()):
            _text.check_decoded(index + 1, line)
            letter, color = entry.groups()
            if letter in legend:
                raise InputError(f"line {index + 1}: the letter {letter} is given a colour twice")
            legend[letter], lines[index] = color, ""
            with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
                legend[letter] = ast.literal_eval(color)
    return "\n".join(lines), legend
