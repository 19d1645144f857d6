"""Each method for the cheapest cover, alone, against brute force; and the whole portfolio on problems in parts."""

import subprocess
import sys
from collections import Counter
from itertools import islice
from random import Random

import pytest

import fastpoly as fp
from fastpoly.cover.kernels.layered.beam import Beam
from fastpoly.cover.kernels.scan.stations import lay_out
from fastpoly.cover.model import pack
from fastpoly.cover.optimize import optimize, until_proved
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.method import switched_off
from fastpoly.cover.portfolio.optimizers import scanning
from fastpoly.cover.portfolio.optimizers.goal import Optimization
from fastpoly.cover.portfolio.optimizers.incumbent import Incumbent
from fastpoly.cover.portfolio.table import OPTIMIZE, TABLE
from fastpoly.cover.solve import solve
from fastpoly.cover.steps import run_through
from fastpoly.search import SearchControl
from tests.cover.kernels.test_engines import model_of
from tests.cover.optimize.test_reductions import random_problems, total
from tests.reference import covers

MEMORY = 1 << 24


def scan_of(model, cover):
    places = [item for item, bounds in enumerate(cover.bounds) if bounds and bounds[1] == 1]
    return pack(item for item in places if not any(option.get(item) for option in cover.options))


def solvable(seed, count, scannable=False):
    """A model, an order to scan it by, and its covers."""
    rng = Random(seed)
    while count:
        features = {name: rng.random() < 0.6 for name in ("bounded", "secondary", "weighted")}
        cover = covers.random_cover(rng, colored=not scannable and rng.random() < 0.5, **features)
        model = model_of(cover)
        if (not scannable or lay_out(model, scan_of(model, cover))) and (found := covers.solutions(cover)):
            count -= 1
            yield rng, model, scan_of(model, cover), found


def by_only(names, model, costs, first, least, order=None, steps=0, turns=None):
    """The incumbent that these rows leave. Every bound on the way is checked."""

    def report(method):
        assert incumbent.bound <= least

    incumbent = Incumbent(model, costs, report)
    incumbent.offer(first, "")
    goal = Optimization(incumbent)
    goal.relaxation.run(steps, 0)
    goal.relaxation.certified()
    context = Context(model, order and [order].__iter__, memory=MEMORY, goal=goal)
    others = {row.name for row in TABLE if OPTIMIZE in row.role}.difference(names)
    with switched_off(*others.difference(["matching", "presolve", "beam"] * ("knapsack" in names))):
        list(islice(until_proved(context), turns))
    return incumbent


def extremes(costs, expected):
    """The dearest cover, and the cost of the cheapest."""
    return max(expected, key=lambda found: total(costs, found)), min(
        total(costs, found) for found in expected
    )


@pytest.mark.parametrize("steps", [0, 3000])
@pytest.mark.parametrize(("name", "large"), [("branch and bound", 10**20), ("diving", 2)])
def test_a_tree_search_alone(name, large, steps):
    for rng, model, _, expected in solvable(steps, 120):
        costs = [rng.randint(-5, 9) * rng.choice([1, 1, large]) for _ in range(model.n_options)]
        first, least = extremes(costs, expected)
        incumbent = by_only([name], model, costs, first, least, steps=steps)
        assert incumbent.best in expected
        assert incumbent.cost == incumbent.bound == least


@pytest.mark.parametrize("steps", [0, 100, 3000])
def test_the_bounded_dp_alone(steps, monkeypatch, cpu_path):
    monkeypatch.setattr(scanning, "FIRST_DP_WIDTH", 1)
    for rng, model, order, expected in solvable(steps, 60, True):
        costs = [rng.randint(-5, 9) for _ in range(model.n_options)]
        first, least = extremes(costs, expected)
        incumbent = by_only(["scan layout", "bounded DP"], model, costs, first, least, order, steps)
        assert incumbent.best in expected
        assert incumbent.cost == incumbent.bound == least


def test_the_bounded_dp_sees_an_item_that_its_last_option_overfills(monkeypatch):
    monkeypatch.setattr(scanning, "FIRST_DP_WIDTH", 1)
    options = [{1: 0, 3: 0}, {0: 0, 3: 0, 4: 1}, {1: 0, 3: 0, 4: 2}, {2: 0}, {0: 0}]
    model = model_of(covers.Cover([(0, 1), (0, 1), (1, 1), (1, 1), (0, 1)], options))
    incumbent = by_only(
        ["scan layout", "bounded DP"], model, [4, 2, 9, 0, -2], (0, 3), 2, pack(range(4)), 100
    )
    assert (incumbent.best, incumbent.bound) == ((0, 3, 4), 2)


