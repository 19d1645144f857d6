"""The methods together, through the public verbs."""

import logging
import math
import re
import threading
from itertools import combinations

import pytest

import fastpoly as fp
from fastpoly.cover.count.jobs import scans
from fastpoly.cover.portfolio import scheduler
from fastpoly.cover.portfolio.scheduler import Scheduler, Subsolver
from fastpoly.cover.steps import Found
from fastpoly.search import SearchControl
from fastpoly.tiling.numbering import Numbering

PARTRIDGE = " ".join(f"{n}x{n}:{n}" for n in range(1, 9))
SQUARES = [2, 4, 6, 7, 8, 9, 11, 15, 16, 17, 18, 19, 24, 25, 27, 29, 33, 35, 37, 42, 50]
CASES = {
    "ring": (fp.Tiling(fp.rect(11, 13), "###/#.#/##. tetris:any"), False),
    "bars": (fp.Tiling(fp.box(6, 6, 6), "I4:53", gaps=True), False),
    "bricks": (fp.Tiling(fp.box(7, 7, 7), "2x4:42", gaps=True), False),
    "Walkup": (fp.Tiling(fp.rect(30, 32), "T4:any"), False),
    "narrow Y": (fp.Tiling(fp.rect(13, 15), "Y5:any"), False),
    "Hall": (
        fp.Tiling(fp.rect(60, 60) - [(0, 2), (1, 1), (2, 0), (9, 8), (19, 18), (29, 28)], "I2:any"),
        False,
    ),
    "large L": (fp.Tiling(fp.rect(52, 104), "L4:any"), True),
    "counted": (fp.Tiling(fp.rect(40, 44), "V5:176 L5:176"), True),
    "paced": (fp.Tiling(fp.rect(30, 27), "N5:52 W5:56 U5:54"), True),
    "order 76": (fp.Tiling(fp.rect(19, 28), "#####/.##..:any"), True),
    "cube": (fp.Tiling(fp.box(5, 5, 5), "N5:25"), True),
    "Hoffman": (fp.Tiling(fp.box(15, 15, 15), "4x5x6:27", gaps=True), True),
    "Duijvestijn": (fp.Tiling(fp.rect(112, 112), " ".join(f"{n}x{n}" for n in SQUARES)), True),
}
SLOW = {
    "order 92": (fp.Tiling(fp.rect(23, 24), "#####/.#...:any"), True),
    "prime Y": (fp.Tiling(fp.rect(18, 25), "Y5:any"), True),
    "partridge": (fp.Tiling(fp.rect(36, 36), PARTRIDGE), True),
}


@pytest.mark.parametrize("name", [*CASES, *(pytest.param(name, marks=pytest.mark.slow) for name in SLOW)])
def test_cases_that_defeat_a_plain_search(name):
    tiling, is_solvable = {**CASES, **SLOW}[name]
    solution = tiling.solve(timeout=200)
    assert tiling.solution(solution.placements) == solution if is_solvable else solution is None


@pytest.mark.parametrize("name", ["ring", "bars", "bricks"])
def test_a_short_proof_ends_a_count(name):
    tiling = CASES[name][0]
    assert tiling.count(timeout=20) == tiling.to_cover().count(timeout=20) == 0


@pytest.mark.parametrize("seed", [None, 4])
def test_threads_change_nothing(seed, monkeypatch):
    monkeypatch.setattr(scheduler, "STEPS_ALONE", 0)
    tiling = fp.Tiling(fp.rect(10, 23), "Y5:any")
    assert len({tiling.solve(seed=seed, workers=workers) for workers in (1, 2, 5)}) == 1
    assert not [thread for thread in threading.enumerate() if thread.name == "fastpoly"]


def schedule(subsolvers, control, until=math.inf):
    return Scheduler(subsolvers, until).run(control)


def runner(turns, result):
    yield from [10_000] * turns
    if isinstance(result, Exception):
        raise result
    return result


