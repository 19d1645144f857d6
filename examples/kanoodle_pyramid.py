"""Kanoodle in 3-D: the twelve pieces are made of balls, and stack into a square pyramid of five layers.

Run it as: python examples/kanoodle_pyramid.py
"""

import fastpoly as fp


def main() -> None:
    tiling = fp.Tiling(fp.pyramid(5), "kanoodle")
    print(tiling.solve())
    print(f"{tiling.count()} solutions, or {tiling.count(up_to_symmetry=True)} up to symmetry")


if __name__ == "__main__":
    main()
