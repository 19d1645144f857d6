"""The one tokenizer of grids: boards, shapes, positions, Fillomino clues and matrices.

It takes away what stands around the cells (a title, a size, headings, margins and stray blank lines) where
that is plain, and raises an InputError that names both readings where it is not.

>>> digits = Alphabet(lambda cell: cell.isdigit() or cell == ".", ".")
>>> tokenize(b"Monday\\r\\n2x3\\r\\n1;.;3;\\r\\n.;.;2;\\r\\n", digits).rows
[(3, ['1', '.', '3']), (4, ['.', '.', '2'])]
"""

import math
import re
from itertools import chain
from typing import Literal, TypeAlias

from fastpoly import _text
from fastpoly._text import Line, ambiguous, frames
from fastpoly._text.frames import Style, Tokens
from fastpoly._text.margins import counts_up, layers, without_blank_lines, without_headings, without_margins
from fastpoly._text.titles import SIZE, Alphabet, is_stray, is_title, split_title
from fastpoly.errors import InputError

__all__ = ["Alphabet", "First", "Style", "Tokens", "layers", "tokenize"]

First: TypeAlias = Literal["row", "size"] | None

_CAPTIONS = re.compile(rf" *({_text.CAPTION}[ ,;\t]*)+")


def tokenize(text: str | bytes, alphabet: Alphabet, first: First = None) -> Tokens:
    """The cells of a grid. `first` settles whether a doubtful first line is a row, or the size."""
    text = _text.as_typed(_text.decode(text))
    if not (lines := _text.lines(text)):
        return Tokens(Style.CHARACTERS, [])
    margin = "" if lines[1:] else text[: len(text) - len(text.lstrip())]
    last = margin[len(margin.rstrip(" ")) :] + lines[-1][1]
    title, lines = split_title(lines, alphabet)
    if len(lines) == 1 and len(parts := lines[0][1].split("/")) > 1 and alphabet.is_picture:
        # The spaces that start it are columns, unless its first row is whole without them.
        is_whole = "." in last and len(parts[0]) == max(map(len, parts)) and not alphabet.is_staggered
        lines = lines if is_whole else [(lines[0][0], last)]
    has_size = SIZE.fullmatch(lines[0][1]) and _text.trimmed(lines[1:])
    if has_size and (sized := _below_size(lines, alphabet, first)):
        return sized
    tokens = without_headings(_split(lines, alphabet), title, alphabet, first == "row")
    return without_blank_lines(without_margins(tokens, alphabet, first == "row"), alphabet)


def _split(lines: list[Line], alphabet: Alphabet) -> Tokens:
    for line in lines:
        _text.check_decoded(*line)
    if framed := frames.read(lines, alphabet.empty_is_cell):
        inner = [(n, line[1:-1]) for n, line in lines if re.fullmatch(r"[|│][^|│]{2,}[|│]", line)]
        is_boxed = alphabet.is_picture and framed.style is Style.RULED and len(inner) == len(framed.rows)
        if not is_boxed or all(alphabet.is_cell(cells[0]) for _, cells in framed.rows):
            return framed
        lines = _text.trimmed(inner)  # one frame around the whole picture
    if alphabet.is_picture:
        (number, last), above = lines[-1], [line for _, line in lines[-2:-100:-1]]
        marks = set("".join(above)) if alphabet.lone_labels else set()
        is_odd = (
            "." in marks and len(marks) < 20 and (re.search("[A-Z][a-z]{2}", last) or is_stray(last, above))
        )
        if is_odd and is_title(number, last, above, alphabet):
            raise ambiguous(number, "a title or the last row", "write a title above the grid")
        start = next((at for at, (_, line) in enumerate(lines[:100]) if _CAPTIONS.fullmatch(line)), None)
        if start is not None:
            parts = lines[:start], *_text.layers_of(lines[start:])
            lines = [line for layer in parts for line in (*layer, (0, ""))]
    if alphabet.is_picture or len(lines) == 1:
        lines = [row for line in lines for row in _between_slashes(*line, alphabet)]
    if (fields := _text.table(lines)) is not None:
        return Tokens(Style.FIELDS, fields)
    if alphabet.is_picture:
        words = ((word, " " in line or word.isalpha()) for _, line in lines for word in line.split())
        has_words = all(is_apart and _text.as_bit(word) != word for word, is_apart in words)
    else:
        has_words = any(line.split(None, 1)[1:] for _, line in lines)
    split = str.split if has_words else str.rstrip if alphabet.is_picture else str.strip
    return Tokens(Style.WORDS if has_words else Style.CHARACTERS, [(n, split(line)) for n, line in lines])


def _between_slashes(number: int, line: str, alphabet: Alphabet) -> list[Line]:
    """Spaces beside the slashes are padding where they cannot be gaps."""
    line = line.removesuffix("/")
    if "/" not in line:
        return [(number, line)]
    parts, bare = line.split("/"), [part.strip(" ") for part in line.split("/")]
    has_gaps = "." in line and not alphabet.lone_labels and not alphabet.is_staggered
    if not alphabet.is_picture or (has_gaps and len({len(part) for part in bare if part}) == 1):
        parts = bare
    elif line.count("/") == line.count(" / ") and not (alphabet.is_staggered and " " in "".join(bare)):
        parts = line.split(" / ")
    return [(number, part) if part.strip(" ") else (0, "") for part in parts]


