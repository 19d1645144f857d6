"""The generator's plan: sample a random solution, then search over it and its clues for a puzzle that needs few."""

from __future__ import annotations

import hashlib
from collections.abc import Container, Sequence

from fastpoly._checks import show
from fastpoly._log import debug
from fastpoly.errors import InputError
from fastpoly.fillomino.deduction.steps import EASY, GRADES, HARD, HARD_NEARBY, MEDIUM, grade, pencil_for
from fastpoly.fillomino.formats.spec import PuzzleSpec, in_rows
from fastpoly.fillomino.setting import tuning
from fastpoly.fillomino.setting.local_search import ClueSearch
from fastpoly.fillomino.setting.random_grid import RandomGrid
from fastpoly.fillomino.setting.request import DIFFICULTIES, Request
from fastpoly.fillomino.solver.probing import flat
from fastpoly.search import Pace, SearchControl


class Generator:
    """Makes drafts for one request, until one of them meets it."""

    def __init__(self, request: Request, seed: int, control: SearchControl) -> None:
        self._request, self._control = request, control
        self._stream = f"{seed:x}/{request.level}".encode()
        self._cells = request.rows * request.cols
        self._odds = [*tuning.SIZE_ODDS, *[tuning.LARGER_SIZE_ODDS] * len(request.sizes)]
        self._work_left = self._cells * min(tuning.WORK_PER_CELL, tuning.WORK_PER_SQUARED_CELL * self._cells)
        self._best: tuple[PuzzleSpec, str] | None = None

    def best_puzzle(self) -> tuple[PuzzleSpec, str] | None:
        """A puzzle and its grade: the one asked for, or else the hardest below it that was found."""
        pattern = self._request.pattern
        for attempt in range(max(tuning.LEAST_DRAFTS, tuning.DRAFT_CELLS // (self._cells + 10))):
            if (numbers := self._random_solution()) is not None:
                search = self._search_from(numbers, range(self._cells) if pattern is None else pattern)
                if (self._minimise_clues if pattern is None else self._fit)(search, attempt):
                    debug("Fillomino generator: draft %d meets the request", attempt + 1)
                    break
                self._work_left -= search.work
            if self._work_left < 0:
                break
        return self._best

    def _next_seed(self) -> int:
        self._stream = hashlib.sha256(self._stream).digest()
        return int.from_bytes(self._stream[:8])

    def _random_solution(self) -> list[int] | None:
        """A random solution in reading order, unless this try at one gets stuck."""
        request = self._request
        sampler = RandomGrid(request.rows, request.cols, request.sizes, self._odds, self._next_seed())
        pace, filled = Pace(), False
        while not filled and sampler.conflicts <= tuning.RESTART_CONFLICTS:
            self._control.check()
            with pace as effort:
                filled = sampler.run(effort)
        if sampler.conflicts > tuning.RESTART_CONFLICTS:
            self._work_left -= tuning.RESTART_WORK
            return None
        if sampler.impossible:
            sizes = show(list(request.sizes))
            raise InputError(f"no {request.rows}x{request.cols} grid has only regions of the sizes {sizes}")
        return flat(sampler.grid())

    def _search_from(self, numbers: Sequence[int], given: Container[int]) -> ClueSearch:
        request = self._request
        blank = PuzzleSpec(((0,) * request.cols,) * request.rows)
        pencil = pencil_for(blank, request.sizes, len(request.groups).bit_length() + 2, self._control)
        return ClueSearch(
            pencil, numbers, request.groups, given, request.sizes, self._odds, self._next_seed()
        )

    def _tuned(self, how: tuning.Tuning) -> tuning.Tuning:
        if len(self._request.groups[0]) > 2:  # as many cells in a window as with pairs
            how = how._replace(window=(how.window + 1) // 2)
        if self._request.hidden_regions:
            return how
        return how._replace(hidden_share=0, hidden_weight=tuning.FORBIDDEN_HIDDEN_WEIGHT)

    def _minimise_clues(self, search: ClueSearch, attempt: int) -> bool:
        """Search for few clues. Later drafts search less, since that favours the easy deductions."""
        level, how = self._request.level, self._tuned(tuning.Tuning())
        search.drop(EASY, how)
        for done in range(tuning.EASY_PASSES - attempt // 2):
            self._control.check(done / (tuning.EASY_PASSES + 2))
            search.improve(EASY, how)
        search.drop(min(level, MEDIUM), how)
        if self._cells <= tuning.FORCED_REMOVAL_CELLS and attempt < tuning.FORCED_REMOVAL_DRAFTS:
            search = self._remove_by_force(search)
        # A short search with the strongest deductions lets the puzzle come to need them, in several places.
        quick = HARD_NEARBY if level == HARD else level
        for done in range(tuning.LAST_PASSES if attempt < tuning.LEAST_DRAFTS else 1):
            if done or (level > EASY and self._cells <= tuning.BONUS_PASS_CELLS):
                bonus = how.difficulty_bonus * (1 + done)
                search.improve(quick, how._replace(changes=tuning.LAST_CHANGES, difficulty_bonus=bonus))
            search.drop(level if self._cells <= tuning.THOROUGH_CELLS else quick, how)
            if self._record(search) == GRADES[level]:
                return True
        return False

    def _remove_by_force(self, search: ClueSearch) -> ClueSearch:
        """Drop clues by force, for as long as the solution can be fitted to those that are left."""
        level, how = self._request.level, self._tuned(tuning.FOR_FORCED_REMOVAL)
        deductions, until = min(level, MEDIUM), search.work + self._cells * tuning.FORCED_REMOVAL_WORK[level]
        while True:
            numbers, given = search.numbers(), {cell for cell, clue in enumerate(search.clues()) if clue}
            if len(given) <= tuning.FORCED_REMOVAL_SHARE[level] * self._cells:
                return search
            search.drop_cheapest(deductions, how)
            while self._grade(search, deductions) is None:
                if search.work > until:
                    return self._search_from(numbers, given)
                search.fit(EASY, how)

    def _fit(self, search: ClueSearch, attempt: int) -> bool:
        """Search for numbers that suit the pattern, with stronger deductions once weaker ones are too good."""
        level = self._request.level
        how = tuning.FOR_PATTERNS._replace(
            temperature=tuning.PATTERN_TEMPERATURES[attempt % len(tuning.PATTERN_TEMPERATURES)]
        )
        how, deductions = self._tuned(how), min(level, MEDIUM)
        for _ in range(tuning.PATTERN_PASSES):
            search.fit(deductions, how)
            self._control.check()
            found = self._record(search)
            if found == GRADES[level] or search.work > self._work_left:
                return found == GRADES[level]
            if found in GRADES[:level]:  # it is too easy: look at the draft more often, and let it stray
                deductions, how = HARD_NEARBY if level == HARD else level, how._replace(changes=2)
        return False

    def _spec(self, search: ClueSearch) -> PuzzleSpec:
        return PuzzleSpec(in_rows(search.clues(), self._request.cols))

    def _grade(self, search: ClueSearch, hardest: int) -> str | None:
        """None if the draft is harder than `hardest`, or has a hidden region where there may be none."""
        if search.hidden and not self._request.hidden_regions:
            return None
        found = grade(self._spec(search), search.numbers(), self._control, hardest)
        return found if found in DIFFICULTIES else None

    def _record(self, search: ClueSearch) -> str | None:
        """The grade of the draft, which is kept if it is the best so far; None if it breaks the request."""
        found = self._grade(search, self._request.level)
        if found and (self._best is None or GRADES.index(found) > GRADES.index(self._best[1])):
            self._best = self._spec(search), found
        return found
