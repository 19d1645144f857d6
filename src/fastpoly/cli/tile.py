"""`fastpoly tile` and `fastpoly rectangles`."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING, cast

from fastpoly import Board, Tiling, box, rect, rectangles, smallest_rectangle
from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Args, Parser, command, positive, sides_of
from fastpoly.cli.pieces import pieces_of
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
from fastpoly.cli.source import is_burrtools, parsed, parsed_bytes
from fastpoly.errors import InputError, SearchTimeout
from fastpoly.shapes import SQUARE, lattice_named, layout_of, pictures, sketches
from fastpoly.tiling.exporting import placement_data
from fastpoly.tiling.position import position_marks
from fastpoly.tiling.solution import Solution

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands
    from fastpoly.tiling.pieces import Pieces

_FIGURE = re.compile(r"(?P<name>hexagon|triangle|pyramid|tetrahedron):(?P<side>[0-9]{1,18})")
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
    _add_pieces(parser, "*")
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
    _add_pieces(parser)
    parser.add_argument("--smallest", action="store_true", help="only the smallest; counts may then be :any")
    parser.add_argument(
        "--max-area", type=positive, metavar="N", help="where --smallest stops looking (default: no limit)"
    )
    parser.add_argument("--gaps", action="store_true", help="with --smallest, it need only hold the pieces")
    parser.add_shared(output="a tiling of the first rectangle")


def _add_pieces(parser: Parser, how_many: str = "+") -> None:
    parser.add_argument(
        "pieces",
        nargs=how_many,
        metavar="PIECE",
        help="a name (T4), a set (pentominoes), a block (2x3), a picture ('###/.#.') or a file of pictures; "
        "a count may follow, as :2, :0-3 or :any",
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
        console.remark(f"no tiling: {_reason(tiling, args.timeout) or 'a complete search found none'}")
    return status


def _reason(tiling: Tiling, timeout: float | None) -> str | None:
    """The answer is known, so running out of time costs only its explanation."""
    try:
        return tiling.why_not(timeout=timeout)
    except SearchTimeout:
        return None


def _pieces(args: Args, lattice: str) -> Pieces:
    return cast("Pieces", pieces_of(args.pieces, lattice))


def _from_burrtools(args: Args) -> Tiling:
    rules = {
        "PIECE": args.pieces,
        "--position": args.position,
        "--gaps": args.gaps,
        "--flip" if args.flip else "--no-flip": args.flip is not None,
        "--no-rotate": not args.rotate,
        "--lattice": args.lattice,
        "--wrap": args.wrap,
    }
    if given := next((name for name, value in rules.items() if value), None):
        raise InputError(f"{given} does not go with a BurrTools file, which has its own pieces and rules")
    return parsed_bytes(args.board, partial(Tiling.from_burrtools, problem=args.problem or 0))


def _tiling(args: Args) -> Tiling:
    if is_burrtools(args.board) or (args.board == "-" and not args.pieces):
        return _from_burrtools(args)
    if not args.pieces:
        raise InputError("PIECE is required, unless BOARD is a BurrTools .xmpuzzle file")
    if args.problem is not None:
        raise InputError("--problem is for a BurrTools .xmpuzzle file")
    rules = {"flip": args.flip, "rotate": args.rotate, "gaps": args.gaps}
    if args.wrap and (number := next((word for word in args.pieces if word in ("0", "1", "2")), None)):
        raise InputError(f"{number} is not a piece: --wrap takes its axes with commas, as in --wrap 0,1")
    if args.position:
        if sides_of(args.board) is not None:
            raise InputError(f"--position needs a file or a picture, not the size {args.board}")
        text, lattice = parsed(args.board, str, _is_position), args.lattice or "square"
        wrap = _axes(args.wrap, len(min(position_marks(text, lattice)))) if args.wrap else ()
        return Tiling.from_position(text, _pieces(args, lattice), lattice=lattice, wrap=wrap, **rules)
    board = _board(args.board, args.lattice)
    if args.wrap:
        board = Board(board, wrap=_axes(args.wrap, layout_of(board).dimensions))
    return Tiling(board, _pieces(args, board.lattice), **rules)


def _board(argument: str, lattice: str | None) -> Board:
    if figure := _FIGURE.fullmatch(argument):
        from fastpoly.shapes import figures

        make, side = getattr(figures, figure["name"]), int(figure["side"])
        board = make(side, lattice) if lattice and figure["name"] in ("hexagon", "triangle") else make(side)
        return Board(board, lattice)
    lattice = lattice or "square"
    if (sides := sides_of(argument)) is None:
        return parsed(argument, partial(Board, lattice=lattice), partial(_is_picture, lattice), _BOARD_HINT)
    if len(sides) > 3:
        raise InputError(f"a board's size is ROWSxCOLS or LAYERSxROWSxCOLS, not {argument}")
    return rect(*sides, lattice=lattice) if len(sides) == 2 else box(*sides, lattice=lattice)


def _axes(words: list[str], dimensions: int) -> list[int]:
    names = ["layers", "rows", "cols"][-dimensions:]
    known = {"all": list(range(dimensions)), "columns": [dimensions - 1]}
    known |= {word: [axis] for axis, name in enumerate(names) for word in (name, str(axis))}
    axes = []
    for word in ",".join(words).lower().replace(",", " ").split():
        if word not in known:
            raise InputError(
                f"--wrap takes {', '.join(names)}, their numbers from 0, or all, for this board; not {word!r}"
            )
        axes += known[word]
    return axes


def _is_picture(lattice: str, argument: str) -> bool:
    """Whether `argument` is drawn, rather than being a position or the name of a missing file."""
    own = lattice_named(lattice)
    if own is SQUARE:
        has_labels = not pictures.PICTURE_MARKS.issuperset(re.sub("[^A-Za-z]", "", argument))
        is_drawn = pictures.is_picture(argument) and not has_labels
    else:
        is_drawn = sketches.is_sketch(argument, own)
    return is_drawn and not argument.isalnum()


def _is_position(argument: str) -> bool:
    """Whether `argument` has rows of one length or one that ends in a dot, unlike the name of a missing file."""
    if re.search(r"[^./]\.+(/|$)|\n", argument):
        return True
    rows = re.split("[/\n]", argument.strip())
    return len(set(map(len, rows))) == 1 and (len(rows) > 1 or ".." in argument)


def _as_json(solution: Solution) -> object:
    return placement_data(solution.placements)


def _rectangles(args: Args, console: Console) -> Status:
    pieces = _pieces(args, "square")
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