def _below_size(lines: list[Line], alphabet: Alphabet, first: First) -> Tokens | None:
    """The grid below one or two lines that state its size. It is None if the first line is a row, or headings."""
    (number, line), whole = lines[0], _split(lines, alphabet)
    numbers = list(map(int, re.findall(r"\d+", line)))
    could_be_row = all(alphabet.is_cell(cell) for cell in whole.rows[0][1] if cell.strip())
    # A short number is no row of a picture whose other rows are padded, nor a label that stands alone.
    marks, under = line.strip(), [row for _, row in lines[1:] if row]
    is_lone = len(set(marks) - set(under[0])) == len(marks) and not counts_up(marks + under[0][0])
    is_odd = is_lone if alphabet.lone_labels else any(row[-1] == "0" for row in under)
    is_odd &= len(under) > 1 and all(len(row) == len(under[0]) > len(line) for row in under)
    has_no_side = re.search(r"\b0", line) or (alphabet.is_picture and max(numbers) == 1 and not is_odd)
    if (could_be_row and has_no_side) or line[0] == "(" == lines[1][1][:1]:
        return None
    title, rest = split_title(_text.trimmed(lines[1:]), alphabet)
    below, sized = _split(rest, alphabet), None
    if len(numbers) == 1 and SIZE.fullmatch(rest[0][1]) and _text.trimmed(rest[1:]):
        both = [*numbers, *map(int, re.findall(r"\d+", rest[0][1]))]
        sized = _fitted(_split(_text.trimmed(rest[1:]), alphabet), [], both, alphabet)
    sized = sized or _fitted(below, title, numbers, alphabet)
    could_be_row &= below.style in (whole.style, Style.CHARACTERS) and first != "size"
    is_as_wide = could_be_row and len({len(cells) for _, cells in whole.rows if cells}) == 1
    if sized is None:
        rows, cols = _extents(below, alphabet)[-1]
        cells = list(map(str, numbers)) if numbers[1:] else line.strip()
        is_heading = counts_up(cells) or (alphabet.has_names and line[0] in " \t")
        is_spaced = " " in line and " " not in rest[0][1]
        is_like_size = min(numbers) > 2 and (is_spaced or {rows, cols} & set(numbers))
        is_ragged = could_be_row and alphabet.is_picture and not (is_odd or is_like_size)
        if is_as_wide or is_ragged or (is_heading and 0 <= cols - len(cells) <= 1):
            return None
        stated = "x".join(map(str, numbers))
        raise InputError(
            f"line {number} gives the size as {stated}, but the grid is {rows}x{cols}, or ragged"
        )
    is_label = alphabet.is_picture and alphabet.lone_labels and set(line.strip()) & set(rest[0][1]) - {" "}
    if is_as_wide and (first == "row" or 1 in (numbers[-1], *numbers[:-2]) or len(whole.rows[0][1]) == 1):
        return None
    if is_label or (is_as_wide and (not alphabet.lone_labels or alphabet.lone_labels())):
        remedy = "change the labels" if alphabet.is_picture else 'give the format, "janko" or "plain"'
        raise ambiguous(number, "a size or the first row", f"write a size like 2x3, or {remedy}")
    return sized


def _extents(tokens: Tokens, alphabet: Alphabet) -> list[tuple[int, ...]]:
    """The sizes that may be stated for a grid. A picture's spaces may be gaps, or only stand between its marks."""
    parts = layers(tokens.rows) or [[(0, "")]]
    rows = [cells for _, cells in chain(*parts)]
    widths = max(map(len, rows)), max(len(cells) - cells.count(" ") for cells in rows)
    solid = [(len(parts), max(map(len, parts)), width) for width in widths if alphabet.is_picture]
    return [*solid, *((len(rows), width) for width in widths)]


def _fitted(tokens: Tokens, title: list[Line], numbers: list[int], alphabet: Alphabet) -> Tokens | None:
    """The grid, if it has the stated size. All its cells in one line, or one on each, are cut into rows."""
    sides = numbers * 2 if len(numbers) == 1 else numbers
    bare = without_margins(without_headings(tokens, title, alphabet, True), alphabet, True)
    for grid in tokens, bare:
        rows = [row for row in grid.rows if row[1] or sides[2:]]
        is_even = alphabet.is_picture or len({len(cells) for _, cells in rows}) == 1
        for found in _extents(grid, alphabet) if is_even else ():
            # Other programs state a matrix's columns, perhaps followed by how many of them are secondary.
            if numbers in (list(found), [found[1]]) if alphabet.has_names else sorted(found) == sorted(sides):
                return grid._replace(rows=rows, size=numbers)
    filled = [row for row in bare.rows if row[1]]
    if bare.style is Style.CHARACTERS and sides == [len(filled), 1] and not alphabet.is_picture:
        return Tokens(Style.WORDS, [(number, ["".join(cells)]) for number, cells in filled], size=numbers)
    cells = [(number, cell) for number, row in filled for cell in row if cell != " "]
    is_flat = len(cells) == math.prod(sides) and len(filled) in (1, len(cells))
    if is_flat and len(sides) == 2 and min(sides) > 1:
        cut = (cells[start : start + sides[1]] for start in range(0, len(cells), sides[1]))
        return Tokens(Style.WORDS, [(row[0][0], [cell for _, cell in row]) for row in cut], size=numbers)
    return None
