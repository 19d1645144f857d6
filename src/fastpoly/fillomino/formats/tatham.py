"""Simon Tatham's Filling: a game ID COLSxROWS:CLUES, alone or at the end of the game's address, or a save file."""

import re
from collections.abc import Sequence
from itertools import chain, groupby
from string import ascii_lowercase, digits
from urllib.parse import unquote

from fastpoly._checks import show
from fastpoly._text import Line, check_decoded
from fastpoly.errors import InputError
from fastpoly.fillomino.formats.spec import PuzzleSpec, blank_runs, in_rows, read_size

CAP = 9
"""The most cells in a region of Filling, on a board that is large enough."""

_GAME_ID = re.compile(
    r"""(?:(?:\S*/)?(?P<game>\w+)\.html\#|game\ ?id:?\s*)?
        (?P<cols>\d+)(?:[x×](?P<rows>\d+))?(?P<kind>[:\#])(?P<body>.*)""",
    re.VERBOSE,
)
_RECORD = re.compile(r"\s*([a-z]+) *:(\d{1,9}):(.*)")  # of a save file: a key, the value's length, the value
_MOVE = re.compile(r"(\d{1,9}(?:,\d{1,9})*)_(\d)")


def largest_region(rows: int, cols: int) -> int:
    """The largest number that Filling takes, as a clue or from the player."""
    return min(CAP, max(rows, cols, 3))


def caps(rows: int, cols: int) -> tuple[int | None, ...]:
    return (largest_region(rows, cols),)


def recognises(rows: Sequence[Line]) -> bool:
    """A row of a grid may have a # or a colon in it too."""
    if (found := _game_id(rows[-1])) is None:
        return _is_save(rows)
    return bool(
        found["game"] or found["rows"] or re.fullmatch(r":\S*|#\d{6,}", found["kind"] + found["body"])
    )


def read(rows: Sequence[Line], text: str, filled: bool) -> PuzzleSpec:
    """`rows` are the lines of `text`, in lower case."""
    if records := _records(rows) if _is_save(rows) else []:
        saved = dict(records)
        if saved.get("game", "filling") != "filling":
            raise InputError(f"this save file is for the game {show(saved['game'])}, not for Filling")
        if not saved.keys() >= {"cparams", "desc"}:
            raise InputError("this save file is cut off: it lacks the line CPARAMS or DESC")
        rows = [(rows[0][0], f"{saved['cparams']}:{saved['desc']}")]
    check_decoded(*rows[-1])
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
    if capital := re.search(r"(?:\d:|\d%3[aA])[0-9a-z]*?([A-Z])[0-9a-zA-Z]*\s*\Z", text[-100_000:]):
        raise InputError(
            f"the capital {capital[1]} in this game ID is ambiguous, being either a run of blanks or another program's "
            f"clue above 9: write {capital[1].lower()}, or give the puzzle as a grid"
        )
    cells, cap = _cells(match["body"], height * width), largest_region(height, width)
    cap = cap if max(cells) <= cap else CAP
    return PuzzleSpec(in_rows(_after_moves(cells, records) if filled else cells, width), cap)


def _after_moves(cells: list[int], records: list[tuple[str, str]]) -> list[int]:
    """The numbers on the board of a save file, after the moves that were not undone."""
    moves = [(key, value) for key, value in records if key in ("move", "solve", "restart")]
    position = dict(records).get("statepos", "1")
    if not position.isdecimal() or not 1 <= int(position[:9]) <= len(moves) + 1:
        raise InputError(
            f"this save file is cut off: it has {len(moves)} moves, and is at state {show(position)}"
        )
    for key, value in moves[: int(position) - 1]:
        move = _MOVE.fullmatch(value)
        places = list(map(int, move[1].split(","))) if move else []
        if move and max(places) < len(cells):
            for place in places:
                cells[place] = int(move[2])
        elif key == "restart" or re.fullmatch(r"s\d+", value):
            cells = _cells(value if key == "restart" else value[1:], len(cells))
        else:
            raise InputError(f"this save file is damaged: {show(value)} is no move on its board")
    return cells


def write(spec: PuzzleSpec) -> str:
    rows, cols = spec.size
    largest, cap = max(chain(*spec.clues)), largest_region(rows, cols)
    if largest > cap:
        raise InputError(
            f"the tatham format cannot hold the clue {largest}: on {rows}x{cols}, Filling's clues end at {cap}"
        )
    return f"{cols}x{rows}:" + "".join(
        "".join(map(str, run)) if filled else blank_runs(len(list(run)), ascii_lowercase)
        for filled, run in groupby(chain(*spec.clues), bool)
    )


def _cells(body: str, area: int) -> list[int]:
    cells: list[int] = []
    for at, mark in enumerate(body, 1):
        if mark not in digits + ascii_lowercase:
            raise InputError(f"character {at} of this game ID's clues, {show(mark)}, has no meaning")
        cells += [int(mark)] if mark in digits else [0] * (ascii_lowercase.index(mark) + 1)
        if len(cells) > area:
            raise InputError(f"this game ID is too long: it holds more than its {area} cells")
    if len(cells) < area:
        raise InputError(f"this game ID is too short, or cut off: it holds {len(cells)} of its {area} cells")
    return cells


def _game_id(row: Line) -> re.Match[str] | None:
    return _GAME_ID.fullmatch(unquote(row[1]).strip())


def _is_save(rows: Sequence[Line]) -> bool:
    return any(line.lstrip().startswith("savefile:") for _, line in rows[:10])


def _records(rows: Sequence[Line]) -> list[tuple[str, str]]:
    return [(record[1], record[3]) for _, line in rows if (record := _RECORD.fullmatch(line))]
