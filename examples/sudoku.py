"""Sudoku as exact cover: an option writes a digit in a cell, and so in a row, a column and a box.

Run it as: python examples/sudoku.py DIGITS, with the 81 cells in reading order and a dot for a blank.
"""

import sys
from itertools import product

import fastpoly as fp

PUZZLE = "..6.87..........24..................6.812....4....987.2.3....1......354.7.1...9.2"


def sudoku(puzzle: str) -> fp.ExactCover:
    options = {
        (row, col, digit): [
            ("cell", row, col),
            ("row", row, digit),
            ("col", col, digit),
            ("box", row // 3, col // 3, digit),
        ]
        for row, col, digit in product(range(9), range(9), "123456789")
    }
    items = [item for option in options.values() for item in option]
    allowed = {
        (r, c, digit): option
        for (r, c, digit), option in options.items()
        if puzzle[9 * r + c] in digit + ".0"
    }
    # Declaring every item keeps one that the givens leave without an option from being forgotten.
    return fp.ExactCover(allowed, primary=items)


def main(puzzle: str = PUZZLE) -> None:
    if len(puzzle) != 81:
        sys.exit(f"a sudoku has 81 cells, not {len(puzzle)}")
    solutions = list(sudoku(puzzle).solutions(2))
    if solutions:
        digits = [digit for _, _, digit in solutions[0]]
        for start in range(0, 81, 9):
            print(*digits[start : start + 9])
    print(["no solution", "one solution", "more than one solution"][len(solutions)])


if __name__ == "__main__":
    main(*sys.argv[1:])
