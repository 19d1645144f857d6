"""A Fillomino puzzle: its clues and its rules."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

from fastpoly import search
from fastpoly._checks import flag, show, whole
from fastpoly._public import public
from fastpoly.fillomino import formats
from fastpoly.fillomino._blank import fingerprint
from fastpoly.fillomino.arguments import checked_entries, checked_grid, checked_walls
from fastpoly.fillomino.checking import Verdict, check
from fastpoly.fillomino.deduction.steps import Step, grade, steps
from fastpoly.fillomino.formats.spec import Grid, PuzzleSpec, Wall
from fastpoly.fillomino.setting.reduce import reduced
from fastpoly.fillomino.solution import Solution
from fastpoly.fillomino.solver.clash import clash
from fastpoly.fillomino.solver.model import model_of
from fastpoly.fillomino.solver.parts import cut_of
from fastpoly.fillomino.solver.probing import forced, only_solution
from fastpoly.render import BLANK, Drawable, Drawing
from fastpoly.search import Problem, ProgressCallback, SearchControl

if TYPE_CHECKING:
    from concurrent.futures import Executor

Rows: TypeAlias = Iterable[Iterable[int | None]]


@public("fastpoly.fillomino")
class Puzzle(Problem[Solution], Drawable):
    """Clues on a grid, to be completed so that every region of equal numbers has that many cells.

    clues           rows of numbers, or a 2-D array; 0 or None is a blank
    max_region      the most cells that a region may have; None is no limit
    hidden_regions  False if every region must hold a clue
    walls           pairs of neighbouring cells whose numbers must differ

    >>> Puzzle([[1, 0], [0, 0]]).solve().grid
    ((1, 3), (3, 3))
    """

    __slots__ = ("_spec",)

    def __init__(
        self,
        clues: Rows,
        max_region: int | None = None,
        hidden_regions: bool = True,
        walls: Iterable[Iterable[Iterable[int]]] = (),
    ) -> None:
        grid = checked_grid(clues, "clues", "clue")
        self._spec = PuzzleSpec(
            grid,
            None if max_region is None else whole(max_region, "max_region", 1),
            flag(hidden_regions, "hidden_regions"),
            checked_walls(walls, len(grid), len(grid[0])),
        )

    @classmethod
    def parse(cls, text: str | bytes, format: str | None = None) -> Puzzle:
        """Read a link or a text. `format` is "url", "pzprv3", "tatham", "janko" or "plain"; None detects it."""
        return cls(*formats.read(text, format))

    @property
    def clues(self) -> Grid:
        """The rows of clues, with 0 for a blank."""
        return self._spec.clues

    @property
    def max_region(self) -> int | None:
        """The most cells that a region may have, or None."""
        return self._spec.max_region

    @property
    def hidden_regions(self) -> bool:
        """Whether a region may be without a clue."""
        return self._spec.hidden_regions

    @property
    def walls(self) -> tuple[Wall, ...]:
        """The given walls in ascending order, each with its upper or left cell first."""
        return self._spec.walls

    def count(
        self,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
        executor: Executor | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        memory: int | None = None,
    ) -> int:
        """The number of solutions. Independent parts of the board are counted apart, each solution by solution.

        There is no memo, so `memory` changes nothing.
        """
        control = SearchControl(timeout, workers, progress)
        cut = cut_of(self._spec, search.saved_cut(checkpoint), checkpoint is not None, control)
        counts = search.count(
            list(cut.parts),
            control,
            problem=self._fingerprint,
            executor=executor,
            checkpoint=checkpoint,
            memory=memory,
            cut=cut.name,
        )
        return cut.total(counts)

    def check(
        self,
        filled: Rows | Solution | None = None,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> Verdict:
        """Whether a full or partly filled grid obeys the rules and can be finished. None checks the clues.

        >>> Puzzle([[1, 0], [0, 0]]).check([[1, 3], [0, 0]]).state
        'unfinished'
        """
        with _watching(timeout, workers, progress) as control:
            return check(self._spec, checked_entries(filled, self._spec), control)

    def grade(
        self, *, timeout: float | None = None, workers: int = 1, progress: ProgressCallback | None = None
    ) -> str:
        """The weakest deductions that finish it: "easy", "medium" or "hard"; or "expert" if it needs search.

        This, `steps`, `hint` and `reduced` raise InputError unless the puzzle has exactly one solution.
        """
        with _watching(timeout, workers, progress) as control:
            return grade(self._spec, only_solution(self._spec, control), control)

    def steps(
        self, *, timeout: float | None = None, workers: int = 1, progress: ProgressCallback | None = None
    ) -> list[Step]:
        """A Step for each blank, in an order that a person can follow. Each uses the easiest deductions that work."""
        with _watching(timeout, workers, progress) as control:
            return list(steps(self._spec, only_solution(self._spec, control), self.clues, control))

    def hint(
        self,
        filled: Rows | Solution | None = None,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> Step | None:
        """The next Step from a partly filled grid, or None if it is solved. A wrong entry comes first.

        >>> Puzzle([[1, 0], [0, 0]]).hint([[1, 2], [0, 0]]).rule
        'mistake'
        """
        with _watching(timeout, workers, progress) as control:
            entries = checked_entries(filled, self._spec)
            return next(steps(self._spec, only_solution(self._spec, control), entries, control), None)

    def forced(
        self, *, timeout: float | None = None, workers: int = 1, progress: ProgressCallback | None = None
    ) -> Grid | None:
        """The rows of numbers, with 0 where solutions differ; None if there is no solution.

        >>> Puzzle([[3, 0, 3], [0, 0, 0]]).forced()
        ((3, 3, 3), (0, 2, 0))
        """
        with _watching(timeout, workers, progress) as control:
            return forced(self._spec, control)

    def why_not(
        self, *, timeout: float | None = None, workers: int = 1, progress: ProgressCallback | None = None
    ) -> str | None:
        """A sentence that names clues which clash, with none to spare; None if there is a solution."""
        with _watching(timeout, workers, progress) as control:
            found = clash(self._spec, control)
            return None if found is None else found.sentence("clue")

    def reduced(
        self,
        seed: int | None = None,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> Puzzle:
        """The same solution and rules, with no clue to spare. `seed` varies the order in which clues are dropped."""
        with _watching(timeout, workers, progress) as control:
            return Puzzle(*reduced(self._spec, None if seed is None else whole(seed, "seed"), control))

    def to_text(self, format: str = "plain") -> str:
        """The puzzle in a format that `parse` reads. A format that cannot hold its rules is refused."""
        return formats.write(self._spec, format)

    def to_url(self) -> str:
        """A puzz.link address at which the puzzle can be played."""
        return formats.write(self._spec, "url")

    def _solutions(self, control: SearchControl) -> Iterator[Solution]:
        model = model_of(self._spec)
        if model is not None:
            for grid in search.find(model.search(), control):
                yield Solution(grid, self.clues)

    def _fingerprint(self) -> bytes:
        numbers = [
            self.max_region or 0,
            self.hidden_regions,
            *(clue for row in self.clues for clue in row),
            *(number for wall in self.walls for cell in wall for number in cell),
        ]
        return fingerprint("puzzle", *self._spec.size, numbers)

    def _drawing(self) -> Drawing:
        rows, cols = self._spec.size
        clues = enumerate(self.clues)
        labels = {(0, r, c): show(clue) for r, row in clues for c, clue in enumerate(row) if clue}
        walls = [((0, *first), (0, *second)) for first, second in self.walls]
        return Drawing([[[BLANK] * cols] * rows], labels, given=labels.keys(), walls=walls)

    def __eq__(self, other: object) -> bool:
        return self._spec == other._spec if isinstance(other, Puzzle) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._spec)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(self._spec)

    def __repr__(self) -> str:
        parts = [repr([list(row) for row in self.clues])]
        if self.max_region is not None:
            parts.append(f"max_region={self.max_region}")
        if not self.hidden_regions:
            parts.append("hidden_regions=False")
        if self.walls:
            parts.append(f"walls={list(self.walls)}")
        return f"Puzzle({', '.join(parts)})"


@contextmanager
def _watching(
    timeout: float | None, workers: int, progress: ProgressCallback | None
) -> Iterator[SearchControl]:
    control = SearchControl(timeout, workers, progress)
    yield control
    control.finish()
