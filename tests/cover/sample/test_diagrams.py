"""Samples and frequencies by diagrams, against brute force."""

from collections import Counter
from random import Random

import pytest
from scipy.stats import chisquare

import fastpoly as fp
from fastpoly.cover.count import tuning
from fastpoly.cover.count.diagrams import Subproblem, branches_of, count_paths
from fastpoly.cover.count.forks import Fork
from fastpoly.cover.count.jobs import WalkJob
from fastpoly.cover.kernels.backtrack.walks import walker
from fastpoly.cover.kernels.layered.diagram import ScanDiagram, TreeDiagram
from fastpoly.cover.kernels.scan.scantree import ScanTree
from fastpoly.cover.kernels.scan.stages import Stages, StageTree
from fastpoly.cover.kernels.scan.stations import lay_out
from fastpoly.cover.kernels.symmetry.automorphisms import Automorphisms
from fastpoly.cover.kernels.symmetry.branches import after_choosing
from fastpoly.cover.model import pack
from fastpoly.cover.sample import methods
from fastpoly.search import SearchControl
from tests.cover.count.test_branches import UNCOLORED, symmetric_cover
from tests.cover.kernels.test_engines import model_of
from tests.problems import queens
from tests.reference import covers

MEMORY = 1 << 24


def stations_of(model, cover):
    places = [item for item, bounds in enumerate(cover.bounds) if bounds and bounds[1] == 1]
    return lay_out(
        model, pack(item for item in places if not any(option.get(item) for option in cover.options))
    )


def random_models(seed, count, scannable):
    rng = Random(seed)
    while count:
        features = {name: rng.random() < 0.6 for name in ("bounded", "secondary", "weighted")}
        cover = covers.random_cover(rng, colored=not scannable and rng.random() < 0.5, **features)
        model = model_of(cover)
        stations = stations_of(model, cover) if scannable else None
        if stations or not scannable:
            count -= 1
            yield rng, model, stations, covers.solutions(cover)


DIAGRAMS = {
    "merge": lambda model, stations: ScanDiagram(stations, MEMORY),
    "scan": lambda model, stations: TreeDiagram(ScanTree(stations), model.n_options, MEMORY),
    "bitset": lambda model, stations: TreeDiagram(walker(model, "bitset").tree, model.n_options, MEMORY),
    "stages": lambda model, stations: TreeDiagram(
        StageTree(Stages(model, pack(range(model.n_items)))), model.n_options, MEMORY
    ),
    "sparse": lambda model, stations: TreeDiagram(walker(model, "sparse").tree, model.n_options, MEMORY),
}


@pytest.mark.parametrize("engine", DIAGRAMS)
def test_each_rank_is_another_cover(engine):
    for _, model, stations, expected in random_models(1, 200, engine in ("merge", "scan")):
        diagram = DIAGRAMS[engine](model, stations)
        while not diagram.run(7):
            pass
        paths = count_paths(diagram, True, SearchControl())
        assert sorted(map(paths.cover, range(paths.total()))) == expected
        tally = Counter(option for found in expected for option in found)
        assert paths.by_option() == [tally[option] for option in range(model.n_options)]


@pytest.mark.parametrize("engine", [*DIAGRAMS, "listing"])
def test_samples_are_uniform(engine, monkeypatch):
    tiling = fp.Tiling(fp.rect(3, 4), "I2:any V3:any")
    model = tiling._reduction(SearchControl()).model
    stations = lay_out(model, pack(range(12)))
    diagrams = [DIAGRAMS[engine](model, stations)] if engine in DIAGRAMS else []
    monkeypatch.setattr("fastpoly.cover.count.diagrams._diagrams", lambda job, memory: diagrams)
    tally = Counter(methods.sample(model, None, 6000, 1, SearchControl(), MEMORY))
    assert len(tally) == tiling.count() > 50
    assert chisquare(list(tally.values())).pvalue > 0.001


