import contextlib
import os
import random
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastpoly import InputError, LimitError, SearchTimeout, fillomino, search
from fastpoly.fillomino.counting.count import CountJob, plan_job
from fastpoly.fillomino.counting.orders import plan_moves, usual_order
from fastpoly.fillomino.counting.transfer import FrontierExpander
from tests.reference import grids as reference

PLENTY = 1 << 28
by_regions = cache(reference.count_fillominoes_by_regions)


def by_sets(rows, cols, candidates, eager, whole_rows=None):
    moves = plan_moves(rows, cols, usual_order(rows, cols) if whole_rows is None else whole_rows)
    return search.Merger(lambda: FrontierExpander(cols, moves, candidates, eager), PLENTY)


def first_method(rows, cols, candidates):
    return plan_job(rows, cols, candidates, "frontier-1").counter(PLENTY)


def total(counter, effort=1 << 16):
    counter.load(())
    while not counter.run(effort):
        pass
    return counter.tally()


def test_published_sequences(cpu_path):
    assert [fillomino.count(1, n) for n in range(1, 11)] == [1, 1, 3, 4, 7, 14, 23, 39, 71, 124]
    assert [fillomino.count(2, n) for n in range(1, 7)] == [1, 5, 33, 138, 715, 3524]


@pytest.mark.parametrize(
    ("rows", "cols", "candidates", "expected"),
    [
        (2, 16, None, 28999718642),
        (2, 24, None, 9935315439670326),
        (3, 3, None, 445),
        (3, 4, None, 6426),
        (5, 3, None, 91880),
        (3, 8, None, 269203926),
        (4, 4, None, 259728),
        (4, 5, None, 10833138),
        (4, 6, None, 451411635),
        (4, 4, range(1, 10), 239273),
        (5, 5, range(1, 6), 52088410),
        (5, 5, None, 1315801245),
    ],
)
def test_known_counts(rows, cols, candidates, expected):
    assert fillomino.count(rows, cols, candidates) == expected


@st.composite
def jobs(draw):
    cols = draw(st.integers(1, 4))
    rows = draw(st.integers(cols, [12, 6, 4, 4][cols - 1]))
    largest = 4 if cols == 4 else 6 if rows * cols > 10 else rows * cols
    candidates = draw(st.sets(st.integers(1, largest))) | {draw(st.integers(1, min(3, largest)))}
    return rows, cols, tuple(sorted(candidates))


@settings(max_examples=60)
@given(job=jobs(), eager=st.booleans(), order=st.integers(0, 12), effort=st.integers(1, 500))
def test_it_matches_the_reference(cpu_path, job, eager, order, effort):
    rows, cols, candidates = job
    order %= rows + 1
    assert total(by_sets(*job, eager, order), effort) == by_regions(*job)
    assert total(CountJob(*job, True, order).counter(PLENTY), effort) == by_regions(*job)
    assert fillomino.count(cols, rows, candidates) == by_regions(*job)


@pytest.mark.parametrize(
    "job",
    [
        (6, 6, (1, 2, 3)),
        (7, 6, (1, 2, 3)),
        (5, 5, (1, 2, 20)),
        (5, 5, (5, 7, 8)),
        (40, 2, (1, 2, 3, 6, 9)),
        (85, 3, (1, 2, 3)),
        (66, 2, (1, 2, 65, 129)),
        (255, 1, (1, 2, 126, 127, 128, 254)),
    ],
    ids=str,
)
def test_signs_agree_with_sets(job):
    """On boards too large for the reference: every lane, several limbs, and sizes that fill a byte."""
    rows, cols, _ = job
    assert (
        total(CountJob(*job, True, usual_order(rows, cols)).counter(PLENTY))
        == total(by_sets(*job, False))
        > 0
    )


@pytest.mark.slow
@pytest.mark.parametrize(("by_signs", "whole_rows"), [(True, 4), (True, 6), (False, 3), (False, 6)])
def test_five_by_six_in_other_orders(by_signs, whole_rows):
    assert total(CountJob(6, 5, tuple(range(1, 31)), by_signs, whole_rows).counter(1 << 30)) == 159176670827


@pytest.mark.slow
@pytest.mark.skipif(
    "FASTPOLY_RECORDS" not in os.environ, reason="takes ten minutes, and 15 GB of memory and disk"
)
def test_six_by_six_in_another_order():
    job = CountJob(6, 6, tuple(range(1, 37)), True, 3)
    assert search.count([job], search.SearchControl(workers=-1), problem=bytes, memory=4 << 30) == [
        55951962395448
    ]


def test_each_order_is_a_method_of_its_own():
    jobs = [CountJob(4, 3, (1, 2), by_signs, order) for by_signs in (False, True) for order in range(5)]
    assert [plan_job(4, 3, (1, 2), job.method) for job in jobs] == jobs
    assert plan_job(9, 7, (1, 2), "signed-1") is plan_job(4, 3, (1, 2), "signed-1 5") is None


def test_the_two_references_agree():
    assert by_regions(2, 3, (1, 2, 3, 5)) == reference.count_fillominoes(2, 3, (1, 2, 3, 5)) > 0


