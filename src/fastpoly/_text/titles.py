"""The alphabet of a grid, and by it the one test of whether a line is a title or a row."""

import re
from collections.abc import Callable
from itertools import groupby, pairwise
from typing import NamedTuple

from fastpoly._text import CAPTION, UNDECODED, Line, ambiguous, frames, trimmed

_SEPARATORS = ' ,;\t"'
_LONGEST = 1000  # characters in a line of a title, and lines in it
_WORD = re.compile(rf"(?:[^\W\d_]|{UNDECODED}){{2,}}")
_NUMBERED = re.compile(r"[A-Z][a-z]+\.? ?#?\d+|[^\W\d_]{2,} \d+")  # No.5, LEVEL 1
_COORDINATES = re.compile(r"(?i)(layer\W+)?row\W+col(umn)?(\W+(value|clue|number))?")
# A title without a word: #3, A, Q1, 2b, or a date.
_TAG = re.compile(
    r"# ?\d+|[^\W\d_][ -]?\d*[:)]?|第\d+\w|\d+(?:[^\W\d_]|\))|\d{1,4}([-/.])\d\d?\1\d\d?(\d\d)?"
)
_LABEL = r"(?:(?:size|rows?|col(?:umn)?s?|width|height|layers|by|[nmwhrc])\b[ :=]*){0,2}\d{1,9}"
SIZE = re.compile(rf'(?i)[(" ]*{_LABEL}(?:(?: ?[x×*,;\t] ?| +|"[,;]"){_LABEL}){{0,2}}[)",;\s]*')


class Alphabet(NamedTuple):
    """What the tokenizer must know of a kind of grid."""

    is_cell: Callable[[str], object]  # of a character or a field; a blank is a cell too
    blanks: str
    empty_is_cell: bool = False  # an empty field is no gap; in a picture, only if no blank is marked
    has_names: bool = False  # any words may head the rows and columns
    is_picture: bool = False  # a space is a column, rows may differ in length, and there may be layers
    is_staggered: bool = False  # its rows may be shifted against each other
    is_piled: bool = False  # its layers may differ in height
    lone_labels: Callable[[], bool] | None = None  # if any letters make a row: may one stand alone in it?


def split_title(lines: list[Line], alphabet: Alphabet) -> tuple[list[Line], list[Line]]:
    """The lines of the title, and the rest. A row with a slip of the pen stays, for its reader to report.

    >>> split_title([(1, "Room"), (2, "===="), (3, "ab#"), (4, "###")], Alphabet("#.".__contains__, "."))
    ([(1, 'Room'), (2, '====')], [(3, 'ab#'), (4, '###')])
    """
    start, last = 0, lines[-1][1]
    for index, (number, line) in enumerate(lines[:-1][:_LONGEST]):
        text, below = line.strip(_SEPARATORS), [row for _, row in lines[index + 1 : index + _LONGEST]]
        if not text:
            continue
        if SIZE.fullmatch(line) or re.match(CAPTION, text) or frames.is_part(line, last):
            break
        if index == start > 0 and re.fullmatch(r"([-_~*─━═])\1+", text):
            above = lines[index - 1][1].strip()
            marks = set("".join(below))  # a grid that has no blank yet may start with a row of them
            is_blank = not alphabet.is_picture and marks.isdisjoint(alphabet.blanks)
            is_mark = alphabet.is_cell(text[0]) and (text[0] in marks or is_blank)
            if is_mark and len(text) == len(last) == len(above) and len(set(above)) > 1:
                raise ambiguous(number, "an underline or a row", "underline the title with ===")
            if len(set(above)) == 1 or (is_mark and len(text) != len(above)):
                break
        elif set(text) != {"="} and not is_title(number, line, below, alphabet):
            break
        start = index + 1
    return (lines[:start], trimmed(lines[start:])) if start else ([], lines)


