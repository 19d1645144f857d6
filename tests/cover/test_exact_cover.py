import itertools
import mmap
import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pytest
import scipy.sparse

import fastpoly as fp
from fastpoly import Colored, ExactCover, InputError, LimitError
from tests.problems import langford, queens
from tests.reference import covers


def public_form(cover):
    options = [
        [Colored(item, mark) if mark else item for item, mark in option.items()] for option in cover.options
    ]
    primary = {item: bounds for item, bounds in enumerate(cover.bounds) if bounds}
    return ExactCover(options, primary, [item for item, bounds in enumerate(cover.bounds) if not bounds])


def test_the_verbs_agree_with_brute_force():
    rng = Random(1)
    for _ in range(400):
        cover = covers.random_cover(rng, bounded=rng.random() < 0.5, colored=rng.random() < 0.5)
        problem, expected = public_form(cover), covers.solutions(cover)
        found = list(problem.solutions())
        assert sorted(found) == expected
        assert problem.solve() == (found[0] if found else None)
        assert list(problem.solutions(2)) == found[:2]
        assert problem.count() == len(expected)
        assert problem.is_unique() == (len(expected) == 1)
        assert list(pickle.loads(pickle.dumps(problem)).solutions()) == found
        assert sorted(ExactCover.from_dlx(problem.to_dlx()).solutions()) == expected


@pytest.mark.parametrize(
    ("problem", "solutions"),
    [
        (ExactCover([[1]]), [(0,)]),
        (ExactCover([[3], [0, 1], [2, 4]]), [(0, 1, 2)]),
        (ExactCover.from_matrix(np.eye(3)), [(0, 1, 2)]),
        (ExactCover([]), [()]),
        (ExactCover([], primary=["a"]), []),
        (ExactCover([["a"]], primary=["a", "b"]), []),
        (ExactCover([["a"]], secondary=["unused"]), [(0,)]),
        (ExactCover([["a"], ["a"]]), [(0,), (1,)]),
        (ExactCover([["a"], ["a"]], primary={"a": 0}), [()]),
        (ExactCover([["a"], ["a"]], primary={"a": fp.ANY}), [(), (0,), (0, 1), (1,)]),
        (ExactCover([["a"], ["a"]], primary={"a": (1, None)}), [(0,), (0, 1), (1,)]),
        (ExactCover([["a"], ["a"]], primary={"a": 10**30}), []),
        (ExactCover({"z": [None, (1, 2)], "y": [frozenset()]}), [("z", "y")]),
        (ExactCover([["a", ("x", 1)], ["b", Colored("x", 1)]], ["a", "b", ("x", 1)], ["x"]), [(0, 1)]),
        (ExactCover(iter([iter("ab"), {"c"}, range(2)])), [(0, 1, 2)]),
    ],
)
def test_small_inputs(problem, solutions):
    for _ in range(2):
        assert problem.count() == len(solutions)
        assert sorted(problem.solutions()) == solutions


