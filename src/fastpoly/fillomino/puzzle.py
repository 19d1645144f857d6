"""A Fillomino puzzle: its clues and its rules."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

from fastpoly import search
from fastpoly._checks import flag, show, whole
from fastpoly._public import documented, public
from fastpoly.fillomino import formats
from fastpoly.fillomino._blank import fingerprint
from fastpoly.fillomino.arguments import checked_entries, checked_grid, checked_walls
from fastpoly.fillomino.checking import Verdict, check
from fastpoly.fillomino.deduction.steps import Step, grade, steps
from fastpoly.fillomino.formats.spec import Grid, PuzzleSpec, Wall
from fastpoly.fillomino.solution import Solution
from fastpoly.fillomino.solver.clash import clash
from fastpoly.fillomino.solver.model import model_of
from fastpoly.fillomino.solver.parts import cut_of
from fastpoly.fillomino.solver.probing import forced, only_solution
from fastpoly.fillomino.solver.reduce import reduced
from fastpoly.render import BLANK, Drawable, Drawing
from fastpoly.search import Problem, ProgressCallback, SearchControl

if TYPE_CHECKING:
    from concurrent.futures import Executor

Rows: TypeAlias = Iterable[Iterable[int | None]]


@public("fastpoly.fillomino")
class Puzzle(Problem[Solution], Drawable):
    """Clues on a grid, to be completed so that every region of equal numbers has that many cells.

    A puzzle is immutable, hashable and picklable.

    Parameters
    ----------
    clues : rows of int, or 2-D array
        0 or None is a blank.
    max_region : int, optional
        The most cells that a region may have. By default there is no limit.
    hidden_regions : bool, default True
        False if every region must hold a clue.
    walls : iterable of pairs of cells, optional
        Neighbouring cells whose numbers must differ.

    Raises
    ------
    InputError
        If the grid is ragged, a clue is negative, or a wall is not between two neighbours.
    LimitError
        If the grid has over 65,536 cells.

    Examples
    --------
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
        """Read a puzzle from a link, a game ID, a saved game or a grid.

        Parameters
        ----------
        text : str or bytes
            The text, or the content of a file.
        format : {"url", "pzprv3", "tatham", "janko", "plain"}, optional
            By default it is detected.

        Returns
        -------
        Puzzle
            With the rules that the text holds. A clue of unknown value is a blank.

        Raises
        ------
        InputError
            If the text is damaged or cut off, or could be read in two ways.

        Examples
        --------
        >>> Puzzle.parse("1.3/..2") == Puzzle.parse("https://puzz.link/p?fillomino/3/2/1g3h2")
        True
        """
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

    @documented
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
        """Count the solutions. Independent parts of the board are counted apart, each solution by solution.

        Parameters
        ----------
        memory : int, optional
            It changes nothing, since no states are kept.

        Returns
        -------
        int
            The exact number.

        Examples
        --------
        >>> Puzzle([[0] * 3] * 3).count()
        445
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

    @documented
    def check(
        self,
        filled: Rows | Solution | None = None,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> Verdict:
        """Say whether a full or partly filled grid obeys the rules and can be finished.

        Parameters
        ----------
        filled : rows of int, 2-D array or Solution, optional
            The player's numbers, with 0 or None for a blank. By default, the clues alone.

        Returns
        -------
        Verdict
            Its state, and each fault.

        Raises
        ------
        InputError
            If `filled` has another size.

        Examples
        --------
        >>> Puzzle([[1, 0], [0, 0]]).check([[1, 3], [0, 0]]).state
        'unfinished'
        """
        with _watching(timeout, workers, progress) as control:
            return check(self._spec, checked_entries(filled, self._spec), control)

    @documented
    def grade(
        self, *, timeout: float | None = None, workers: int = 1, progress: ProgressCallback | None = None
    ) -> str:
        """Name the weakest deductions that finish the puzzle.

        Returns
        -------
        str
            "easy", "medium" or "hard"; or "expert" if it needs search.

        Raises
        ------
        InputError
            Unless the puzzle has exactly one solution.

        Examples
        --------
        >>> Puzzle([[1, 3], [3, 0]]).grade()
        'easy'
        """
        with _watching(timeout, workers, progress) as control:
            return grade(self._spec, only_solution(self._spec, control), control)

    @documented
    def steps(
        self, *, timeout: float | None = None, workers: int = 1, progress: ProgressCallback | None = None
    ) -> list[Step]:
        """Explain every number, in an order that a person can follow.

        Returns
        -------
        list of Step
            One for each blank. Each uses the easiest deductions that work.

        Raises
        ------
        InputError
            Unless the puzzle has exactly one solution.

        Examples
        --------
        >>> [(step.cell, step.value) for step in Puzzle([[1, 3], [3, 0]]).steps()]
        [((1, 1), 3)]
        """
        with _watching(timeout, workers, progress) as control:
            return list(steps(self._spec, only_solution(self._spec, control), self.clues, control))

    @documented
    def hint(
        self,
        filled: Rows | Solution | None = None,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> Step | None:
        """Explain the next number from a partly filled grid. A wrong entry comes first.

        Parameters
        ----------
        filled : rows of int, 2-D array or Solution, optional
            The player's numbers, with 0 or None for a blank. By default, the clues alone.

        Returns
        -------
        Step or None
            None if the grid is solved.

        Raises
        ------
        InputError
            Unless the puzzle has exactly one solution.

        Examples
        --------
        >>> Puzzle([[1, 0], [0, 0]]).hint([[1, 2], [0, 0]]).rule
        'mistake'
        """
        with _watching(timeout, workers, progress) as control:
            entries = checked_entries(filled, self._spec)
            return next(steps(self._spec, only_solution(self._spec, control), entries, control), None)

    @documented
    def forced(
        self, *, timeout: float | None = None, workers: int = 1, progress: ProgressCallback | None = None
    ) -> Grid | None:
        """Find the numbers that all solutions share.

        Returns
        -------
        tuple of tuples of int, or None
            The rows, with 0 where solutions differ; None if there is no solution.

        Examples
        --------
        >>> Puzzle([[3, 0, 3], [0, 0, 0]]).forced()
        ((3, 3, 3), (0, 2, 0))
        """
        with _watching(timeout, workers, progress) as control:
            return forced(self._spec, control)

    @documented
    def why_not(
        self, *, timeout: float | None = None, workers: int = 1, progress: ProgressCallback | None = None
    ) -> str | None:
        """Explain why there is no solution.

        Returns
        -------
        str or None
            A sentence that names clues which clash, with none to spare; None if there is a solution.

        Examples
        --------
        >>> Puzzle([[1, 0], [0, 0]]).why_not() is None, Puzzle([[1, 1]]).why_not() is None
        (True, False)
        """
        with _watching(timeout, workers, progress) as control:
            found = clash(self._spec, control)
            return None if found is None else found.sentence("clue")

    @documented
    def reduced(
        self,
        seed: int | None = None,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> Puzzle:
        """Drop the clues that the puzzle can do without.

        Parameters
        ----------
        seed : int, optional
            Varies the order in which clues are dropped.

        Returns
        -------
        Puzzle
            It has the same solution and rules, and no clue to spare.

        Raises
        ------
        InputError
            Unless the puzzle has exactly one solution.

        Examples
        --------
        >>> full = Puzzle([[1, 3], [3, 3]])
        >>> full.reduced().solve() == full.solve()
        True
        """
        with _watching(timeout, workers, progress) as control:
            return Puzzle(*reduced(self._spec, None if seed is None else whole(seed, "seed"), control))

    def to_text(self, format: str = "plain") -> str:
        """Write the puzzle in a format that `parse` reads.

        Parameters
        ----------
        format : {"url", "pzprv3", "tatham", "janko", "plain"}, default "plain"
            Only "url" and "pzprv3" hold walls.

        Returns
        -------
        str
            It reads back as the same problem.

        Raises
        ------
        InputError
            If the format would lose one of the puzzle's rules.

        Examples
        --------
        >>> print(Puzzle([[1, 0], [0, 0]]).to_text(), end="")
        1 .
        . .
        """
        return formats.write(self._spec, format)

    def to_url(self) -> str:
        """Write the puzzle as a link at which it can be played.

        Returns
        -------
        str
            An address at puzz.link.

        Raises
        ------
        InputError
            If a link would lose one of the puzzle's rules.

        Examples
        --------
        >>> Puzzle([[1, 0], [0, 0]]).to_url()
        'https://puzz.link/p?fillomino/2/2/1i'
        """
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
