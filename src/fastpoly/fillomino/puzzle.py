"""A Fillomino puzzle: its clues and its rules."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import islice
from typing import TYPE_CHECKING, Any

from fastpoly import search
from fastpoly._checks import flag, is_array, show, whole
from fastpoly._public import public
from fastpoly.errors import InputError
from fastpoly.fillomino import formats
from fastpoly.fillomino._blank import fingerprint
from fastpoly.fillomino.formats.spec import MAX_CELLS, Grid, Spec, Wall, check_area
from fastpoly.fillomino.solution import Solution
from fastpoly.fillomino.solver.model import model_of
from fastpoly.render import BLANK, Drawable, Drawing
from fastpoly.search import Problem, ProgressCallback, Watch

if TYPE_CHECKING:
    from concurrent.futures import Executor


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
        clues: Iterable[Iterable[int | None]],
        max_region: int | None = None,
        hidden_regions: bool = True,
        walls: Iterable[Iterable[Iterable[int]]] = (),
    ) -> None:
        grid = _checked_clues(clues)
        self._spec = Spec(
            grid,
            None if max_region is None else whole(max_region, "max_region", 1),
            flag(hidden_regions, "hidden_regions"),
            _checked_walls(walls, len(grid), len(grid[0])),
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
        """The number of solutions, found one by one. There is no memo, so `memory` changes nothing."""
        watch = Watch(timeout, workers, progress)
        model = model_of(self._spec)
        jobs = [] if model is None else [model]
        return sum(
            search.count(
                jobs,
                watch,
                problem=self._fingerprint,
                executor=executor,
                checkpoint=checkpoint,
                memory=memory,
            )
        )

    def to_text(self, format: str = "plain") -> str:
        """The puzzle in a format that `parse` reads. A format that cannot hold its rules is refused."""
        return formats.write(self._spec, format)

    def to_url(self) -> str:
        """A puzz.link address at which the puzzle can be played."""
        return formats.write(self._spec, "url")

    def _solutions(self, watch: Watch) -> Iterator[Solution]:
        model = model_of(self._spec)
        if model is not None:
            for grid in search.find(model.search(), watch):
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


def _checked_clues(clues: Any) -> Grid:
    if isinstance(clues, str | bytes):
        raise InputError("clues must be rows of numbers: use Puzzle.parse to read text")
    if is_array(clues):
        if clues.ndim != 2:
            raise InputError(f"clues must be a 2-D array, not {clues.ndim}-D")
        check_area(clues.size)
        clues = clues.tolist() if clues.size else []
    grid: list[tuple[int, ...]] = []
    for r, row in enumerate(_in_order(clues, "clues must be rows of numbers")):
        cells = _in_order(row, f"row {r} of the clues must be a sequence of numbers")
        if grid and len(cells) != len(grid[0]):
            raise InputError(
                f"the clues are ragged: row {r} has {len(cells)} cells, row 0 has {len(grid[0])}"
            )
        check_area((r + 1) * len(cells))
        if set(map(type, cells)) != {int} or min(cells) < 0:
            cells = tuple(
                0 if clue is None else whole(clue, f"the clue at ({r}, {c})", 0)
                for c, clue in enumerate(cells)
            )
        grid.append(cells)
    if not grid or not grid[0]:
        raise InputError("the clues must have at least one row and one column")
    return tuple(grid)


def _in_order(items: Any, complaint: str) -> tuple[Any, ...]:
    """The rows of a grid or the cells of a row. Reading stops at the limit, so an endless one is refused."""
    if type(items) not in (list, tuple):
        if isinstance(items, str | bytes | Mapping | Set):
            raise InputError(f"{complaint}, not {show(items)}")
        try:
            iterator = iter(items)
        except TypeError:
            raise InputError(f"{complaint}, not {show(items)}") from None
        items = list(islice(iterator, MAX_CELLS + 1))
    check_area(len(items))
    return tuple(items)


def _checked_walls(walls: Any, rows: int, cols: int) -> tuple[Wall, ...]:
    try:
        given = iter(walls)
    except TypeError:
        raise InputError(f"walls must be pairs of cells, not {show(walls)}") from None
    return tuple(sorted({_checked_wall(wall, rows, cols) for wall in given}))


def _checked_wall(wall: Any, rows: int, cols: int) -> Wall:
    try:
        (r1, c1), (r2, c2) = wall
    except (TypeError, ValueError):
        raise InputError(f"a wall must be two cells, such as ((0, 0), (0, 1)), not {show(wall)}") from None
    r1, c1, r2, c2 = (whole(number, "a row or column of a wall") for number in (r1, c1, r2, c2))
    first, second = sorted([(r1, c1), (r2, c2)])
    if not all(0 <= r < rows and 0 <= c < cols for r, c in (first, second)):
        raise InputError(f"the wall {show((first, second))} is not inside the {rows}x{cols} board")
    if abs(r1 - r2) + abs(c1 - c2) != 1:
        raise InputError(f"the wall {(first, second)} is not between neighbouring cells")
    return first, second
