"""A grid of clues: alone in the plain format, and below a line ROWS COLS in the janko format."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from fastpoly._text import Line, Row, ambiguous, as_typed, count_rows, lines
from fastpoly._text.margins import counts_up
from fastpoly._text.tokens import Alphabet, First, Style, Tokens, tokenize
from fastpoly.errors import InputError
from fastpoly.fillomino.formats.spec import UNKNOWN, Grid, PuzzleSpec, Wall, check_area, edges, read_clue

_MARKS = {**dict.fromkeys(("", ".", "-", "_"), 0), "?": UNKNOWN}
_LETTERS = {letter: int(letter, 16) for letter in "abcdefABCDEF"}
_DECIMAL = re.compile(r"\d{1,6}(\.\d{1,20})?([eE]\+0[0-5])?")  # how NumPy and pandas save whole numbers
_GAP = re.compile(r"\s+")
# With what a spreadsheet or a data frame leaves where a number failed: that is no title, but an error.
_CELL = re.compile(r"(?i)[-._?a-f]|\d+|\d+\.0+(e\+0\d)?|nan|n/?a|null|none|-?inf|#[a-z/0]+[!?]|#n/a")
_ALPHABET = Alphabet(_CELL.fullmatch, ".-_0", empty_is_cell=True, lone_labels=lambda: True)


def read(text: str, first: First = None) -> PuzzleSpec:
    """`first` is "row" for the plain format, "size" for the janko format, and None for either."""
    # Before the time goes into splitting so many. A ruled grid has two lines for each row, and a list two commas.
    check_area(max(count_rows(text) // 2 - 100, text.count(",") // 3))
    if size := re.match(r"\s*(\d{1,9}) (\d{1,9})\r?\n *[-.] [-.] [-.]", text):
        check_area(int(size[1]) * int(size[2]))
    try:
        return _read(text, first)
    except InputError:
        with suppress(InputError):  # what `write` gives is never in doubt
            if first is None and write(spec := _read(text, "row")) == text:
                return spec
        raise


def write(spec: PuzzleSpec) -> str:
    """Aligned columns, or fields where spaces would leave the text open to another reading."""
    rows, cols = spec.size
    grid = [[str(clue or ".") for clue in row] for row in spec.clues]
    width = max(map(len, chain(*grid)))
    if cols == 1 and width > 1:
        return "".join(f'"{cell}"\n' for (cell,) in grid)
    if spec.clues[0] == (rows - 1, 2):
        return "".join(",".join(cells) + "\n" for cells in grid)
    return "".join(" ".join(cell.rjust(width) for cell in cells) + "\n" for cells in grid)


def write_janko(spec: PuzzleSpec) -> str:
    rows, cols = spec.size
    return f"{rows} {cols}\n" + "".join(
        " ".join(str(clue or "-") for clue in row) + "\n" for row in spec.clues
    )


def _read(text: str, first: First) -> PuzzleSpec:
    tokens = tokenize(text, _ALPHABET, first)
    style, grid = tokens.style, tokens.rows
    if not grid or not all(cells for _, cells in grid):
        raise InputError("the grid has an empty row: write a . for each blank")
    if first == "size" and not tokens.size:
        raise InputError(f"line {grid[0][0]}: the janko format starts with ROWS COLS")
    check_area(sum(len(cells) for _, cells in grid))
    for number, cells in grid:
        if len(cells) != len(grid[0][1]):
            raise InputError(
                f"line {number}: the grid is ragged, with {len(cells)} cells here and {len(grid[0][1])} in line "
                f"{grid[0][0]}: write all rows alike, with no text below them"
            )
    clues = _clues(grid, _MARKS | _LETTERS if style in (Style.WORDS, Style.CHARACTERS) else _MARKS)
    if first is None and not tokens.size:
        is_bare = style in (Style.WORDS, Style.CHARACTERS, Style.FIELDS)
        if is_bare or (style is Style.LIST and text.count("[") == 1 == len(grid)):
            _check_rows(tokens, clues)
        if not tokens.headings:
            _check_one_grid(tokens, clues, text)
    if style in (Style.WORDS, Style.CHARACTERS) and not tokens.headings and min(map(min, clues)) > 0:
        _check_alignment([line for line in _lines_of(tokens, text) if "/" not in line[1]])
    return PuzzleSpec(clues, walls=_given_walls(tokens, clues) if tokens.outlines else ())


def _lines_of(tokens: Tokens, text: str) -> list[Line]:
    """Those that hold the grid, with their spacing."""
    numbers = {number for number, _ in tokens.rows}
    return [line for line in lines(as_typed(text)) if line[0] in numbers]


def _clues(grid: Sequence[Row], marks: dict[str, int]) -> Grid:
    def clue(cell: str, number: int, col: int) -> int:
        if cell in marks:
            return marks[cell]
        if _DECIMAL.fullmatch(cell) and float(cell).is_integer():
            return int(float(cell))
        return read_clue(cell, f"line {number}, cell {col}", ". - _ 0 or ?")

    return tuple(
        tuple(clue(cell, number, col) for col, cell in enumerate(cells, 1)) for number, cells in grid
    )


def _check_rows(tokens: Tokens, clues: Grid) -> None:
    """Refuse a grid that may have lost the ends of its rows or the spaces between its cells, or gained an edge."""
    number, flat = tokens.rows[0][0], tuple(chain(*clues))
    area, remedy = len(flat), 'or give the format as "plain"'
    is_block = any(area % side == 0 for side in range(3, math.isqrt(area) + 1))
    is_sized = area > 5 and area in (flat[0] * flat[1] + 2, flat[0] ** 2 + 1)
    if len(clues) == 1 and (is_block or (is_sized and tokens.style is not Style.CHARACTERS)):
        raise ambiguous(
            number, "one row or all rows of a grid", f"write the size above it, like 4x4, {remedy}"
        )
    for (line, edge), rest in (tokens.rows[0], tokens.rows[1:]), (tokens.rows[-1], tokens.rows[:-1]):
        marks = "".join(set(chain(*(cells for _, cells in rest))))
        is_word = all(map(str.isalpha, edge)) and not re.search("[a-fA-F]", marks)
        is_rule = {*edge} in ({"-"}, {"_"}) and edge[0] not in marks and "." in marks
        if rest and len(edge) > 2 and (is_word or is_rule or (len(edge) > 3 and counts_up(edge))):
            raise ambiguous(line, "a row, or a title, a rule or headings", f"remove it, {remedy}")
    if len(clues) > 3 and counts_up([cells[0] for _, cells in reversed(tokens.rows)]):
        raise ambiguous(
            number, "the top of a column of headings or of clues", f"remove the headings, {remedy}"
        )
    lengths = {len(cell) for _, cells in tokens.rows for cell in cells}
    if len(lengths) == 1 and min(lengths) > 1 and max(map(max, clues)) > area > 1:
        raise ambiguous(number, "large clues or groups of digits", f"put a space between all cells, {remedy}")


def _check_one_grid(tokens: Tokens, clues: Grid, text: str) -> None:
    """Refuse grids that stand side by side, and a puzzle that is followed by its solution."""
    has_solution = _ends_in_solution(clues) or _ends_in_solution(tuple(zip(*clues, strict=True)))
    if has_solution or (len(clues) > 1 and _has_gutter(tokens, text)):
        raise ambiguous(
            tokens.rows[0][0],
            "the top of one grid or of two, such as a puzzle and its solution",
            'give one grid at a time, or give the format as "plain"',
        )


def _has_gutter(tokens: Tokens, text: str) -> bool:
    """An empty column in a sheet that marks its other blanks, or a gap in all lines that is far wider than the rest."""
    if tokens.style is Style.FIELDS:
        columns = [set(column) for column in zip(*(cells for _, cells in tokens.rows), strict=True)]
        marks = set().union(*(column for column in columns if column != {""}))
        return {""} in columns and "" not in marks and not marks.isdisjoint(_ALPHABET.blanks)
    if tokens.style is not Style.WORDS:
        return False
    rows = [line.strip() for _, line in _lines_of(tokens, text)]
    gaps = [min(map(len, column)) for column in zip(*map(_GAP.findall, rows), strict=False)]
    widest_cell = max(len(cell) for _, cells in tokens.rows for cell in cells)
    return len(gaps) > 2 and max(gaps[1:-1]) > min(gaps) + widest_cell


def _ends_in_solution(rows: Grid) -> bool:
    """Whether the second half of the rows is the first with its blanks filled. One blank row may part them."""
    half = len(rows) // 2
    puzzle, between, filled = (list(chain(*part)) for part in (rows[:half], rows[half:-half], rows[-half:]))
    if min(half, len(rows[0])) < 3 or any(between) or all(puzzle) or sum(map(bool, puzzle)) < 3:
        return False
    return all(number > 0 and clue in (0, number) for clue, number in zip(puzzle, filled, strict=True))


def _given_walls(tokens: Tokens, clues: Grid) -> tuple[Wall, ...]:
    """The lines within a drawing, unless they only outline the regions of a filled grid.

    A grid of forced numbers is filled, with a ? wherever solutions differ.
    """
    across, down = edges(len(clues), len(clues[0]))
    differing = {(a, b) for a, b in chain(*across, *down) if clues[a[0]][a[1]] != clues[b[0]][b[1]]}
    if all(map(all, clues)) and tokens.outlines == differing:
        return ()
    return tuple(sorted(tokens.outlines.intersection(chain(*across, *down))))


def _check_alignment(lines: Sequence[Line]) -> None:
    """In a grid with no mark for a blank, refuse spacing which suggests that spaces are the blanks."""
    if not any(line.startswith(" ") or "  " in line for _, line in lines):
        return
    spans = [[word.span() for word in re.finditer(r"\S+", line)] for _, line in lines]
    for (number, _), row in zip(lines, spans, strict=True):
        if any(here[0] != top[0] and here[1] != top[1] for here, top in zip(row, spans[0], strict=True)):
            raise InputError(
                f"line {number} is ambiguous, since its numbers are not below those of line {lines[0][0]}: "
                "line them up, and write a . for each blank"
            )
