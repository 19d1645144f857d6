"""Threads change neither which assemblies are kept nor their order."""

import threading
from itertools import product

import pytest

import fastpoly as fp
from fastpoly.physical import sifting
from fastpoly.physical.disassembler import Disassembler
from fastpoly.search import SearchControl
from tests.physical.puzzles import rattles


def sifted(solutions, workers, memory=1 << 24, lift=True, timeout=None):
    disassembler = Disassembler(solutions[0].board, (), lift)
    return sifting.separable_ones(disassembler, iter(solutions), SearchControl(timeout, workers), memory)


@pytest.fixture(scope="module")
def packings():
    inside = set(product([1], (1, 2, 3), (1, 2, 3, 4)))
    whole = set(product(range(3), range(5), range(6))) - {(1, 1, 0), (1, 2, 0)}
    pieces = {fp.Shape(whole - inside): 1, "V3": 1, "I3": 1, "I2": 1}
    return list(fp.Tiling(fp.Board(whole, optional=inside), pieces).solutions())


@pytest.mark.parametrize(("workers", "steps"), [(1, 1), (2, 1 << 20), (3, 50)])
def test_the_same_on_any_number_of_threads(packings, workers, steps, monkeypatch):
    monkeypatch.setattr(sifting, "_SLICE", steps)
    expected = [each for each in packings if each.disassemble()]
    assert 100 < len(expected) < len(packings) - 100
    assert list(sifted(packings, workers)) == expected


def test_threads_share_the_memory_but_do_not_lower_the_limit():
    solutions = [rattles(3, 6)] * 40
    assert list(sifted(solutions, 8, 20_000, lift=False)) == []
    with pytest.raises(fp.LimitError):
        list(sifted(solutions, 8, 5_000, lift=False))


def test_no_thread_outlives_a_timeout(monkeypatch):
    monkeypatch.setattr(sifting, "_ALONE", 0)
    before = threading.active_count()
    with pytest.raises(fp.SearchTimeout):
        list(sifted([rattles(12, 9)] * 3, 2, 1 << 30, lift=False, timeout=0.02))
    assert threading.active_count() == before
