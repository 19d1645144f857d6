"""`fastpoly fillomino`: check, solve, sweep, count and generate."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from fastpoly import fillomino
from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Args, Parser, command, numbers, positive, size
from fastpoly.cli.searching import counting, keywords, report_count, report_solutions, save_picture, wanted
from fastpoly.cli.source import parsed
from fastpoly.errors import InputError
from fastpoly.fillomino import Puzzle
from fastpoly.fillomino.formats import FORMATS, tatham
from fastpoly.fillomino.setting.generate import DIFFICULTIES

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands

# An argument that is a puzzle rather than the name of a missing file: a link, a game ID or a grid.
_PUZZLE = re.compile(
    r"://|\?\w+[/%]|\n|^fillomino\w*/(\d|t/|v:)|^pzprv3[./]|^\d+(x\d+)?[:#]|^(?!\d*$)[\d\s.,;/?_-]+$"
    r"|^(?=.*/)(?=.*(\.\.$|\w\.(/|$)|\.\d))[\da-f./]+$",
    re.IGNORECASE,
)
_SOURCE_HINT = "give a file, a link, or a grid such as 1.3/..2"


def register(commands: Commands) -> None:
    summary = "check, solve, count and generate Fillomino grids"
    group = commands.add_parser("fillomino", help=summary, description=fillomino.__doc__)
    group.epilog = 'examples:\n  fastpoly fillomino solve "3.3/..." --all\n  fastpoly fillomino count 4x4'
    commands = group.commands()

    parser = command(
        commands,
        "check",
        _check,
        "say whether a filled grid is valid, and name each wrong region",
        "fastpoly fillomino check grid.txt",
        "fastpoly fillomino check 13/33",
    )
    _add_source(parser)
    parser.add_shared(output="the grid")

    parser = command(
        commands,
        "solve",
        _solve,
        "solve a puzzle",
        'fastpoly fillomino solve "https://puzz.link/p?fillomino/2/2/1i"',
        "fastpoly fillomino solve puzzle.csv --unique --output solved.svg",
    )
    _add_source(parser)
    parser.add_argument("--no-hidden-regions", action="store_true", help="every region must hold a clue")
    parser.add_verbs("solutions").add_argument(
        "--unique", action="store_true", help="prove that there is one solution, or print two (status 1)"
    )
    parser.add_argument("--plain", action="store_true", help="print bare numbers rather than a drawing")
    parser.add_shared(output="the first solution", counts=True)

    parser = command(
        commands,
        "sweep",
        _sweep,
        "form every grid of a size, test each, and count the valid ones",
        "fastpoly fillomino sweep 3x3",
        "fastpoly fillomino sweep 3x4 --candidates 1-5",
    )
    _add_board(parser)
    parser.add_shared(counts=True)

    parser = command(
        commands,
        "count",
        _count,
        "count the valid grids of a size, without forming them",
        "fastpoly fillomino count 4x4",
        "fastpoly fillomino count 5x5 --candidates 1-5 --checkpoint count.json",
    )
    _add_board(parser)
    parser.add_shared(counts=True, memo=True)

    parser = command(
        commands,
        "generate",
        _generate,
        "make a new puzzle with one solution",
        "fastpoly fillomino generate 10x10 --seed 1 --difficulty hard --output puzzle.svg",
        "fastpoly fillomino generate 7x7 --format url | fastpoly fillomino solve -",
    )
    parser.add_argument("size", type=size, metavar="ROWSxCOLS")
    parser.add_argument("--seed", type=int, help="the same seed gives the same puzzle (default: a new one)")
    parser.add_argument(
        "--difficulty",
        type=str.lower,
        choices=DIFFICULTIES,
        default="medium",
        help="(default: medium)",
    )
    parser.add_argument("--no-symmetry", action="store_true", help="place the clues freely")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=FORMATS,
        help="how to print it (default: drawn on a terminal, otherwise plain)",
    )
    parser.add_shared(output="the unsolved puzzle")


def _add_source(parser: Parser) -> None:
    parser.add_argument(
        "source", metavar="FILE|URL|-", help="a file, a link, a grid, or - for standard input"
    )
    parser.add_argument(
        "--format", type=str.lower, choices=FORMATS, help="the format of the input (default: detected)"
    )
    parser.add_argument("--max-region", type=positive, metavar="N", help="no region has more than N cells")


def _add_board(parser: Parser) -> None:
    parser.add_argument("size", type=size, metavar="ROWSxCOLS")
    parser.add_argument(
        "--candidates",
        type=numbers,
        metavar="LIST",
        help="the numbers to use, as 1-3,6 (default: all that fit)",
    )


def _parse(text: str, format: str | None) -> Puzzle:
    if text.startswith("┌"):
        raise InputError(
            "this is a drawing: print the grid with `solve --plain` or `generate --format plain`"
        )
    return Puzzle.parse(text, format)


def _puzzle(args: Args, hidden_regions: bool = True) -> Puzzle:
    """The input, under its own rules and those of the flags."""
    puzzle = parsed(args.source, partial(_parse, format=args.format), _PUZZLE.search, _SOURCE_HINT)
    cap = min(filter(None, [puzzle.max_region, args.max_region]), default=None)
    return Puzzle(puzzle.clues, cap, hidden_regions, puzzle.walls)


def _check(args: Args, console: Console) -> Status:
    puzzle = _puzzle(args)
    faults = list(_faults(puzzle))
    if args.json:
        console.json(valid=not faults, violations=faults)
    else:
        console.print(
            "\n".join(["invalid" if faults else "valid", *(str(fault["message"]) for fault in faults)])
        )
    save_picture(args, puzzle)
    return Status.NO if faults else Status.DONE


def _faults(puzzle: Puzzle) -> Iterator[dict[str, object]]:
    """Each way in which the clues, taken as a filled grid, break the puzzle's rules."""
    grid = puzzle.clues
    for value, region in fillomino.violations(grid):
        cells = sorted(region)
        amount = f"{len(cells)} cell{'s' * (len(cells) > 1)}"
        name = f"region of {value}s" if value else "blank region"
        message = f"the {name} at {cells[0]} has {amount}" + (f", not {value}" if value else "")
        yield {"value": value, "cells": cells, "message": message}
    if puzzle.max_region is not None:
        for value in sorted({value for row in grid for value in row if value > puzzle.max_region}):
            cells = [(r, c) for r, row in enumerate(grid) for c, other in enumerate(row) if other == value]
            message = (
                f"the {value} at {cells[0]} is more than the largest region allowed, {puzzle.max_region}"
            )
            yield {"value": value, "cells": cells, "message": message}
    for first, second in puzzle.walls:
        value = grid[first[0]][first[1]]
        if value and value == grid[second[0]][second[1]]:
            message = f"the wall between {first} and {second} has {value} on both sides"
            yield {"value": value, "cells": [first, second], "message": message}


