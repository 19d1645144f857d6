"""From the BOARD and PIECE arguments, and their flags, to a Tiling."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING, cast

from fastpoly import Board, Tiling, box, rect
from fastpoly.cli.flags import Args, Parser, sides_of
from fastpoly.cli.pieces import pieces_of
from fastpoly.cli.source import is_burrtools, parsed, parsed_bytes
from fastpoly.errors import InputError
from fastpoly.shapes import SQUARE, lattice_named, layout_of, pictures
from fastpoly.shapes.sketches import read_position

if TYPE_CHECKING:
    from fastpoly.tiling.pieces import Pieces

_FIGURE = re.compile(r"(?P<name>hexagon|triangle|pyramid|tetrahedron):(?P<side>[0-9]{1,18})")
_BOARD_HINT = "BOARD is a file, a size such as 6x10, a picture such as '#.#/###', or letters with --position"


def add_pieces(parser: Parser, how_many: str = "+") -> None:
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


def given_pieces(args: Args, lattice: str, is_solid: bool = False) -> Pieces:
    return cast("Pieces", pieces_of(args.pieces, lattice, is_solid))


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


def tiling_of(args: Args) -> Tiling:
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
        lattice = args.lattice or "square"
        read = partial(read_position, lattice=lattice_named(lattice), has_single=lambda: False)
        text, dimensions = parsed(args.board, lambda text: (text, len(min(read(text)))), _is_position)
        pieces, wrap = given_pieces(args, lattice, dimensions == 3), _axes(args.wrap or [], dimensions)
        return Tiling.from_position(text, pieces, lattice=lattice, wrap=wrap, **rules)
    board = _board(args.board, args.lattice)
    if args.wrap:
        board = Board(board, wrap=_axes(args.wrap, layout_of(board).dimensions))
    return Tiling(board, given_pieces(args, board.lattice, layout_of(board).dimensions == 3), **rules)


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
    has_labels = own is SQUARE and not pictures.PICTURE_MARKS.issuperset(re.sub("[^A-Za-z]", "", argument))
    return pictures.is_picture(argument, own) and not has_labels and not argument.isalnum()


def _is_position(argument: str) -> bool:
    """Whether `argument` has rows of one length or one that ends in a dot, unlike the name of a missing file."""
    if re.search(r"[^./]\.+(/|$)|\n", argument):
        return True
    rows = re.split("[/\n]", argument.strip())
    return len(set(map(len, rows))) == 1 and (len(rows) > 1 or ".." in argument)
