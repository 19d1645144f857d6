"""A listing that turns to the methods of the count still gives each solution once."""

import logging
from random import Random

import pytest

import fastpoly as fp
from fastpoly.cover import relisting
from fastpoly.cover.count import tuning
from fastpoly.cover.kernels.backtrack.walks import walker
from fastpoly.search import SearchControl
from tests.cover.count.test_branches import UNCOLORED, symmetric_cover
from tests.cover.kernels.test_engines import listed, model_of
from tests.cover.sample.test_diagrams import forked_twice
from tests.reference import covers


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("fastpoly.cover.relisting._PLANNED_SCANS", 0)
    monkeypatch.setattr(tuning, "LISTING_ALONE", 20)


def rest(model, orders=None):
    ways = relisting.Relisting(model, orders, SearchControl())
    found = next(filter(None, (ways.quicker(20 * 4**power) for power in range(12))), None)
    return sorted(found) if found else listed(walker(model, "bitset"))


@pytest.mark.parametrize("memory", [0, 1 << 24])
def test_by_branches(impatient, monkeypatch, caplog, memory):
    monkeypatch.setattr(relisting, "branches_of", forked_twice)
    monkeypatch.setattr(tuning, "LISTING_MEMORY", memory)
    monkeypatch.setattr(tuning, "LEAST_MEMORY", 0)
    rng = Random(1)
    with caplog.at_level(logging.DEBUG, "fastpoly"):
        for number in range(200):
            cover = symmetric_cover(rng, UNCOLORED[number % 3])
            expected = covers.solutions(cover)
            assert rest(model_of(cover)) == expected
    assert caplog.text.count("solutions are rare") > 30


def test_by_a_diagram_that_fits_only_at_a_later_try(impatient, monkeypatch, caplog):
    monkeypatch.setattr(tuning, "LEAST_MEMORY", 0)
    reduction = fp.Tiling(fp.rect(5, 30), "Y5:any")._reduction(SearchControl())
    with caplog.at_level(logging.DEBUG, "fastpoly"):
        assert rest(reduction.model, reduction.orders) == listed(walker(reduction.model, "bitset"))
    assert caplog.text.count("ScanDiagram reached") > 1
    assert "solutions are rare" in caplog.text


def test_rare_tilings_come_at_the_pace_of_their_count():
    """A plain listing takes over a hundred times as long."""
    tiling = fp.Tiling(fp.rect(15, 15), "Y5:any")
    found = list(tiling.solutions())
    assert len(found) == len(set(found)) == 1696
    assert len(list(tiling.solutions(up_to_symmetry=True))) == 212
