"""LITS: shade a tetromino in each room. They are connected, fill no 2x2, and congruent ones do not touch.

Run it as: python examples/lits.py PUZZLE, with a letter for each cell's room and / between rows.
"""

import sys

import fastpoly as fp
from fastpoly import rules

PUZZLE = "AAAABCC/DAEBBBC/DDEBBFC/DEEEBFC/DGEEFFC/DGGGFCC/DDGHHHH"


def lits(puzzle: str) -> fp.Tiling:
    rows = puzzle.split("/")
    board = fp.rect(len(rows), len(rows[0]))
    rooms = [[(y, x) for y, x in board if rows[y][x] == name] for name in sorted(set("".join(rows)))]
    squares = [[(y - 1, x - 1), (y - 1, x), (y, x - 1), (y, x)] for y, x in board if y and x]
    tiling = fp.Tiling(board, "L4:any I4:any T4:any S4:any", gaps=True)
    return tiling.restrict(forbid=lambda part: len({rows[y][x] for y, x in part.cells}) > 1).where(
        rules.apart(alike=True),
        rules.connected("covered"),
        *(rules.covered(room, 4) for room in rooms),
        *(rules.covered(square, (0, 3)) for square in squares),
    )


if __name__ == "__main__":
    solutions = list(lits(*sys.argv[1:] or [PUZZLE]).solutions(2))
    print(*solutions[:1], ["no solution", "one solution", "more than one solution"][len(solutions)], sep="\n")
