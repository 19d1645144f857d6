"""Simon Tatham's Filling: a game ID COLSxROWS:CLUES, alone or at the end of the game's address, or a save file."""

import re
from collections.abc import Sequence
from itertools import chain, groupby, islice
from string import ascii_lowercase, digits
from urllib.parse import unquote

from fastpoly import search
from fastpoly._checks import show
from fastpoly._log import warn
from fastpoly._text import Line
from fastpoly.errors import InputError
from fastpoly.fillomino.formats.spec import Grid, PuzzleSpec, blank_runs, in_rows, read_size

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
    return CAP, largest_region(rows, cols)


def recognises(rows: Sequence[Line]) -> bool:
    return _game_id(rows[-1]) is not None or _is_save(rows)


def read(rows: Sequence[Line]) -> PuzzleSpec:
    if _is_save(rows):
        saved = dict(_records(rows))
        if saved.get("game", "filling") != "filling":
            raise InputError(f"this save file is for the game {show(saved['game'])}, not for Filling")
        if not saved.keys() >= {"cparams", "desc"}:
            raise InputError("this save file is cut off: it lacks the line CPARAMS or DESC")
        rows = [(rows[0][0], f"{saved['cparams']}:{saved['desc']}")]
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
    cells, cap = _cells(match["body"], height * width), largest_region(height, width)
    if max(cells) > cap:
        message = (
            f"Filling allows clues up to {cap} on this board, unlike {max(cells)}: read with max_region={CAP}"
        )
        warn(message)
        cap = CAP
    elif cells.count(0) > cap and cap < CAP and _may_need_more(in_rows(cells, width), cap):
        warn(
            f"this game ID is read with max_region={cap}, Filling's limit on {height}x{width}: "
            "to allow larger regions, give the puzzle as a grid"
        )
    return PuzzleSpec(in_rows(cells, width), cap)


def _may_need_more(clues: Grid, cap: int) -> bool:
    """False if larger regions would add no solution, as in the game's own puzzles. The board is 8x8 at most."""
    from fastpoly.fillomino.solver.model import model_of

    model = model_of(PuzzleSpec(clues, CAP))
    grids = [] if model is None else list(islice(search.find(model.search(), search.SearchControl()), 2))
    return len(grids) > 1 or any(max(chain(*grid)) > cap for grid in grids)


def entries(rows: Sequence[Line], spec: PuzzleSpec) -> Grid:
    """The numbers on the board of a save file, after the moves that were not undone."""
    records = _records(rows) if _is_save(rows) else []
    moves = [(key, value) for key, value in records if key in ("move", "solve", "restart")]
    position = dict(records).get("statepos", "1")
    if not position.isdecimal() or not 1 <= int(position[:9]) <= len(moves) + 1:
        raise InputError(
            f"this save file is cut off: it has {len(moves)} moves, and is at state {show(position)}"
        )
    cells = list(chain(*spec.clues))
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
    return in_rows(cells, spec.size[1])


def remark_capitals(text: str) -> None:
    """Filling writes no capitals. Other programs' IDs use them for the clues from 10."""
    if capital := re.search(r"(?:\d:|\d%3[aA])[0-9a-z]*?([A-Z])[0-9a-zA-Z]*\s*$", text[-100_000:]):
        warn(
            f"the capital {capital[1]} in this game ID is read as a run of blanks, like {capital[1].lower()}: if it "
            "is a clue above 9, the ID is not Filling's, and the puzzle must be given as a grid"
        )


def write(spec: PuzzleSpec) -> str:
    rows, cols = spec.size
    largest, cap = max(chain(*spec.clues)), largest_region(rows, cols)
    if largest > cap:
        raise InputError(
            f"the tatham format cannot hold the clue {largest}: on {rows}x{cols}, Filling's clues end at {cap}"
        )
    if not spec.capped_at(cap):
        warn(f"on {rows}x{cols}, the game ID has Filling's rule max_region={cap}")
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
