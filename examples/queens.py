"""N queens as exact cover: each row and column holds one queen, and each diagonal at most one.

Run it as: python examples/queens.py 8
"""

import sys
from itertools import product

import fastpoly as fp


def queens(n: int) -> fp.ExactCover:
    options = {
        (row, col): [("row", row), ("col", col), ("rising", row + col), ("falling", row - col)]
        for row, col in product(range(n), repeat=2)
    }
    diagonals = [item for items in options.values() for item in items[2:]]
    return fp.ExactCover(options, secondary=diagonals)


def main(size: str = "8") -> None:
    n = int(size)
    problem = queens(n)
    for _, col in problem.solve() or ():
        print(" ".join("Q" if place == col else "." for place in range(n)))
    print(problem.count(workers=-1), "solutions")


if __name__ == "__main__":
    main(*sys.argv[1:])
