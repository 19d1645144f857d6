"""Strips, against one board at a time and the definition of a recurrence."""

import pickle
import random
from itertools import islice
from math import comb

import pytest

import fastpoly as fp
from fastpoly import fillomino
from fastpoly.infinite.strips.massey import shortest_recurrence
from tests.reference.infinite import least_order, obeys
from tests.reference.tilings import Puzzle


def check_consistent(strip):
    """The other answers follow from the counts."""
    rule = strip.recurrence()
    terms = strip.counts(3 * len(rule) + 60)
    assert obeys(terms, rule)
    if len(rule) <= 30:
        assert least_order(terms[: 2 * len(rule) + 8]) == len(rule)
    top, bottom = strip.generating_function()
    series = [1, *terms]
    product = [sum(c * series[n - k] for k, c in enumerate(bottom[: n + 1])) for n in range(len(series))]
    assert product == [*top, *[0] * (len(series) - len(top))]
    assert top[-1] and bottom[-1] and max(len(top), len(bottom)) == len(rule) + 1
    lengths, filled = strip.lengths(), [n for n, term in enumerate(terms, 1) if term]
    assert (
        [n for n in range(-2, len(terms) + 1) if n in lengths] == filled == list(islice(lengths, len(filled)))
    )
    assert [strip.count(n) for n in (0, 1, 7, 12)] == [series[n] for n in (0, 1, 7, 12)]


@pytest.mark.parametrize("seed", range(30))
def test_random_pieces_against_the_reference(seed):
    rng = random.Random(seed)
    section = rng.choice([(1,), (2,), (3,), (2, 2), (1, 2)])
    room = [cell[-len(section) - 1 :] for cell in fp.box(len(section), 2, 3)]
    pieces = {fp.Shape(set(rng.sample(room, rng.randint(1, 3)))) for _ in range(rng.randint(1, 2))}
    rules = {"flip": rng.random() < 0.5, "rotate": rng.random() < 0.6}
    strip = fp.strip(section, dict.fromkeys(pieces, fp.ANY), **rules)
    listed = [({(0, *cell)[-len(section) - 1 :] for cell in piece.cells}, 0, 99) for piece in pieces]
    boards = [(fp.box if section[1:] else fp.rect)(*section, n) for n in range(1, 4)]
    assert strip.counts(3) == [len(list(Puzzle(board, listed, **rules).tilings())) for board in boards]
    if len(section) == 1:
        check_consistent(strip)


@pytest.mark.parametrize("seed", range(40))
def test_random_pieces_on_every_lattice(seed):
    rng = random.Random(seed)
    lattice = ["square", "hex", "triangle", "ball"][seed % 4]
    section = (2, rng.randint(1, 2)) if lattice == "ball" or rng.random() < 0.25 else (rng.randint(1, 4),)
    shapes = [shape for size in (1, 2, 3, 4)[: 5 - len(section)] for shape in fp.polyforms(size, lattice)]
    pieces = dict.fromkeys(rng.sample(shapes, 3), fp.ANY)
    rules = {"flip": rng.choice([None, True, False]), "rotate": rng.random() < 0.7}
    strip = fp.strip(section, pieces, lattice=lattice, **rules)
    boards = [(fp.box if section[1:] else fp.rect)(*section, n, lattice=lattice) for n in range(1, 8)]
    assert strip.counts(7) == [fp.Tiling(board, pieces, **rules).count() for board in boards]
    assert pickle.loads(pickle.dumps(strip)).counts(7) == strip.counts(7)
    if len(section) == 1:
        check_consistent(strip)


def test_colours_and_one_sided_sets_count_as_in_a_tiling():
    for pieces in {fp.Shape("I2", colors={(0, 0): "red"}): fp.ANY, "I2": fp.ANY}, "one-sided-pentominoes:any":
        strip = pickle.loads(pickle.dumps(fp.strip(3, pieces)))
        assert strip.count(10) == fp.Tiling(fp.rect(3, 10), pieces).count() > 0


@pytest.mark.parametrize(
    ("section", "pieces", "order", "length", "count"),
    [
        (4, "I2:any", 4, 100, 1154075100487723888159117233401976510843180361),  # A005178
        (5, "V3:any", 12, 102, 4127097414940285467713735715225234432),  # A084478
        (3, "pentominoes:any", 75, 100, 3882836605219878196795485102873414799141505),  # A233428
        ((3, 3), "I2:any", 38, 16, 3313042830624031354513),  # A028452
        (5, "pentominoes:any", 324, 24, 274334267734026484012),  # A174249
        (6, "tetrominoes:any", 1056, 24, 804352962762109905924360),  # A232684
    ],
)
def test_published_sequences(section, pieces, order, length, count):
    strip = fp.strip(section, pieces)
    assert (len(strip.recurrence()), strip.count(length)) == (order, count)


def test_every_cpu_path(cpu_path):
    check_consistent(fp.strip(4, "tetrominoes:any"))


@pytest.mark.parametrize(
    ("rows", "pieces"), [(3, "trominoes:any"), (5, "V3:any"), (3, "T4:any"), (1, "O1:any")]
)
def test_far_terms_are_the_listed_ones(rows, pieces):
    strip = fp.strip(rows, pieces)
    assert [strip.count(n) for n in range(3990, 4001)] == strip.counts(4000)[3989:]


def test_a_far_term_may_be_small_or_too_large():
    assert fp.strip(2, "O4:any").count(10**40) == 1
    with pytest.raises(fp.LimitError, match="bits"):
        fp.strip(2, "I2:any").count(10**12)


