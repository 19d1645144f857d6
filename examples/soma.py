"""The Soma cube: seven solid pieces make a 3x3x3 cube, or any other figure of 27 cells.

Run it as: python examples/soma.py, or with a picture of a figure, in which // ends a layer.
"""

import sys

import fastpoly as fp


def main(picture: str = "") -> None:
    tiling = fp.Tiling(picture or fp.box(3, 3, 3), "soma")
    print(tiling.solve() or tiling.why_not() or "no tiling")
    print(f"{tiling.count()} solutions, or {tiling.count(up_to_symmetry=True)} up to symmetry")


if __name__ == "__main__":
    main(*sys.argv[1:])
