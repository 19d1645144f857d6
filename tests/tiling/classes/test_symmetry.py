"""The group of a tiling problem."""

import pytest

import fastpoly as fp
from fastpoly.tiling.classes import symmetry
from fastpoly.tiling.numbering import Numbering


@pytest.mark.parametrize(
    "board", [fp.rect(4, 4), fp.box(2, 2, 2), fp.rect(4, 4, wrap=(0, 1)), fp.rect(3, 6, wrap=(1,))], ids=repr
)
def test_conjugacy_classes_are_those_of_the_definition(board):
    group = symmetry.symmetries(Numbering(fp.Tiling(board, "I2:any")._statement))
    expected, seen, polls = [], set(), []
    for g in group:
        if tuple(g.cells) not in seen:
            conjugates = {tuple(g.cells)} | {
                tuple(h[g.cells[h.index(cell)]] for cell in range(len(h))) for h, _ in group
            }
            expected.append((g, len(conjugates)))
            seen |= conjugates
    assert list(symmetry.conjugacy_classes(group, lambda: polls.append(None))) == expected
    assert len(polls) >= len(group)
