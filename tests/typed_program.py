"""A user's program with types. `make lint` has mypy check it, and the tests run it."""

from collections.abc import Iterator
from typing import assert_type

import numpy as np
from numpy.typing import NDArray

import fastpoly as fp
from fastpoly import fillomino


def report(progress: fp.Progress) -> None:
    assert_type(progress.fraction, float)
    assert_type(progress.bound, int | None)


def tilings() -> int:
    tiling = fp.Tiling(fp.rect(3, 4) - [(0, 0)], {fp.Shape("V3"): fp.ANY, "I2": (0, 4)})
    assert_type(tiling.solutions(2), Iterator[fp.Solution])
    assert_type(tiling.sample(2, seed=1), list[fp.Solution])
    assert_type(tiling.frequencies(), dict[fp.Placement, int])
    assert_type(tiling.why_not(), str | None)
    solution = assert_type(tiling.solve(seed=1, progress=report), fp.Solution | None)
    assert solution is not None
    first = assert_type(solution.placements[0], fp.Placement)
    assert_type(first.piece, fp.Shape)
    assert_type(first.cells, frozenset[tuple[int, ...]])
    best = tiling.restrict(require=[first]).maximize("pieces")
    assert best is not None
    assert_type(best.solution, fp.Solution)
    assert_type(fp.smallest_rectangle("L4:2"), tuple[int, int] | None)
    return assert_type(tiling.count(timeout=60), int)


def covers() -> bool:
    cover = fp.ExactCover({"p": ["a", fp.Colored("x", 1)], "q": ["b"]}, secondary=["x"])
    return assert_type(cover.is_unique(), bool)


def puzzles() -> int:
    puzzle = assert_type(fillomino.Puzzle.parse("1.\n.."), fillomino.Puzzle)
    assert_type(puzzle.hint(), fillomino.Step | None)
    solution = assert_type(puzzle.solve(), fillomino.Solution | None)
    assert solution is not None
    return solution.grid[1][1]


def grids() -> int:
    assert_type(fp.flood([[1, 1], [0, 1]], (0, 0)), NDArray[np.bool_])
    labels, count = fp.label([[1, 1], [0, 1]])
    assert_type(labels, NDArray[np.int32])
    return assert_type(count, int)


def mistakes() -> None:
    """Never run. mypy fails on an ignore that it does not need, so each of these must be caught."""
    fp.Tiling(fp.rect(2, 2), 4)  # type: ignore[arg-type]
    fp.Tiling(2.5, "O4")  # type: ignore[arg-type]
    fp.rect(2, 2).no_such_name  # type: ignore[attr-defined]  # noqa: B018
    fp.ExactCover([[1]]).count(timeout="long")  # type: ignore[arg-type]
    fp.rectangles(None)  # type: ignore[arg-type]