@pytest.mark.parametrize("workers", [1, 3])
def test_the_earliest_clock_wins(workers, monkeypatch):
    monkeypatch.setattr(scheduler, "STEPS_ALONE", 0)
    heir = Subsolver("heir", runner(100, Found("late")))
    subsolvers = [
        Subsolver("slow", runner(300, Found("slow"))),
        Subsolver("favoured", runner(900, Found("favoured")), 4),
        Subsolver("parent", runner(200, [heir])),
        Subsolver("delayed", runner(1, Found("delayed")), 1, 1e7),
    ]
    assert schedule(subsolvers, SearchControl(workers=workers)) == ("favoured", "favoured")
    assert (
        schedule(
            [Subsolver("", runner(5, [])), Subsolver("", runner(9, Found(1)))],
            SearchControl(workers=workers),
            50_000,
        )
        is None
    )
    with pytest.raises(ZeroDivisionError):
        schedule(
            [Subsolver("", runner(9, ZeroDivisionError())), Subsolver("", runner(10**6, []))],
            SearchControl(workers=workers),
        )


@pytest.mark.parametrize("workers", [1, 2])
def test_a_portfolio_times_out(workers):
    with pytest.raises(fp.SearchTimeout):
        fp.Tiling(fp.box(5, 9, 11), "F5:any").solve(timeout=0.3, workers=workers)


def test_further_solutions_do_not_wait_for_a_plain_search():
    tiling = fp.Tiling(fp.rect(52, 56), "L4:any")
    assert len(set(tiling.solutions(4, timeout=200))) == 4
    assert not tiling.is_unique(timeout=200)
    assert len(list(tiling.solutions(1, up_to_symmetry=True, timeout=200))) == 1


def test_a_list_that_begins_with_a_portfolio_is_whole():
    tiling = fp.Tiling(fp.rect(10, 16), "Y5:any")
    found = list(tiling.solutions())
    assert len(found) == len(set(found)) == tiling.count() > 0
    assert len(list(tiling.solutions(up_to_symmetry=True))) == tiling.count(up_to_symmetry=True)


@pytest.mark.parametrize("pieces", ["I2:any", "L4:any", "tetrominoes:any", "I4:any", "L4:72 T4:72"])
def test_seeds_give_tilings_that_have_little_in_common(pieces):
    tiling = fp.Tiling(fp.rect(24, 24), pieces)
    found = [set(tiling.solve(seed=seed).placements) for seed in (1, 2, 3, 1)]
    assert found[0] == found.pop()
    assert all(len(a & b) < 0.5 * len(a) for a, b in combinations(found, 2))


def test_the_log_names_the_method(caplog):
    with caplog.at_level(logging.DEBUG, "fastpoly"):
        CASES["Walkup"][0].solve()
    assert "no solution, by CDCL; steps: " in caplog.text


def test_the_smallest_rectangle_that_holds_pieces():
    assert fp.smallest_rectangle("X5:2", gaps=True) == (3, 6)
    assert fp.smallest_rectangle("1x1 2x2 3x3 4x4 5x5 6x6", gaps=True) == (9, 11)
    assert fp.smallest_rectangle("X5:2", 17, gaps=True) is None


def test_a_timeout_says_which_areas_are_ruled_out():
    with pytest.raises(fp.SearchTimeout) as timeout:
        fp.smallest_rectangle("X5:any", timeout=0.2)
    area = int(re.search(r"every area below ([\d,]+) is ruled out", str(timeout.value))[1].replace(",", ""))
    assert fp.smallest_rectangle("X5:any", min(area - 1, 300)) is None


def test_a_wide_board_is_not_laid_out_in_every_order():
    """With holes few stations share a table, and the tables of all the orders would take over 1 GiB."""
    board = fp.box(8, 9, 10) - [(2, 3, 4), (5, 6, 2)]
    numbering = Numbering(fp.Tiling(board, "I4:any X5:any")._statement)
    sizes = [scan.stations.table_bytes for scan in scans(numbering.model, numbering.orders())]
    assert 1 < len(sizes) < len(set(numbering.orders())) and 32 << 20 < sum(sizes) < 200 << 20
