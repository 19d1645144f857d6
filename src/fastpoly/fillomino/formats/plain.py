"""A bare grid: one character a cell, or cells between spaces, tabs, commas or semicolons."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise, takewhile
from string import ascii_lowercase

from fastpoly._log import warn
from fastpoly._text import Line, Row, check_empty_edges
from fastpoly.errors import InputError
from fastpoly.fillomino.formats.layout import BLANKS, Layout, Style, lay_out
from fastpoly.fillomino.formats.spec import Grid, PuzzleSpec, Wall, check_area, edges, read_clue

_LETTERS = {letter: int(letter, 16) for letter in "abcdef"}
_LABEL = r"(?:[a-z]+[ :=]+){0,3}"
_SIZE = re.compile(rf"[#(\s]*{_LABEL}\d{{1,9}}(?:(?: ?[x×*,;] ?|\s+){_LABEL}\d{{1,9}})?\)?[,;\t]*")
_DECIMAL = re.compile(r"\d{1,6}(\.\d{1,20})?(e\+0[0-5])?")  # how NumPy and pandas save whole numbers
_FEWEST_HEADINGS = 5  # a shorter row that counts up is more likely to be clues


def read(rows: Sequence[Line]) -> PuzzleSpec:
    layout = _without_size(rows)
    grid = _without_blank_lines(layout.rows)
    check_area(sum(len(cells) for _, cells in grid))
    if layout.style is Style.FIELDS:
        grid = _without_margins(grid)
    _check_split_alike(grid)
    clues = clues_of(grid, letters=layout.style in (Style.WORDS, Style.CHARACTERS))
    for index, (number, cells) in enumerate(grid):
        if len(cells) != len(grid[0][1]):
            raise InputError(
                f"line {number}: the grid is ragged: row {index} has {len(cells)} cells, "
                f"row 0 has {len(grid[0][1])}"
            )
    if layout.style is Style.FIELDS:
        check_empty_edges(grid, layout.titled)
    elif layout.style in (Style.RULED, Style.EXACT):
        return PuzzleSpec(clues, walls=_given_walls(layout, clues))
    elif not any(BLANKS.intersection(cells) for _, cells in grid):
        _check_alignment([line for line in layout.lines if line[1]])
    return PuzzleSpec(clues)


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


def clues_of(grid: Sequence[Row], letters: bool) -> Grid:
    """The clue of each cell. With `letters`, a to f are 10 to 15."""

    def clue(cell: str, number: int, col: int) -> int:
        if not cell or cell in BLANKS:
            return 0
        if letters and cell in _LETTERS:
            return _LETTERS[cell]
        if _DECIMAL.fullmatch(cell) and float(cell).is_integer():
            return int(float(cell))
        return read_clue(cell, f"line {number}, cell {col}", ". - _ 0 or ?")

    return tuple(
        tuple(clue(cell, number, col) for col, cell in enumerate(cells, 1)) for number, cells in grid
    )


def refuse_headings(layout: Layout) -> None:
    """Refuse a grid whose first row looks like the numbers or letters of its columns."""
    grid = [cells for _, cells in layout.rows if cells]
    if len(grid) < 2 or layout.style in (Style.CHARACTERS, Style.EXACT):
        return
    top, side = grid[0], [cells[0] for cells in grid]
    suspect = len(top) > 2 and top == list(ascii_lowercase[: len(top)])
    if layout.style in (Style.FIELDS, Style.RULED):
        framed = not top[0] and min(len(top), len(side)) > 2 and _counts_up(top[1:]) and _counts_up(side[1:])
        below = set(chain(*grid[1:]))
        lone_zero = len(top) > 1 and top[0] == "0" and "0" not in below and "" in below
        suspect = framed or (_counts_up(top) and (len(top) >= _FEWEST_HEADINGS or lone_zero))
        is_usual = top[0] == "0" or layout.style is Style.RULED  # pandas counts from 0, and people from 1
        if not suspect and len(top) > 2 and is_usual and _counts_up(top):
            message = f"line {layout.rows[0][0]} is read as clues: if it is column headings, remove it"
            warn(message)
    if suspect:
        raise InputError(
            f"line {layout.rows[0][0]} is ambiguous, being either column headings or clues: "
            'remove the headings, or give the format as "plain"'
        )


def _counts_up(cells: Sequence[str]) -> bool:
    return any(all(cell == str(n) for n, cell in enumerate(cells, first)) for first in (0, 1))


def _without_size(rows: Sequence[Line]) -> Layout:
    """The grid, less one or two lines above it that give its size: 5x7 either way round, or 5 for a square."""
    whole = lay_out(rows)
    filled = [row for row in rows if row[1]]
    first = whole.lines[0][0] if whole.style not in (Style.RULED, Style.EXACT) else 0
    header = list(
        takewhile(lambda row: _SIZE.fullmatch(row[1]), [row for row in filled[:-1] if row[0] >= first][:2])
    )
    widths = {len(cells) for _, cells in whole.rows if cells}
    if not header or (len(widths) == 1 and (not set(header[0][1]) & set("x×*y=:#(") or len(filled) == 2)):
        top = whole.rows[0][1]
        if header and top == [str(len(top)), *[""] * (len(top) - 1)] and len(whole.rows) == len(top) + 1 > 2:
            warn(f"line {header[0][0]} is read as a row: if it is the size, remove it")
        return whole
    numbers: list[int] = []
    for number, line in header:
        numbers += map(int, re.findall(r"\d+", line))
        start = next(index for index, row in enumerate(rows) if row[0] > number and row[1])
        rest = lay_out(rows[start:])
        lengths = [len(cells) for _, cells in rest.rows if cells]
        sides = sorted(numbers * 2 if len(numbers) == 1 else numbers)
        if len(set(lengths)) == 1 and sides == sorted([len(lengths), lengths[0]]):
            return rest
    return whole


def _given_walls(layout: Layout, clues: Grid) -> tuple[Wall, ...]:
    """The lines within a drawing, unless they only outline the regions of a filled grid.

    A grid of forced numbers is filled, with a ? wherever solutions differ.
    """
    across, down = edges(len(clues), len(clues[0]))
    if all(field.isdigit() or field == "?" for _, fields in layout.rows for field in fields):
        differing = {(a, b) for a, b in chain(*across, *down) if clues[a[0]][a[1]] != clues[b[0]][b[1]]}
        if layout.outlines == differing:
            return ()
    return tuple(sorted(layout.outlines.intersection(chain(*across, *down))))


def _without_blank_lines(rows: Sequence[Row]) -> list[Row]:
    """The rows of a grid that has no blank line in it, or one after every row."""
    filled = [row for row in rows if row[1]]
    if not filled:
        raise InputError("there is no puzzle: the grid has no cells")
    double_spaced = all(bool(first[1]) != bool(second[1]) for first, second in pairwise(rows))
    if len(filled) < len(rows) and not (double_spaced and rows[0][0] != rows[-1][0]):
        number = next(number for number, cells in rows if not cells)
        raise InputError(
            f"line {number}: an empty row, inside the grid: give one grid, and write a . for each blank"
        )
    return filled


def _without_margins(grid: list[Row]) -> list[Row]:
    """Where one mark stands for every blank, the empty fields around the grid are no part of it."""
    used = [(row, col) for row, (_, cells) in enumerate(grid) for col, cell in enumerate(cells) if cell]
    if len({grid[row][1][col] for row, col in used} & (BLANKS - {"?"})) != 1:
        return grid
    rows, cols = (range(min(axis), max(axis) + 1) for axis in zip(*used, strict=True))
    if len(used) < len(rows) * len(cols):
        return grid
    return [(number, cells[cols.start : cols.stop]) for number, cells in grid[rows.start : rows.stop]]


def _check_split_alike(grid: Sequence[Row]) -> None:
    """A space or a comma in a later line would turn a first row of characters into one cell."""
    first, top = grid[0]
    odd = next((number for number, cells in grid if len(cells) > 1), None)
    if len(top) == 1 and len(top[0]) > 1 and odd is not None:
        raise InputError(
            f"line {odd}: the grid is ragged, since this line has spaces or separators and line {first} has "
            "none: write all rows alike, with no text below them"
        )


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
