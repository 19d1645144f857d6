"""The puzzle that a Fillomino command is given, and what a player has entered in it."""

from __future__ import annotations

import re
from functools import partial
from typing import NamedTuple

from fastpoly.cli.flags import Args, Parser, positive
from fastpoly.cli.source import parsed
from fastpoly.fillomino import Puzzle, formats
from fastpoly.fillomino.formats import FORMATS
from fastpoly.fillomino.formats.spec import Grid

# An argument that is a puzzle rather than the name of a missing file: a link, a game ID or a grid.
_PUZZLE = re.compile(
    r"://|^\[|\?\w+[/%]|\n|^fillomino\w*/(\d|t/|v:)|^pzprv3[./]|^\d+(x\d+)?[:#]|^(?!\d*$)[\d\s.,;/?#_-]+$"
    r"|^(?=.*/)(?=.*(\.\.$|\w\.(/|$)|\.\d))[\da-f./]+$",
    re.IGNORECASE,
)
_SOURCE_HINT = "give a file, a link, or a grid such as 1.3/..2"


class Game(NamedTuple):
    puzzle: Puzzle
    filled: Grid
    """The clues, and the player's numbers."""


def add_source(parser: Parser) -> None:
    parser.add_argument(
        "source", metavar="FILE|URL|-", help="a file, a link, a grid, or - for standard input"
    )
    parser.add_argument(
        "--format", type=str.lower, choices=FORMATS, help="the format of the input (default: detected)"
    )
    parser.add_argument("--max-region", type=positive, metavar="N", help="no region has more than N cells")
    parser.add_argument("--no-hidden-regions", action="store_true", help="every region must hold a clue")


def add_filled(parser: Parser) -> None:
    parser.add_argument(
        "--filled", metavar="FILE|GRID|-", help="the player's numbers (default: those of a saved game)"
    )


def game_of(args: Args) -> Game:
    """The input, under its own rules and those of the flags."""

    def read(text: str) -> tuple[formats.PuzzleSpec, Grid]:
        spec = formats.read(text, args.format, not args.no_hidden_regions)
        return spec, formats.read(text, args.format, filled=True).clues if "filled" in args else spec.clues

    spec, filled = parsed(args.source, read, _PUZZLE.search, _SOURCE_HINT)
    if getattr(args, "filled", None) is not None:
        filled = parsed(args.filled, partial(formats.read, filled=True), _PUZZLE.search, _SOURCE_HINT).clues
    cap = min(filter(None, [spec.max_region, args.max_region]), default=None)
    return Game(Puzzle(spec.clues, cap, spec.hidden_regions, spec.walls), filled)


def bare_numbers(grid: Grid) -> str:
    return Puzzle(grid).to_text("plain").rstrip("\n")