def test_an_option_with_no_primary_item_is_not_counted():
    problem = ExactCover({"idle": ["x"], "busy": ["a"], "empty": []}, secondary=["x"])
    assert (list(problem.solutions()), problem.count()) == ([("busy",)], 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 1], [2]],), "option 0 holds the item 1 twice"),
        (([["a", Colored("x", 1), Colored("x", 2)]], None, ["x"]), "option 0 holds the item 'x' twice"),
        (({"p": [Colored("a", 1)]},), "option 'p' gives a colour to 'a', which is not secondary"),
        (([["a"], ["b"]], ["a"]), "option 1 holds 'b', which is not a declared item"),
        (([["a"]], ["a"], ["a"]), "'a' is both primary and secondary"),
        (([["a"]], {"a": (2, 1)}), "upper bound of item 'a' must be at least 2"),
        (([["a"]], {"a": -1}), "count of item 'a' must be at least 0"),
        (([["a"]], {"a": 1.5}), "whole number"),
        (([["a"], [["b"]]],), "option 1 holds an item that is not hashable"),
        (([{"a": "red"}],), "option 0 is a mapping"),
        (([1, 2],), "the items of option 0"),
        (("ab",), "options must be a list"),
        (([["ab"]], None, "ab"), "secondary items must be a list"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        ExactCover(*arguments)


def test_too_many_options_are_refused_before_they_are_read():
    with pytest.raises(LimitError, match="options"):
        ExactCover(range(10**12))
    with pytest.raises(LimitError, match="items in all options"):
        ExactCover([range(10**12)])


def test_colored_is_frozen_and_no_tuple():
    assert Colored("x", 1) == pickle.loads(pickle.dumps(Colored("x", 1))) != ("x", 1)
    with pytest.raises(AttributeError):
        Colored("x", 1).color = 2


def test_a_problem_keeps_its_own_copy():
    options = [["a"], ["b", Colored("x", 1)]]
    problem = ExactCover(options, {"a": 1, "b": (0, fp.ANY)}, ["x"])
    options[0].append("b")
    assert problem.options == {0: ("a",), 1: ("b", Colored("x", 1))}
    assert (problem.primary, problem.secondary) == ({"a": (1, 1), "b": (0, None)}, ("x",))
    assert problem.count() == 2


MATRIX = [[1, 0, 0, 1], [0, 1, 1, 0], [1, 1, 0, 0], [0, 0, 1, 1], [0, 0, 1, 0]]


@pytest.mark.parametrize(
    "convert",
    [
        list,
        *(lambda m, t=dtype: np.array(m, t) for dtype in (bool, "u1", ">i4", "f2", "f8", complex, object)),
        np.asfortranarray,
        lambda m: np.repeat(m, 2, axis=1)[:, ::2],
        *(scipy.sparse.csr_matrix, scipy.sparse.csc_array, scipy.sparse.coo_array, scipy.sparse.lil_matrix),
    ],
)
def test_matrices(convert):
    assert sorted(ExactCover.from_matrix(convert(MATRIX)).solutions()) == [(0, 1), (2, 3)]
    assert sorted(ExactCover.from_matrix(convert(MATRIX), secondary=[3]).solutions()) == [
        (0, 1),
        (2, 3),
        (2, 4),
    ]


@pytest.mark.parametrize("convert", [list, np.array, scipy.sparse.csr_array])
@pytest.mark.parametrize("value", [0.5, 2, -1, float("nan")])
def test_a_matrix_holds_only_bits(convert, value):
    with pytest.raises(InputError, match=f"holds {value}(.0)? at row 1, column 0"):
        ExactCover.from_matrix(convert([[1, 0], [value, 1]]))


def test_a_sparse_matrix_means_what_scipy_says():
    stored_zero = scipy.sparse.coo_array(([1, 0, 1], ([0, 0, 1], [0, 1, 1])))
    assert ExactCover.from_matrix(stored_zero).solve() == (0, 1)
    with pytest.raises(InputError, match="holds 2"):
        ExactCover.from_matrix(scipy.sparse.coo_array(([1, 1], ([0, 0], [0, 0]))))


@pytest.mark.parametrize(
    ("matrix", "secondary", "message"),
    [([[1], [1, 0]], (), "ragged"), (np.ones(3), (), "2 dimensions"), ([[1]], [1], "secondary column 1")],
)
def test_bad_matrices(matrix, secondary, message):
    with pytest.raises(InputError, match=message):
        ExactCover.from_matrix(matrix, secondary)


@pytest.mark.parametrize(
    ("make", "n", "expected"),
    [(queens, 8, 92), (queens, 12, 14200), (queens, 13, 73712), (langford, 7, 52), (langford, 11, 35584)],
)
def test_published_counts(make, n, expected, cpu_path):
    assert make(n).count() == expected


def test_the_order_of_solutions_depends_on_the_problem_alone(cpu_path):
    program = """
from fastpoly import ExactCover
from tests.problems import queens
problem = queens(9)
print(list(ExactCover(list(map(set, problem.options.values())), secondary=set(problem.secondary)).solutions()))
"""
    problem = queens(9)
    here = ExactCover(list(map(set, problem.options.values())), secondary=set(problem.secondary))
    there = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert there.stdout.strip() == str(list(here.solutions(workers=2)))
    assert len(set(here.solutions())) == 352


def test_solutions_are_lazy():
    astronomical = ExactCover([[item] for item in range(200) for _ in range(2)])
    assert len(set(itertools.islice(astronomical.solutions(), 1000))) == 1000
    assert astronomical.count() == astronomical.count(memory=0) == 2**200


def test_a_solution_of_100_000_options():
    problem = ExactCover([[item] for item in range(100_000)])
    assert (problem.solve(), problem.count()) == (tuple(range(100_000)), 1)


def test_a_million_options():
    n = 500_000
    problem = ExactCover([[i, i + 1] for i in range(n - 1)] + [[i, (i + 2) % n] for i in range(n)])
    chosen = problem.solve()
    assert len(chosen) == n // 2
    pairs = ((i, i + 1) if i < n - 1 else (i - n + 1, (i - n + 3) % n) for i in chosen)
    assert len(set(itertools.chain.from_iterable(pairs))) == n


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("solves", [30_000, pytest.param(1_000_000, marks=pytest.mark.slow)])
def test_tiny_solves_do_not_grow_the_process(solves):
    def resident_bytes():
        with open("/proc/self/statm") as file:
            return int(file.read().split()[1]) * mmap.PAGESIZE

    def solve(times):
        for _ in range(times):
            problem = ExactCover([[0, 1], [1], [0]])
            assert (problem.solve(), problem.count()) == ((0,), 2)

    if sys.platform != "linux":
        pytest.skip("reads the size of the process from /proc")
    solve(1000)
    before = resident_bytes()
    solve(solves)
    assert resident_bytes() - before < 1 << 20
