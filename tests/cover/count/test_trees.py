"""Bucket elimination and component caching, for all three verbs, against trying every subset."""

import logging
from collections import Counter
from itertools import combinations, product
from random import Random

import pytest
from scipy.stats import chisquare

import fastpoly as fp
from fastpoly.cover.count import tuning
from fastpoly.cover.count.buckets import BucketJob, binding_items, buckets_of
from fastpoly.cover.count.jobs import WalkJob
from fastpoly.cover.count.probes import Instance
from fastpoly.cover.count.trees import ComponentJob, plan_tree, resume_tree
from fastpoly.cover.kernels.backtrack.walks import walker
from fastpoly.cover.kernels.components.caching import ComponentCounter
from fastpoly.cover.kernels.components.decomposition import Decomposition
from fastpoly.cover.model import pack
from fastpoly.cover.sample.trees import record_buckets, record_components
from fastpoly.search import SearchControl
from tests.cover.kernels.test_engines import counted, counted_in_scraps, listed, model_of, plain_model
from tests.reference import covers

MEMORY = 1 << 26


def local_cover(rng, single_use):
    """Each option holds items that lie close together, so that choices split the rest."""
    n = rng.randint(1, 12)
    kinds = [(1, 1), (1, 1), (0, 1), (0, 50), None] + (
        [] if single_use else [(1, 2), (2, 2), (0, 2), (2, 4), (0, 0)]
    )
    bounds = [(rng.choice([0, 1]), 1), *rng.choices(kinds, k=n - 1)]
    options = []
    for first in rng.choices([item for item in range(n) if bounds[item]], k=rng.randint(0, 14)):
        items = {first, *(item for item in range(max(first - 2, 0), min(first + 3, n)) if rng.random() < 0.3)}
        heavy = [item for item in items if not single_use and rng.random() < (0.1 if bounds[item] else 0.7)]
        options.append({item: rng.randint(1, 2) * (item in heavy) for item in items})
    return covers.Cover(bounds, options)


def decomposed(model, of_items, rng):
    return Decomposition(model, of_items, rng.random() < 0.5, 63, 1 << 40)


def bucket_job(model, rng):
    order = decomposed(model, True, rng).elimination_order()
    if not binding_items(model) or max(memoryview(order).cast("i")) >= model.n_items:
        return None
    return BucketJob(model, order, WalkJob(model, "sparse"))


def component_job(model, rng):
    return ComponentJob(model, decomposed(model, False, rng).depths())


ENGINES = {"buckets": (bucket_job, record_buckets), "components": (component_job, record_components)}


@pytest.mark.parametrize("engine", ENGINES)
def test_against_every_subset(engine):
    rng, several = Random(1), 0
    make, record = ENGINES[engine]
    for _ in range(300):
        cover = local_cover(rng, engine == "buckets" or rng.random() < 0.2)
        model = model_of(cover)
        if (job := make(model, rng)) is None:
            continue
        expected = covers.solutions(cover)
        assert counted_in_scraps(lambda job=job: job.counter(0), rng) == len(expected), cover
        assert counted(resume_tree(model, job.method).counter(0)) == len(expected)
        source, uses = record(job, SearchControl(), MEMORY), Counter(o for found in expected for o in found)
        assert source.frequencies(model.n_options) == (
            len(expected),
            [uses[o] for o in range(model.n_options)],
        )
        drawn = [tuple(sorted(found)) for found in source.draw(4, rng)]
        assert len(drawn) == 4 * bool(expected)
        assert set(drawn) <= set(expected)
        several += len(expected) > 3
    assert several > 40


@pytest.mark.parametrize("engine", ENGINES)
def test_samples_are_uniform(engine):
    make, record = ENGINES[engine]
    board = fp.Board(fp.rect(3, 5) - [(0, 2), (2, 2)], optional=[(0, 0)])
    model = fp.Tiling(board, "I2:any V3:any")._reduction(SearchControl()).model
    model = plain_model(
        model.n_items, [[i for i, _ in model.entries(o)] for o in (0, *range(model.n_options))]
    )
    expected = listed(walker(model, "sparse"))
    drawn = record(make(model, Random(1)), SearchControl(), MEMORY).draw(50 * len(expected), Random(2))
    tally = Counter(tuple(sorted(cover)) for cover in drawn)
    assert sorted(tally) == expected
    assert len(expected) > 20
    assert chisquare(list(tally.values())).pvalue > 0.001


@pytest.mark.parametrize("engine", ENGINES)
def test_counts_past_a_word(engine):
    options = [[i, i + step] for i in range(300) for step in (1, 2, 3) if i + step < 300] + [[7], [7], [200]]
    job = ENGINES[engine][0](plain_model(300, options), Random(1))
    assert counted(job.counter(0)) == covers.count_by_first_item(300, options) > 1 << 128