def test_the_knapsack_alone():
    for rng, model, order, expected in solvable(4, 100, True):
        worths = [rng.randint(-5, 9) * rng.choice([1, 1, 1, 10**20]) for _ in range(3)]
        costs = rng.choices(worths, k=model.n_options)
        first, least = extremes(costs, expected)
        incumbent = by_only(["scan layout", "knapsack"], model, costs, first, least, order)
        assert incumbent.best in expected
        assert incumbent.cost == incumbent.bound == least


@pytest.mark.parametrize("names", [["relaxation"], ["scan layout", "beam"], ["short branching"]], ids=str)
def test_heuristics_give_only_covers(names):
    improved = 0
    for rng, model, order, expected in solvable(5, 100, "beam" in names):
        costs = [rng.randint(-5, 9) for _ in range(model.n_options)]
        first, least = extremes(costs, expected)
        incumbent = by_only(names, model, costs, first, least, order, turns=20)
        assert incumbent.best in expected
        improved += incumbent.best != first
    assert improved > 20


def test_recombining_gives_a_cover_that_is_no_dearer_than_either():
    problems, gains = random_problems(6, 200), 0
    while chosen := [(cover, costs, covers.solutions(cover)) for cover, costs in islice(problems, 2)]:
        (one, one_costs, ones), (other, other_costs, others) = chosen
        if ones and others:
            whole, costs = side_by_side([one, other]), one_costs + other_costs
            shifted = [tuple(len(one_costs) + option for option in found) for found in others]
            first, second = ones[0] + shifted[-1], ones[-1] + shifted[0]
            incumbent = Incumbent(model_of(whole), costs, lambda method: None)
            incumbent.recombine(first, "")
            incumbent.recombine(second, "")
            assert covers.is_solution(whole, incumbent.best)
            least = sum(min(total(costs, found[0]), total(costs, found[-1])) for found in (ones, shifted))
            assert total(costs, incumbent.best) == incumbent.cost <= least
            gains += incumbent.cost < min(total(costs, first), total(costs, second))
    assert gains > 10


def test_the_first_solution_is_sought_within_the_memory(monkeypatch):
    budgets = []

    def watched(*arguments, **keywords):
        budgets.append(arguments[4])
        return Beam(*arguments, **keywords)

    monkeypatch.setattr("fastpoly.cover.portfolio.finders.beams.Beam", watched)
    assert fp.Tiling(fp.rect(15, 15), "Y5:any").maximize(memory=8 << 20).value == 45
    assert 0 < max(budgets) <= 8 << 20


def test_cuts_prove_what_the_relaxation_cannot():
    """Each of five triangles holds one edge of a matching, where the relaxation takes one and a half."""
    options = [{first + end: 0, first + (end + 1) % 3: 0} for first in range(0, 15, 3) for end in range(3)]
    model, best = model_of(covers.Cover([(0, 1)] * 15, options)), (0, 3, 6, 9, 12)
    assert by_only(["relaxation"], model, [-1] * 15, best, -5).bound == -7
    assert by_only(["cuts"], model, [-1] * 15, best, -5).bound == -5


def test_a_cover_whose_items_are_all_optional_is_scanned():
    model = fp.Tiling(fp.rect(5, 9), "L4:any", gaps=True).to_cover()._reduction(SearchControl()).model
    goal = Optimization(Incumbent(model, [-1] * model.n_options, lambda method: None))
    run_through(scanning.lay_out_scans(Context(model, goal=goal)), SearchControl())
    assert len(goal.scans) == 2


def cheapest_by_rows(model, costs):
    """Every item is used once."""
    starting = [[] for _ in range(model.n_items)]
    for option, cost in enumerate(costs):
        items = [item for item, _ in model.entries(option)]
        starting[min(items)].append((sum(1 << item for item in items), cost))
    best = {0: 0}
    for item, options in enumerate(starting):
        later = {}
        for covered, paid in best.items():
            for mask, cost in [(0, 0)] if covered >> item & 1 else options:
                if not covered & mask:
                    later[covered | mask] = min(later.get(covered | mask, paid + cost), paid + cost)
        best = later
    return min(best.values())


