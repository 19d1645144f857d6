"""Kanoodle: finish a position on the 5x11 board. Letters are placed pieces, and dots are still to fill.

Run it as: python examples/kanoodle.py ROWS, with a slash between the rows.
"""

import sys

import fastpoly as fp

POSITION = "AAOO......./AXOO......./XXX......../UXUB......./UUUBBB....."


def main(position: str = POSITION) -> None:
    tiling = fp.Tiling.from_position(position, "kanoodle")
    print(tiling.solve() or tiling.why_not() or "no tiling")
    hints = [placement for placement in tiling.forced() or () if placement not in tiling.placed]
    for piece, cells in hints[:1]:
        print(f"hint: {piece.name} must lie on {sorted(cells)}")
    print("completions:", tiling.count())


if __name__ == "__main__":
    main(*sys.argv[1:])