def test_a_long_run_of_zeros_does_not_pass_for_the_rule():
    bars = {fp.Shape("#" * size): fp.ANY for size in (70, 71)}
    assert fp.strip(1, bars).recurrence() == (0,) * 69 + (1, 1)
    assert fp.strip(1, bars).count(70 * 5 + 71 * 4) == comb(9, 4)
    assert (69 * 70 - 1) not in (lengths := fp.strip(1, bars).lengths()) and lengths.repeating == (69 * 70,)


def test_one_column_may_have_more_ways_than_a_word_holds():
    ways = fp.strip(1, "O1:any I2:any").count(300)
    strip = fp.strip(300, {fp.Shape("#"): fp.ANY, fp.Shape("#/#"): fp.ANY}, rotate=False)
    assert (strip.recurrence(), strip.count(3)) == ((ways,), ways**3)


def test_nothing_fits():
    strip = fp.strip(2, "X5:any")
    assert (strip.counts(3), strip.recurrence(), strip.generating_function()) == ([0] * 3, (), ((1,), (1,)))
    assert not strip.lengths() and strip.count(10**9) == 0


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        (5, "10, 20, 30, ..."),
        (7, "none"),
        (9, "20, 30, 40, 45, 50, ..."),
        (10, "5, 10, 14-16, 19-21, 23, 24, 25, ..."),
    ],
)
def test_sillkes_lengths_for_the_y_pentomino(rows, text):
    lengths = fp.strip(rows, "Y5:any").lengths()
    assert str(lengths) == text
    assert pickle.loads(pickle.dumps(lengths)) == lengths


def test_lengths_with_several_residues():
    lengths = fillomino.strip(1, [2, 3]).lengths()
    assert str(lengths) == "2 or 3 or 5 plus any multiple of 5"
    assert 7.0 in lengths and "7" not in lengths and 7.5 not in lengths


@pytest.mark.parametrize(
    ("rows", "candidates"),
    [
        (1, [1]),
        (1, [2, 70]),
        (2, [4]),
        (2, [1, 2]),
        (2, [1, 2, 3, 4]),
        (2, [2, 5]),
        (3, [1, 2, 3]),
        (4, [1, 3]),
    ],
)
def test_fillomino(rows, candidates):
    strip = pickle.loads(pickle.dumps(fillomino.strip(rows, candidates)))
    assert strip.counts(9) == [fillomino.count(rows, n, candidates) for n in range(1, 10)]
    assert strip.count(2) == fillomino.sweep(rows, 2, candidates).valid
    check_consistent(strip)


def test_counts_that_end():
    strip = fillomino.strip(2, [4])
    assert (strip.recurrence(), strip.generating_function()) == ((0, 0), ((1, 0, 1), (1,)))
    assert (list(strip.lengths()), strip.count(10**6)) == ([2], 0)


@pytest.mark.parametrize("seed", range(10))
def test_berlekamp_massey(seed):
    rng, prime = random.Random(seed), 2**31 - 1
    rule = [rng.randrange(-9, 10) for _ in range(seed)]
    terms = [rng.randrange(10**12) for _ in rule]
    while len(terms) < 2 * seed + 6:
        terms.append(sum(c * terms[-back] for back, c in enumerate(rule, 1)))
    assert shortest_recurrence(terms, prime, lambda: None) == [1, *(-c % prime for c in rule)]


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (lambda: fp.strip(4, "I2:any T4:0-3 L4"), fp.InputError, "T4, L4 is bounded"),
        (lambda: fp.strip(4, "I2:any I2:1"), fp.InputError, "I2 is bounded"),
        (lambda: fp.strip(4, "I2:0"), fp.InputError, "every count is 0"),
        (lambda: fp.strip(0, "I2:any"), fp.InputError, "at least 1"),
        (lambda: fp.strip((2, 2, 2), "I2:any"), fp.InputError, "layers, rows"),
        (lambda: fp.strip(10**9, "I2:any"), fp.LimitError, "section"),
        (lambda: fp.strip(2, "I2:any").count(-1), fp.InputError, "at least 0"),
        (lambda: fp.strip(2, "I2:any").counts(10**9), fp.LimitError, "lengths"),
        (lambda: fp.strip(2, "I2:any").counts(10**4, memory=10**5), fp.LimitError, "memory"),
        (lambda: fp.strip(20, "pentominoes:any").count(9, memory=10**6), fp.LimitError, "too many states"),
        (lambda: fp.strip(20, "pentominoes:any").lengths(timeout=0.01), fp.SearchTimeout, "0.01 s"),
        (lambda: fillomino.strip(2), fp.InputError, "bounded candidates"),
        (lambda: fillomino.strip(2, [10**9]), fp.LimitError, "region"),
        (lambda: fillomino.strip(33, [1]), fp.LimitError, "rows"),
    ],
)
def test_refusals(make, error, cause):
    with pytest.raises(error, match=cause):
        make()


def test_any_memory_gives_the_answer_or_a_limit():
    strip, outcomes = fp.strip(4, "tetrominoes:any"), set()
    for memory in range(0, 80_000, 400):
        try:
            outcomes.add(strip.count(300, memory=memory))
        except fp.LimitError:
            outcomes.add(None)
    assert outcomes == {None, strip.count(300)}


def test_progress_rises_to_one():
    seen = []
    fp.strip(4, "tetrominoes:any").count(3000, progress=lambda progress: seen.append(progress.fraction))
    assert seen == sorted(seen) and seen[-1] == 1 and any(0 < fraction < 1 for fraction in seen)
