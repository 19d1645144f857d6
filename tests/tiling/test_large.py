"""Large tilings: the size limit, and the timeout while they are built."""

import time
from itertools import compress, product
from random import Random

import pytest

import fastpoly as fp
from fastpoly import LimitError, SearchTimeout, Tiling, box, rect
from fastpoly.tiling import sums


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


def test_many_pieces_are_judged_soundly_by_range_and_divisor(monkeypatch):
    rng, refuted = Random(1), 0
    monkeypatch.setattr(sums, "_MOST_EXACT_BITS", 0)
    for _ in range(300):
        lows = [rng.randint(0, 3) for _ in range(rng.randint(1, 3))]
        pieces = [
            (rng.sample(range(-6, 7, 2), rng.randint(1, 3)), n, n + rng.choice([0, 0, 2])) for n in lows
        ]
        possible = {0}
        for values, low, high in pieces:
            own = {sum(some) for n in range(low, high + 1) for some in product(values, repeat=n)}
            possible = {a + b for a in possible for b in own}
        wanted = range(min(possible) - 2, max(possible) + 3)
        allowed = set(compress(wanted, sums.can_total(pieces, wanted)))
        assert allowed >= possible, pieces
        assert (min(allowed), max(allowed)) == (min(possible), max(possible))
        refuted += len(wanted) - len(allowed) > 4
    assert refuted > 100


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