def forked_twice(model, orders, control, forks=()):
    """The branches of two cuts, each at the item on which symmetry saves most."""
    symmetries = Automorphisms(model, 1 << 30)
    savings = {item: options - orbits for item, options, orbits in symmetries.branchings() if options}
    if len(forks) == 2 or not savings:
        return [Subproblem(WalkJob(model, "sparse"), forks)]
    found = []
    for orbit in symmetries.of_item(max(savings, key=savings.get)):
        fork = Fork(model, symmetries, orbit)
        found += forked_twice(after_choosing(model, orbit[0]), orders, control, (*forks, fork))
    return found


@pytest.fixture
def two_forks(monkeypatch):
    monkeypatch.setattr(
        methods, "branches_of", lambda model, orders, control, job=None: forked_twice(model, orders, control)
    )


def test_frequencies_by_branches(two_forks):
    """Symmetric covers, so that a branch stands for several."""
    rng, weights = Random(3), Counter()
    for number in range(300):
        cover = symmetric_cover(rng, UNCOLORED[number % 3])
        model, expected = model_of(cover), covers.solutions(cover)
        tally = Counter(option for found in expected for option in found)
        by_option = [tally[option] for option in range(model.n_options)]
        assert methods.frequencies(model, None, SearchControl(), MEMORY) == (len(expected), by_option)
        samples = methods.sample(model, None, 9, number, SearchControl(), MEMORY)
        assert set(samples) <= set(expected)
        assert len(samples) == 9 * bool(expected)
        weights.update(branch.weight for branch in methods.branches_of(model, None, SearchControl()))
    assert weights[2] > 20


@pytest.mark.parametrize(
    ("board", "pieces"),
    [
        (fp.rect(4, 4), "I2:any L4:1 T4:2"),
        (fp.box(2, 2, 3), "V3:any"),
        (fp.rect(3, 4, wrap=1), "I2:any O4:0-1"),
    ],
)
def test_samples_by_branches_are_uniform(two_forks, board, pieces):
    tiling = fp.Tiling(board, pieces)
    branches = methods.branches_of(tiling._reduction(SearchControl()).model, None, SearchControl())
    assert any(len(branch.forks) > 1 < branch.weight for branch in branches)
    cover = tiling.to_cover()
    found = list(cover.solutions())
    tally = Counter(cover.sample(40 * len(found), seed=1))
    assert set(tally) == set(found)
    assert chisquare(list(tally.values())).pvalue > 0.001
    assert +Counter(cover.frequencies()) == Counter(part for solution in found for part in solution)


@pytest.mark.parametrize("problem", [queens(12), fp.Tiling(fp.rect(15, 15), "Y5:any")], ids=["queens", "Y5"])
def test_frequencies_by_the_planner_s_branches(problem):
    assert (
        max(
            branch.weight
            for branch in branches_of(problem._reduction(SearchControl()).model, None, SearchControl())
        )
        > 1
    )
    found = set(problem.solutions())
    parts = (part for solution in found for part in getattr(solution, "placements", solution))
    assert +Counter(problem.frequencies()) == Counter(parts)
    samples = problem.sample(50, seed=1)
    assert set(samples) <= found
    assert samples == problem.sample(50, seed=1, workers=2)


def test_a_narrow_cover_has_a_diagram():
    options = [[i] for i in range(100)] + [[i, i + step] for step in (1, 3) for i in range(100 - step)]
    cover = fp.ExactCover(options, dict.fromkeys(range(100), (1, 2)))
    assert cover.frequencies()[150] == cover.restrict(require=[150]).count() > 10**60


def test_a_full_memo_or_diagram_changes_no_frequency(monkeypatch):
    monkeypatch.setattr(tuning, "LEAST_MEMORY", 0)
    problem = fp.Tiling(fp.rect(4, 5), "I2:any V3:any").to_cover()
    expected = Counter(label for found in problem.solutions() for label in found)
    outcomes = set()
    for memory in 0, 3000, 10_000, 30_000, 100_000:
        try:
            assert problem.frequencies(memory=memory) == {label: expected[label] for label in problem.options}
            outcomes.add("right")
        except fp.LimitError:
            outcomes.add("refused")
    assert outcomes == {"right", "refused"}
