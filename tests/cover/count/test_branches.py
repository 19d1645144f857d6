"""Symmetries that are found in a model, and counts that are cut into branches."""

import logging
import pickle
from itertools import permutations
from random import Random

import pytest

import fastpoly as fp
from fastpoly.cover.count import engines as registry
from fastpoly.cover.count import tuning
from fastpoly.cover.count.branches import Branch, BranchesJob
from fastpoly.cover.count.planner import plan_count
from fastpoly.cover.kernels.backtrack.walks import walker
from fastpoly.cover.kernels.symmetry.automorphisms import Automorphisms
from fastpoly.cover.kernels.symmetry.branches import after_choosing
from fastpoly.tiling.numbering import Numbering
from tests.cover.kernels.test_engines import counted, counted_in_scraps, model_of, plain_model
from tests.problems import queens
from tests.reference import covers

UNCOLORED = [{}, {"secondary": True}, {"bounded": True, "secondary": True, "weighted": True}]


def symmetric_cover(rng, features):
    """A random cover and its image, with some items in common, in a random order."""
    cover = covers.random_cover(rng, **features)
    bounds, twin = list(cover.bounds), {}
    for item in range(len(bounds)):
        twin[item] = len(bounds) if rng.random() < 0.4 else item
        bounds += [bounds[item]] if twin[item] != item else []
    options = cover.options[:8] + [
        {twin[i]: mark for i, mark in option.items()} for option in cover.options[:8]
    ]
    return covers.Cover(bounds, rng.sample(options, len(options)))


@pytest.mark.parametrize("features", UNCOLORED, ids=str)
def test_options_of_one_orbit_have_equally_many_solutions(features):
    rng, shared = Random(1), 0
    for _ in range(250):
        cover = symmetric_cover(rng, features)
        model, solutions = model_of(cover), covers.solutions(cover)
        orbits = Automorphisms(model, 1 << 30)
        for item, _, count in orbits.branchings():
            assert len(orbits.of_item(item)) == count
            for orbit in orbits.of_item(item):
                [holding] = {sum(option in solution for solution in solutions) for option in orbit}
                assert counted(walker(after_choosing(model, orbit[0]), "sparse")) == holding, cover
                shared += len(orbit) > 1 and holding > 0
    assert shared > 30


def test_the_orbits_of_graphs_are_those_of_brute_force():
    rng, n = Random(2), 6
    for _ in range(40):
        edges = list({frozenset(rng.sample(range(n), 2)) for _ in range(rng.randint(4, 16))})
        group = [p for p in permutations(range(n)) if all(frozenset(p[v] for v in e) in edges for e in edges)]
        orbits = Automorphisms(plain_model(n, edges), 1 << 30)
        for item in range(n):
            for orbit in orbits.of_item(item):
                images = {frozenset(p[v] for v in edges[orbit[0]]) for p in group}
                assert {edges[option] for option in orbit} == {edge for edge in images if item in edge}


def test_graphs_that_tints_cannot_tell_apart():
    """A hexagon and two triangles look alike from every vertex."""
    rings = [[0, 1, 2, 3, 4, 5], [6, 7, 8], [9, 10, 11]]
    edges = [[ring[i - 1], ring[i], 12] for ring in rings for i in range(len(ring))]
    assert Automorphisms(plain_model(13, edges), 1 << 30).of_item(12) == [list(range(6)), list(range(6, 12))]
    assert len(Automorphisms(plain_model(13, edges), 0).of_item(12)) == 12


def test_the_shifts_of_a_torus_are_found():
    model = Numbering(fp.Tiling(fp.rect(6, 6, wrap=(0, 1)), "L4:any")._statement).model
    assert [len(orbit) for orbit in Automorphisms(model, 1 << 30).of_item(0)] == [32]


@pytest.fixture
def eager(monkeypatch):
    """Branches even on tiny problems."""
    for name, value in {
        "SHORT_SEARCH": 0,
        "BRANCH_STEPS": 1,
        "BRANCH_STEPS_PER_ENTRY": 0,
        "BRANCH_STEPS_PER_TABLE": 0,
        "NARROW_WINDOW": 0,
    }.items():
        monkeypatch.setattr(tuning, name, value)
    monkeypatch.setattr(tuning, "LEAST_TRUSTED_PROBE", 10)