def is_title(number: int, line: str, grid: list[str], alphabet: Alphabet) -> bool:
    """Whether `line` is no row of `grid`, whose lines start with the nearest."""
    text = line.strip(_SEPARATORS)
    last = next((row for row in reversed(grid) if row.strip(_SEPARATORS)), "").rstrip("/").rpartition("/")[2]
    if not last or len(text) > _LONGEST:
        return False
    words = [word for word in _WORD.findall(text) if len(set(word.lower())) > 1]
    words = [word for word in words if not alphabet.is_cell(word)]
    if _COORDINATES.fullmatch(text):
        raise ambiguous(
            number, "a title or the heading of a list of cells", "draw the grid, without that line"
        )
    if not words:
        if alphabet.lone_labels and alphabet.is_picture and is_stray(line, grid):
            return _unless_pieces(number, alphabet)
        is_mark = text[0].isalpha() and text[0] in re.sub("(?i)true|false", "", "".join(grid))
        is_slip = len(text) == len(last) and (len(text) == 1 or text.islower())
        is_slip |= len(text.split()) == len(last.split()) > 1
        is_foreign = not all(map(alphabet.is_cell, text)) or (len(text) == 10 != len(last) and "-" in text)
        return bool(_TAG.fullmatch(text)) and is_foreign and not is_mark and not is_slip
    is_tabled = bool(re.search("[,;\t]", last))
    if not is_tabled and all(map(alphabet.is_cell, "".join(words))):
        return alphabet.lone_labels is not None and _is_word(number, line, grid, alphabet)
    if _NUMBERED.fullmatch(text) and not alphabet.has_names:
        return True
    is_lettered = re.search(r"(?i)^(\w)\1", text) or (re.search(r"[^\W\d_xXoO]", last) and not text.istitle())
    if is_lettered and len(text) == len(last) and " " not in text and not is_tabled:
        return False  # a row of a picture in several letters

    def is_sound(cell: str) -> bool:
        return bool(cell and alphabet.is_cell(cell)) or (len(cell) == 1 and cell in last)

    cells, model = (re.split("[,;\t]", row) if is_tabled else row.split() for row in (line, last))
    if is_tabled or model[1:]:
        sound, usual = (sum(is_sound(cell.strip(' "')) for cell in row) for row in (cells, model))
        is_as_wide = len(cells) == len(model) and sound >= (1 if is_tabled else max(usual, 1))
        return not is_as_wide and 2 * sound <= sum(map(bool, cells))
    for index, word in enumerate(cells):
        marks = [mark for mark in word if not mark.isalpha() and is_sound(mark)]
        if word.isdigit() and index and not alphabet.has_names:
            continue
        is_drawn = alphabet.is_picture and len(marks) == len(word) > 2 and len(set(marks)) > 1
        is_as_wide = len(word) == len(last) > 1 and (
            len(marks) == len(word) or (bool(marks) and not cells[1:])
        )
        if (is_drawn or is_as_wide or re.search(r"\w#(?!\d)", word)) and cells.count(word) == 1:
            return False
    return True


def _is_word(number: int, line: str, grid: list[str], alphabet: Alphabet) -> bool:
    """Whether letters that could all be cells are a title. Labels go on beside or below, or run A, B, C."""
    text, under = line.strip(), grid[0].strip()
    is_cased, is_numbered = text.lower() != text.upper(), bool(_NUMBERED.fullmatch(text))
    is_prose = (
        is_numbered or not is_cased or any(w.istitle() and w[0].lower() != w[1] for w in _WORD.findall(text))
    )
    layer_tops = (row for above, row in pairwise(grid) if above in ("", "//"))
    near = under + ("".join(layer_tops) if under and not is_prose else "")
    runs = ["".join(run) for _, run in groupby(filter(str.isalnum, text))]
    letters, lone = len("".join(runs)), sum(len(run) == 1 and run not in near for run in runs)
    in_order = sum(ord(b.lower()[0]) - ord(a.lower()[0]) == 1 for a, b in pairwise(runs))
    are_labels = 2 * lone < letters or 2 * in_order >= max(len(runs) - 1, 3)
    spare = "".join(dict.fromkeys(re.findall("[A-EGH]", text.upper())))  # the letters that name no piece
    are_labels |= not is_prose and len(spare) > 1 and "ABCDEGH".startswith(spare)
    is_as_wide = not is_numbered and any(len(row) == len(line) for row in grid)
    if set(under) == {"="} or (is_prose and under == "-" * len(text)):
        return True
    if not lone or (re.search(r"(^|\s)[.+~]|[.+~][^\s\d]|/", text) and not re.search("[a-z]{3} ", text)):
        return False
    if alphabet.is_picture and not are_labels and is_stray(line, grid):
        return (is_prose and (letters > 3 or not is_cased)) or _unless_pieces(number, alphabet)
    if not is_prose and (are_labels or lone < 3 or (is_as_wide and not alphabet.is_picture)):
        return False
    if not are_labels and (not under or not all(map(alphabet.is_cell, text.replace(" ", "")))):
        return True
    could_be_row = is_as_wide or not is_prose or (is_cased and (letters <= 3 or 2 * lone == letters))
    is_plain = is_as_wide and not is_prose  # so a slip in a row is not lost
    if are_labels or is_plain or could_be_row:
        return _unless_pieces(number, alphabet, are_labels or is_plain)
    return True


def is_stray(line: str, grid: list[str]) -> bool:
    """Whether `line` is shorter than rows of one length, and its labels stand alone and follow no others."""
    marks = line.replace(" ", "")
    if len(grid) < 2 or len(line) >= len(grid[0]) or len(set(map(len, grid))) > 1 or not marks.isalnum():
        return False
    known = f"0@`{marks}{''.join(grid)}"  # labels may also start at 1, A or a
    follow = all(chr(ord(mark) - 1) in known for mark in set(marks))
    return len(set(marks) - set(grid[0])) == len(marks) > 1 and not follow


def _unless_pieces(number: int, alphabet: Alphabet, is_likely: bool = False) -> bool:
    """True, for a title, unless its letters could be cells that stand alone."""
    if is_likely or (alphabet.lone_labels and alphabet.lone_labels()):
        remedy = "label pieces A, B, C" if alphabet.is_picture else "write clues in digits"
        raise ambiguous(number, "a title or a row", f"underline a title with ===, or {remedy}")
    return True
