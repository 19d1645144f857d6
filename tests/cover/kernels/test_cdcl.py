"""The incremental solver against brute force."""

from random import Random

import pytest

from fastpoly.cover.kernels.cdcl import CoverLearner
from tests.cover.kernels.test_engines import FEATURES
from tests.cover.portfolio.test_methods import problems


def drained(learner, most=10**9):
    found = []
    while not learner.finished and len(found) < most:
        found += learner.find(5, 1)
    return sorted(found)


def holds(literal, cover):
    return (abs(literal) - 1 in cover) == (literal > 0)


@pytest.mark.parametrize("name", FEATURES)
def test_assumptions_come_and_go_and_clauses_stay(name):
    rng = Random(2)
    for number, (model, expected) in enumerate(problems(name)):
        learner, literals = (
            CoverLearner(model, number % 2),
            [n for n in range(-model.n_options, model.n_options + 1) if n],
        )
        if number % 3 == 1:
            learner.use_beliefs()
        elif number % 3 == 2:
            learner.follow(())
        for _ in range(5 if literals else 0):
            if rng.random() < 0.4:
                learner.require(clause := rng.choices(literals, k=rng.randint(1, 3)))
                expected = [cover for cover in expected if any(holds(each, cover) for each in clause)]
            learner.assume(assumed := rng.choices(literals, k=rng.randrange(3)))
            wanted = [cover for cover in expected if all(holds(each, cover) for each in assumed)]
            assert (
                drained(learner) == wanted if rng.random() < 0.7 else set(drained(learner, 1)) <= set(wanted)
            )


def test_an_extra_variable_ties_options_together():
    for model, expected in problems(next(iter(FEATURES))):
        if model.n_options > 1:
            learner, extra = CoverLearner(model, extra=1), model.n_options + 1
            for option in 1, 2:
                learner.require([option, -extra])
                learner.require([-option, extra])
            assert drained(learner) == [cover for cover in expected if (0 in cover) == (1 in cover)]
