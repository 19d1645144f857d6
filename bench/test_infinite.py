"""Strips against the yardstick; the plane also beside Kaplan's heesch-sat, if HEESCH_SAT names its `sat` program."""

import os
import re
import subprocess
from collections import Counter

import pytest

import fastpoly as fp

RECORDS = {  # picture, lattice, Heesch numbers
    "19-omino": (".###../..##../..####/..####/######", "square", (2, 2)),
    "17-omino": (".###../####../####../..###./...###", "square", (3, 3)),
    "10-iamond": ("^.^v../v^v^v^/...v..", "triangle", (3, 4)),
    "11-hex": ("...##/..##./##.#./..##./##...", "hex", (4, 4)),
}
PEER = os.environ.get("HEESCH_SAT")


@pytest.mark.parametrize(
    ("section", "pieces", "order", "max_y"),
    [((3, 3), "I2", 38, 0.5), (5, "pentominoes", 324, 0.5), (6, "tetrominoes", 1056, 5)],
)
def test_recurrence(measure, section, pieces, order, max_y):
    case = f"recurrence of {pieces} on {section}"
    assert len(measure(case, lambda: fp.strip(section, f"{pieces}:any").recurrence(), max_y=max_y)) == order


def test_recurrence_of_fillomino(measure):
    case = "recurrence of Fillomino to 4 on 3"
    assert len(measure(case, lambda: fp.fillomino.strip(3, range(1, 5)).recurrence())) == 313


def test_lengths(measure):
    assert measure("lengths of Y5 on 10", lambda: fp.strip(10, "Y5:any").lengths(), max_y=4).repeating == (
        23,
    )


def test_far_term(measure):
    count = measure("dominoes on 4x100000", lambda: fp.strip(4, "I2:any").count(10**5))
    assert count.bit_length() == 150616


@pytest.mark.parametrize("name", RECORDS)
def test_heesch_number(measure, name):
    picture, lattice, numbers = RECORDS[name]
    max_y = 30 if numbers[0] > 2 else 1
    verdict = measure(
        f"Heesch numbers of the {name}", lambda: fp.plane(picture, lattice=lattice), max_y=max_y
    )
    assert (verdict.heesch, verdict.heesch_with_holes) == numbers


def test_nonominoes(measure):
    shapes = list(fp.polyforms(9, holes=False))
    tiles = measure("plane of each 9-omino", lambda: Counter(fp.plane(s).tiles for s in shapes), max_y=15)
    assert tiles == {True: 1050, False: 198}


def peer_line(shape):
    """Its triangles are every third cell of a grid of hexagons."""
    cells = sorted(shape.cells)
    if shape.lattice == "triangle":
        downs = [(row + col) % 2 for row, col in cells]
        points = [
            (3 * ((col + row - down) // 2) + down, -3 * row + down)
            for (row, col), down in zip(cells, downs, strict=True)
        ]
    else:
        points = [(col, row) for row, col in cells]
    letter = {"square": "O", "hex": "H", "triangle": "I"}[shape.lattice]
    return f"{letter}? {' '.join(f'{x} {y}' for x, y in points)}\n"


@pytest.mark.skipif(not PEER, reason="HEESCH_SAT is not set")
@pytest.mark.parametrize("name", RECORDS)
def test_heesch_sat(measure, name):
    picture, lattice, numbers = RECORDS[name]

    def run():
        before, line = os.times(), peer_line(fp.Shape(picture, lattice))
        output = subprocess.run([PEER, "-hh"], input=line, capture_output=True, text=True, check=True).stdout
        assert tuple(map(int, re.search(r"~ (\d+) (\d+)", output).groups())) == numbers
        return sum(os.times()[2:4]) - sum(before[2:4])

    measure(f"Heesch numbers of the {name}", run, by="heesch-sat", rounds=1, timed=True)
