"""`fastpoly fillomino sweep` and `count`: the grids of a blank board."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from fastpoly import fillomino
from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Args, Parser, command, numbers, size
from fastpoly.cli.searching import counting, report_count

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands


def register(commands: Commands) -> None:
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
    parser.add_shared(counts=True, memory=True)


def _add_board(parser: Parser) -> None:
    parser.add_argument("size", type=size, metavar="ROWSxCOLS")
    parser.add_argument(
        "--candidates",
        type=numbers,
        metavar="LIST",
        help="the numbers to use, as 1-3,6 (default: all that fit)",
    )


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
