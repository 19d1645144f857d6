"""`fastpoly tile` and `fastpoly rectangles`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from fastpoly import Tiling, rect, rectangles, smallest_rectangle
from fastpoly.cli.boards import add_pieces, given_pieces, tiling_of
from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Args, command, positive
from fastpoly.cli.searching import (
    add_questions,
    asks_question,
    keywords,
    report_count,
    report_question,
    report_solutions,
    save_picture,
    wanted,
)
from fastpoly.errors import InputError, SearchTimeout
from fastpoly.tiling.exporting import placement_data
from fastpoly.tiling.solution import Solution

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands


def register(commands: Commands) -> None:
    parser = command(
        commands,
        "tile",
        _tile,
        "tile a board with pieces, or count the ways",
        "fastpoly tile 6x10 pentominoes --output tiling.svg",
        "fastpoly tile 3x3x3 soma --count --up-to-symmetry",
        "fastpoly tile board.txt I4:2 T4:0-3 Y5:any '###/#..' --all",
        "fastpoly tile position.txt kanoodle --position --hint",
        "fastpoly tile 4x7 tetrahexes --lattice hex --count",
        "fastpoly tile 4x15 pentominoes --wrap cols",
        "fastpoly tile puzzle.xmpuzzle --count --up-to-symmetry",
    )
    parser.add_argument(
        "board",
        metavar="BOARD",
        help="a size (6x10, 3x4x5), a figure (hexagon:4, triangle:7, pyramid:5, tetrahedron:4), a file, a picture, "
        "a BurrTools .xmpuzzle file, or - for standard input",
    )
    add_pieces(parser, "*")
    add_questions(parser, parser.add_verbs("tilings"), "pieces")
    parser.add_argument(
        "--up-to-symmetry", action="store_true", help="one tiling for each class of equal ones"
    )
    parser.add_argument("--gaps", action="store_true", help="cells may stay empty")
    parser.add_argument(
        "--position", action="store_true", help="in BOARD, letters are placed pieces and dots are to fill"
    )
    parser.add_argument(
        "--lattice",
        metavar="NAME",
        help="square, hex, triangle or ball (default: square, or the figure's own)",
    )
    parser.add_argument(
        "--wrap",
        action="append",
        metavar="AXES",
        help="join the board's ends along these axes: rows, cols, layers, all, or numbers such as 0,1",
    )
    parser.add_argument(
        "--problem", type=int, metavar="N", help="which problem of a BurrTools file, from 0 (default: 0)"
    )
    parser.add_shared(output="the first tiling", counts=True, memory=True)

    parser = command(
        commands,
        "rectangles",
        _rectangles,
        "list the rectangles that pieces can tile",
        "fastpoly rectangles pentominoes",
        "fastpoly rectangles Y5:any --smallest",
    )
    add_pieces(parser)
    parser.add_argument("--smallest", action="store_true", help="only the smallest; counts may then be :any")
    parser.add_argument(
        "--max-area", type=positive, metavar="N", help="where --smallest stops looking (default: no limit)"
    )
    parser.add_argument("--gaps", action="store_true", help="with --smallest, it need only hold the pieces")
    parser.add_shared(output="a tiling of the first rectangle")


def _tile(args: Args, console: Console) -> Status:
    tiling = tiling_of(args)
    if asks_question(args):
        shown, given = partial(Solution, tiling.board), len(tiling.placed)
        status = report_question(args, console, tiling, _as_json, from_parts=shown, noun="piece", given=given)
    elif args.count:
        return report_count(args, console, partial(tiling.count, up_to_symmetry=args.up_to_symmetry))
    else:
        options = keywords(args, console)
        solutions = tiling.solutions(wanted(args), up_to_symmetry=args.up_to_symmetry, **options)
        status = report_solutions(args, console, solutions, _as_json)
    if status is Status.NO:
        console.remark(f"no tiling: {_reason(tiling, args.timeout) or 'a complete search found none'}")
    return status


def _reason(tiling: Tiling, timeout: float | None) -> str | None:
    """The answer is known, so running out of time costs only its explanation."""
    try:
        return tiling.why_not(timeout=timeout)
    except SearchTimeout:
        return None


def _as_json(solution: Solution) -> object:
    return placement_data(solution.placements)


def _rectangles(args: Args, console: Console) -> Status:
    pieces = given_pieces(args, "square")
    rules = {"flip": args.flip, "rotate": args.rotate}
    options = keywords(args, console)
    if args.smallest:
        smallest = smallest_rectangle(pieces, args.max_area, gaps=args.gaps, **rules, **options)
        sizes = [] if smallest is None else [smallest]
    elif args.max_area is not None or args.gaps:
        raise InputError(f"{'--gaps' if args.gaps else '--max-area'} is for --smallest")
    else:
        sizes = rectangles(pieces, **rules, **options)
    if args.json:
        console.json(rectangles=sizes)
    elif sizes:
        console.print("\n".join(f"{rows}x{cols}" for rows, cols in sizes))
    if not sizes:
        console.remark("no rectangle" + (f" of at most {args.max_area} cells" if args.max_area else ""))
        return Status.NO
    if args.output is not None:
        first = Tiling(rect(*sizes[0]), pieces, gaps=args.gaps, **rules).solve(**options)
        assert first is not None
        save_picture(args, first)
    return Status.DONE