@pytest.mark.parametrize("pieces", ["T4:any", "X5:any I3:any", "U5:any", "V3:any O4:any"])
def test_dynamic_programs_that_meet_in_the_middle(pieces, monkeypatch):
    """The boards are long enough for what one end learns to matter to the other."""
    monkeypatch.setattr(scanning, "FIRST_DP_WIDTH", 1)
    rng = Random(pieces)
    for _ in range(6):
        board = [cell for cell in fp.rect(rng.randint(8, 14), 4) if rng.random() < 0.95]
        reduction = fp.Tiling(board, pieces, gaps=True)._reduction(SearchControl())
        model, spread = reduction.model, rng.choice([1, 20])
        costs = [
            0 if option in reduction.gaps else -rng.randint(1, spread) for option in range(model.n_options)
        ]
        first, least = solve(Context(model), SearchControl()), cheapest_by_rows(model, costs)
        names, order = ["scan layout", "bounded DP"], pack(range(model.n_items))
        incumbent = by_only(names, model, costs, first, least, order, rng.choice([0, 100_000]))
        assert incumbent.cost == incumbent.bound == least


def side_by_side(parts):
    bounds, options = [], []
    for part in parts:
        options += [{len(bounds) + item: mark for item, mark in option.items()} for option in part.options]
        bounds += part.bounds
    return covers.Cover(bounds, options)


def test_the_optima_of_components_add_up():
    problems, outcomes = random_problems(3, 600), Counter()
    while chosen := list(islice(problems, 3)):
        leasts = [
            min((total(costs, found) for found in covers.solutions(cover)), default=None)
            for cover, costs in chosen
        ]
        cover, costs = side_by_side(part for part, _ in chosen), [cost for _, own in chosen for cost in own]
        reports = []
        with switched_off("short branching"):
            best = optimize(
                Context(model_of(cover)), costs, SearchControl(), lambda *pair, log=reports: log.append(pair)
            )
        outcomes[best is None] += 1
        if None in leasts:
            assert best is None
            continue
        assert covers.is_solution(cover, best.solution)
        assert total(costs, best.solution) == best.value == best.bound == sum(leasts)
        assert all(bound <= best.value and (cost is None or cost >= best.value) for cost, bound in reports)
    assert min(outcomes.values()) > 40


@pytest.mark.parametrize("pieces", ["I3:any", "T4:any", "O4:any I2:0-3", "V3:any 2x3:any", "I2:any"])
def test_presolve_changes_no_optimum_of_a_restricted_board(pieces):
    rng = Random(pieces)
    for _ in range(6):
        cells = [cell for cell in fp.rect(7, 11) if rng.random() < 0.8]
        tiling = fp.Tiling(cells, pieces, gaps=True)
        parts = rng.sample(tiling.placements(), 4)
        tiling = tiling.restrict(parts[:1], parts[1:])
        worths = rng.choice([None, "cells", {part: rng.randint(-2, 9) for part in tiling.placements()}])
        with switched_off("presolve", "matching", "cuts", "diving"):
            expected = tiling.maximize(worths)
        with switched_off("short branching"):
            best = tiling.maximize(worths)
        assert best[1:] == expected[1:]
        assert tiling.solution(best.solution.placements) == best.solution


def holed(side, holes, seed):
    cells = list(fp.rect(side, side))
    return set(cells).difference(Random(seed).sample(cells, holes))


@pytest.mark.parametrize(
    ("piece", "board", "most"),
    [("I2", (60, 700, 2), 1413), ("O4", (90, 1200, 1), 1366), ("I3", (30, 135, 2), 236)],
)
def test_boards_with_holes(piece, board, most):
    """CP-SAT or HiGHS gives the same."""
    assert fp.Tiling(holed(*board), f"{piece}:any", gaps=True).maximize()[1:] == (most, most, True)


def test_a_timeout_among_components_leaves_a_solution_and_a_true_bound():
    island = holed(9, 9, 1)
    most = 12 * fp.Tiling(island, "T4:any", gaps=True).maximize().value
    tiling = fp.Tiling([(row + 10 * n, col) for n in range(12) for row, col in island], "T4:any", gaps=True)
    seen, last = [], 0

    def stop(progress):
        seen.append((progress.value or 0, progress.bound))
        if len(set(seen)) == last:
            raise fp.SearchTimeout

    for _ in range(3):
        seen.clear()
        last += 4
        best = tiling.maximize(progress=stop)
        assert not best.proved
        assert (best.value, best.bound) == seen[-1]
        assert len(tiling.solution(best.solution.placements).placements) == best.value <= most <= best.bound


@pytest.mark.no_sanitizer
def test_the_search_for_a_first_solution_heeds_memory():
    pytest.importorskip("resource")
    code = """
import contextlib, resource, sys
import fastpoly as fp
def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss << (0 if sys.platform == "darwin" else 10)
tiling, before = fp.Tiling(fp.box(5, 5, 9), "F5:any"), peak()
with contextlib.suppress(fp.SearchTimeout):
    tiling.maximize(memory=8 << 20, timeout=2)
print(peak() - before)
"""
    assert int(subprocess.check_output([sys.executable, "-c", code])) < 40 << 20
