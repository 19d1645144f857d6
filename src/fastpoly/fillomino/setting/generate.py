"""New Fillomino puzzles."""

from __future__ import annotations

import os
from collections.abc import Iterable

from fastpoly._checks import whole
from fastpoly.errors import InputError
from fastpoly.fillomino.deduction.steps import GRADES
from fastpoly.fillomino.puzzle import Puzzle, Rows
from fastpoly.fillomino.setting.request import Request, request_of
from fastpoly.fillomino.setting.studio import Studio
from fastpoly.search import ProgressCallback, SearchControl


def generate(
    rows: int,
    cols: int,
    *,
    seed: int | None = None,
    difficulty: str | None = None,
    symmetric: bool | str | None = None,
    sizes: Iterable[int] | None = None,
    pattern: Rows | Iterable[str] | None = None,
    hidden_regions: bool = True,
    timeout: float | None = None,
    workers: int = 1,
    progress: ProgressCallback | None = None,
) -> Puzzle:
    """A puzzle with exactly one solution under the standard rules.

    seed            the same integer gives the same puzzle on every platform; None gives a new one each time
    difficulty      its grade: "easy", "medium" or "hard". None is medium, or easy where there is no medium one.
    symmetric       how the places of the clues repeat: True (a half turn), False, "mirror" or "quarter-turn".
                    None is a half turn, unless there is a pattern.
    sizes           those that regions may have; None is 1 to 9
    pattern         rows of marks that are true just where the clues go, or a picture of them in "#" and "."
    hidden_regions  False puts a clue in every region

    If no such puzzle is found within a fixed amount of work, that is an InputError.
    """
    wanted = "medium" if difficulty is None else difficulty
    request = request_of(rows, cols, wanted, symmetric, sizes, pattern, hidden_regions)
    number = int.from_bytes(os.urandom(8)) if seed is None else whole(seed, "seed")
    control = SearchControl(timeout, workers, progress)
    found = Studio(request, number, control).best_puzzle()
    if found is None or (difficulty is not None and found[1] != difficulty):
        raise InputError(_apology(request, found is not None))
    control.finish()
    return Puzzle(*found[0])


def _apology(request: Request, found_easier: bool) -> str:
    wish = f"{GRADES[request.level]} {request.rows}x{request.cols} puzzle"
    if found_easier:
        return f"found no {wish}, only easier ones: ask for a lower difficulty, a larger board or fewer clues"
    advice = "more sizes" if request.pattern is None else "a pattern with more clues, more evenly spread"
    return f"found no {wish} with one solution: try {advice}"
