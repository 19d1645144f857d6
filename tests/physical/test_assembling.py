"""Listing the assemblies of caged pieces, where presolve strikes out most placements first."""

import random
from itertools import product

import pytest

import fastpoly as fp


def slotted_box(seed):
    rng = random.Random(seed)
    inside = set(product([1], (1, 2, 3), (1, 2, 3)))
    slots = [{(1, 2, 0)}, {(1, 1, 0), (1, 2, 0)}, {(0, 1, 1), (0, 1, 2), (1, 1, 0)}, {(0, 2, 2)}]
    whole = set(product(range(3), range(5), range(5))) - slots[seed % 4]
    loose = {piece: rng.choice([1, (0, 2)]) for piece in rng.sample(["I2", "I3", "V3", "T4", "S4"], 2)}
    return fp.Tiling(fp.Board(whole, optional=inside), {fp.Shape(whole - inside): 1, **loose})


@pytest.mark.parametrize("seed", range(12))
def test_lists_agree_with_counts(seed):
    tiling = slotted_box(seed)
    for classes in False, True:
        found = list(tiling.solutions(up_to_symmetry=classes))
        assert len(found) == len(set(found)) == tiling.count(up_to_symmetry=classes)
        apart = sum(solution.disassemble() is not None for solution in found)
        for memory in None, 1 << 26:  # with it, the count is a job that could be saved
            assert tiling.where(fp.rules.separable()).count(up_to_symmetry=classes, memory=memory) == apart
