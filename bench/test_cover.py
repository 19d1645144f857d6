"""Exact cover beside xcover and miniexact. Every time includes building the solver's model."""

from functools import cache
from itertools import product
from random import Random

import pytest

from bench import problems
from bench.problems import PENTOMINOES, block, shuffled, tiling_cover
from bench.solvers import Fastpoly, Miniexact, Xcover

COUNTS = {
    "13 queens": (lambda: problems.queens(13), 73712),
    "Langford 12": (lambda: problems.langford(12), 216288),
    "pentominoes 6x10": (lambda: tiling_cover(block(1, 6, 10), PENTOMINOES), 9356),
    "pentominoes 8x8 with hole": (lambda: tiling_cover(problems.CHESSBOARD_WITH_HOLE, PENTOMINOES), 520),
    "Soma": (lambda: tiling_cover(block(3, 3, 3), problems.SOMA), 11520),
    "5x5 word square": (lambda: problems.word_square(600), None),
    "tetrominoes twice on 5x8": (
        lambda: tiling_cover(block(1, 5, 8), problems.TETROMINOES)._replace(copies=2),
        3106,
    ),
}
FIRSTS = {
    "35 hexominoes": (lambda: tiling_cover(problems.SQUARE_WITH_HOLE, problems.hexominoes()), {"faster": 1}),
    "dominoes 224x224": (lambda: problems.dominoes(224), {"max_y": 1}),
    "dominoes 224x224, shuffled": (lambda: shuffled(problems.dominoes(224)), {"max_y": 1}),
    "100,000 one-item options": (lambda: problems.singletons(100_000), {"max_y": 1}),
}


@pytest.fixture(params=[Fastpoly(), Miniexact(), Xcover()], ids=lambda solver: solver.name)
def solver(request):
    """A solver that has run once, so that xcover's compilation is not timed."""
    pytest.importorskip(request.param.name)
    assert request.param.count(problems.queens(6)) == 4
    return request.param


@cache
def word_squares():
    return problems.count_word_squares(problems.word_square(600))


def timing(solver):
    return {"by": solver.name, "rounds": 3 if solver.name == "fastpoly" else 1}


@pytest.mark.parametrize("order", ["given", "shuffled"])
@pytest.mark.parametrize("case", COUNTS)
def test_count(measure, solver, case, order):
    make, expected = COUNTS[case]
    cover = make() if order == "given" else shuffled(make())
    if cover.copies > 1 and solver.name == "xcover":
        pytest.skip("xcover has no bounds on items")
    name, mean = (
        f"cover count: {case}" + ", shuffled" * (order != "given"),
        (f"cover counts, {order} order", 8),
    )
    found = measure(name, lambda: solver.count(cover), faster=3, mean=mean, **timing(solver))
    assert found == (word_squares() if expected is None else expected)


def test_iterate(measure, solver):
    cover = problems.queens(12)
    found = measure(
        "cover list: 12 queens", lambda: sum(map(len, solver.solutions(cover))), faster=2, **timing(solver)
    )
    assert found == 12 * 14200


@cache
def hard_sudokus(number=100):
    """Seeded puzzles from which no given can be removed: of five times as many, those with the fewest givens."""
    rng, fastpoly, puzzles = Random(1), Fastpoly(), []
    for _ in range(5 * number):
        empty = shuffled(problems.sudoku({}), rng.random())
        chosen = (sorted(empty.options[index]) for index in next(fastpoly.solutions(empty)))
        givens = {(int(place[1]), int(place[2])): int(row[2]) for _, _, place, row in chosen}
        for cell in rng.sample(list(product(range(9), repeat=2)), 81):
            digit = givens.pop(cell)
            if not fastpoly.build(problems.sudoku(givens)).is_unique():
                givens[cell] = digit
        puzzles.append(givens)
    return [problems.sudoku(givens) for givens in sorted(puzzles, key=len)[:number]]


def test_sudokus(measure, solver):
    covers = hard_sudokus(20) * 10
    sizes = measure(
        "cover solve: 200 hard sudokus",
        lambda: [len(next(solver.solutions(cover))) for cover in covers],
        by=solver.name,
        faster=2,
    )
    assert set(sizes) == {81}


@pytest.mark.parametrize("case", FIRSTS)
def test_first_solution(measure, solver, case):
    make, targets = FIRSTS[case]
    if solver.name != "fastpoly" and (
        case.endswith("shuffled") or (solver.name, case) == ("xcover", "35 hexominoes")
    ):
        pytest.skip("the peer has no bound on its time here, and cannot be interrupted")
    cover = make()
    chosen = measure(
        f"cover first: {case}", lambda: next(solver.solutions(cover)), **targets, **timing(solver)
    )
    if solver.name == "fastpoly":
        assert sorted(map(str, (item for i in chosen for item in cover.options[i]))) == sorted(
            map(str, cover.primary)
        )
    assert len(chosen) > 0
