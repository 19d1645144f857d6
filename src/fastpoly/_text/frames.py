"""Grids whose cells have something around them: brackets, ruled lines, or the outlines that fastpoly draws.

Each reader here gives None for a text of another kind. Line and Row are as in the package.
"""

import math
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from fastpoly._checks import show, within_limit
from fastpoly._text import CAPTION, Line, Row, ambiguous, is_framed, layers_of
from fastpoly.errors import InputError

Place: TypeAlias = tuple[int, int]
Edge: TypeAlias = tuple[Place, Place]

_MAX_FIELDS = 1 << 22
_UPRIGHTS = str.maketrans("│┃║", "|||")
_RULE = re.compile(r"[-+=:| \u2500-\u257f]*")
_BAR = re.compile(r"[+|\u2502\u2503\u250c-\u254b\u2551-\u2570\u2574-\u257f]")  # an upright, corner or end
_LIST_START = re.compile(r"\s*(\w[\w\[\] .:]{0,80}= ?)?([\w.]*(array|matrix|tensor)\()?(?=[\[({]|$)")
_LIST_END = re.compile(r"(,\s*dtype=[\w.<'\"]+)?\)?;?$")
_TOKEN = re.compile(r"""[\[\](){};]|"[^"]*"|'[^']*'|[^\s,\[\](){};]+""")
_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)|np\.(True|False)_", re.IGNORECASE)  # as NumPy 2 prints one
_CONSTANTS = {"true": "1", "false": "0", "none": "", "null": "", "...": None}
_NARROWEST_DRAWN = 4  # columns from one cell of fastpoly's drawings to the next


class Style(Enum):
    """What sets the cells of a grid apart."""

    CHARACTERS = auto()  # nothing
    WORDS = auto()  # spaces
    FIELDS = auto()  # commas, semicolons or tabs
    RULED = auto()  # the bars of a table
    LIST = auto()
    DRAWING = auto()


class Tokens(NamedTuple):
    style: Style
    rows: list[Row]
    # In a drawing: the neighbours with a line between them, as (index in `rows`, column).
    outlines: frozenset[Edge] = frozenset()
    headings: Sequence[str] = ()  # of the columns
    size: Sequence[int] = ()  # as it was stated above the grid


def read(lines: Sequence[Line], empty_is_cell: bool) -> Tokens | None:
    if not is_framed(lines[-1][1]):
        return None
    return _listed(lines) or _drawn(lines) or _ruled(lines, empty_is_cell)


def is_part(line: str, last: str) -> bool:
    """Whether `line` belongs to the frame that ends in `last`, whatever words it holds."""
    if last.rstrip(",;").endswith(("]", ")", "}")):
        return bool(_LIST_START.match(line))
    return is_framed(last) and bool(_BAR.search(line))


def _listed(lines: Sequence[Line]) -> Tokens | None:
    """Nested lists as programming languages write them, or one list on each line."""
    start = _LIST_START.match(lines[0][1])
    if start is None or not lines[-1][1].rstrip(",;").endswith(("]", ")", "}")):
        return None
    lines = [(lines[0][0], lines[0][1][start.end() :]), *lines[1:]]
    if start[2]:
        lines[-1] = lines[-1][0], _LIST_END.sub("", lines[-1][1], 1)
    rows: list[Row] = []
    opened: list[list[str]] = []  # the fields of each list that has not ended
    depths = set()  # at which fields stand
    for index, (number, token) in enumerate(_tokens(lines)):
        within_limit(index, 2 * _MAX_FIELDS, "values and brackets in a list")
        if token in "[({":
            opened.append([])
        elif not opened:
            raise InputError(f"line {number}: {show(token)} stands outside the brackets")
        elif token in "])};":
            fields = opened.pop()
            if fields or (rows and rows[-1][1]):
                rows.append((number if fields else 0, fields))
            if token == ";":  # ends a row in MATLAB and Julia
                opened.append([])
        else:
            opened[-1].append(_value(number, token))
            depths.add(len(opened))
    if opened or len(depths) != 1 or max(depths) > 3:
        problem = "is cut off: a bracket is not closed" if opened else "is not made of rows of values"
        raise InputError(f"the list in line {lines[0][0]} {problem}")
    rows = rows if rows[-1][1] else rows[:-1]
    if depths == {3} and len({len(fields) for _, fields in rows if fields}) > 1:
        raise ambiguous(lines[0][0], "ragged layers or a list of pieces", "put each piece on its own line")
    if len(rows) == 1 and depths == {1} and "".join(lines[0][1].split())[1:2] in ("", "'", '"'):
        number, words = rows[0]  # a list of strings, each of them a row
        spaced = len({len(word.split()) for word in words}) == 1 and len(words[0].split()) > 1
        rows = [(number, word.split() if spaced else [mark.strip() for mark in word]) for word in words]
    return Tokens(Style.LIST, rows)


def _tokens(lines: Sequence[Line]) -> Iterator[tuple[int, str]]:
    for number, line in lines:
        line = line if line[-2:-1].isalnum() and line[-1] == ";" else line.rstrip(";")  # MATLAB's ends a row
        yield from ((number, token[0]) for token in _TOKEN.finditer(_SCALAR.sub(r"\1\2", line)))


