"""Fillomino puzzles as text: reading, with the format detected, and writing."""

import re
from collections.abc import Callable
from typing import NamedTuple

from fastpoly._checks import show, within_limit
from fastpoly._text import count_rows, decode, lines
from fastpoly.errors import InputError
from fastpoly.fillomino.formats import plain, pzprv3, tatham, url
from fastpoly.fillomino.formats.spec import MAX_CELLS, MAX_DIGITS, UNKNOWN, PuzzleSpec

__all__ = ["FORMATS", "PuzzleSpec", "read", "write"]

MAX_CHARACTERS = 1 << 21
MAX_LINES = 5 * MAX_CELLS  # pzprv3 takes four for each row
_PENPA = re.compile(r"penpa-edit|/penpa|[?#&]m=(edit|solve)&p=")


class _Format(NamedTuple):
    write: Callable[[PuzzleSpec], str]
    caps: Callable[[int, int], tuple[int | None, ...]] = lambda rows, cols: (None,)
    """The values of `max_region` that it can hold, on a board of that size."""
    walls: bool = False


_FORMATS = {
    "url": _Format(url.write, url.caps, walls=True),
    "pzprv3": _Format(pzprv3.write, url.caps, walls=True),
    "tatham": _Format(tatham.write, tatham.caps),
    "janko": _Format(plain.write_janko),
    "plain": _Format(plain.write),
}
FORMATS = tuple(_FORMATS)


def read(
    text: str | bytes, format: str | None = None, hidden_regions: bool = True, filled: bool = False
) -> PuzzleSpec:
    """The puzzle in `text`, whose format is detected unless it is given.

    With `filled`, the numbers that the player of a saved game has entered stand among the clues.

    >>> read("https://puzz.link/p?fillomino/t/3/2/1g3h2")
    PuzzleSpec(clues=((1, 0, 3), (0, 0, 2)), max_region=3, hidden_regions=True, walls=())
    """
    name = None if format is None else _checked(format)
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
    if name == "pzprv3" or (name is None and pzprv3.recognises(rows)):
        spec = pzprv3.read(rows, filled)
    elif name == "tatham" or (name is None and tatham.recognises(rows)):
        spec = tatham.read(rows, text, filled)
    elif name == "url" or (name is None and url.recognises(rows)):
        spec = url.read(rows)
    else:
        spec = plain.read(text, "size" if name == "janko" else "row" if name else None)
    if not hidden_regions and any(UNKNOWN in row for row in spec.clues):
        raise InputError(
            "a clue of unknown value (?) is ambiguous where no region may be hidden, being either a blank or a clue "
            "that its region holds: write its number or a blank, or allow hidden regions"
        )
    clues = tuple(tuple(max(clue, 0) for clue in row) for row in spec.clues)
    return spec._replace(clues=clues, hidden_regions=hidden_regions)


def write(spec: PuzzleSpec, format: str) -> str:
    """The text of a puzzle. A format that would lose one of its rules is refused.

    >>> write(PuzzleSpec(((1, 0, 3), (0, 0, 2)), max_region=3), "tatham")
    '3x2:1a3b2'
    """
    chosen = _FORMATS[_checked(format)]
    refusal = f"the {format} format cannot hold"
    if not spec.hidden_regions:
        raise InputError(f"{refusal} the rule hidden_regions=False")
    if spec.walls and not chosen.walls:
        raise InputError(f"{refusal} given walls: use url or pzprv3")
    caps = chosen.caps(*spec.size)
    if not any(map(spec.capped_at, caps)):
        held = " or ".join(map(str, caps))
        raise InputError(f"{refusal} the rule max_region={show(spec.max_region)}, only max_region={held}")
    if max(map(max, spec.clues)) >= 10**MAX_DIGITS:
        raise InputError(f"{refusal} a clue of more than {MAX_DIGITS} digits")
    return chosen.write(spec)


def _checked(format: str) -> str:
    if not isinstance(format, str) or format.lower() not in _FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {show(format)}")
    return format.lower()
