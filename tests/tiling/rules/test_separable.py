"""Every verb on the tilings that come apart, against a filter by the slow reference."""

import pickle
from collections import Counter
from itertools import product

import pytest

import fastpoly as fp
from fastpoly import rules
from tests.physical.puzzles import rattles
from tests.reference import sliding
from tests.tiling.test_burrtools import cages, listed, puzzle

TRAY = fp.Shape("#####/#...#/....#/#...#/#####")
PACKING = fp.Tiling("#####/#+++#/.+++#/#+++#/#####", {TRAY: 1, "I2": (1, 2), "I3": (0, 1)})
POSSIBLE = PACKING.where(rules.separable(lift=False))


def cut(solution):
    return frozenset(cells for _, cells in solution.placements)


@pytest.fixture(scope="module")
def expected():
    everything = list(PACKING.solutions())
    kept = [each for each in everything if sliding.level(each, lift=False)]
    assert 10 < len(kept) < len(everything) / 2
    return kept


@pytest.mark.parametrize("workers", [1, 3])
def test_lists_and_counts(expected, workers):
    assert Counter(POSSIBLE.solutions(workers=workers)) == Counter(expected)
    assert list(POSSIBLE.solutions(workers=workers)) == list(POSSIBLE.solutions())
    assert pickle.loads(pickle.dumps(POSSIBLE)).count(workers=workers) == len(expected)
    mirrored = {
        frozenset({cut(s), frozenset(frozenset((4 - r, c) for r, c in own) for own in cut(s))})
        for s in expected
    }
    assert POSSIBLE.count(up_to_symmetry=True, workers=workers) == len(mirrored) < len(expected)
    assert len(list(POSSIBLE.solutions(up_to_symmetry=True, workers=workers))) == len(mirrored)


def test_other_verbs(expected):
    assert {POSSIBLE.solve(), POSSIBLE.solve(seed=1), *POSSIBLE.sample(20, seed=1)} <= set(expected)
    assert Counter(POSSIBLE.frequencies()) == Counter(part for each in expected for part in each.placements)
    most = POSSIBLE.maximize("cells")
    assert most.value == max(sum(map(len, cut(each))) for each in expected)
    assert POSSIBLE.solution(expected[0].placements) == expected[0]
    with pytest.raises(fp.InputError, match="separable"):
        POSSIBLE.solution(next(each for each in PACKING.solutions() if each not in expected).placements)
    with pytest.raises(fp.InputError, match="separable"):
        POSSIBLE.to_cover()


def test_what_lifts_out_is_not_listed():
    dominoes = fp.Tiling(fp.rect(20, 20), "I2:any")
    assert dominoes.where(rules.separable()).count(timeout=30) == dominoes.count() > 10**40


@pytest.mark.parametrize(("cubes", "count"), [(listed((1, 1), (2, 1)), 1), (listed((1, 2), (3, 2)), 0)])
def test_groups(cubes, count):
    ruled = pickle.loads(pickle.dumps(cages([listed((1, 1), (2, 1)), cubes]).where(rules.separable())))
    assert ruled.count() == len(list(ruled.solutions())) == count


def test_a_reflection_that_changes_a_group_is_no_symmetry():
    screw = dict.fromkeys([(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)], "#")
    twin = {(x, y, 1 - z): mark for (x, y, z), mark in screw.items()}
    data = puzzle(dict.fromkeys(product(range(2), repeat=3), "#"), [(screw, 0, 2), (twin, 0, 2)])
    counts = [
        fp.Tiling.from_burrtools(data.replace(b'max="2"', b'max="2" group="1"', grouped))
        .where(rules.separable())
        .count(up_to_symmetry=True)
        for grouped in range(3)
    ]
    assert counts == [1, 2, 1]


@pytest.mark.parametrize("verb", ["solve", "count"])
def test_one_long_analysis_can_be_stopped(verb):
    solution = rattles(12, 9)
    tiling = fp.Tiling(solution.board, [piece for piece, _ in solution.placements])
    with pytest.raises(fp.SearchTimeout):
        getattr(tiling.where(rules.separable(lift=False)), verb)(timeout=0.1)


def test_refusals():
    with pytest.raises(fp.InputError, match="ball lattice"):
        fp.Tiling(fp.pyramid(2), {fp.Shape("#", "ball"): 5}).where(rules.separable())
    with pytest.raises(fp.InputError, match="wraps"):
        fp.Tiling(fp.rect(2, 3, wrap=1), "I2:3").where(rules.separable())
    with pytest.raises(fp.InputError, match="lift must be"):
        rules.separable("no")
