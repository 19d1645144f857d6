"""Periods and Heesch numbers, against their definitions and the published tallies."""

import pickle
import random
from collections import Counter
from itertools import islice, product

import pytest

import fastpoly as fp
from fastpoly.infinite.plane import heesch
from fastpoly.infinite.plane.copies import Orientations
from fastpoly.infinite.plane.patches import CENTRE, PatchGeometry
from fastpoly.infinite.plane.periods import PeriodicTiling, is_tiling
from fastpoly.shapes import layout_of
from tests.reference import infinite as reference

HEESCH_TWO = fp.Shape(".....#/#....#/######")
HEESCH_THREE = fp.Shape(".###../####../####../..###./...###")
HEESCH_FOUR = fp.Shape("...##/..##./##.#./..##./##...", "hex")


def forms_of(shape, flip=None):
    return [sorted(each.cells) for each in shape.orientations(flip=flip)]


def orientations_of(shape):
    return Orientations(*layout_of(shape)[:2], None)


def checked(shape, flip=None, **options):
    """The verdict, once its evidence has passed."""
    verdict, lattice = fp.plane(shape, flip, **options), shape.lattice
    copies = [placement.cells for placement in verdict.placements]
    assert copies[0] == shape.cells
    assert {fp.Shape(cells, lattice) for cells in copies} <= set(shape.orientations(flip=flip))
    if verdict.tiles:
        (a, b), (c, d) = verdict.period
        assert abs(a * d - b * c) == len(copies) * len(shape)
        assert lattice != "triangle" or (a + b) % 2 == (c + d) % 2 == 0
        shifts = [(i * a + j * c, i * b + j * d) for i, j in product(range(-6, 7), repeat=2)]
        cells = [(row + y, col + x) for y, x in shifts for copy in copies for row, col in copy]
        assert len(set(cells)) == len(cells) and reference.halo(shape.cells, lattice) <= set(cells)
        assert verdict.heesch is verdict.heesch_with_holes is None
        return verdict
    patch = copies[0]
    for level in range(1, verdict.coronas[-1] + 1):
        corona = [cells for cells, own in zip(copies, verdict.coronas, strict=True) if own == level]
        halo, patch = reference.halo(patch, lattice), patch.union(*corona)
        assert halo <= patch and all(halo & cells for cells in corona)
        if verdict.heesch is not None:
            assert reference.has_hole(patch, lattice) == (level > verdict.heesch)
    assert len(patch) == len(copies) * len(shape)
    assert verdict.heesch_with_holes in (None, verdict.coronas[-1])
    return verdict


def tallies(size, lattice, decide=fp.plane):
    verdicts = map(decide, fp.polyforms(size, lattice, holes=False))
    return Counter((each.heesch, each.heesch_with_holes) for each in verdicts if not each.tiles)


@pytest.mark.parametrize(("size", "lattice"), [(5, "square"), (4, "hex"), (5, "triangle"), (6, "triangle")])
@pytest.mark.parametrize("flip", [True, False])
def test_a_period_has_the_fewest_copies(size, lattice, flip):
    for shape in fp.polyforms(size, lattice):
        assert len(checked(shape, flip).placements) == reference.fewest_copies(forms_of(shape, flip), lattice)


@pytest.mark.parametrize(("size", "lattice"), [(9, "square"), (8, "hex"), (10, "triangle")])
def test_heesch_numbers_of_random_shapes(size, lattice):
    """Without flips, so that the reference has few coronas to list."""
    shapes = random.Random(size).sample(list(fp.polyforms(size, lattice, holes=False)), 30)
    compared = set()
    for shape in shapes:
        verdict, forms = checked(shape, False), forms_of(shape, False)
        numbers = verdict.heesch, verdict.heesch_with_holes
        if not verdict.tiles and numbers not in compared and numbers < (2, 2):
            coronas = list(islice(reference.surroundings(shape.cells, forms, lattice), 20))
            if len(coronas) < 20:
                assert reference.heesch_numbers(shape.cells, forms, lattice) == numbers
                compared.add(numbers)
    assert len(compared) > 1


@pytest.mark.parametrize(
    ("size", "lattice", "count"),
    [
        *[(7, "square", 3), (8, "square", 20), (6, "hex", 4), (7, "triangle", 1), (8, "triangle", 0)],
        (9, "triangle", 20),
        *(
            pytest.param(*row, marks=pytest.mark.slow)
            for row in [
                *[(10, "square", 1390), (7, "hex", 37), (8, "hex", 381)],
                *[(10, "triangle", 103), (11, "triangle", 594), (12, "triangle", 1192)],
            ]
        ),
    ],
)
def test_myers_counts_of_shapes_that_do_not_tile(size, lattice, count):
    assert tallies(size, lattice, checked).total() == count