def _value(number: int, token: str) -> str:
    if token[0] in "'\"":
        return token[1:-1] if token[1:-1].strip() else ""
    value = _CONSTANTS.get(token.lower(), token)
    if value is None:
        raise InputError(f"line {number}: ... stands for values that were left out: print the whole array")
    return value.removesuffix(".") if value[:-1].isdigit() else value


def _drawn(lines: Sequence[Line]) -> Tokens | None:
    """Lines of edges that alternate with lines of cells, in which an outline may leave edges out."""
    top = lines[0][1]
    if not (_is_rule(top) and _BAR.search(top)) and not re.match(CAPTION, top.strip()):
        return None
    layers = layers_of(lines) or [list(lines)]
    edges = [line for layer in layers for _, line in layer[::2]]
    if not all(map(_RULE.fullmatch, edges)) or not any(map(_BAR.search, edges)):
        return None
    if any(len(layer) % 2 == 0 or len(layer) == 1 for layer in layers if layer):
        return None
    pitch = _pitch(edges, [line for layer in layers for _, line in layer[1::2]])
    if pitch is None:
        return None
    rows: list[Row] = []
    outlines: set[Edge] = set()
    width = max(map(len, edges)) // pitch
    for layer in layers:
        for (_, above), (number, line) in zip(layer[::2], layer[1::2], strict=False):
            row = len(rows)
            walls = (col for col in range(1, width) if line[col * pitch :][:1].strip())
            outlines.update(((row, col - 1), (row, col)) for col in walls)
            if number != layer[1][0]:
                marks = above[1::pitch]
                outlines.update(((row - 1, col), (row, col)) for col, mark in enumerate(marks) if mark != " ")
            rows.append((number, [line[col * pitch + 1 : (col + 1) * pitch].strip() for col in range(width)]))
        rows += [(0, [])] if layer else [(0, [""] * width), (0, [])]
    rows.pop()
    only_uprights = not "".join(edges[1:-1]).translate(_UPRIGHTS).strip("| ") and " " not in edges[0]
    if only_uprights and edges[2:] and not all(all(fields) for _, fields in rows):
        return None  # what looked like edges are empty rows of a table
    # With every line drawn it is a ruled table, unless a dot there would leave nothing but gaps.
    is_table = len(layers) == 1 and len(outlines) == 2 * len(rows) * width - len(rows) - width
    if is_table and any(field not in (".", "") for _, fields in rows for field in fields):
        return Tokens(Style.RULED, rows)
    return Tokens(Style.DRAWING, rows, frozenset(outlines))


def _pitch(edges: list[str], cells: list[str]) -> int | None:
    """The least distance between columns at which each bar, and no text, falls between two cells."""
    bars = math.gcd(*(bar.start() for line in edges for bar in _BAR.finditer(line)))
    for pitch in range(_NARROWEST_DRAWN, min(bars, 32) + 1):
        if bars % pitch == 0 and not any(line[::pitch].translate(_UPRIGHTS).strip(" |") for line in cells):
            return pitch
    return None


def _ruled(lines: Sequence[Line], empty_is_cell: bool) -> Tokens | None:
    """Fields between upright bars, with or without rules between the rows, as in Markdown."""
    if not all(_BAR.search(line) or _is_rule(line) for _, line in (lines[0], lines[-1])):
        return None
    body = [(number, line.translate(_UPRIGHTS).strip()) for number, line in lines if not _is_rule(line)]
    if not any(line for _, line in body) or not all("|" in line for _, line in body if line):
        return None
    # Markdown's rule may have single dashes, which elsewhere are blanks.
    dashed = [index for index, (_, line) in enumerate(body) if re.search(r"(^|\|) *- *(\||$)", line)]
    if dashed == [1] and len(body) == len(lines) and not body[1][1].strip("|- ") and "||" not in body[1][1]:
        del body[1]
    closed = all(line.startswith("|") and line.endswith("|") for _, line in body if line)
    rows: list[Row] = [(n, _between_bars(line[1:-1] if closed else line) if line else []) for n, line in body]
    if any(" " in field for _, fields in rows for field in fields):  # bars only around groups of cells
        words: list[Row] = [(number, " ".join(fields).split()) for number, fields in rows]
        rows = words if len({len(fields) for _, fields in words if fields}) == 1 else rows
    is_markdown = len(rows) == len(lines) - 1 > 1 and rows[1][0] == lines[2][0] and rows[0][0] == lines[0][0]
    if is_markdown and not any(rows[0][1]):
        is_square = len(rows) - 1 == len(rows[0][1])
        if empty_is_cell and not is_square and not all(all(fields) for _, fields in rows[1:]):
            raise ambiguous(rows[0][0], "the table's empty header or a row", "write a . for each blank")
        del rows[0]
    return Tokens(Style.RULED, rows)


def _between_bars(line: str) -> list[str]:
    """The fields, less Markdown's emphasis and its way to write a space."""
    fields = (field.strip() for field in line.replace("&nbsp;", " ").split("|"))
    return [field.strip("*`") or field for field in fields]


def _is_rule(line: str) -> bool:
    if "___" in line and not line.strip("_ "):
        return True
    return bool(_RULE.fullmatch(line) and re.search(r"--|:-|-:|[^-|:│┃║ ]", line))
