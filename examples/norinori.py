"""Norinori: shade dominoes that do not touch by a side, so that each room has two shaded cells.

Run it as: python examples/norinori.py PUZZLE, with a letter for each cell's room and / between rows.
"""

import sys

import fastpoly as fp
from fastpoly import rules

PUZZLE = "AAABBCC/AAAABCD/AAAABBD/AAEAAAD/FEEGGHH/FFEEEEH/FFFIIHH"


def norinori(puzzle: str) -> fp.Tiling:
    rows = puzzle.split("/")
    board = fp.rect(len(rows), len(rows[0]))
    rooms = [[(y, x) for y, x in board if rows[y][x] == name] for name in sorted(set("".join(rows)))]
    return fp.Tiling(board, "I2:any", gaps=True).where(
        rules.apart(), *(rules.covered(room, 2) for room in rooms)
    )


if __name__ == "__main__":
    solutions = list(norinori(*sys.argv[1:] or [PUZZLE]).solutions(2))
    print(*solutions[:1], ["no solution", "one solution", "more than one solution"][len(solutions)], sep="\n")
