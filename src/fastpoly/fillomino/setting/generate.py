"""New Fillomino puzzles."""

from __future__ import annotations

import os
from collections.abc import Iterable

from fastpoly._checks import whole
from fastpoly._public import documented
from fastpoly.errors import InputError
from fastpoly.fillomino.deduction.steps import GRADES
from fastpoly.fillomino.puzzle import Puzzle, Rows
from fastpoly.fillomino.setting.generator import Generator
from fastpoly.fillomino.setting.request import Request, request_of
from fastpoly.search import ProgressCallback, SearchControl


@documented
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
    """Make a puzzle with exactly one solution under the standard rules.

    Parameters
    ----------
    rows, cols : int
        The size of the board.
    seed : int, optional
        Within a release, the same seed gives the same puzzle on every platform. By default each call differs.
    difficulty : {"easy", "medium", "hard"}, optional
        The puzzle's grade. By default medium, or easy where no medium puzzle is found.
    symmetric : bool or {"half-turn", "mirror", "quarter-turn"}, optional
        How the places of the clues repeat; True is a half turn. That is the default, unless there is a pattern.
    sizes : iterable of int, optional
        The sizes that regions may have; by default 1 to 9.
    pattern : rows of marks, str or Board, optional
        Just the cells that get clues: marks that are true there, or a picture of them in "#" and ".".
    hidden_regions : bool, default True
        False puts a clue in every region.

    Returns
    -------
    Puzzle
        Its solution is unique without knowledge of `sizes` or `hidden_regions`.

    Raises
    ------
    InputError
        If no such puzzle exists, or none is found within a fixed amount of work.
    LimitError
        If the board has more than 16,384 cells.

    Examples
    --------
    >>> from fastpoly import fillomino
    >>> puzzle = fillomino.generate(5, 5, seed=1, difficulty="easy")
    >>> puzzle.grade(), puzzle.count()
    ('easy', 1)
    """
    wanted = "medium" if difficulty is None else difficulty
    request = request_of(rows, cols, wanted, symmetric, sizes, pattern, hidden_regions)
    number = int.from_bytes(os.urandom(8)) if seed is None else whole(seed, "seed")
    control = SearchControl(timeout, workers, progress)
    found = Generator(request, number, control).best_puzzle()
    if found is None or (difficulty is not None and found[1] != difficulty):
        raise InputError(_failure_message(request, found is not None))
    control.finish()
    return Puzzle(*found[0])


def _failure_message(request: Request, found_easier: bool) -> str:
    wish = f"{GRADES[request.level]} {request.rows}x{request.cols} puzzle"
    if found_easier:
        return f"found no {wish}, only easier ones: ask for a lower difficulty, a larger board or fewer clues"
    advice = "more sizes" if request.pattern is None else "a pattern with more clues, more evenly spread"
    return f"found no {wish} with one solution: try {advice}"
