"""For a researcher: the most copies of a piece that fit a square, and the fewest cells that keep it out.

Run it as: python examples/exclusion.py PIECE SIDE
"""

import sys

import fastpoly as fp


def main(piece: str = "X5", side: str = "9") -> None:
    packing = fp.Tiling(fp.rect(int(side), int(side)), f"{piece}:any", gaps=True)
    places = packing.placements()
    hits: dict[tuple[int, ...], list[fp.Placement]] = {}
    for place in places:
        for cell in place.cells:
            hits.setdefault(cell, []).append(place)
    most = packing.maximize("pieces")
    fewest = fp.ExactCover(hits, primary=dict.fromkeys(places, (1, fp.ANY))).minimize()
    assert most and fewest
    print(most.solution)
    print(f"{most.value} fit, and {fewest.value} blocked cells keep it out")


if __name__ == "__main__":
    main(*sys.argv[1:])