def _solve(args: Args, console: Console) -> Status:
    if args.unique and args.limit:
        raise InputError("--limit does not go with --unique, which prints at most two solutions")
    puzzle = _puzzle(args, hidden_regions=not args.no_hidden_regions)
    if args.count:
        return report_count(args, console, puzzle.count)

    solutions = puzzle.solutions(2 if args.unique else wanted(args), **keywords(args, console))
    both = list(solutions) if args.unique else []
    as_text = _bare_numbers if args.plain else None
    status = report_solutions(args, console, both or solutions, lambda solution: solution.grid, as_text)
    if status is Status.NO:
        console.remark("no solution")
    elif len(both) == 1:
        console.remark("the solution is unique")
    elif both:
        rows = enumerate(zip(both[0].grid, both[1].grid, strict=True))
        cell = next((r, c) for r, (one, other) in rows for c in range(len(one)) if one[c] != other[c])
        console.remark(f"the solution is not unique: these two first differ at {cell}")
        return Status.NO
    return status


def _bare_numbers(solution: fillomino.Solution) -> str:
    return Puzzle(solution.grid).to_text("plain").rstrip("\n")


def _sweep(args: Args, console: Console) -> Status:
    rows, cols = args.size
    with counting(args, console) as options:
        result = fillomino.sweep(rows, cols, args.candidates, **options)
        if args.json:
            console.json(valid=result.valid, examined=result.examined)
        else:
            console.print(str(result.valid))
            console.remark(f"{result.examined:,} grids examined")
    return Status.DONE


def _count(args: Args, console: Console) -> Status:
    rows, cols = args.size
    return report_count(args, console, partial(fillomino.count, rows, cols, args.candidates))


def _generate(args: Args, console: Console) -> Status:
    rows, cols = args.size
    seed = secrets.randbelow(10**9) if args.seed is None else args.seed
    options = keywords(args, console)
    puzzle = fillomino.generate(
        rows, cols, seed=seed, difficulty=args.difficulty, symmetric=not args.no_symmetry, **options
    )
    if args.format == "tatham":
        puzzle = Puzzle(puzzle.clues, max_region=tatham.CAP)
        if puzzle.solve(**options) is None:
            raise InputError(
                f"seed {seed} gives a region of more than {tatham.CAP} cells, too many for tatham"
            )
    text = puzzle.to_text(args.format or "plain")
    if args.json:
        url = Puzzle(puzzle.clues).to_url()
        console.json(clues=puzzle.clues, seed=seed, difficulty=args.difficulty, url=url, text=text)
    elif args.format is None and console.interactive:
        console.draw(puzzle)
        console.print(puzzle.to_url())
    else:
        console.print(text.rstrip("\n"))
    if args.seed is None:
        console.remark(f"--seed {seed} makes this puzzle again")
    save_picture(args, puzzle)
    return Status.DONE
