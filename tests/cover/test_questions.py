"""Every question about an ExactCover, against the full list of its solutions."""

import pickle
from collections import Counter
from random import Random

import pytest

import fastpoly as fp
from fastpoly import Colored, ExactCover, InputError
from tests.cover.test_exact_cover import public_form
from tests.problems import queens
from tests.reference import covers


def random_problems(seed, count):
    """Problems with their solutions; half of them are restricted."""
    rng = Random(seed)
    for _ in range(count):
        features = {name: rng.random() < 0.5 for name in ("bounded", "secondary", "colored")}
        cover = covers.random_cover(rng, **features)
        problem, expected = public_form(cover), covers.solutions(cover)
        for _ in range(rng.choice([0, 0, 1, 2]) if cover.options else 0):
            likely = rng.choice(expected) if expected and rng.random() < 0.8 else range(len(cover.options))
            require = rng.sample(likely, min(rng.randint(0, 2), len(likely)))
            forbid = rng.choices(range(len(cover.options)), k=rng.randint(0, 2))
            problem = problem.restrict(require, rng.choice([forbid, forbid.__contains__]))
            expected = [
                found for found in expected if set(require) <= set(found) and not set(forbid) & set(found)
            ]
        yield rng, problem, expected


@pytest.mark.filterwarnings("ignore:.*never chosen")
def test_a_restricted_problem_is_the_same_in_every_form():
    for _, problem, expected in random_problems(1, 200):
        assert sorted(problem.solutions()) == expected
        assert problem.count() == len(expected)
        assert list(pickle.loads(pickle.dumps(problem)).solutions()) == list(problem.solutions())
        assert ExactCover.from_dlx(problem.to_dlx()).count() == len(expected)
        assert sorted(ExactCover(problem.options, problem.primary, problem.secondary).solutions()) == expected


def test_frequencies_forced_and_samples():
    for _, problem, expected in random_problems(2, 300):
        tally = Counter(option for found in expected for option in found)
        assert problem.frequencies() == {label: tally[label] for label in problem.options}
        common = tuple(label for label in problem.options if tally[label] == len(expected))
        assert problem.forced() == (common if expected else None)
        assert problem.solve(seed=5) in (expected or [None])
        if len(expected) < 20:
            assert set(problem.sample(20 * len(expected) + 1, seed=3)) == set(expected)


@pytest.mark.parametrize("scale", [1, 7, 10**9, 10**15, 10**40])
def test_optima(scale):
    for rng, problem, expected in random_problems(scale, 150):
        worth = {label: rng.randint(-3, 5) * scale + rng.randint(-1, 1) for label in problem.options}
        values = {found: sum(map(worth.get, found)) for found in expected}
        for best, pick in (problem.maximize(worth), max), (problem.minimize(worth.get), min):
            if expected:
                assert best.value == best.bound == values[best.solution] == pick(values.values())
                assert best.proved
            else:
                assert best is None


def test_by_default_each_option_counts_one_and_an_unlisted_one_nothing():
    problem = ExactCover({"ab": "ab", "a": "a", "b": "b"})
    assert problem.minimize() == (("ab",), 1, 1, True)
    assert problem.maximize() == (("a", "b"), 2, 2, True)
    assert problem.minimize({"ab": 1}) == (("a", "b"), 0, 0, True)
    assert pickle.loads(pickle.dumps(problem.minimize())) == problem.minimize()


def test_an_empty_solution_is_a_solution():
    problem = ExactCover([])
    assert (problem.sample(2), problem.frequencies(), problem.forced()) == ([(), ()], {}, ())
    assert problem.maximize() == ((), 0, 0, True)


def test_an_option_with_no_primary_item_is_chosen_only_if_it_is_asked_for():
    problem = ExactCover({"idle": ["x"], "p": ["a"], "q": ["a", "x"]}, secondary=["x"])
    assert problem.frequencies() == {"idle": 0, "p": 1, "q": 1}
    assert problem.maximize().solution == ("idle", "p")
    assert problem.maximize({"idle": 1, "q": 2}).solution == ("q",)
    assert problem.minimize().value == problem.restrict(forbid=["idle"]).maximize().value == 1
    assert problem.maximize({"p": 1}).solution == ("p",)
    required = problem.restrict(["idle"])
    assert list(required.solutions()) == [required.forced()] == [("idle", "p")]
    assert list(ExactCover.from_dlx(required.to_dlx()).solutions()) == [(0, 1)]


def test_a_set_packing_has_an_optimum_but_no_count():
    packing = ExactCover({"a": [1, 2], "b": [2, 3], "c": [3, 4]}, secondary=[1, 2, 3, 4])
    assert packing.maximize().solution == ("a", "c")
    with pytest.raises(InputError, match=r"every item is secondary.*\(0, 1\)"):
        packing.count()


def test_a_required_colour_binds_the_rest():
    options = {
        "a1": ["a", Colored("x", 1)],
        "b1": ["b", Colored("x", 1)],
        "b2": ["b", Colored("x", 2)],
        "b": "bx",
    }
    assert list(ExactCover(options, secondary=["x"]).restrict(["a1"]).solutions()) == [("a1", "b1")]


def test_a_seed_decides_the_samples():
    problem = queens(8)
    first = problem.sample(20, seed=1)
    assert first == problem.sample(20, seed=1, workers=2) != problem.sample(20, seed=-1)
    assert problem.sample(20) != problem.sample(20)
    assert problem.sample(0) == []


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda p: p.restrict(["z"]), "require names 'z'"),
        (lambda p: p.restrict(forbid=[["a"]]), r"forbid names \['a'\]"),
        (lambda p: p.restrict("a"), "require must be a list"),
        (lambda p: p.minimize({"z": 1}), "objective names 'z'"),
        (lambda p: p.minimize({"a": 0.5}), "worth of 'a' must be a whole number, not 0.5"),
        (lambda p: p.maximize(lambda label: None), "worth of 'a' must be a whole number, not None"),
        (lambda p: p.maximize("a"), "objective must be a dict"),
        (lambda p: p.sample(-1), "number of samples must be at least 0"),
        (lambda p: p.sample(seed="x"), "seed must be a whole number"),
        (lambda p: p.solve(seed=0.5), "seed must be a whole number"),
        (lambda p: p.frequencies(memory=-1), "memory must be at least 0"),
    ],
)
def test_mistakes_are_named(ask, message):
    with pytest.raises(InputError, match=message):
        ask(ExactCover({"a": "a"}))


def test_too_many_samples_are_refused():
    with pytest.raises(fp.LimitError, match="too many samples"):
        ExactCover({"a": "a"}).sample(10**12)


def test_progress_is_still_a_pair():
    report = fp.Progress(0.5, 2.0, 7, 9)
    fraction, elapsed = report
    assert (fraction, elapsed) == report == fp.Progress(0.5, 2.0)
    assert repr(fp.Progress(0.5, 2.0)) == "Progress(fraction=0.5, elapsed=2.0)"
    assert report._replace(fraction=1.0) == (1.0, 2.0)
    loaded = pickle.loads(pickle.dumps(report))
    assert (loaded.value, loaded.bound) == (7, 9)
    with pytest.raises(AttributeError):
        report.value = 3
