"""Each row of the table, with its rivals switched off, against brute force."""

from functools import partial

import pytest

from fastpoly.cover import backbone, enumerate
from fastpoly.cover.kernels.scan.orders import discover_orders
from fastpoly.cover.portfolio import table, tuning
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.finders import counting
from fastpoly.cover.portfolio.goals import Backbone, Enumeration
from fastpoly.cover.portfolio.method import switched_off
from fastpoly.cover.steps import run_through
from fastpoly.search import SearchControl
from tests.cover.kernels.test_engines import FEATURES
from tests.cover.portfolio.test_methods import agrees, problems


def rows(role):
    return sorted({row.name for row in table.TABLE if role in row.role})


def only(*names):
    return switched_off(*{row.name for row in table.TABLE}.difference(names))


def contexts(number):
    """With and without a seed, and what the owner of a board would know."""
    for name in FEATURES:
        for index, (model, expected) in zip(range(number), problems(name, 60), strict=False):
            orders, points = partial(discover_orders, model), [(0, n) for n in range(model.n_items)].copy
            yield (
                Context(
                    model,
                    orders if index % 4 < 3 else None,
                    index if index % 2 else None,
                    points if index % 3 else None,
                ),
                expected,
            )


@pytest.mark.parametrize(
    "name", [name for name in rows(table.FIND) if name not in ("own methods", "fallback")]
)
def test_a_row_for_one_solution(name, monkeypatch):
    monkeypatch.setattr(tuning, "MOST_WALKED", 3)
    monkeypatch.setattr(counting, "_OPENING_WIDTH", 1)
    verdicts = 0
    with only(name, *{"presolve": ["backtracking"], "weighted colouring": ["scaling"]}.get(name, ())):
        for context, expected in contexts(40):
            if found := run_through(table.portfolio(table.FIND, context).turns(1e7), SearchControl()):
                assert agrees(found.solution, expected)
                verdicts += 1
    assert verdicts


@pytest.mark.parametrize("name", rows(table.LIST))
def test_a_row_for_further_solutions(name):
    news = 0
    with only(name, *["random walk"] * (name == "forbidding options")):
        for context, expected in contexts(15):
            if expected:
                goal = Enumeration(expected[:1], None)
                turns = table.portfolio(table.LIST, context._replace(goal=goal)).turns(3e6)
                is_complete = run_through(turns, SearchControl())
                assert goal.listed == set(expected) if is_complete else goal.listed <= set(expected)
                assert sorted(goal.fresh) == sorted(goal.listed - {expected[0]})
                assert goal.total in (None, len(expected))
                news += bool(goal.fresh or goal.total)
    assert news > 5


@pytest.mark.parametrize("name", rows(table.BACKBONE))
def test_a_row_for_the_backbone(name):
    news = 0
    with only(name, *["random walk"] * (name == "forbidding options")):
        for context, expected in contexts(15):
            if expected:
                goal, shared = Backbone(expected[0], expected[0]), set(expected[0]).intersection(*expected)
                turns = table.portfolio(table.BACKBONE, context._replace(goal=goal)).turns(3e6)
                is_complete = run_through(turns, SearchControl())
                assert set(goal.proved) <= shared <= {*goal.proved, *goal.candidates}
                assert not is_complete or shared == {*goal.proved, *goal.candidates}
                news += len(goal.candidates) < len(expected[0])
    assert news > 5


def test_the_verbs_without_their_opening_dive(monkeypatch):
    monkeypatch.setattr(enumerate, "_MOST_KEPT", 1)
    monkeypatch.setattr(backbone, "_SHORT_LIST", 1)
    for context, expected in contexts(60):
        assert sorted(enumerate.covers(context._replace(seed=3), SearchControl())) == expected
        if expected:
            proved = backbone.backbone(context, SearchControl(), expected[-1], set(expected[-1]))
            assert sorted(proved) == sorted(set(expected[0]).intersection(*expected))
