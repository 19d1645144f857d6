"""Large tilings: the size limit, and the timeout while they are built."""

import time

import pytest

import fastpoly as fp
from fastpoly import LimitError, SearchTimeout, Tiling, box, rect


def test_the_limit_is_on_the_placements_that_exist():
    assert Tiling(rect(100, 100), "99x99 O1:199").count() == 4
    ring = fp.Board({cell for n in range(3000) for cell in ((0, n), (2999, n), (n, 0), (n, 2999))})
    assert len(Tiling(ring, "100x100:0-1 I2:any").placements()) == len(ring)


def test_only_what_needs_every_placement_is_refused():
    tiling = Tiling(rect(210, 210), "70x70:9")
    for call in tiling.placements, tiling.to_cover, tiling.frequencies:
        with pytest.raises(LimitError, match="cells in all placements"):
            call()
    blocks = [[(y + row, x + col) for row, col in rect(70, 70)] for y in (0, 70, 140) for x in (0, 70, 140)]
    assert len(tiling.solution(blocks).placements) == 9
    assert "no choice of the pieces" in Tiling(rect(210, 211), "70x70:any").why_not()


def test_the_symmetries_of_a_large_torus_are_refused_only_for_classes():
    tiling = Tiling(rect(40, 40, wrap=(0, 1)), "I2", gaps=True)
    assert tiling.count() == 2 * 40 * 40
    with pytest.raises(LimitError, match="symmetries of a wrapped board"):
        tiling.count(up_to_symmetry=True)


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("verb", ["count", "solve", "sample", "frequencies", "forced", "maximize"])
@pytest.mark.parametrize(
    ("board", "pieces"),
    [(box(31, 31, 31), "I2:any O1 I3 V3"), (rect(300, 300, wrap=(0, 1)), "pentominoes:any")],
    ids=["box", "torus"],
)
def test_the_timeout_holds_while_the_problem_is_built(board, pieces, verb):
    tiling = fp.Tiling(board, pieces)
    started = time.process_time()
    with pytest.raises(SearchTimeout):
        getattr(tiling, verb)(timeout=0.01)
    assert time.process_time() - started < 0.6
