"""The arguments that state a tiling problem, as `boards.tiling_of` reads them."""

from fastpoly.cli.boards import add_pieces
from fastpoly.cli.flags import Parser


def add_problem(parser: Parser) -> None:
    parser.add_argument(
        "board",
        metavar="BOARD",
        help="a size (6x10, 3x4x5), a figure (hexagon:4, triangle:7, pyramid:5, tetrahedron:4), a file, a picture, "
        "a BurrTools .xmpuzzle file, or - for standard input",
    )
    add_pieces(parser, "*")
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
