"""What may surround a grid's cells, or stand among its rows: headings, a spreadsheet's margins and blank lines."""

import re
from collections.abc import Sequence
from itertools import chain, groupby

from fastpoly import _text
from fastpoly._text import Line, Row, ambiguous
from fastpoly._text.frames import Style, Tokens
from fastpoly._text.titles import Alphabet
from fastpoly.errors import InputError

_CORNERS = ("", "id", "index", "row", "no", "name")  # what heads a column of headings


def layers(rows: Sequence[Row]) -> list[list[Row]]:
    return [list(layer) for is_filled, layer in groupby(rows, lambda row: bool(row[1])) if is_filled]


def counts_up(cells: Sequence[str]) -> bool:
    """From 0, 1 or A."""
    if len(cells) < 2 or cells[0] not in ("0", "1", "a", "A"):
        return False
    spell, start = (str, int(cells[0])) if cells[0].isdigit() else (chr, ord(cells[0]))
    return all(cell == spell(number) for number, cell in enumerate(cells, start))


def without_headings(tokens: Tokens, title: list[Line], alphabet: Alphabet, is_settled: bool) -> Tokens:
    """The grid less a row and a column that number or name the others. Names may have passed for its `title`."""
    style, rows = tokens.style, tokens.rows
    is_typed = style is Style.CHARACTERS
    if style is Style.DRAWING or (style is Style.LIST and not alphabet.has_names):
        return tokens
    if is_typed and (alphabet.is_staggered or not counts_up(str(rows[0][1]).replace(" ", ""))):
        return tokens if alphabet.is_staggered else _without_row_numbers(tokens, alphabet)
    box = _columns(rows) if style is Style.FIELDS else slice(None)
    rows = [(number, str(cells).replace(" ", "") if is_typed else cells[box]) for number, cells in rows]
    filled = [cells for _, cells in rows if any(cells)] or [""]
    number, width = rows[0][0], len(filled[-1])

    def is_foreign(cells: Sequence[str]) -> bool:
        return not all(alphabet.is_cell(cell) for cell in cells if cell)

    def are_headings(cells: Sequence[str]) -> bool:
        if counts_up(cells):  # but a picture may have letters for its colours
            return cells[0].isdigit() or bool(alphabet.lone_labels) or is_foreign(cells)
        name = r".*[^01].*" if alphabet.has_names else r"[^\W\d]+ ?\d+"
        return all(re.fullmatch(name, cell) and not alphabet.is_cell(cell) for cell in cells or [""])

    def are_apart(cells: Sequence[str], others: set[str], what: str) -> bool:
        """Headings on one side alone. A few numbers that count up are more likely to be cells, or a slip."""
        if not are_headings(cells) or is_foreign(cells):
            return are_headings(cells) and (len(cells) > 2 or not cells[0].isdigit())
        are_many = len(cells) > 2 + is_typed or (cells[0] == "0" and {"", ".", "0"} & others in ({""}, {"."}))
        labels = {*cells, chr(ord(cells[-1][-1]) + 1)}  # which go on in the rest of a position
        are_pieces = alphabet.is_picture and (others & labels or "".join(cells[:is_typed]).isalpha())
        if are_many and not are_pieces and not is_settled:
            remedy = "change the labels" if alphabet.is_picture else 'give the format as "plain"'
            raise ambiguous(number, f"{what} or a part of the grid", f"remove the headings, or {remedy}")
        return False

    if filled[1:] and (are_headings(filled[0][1:]) or are_headings(filled[0])):
        top, is_indented = filled.pop(0), not is_typed or tokens.rows[0][1][0] == " "
        rows = rows[1 + [cells for _, cells in rows].index(top) :]
    else:
        words = [(0, line.split()) for _, line in title[-1:] if alphabet.has_names and not is_typed]
        named = _text.table(title[-1:]) if style is Style.FIELDS else words
        top, is_indented = named[0][1][:width] if named else (), bool(title) and title[-1][1][:1] == " "
    side, others = [cells[0] for cells in filled if cells], set(chain(*(cells[1:] for cells in filled)))
    are_labels = is_foreign(side) and are_headings(side)
    is_index = are_labels or (is_indented and (counts_up(side) or not alphabet.has_names))
    top = ["", *top] if len(top) == width - 1 and is_index else top
    inner: list[Row] = [(n, cells[1:] if any(cells) else ()) for n, cells in rows]
    if len(top) == width > 1 and (top[0].lower() in _CORNERS or (is_foreign(top[:1]) and are_labels)):
        is_small = is_typed and alphabet.lone_labels and width + len(side) < 6  # so they may be labels
        if are_headings(top[1:]) and (alphabet.has_names or are_headings(side)) and not is_small:
            return Tokens(Style.RULED, inner, headings=top[1:])
    if len(top) == width > 1 and are_apart(top, {*others, *side}, "column headings"):
        below = _text.trimmed([(n, str(line)) for n, line in tokens.rows[1:]]) if is_typed else rows
        tokens = Tokens(style, list(below), headings=top)
    elif len(rows) < len(tokens.rows):
        return tokens
    if width > 1 and not is_typed and are_apart(side, others, "the top of a column of headings"):
        return Tokens(Style.RULED, inner, headings=tokens.headings[1:])
    return tokens


