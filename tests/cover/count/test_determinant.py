"""Covers by pairs, counted as determinants, against searches and closed forms."""

from itertools import combinations, product
from random import Random

import pytest

import fastpoly as fp
from fastpoly.cover.count import tuning
from fastpoly.cover.count.determinant import determinant_job
from fastpoly.cover.kernels.backtrack.walks import walker
from fastpoly.cover.kernels.matching.embedding import Embedding
from fastpoly.cover.model import pack
from tests.cover.kernels.test_engines import counted, counted_in_scraps, model_of, plain_model
from tests.reference import covers


def triangulation(rng, n):
    """The edges of a random maximal planar graph: vertices dropped into faces, and then diagonals flipped."""
    third = {(0, 1): 2, (1, 2): 0, (2, 0): 1, (1, 0): 2, (2, 1): 0, (0, 2): 1}

    def face(a, b, c):
        third.update({(a, b): c, (b, c): a, (c, a): b})

    for new in range(3, n):
        (a, b), c = rng.choice(list(third.items()))
        face(a, b, new), face(b, c, new), face(c, a, new)
    for _ in range(2 * n):
        a, b = rng.choice(list(third))
        c, d = third[a, b], third[b, a]
        if c != d and (c, d) not in third:
            del third[a, b], third[b, a]
            face(a, d, c), face(d, b, c)
    name = rng.sample(range(n), n)
    edges = [rng.sample([name[a], name[b]], 2) for a, b in third if a < b]
    return rng.sample(edges, len(edges))


def embedding(n, edges):
    return Embedding(n, pack(end for edge in edges for end in edge))


def test_planar_graphs_are_drawn():
    rng = Random(1)
    for _ in range(400):
        n, share = rng.randint(3, 60), rng.choice([0.4, 0.6, 0.8, 1])
        edges = [edge for edge in triangulation(rng, n) if rng.random() < share]
        drawn = embedding(n, edges)
        assert drawn.is_planar, edges
        assert len(drawn.signs()) == 4 * len(edges)
        assert sorted(drawn.around(0)) == sorted(sum(edge) for edge in edges if 0 in edge)


def test_other_graphs_are_not():
    rng = Random(2)
    for kuratowski in [list(combinations(range(5), 2)), list(product(range(3), range(3, 6)))] * 100:
        edges = {frozenset(pair) for new, edge in enumerate(kuratowski, 6) for pair in product(edge, [new])}
        edges |= {frozenset(rng.sample(range(24), 2)) for _ in range(rng.randrange(15))}
        name = rng.sample(range(24), 24)
        assert not embedding(24, [[name[end] for end in edge] for edge in edges]).is_planar


def test_against_a_search(cpu_path):
    rng, several, with_singles = Random(3), 0, 0
    for _ in range(400):
        n, share = rng.randint(3, 18), rng.choice([0.5, 0.7, 1])
        side = [rng.randrange(2) for _ in range(n)] if rng.random() < 0.4 else range(n)
        options = [e for e in triangulation(rng, n) if rng.random() < share and side[e[0]] != side[e[1]]]
        options += rng.choices(options, k=rng.randrange(4)) if options else []
        options += [[rng.randrange(n)] for _ in range(rng.choice([0, 0, 1, 3, 6]))]
        bounds = [(0, 1) if rng.random() < 0.05 else (1, 1) for _ in range(n)]
        model = model_of(covers.Cover(bounds, [dict.fromkeys(option, 0) for option in options]))
        if matching := determinant_job(model):
            expected = counted(walker(model, "sparse"))
            assert counted(matching.job.counter(0)) == expected, (bounds, options)
            several += expected > 1
            with_singles += expected > 1 and matching.job.n_vertices > n
    assert several > 100
    assert with_singles > 50


def test_many_primes_in_scraps():
    ladder = [[i, i + 2] for i in range(398)] + [[i, i + 1] for i in range(0, 400, 2)] * 3
    job = determinant_job(plain_model(400, ladder)).job
    assert counted_in_scraps(lambda: job.counter(0), Random(4)) == covers.count_by_first_item(400, ladder)


@pytest.mark.parametrize("unit", [(1,), (99, 0), (1, 1 << 31), (0, 1), (0, 0, 0)])
def test_a_foreign_unit_is_refused(unit):
    with pytest.raises(ValueError, match=r"determinant|residue|unpack"):
        determinant_job(plain_model(2, [[0, 1]])).job.counter(0).load(unit)


@pytest.mark.parametrize(
    "cover",
    [
        covers.Cover([(1, 1)] * 3, [{0: 0, 1: 0, 2: 0}, {0: 0}]),
        covers.Cover([(1, 2), (1, 1), (1, 1)], [{0: 0, 1: 0}, {0: 0, 2: 0}]),
        covers.Cover([(0, 0), (1, 1)], [{0: 0, 1: 0}]),
        covers.Cover([(1, 1), None], [{0: 0, 1: 1}]),
        covers.Cover([(1, 1)] * 6, [{a: 0, b: 0} for a in range(3) for b in range(3, 6)]),
    ],
)
def test_other_covers_are_passed_over(cover):
    assert determinant_job(model_of(cover)) is None


def aztec_diamond(order):
    side = range(-order, order)
    return [(y, x) for y in side for x in side if abs(y + 0.5) + abs(x + 0.5) <= order]


def test_the_aztec_diamond_of_order_40():
    assert fp.Tiling(aztec_diamond(40), "I2:any").count(timeout=60) == 2 ** (40 * 41 // 2)


def holed(board, seed):
    """Less some pairs of neighbours, and two lone cells."""
    rng, cells = Random(seed), list(board)
    pairs = [cells[i : i + 2] for i in rng.sample(range(len(cells) - 1), 3)]
    return board - [cell for pair in pairs for cell in pair] - [(3, 3), (6, 7)]


BOARDS = [
    *(holed(fp.rect(12, 13), seed) for seed in range(8)),
    fp.rect(12, 12) - [(5, 5), (5, 6), (6, 5), (6, 6)],
    fp.rect(7, 12, wrap=(0,)),
    fp.rect(8, 9, lattice="hex"),
]


@pytest.mark.parametrize("board", BOARDS, ids=repr)
def test_tilings_by_two_cells(board, monkeypatch):
    def counts(least_front):
        monkeypatch.setattr(tuning, "LEAST_FRONT", least_front)
        tiling = fp.Tiling(board, {next(fp.polyforms(2, board.lattice)): fp.ANY})
        return tiling.count(), tiling.count(up_to_symmetry=True)

    assert counts(0) == counts(999)


def test_a_large_square_up_to_symmetry():
    """Burnside's terms are determinants too. The identity's is more than the others by far."""
    tiling = fp.Tiling(fp.rect(40, 40), "I2:any")
    raw, classes = tiling.count(timeout=60), tiling.count(up_to_symmetry=True, timeout=60)
    assert 0 < 8 * classes - raw < raw**0.6
