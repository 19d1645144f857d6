"""A puzzle's grade, and its solution as steps that a person can follow.

Between steps the marks hold just what the easy deductions draw from the numbers written so far. What a harder
deduction strikes is taken back once it has given a number, so each step names the hardest one that it needs.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from fastpoly._checks import show, within_limit
from fastpoly._core.frozen import SMALL_SIZES
from fastpoly._public import public
from fastpoly.fillomino.deduction.pencil import Pencil
from fastpoly.fillomino.deduction.sentences import Event, Inference, rule_name, sentence
from fastpoly.fillomino.formats.spec import Cell, Grid, PuzzleSpec
from fastpoly.fillomino.solver.probing import flat
from fastpoly.search import SearchControl

GRADES = ("easy", "medium", "hard", "expert")
EASY, MEDIUM, HARD, HARD_NEARBY = range(4)  # the kernel's sets of deductions
MAX_SIZES = 63


@public("fastpoly.fillomino")
class Step(NamedTuple):
    """A number, and why it belongs in its cell.

    Attributes
    ----------
    cell : (row, col)
        Where it goes.
    value : int
        The number.
    rule : str
        The hardest deduction that it needs, such as "only exit"; or "search", or "mistake".
    reason : str
        A plain sentence.

    Examples
    --------
    >>> from fastpoly.fillomino import Puzzle
    >>> Puzzle([[2, 0]]).hint()[:2]
    ((0, 1), 2)
    """

    cell: Cell
    value: int
    rule: str
    reason: str


def pencil_for(spec: PuzzleSpec, sizes: Sequence[int], depth: int, control: SearchControl) -> Pencil:
    """Blank marks for the puzzle's board and rules. `sizes` are to be named, besides the small ones."""
    rows, cols = spec.size
    largest = min(spec.max_region or rows * cols, rows * cols)
    named = sorted({*sizes, *(SMALL_SIZES[:largest] if spec.hidden_regions else ())})
    within_limit(len(named), MAX_SIZES, "different numbers, with 1 to 9, for the deductions")
    walls = [(row * cols + col, below - row) for (row, col), (below, _) in spec.walls]
    clued = None if spec.hidden_regions else [cell for cell, clue in enumerate(flat(spec.clues)) if clue]
    return Pencil(rows, cols, named, largest, walls, clued, depth, control.poll)


def _write(pencil: Pencil, numbers: Sequence[int]) -> None:
    for cell in reversed(range(len(numbers))):  # the kernel looks at the latest first
        if numbers[cell]:
            pencil.write(cell, numbers[cell])


def grade(spec: PuzzleSpec, solution: Sequence[int], control: SearchControl, hardest: int = HARD) -> str:
    """The puzzle is "expert" if no set of deductions up to `hardest` finishes it."""
    pencil = pencil_for(spec, solution, 0, control)
    _write(pencil, flat(spec.clues))
    for level in range(hardest + 1):
        pencil.settle(level)
        if not pencil.blanks:
            return GRADES[level]
    return GRADES[-1]


def steps(spec: PuzzleSpec, solution: Sequence[int], filled: Grid, control: SearchControl) -> Iterator[Step]:
    """The mistakes in `filled` if it has any, and otherwise a step for each of its blanks."""
    numbers, cols = flat(filled), spec.size[1]
    wrong = [cell for cell, number in enumerate(numbers) if number not in (0, solution[cell])]
    for cell in wrong:
        reason = (
            f"The {show(numbers[cell])} at {divmod(cell, cols)} is a mistake: it should be {solution[cell]}."
        )
        yield Step(divmod(cell, cols), solution[cell], "mistake", reason)
    if not wrong:
        yield from _Walk(spec, solution, numbers, control).steps()


class _Walk:
    """One way through a puzzle, from correct `numbers` that it goes on to fill in."""

    def __init__(
        self, spec: PuzzleSpec, solution: Sequence[int], numbers: list[int], control: SearchControl
    ) -> None:
        self._solution, self._numbers, self._cols, self._control = solution, numbers, spec.size[1], control
        self._pencil = pencil_for(spec, solution, 1, control)
        self._pencil.keep_events()
        _write(self._pencil, numbers)

    def steps(self) -> Iterator[Step]:
        pencil, blanks = self._pencil, self._numbers.count(0)
        while True:
            pencil.settle(EASY)
            for event in pencil.take_numbered():
                yield self._deduced([], Event(*event))
            if not pencil.blanks:
                break
            self._control.check(1 - pencil.blanks / blanks)
            step = self._harder_step() or self._searched(pencil.narrowest_blank())
            yield step
            pencil.write(step.cell[0] * self._cols + step.cell[1], step.value)
        for cell, number in enumerate(self._numbers):
            if not number:
                yield self._step(
                    cell, "only number", f"The rules allow no number but {self._solution[cell]}."
                )

    def _step(self, cell: int, rule: str, reason: str) -> Step:
        self._numbers[cell] = self._solution[cell]
        return Step(divmod(cell, self._cols), self._solution[cell], rule, reason)

    def _deduced(self, premises: Sequence[Event], found: Event) -> Step:
        assert found.size == self._solution[found.cell]
        reason = sentence(premises, found, self._numbers, self._cols)
        return self._step(found.cell, rule_name((premises[0] if premises else found).rule), reason)

    def _searched(self, cell: int) -> Step:
        place, size = divmod(cell, self._cols), self._solution[cell]
        return self._step(
            cell, "search", f"The deductions run out here, and it needs search to find {size} at {place}."
        )

    def _harder_step(self) -> Step | None:
        """A number that the easy deductions do not give, with the few strikes that lead to it."""
        for level in MEDIUM, HARD:
            found, strikes = self._first_number([], level)
            if found is not None:
                break
        premises: list[Event] = []
        while found is not None and level > EASY and (level, found.rule) != (MEDIUM, Inference.BOTTLENECK):
            level -= 1
            premises += self._needed(premises, sorted(strikes, key=self._distance_from(found)), level)
            found, strikes = self._first_number(premises, level)
        return None if found is None else self._deduced(premises, found)

    def _distance_from(self, found: Event) -> Callable[[Event], int]:
        row, col = divmod(found.cell, self._cols)
        return lambda event: abs(event.cell // self._cols - row) + abs(event.cell % self._cols - col)

    def _first_number(self, assumed: Sequence[Event], level: int) -> tuple[Event | None, list[Event]]:
        """The first number that follows once `assumed` are struck, and what `level` itself struck on the way."""
        pencil = self._pencil
        pencil.push()
        for event in assumed:
            pencil.strike(event.cell, event.size)
        pencil.settle(level)
        found, strikes = pencil.take_numbered(), pencil.struck()
        pencil.pop()
        return Event(*found[0]) if found else None, [Event(*strike) for strike in strikes]

    def _needed(self, assumed: list[Event], strikes: list[Event], level: int) -> list[Event]:
        """Those of `strikes` without which `level` gives no number. The earlier ones are preferred."""
        needed: list[Event] = []

        def suffice(count: int) -> bool:
            return self._first_number(assumed + needed + strikes[:count], level)[0] is not None

        count = len(strikes)
        while count := bisect_left(range(count), True, key=suffice):
            count -= 1
            needed.insert(0, strikes[count])
        return needed
