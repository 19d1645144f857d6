"""Game IDs of Simon Tatham's Filling: COLSxROWS:CLUES, alone or at the end of the game's address."""

import re
from collections.abc import Sequence
from itertools import chain, groupby
from string import ascii_lowercase, digits
from urllib.parse import unquote

from fastpoly._checks import show
from fastpoly._text import Line
from fastpoly.errors import InputError
from fastpoly.fillomino.formats.spec import Spec, blank_runs, in_rows, read_size

CAP = 9
"""The most cells in a region of Filling."""

_GAME_ID = re.compile(
    r"""(?:(?:\S*/)?(?P<game>\w+)\.html\#|game\ ?id:?\s*)?
        (?P<cols>\d+)(?:[x×](?P<rows>\d+))?(?P<kind>[:\#])(?P<body>.*)""",
    re.VERBOSE,
)


def recognises(rows: Sequence[Line]) -> bool:
    return _game_id(rows[-1]) is not None


def read(rows: Sequence[Line]) -> Spec:
    match = _game_id(rows[-1])
    if match is None:
        raise InputError(f"line {rows[-1][0]}: {show(rows[-1][1])} is not a game ID such as 3x2:1a3b2")
    for row in rows[:-1]:
        if _game_id(row):
            raise InputError(f"lines {row[0]} and {rows[-1][0]} both hold a game ID: give one at a time")
    if match["game"] not in (None, "filling"):
        raise InputError(f"this link is for the game {show(match['game'])}, not for Filling")
    if match["kind"] == "#":
        raise InputError("this is a random seed, not a puzzle: copy the game ID, which has a colon")
    height, width = read_size(match["rows"] or match["cols"], match["cols"])
    area = height * width
    cells: list[int] = []
    for at, mark in enumerate(match["body"], 1):
        if mark not in digits + ascii_lowercase:
            raise InputError(f"character {at} of this game ID's clues, {show(mark)}, has no meaning")
        cells += [int(mark)] if mark in digits else [0] * (ascii_lowercase.index(mark) + 1)
        if len(cells) > area:
            raise InputError(f"this game ID is too long: it holds more than its {area} cells")
    if len(cells) < area:
        raise InputError(f"this game ID is too short, or cut off: it holds {len(cells)} of its {area} cells")
    return Spec(in_rows(cells, width), CAP)


def write(spec: Spec) -> str:
    rows, cols = spec.size
    largest = max(chain(*spec.clues))
    if largest > CAP:
        raise InputError(f"the tatham format cannot hold the clue {largest}: its clues end at {CAP}")
    return f"{cols}x{rows}:" + "".join(
        "".join(map(str, run)) if filled else blank_runs(len(list(run)), ascii_lowercase)
        for filled, run in groupby(chain(*spec.clues), bool)
    )


def _game_id(row: Line) -> re.Match[str] | None:
    return _GAME_ID.fullmatch(unquote(row[1]).strip())
