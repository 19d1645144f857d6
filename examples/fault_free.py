"""For a researcher: domino tilings in which some domino crosses every inner line of the grid.

Run it as: python examples/fault_free.py ROWS COLS
"""

import sys

import fastpoly as fp


def lines_crossed(placement: fp.Placement) -> list[tuple[str, int]]:
    rows, cols = zip(*placement.cells, strict=True)
    return [(name, max(axis)) for name, axis in (("row", rows), ("col", cols)) if min(axis) < max(axis)]


def main(rows: int = 6, cols: int = 8) -> None:
    tiling = fp.Tiling(fp.rect(rows, cols), "I2:any")
    cover = tiling.to_cover()
    options = {placement: [*items, *lines_crossed(placement)] for placement, items in cover.options.items()}
    lines = {line: (1, None) for placement in options for line in lines_crossed(placement)}
    fault_free = fp.ExactCover(options, cover.primary | lines)
    if (found := fault_free.solve()) is not None:
        print(tiling.solution(found))
    print("fault-free tilings:", fault_free.count())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
