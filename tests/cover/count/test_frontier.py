"""The frontier engine against brute force, and the planner's use of it on narrow covers."""

import pickle
from collections import Counter
from itertools import product
from random import Random

import pytest

import fastpoly as fp
from fastpoly.cover.count import engines as registry
from fastpoly.cover.count.frontier import FrontierJob
from fastpoly.cover.count.planner import plan_count
from fastpoly.cover.kernels.scan.stages import Stages
from fastpoly.cover.model import pack
from tests.cover.kernels.test_engines import FEATURES, counted, counted_in_scraps, model_of
from tests.reference import covers


@pytest.mark.parametrize("features", FEATURES)
def test_against_brute_force(features):
    rng, several = Random(features), 0
    for _ in range(200):
        cover = covers.random_cover(rng, **FEATURES[features])
        n_items, expected = len(cover.bounds), len(covers.solutions(cover))
        order = rng.sample(range(n_items), rng.choice([n_items, n_items, n_items // 2]))
        assert counted(FrontierJob(Stages(model_of(cover), pack(order))).counter(0)) == expected, cover
        several += expected > 1
    assert several > 20


def shuffled(options, primary, secondary=()):
    rng = Random(1)
    primary = dict(rng.sample(list(primary.items()), len(primary)))
    return fp.ExactCover(rng.sample(options, len(options)), primary, secondary)


def by_frontier(cover):
    job = plan_count(cover._model)
    assert job.method.startswith("stages-1 ")
    total = (
        counted_in_scraps(lambda: job.counter(0), Random(2)) if cover._model.n_items < 80 else cover.count()
    )
    assert counted(pickle.loads(pickle.dumps(job)).counter(0)) == total
    assert counted(registry.resume(cover._model, job.method).counter(0)) == total
    return total


def strip_count(n, low, high, most_singles):
    """Of the options [i], [i, i + 1] and [i, i + 3], by the uses of the next items and the singles so far."""
    states = Counter({(0, 0, 0, 0): 1})
    for i in range(n):
        before, states = states, Counter()
        for (a, b, c, singles), ways in before.items():
            for single, near, far in product((0, 1), range(1 + (i + 1 < n)), range(1 + (i + 3 < n))):
                if low <= a + single + near + far <= high and singles + single <= (most_singles or n):
                    states[b + near, c, far, singles + single if most_singles else 0] += ways
    return sum(states.values())


@pytest.mark.parametrize(
    ("n", "low", "high", "most_singles"), [(100, 1, 2, 0), (60, 2, 3, 0), (300, 0, 2, 0), (70, 1, 2, 5)]
)
def test_a_shuffled_strip_with_bounds(n, low, high, most_singles):
    """With `most_singles`, one more item is used all along the strip."""
    options = [[i, i + step] for i in range(n) for step in (1, 3) if i + step < n]
    options += [[i, "singles"] if most_singles else [i] for i in range(n)]
    primary = dict.fromkeys(range(n), (low, high)) | ({"singles": (0, most_singles)} if most_singles else {})
    assert by_frontier(shuffled(options, primary)) == strip_count(n, low, high, most_singles)


def test_the_colourings_of_a_shuffled_ladder():
    rungs, colors = 60, range(4)
    edges = [(v, v + 2) for v in range(2 * rungs - 2)] + [(v, v + 1) for v in range(0, 2 * rungs, 2)]
    options = [
        [edge, fp.Colored(edge[0], a), fp.Colored(edge[1], b)]
        for edge, a, b in product(edges, colors, colors)
        if a != b
    ]
    assert by_frontier(shuffled(options, dict.fromkeys(edges, 1), range(2 * rungs))) == 12 * 7 ** (rungs - 1)


@pytest.mark.parametrize("n_open", [30, 33, 64, 65, 512, 513])
def test_states_of_several_words(n_open):
    """Two options for each of two ends, and every other item wants two or three of the four."""
    everything = dict.fromkeys(range(2, n_open + 2), 0)
    options = [{end: 0, **everything} for end in (0, 0, 1, 1)]
    stages = Stages(model_of(covers.Cover([(0, 2)] * 2 + [(2, 3)] * n_open, options)), pack([0, 1]))
    assert stages.words == (0 if n_open > 512 else (n_open + 31) // 32)
    assert not stages.words or counted(FrontierJob(stages).counter(0)) == 6 + 4


def test_rules_that_saturate_are_merged_by_stages():
    """Fault-free domino tilings (OEIS A124997)."""
    lines = [(axis, {k, k + 1}) for axis in (0, 1) for k in range(9)]
    crossed = [
        fp.rules.total(
            lambda part, axis=axis, pair=pair: int({cell[axis] for cell in part.cells} == pair), (1, None)
        )
        for axis, pair in lines
    ]
    assert fp.Tiling(fp.rect(10, 10), "I2:any").where(*crossed).count(timeout=20) == 1759280998
