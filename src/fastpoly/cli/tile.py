"""`fastpoly tile` and `fastpoly rectangles`."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from fastpoly import Board, Shape, Tiling, box, rect, rectangles, smallest_rectangle
from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Args, Parser, command, positive, sides_of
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
from fastpoly.cli.shapes import picture_of
from fastpoly.cli.source import parsed
from fastpoly.errors import InputError
from fastpoly.shapes.pictures import PICTURE_MARKS
from fastpoly.tiling.exporting import placement_data
from fastpoly.tiling.solution import Solution

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands

_BOARD_HINT = "BOARD is a file, a size such as 6x10, a picture such as '#.#/###', or letters with --position"


def register(commands: Commands) -> None:
    parser = command(
        commands,
        "tile",
        _tile,
        "tile a board with pieces, or count the ways",
        "fastpoly tile 6x10 pentominoes --output tiling.svg",
        "fastpoly tile 3x3x3 soma --count --up-to-symmetry",
        "fastpoly tile board.txt I4:2 T4:0-3 Y5:any '###/#..' --all",
        "fastpoly tile position.txt kanoodle --position",
    )
    parser.add_argument(
        "board", metavar="BOARD", help="a size (6x10, 3x4x5), a file, a picture, or - for standard input"
    )
    _add_pieces(parser)
    add_questions(parser, parser.add_verbs("tilings"), "pieces")
    parser.add_argument(
        "--up-to-symmetry", action="store_true", help="one tiling for each class of equal ones"
    )
    parser.add_argument("--gaps", action="store_true", help="cells may stay empty")
    parser.add_argument(
        "--position", action="store_true", help="in BOARD, letters are placed pieces and dots are to fill"
    )
    parser.add_shared(output="the first tiling", counts=True, memo=True)

    parser = command(
        commands,
        "rectangles",
        _rectangles,
        "list the rectangles that pieces can tile",
        "fastpoly rectangles pentominoes",
        "fastpoly rectangles Y5:any --smallest",
    )
    _add_pieces(parser)
    parser.add_argument("--smallest", action="store_true", help="only the smallest; counts may then be :any")
    parser.add_argument(
        "--max-area", type=positive, metavar="N", help="where --smallest stops looking (default: no limit)"
    )
    parser.add_shared(output="a tiling of the first rectangle")


def _add_pieces(parser: Parser) -> None:
    parser.add_argument(
        "pieces",
        nargs="+",
        metavar="PIECE",
        help="a name (T4), a set (pentominoes) or a picture ('###/.#.'); a count may follow, as :2, :0-3 or :any",
    )
    flips = parser.add_mutually_exclusive_group().add_argument
    flips("--no-flip", dest="flip", action="store_false", default=None, help="pieces are never turned over")
    flips("--flip", action="store_true", default=None, help="mirror images are allowed, even in 3-D")
    parser.add_argument("--no-rotate", dest="rotate", action="store_false", help="pieces are never rotated")


def _tile(args: Args, console: Console) -> Status:
    tiling = _tiling(args)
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
        console.remark(f"no tiling: {tiling.why_not() or 'a complete search found none'}")
    return status


def _pieces(args: Args) -> str:
    return " ".join(map(_on_one_line, args.pieces))


def _on_one_line(argument: str) -> str:
    """A picture of several lines, as from "$(cat piece.txt)", is one piece and not one for each row."""
    picture, colon, count = argument.partition(":")
    if "\n" in picture.strip() and "/" not in picture and PICTURE_MARKS.issuperset(picture):
        return picture_of(Shape(picture)) + colon + count
    return argument


def _tiling(args: Args) -> Tiling:
    pieces = _pieces(args)
    rules = {"flip": args.flip, "rotate": args.rotate, "gaps": args.gaps}
    sides = sides_of(args.board)
    if sides is None and args.position:
        return Tiling.from_position(parsed(args.board, str, _is_position), pieces, **rules)
    if sides is None:
        return Tiling(parsed(args.board, Board, _is_picture, _BOARD_HINT), pieces, **rules)
    if args.position:
        raise InputError(f"--position needs a file or a picture, not the size {args.board}")
    if len(sides) > 3:
        raise InputError(f"a board's size is ROWSxCOLS or LAYERSxROWSxCOLS, not {args.board}")
    return Tiling(rect(*sides) if len(sides) == 2 else box(*sides), pieces, **rules)


def _is_picture(argument: str) -> bool:
    """Whether `argument` is drawn, rather than being the name of a missing file."""
    return PICTURE_MARKS.issuperset(argument) and not argument.isalnum()


def _is_position(argument: str) -> bool:
    """Whether `argument` has rows of one length or one that ends in a dot, unlike the name of a missing file."""
    if re.search(r"[^./]\.+(/|$)|\n", argument):
        return True
    rows = re.split("[/\n]", argument.strip())
    return len(set(map(len, rows))) == 1 and (len(rows) > 1 or ".." in argument)


def _as_json(solution: Solution) -> object:
    return placement_data(solution.placements)


def _rectangles(args: Args, console: Console) -> Status:
    pieces = _pieces(args)
    rules = {"flip": args.flip, "rotate": args.rotate}
    options = keywords(args, console)
    if args.smallest:
        smallest = smallest_rectangle(pieces, args.max_area, **rules, **options)
        sizes = [] if smallest is None else [smallest]
    elif args.max_area is not None:
        raise InputError("--max-area is for --smallest")
    else:
        sizes = rectangles(pieces, **rules, **options)
    if args.json:
        console.json(rectangles=sizes)
    elif sizes:
        console.print("\n".join(f"{rows}x{cols}" for rows, cols in sizes))
    if not sizes:
        console.remark("no rectangle" + (f" of at most {args.max_area} cells" if args.max_area else ""))
        return Status.NO
    if args.output is not None and (solution := Tiling(rect(*sizes[0]), pieces, **rules).solve(**options)):
        save_picture(args, solution)
    return Status.DONE
