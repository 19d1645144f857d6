"""New puzzles: paint a random solution, then search over it and its clues for a puzzle that needs few."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable

from fastpoly._checks import show, whole
from fastpoly._log import debug
from fastpoly.errors import InputError
from fastpoly.fillomino.deduction.steps import EASY, GRADES, HARD, HARD_NEARBY, MEDIUM, grade, pencil_for
from fastpoly.fillomino.formats.spec import Spec, in_rows
from fastpoly.fillomino.puzzle import Puzzle, Rows
from fastpoly.fillomino.setting import tuning
from fastpoly.fillomino.setting.painter import Painter
from fastpoly.fillomino.setting.request import Request, request_of
from fastpoly.fillomino.setting.setter import Setter
from fastpoly.fillomino.solver.probing import flat
from fastpoly.search import Pace, ProgressCallback, Watch


def generate(
    rows: int,
    cols: int,
    *,
    seed: int | None = None,
    difficulty: str | None = None,
    symmetric: bool | str | None = None,
    sizes: Iterable[int] | None = None,
    pattern: Rows | str | None = None,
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
    watch = Watch(timeout, workers, progress)
    found = _Studio(request, number, watch).best_puzzle()
    if found is None or (difficulty is not None and found[1] != difficulty):
        raise InputError(_apology(request, found is not None))
    watch.finish()
    return Puzzle(*found[0])


def _apology(request: Request, found_easier: bool) -> str:
    wish = f"{GRADES[request.level]} {request.rows}x{request.cols} puzzle"
    if found_easier:
        return f"found no {wish}, only easier ones: ask for a lower difficulty, a larger board or fewer clues"
    advice = "more sizes" if request.pattern is None else "a pattern with more clues, more evenly spread"
    return f"found no {wish} with one solution: try {advice}"


class _Studio:
    """Makes drafts for one request, until one of them meets it."""

    def __init__(self, request: Request, seed: int, watch: Watch) -> None:
        self._request, self._seed, self._watch = request, seed, watch
        self._cells = request.rows * request.cols
        self._odds = [*tuning.SIZE_ODDS, *[tuning.LARGER_SIZE_ODDS] * len(request.sizes)]
        self._work_left = self._cells * min(tuning.WORK_PER_CELL, tuning.WORK_PER_SQUARED_CELL * self._cells)
        self._best: tuple[Spec, str] | None = None

    def best_puzzle(self) -> tuple[Spec, str] | None:
        """A puzzle and its grade: the one asked for, or else the hardest below it that was found."""
        request = self._request
        for attempt in range(max(tuning.LEAST_DRAFTS, tuning.DRAFT_CELLS // (self._cells + 10))):
            self._watch.check()
            if (setter := self._first_draft(attempt)) is not None:
                if (self._thin if request.pattern is None else self._fit)(setter, attempt):
                    debug(
                        "Fillomino generator: draft %d meets the request, after %d steps",
                        attempt,
                        setter.work,
                    )
                    break
                self._work_left -= setter.work
            if self._work_left < 0:
                break
        return self._best

    def _first_draft(self, attempt: int) -> Setter | None:
        """A random solution, with the pattern's cells as its clues or else all."""
        request = self._request
        digest = hashlib.sha256(f"{self._seed:x}/{request.level}/{attempt}".encode()).digest()
        painter = Painter(request.rows, request.cols, request.sizes, self._odds, int.from_bytes(digest[:8]))
        pace, painted = Pace(), False
        while not painted and painter.conflicts <= tuning.PAINTING_CONFLICTS:
            self._watch.check()
            with pace as effort:
                painted = painter.run(effort)
        if painter.conflicts > tuning.PAINTING_CONFLICTS:
            return None
        if painter.impossible:
            sizes = show(list(request.sizes))
            raise InputError(f"no {request.rows}x{request.cols} grid has only regions of the sizes {sizes}")
        blank = Spec(((0,) * request.cols,) * request.rows)
        return Setter(
            pencil_for(blank, request.sizes, len(request.groups).bit_length() + 2, self._watch),
            flat(painter.grid()),
            request.groups,
            range(self._cells) if request.pattern is None else request.pattern,
            request.sizes,
            self._odds,
            int.from_bytes(digest[8:16]),
        )

    def _thin(self, setter: Setter, attempt: int) -> bool:
        """Search for few clues. Later drafts search less, since that favours the easy deductions."""
        level, how = self._request.level, tuning.Tuning()
        if not self._request.hidden_regions:
            how = how._replace(hidden_share=0)
        share = min(1, tuning.FULL_EFFORT_CELLS / self._cells)
        effort = share * share / (1 + attempt * attempt / 4)
        easy_passes = max(round(effort * tuning.EASY_PASSES[level]), tuning.LEAST_EASY_PASSES - attempt // 2)
        passes = [EASY] * easy_passes + [MEDIUM] * round(effort * tuning.MEDIUM_PASSES[level])
        setter.drop(EASY, how)
        for done, deductions in enumerate(passes):
            self._watch.check(done / (len(passes) + 1))
            setter.improve(deductions, how)
        setter.drop(min(level, MEDIUM), how)
        # A short search with the strongest deductions lets the puzzle come to need them, in several places.
        for extra in range(tuning.LAST_PASSES if attempt < tuning.LEAST_DRAFTS else 1):
            if extra or (level == HARD and effort > tuning.LEAST_EFFORT_FOR_TRIALS):
                setter.improve(HARD_NEARBY if level == HARD else level, how._replace(changes=2))
            if level == HARD:
                setter.drop(HARD if self._cells <= tuning.THOROUGH_CELLS else HARD_NEARBY, how)
            elif extra:
                setter.drop(level, how)
            if self._judge(setter) == GRADES[level]:
                return True
        return False

    def _fit(self, setter: Setter, attempt: int) -> bool:
        """Search for numbers that suit the pattern, with stronger deductions once weaker ones are too good."""
        level = self._request.level
        how = tuning.FOR_PATTERNS._replace(slack=tuning.PATTERN_SLACKS[attempt % len(tuning.PATTERN_SLACKS)])
        if not self._request.hidden_regions:
            how = how._replace(hidden_share=0, hidden_weight=tuning.FORBIDDEN_HIDDEN_WEIGHT)
        deductions = min(level, MEDIUM)
        for _ in range(tuning.PATTERN_PATIENCE):
            setter.fit(deductions, how)
            self._watch.check()
            found = self._judge(setter)
            if found == GRADES[level] or setter.work > self._work_left:
                return found == GRADES[level]
            if found in GRADES[:level]:  # it is too easy: look at the draft more often, and let it stray
                deductions, how = HARD_NEARBY if level == HARD else level, how._replace(changes=2)
        return False

    def _judge(self, setter: Setter) -> str | None:
        """The grade of the draft, which becomes the best so far if it is; None if it breaks the request."""
        spec, level = Spec(in_rows(setter.clues(), self._request.cols)), self._request.level
        if setter.hidden and not self._request.hidden_regions:
            return None
        found = grade(spec, setter.numbers(), self._watch, level)
        if found not in GRADES[: level + 1]:
            return None
        if self._best is None or GRADES.index(found) > GRADES.index(self._best[1]):
            self._best = spec, found
        return found
