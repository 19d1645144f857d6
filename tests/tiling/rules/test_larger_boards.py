"""Rules on boards that the opening dive does not settle, so that the portfolio meets the rules' items."""

import fastpoly as fp
from fastpoly import rules
from fastpoly.shapes import SQUARE
from tests.reference.rules import Geometry


def test_pieces_apart_with_a_count_for_each_column():
    board, counts = fp.rect(8, 8), [4, 5] * 4
    columns = [rules.covered([(row, col) for row in range(8)], n) for col, n in enumerate(counts)]
    placements = (
        fp.Tiling(board, "L4:any T4:any", gaps=True).where(*columns, rules.apart()).solve().placements
    )
    covered = [col for placement in placements for _, col in placement.cells]
    assert [covered.count(col) for col in range(8)] == counts
    assert Geometry(list(board), "square", (0, 0), SQUARE.neighbours).apart(placements, False, False)
