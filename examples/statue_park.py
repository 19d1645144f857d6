"""Statue Park: place each tetromino, none touching, over every x and no o. The empty cells are connected.

Run it as: python examples/statue_park.py PUZZLE, with a dot for no clue and / between rows.
"""

import sys

import fastpoly as fp
from fastpoly import rules

PUZZLE = "....x../......o/...xx../.x..oo./......./.ox...o/......x"


def statue_park(puzzle: str) -> fp.Tiling:
    rows = puzzle.split("/")
    board = fp.rect(len(rows), len(rows[0]))
    black, white = ([(y, x) for y, x in board if rows[y][x] == clue] for clue in "xo")
    return fp.Tiling(board, "tetrominoes", gaps=True).where(
        rules.apart(), rules.connected("empty"), rules.covered(black, len(black)), rules.covered(white, 0)
    )


if __name__ == "__main__":
    solutions = list(statue_park(*sys.argv[1:] or [PUZZLE]).solutions(2))
    print(*solutions[:1], ["no solution", "one solution", "more than one solution"][len(solutions)], sep="\n")