@pytest.mark.parametrize(
    ("board", "pieces", "raw", "classes"),
    [
        (fp.rect(5, 10), "Y5:any", 10, 4),
        (fp.rect(5, 8), "tetrominoes:2", 3106, 783),
        (fp.rect(3, 20), "pentominoes", 8, 2),
        (fp.box(3, 3, 3), "soma", 11520, 240),
        (fp.rect(5, 5), "pentominoes:any", 4006, 515),
    ],
)
def test_known_counts_in_many_branches(eager, board, pieces, raw, classes):
    tiling = fp.Tiling(board, pieces)
    assert (tiling.count(), tiling.count(up_to_symmetry=True), tiling.to_cover().count()) == (
        raw,
        classes,
        raw,
    )


def test_a_job_of_branches_is_split_saved_sent_and_resumed():
    model = queens(12)._model
    job = plan_count(model)
    assert job.method.startswith("branches-1 ")
    for same in pickle.loads(pickle.dumps(job)), plan_count(model, method=job.method):
        assert counted(same.counter(1 << 20)) == 14200
    small = queens(8)._model
    branches = [Branch(2, (option,), "bitset-1") for option in range(4)]
    assert (
        counted_in_scraps(lambda: BranchesJob(small, branches, registry.resume).counter(0), Random(3)) == 92
    )


@pytest.mark.parametrize("method", ["1 ffff: bitset-1", "1 0: other-1", "1 0 bitset-1", "x: bitset-1"])
def test_a_foreign_method_is_refused(method):
    assert plan_count(queens(6)._model, method=f"branches-1 {method}") is None


@pytest.mark.parametrize("unit", [(0,), (2, 1), (0, 2), (1, 1, 0, 1), (0, 1, 99, 100)])
def test_a_foreign_unit_is_refused(unit):
    job = BranchesJob(queens(6)._model, [Branch(1, (1,), "bitset-1")], registry.resume)
    with pytest.raises(ValueError, match=r"branches|path|unpack"):
        job.counter(0).load(unit)


@pytest.mark.slow
@pytest.mark.parametrize(("piece", "raw", "classes"), [("N5", 192, 4), ("Y5", 60672, 1264)])
def test_one_piece_in_the_cube_of_five(piece, raw, classes):
    tiling = fp.Tiling(fp.box(5, 5, 5), f"{piece}:any")
    assert (tiling.count(workers=2), tiling.count(up_to_symmetry=True)) == (raw, classes)


def test_the_log_says_why(caplog):
    with caplog.at_level(logging.DEBUG, "fastpoly"):
        assert queens(12).count() == 14200
    assert "for the fewest estimated steps" in caplog.text
    assert "branches stand for" in caplog.text


def test_random_tilings_in_many_branches(eager, monkeypatch):
    monkeypatch.setattr(tuning, "MERGED_BRANCH_MARGIN", 100)
    monkeypatch.setattr(tuning, "BRANCH_MARGIN", 100)
    monkeypatch.setattr(tuning, "MOST_BRANCHES", 24)
    monkeypatch.setattr(tuning, "LONGEST_PROBE", 2000)
    rng, branched = Random(4), 0
    boards = [fp.rect(4, 4), fp.rect(3, 6), fp.rect(4, 5), fp.box(2, 2, 4), fp.rect(4, 4, wrap=(0,))]
    for _ in range(40):
        names = rng.sample(["I2", "I3", "V3", "L4", "T4", "Z4", "P5", "U5"], 3)
        pieces = " ".join(f"{name}:{rng.choice(['1', '1', '2', '0-2', 'any'])}" for name in names)
        tiling = fp.Tiling(rng.choice(boards), pieces, gaps=True)
        if not tiling.why_not():
            model = Numbering(tiling._statement).model
            expected = counted(walker(model, "bitset", 1 << 24))
            for job in plan_count(model), plan_count(model, Numbering(tiling._statement).orders()):
                assert counted(job.counter(1 << 20)) == expected, (tiling, pieces)
                branched += job.method.startswith("branches-1")
    assert branched > 10