@pytest.mark.slow
def test_kaplans_tallies_of_the_nonominoes():
    assert tallies(9, "square") == {(0, 0): 36, (0, 1): 39, (1, 1): 118, (1, 2): 4, (2, 2): 1}


@pytest.mark.parametrize(("size", "lattice"), [(7, "square"), (6, "hex"), (9, "triangle")])
def test_probing_pairs_changes_no_number(size, lattice, monkeypatch):
    usual = tallies(size, lattice)
    monkeypatch.setattr(heesch, "_FIRST_PATIENCE", 0)
    assert tallies(size, lattice) == usual


@pytest.mark.parametrize(
    ("picture", "lattice", "numbers"),
    [
        (".###../####../####../..###./...###", "square", (3, 3)),
        ("^.^v../v^v^v^/...v..", "triangle", (3, 4)),
        ("...##/..##./##.#./..##./##...", "hex", (4, 4)),
    ],
)
def test_kaplans_records(picture, lattice, numbers):
    verdict = checked(fp.Shape(picture, lattice))
    assert (verdict.heesch, verdict.heesch_with_holes) == numbers


def test_many_coronas_do_not_stop_the_search_for_a_period(cpu_path):
    assert len(checked(fp.Shape("..#../#####/.####/####./#....", "hex")).placements) == 8


def test_holes_and_loose_cells():
    for picture in "###/#.#/##.", "###/#.#/###":
        verdict = checked(fp.Shape(picture))
        assert (verdict.tiles, verdict.heesch, verdict.heesch_with_holes) == (False, None, None)
    assert checked(fp.Shape("#.#")).tiles and checked(fp.Shape("##.##")).tiles
    assert checked(fp.Shape("###..../#.#...#/###....")).tiles is False


def test_a_hole_that_a_copy_could_fill_is_cut_with_the_coronas_inside_it():
    orientations = orientations_of(fp.Shape("#"))
    geometry = PatchGeometry(orientations, orientations.halos())
    ring = [(0, row, col) for row, col in product(range(-1, 2), repeat=2) if row or col]
    walls = [(0, 0, 1), (0, -1, 2), (0, 1, 2), (0, 0, 3)]
    [cut] = geometry.hole_cuts([[CENTRE], [*ring, *walls[1:]]], spared=0)
    assert cut == {CENTRE: 1} | dict.fromkeys(walls, 0)


def test_a_wrong_period_fails_its_check():
    domino = orientations_of(fp.Shape("##"))
    assert is_tiling(PeriodicTiling(((1, 1), (0, 2)), [CENTRE]), domino)
    assert not is_tiling(PeriodicTiling(((2, 0), (0, 1)), [CENTRE]), domino)
    assert not is_tiling(PeriodicTiling(((1, 0), (0, 3)), [CENTRE]), domino)


def test_threads_and_pickles_keep_the_verdict():
    verdict = fp.plane(HEESCH_THREE)
    assert verdict == fp.plane(HEESCH_THREE, workers=2) == pickle.loads(pickle.dumps(verdict))


def test_pictures_mark_the_period_and_the_rings():
    period, rings = fp.plane("F5"), fp.plane(HEESCH_TWO)
    assert [mark for mark in str(period) if mark.isalnum() or mark == "#"] in (["1", "2"], ["2", "1"])
    assert period.to_svg().count("#e4e4e4") > 0
    assert Counter(filter(str.isdigit, str(rings))) == Counter(map(str, rings.coronas))


def test_a_search_that_is_cut_short_says_how_far_it_got():
    with pytest.raises(fp.SearchTimeout, match=r"0.005 s: no period has up to \d+ copies.*coronas.* \d"):
        fp.plane(HEESCH_FOUR, timeout=0.005)
    with pytest.raises(fp.LimitError, match=r"20,000 bytes.*no period has up to \d+ copies"):
        fp.plane(HEESCH_FOUR, memory=20_000)


@pytest.mark.parametrize(
    ("shape", "options", "error", "cause"),
    [
        ("##//#./#.//#.", {}, fp.InputError, "flat"),
        ("##", {"lattice": "ball"}, fp.InputError, "flat"),
        (HEESCH_FOUR, {"lattice": "square"}, fp.InputError, "mixed"),
        ("##", {"flip": "no"}, fp.InputError, "flip"),
        (fp.rect(40, 40), {}, fp.LimitError, "cells in a shape"),
        ([(0, 0), (0, 999)], {}, fp.LimitError, "across"),
    ],
)
def test_refusals(shape, options, error, cause):
    with pytest.raises(error, match=cause):
        fp.plane(shape, **options)
