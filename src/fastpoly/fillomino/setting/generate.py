"""New puzzles: paint a random solution, then drop every clue that the chosen deductions can do without."""

from __future__ import annotations

import os
from typing import TypeAlias

from fastpoly._checks import flag, show, whole, within_limit
from fastpoly.errors import InputError
from fastpoly.fillomino.formats.spec import Grid
from fastpoly.fillomino.puzzle import Puzzle
from fastpoly.fillomino.setting.setter import Deducer, Painter
from fastpoly.search import Pace, ProgressCallback, Watch

MAX_CELLS = 1 << 14
DIFFICULTIES = ("easy", "medium", "hard")  # the index is the kernel's grade

_Clue: TypeAlias = tuple[int, int]  # an index in reading order, and a size
_Group: TypeAlias = list[_Clue]  # clues that stay or go together


def generate(
    rows: int,
    cols: int,
    *,
    seed: int | None = None,
    difficulty: str = "medium",
    symmetric: bool = True,
    timeout: float | None = None,
    workers: int = 1,
    progress: ProgressCallback | None = None,
) -> Puzzle:
    """A puzzle with exactly one solution under the standard rules.

    seed        the same integer gives the same puzzle on every platform; None gives a new one each time
    difficulty  "easy", "medium" or "hard": the weakest set of deductions that finishes the puzzle. A board
                too small or too narrow for that gets the hardest puzzle that was found.
    symmetric   whether the places of the clues look the same after a half turn
    """
    rows, cols = whole(rows, "rows", 1), whole(cols, "cols", 1)
    within_limit(rows * cols, MAX_CELLS, "cells in a generated puzzle")
    if not isinstance(difficulty, str) or difficulty not in DIFFICULTIES:
        raise InputError(f"difficulty must be 'easy', 'medium' or 'hard', not {show(difficulty)}")
    number = int.from_bytes(os.urandom(8)) if seed is None else whole(seed, "seed")
    watch = Watch(timeout, workers, progress)
    setter = _Setter(rows, cols, flag(symmetric, "symmetric"), watch)
    wanted = DIFFICULTIES.index(difficulty)
    best: list[_Clue] = []
    best_grade = -1
    for attempt in range(max(10, 20_000 // (rows * cols + 10))):
        clues = setter.draft(f"{number:x}/{attempt}".encode(), wanted)
        grade = next((grade for grade in range(wanted) if setter.is_solved(clues, grade)), wanted)
        if grade > best_grade:
            best, best_grade = clues, grade
        if grade == wanted:
            break
    watch.finish()
    sizes = dict(best)
    return Puzzle([[sizes.get(row * cols + col, 0) for col in range(cols)] for row in range(rows)])


class _Setter:
    """Drafts and grades puzzles for one board."""

    def __init__(self, rows: int, cols: int, symmetric: bool, watch: Watch) -> None:
        self._rows, self._cols, self._symmetric, self._watch = rows, cols, symmetric, watch
        self._done = 0.0  # the share of this draft's groups that have been kept or dropped

    def draft(self, seed: bytes, grade: int) -> list[_Clue]:
        """Clues that the deductions of `grade` solve, but would not with one group less."""
        self._done = 0.0
        painter = Painter(self._rows, self._cols, seed)
        self._settle(painter)
        grid = painter.grid()
        clues = list(enumerate(size for row in grid for size in row))
        if self._symmetric:
            groups = [[clue, clues[-1 - clue[0]]] for clue in clues[: (len(clues) + 1) // 2]]
        else:
            groups = [[clue] for clue in clues]
        painter.shuffle(groups)
        # The ends of a region say the most about it, so the cells inside it are dropped first.
        groups.sort(key=lambda group: -sum(_equal_neighbours(grid, index) for index, _ in group))
        deducer = Deducer(self._rows, self._cols, grade)
        self._settle(deducer)
        return _clues_of(self._needed(deducer, groups, 1.0))

    def is_solved(self, clues: list[_Clue], grade: int) -> bool:
        deducer = Deducer(self._rows, self._cols, grade)
        self._settle(deducer)
        deducer.push(clues)
        self._settle(deducer)
        return deducer.solved

    def _needed(self, deducer: Deducer, groups: list[_Group], share: float) -> list[_Group]:
        """What stays of `groups`, if each in turn is dropped unless the puzzle would then be unsolved.

        `deducer` holds every other clue that is still there. Halving lets many of these tests share their
        deductions, and keeps the recursion shallow.
        """
        if deducer.solved or len(groups) == 1:
            self._done += share
            return [] if deducer.solved else groups
        early, late = groups[: len(groups) // 2], groups[len(groups) // 2 :]
        early = self._needed_beside(late, deducer, early, share / 2)
        return early + self._needed_beside(early, deducer, late, share / 2)

    def _needed_beside(
        self, given: list[_Group], deducer: Deducer, groups: list[_Group], share: float
    ) -> list[_Group]:
        deducer.push(_clues_of(given))
        self._settle(deducer)
        needed = self._needed(deducer, groups, share)
        deducer.pop()
        return needed

    def _settle(self, kernel: Painter | Deducer) -> None:
        pace, settled = Pace(), False
        while not settled:
            self._watch.check(self._done)
            with pace as effort:
                settled = kernel.run(effort)


def _equal_neighbours(grid: Grid, index: int) -> int:
    row, col = divmod(index, len(grid[0]))
    across = grid[row][max(col - 1, 0) : col + 2]
    down = tuple(line[col] for line in grid[max(row - 1, 0) : row + 2])
    return (across + down).count(grid[row][col]) - 2


def _clues_of(groups: list[_Group]) -> list[_Clue]:
    return [clue for group in groups for clue in group]