@pytest.mark.parametrize("eager", [False, True])
@pytest.mark.parametrize(
    "job", [(70, 2, (1, 2, 3, 4)), (43, 3, (1, 2, 3)), (7, 7, (1, 2)), (9, 7, (1, 2)), (5, 5, (1, 2, 3))]
)
def test_long_and_wide_boards(job, eager):
    assert total(by_sets(*job, eager)) == by_regions(*job)


@pytest.mark.parametrize("length", [62, 63, 64, 65, 127, 128, 129])
def test_sizes_on_both_sides_of_a_word(length):
    @cache
    def compositions(left, previous):
        return (
            sum(compositions(left - part, part) for part in range(1, left + 1) if part != previous)
            if left
            else 1
        )

    assert fillomino.count(1, length) == compositions(length, 0)


@pytest.mark.parametrize(("rows", "cols"), [(8, 8), (13, 5), (8, 16), (43, 3), (32, 32)])
def test_a_region_that_fills_a_large_board(rows, cols):
    assert fillomino.count(rows, cols, [rows * cols]) == 1
    assert fillomino.count(rows, cols, [rows * cols - 1]) == 0


def test_a_large_region_and_one_single_cell():
    assert fillomino.count(33, 2, [1, 65]) == 66


def test_candidates_too_large_for_the_board():
    assert fillomino.count(2, 2, [1, 3, 10**30]) == 4
    assert fillomino.count(2, 2, [5]) == 0


def test_repeated_timeouts_end_on_the_total(tmp_path):
    path, results = tmp_path / "count.json", []
    for _ in range(100):
        with contextlib.suppress(SearchTimeout):
            results.append(fillomino.count(2, 24, timeout=0, checkpoint=path, workers=2))
    assert 0 < len(results) < 100
    assert set(results) == {9935315439670326}
    assert fillomino.count(24, 2, timeout=0, checkpoint=path) == results[0]
    with pytest.raises(InputError, match="another problem"):
        fillomino.count(2, 23, checkpoint=path)


def test_a_saved_unit_keeps_its_meaning():
    """Checkpoints of the method "frontier-1" hold units like this one, two cells into a 3x3 board."""
    counter = first_method(3, 3, tuple(range(1, 10)))
    counter.load((2, 2, 2, 0x1000000007FCA7FD1000000000000000100000000FF83FF83))
    assert counter.run(1 << 20)
    assert counter.tally() == 445


@pytest.mark.parametrize(
    "unit", [(9,), (0, 0), (0, 2, 1, 1 << 64), (0, 0, 2, 1 << 64), (0, 0, 1, 1 << 999), (1, *[1, 1, 1] * 2)]
)
def test_foreign_units_are_refused(unit):
    with pytest.raises(ValueError, match="layer"):
        first_method(3, 3, (1, 2, 3)).load(unit)


@given(job=jobs(), data=st.data())
def test_scrambled_frontiers_are_harmless(job, data):
    rows, cols, _ = job
    counter = first_method(*job)
    level = data.draw(st.integers(0, rows * cols - 1))
    key_bits = 64 * counter.key_words
    counter.load((level, level, 1, 1 << key_bits | data.draw(st.randoms()).getrandbits(key_bits)))
    assert counter.run(1 << 24)


def test_scrambled_patterns_are_refused_or_harmless():
    draw, refused = random.Random(2), 0
    for _ in range(300):
        counter = CountJob(6, 6, tuple(range(1, 37)), True, 0).counter(PLENTY)
        sizes, targets = draw.getrandbits(48) & draw.choice([-1, 0x030303030303]), draw.getrandbits(64)
        labels = sum(draw.choice([0, slot, slot]) << 3 * slot - 3 for slot in range(1, 6)) ^ draw.getrandbits(
            2
        )
        key = sizes | labels << 48 | (targets & draw.choice([0xFFFF << 48, ~0x808080808080])) << 64
        try:
            counter.load((1, draw.randrange(30, 36), 1, 1 << 128 | key))
        except ValueError:
            refused += 1
        else:
            assert counter.run(1 << 26)
    assert 0 < refused < 250


@pytest.mark.parametrize(
    "job", [(4, 4, 16), (5, 4, 20), (8, 3, 24), (24, 2, 48), (5, 5, 4), (12, 4, 3)], ids=str
)
def test_progress_follows_the_work(job):
    rows, cols, largest = job
    counter, marks = plan_job(rows, cols, tuple(range(1, largest + 1))).counter(PLENTY), []
    counter.load(())
    while not counter.run(2000):
        marks.append((counter.work, 1 - counter.left()))
    assert max(abs(work / counter.work - done) for work, done in marks) < 0.25


def test_a_hopeless_count_times_out():
    with pytest.raises(SearchTimeout):
        fillomino.count(30, 30, timeout=0.05)


def test_a_hopeless_count_stays_near_its_budget():
    with pytest.raises(MemoryError, match="memory=8000000"):
        fillomino.count(32, 300, memory=8_000_000)


def test_limits_and_bad_memory():
    with pytest.raises(LimitError, match="short side"):
        fillomino.count(33, 40, [1, 2])
    with pytest.raises(InputError, match="memory"):
        fillomino.count(2, 2, memory=-1)
