"""Fillomino puzzles as text: reading, with the format detected, and writing."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from fastpoly._checks import show, within_limit
from fastpoly._text import Line, count_rows, decode, lines
from fastpoly.errors import InputError
from fastpoly.fillomino.formats import janko, plain, pzprv3, tatham, url
from fastpoly.fillomino.formats.layout import lay_out
from fastpoly.fillomino.formats.spec import MAX_CELLS, MAX_DIGITS, Grid, PuzzleSpec

__all__ = ["FORMATS", "PuzzleSpec", "read", "read_filled", "write"]

MAX_CHARACTERS = 1 << 21
MAX_LINES = 5 * MAX_CELLS  # pzprv3 takes four for each row
_PENPA = re.compile(r"penpa-edit|/penpa|[?#&]m=(edit|solve)&p=")


class _Format(NamedTuple):
    read: Callable[[Sequence[Line]], PuzzleSpec]
    """Is given at least one line, in lower case."""
    write: Callable[[PuzzleSpec], str]
    caps: Callable[[int, int], tuple[int | None, ...]] = lambda rows, cols: (None,)
    """The values of `max_region` that it can hold, on a board of that size."""
    walls: bool = False
    entries: Callable[[Sequence[Line], PuzzleSpec], Grid] = lambda rows, spec: spec.clues
    """The clues together with the numbers that a player has entered."""


_FORMATS = {
    "url": _Format(url.read, url.write, url.caps, walls=True),
    "pzprv3": _Format(pzprv3.read, pzprv3.write, url.caps, True, pzprv3.entries),
    "tatham": _Format(tatham.read, tatham.write, tatham.caps, entries=tatham.entries),
    "janko": _Format(janko.read, janko.write),
    "plain": _Format(plain.read, plain.write),
}
FORMATS = tuple(_FORMATS)


def read(text: str | bytes, format: str | None = None) -> PuzzleSpec:
    """The puzzle in `text`, whose format is detected unless it is given.

    >>> read("https://puzz.link/p?fillomino/t/3/2/1g3h2")
    PuzzleSpec(clues=((1, 0, 3), (0, 0, 2)), max_region=3, hidden_regions=True, walls=())
    """
    chosen, rows = _opened(text, format)
    return chosen.read(rows)


def read_filled(text: str | bytes, format: str | None = None) -> PuzzleSpec:
    """As `read`, but the numbers that the player of a saved game has entered stand among the clues."""
    chosen, rows = _opened(text, format)
    spec = chosen.read(rows)
    return spec._replace(clues=chosen.entries(rows, spec))


def _opened(text: str | bytes, format: str | None) -> tuple[_Format, list[Line]]:
    chosen = None if format is None else _named(format)
    text = decode(text)
    within_limit(len(text), MAX_CHARACTERS, "characters in the text of a Fillomino puzzle")
    within_limit(count_rows(text), MAX_LINES, "lines in the text of a Fillomino puzzle")
    rows = lines(text.lower())
    if not rows:
        raise InputError("there is no puzzle: the text is empty")
    if _PENPA.search(rows[-1][1]):
        raise InputError(
            "this is a Penpa+ link, which holds a drawing and not a puzzle's rules: give a puzz.link link or the grid"
        )
    chosen = chosen or _FORMATS[_detect(rows)]
    if chosen is _FORMATS["tatham"]:
        tatham.remark_capitals(text)
    return chosen, rows


def write(spec: PuzzleSpec, format: str) -> str:
    """The text of a puzzle. A format that would lose one of its rules is refused.

    >>> write(PuzzleSpec(((1, 0, 3), (0, 0, 2)), max_region=3), "tatham")
    '3x2:1a3b2'
    """
    chosen = _named(format)
    refusal = f"the {format} format cannot hold"
    if not spec.hidden_regions:
        raise InputError(f"{refusal} the rule hidden_regions=False")
    if spec.walls and not chosen.walls:
        raise InputError(f"{refusal} given walls: use url or pzprv3")
    caps = chosen.caps(*spec.size)
    if not any(map(spec.capped_at, caps)):
        held = " or ".join(map(str, dict.fromkeys(caps)))
        raise InputError(f"{refusal} the rule max_region={show(spec.max_region)}, only max_region={held}")
    if max(map(max, spec.clues)) >= 10**MAX_DIGITS:
        raise InputError(f"{refusal} a clue of more than {MAX_DIGITS} digits")
    return chosen.write(spec)


def _named(format: str) -> _Format:
    if not isinstance(format, str) or format.lower() not in _FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {show(format)}")
    return _FORMATS[format.lower()]


def _detect(rows: Sequence[Line]) -> str:
    if pzprv3.recognises(rows):
        return "pzprv3"
    if tatham.recognises(rows):
        return "tatham"
    if url.recognises(rows):
        return "url"
    layout = lay_out(rows)
    if janko.recognises(layout):
        return "janko"
    plain.refuse_headings(layout)
    return "plain"
