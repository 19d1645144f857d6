"""Each engine, forced, against brute force."""

import pickle
from itertools import accumulate, product
from random import Random

import pytest

from fastpoly._core.walker import Walker
from fastpoly.cover.count.jobs import ScanJob, WalkJob
from fastpoly.cover.count.planner import plan_count
from fastpoly.cover.encoding import SECONDARY, make_model
from fastpoly.cover.enumerate import list_covers
from fastpoly.cover.kernels.backtrack.walks import walker
from fastpoly.cover.kernels.scan.counter import ScanCounter, survey
from fastpoly.cover.kernels.scan.merge import MergeCounter
from fastpoly.cover.kernels.scan.ordering import linked_order
from fastpoly.cover.kernels.scan.orders import discover_orders
from fastpoly.cover.kernels.scan.scantree import ScanTree
from fastpoly.cover.kernels.scan.stations import lay_out
from fastpoly.cover.model import pack
from fastpoly.search import SearchControl
from tests.reference import covers

FEATURES = {
    "plain": {},
    "secondary": {"secondary": True},
    "bounded": {"bounded": True, "secondary": True},
    "weighted": {"bounded": True, "secondary": True, "weighted": True},
    "colored": {"colored": True},
    "all": {"bounded": True, "colored": True, "weighted": True},
}
WHOLE = 1 << 40  # an effort that finishes anything here


def model_of(cover):
    """No two items of a model share a colour."""
    colors = {}
    marks = [
        colors.setdefault((item, mark), len(colors) + 1) if mark and cover.bounds[item] is None else mark
        for option in cover.options
        for item, mark in option.items()
    ]
    return make_model(
        [bounds or SECONDARY for bounds in cover.bounds],
        pack(accumulate(map(len, cover.options), initial=0)),
        pack(item for option in cover.options for item in option),
        pack(marks),
    )


def plain_model(n_items, options):
    return model_of(covers.Cover([(1, 1)] * n_items, [dict.fromkeys(option, 0) for option in options]))


def counted(counter, unit=()):
    counter.load(unit)
    while not counter.run(WHOLE):
        pass
    return counter.tally()


def counted_in_scraps(make_counter, rng):
    """The total, with the work cut at random moments, split, saved, and loaded into other counters."""
    total, units = 0, [()]
    counter = make_counter()
    while units:
        counter = make_counter() if rng.random() < 0.1 else counter
        counter.load(units.pop(rng.randrange(len(units))))
        while not counter.run(rng.randint(1, 400)):
            if rng.random() < 0.3 and (part := counter.split()) is not None:
                units.append(part)
            if rng.random() < 0.1:
                tally, unit = counter.save()
                total += tally
                units.append(unit)
                break
        else:
            total += counter.tally()
    return total


def listed(search):
    found = []
    while not search.finished:
        found += search.find(50, 3)
    return sorted(found)


def random_stations(cover, rng):
    places = [item for item, bounds in enumerate(cover.bounds) if bounds and bounds[1] == 1]
    places = [item for item in places if not any(option.get(item) for option in cover.options)]
    return lay_out(model_of(cover), pack(rng.sample(places, len(places))))


@pytest.fixture(scope="module", params=FEATURES)
def cases(request):
    rng = Random(request.param)
    problems = [covers.random_cover(rng, **FEATURES[request.param]) for _ in range(250)]
    solved = [(cover, covers.solutions(cover)) for cover in problems]
    assert sum(len(solutions) > 1 for _, solutions in solved) > 30
    return solved


@pytest.mark.parametrize("engine", ["bitset", "sparse"])
def test_general_engines(cases, engine, cpu_path):
    rng = Random(1)
    for cover, expected in cases:
        model = model_of(cover)
        assert listed(walker(model, engine)) == expected, cover
        for memory in 0, 1, 4096, 1 << 20:
            assert counted(walker(model, engine, memory)) == len(expected), cover
        assert counted_in_scraps(lambda m=model: walker(m, engine, 1 << 16), rng) == len(expected), cover


def test_scan_engines(cases, cpu_path):
    rng, scanned = Random(2), 0
    for cover, expected in cases:
        if (stations := random_stations(cover, rng)) is None:
            assert model_of(cover).n_colors or not cover.options or any(b == (0, 1) for b in cover.bounds)
            continue
        scanned += 1
        assert listed(Walker(ScanTree(stations))) == expected, cover
        assert counted(ScanCounter(stations)) == len(expected), cover
        assert counted(MergeCounter(stations, 1 << 20)) == len(expected), cover
        assert counted(MergeCounter(stations, 0)) == len(expected), cover
    assert scanned > 10


def test_the_automatic_choice(cases):
    for cover, expected in cases:
        model = model_of(cover)
        assert sorted(list_covers(model, SearchControl())) == expected, cover
        assert counted(plan_count(model).counter(1 << 20)) == len(expected), cover


def band(rng, n_items, reach, per_item):
    """Options of a few nearby items, and a lone one for every second item, so that there are solutions."""
    options = [[item] for item in range(0, n_items, 2)] + [[i, i + 1] for i in range(n_items - 1)]
    for first, _ in product(range(n_items - 1), range(per_item)):
        near = range(first + 1, min(first + reach, n_items))
        options.append([first, *rng.sample(near, min(rng.randint(1, 3), len(near)))])
    return rng.sample(options, len(options))