def test_a_full_memory_changes_no_count(monkeypatch):
    model = fp.Tiling(fp.rect(5, 6), "I2:any V3:any")._reduction(SearchControl()).model
    expected = counted(walker(model, "bitset", MEMORY))
    counter = ComponentCounter(model, component_job(model, Random(1)).depths, 20_000, False)
    assert counted(counter) == expected
    assert counter.overflowed
    monkeypatch.setattr(tuning, "LEAST_MEMORY", 0)
    counter = bucket_job(model, Random(1)).counter(2000)
    counter.load(())
    while counter.save()[1][0] == 0:
        assert not counter.run(100)
    assert counted(counter, counter.save()[1]) == expected
    assert record_buckets(bucket_job(model, Random(1)), SearchControl(), 2000) is None
    with pytest.raises(fp.LimitError, match="circuit"):
        record_components(component_job(model, Random(1)), SearchControl(), 2000)


@pytest.mark.parametrize("order", [[0, 1], [0, 1, 1], [0, 1, 2, 3]])
def test_a_foreign_order_is_refused(order):
    with pytest.raises(ValueError, match="another model"):
        buckets_of(plain_model(3, [[0, 1], [1, 2]]), pack(order))


def colourings(n, n_edges, seed):
    edges = Random(seed).sample(list(combinations(range(n), 2)), n_edges)
    options = [[v, *((edge, c) for edge in edges if v in edge)] for v in range(n) for c in range(3)]
    return fp.ExactCover(options, secondary=list(product(edges, range(3))))


def test_the_colourings_of_a_sparse_graph(caplog):
    with caplog.at_level(logging.DEBUG, "fastpoly"):
        assert colourings(60, 90, 1).count(timeout=60) == 2515021532160
    assert "chose components-1" in caplog.text
    assert set(colourings(60, 90, 1).frequencies(timeout=60).values()) == {2515021532160 // 3}


def comb(teeth, length):
    """Teeth of 2 x `length` on both sides of a spine of 2 rows."""
    rows, cols = range(-length, length + 2), range(5 * teeth - 3)
    return [(r, c) for r in rows for c in cols if 0 <= r < 2 or c % 5 < 2]


def test_a_free_option_doubles_the_count():
    options = [[i, i + 1] for i in range(99)] + [[100]]
    model = model_of(covers.Cover([(0, 1)] * 101, [dict.fromkeys(option, 0) for option in options]))
    job = plan_tree(Instance(model, ()), 1e20, WalkJob(model, "sparse"))
    assert not isinstance(job, BucketJob)
    assert (
        counted(component_job(model, Random(1)).counter(0)) == 2 * 573147844013817084101
    )  # Fibonacci's 101st


def test_a_comb(caplog):
    tiling = fp.Tiling(comb(20, 20), "trominoes:any I2:any")
    with caplog.at_level(logging.DEBUG, "fastpoly"):
        total = tiling.count(timeout=60)
    assert "chose buckets-1" in caplog.text
    model = tiling._reduction(SearchControl()).model
    assert total == counted(component_job(model, Random(1)).counter(MEMORY))
    assert sum(n for part, n in tiling.frequencies(timeout=60).items() if (0, 7) in part.cells) == total
    [drawn] = tiling.sample(seed=1, timeout=60)
    assert sorted(cell for part in drawn.placements for cell in part.cells) == comb(20, 20)


def test_saved_units_keep_their_meaning():
    """Checkpoints hold them. A count in each is changed, so it shows where the unit is used."""
    model = plain_model(8, [[i, i + step] for i in range(8) for step in (1, 2, 3) if i + step < 8])
    job, unit = (
        resume_tree(model, "buckets-1 0 1 2 3 4 5 6 7: sparse-1"),
        (0, 2, 2, 0, 1, 2, 3, 2, 2, 10, 1, 2, 9, 1),
    )
    assert counted(job.counter(0), unit) == 16
    assert counted(job.counter(0), (*unit[:-1], 1000)) == 1015
    options = [[0], [0, 1], [1, 2], [1], [2, 3], [2], [3]]
    model = model_of(covers.Cover([(1, 2)] * 4, [dict.fromkeys(option, 0) for option in options]))
    counter = resume_tree(model, "components-1").counter(0)
    assert counted(counter) == 41
    # The components of one option, which is taken or not: a key is a bitmap of options, then any bounds.
    saved = dict(zip(*[iter(counter.save()[1])] * 2, strict=True))
    assert {key: count for key, count in saved.items() if key < 2**64} == {1: 2, 8: 2, 32: 2, 64: 2}
    assert saved[max(saved)] == 41 and max(saved) % 2**64 == 0b1111111
