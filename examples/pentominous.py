"""Pentominous: cut the board into pentominoes, of which congruent ones do not touch. A letter names its piece.

Run it as: python examples/pentominous.py PUZZLE, with a dot for no clue and / between rows.
"""

import sys

import fastpoly as fp
from fastpoly import rules

PUZZLE = "..P....P/......../N..L...Y/.P....../........"


def pentominous(puzzle: str) -> fp.Tiling:
    rows = puzzle.split("/")
    board = fp.rect(len(rows), len(rows[0]))

    def breaks_a_clue(part: fp.Placement) -> bool:
        return any(rows[y][x] != "." and f"{rows[y][x]}5" != part.piece.name for y, x in part.cells)

    return fp.Tiling(board, "pentominoes:any").restrict(forbid=breaks_a_clue).where(rules.apart(alike=True))


if __name__ == "__main__":
    solutions = list(pentominous(*sys.argv[1:] or [PUZZLE]).solutions(2))
    print(*solutions[:1], ["no solution", "one solution", "more than one solution"][len(solutions)], sep="\n")
