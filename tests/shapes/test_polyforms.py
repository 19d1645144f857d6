"""Enumeration on each lattice, against growing cell by cell and against published counts."""

from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice

import pytest

from fastpoly import (
    InputError,
    LimitError,
    SearchTimeout,
    Shape,
    count_polyforms,
    count_polyominoes,
    polyforms,
    polyominoes,
)
from fastpoly.search.digests import subtree_counts
from fastpoly.shapes.polyforms import _Family, _PolyformJob
from tests.shapes import euclid

KINDS = {"free": (True, True), "one-sided": (False, True), "fixed": (False, False)}
LARGEST = {"square": 5, "hex": 5, "triangle": 7, "cubic": 4, "hex-prism": 4, "triangle-prism": 4, "ball": 3}


@pytest.mark.parametrize("family", LARGEST)
@pytest.mark.parametrize("kind", KINDS)
def test_polyforms_are_those_grown_cell_by_cell(family, kind):
    lattice, dimensions = euclid.FAMILIES[family]

    def class_of(cells):
        return euclid.orientations(lattice, cells, dimensions, *KINDS[kind])

    for size in (1, 2, LARGEST[family]):
        expected = set(map(class_of, euclid.fixed_polyforms(lattice, dimensions, size)))
        found = [class_of(shape.cells) for shape in polyforms(size, family, kind)]
        assert set(found) == expected
        assert len(found) == len(expected) == count_polyforms(size, family, kind)


@pytest.mark.parametrize(("family", "size"), [("hex-prism", 6), ("triangle-prism", 6), ("ball", 5)])
def test_counting_by_symmetries_agrees_with_listing(family, size):
    assert count_polyforms(size, family) == len(list(polyforms(size, family)))


@pytest.mark.parametrize(("lattice", "size"), [("square", 8), ("hex", 7), ("triangle", 10)])
def test_those_without_holes(lattice, size):
    expected = [shape for shape in polyforms(size, lattice) if not euclid.has_hole(lattice, shape.cells)]
    assert set(polyforms(size, lattice, holes=False)) == set(expected)
    assert count_polyforms(size, lattice, holes=False) == len(expected) < count_polyforms(size, lattice)


@pytest.mark.parametrize("lattice", LARGEST)
def test_the_formula_for_the_last_cells_agrees_with_visiting_them(lattice):
    """Without holes each shape is visited, and these sizes have no room for one."""
    for size in range(1, {"ball": 6, "triangle": 9, "hex": 6, "square": 7}.get(lattice, 7)):
        assert count_polyforms(size, lattice, "fixed") == count_polyforms(size, lattice, "fixed", holes=False)


@pytest.mark.parametrize(("lattice", "size", "total"), [("cubic", 8, 162913), ("hex", 9, 77359)])
def test_paths_into_the_last_levels_still_load(lattice, size, total):
    """Earlier releases saved paths down to three cells from the end."""
    family = _Family.of(size, lattice, "fixed", True)
    walker = _PolyformJob(family, family.lattice.moves[0]).counter(0)
    counts = subtree_counts(walker, size - 3)
    for _ in range(size - 4):
        counts = list(chain.from_iterable(counts))
    assert sum(counts) == total


@pytest.mark.parametrize("kind", KINDS)
def test_polyominoes_without_holes(kind):
    for size in 1, 7, 8, 9:
        listed = list(polyominoes(size, kind, holes=False))
        assert len(listed) == len(set(listed)) == count_polyominoes(size, kind, holes=False)
        assert len(listed) == count_polyforms(size, kind=kind, holes=False)
    assert count_polyominoes(12, holes=False) == 58937
    ring = Shape("###/#.#/###")
    assert set(polyominoes(8, kind, within=(3, 3))) - set(
        polyominoes(8, kind, within=(3, 3), holes=False)
    ) >= {ring}


@pytest.mark.slow
def test_the_first_hollow_polycube_has_eleven_cells():
    assert count_polyforms(11, "cubic", holes=False, workers=2) == count_polyforms(11, "cubic") - 11


@pytest.mark.parametrize(
    ("size", "lattice", "counts"),
    [
        (7, "hex", [333, 620, 3652]),
        (7, "triangle", [24, 43, 250]),
        (7, "cubic", [607, 1023, 23502]),
        pytest.param(14, "hex", [15796897, 31586358, 189492795], marks=pytest.mark.slow),
        pytest.param(20, "triangle", [14448984, 28893560, 173338962], marks=pytest.mark.slow),
        pytest.param(12, "cubic", [9371094, 18598427, 446205905], marks=pytest.mark.slow),
    ],
)
def test_published_counts(size, lattice, counts):
    assert [count_polyforms(size, lattice, kind) for kind in KINDS] == counts


def test_workers_and_executors_change_nothing():
    alone = count_polyforms(12, "hex", "fixed")
    with ThreadPoolExecutor(2) as pool:
        assert count_polyforms(12, "hex", "fixed", executor=pool) == alone
    assert count_polyforms(12, "hex", "fixed", workers=3) == alone


def test_a_count_resumes(tmp_path):
    path = tmp_path / "count.json"
    with pytest.raises(SearchTimeout):
        count_polyforms(40, "triangle", timeout=0.2, checkpoint=path)
    with pytest.raises(InputError):
        count_polyforms(40, "triangle", holes=False, checkpoint=path)
    path.unlink()
    timeout, expected = 0.01, count_polyforms(12, "hex")
    while True:
        try:
            assert count_polyforms(12, "hex", timeout=timeout, checkpoint=path) == expected
            break
        except SearchTimeout:
            timeout *= 1.5


@pytest.mark.parametrize(("family", "size"), [("hex", 64), ("triangle", 64), ("cubic", 20), ("ball", 12)])
def test_listing_is_lazy(family, size):
    assert len(set(islice(polyforms(size, family, timeout=60), 50))) == 50


def test_bad_requests_fail_at_the_call():
    for arguments, message in [
        ((0, "hex"), "at least 1"),
        ((3, "free"), "lattice"),
        ((3, "hex", "x"), "kind"),
    ]:
        with pytest.raises(InputError, match=message):
            polyforms(*arguments)
    with pytest.raises(InputError, match="holes must be True or False"):
        polyforms(3, holes="no")
    with pytest.raises(LimitError):
        count_polyforms(21, "cubic")
