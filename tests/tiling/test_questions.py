"""Questions about tilings: known optima, large counts, limits, and the command line."""

from collections import Counter
from random import Random

import pytest

import fastpoly as fp
from fastpoly._core import cpu
from tests.cli.conftest import refused, run  # noqa: F401


def packing(piece, rows, cols):
    return fp.Tiling(fp.rect(rows, cols), f"{piece}:any", gaps=True)


def test_every_question_against_the_list():
    rng = Random(1)
    for _ in range(40):
        board = [cell for cell in fp.rect(3, rng.randint(2, 4)) if rng.random() < 0.9]
        names = rng.sample(["I2", "I3", "V3", "T4", "L4", "O4"], 3)
        pieces = " ".join(f"{name}:{rng.choice(['any', '0-1', '0-2', '1-3'])}" for name in names)
        tiling = fp.Tiling(board, pieces, gaps=rng.random() < 0.6)
        parts, found = tiling.placements(), list(tiling.solutions())
        tally = Counter(part for solution in found for part in solution.placements)
        assert tiling.frequencies() == {part: tally[part] for part in parts}
        assert set(tiling.sample(5, seed=1)) <= set(found)
        if not found:
            assert tiling.forced() is tiling.maximize() is None
            continue
        assert set(tiling.forced()) == {part for part in parts if tally[part] == len(found)}
        by_part, by_name = ({key: rng.randint(-4, 9) for key in keys} for keys in (parts, names))
        for objective, worth in [
            (by_part.get, by_part),
            (by_name, {part: by_name[part.piece.name] for part in parts}),
            ("cells", {part: len(part.cells) for part in parts}),
        ]:
            values = {solution: sum(map(worth.get, solution.placements)) for solution in found}
            for best, pick in (tiling.maximize(objective), max), (tiling.minimize(objective), min):
                assert best.value == best.bound == values[best.solution] == pick(values.values())


@pytest.mark.parametrize(
    ("piece", "rows", "cols", "most"),
    [("X5", 16, 16, 40), ("U5", 12, 12, 26), ("S4", 13, 13, 36), ("V5", 14, 14, 37), ("3x4", 19, 20, 31)],
)
def test_known_packings(piece, rows, cols, most):
    tiling = packing(piece, rows, cols)
    best = tiling.maximize()
    assert best[1:] == (most, most, True)
    assert len(tiling.solution(best.solution.placements).placements) == most


def test_an_optimum_starts_wherever_solve_succeeds():
    """Only blocks tile this board in reasonable time."""
    assert fp.Tiling(fp.rect(60, 64), "V5:384 L5:384").maximize()[1:] == (768, 768, True)


def test_the_fewest_squares():
    assert fp.Tiling(fp.rect(13, 13), " ".join(f"{n}x{n}:any" for n in range(1, 13))).minimize()[1:] == (
        11,
        11,
        True,
    )


def test_fewest_gaps_are_bounded_as_closely_as_most_pieces():
    bounds = []
    tiling = fp.Tiling(fp.rect(12, 12), "U5:any O1:any")
    assert tiling.minimize({"O1": 1}, progress=lambda report: bounds.append(report.bound)).value == 14
    assert {bound % 5 for bound in bounds if bound is not None} == {4}


def test_pieces_come_whole():
    """The area has room for 9.8 of them, and the nine that are worth most do fit."""
    worth = {f"{letter}5": 10 + number for number, letter in enumerate("XFWZTUVINYLP")}
    best = fp.Tiling(fp.rect(7, 7), "pentominoes:0-1", gaps=True).maximize(worth)
    assert (best.value, best.proved) == (sum(range(13, 22)), True)


def test_a_search_that_is_cut_short_gives_its_best_and_a_true_bound():
    reports = []

    def stop(report):
        reports.append(report)
        if (report.value or 0) >= 46:
            raise fp.SearchTimeout

    best = packing("F5", 16, 16).maximize(progress=stop)
    assert 46 <= best.value == len(best.solution.placements) <= 48 < best.bound
    assert not best.proved
    assert (reports[-1].value, reports[-1].bound) == (best.value, best.bound)
    for series in (
        [r.fraction for r in reports],
        [r.value or 0 for r in reports],
        [-(r.bound or 999) for r in reports],
    ):
        assert series == sorted(series)


def test_with_no_solution_yet_a_timeout_is_raised():
    with pytest.raises(fp.SearchTimeout):
        fp.Tiling(fp.rect(25, 25), "Y5:any").maximize(timeout=0)


def test_an_optimum_does_not_depend_on_the_cpu_or_the_workers(cpu_path):
    tiling = packing("T5", 9, 9)
    best = tiling.maximize(workers=2, progress=lambda report: None)
    cpu.use("baseline")
    assert tiling.maximize() == best


def test_counts_beyond_64_bits():
    """On 2 x n, an upright domino in column c leaves two strips, each with a Fibonacci number of tilings."""
    fibonacci = [1, 1]
    while len(fibonacci) < 400:
        fibonacci.append(sum(fibonacci[-2:]))
    strip = fp.Tiling(fp.rect(2, 400), "I2:any")
    upright = {
        min(part.cells)[1]: n
        for part, n in strip.frequencies().items()
        if len({c for _, c in part.cells}) == 1
    }
    assert upright == {col: fibonacci[col] * fibonacci[399 - col] for col in range(400)}
    samples = strip.sample(400, seed=1)
    for col in 0, 399:  # decided by the highest and the lowest bits of a rank, with a chance of 0.618
        assert (
            210 < sum({(0, col), (1, col)} in [p.cells for p in found.placements] for found in samples) < 285
        )


def test_a_diagram_obeys_its_memory():
    with pytest.raises(fp.LimitError, match="memory=8,388,608"):
        fp.Tiling(fp.rect(12, 12), "tetrominoes:any").sample(memory=0)


def test_forced_needs_no_count():
    board = fp.rect(30, 30) | [(30, 0), (30, 1), (30, 2), (30, 3), (31, 0), (32, 0), (33, 0), (34, 0)]
    forced = fp.Tiling(board, "tetrominoes:any").forced()
    assert [sorted(part.cells) for part in forced] == [[(31, 0), (32, 0), (33, 0), (34, 0)]]


def test_the_flags(run, refused):  # noqa: F811
    result = run("tile 7x7 X5:any --gaps --most --json")
    assert {**result.json(), "solution": None} == {"solution": None, "value": 6, "bound": 6, "proved": True}
    assert [fp.Tiling(fp.rect(7, 7), {"X5": n}, gaps=True).count() > 0 for n in (6, 7)] == [True, False]
    assert "2 options: proved to be the most" in run("cover - --most", "a b\na\nb\na b\n").err
    assert run("cover - --fewest", "a b\na\nb\na b\n").out == "a b\n"
    assert run("cover - --hint", "a b c\na\nb\na b\nc\n").out == "c\n"
    assert len(run("tile 4x4 I2:any --sample 3 --json").json()["solutions"]) == 3
    assert run("tile 6x6 I2:any --sample 2 --seed 0") == run("tile 6x6 I2:any --sample 2 --seed 0")
    assert run("tile 8x8 I2:any --seed 0").out != run("tile 8x8 I2:any --seed 1").out
    for flag in "--seed 1", "--sample 1", "--most", "--fewest", "--hint":
        assert run(f"tile 3x3 I2:any {flag}").status == 1
    refused("tile 2x2 I2:2 --most --seed 1", "--seed does not go with --most")
    refused("tile 2x2 I2:2 --hint --limit 2", "--limit does not go with --hint")
