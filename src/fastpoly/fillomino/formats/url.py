"""Links to puzz.link and pzv.jp: ...?fillomino/[t/]COLS/ROWS/CLUES[WALLS]."""

import re
from collections.abc import Sequence
from itertools import chain, groupby
from urllib.parse import unquote

from fastpoly._checks import show
from fastpoly._text import Line, check_decoded
from fastpoly.errors import InputError
from fastpoly.fillomino.formats.spec import UNKNOWN, PuzzleSpec, Wall, blank_runs, edges, in_rows, read_size

FLAG_CAP = 3
"""The most cells in a region under the flag t."""

_HEX = "0123456789abcdef"
_BASE_32 = _HEX + "ghijklmnopqrstuv"
_RUNS = "ghijklmnopqrstuvwxyz"
# The mark before a large clue: how many hex digits follow, and what is added to them.
_LARGE = {"-": (2, 0), "+": (3, 0), "=": (3, 4096), "@": (3, 8192), "*": (4, 12240), "$": (5, 77776)}
_NAME = re.compile(r"fillomino(01)?(_edit|_play)?")
_OURS = re.compile(r"fillomino(01)?(_edit|_play)?(/|%2f|%252f)(\d+|[a-z]|v:|v%3a)(/|%2)")
_ANY_LINK = re.compile(r"://|%3a%2f|\?fillomino|^fillomino\w*/|^\S*?[g-z]{2}\w{0,30}/\S*\d/\d")
_QUERY = re.compile(r"[a-z][\w-]*(/|$)")
_ESCAPE = re.compile(r"%(0[9ad]|2[02-79a-f]|3[ad-f]|40)")  # what encoders replace of a link and its ends


def caps(rows: int, cols: int) -> tuple[int | None, ...]:
    return None, FLAG_CAP


def recognises(rows: Sequence[Line]) -> bool:
    return any(_OURS.search(line) for _, line in rows) or bool(_ANY_LINK.search(rows[-1][1][:1000]))


def read(rows: Sequence[Line]) -> PuzzleSpec:
    name, *parts = _query(rows).split("/")
    if not _NAME.fullmatch(name):
        raise InputError(f"this link is for the puzzle {show(name)}, not for Fillomino")
    if parts and parts[0].startswith("v:"):
        raise InputError(
            f"this link is marked {show(parts[0])}: a variant, with rules that the link does not hold"
        )
    flags = parts.pop(0) if parts and parts[0].isalpha() else ""
    if flags not in ("", "t"):
        raise InputError(f"this link has the flag {show(flags)}: a variant that is not supported")
    if len(parts) < 3:
        raise InputError("this link is cut off: it should end in fillomino/COLS/ROWS/CLUES")
    height, width = read_size(parts[1], parts[0])
    body, _, extra = _unescaped("/".join(parts[2:]), height * width).partition("/")
    if extra.strip("/"):
        raise InputError(f"this link goes on after its clues, with {show(extra)}")
    if re.search(r"[^.]\.\.\.$", body):
        raise InputError(
            "this link is ambiguous, since its last three dots could be ? clues or the mark of a link that is cut off: "
            "copy the whole link again, or write those dots as i"
        )
    cells, rest = _clues(body, height * width)
    return PuzzleSpec(in_rows(cells, width), FLAG_CAP if flags else None, True, _walls(rest, height, width))


def write(spec: PuzzleSpec) -> str:
    rows, cols = spec.size
    body = "".join(
        "".join(map(_token, run)) if filled else blank_runs(len(list(run)), _RUNS)
        for filled, run in groupby(chain(*spec.clues), bool)
    )
    if spec.walls:
        walls = set(spec.walls)
        for family in edges(rows, cols):
            bits = "".join("01"[edge in walls] for edge in chain(*family))
            body += "".join(
                _BASE_32[int(bits[at : at + 5].ljust(5, "0"), 2)] for at in range(0, len(bits), 5)
            )
    return f"https://puzz.link/p?fillomino/{'' if spec.capped_at(None) else 't/'}{cols}/{rows}/{body}"