@pytest.mark.parametrize(("n_items", "reach", "per_item"), [(9, 9, 70), (12, 6, 9), (14, 8, 2), (13, 13, 30)])
def test_many_options_for_each_item(n_items, reach, per_item, cpu_path):
    """These pack their bitsets again as they go, and need several stations at a position."""
    rng = Random(n_items)
    options = band(rng, n_items, reach, per_item)
    model, expected = plain_model(n_items, options), covers.count_by_first_item(n_items, options)
    stations = lay_out(model, pack(range(n_items)))
    jobs = [
        WalkJob(model, "bitset"),
        WalkJob(model, "sparse"),
        ScanJob(stations, False),
        ScanJob(stations, True),
    ]
    for job in pickle.loads(pickle.dumps(jobs)):
        assert counted(job.counter(1 << 20)) == expected, job.method


@pytest.mark.parametrize("n_items", [63, 64, 65, 127, 128, 129, 300])
def test_counts_past_a_word(n_items, cpu_path):
    options = band(Random(n_items), n_items, 5, 3)
    model, expected = plain_model(n_items, options), covers.count_by_first_item(n_items, options)
    assert n_items < 127 or expected > 2**64
    stations = lay_out(model, pack(range(n_items)))
    assert counted(MergeCounter(stations, 1 << 20)) == expected
    assert counted_in_scraps(lambda: MergeCounter(stations, 1 << 20), Random(3)) == expected
    assert counted(plan_count(model).counter(1 << 24)) == expected


@pytest.mark.parametrize("engine", ["bitset", "sparse"])
def test_a_memo_counts_past_a_word(engine):
    options = [[item] for item in range(90) for _ in range(3)]
    assert counted(walker(plain_model(90, options), engine, 1 << 20)) == 3**90


@pytest.mark.parametrize("window", [20, 23, 30, 40, 47, 55, 62, 63, 64, 65, 72, 127, 128, 129, 200])
def test_windows_of_every_width(window, cpu_path):
    rng = Random(window)
    n_items = window + 8
    options = [[item] for item in range(n_items)]
    options += [[first, first + window - 1] for first in range(0, 9, 2)]
    options += [rng.sample(range(first, first + window), 3) for first in range(8)]
    options += [list(range(first, first + window - 2)) for first in range(3)]
    expected = covers.count_by_first_item(n_items, options)
    stations = lay_out(plain_model(n_items, options), pack(range(n_items)))
    assert stations.window_bits == window
    assert counted_in_scraps(lambda: ScanCounter(stations), rng) == expected
    assert counted(MergeCounter(stations, 1 << 20)) == expected
    assert len(listed(Walker(ScanTree(stations)))) == expected


def test_a_move_that_strands_a_position_is_not_made():
    """After [0, 3], nothing covers 1. A unit that still holds that move loses nothing by it."""
    options = [[0, 3], [0, 1], [1, 2, 3], [2, 3], [2]]
    stations = lay_out(plain_model(4, options), pack(range(4)))
    assert survey(stations, 64)[0] == 1
    counter = ScanCounter(stations)
    for moves, expected in (0b11, 1), (0b10, 1), (0b01, 0):
        counter.load((0, 0, moves, 0))
        assert counter.run(1000)
        assert counter.tally() == expected


@pytest.mark.parametrize("memory", [0, 2_000, 20_000, 100_000])
def test_a_full_memo_changes_no_count(memory):
    options = band(Random(4), 17, 10, 2)
    model, expected = plain_model(17, options), covers.count_by_first_item(17, options)
    stations = lay_out(model, pack(range(17)))
    assert counted_in_scraps(lambda: MergeCounter(stations, memory), Random(5)) == expected
    assert counted(walker(model, "bitset", memory)) == counted(walker(model, "sparse", memory)) == expected


def test_a_spread_is_found_among_shuffled_items():
    rng = Random(6)
    name = rng.sample(range(200), 200)
    options = [[name[item] for item in option] for option in band(rng, 200, 4, 2)]
    model = plain_model(200, options)
    assert min(lay_out(model, order).window_bits for order in discover_orders(model)) <= 8


def test_the_rows_of_shuffled_queens_are_put_side_by_side():
    rng, n = Random(8), 9
    row = rng.sample(range(n), n)
    options = [[row[r], n + c, 2 * n + r + c, 5 * n + r - c] for r in range(n) for c in range(n)]
    order = memoryview(linked_order(plain_model(6 * n, options), pack(range(n)))).cast("i")
    taken = [row.index(item) for item in order]
    assert all(max(taken[:k]) - min(taken[:k]) == k - 1 for k in range(1, n + 1))
    assert linked_order(plain_model(6 * n, options), pack(range(2 * n))) is None


@pytest.mark.parametrize("merging", [None, False, True])
def test_a_foreign_unit_is_refused_or_harmless(merging):
    rng = Random(7)
    model = plain_model(10, band(rng, 10, 4, 2))
    job = WalkJob(model, "bitset") if merging is None else ScanJob(lay_out(model, pack(range(10))), merging)
    refused = 0
    for _ in range(2000):
        unit = tuple(
            rng.choice([0, 1, 1, 2, 3, 11, 1 << 31, 1 << 64, 1 << 200]) for _ in range(rng.randint(1, 8))
        )
        try:
            counted(job.counter(0), unit)
        except (ValueError, OverflowError):
            refused += 1
    assert refused > 1500