def _without_row_numbers(tokens: Tokens, alphabet: Alphabet) -> Tokens:
    """A typed picture less the numbers before its rows. In a position they could be labels."""
    parts = [re.split(r"(?<=\d):? ", str(line).lstrip(), maxsplit=1) for _, line in tokens.rows[:1000]]
    if len(parts) < 3 or not counts_up([part[0] for part in parts]) or min(map(len, parts)) < 2:
        return tokens
    if not alphabet.lone_labels:
        return tokens._replace(rows=[(n, re.sub(r"^ *\d+:? ", "", str(line))) for n, line in tokens.rows])
    if any(mark.isdigit() for _, row in parts for mark in row):
        return tokens
    remedy = "remove the headings, or change the labels"
    raise ambiguous(tokens.rows[0][0], "the top of a column of headings or a part of the grid", remedy)


def _columns(rows: Sequence[Row]) -> slice:
    """From the first to the last that is not empty."""
    used = {col for _, cells in rows for col, cell in enumerate(cells) if cell}
    return slice(min(used, default=0), max(used, default=0) + 1)


def without_margins(tokens: Tokens, alphabet: Alphabet, is_settled: bool) -> Tokens:
    """A spreadsheet's empty rows and columns are no part of a grid that marks its blanks, or that has gaps."""
    rows = tokens.rows
    filled = [row for row in rows if any(row[1])] if tokens.style is Style.FIELDS else []
    if not filled:
        return tokens
    box, blank = slice(0, len(tokens.headings)) if tokens.headings else _columns(filled), alphabet.blanks[0]
    blanks = set(map(_text.as_bit, {cell for _, cells in filled for cell in cells})) & set(alphabet.blanks)
    is_full = all(len(cells) >= box.stop and all(cells[box]) for _, cells in filled)
    are_cells = alphabet.empty_is_cell and not (alphabet.is_picture and blanks)
    is_marked = is_full and (len(blanks) == 1 or not are_cells)
    if are_cells and not is_marked:
        edges = {
            "first row": rows[0] != filled[0] and not alphabet.has_names,
            "last row": rows[-1] != filled[-1] and not alphabet.has_names,
            "first column": box.start,
            "last column": box.stop < max(len(cells) for _, cells in rows),
        }
        if not is_settled and (empty := " and ".join(name for name, is_empty in edges.items() if is_empty)):
            raise InputError(
                f"the grid is ambiguous, since its empty {empty} may be blanks or a margin: "
                f"write a {blank} for each blank, or the size above the grid, like 5x7"
            )
        return tokens
    rows = rows[rows.index(filled[0]) : len(rows) - rows[::-1].index(filled[-1])]
    is_plain = is_marked and blanks and (alphabet.is_picture or len(filled) == box.stop - box.start)
    for number, cells in rows:
        if cells and not any(cells) and not (is_plain or is_settled or alphabet.has_names):
            remedy = f"remove it, or write a {blank} in each of its cells"
            raise ambiguous(number, "an empty row of the grid or only a gap between rows", remedy)
    start = box.start if is_marked and (blanks or "1" in filled[0][1]) else 0
    return tokens._replace(rows=[(n, cells[start : box.stop] if any(cells) else ()) for n, cells in rows])


def without_blank_lines(tokens: Tokens, alphabet: Alphabet) -> Tokens:
    """The rows, with blank ones only where they end a layer."""
    runs = groupby(tokens.rows, lambda row: bool(row[1]))
    gaps = [[number for number, _ in run] for is_filled, run in runs if not is_filled]
    number, parts = next((run[0] for run in gaps if all(run)), None), layers(tokens.rows)
    if number is None or not parts:
        return tokens
    flat = list(chain(*parts))
    height, widths = len(parts[0]), {len(cells) for _, cells in flat}
    are_alike = height > 1 and all(len(part) == height for part in parts)
    is_sheet = tokens.style in (Style.FIELDS, Style.RULED)
    if alphabet.is_picture:
        if not is_sheet and (are_alike or alphabet.is_piled):
            return tokens
        if not is_sheet or are_alike or len(widths) > 1 or not all(map(all, gaps)):
            remedy = "remove it, or end each layer with a line // or head it with a caption such as 'layer 1'"
            raise ambiguous(number, "the end of a layer in 3-D or a stray blank line", remedy)
    elif not alphabet.has_names and widths != {len(flat)} and len(flat) > len(parts):
        is_filled = {"", *alphabet.blanks}.isdisjoint(chain(*(cells for _, cells in parts[-1])))
        is_unmarked = set(alphabet.blanks).isdisjoint(chain(*(cells for _, cells in flat)))
        remedy = f"give one grid without blank lines, and write a {alphabet.blanks[0]} for each blank"
        if is_unmarked and widths in ({1}, {len(flat) + len(gaps)}):
            raise ambiguous(number, "a stray blank line or an empty row", remedy)
        if are_alike and (height >= max(widths) or is_filled or not is_sheet):  # as above a solution
            raise ambiguous(number, "a stray blank line or the end of a grid", remedy)
    return tokens._replace(rows=flat)