def _query(rows: Sequence[Line]) -> str:
    """The part of the link that starts with the puzzle's name."""
    number, link = next((row for row in rows if _OURS.search(row[1])), rows[-1])
    if number != rows[-1][0]:
        raise InputError(
            f"the link in line {number} is followed by more lines: give one link, unbroken, on one line"
        )
    for _ in range(2):  # a link inside another link is encoded as a whole
        if re.search(r"[a-z1]%(25)?2f(\d+|[a-z]|v%\w+)%(25)?2f", link) and not re.search(r"/\d+/\d+/", link):
            link = unquote(link).lower()
    pieces = re.split(r"[?&#]", link)
    # Only a link without host and path has the puzzle in its first piece, where words may precede it.
    first = re.search(r"""(?:^|[\s<("'])([a-z][\w-]{0,40}/(?:[^\s/]{0,80}/){0,2}\d+/.*)""", pieces[0])
    later = [piece for piece in pieces[1:] if _QUERY.match(piece)]
    query = next((piece for piece in later if "/" in piece), first[1] if first else None)
    if query is None:
        query = next((piece for piece in [*later, pieces[0]] if _NAME.match(piece)), None)
    if query is None:
        raise InputError(f"{show(link)} holds no puzzle: a Fillomino link ends in ?fillomino/COLS/ROWS/CLUES")
    check_decoded(number, query)
    return query


def _unescaped(body: str, area: int) -> str:
    """The clues and walls, less percent-encoding. A % that encodes nothing is an old spelling of @."""

    def character(escape: re.Match[str]) -> str:
        digits = body[escape.start() + 1 : escape.start() + 4]
        if len(digits) == 3 and digits[2] in _HEX and _LARGE["@"][1] + int(digits, 16) <= area:
            raise InputError(f"in this link, %{digits} is ambiguous: decode it, or write that clue with @")
        return chr(int(escape[1], 16))

    plain = re.split(r"[?&#]", _ESCAPE.sub(character, body))[0]
    return plain.rstrip(" \t\r\n>)]\"',;").replace("%", "@")


def _clues(body: str, area: int) -> tuple[list[int], str]:
    """The cells in reading order, and what follows them in `body`."""
    cells: list[int] = []
    at = 0
    while at < len(body) and len(cells) < area:
        mark = body[at]
        at += 1
        if mark in _RUNS or mark == ".":
            cells += [UNKNOWN] if mark == "." else [0] * (_RUNS.index(mark) + 1)
            continue
        if mark in _LARGE:
            length, base = _LARGE[mark]
            digits = body[at : at + length]
            at += length
            if len(digits) < length or digits.strip(_HEX):
                raise InputError(f"this link is cut off or damaged inside the clue {show(mark + digits)}")
            cells.append(base + int(digits, 16))
        elif mark in _HEX:
            cells.append(int(mark, 16))
        else:
            hint = " (a + may have become a space)" if mark == " " else ""
            raise InputError(f"character {at} of this link's clues, {show(mark)}, has no meaning{hint}")
        if not cells[-1]:
            raise InputError(f"character {at} of this link's clues is a clue of 0, which no region can have")
    if len(cells) != area:
        problem = "is cut off" if len(cells) < area else "is damaged"
        raise InputError(
            f"this link {problem}: it holds {len(cells)} cells, where its size has {area}; copy the whole link again"
        )
    return cells, body[at:]


def _walls(digits: str, rows: int, cols: int) -> tuple[Wall, ...]:
    if not digits:
        return ()
    places: list[Wall | None] = []
    for family in edges(rows, cols):
        places += chain(*family)
        places += [None] * (-len(places) % 5)
    if len(digits) * 5 != len(places) or digits.strip(_BASE_32):
        raise InputError(
            f"this link is cut off or damaged: {show(digits)} follows the last cell, "
            f"where only given walls may, in {len(places) // 5} base-32 digits"
        )
    bits = "".join(f"{int(digit, 32):05b}" for digit in digits)
    walls = [place for place, bit in zip(places, bits, strict=True) if bit == "1"]
    if None in walls:
        raise InputError(f"this link is damaged: its walls, {show(digits)}, include one outside the board")
    return tuple(sorted(filter(None, walls)))


def _token(clue: int) -> str:
    if clue < 16:
        return _HEX[clue]
    mark = next((mark for mark in "$*@=" if clue >= _LARGE[mark][1]), "-" if clue < 256 else "+")
    length, base = _LARGE[mark]
    if clue - base >= 16**length:
        raise InputError(f"the url format cannot hold the clue {clue}")
    return f"{mark}{clue - base:0{length}x}"
