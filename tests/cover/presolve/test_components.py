"""Presolve and restriction against brute force, with bounds, colours and weights."""

from itertools import product
from random import Random

import pytest

from fastpoly.cover.kernels.backtrack.walks import walker
from fastpoly.cover.presolve.components import presolve
from fastpoly.cover.presolve.restriction import restricted
from fastpoly.cover.steps import run_through
from fastpoly.search import SearchControl
from tests.cover.kernels.test_engines import FEATURES, listed, model_of
from tests.cover.portfolio.test_methods import problems
from tests.reference import covers


def side_by_side(rng, features):
    """Two problems, with their options mixed."""
    first, second = (covers.random_cover(rng, **features) for _ in range(2))
    shifted = [
        {item + len(first.bounds): mark for item, mark in option.items()} for option in second.options[:7]
    ]
    options = first.options[:7] + shifted
    return covers.Cover(first.bounds + second.bounds, rng.sample(options, len(options)))


@pytest.mark.parametrize("blocking", [False, True])
@pytest.mark.parametrize("name", FEATURES)
def test_the_solutions_are_the_products_of_those_of_the_components(name, blocking):
    rng, splits, forced = Random(name), 0, 0
    for _ in range(400):
        cover = side_by_side(rng, FEATURES[name])
        expected, presolved = (
            covers.solutions(cover),
            run_through(presolve(model_of(cover), blocking), SearchControl()),
        )
        if presolved is None:
            assert not expected
            continue
        choices = list(product(*(listed(walker(part.model, "bitset")) for part in presolved.components)))
        assert sorted(map(presolved.postsolve, choices)) == expected
        assert all(presolved.project(presolved.postsolve(choice)) == list(choice) for choice in choices)
        splits, forced = splits + (len(presolved.components) > 1), forced + len(presolved.forced)
    assert splits and forced


@pytest.mark.parametrize("name", FEATURES)
def test_a_restriction_keeps_just_the_solutions_that_obey_it(name):
    rng = Random(1)
    for model, expected in problems(name):
        chosen, banned = (
            rng.sample(range(model.n_options), min(model.n_options, rng.randrange(3))) for _ in range(2)
        )
        rest = restricted(model, chosen, banned)
        found = (
            [
                tuple(sorted([*chosen, *map(rest[1].__getitem__, each)]))
                for each in listed(walker(rest[0], "sparse"))
            ]
            if rest
            else []
        )
        assert sorted(found) == [
            each for each in expected if {*chosen} <= {*each} and not {*banned} & {*each}
        ]
