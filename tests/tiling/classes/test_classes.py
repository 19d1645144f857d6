"""Listing classes by orbital branching gives each just once."""

from itertools import permutations, product

import pytest

import fastpoly as fp
from fastpoly.tiling.classes import orbital as classes


def canonical(solution, sides):
    """The same for tilings that a rotation or reflection of the box makes equal."""
    return min(
        sorted(
            sorted(tuple(sides[a] - 1 - cell[a] if flip else cell[a] for a, flip in motion) for cell in cells)
            for _, cells in solution.placements
        )
        for axes in permutations(range(len(sides)))
        if [sides[axis] for axis in axes] == list(sides)
        for flips in product((False, True), repeat=len(sides))
        for motion in [list(zip(axes, flips, strict=True))]
    )


@pytest.mark.parametrize(
    ("sides", "pieces", "gaps"),
    [
        ((5, 5), "pentominoes:0-1", False),
        ((4, 4), "tetrominoes:0-2 V3:0-1 I3:0-1", False),
        ((3, 3), "V3:any I3:any I2:0-2", True),
        ((2, 2, 3), "V3:any L4:any ##/#.//.#/..:any ##/.#//#./..:any", False),
    ],
)
@pytest.mark.parametrize("branches", [1, 3])
def test_each_class_once(sides, pieces, gaps, branches, monkeypatch):
    made, original = [], classes._branches
    monkeypatch.setattr(classes, "_EARLY", 5)
    monkeypatch.setattr(classes, "_BRANCHES", branches)
    monkeypatch.setattr(classes, "_branches", lambda *given: made.append(1) or original(*given))
    tiling = fp.Tiling(fp.Board(set(product(*map(range, sides)))), pieces, gaps=gaps)
    found = [str(canonical(each, sides)) for each in tiling.solutions(up_to_symmetry=True)]
    assert made
    assert len(found) == len(set(found)) == tiling.count(up_to_symmetry=True)


def test_a_few_orbits_are_enough_if_a_tiling_has_no_more_pieces(monkeypatch):
    made, original = [], classes._branches
    monkeypatch.setattr(classes, "_EARLY", 2)
    monkeypatch.setattr(classes, "_branches", lambda *given: made.append(len(given[2])) or original(*given))
    tiling = fp.Tiling(fp.rect(4, 4), "tetrominoes:any")
    found = [str(canonical(each, (4, 4))) for each in tiling.solutions(up_to_symmetry=True)]
    assert 4 <= made[0] < classes._BRANCHES
    assert len(found) == len(set(found)) == 22
