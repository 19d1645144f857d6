"""For a researcher: domino tilings in which some domino crosses every inner line of the grid.

Run it as: python examples/fault_free.py ROWS COLS
"""

import sys

import fastpoly as fp


def crossed(axis: int, line: int) -> fp.rules.Rule:
    return fp.rules.total(lambda part: {cell[axis] for cell in part.cells} == {line - 1, line}, (1, None))


def main(rows: int = 6, cols: int = 8) -> None:
    lines = [crossed(axis, line) for axis, size in enumerate((rows, cols)) for line in range(1, size)]
    fault_free = fp.Tiling(fp.rect(rows, cols), "I2:any").where(*lines)
    print(fault_free.solve() or "none")
    print("fault-free tilings:", fault_free.count())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
