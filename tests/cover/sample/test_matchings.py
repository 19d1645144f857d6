"""Samples and frequencies of planar matchings, against listing them all."""

from collections import Counter
from itertools import chain
from random import Random

import pytest
from scipy.stats import chisquare

import fastpoly as fp
from fastpoly.cover.count.determinant import determinant_job, primes
from fastpoly.cover.kernels.backtrack.walks import walker
from fastpoly.cover.sample import matchings, methods
from fastpoly.search import SearchControl
from tests.cover.count.test_determinant import aztec_diamond, triangulation
from tests.cover.kernels.test_engines import listed, model_of, plain_model
from tests.reference import covers


def sampler(model):
    sized = determinant_job(model)
    return sized and matchings.Matchings(model, sized.job, SearchControl(), 1 << 30)


@pytest.fixture(params=[1, 32], ids=["dissected", "whole"])
def separators(request, monkeypatch):
    monkeypatch.setattr(matchings, "_MOST_UNDIVIDED_ROWS", request.param)


def test_random_planar_graphs(separators, cpu_path):
    """Bipartite or not, with parallel edges, and with items that may go alone."""
    rng, several = Random(1), 0
    for _ in range(150):
        n, share = rng.randint(3, 16), rng.choice([0.5, 0.7, 1])
        side = [rng.randrange(2) for _ in range(n)] if rng.random() < 0.4 else range(n)
        options = [e for e in triangulation(rng, n) if rng.random() < share and side[e[0]] != side[e[1]]]
        options += rng.choices(options, k=rng.randrange(4)) if options else []
        options += [[rng.randrange(n)] for _ in range(rng.choice([0, 0, 1, 3]))]
        bounds = [(0, 1) if rng.random() < 0.05 else (1, 1) for _ in range(n)]
        model = model_of(covers.Cover(bounds, [dict.fromkeys(option, 0) for option in options]))
        if source := sampler(model):
            expected = listed(walker(model, "sparse"))
            uses = Counter(option for cover in expected for option in cover)
            assert source.frequencies(len(options)) == (len(expected), [uses[o] for o in range(len(options))])
            drawn = [tuple(sorted(cover)) for cover in source.draw(3, rng)]
            assert len(drawn) == 3 * bool(expected)
            assert set(drawn) <= set(expected)
            several += len(expected) > 1
    assert several > 40


@pytest.mark.parametrize(
    ("board", "pieces"),
    [
        (fp.rect(5, 5) - [(2, 2)], "I2:any"),  # the hole has an odd number of cells
        (fp.rect(3, 4, lattice="hex"), None),
        (fp.Board(fp.rect(3, 4), optional=[(0, 0), (0, 1), (2, 3)]), "I2:any"),
    ],
    ids=["hole", "odd cycles", "optional cells"],
)
def test_samples_are_uniform(board, pieces, monkeypatch):
    monkeypatch.setattr(matchings, "_MOST_UNDIVIDED_ROWS", 4)
    tiling = fp.Tiling(board, pieces or {next(fp.polyforms(2, board.lattice)): fp.ANY})
    model = tiling._reduction(SearchControl()).model
    expected = listed(walker(model, "sparse"))
    tally = Counter(tuple(sorted(cover)) for cover in sampler(model).draw(12 * len(expected), Random(2)))
    assert set(tally) <= set(expected)
    assert len(expected) >= 15
    assert chisquare([tally[cover] for cover in expected]).pvalue > 0.001


def graph_with_a_prime(more):
    """The square 2, 3, 4, 5 has as many matchings as the first prime."""
    weights = {(2, 3): 1 << 15, (3, 4): 1, (4, 5): 1 << 15, (2, 5): next(primes()) - (1 << 30), **more}
    entries = [{} for _ in range(6)]
    for (u, v), weight in weights.items():
        entries[u][v], entries[v][u] = weight, -weight
    graph = matchings._Subgraph(entries)
    assert graph.invert(sorted(chain(*graph.levels())), primes(), SearchControl(), 1 << 30)
    return graph


def test_a_prime_that_divides_the_count_is_passed_over():
    graph = graph_with_a_prime({(0, 1): 1, (1, 2): 1})
    assert graph.total == next(primes())
    assert len(list(graph.match_kept_rows(Random(1), SearchControl()))) == 3


def test_a_choice_that_leaves_a_multiple_of_a_prime_ends_the_separator():
    graph = graph_with_a_prime({(0, 1): 1, (1, 2): 1, (0, 3): 1})
    assert graph.total == next(primes()) + (1 << 15)
    assert [set(edge) for edge in graph.match_kept_rows(Random(1), SearchControl())] == [{0, 1}]


def test_wide_boards():
    tiling = fp.Tiling(aztec_diamond(16), "I2:any")
    first, second = tiling.sample(2, seed=1, timeout=60)
    assert first != second
    assert sorted(cell for part in first.placements for cell in part.cells) == aztec_diamond(16)


def test_a_seed_gives_the_same_sample_on_every_cpu(cpu_path):
    model = plain_model(
        400,
        [
            [i, i + step]
            for i in range(400)
            for step in (1, 20)
            if i + step < 400 and (i % 20 < 19 or step > 1)
        ],
    )
    assert sum(sampler(model).draw(1, Random(1))[0]) == 75664


def test_frequencies_of_a_wide_board_are_counts():
    tiling = fp.Tiling(fp.rect(24, 24) - [(5, 5), (17, 8)], "I2:any")
    found = tiling.frequencies(timeout=60)
    for part in Random(3).sample(list(found), 4):
        assert found[part] == fp.Tiling(tiling.board - part.cells, "I2:any").count()


def test_too_little_memory_is_an_error():
    model = plain_model(4, [[0, 1], [1, 2], [2, 3], [3, 0]])
    with pytest.raises(fp.LimitError, match="Kasteleyn"):
        matchings.Matchings(model, determinant_job(model).job, SearchControl(), 8).draw(1, Random(1))


def test_many_samples_of_a_narrow_board_come_from_a_diagram():
    reduction = fp.Tiling(fp.rect(14, 14), "I2:any")._reduction(SearchControl())
    one, many = (
        methods._sampler(reduction.model, reduction.orders, n, SearchControl(), 1 << 30) for n in (1, 1000)
    )
    assert (type(one).__name__, type(many).__name__) == ("Matchings", "Diagrams")
