"""The files that puzz.link saves: a header, the clues, the player's numbers, and the edges."""

import re
from collections.abc import Sequence
from itertools import takewhile
from urllib.parse import unquote

from fastpoly._checks import show
from fastpoly._text import Line, Row, check_decoded
from fastpoly.errors import InputError
from fastpoly.fillomino.formats.spec import UNKNOWN, PuzzleSpec, Wall, edges, read_clue, read_size
from fastpoly.fillomino.formats.url import FLAG_CAP

_START = re.compile(r"\s*pzprv3(\.\d+)?\s*(/|$)")
_IN_LINK = re.compile(r"[?&#](pzprv3[^&#]*)")  # as "duplicate the board" makes it
_GIVEN_WALLS = ("x", "-x")
_PLAYERS_MARKS = ("0", "1", "-1", "2")


def recognises(rows: Sequence[Line]) -> bool:
    return any(_START.match(line) or _IN_LINK.search(line) for _, line in rows)


def read(rows: Sequence[Line], filled: bool) -> PuzzleSpec:
    items = _items(rows)
    for number, tokens in items:
        check_decoded(number, "".join(tokens))
    if len(items) < 4:
        raise InputError("this pzprv3 file is cut off: it should start with pzprv3, fillomino, ROWS, COLS")
    _, name, height, width = (" ".join(tokens) for _, tokens in items[:4])
    if name not in ("fillomino", "fillomino01"):
        raise InputError(f"this pzprv3 file is for the puzzle {show(name)}, not for Fillomino")
    n_rows, n_cols = read_size(height, width)
    body = items[4:]
    flags = "".join(body.pop(0)[1]) if body and "".join(body[0][1]).isalpha() else ""
    if flags not in ("", "t"):
        raise InputError(f"this pzprv3 file has the flag {show(flags)}: a variant that is not supported")
    across, down = edges(n_rows, n_cols)
    edge_rows = [row for row in across + down if row]
    _check_shape(body, n_rows, [n_cols] * (2 * n_rows) + [len(row) for row in edge_rows])
    clues = tuple(tuple(_clue(token, number) for token in tokens) for number, tokens in body[:n_rows])
    if filled and body[n_rows:]:
        clues = tuple(
            tuple(
                clue if clue > 0 else _entry(token, number) for clue, token in zip(row, tokens, strict=True)
            )
            for row, (number, tokens) in zip(clues, body[n_rows:], strict=False)
        )
    return PuzzleSpec(clues, FLAG_CAP if flags else None, True, _walls(body[2 * n_rows :], edge_rows))


def _entry(token: str, number: int) -> int:
    """A player's number. Notes in brackets after it are passed over."""
    value = token.partition("[")[0]
    return 0 if value in ("", ".", "-", "+") else read_clue(value, f"line {number}", ".")


def write(spec: PuzzleSpec) -> str:
    rows, cols = spec.size
    walls = set(spec.walls)
    across, down = edges(rows, cols)
    grids = [
        *([str(clue or ".") for clue in row] for row in spec.clues),
        *[["."] * cols] * rows,
        *(["X" if edge in walls else "0" for edge in row] for row in across + down),
    ]
    header = ["pzprv3", "fillomino", str(rows), str(cols), *([] if spec.capped_at(None) else ["t"])]
    return "\n".join(header + ["".join(token + " " for token in row) for row in grids]) + "\n"


def _items(rows: Sequence[Line]) -> list[Row]:
    """The tokens of each line that is not blank, from "pzprv3" up to the notes. A slash ends a line too."""
    if link := _IN_LINK.search(rows[-1][1]):
        rows = [(rows[-1][0], re.sub("[_+]", " ", unquote(link[1]).lower().replace("\n", "/")).rstrip(">) "))]
    start = next((index for index, (_, line) in enumerate(rows) if _START.match(line)), None)
    if start is None:
        raise InputError("a pzprv3 file must start with the line pzprv3")
    for number, line in rows[start + 1 :]:
        if _START.match(line):
            raise InputError(f"line {number} starts a second puzzle: give one at a time")
    if any(re.search(r'"variant"\s*:\s*true', line) for _, line in rows[start:]):
        raise InputError("this pzprv3 file is marked as a variant, with rules that the file does not hold")
    items = ((number, part.split()) for number, line in rows[start:] for part in line.split("/"))
    filled = (item for item in items if item[1])
    return list(takewhile(lambda item: not item[1][0].startswith(("info:", "history:")), filled))


def _check_shape(body: Sequence[Row], rows: int, widths: Sequence[int]) -> None:
    for (number, tokens), width in zip(body, widths, strict=False):
        if len(tokens) != width:
            raise InputError(
                f"line {number}: {show(' '.join(tokens))} has {len(tokens)} entries, not {width}"
            )
    if len(body) > len(widths):
        number, tokens = body[len(widths)]
        raise InputError(f"line {number}: {show(' '.join(tokens))} follows the end of the puzzle")
    if len(body) not in (rows, 2 * rows, len(widths)):
        raise InputError(
            f"this pzprv3 file is cut off: {len(body)} lines follow its header, "
            f"where the clues take {rows} and the whole puzzle {len(widths)}"
        )


def _clue(token: str, number: int) -> int:
    if token in (".", "-"):
        return 0 if token == "." else UNKNOWN
    clue = read_clue(token, f"line {number}", ". or -")
    if not clue:
        raise InputError(f"line {number} has a clue of 0, which no region can have")
    return clue


def _walls(marks: Sequence[Row], edge_rows: Sequence[Sequence[Wall]]) -> tuple[Wall, ...]:
    walls = []
    for (number, tokens), row in zip(marks, edge_rows, strict=False):
        for token, edge in zip(tokens, row, strict=True):
            if token in _GIVEN_WALLS:
                walls.append(edge)
            elif token not in _PLAYERS_MARKS:
                raise InputError(f"line {number}: {show(token)} is not a mark for an edge")
    return tuple(sorted(walls))
