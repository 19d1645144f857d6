"""Planning heeds the clock, and ends at once where a short proof does."""

import time

import pytest

import fastpoly as fp
from fastpoly.cover.count.jobs import scans
from fastpoly.cover.count.probes import best_of
from fastpoly.cover.count.strategy import plan_presolved
from fastpoly.cover.kernels.backtrack.sizing import estimate_nodes
from fastpoly.cover.kernels.backtrack.walks import walker
from fastpoly.cover.kernels.scan.merge import MergeCounter
from fastpoly.cover.kernels.scan.orders import spreads
from fastpoly.search import SearchControl
from fastpoly.tiling.numbering import Numbering
from tests.cover.kernels.test_engines import counted
from tests.problems import langford, queens


@pytest.mark.no_sanitizer
@pytest.mark.parametrize(
    "make",
    [
        lambda: fp.Tiling(fp.box(31, 31, 31), "I2:any O1 I3 V3"),
        lambda: fp.Tiling(fp.rect(200, 200), "tetrominoes:any"),
        lambda: fp.Tiling(fp.rect(400, 400), "I2:any"),
        lambda: fp.Tiling(fp.box(6, 6, 10), "pentominoes:6"),
        lambda: queens(22),
    ],
)
def test_the_timeout_holds_while_planning(make):
    problem, started = make(), time.thread_time()
    with pytest.raises(fp.SearchTimeout):
        problem.count(timeout=0.2)
    assert time.thread_time() - started < 0.7


def test_a_short_proof_ends_a_count():
    tiling = fp.Tiling(fp.box(6, 6, 6), "I4:53", gaps=True)
    assert tiling.count(timeout=30) == tiling.to_cover().count(timeout=30) == 0


@pytest.mark.parametrize("problem", [queens(10), langford(8)], ids=["queens", "Langford"])
def test_a_sample_sizes_a_tree(problem):
    whole = walker(problem._model, "bitset")
    counted(whole)
    assert 0.7 < estimate_nodes(walker(problem._model, "bitset").tree, 50_000) / whole.nodes < 1.4


@pytest.mark.parametrize(
    ("board", "pieces"),
    [
        (fp.rect(8, 11).cells - {(1, 8), (2, 7), (2, 9), (3, 5)}, "I4:0-1 I5:any U5:0-1 L4:any"),
        (fp.rect(10, 10), "T4:any S4:any I4:any"),
    ],
    ids=["by rows", "by diagonals"],
)
def test_a_merging_count_gets_a_good_order(board, pieces):
    numbering = Numbering(fp.Tiling(board, pieces)._statement)
    model = numbering.model
    found = list(scans(model, [*numbering.orders(), *spreads(model, range(numbering.area))]))
    chosen = MergeCounter(best_of(found).stations, 1 << 28)
    counted(chosen)
    for scan in found:
        rival = MergeCounter(scan.stations, 1 << 28)
        rival.load(())
        assert not rival.run(int(chosen.work / 1.5))


def test_a_piece_with_a_hole_that_nothing_fills():
    """The states of this board merge well, but not nearly well enough."""
    assert fp.Tiling(fp.rect(11, 13), "###/#.#/##. tetris:any").count(timeout=30) == 0


def test_a_model_with_nothing_left():
    tiling = fp.Tiling(fp.rect(2, 3), "I2:3")
    finished = tiling.restrict(tiling.solve().placements)
    assert (
        finished.count(up_to_symmetry=True)
        == finished.count(memory=1 << 24)
        == fp.ExactCover([]).count()
        == 1
    )


def test_queens_stay_divisible():
    """Their tree decomposition is narrow only because they have few items."""
    assert plan_presolved(queens(22)._model, None, SearchControl()).divisible
