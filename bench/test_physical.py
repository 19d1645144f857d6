"""Assembling generated puzzles and taking them apart, beside BurrTools if its `burrTxt` is on the PATH."""

import os
import random
import re
import shutil
import subprocess
from collections import Counter
from itertools import product

import pytest

import fastpoly as fp


def slotted_box(sides, slot, pieces):
    """A closed box with a slot in its first wall, and pieces that lie loose in it."""
    inside = set(product(*(range(1, side + 1) for side in sides)))
    whole = set(product(*(range(side + 2) for side in sides))) - slot
    return fp.Tiling(fp.Board(whole, optional=inside), [fp.Shape(whole - inside), *pieces])


def burr(seed, count):
    """The six-piece burr, from any of `count` sticks with random notches."""
    rng = random.Random(seed)
    stick = set(product((2, 3), (1, 2), range(6)))
    sticks = [stick, {(z, 5 - y, x) for z, y, x in stick}]
    whole = {cell[turn:] + cell[:turn] for each in sticks for cell in each for turn in range(3)}
    hidden = {
        cell for cell in whole if sum(cell[turn:] + cell[:turn] in s for s in sticks for turn in range(3)) > 1
    }
    pieces = {}
    while len(pieces) < count:
        notches = {cell for cell in sorted(stick & hidden) if rng.random() < 0.75}
        pieces[fp.Shape(stick - notches)] = 0, 1
    inner = {cell for cell in hidden if min(cell) > 0 and max(cell) < 5}
    return fp.Tiling(fp.Board(whole, optional=inner), pieces)


PUZZLES = {
    "a flat box with a slot": lambda: slotted_box(
        (1, 4, 5), {(1, 1, 0), (1, 2, 0)}, ["L4", "T4", "S4", "V3", "I2"]
    ),
    "a deep box with a slot": lambda: slotted_box(
        (2, 3, 3), {(0, 1, 1), (0, 1, 2), (0, 2, 1), (0, 2, 2)}, ["O4", "V3", "V3", "V3", "I2", "O1"]
    ),
    "six-piece burrs": lambda: burr(1, 9),
}


def levels(tiling):
    plans = (solution.disassemble() for solution in tiling.solutions(up_to_symmetry=True))
    return Counter(plan.level for plan in plans if plan is not None)


@pytest.mark.parametrize("case", PUZZLES)
def test_levels(measure, case):
    assert measure(f"levels of {case}", lambda: levels(PUZZLES[case]()), faster=3)


@pytest.mark.skipif(not shutil.which("burrTxt"), reason="BurrTools' burrTxt is not on the PATH")
@pytest.mark.parametrize("case", PUZZLES)
def test_burrtools(measure, case, tmp_path):
    (path := tmp_path / "puzzle.xmpuzzle").write_bytes((tiling := PUZZLES[case]()).to_burrtools())
    found = Counter()

    def run():
        before = sum(os.times()[2:4])
        output = subprocess.run(["burrTxt", "-d", path], capture_output=True, text=True, check=True).stdout
        found.update(map(int, re.findall(r"level: (\d+)", output)))
        return sum(os.times()[2:4]) - before

    measure(f"levels of {case}", run, by="BurrTools", timed=True, rounds=1)
    assert found == levels(tiling)


def test_a_million_positions(measure):
    """Six pegs, each in a closed slot of ten cells."""
    slots = set(product(range(1, 12, 2), range(1, 11)))
    pieces = [set(product(range(13), range(12))) - slots, *({(row, 1)} for row in range(1, 12, 2))]
    tiling = fp.Tiling(fp.Board(set().union(*pieces)), list(map(fp.Shape, pieces)))
    solution = tiling.solution(pieces)
    assert measure("a million positions", lambda: solution.disassemble(lift=False), rounds=1) is None
