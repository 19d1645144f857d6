"""Whether a player's grid, full or not, obeys a puzzle's clues and rules and can be finished."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from fastpoly._checks import show
from fastpoly._public import public
from fastpoly.fillomino.formats.spec import Cell, Grid, PuzzleSpec
from fastpoly.fillomino.rules import violations
from fastpoly.fillomino.solver.clash import HIDDEN_REGION, clash
from fastpoly.fillomino.solver.model import model_of
from fastpoly.fillomino.solver.probing import flat, is_solvable
from fastpoly.search import SearchControl


@public("fastpoly.fillomino")
class Fault(NamedTuple):
    """One way in which a grid is wrong.

    Attributes
    ----------
    value : int
        The number at fault; 0 if there is no single one.
    cells : tuple of (row, col)
        Where it is wrong.
    message : str
        A plain sentence.

    Examples
    --------
    >>> from fastpoly.fillomino import Puzzle
    >>> [fault] = Puzzle([[1, 1]]).check().faults
    >>> fault.value, fault.cells
    (1, ((0, 0), (0, 1)))
    """

    value: int
    cells: tuple[Cell, ...]
    message: str


@public("fastpoly.fillomino")
class Verdict(NamedTuple):
    """What `Puzzle.check` gives. It is true unless the grid is invalid.

    Attributes
    ----------
    state : str
        "valid" (solved), "unfinished" (it has blanks, and can be finished) or "invalid".
    faults : tuple of Fault
        At least one if it is invalid.

    Examples
    --------
    >>> from fastpoly.fillomino import Puzzle
    >>> Puzzle([[2, 2]]).check()
    Verdict(state='valid', faults=())
    """

    state: str
    faults: tuple[Fault, ...] = ()

    def __bool__(self) -> bool:
        return not self.faults


def check(spec: PuzzleSpec, grid: Grid, control: SearchControl) -> Verdict:
    """`grid` holds the player's numbers and the clues."""
    is_full = all(map(all, grid))
    faults = [*_changed_clues(spec, grid), *_wrong_regions(grid), *_broken_rules(spec, grid)]
    if not faults and (not is_full or not spec.hidden_regions):
        faults += _dead_end(spec, grid, control)
    return Verdict("invalid" if faults else "valid" if is_full else "unfinished", tuple(faults))


def _numbered(grid: Grid) -> Iterator[tuple[Cell, int]]:
    return (((r, c), number) for r, row in enumerate(grid) for c, number in enumerate(row) if number)


def _changed_clues(spec: PuzzleSpec, grid: Grid) -> Iterator[Fault]:
    for (r, c), clue in _numbered(spec.clues):
        if grid[r][c] != clue:
            yield Fault(
                grid[r][c], ((r, c),), f"the clue at {(r, c)} is {show(clue)}, not {show(grid[r][c])}"
            )


def _wrong_regions(grid: Grid) -> Iterator[Fault]:
    """Those that are too large, or too small with no blank to grow into."""
    blanks = {(r, c) for r, row in enumerate(grid) for c, number in enumerate(row) if not number}
    for value, region in violations(grid):
        around = (cell for r, c in region for cell in [(r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)])
        if value and (len(region) > value or blanks.isdisjoint(around)):
            cells, number = tuple(sorted(region)), show(value)
            amount = f"{len(cells)} cell{'s' * (len(cells) > 1)}"
            yield Fault(value, cells, f"the region of {number}s at {cells[0]} has {amount}, not {number}")


def _broken_rules(spec: PuzzleSpec, grid: Grid) -> Iterator[Fault]:
    too_large: dict[int, list[Cell]] = {}
    for cell, number in _numbered(grid):
        if spec.max_region is not None and number > spec.max_region:
            too_large.setdefault(number, []).append(cell)
    for value, cells in sorted(too_large.items()):
        limit = f"the largest region allowed, {show(spec.max_region)}"
        yield Fault(value, tuple(cells), f"the {show(value)} at {cells[0]} is more than {limit}")
    for first, second in spec.walls:
        value = grid[first[0]][first[1]]
        if value and value == grid[second[0]][second[1]]:
            message = f"the wall between {first} and {second} has {show(value)} on both sides"
            yield Fault(value, (first, second), message)


def _dead_end(spec: PuzzleSpec, grid: Grid, control: SearchControl) -> Iterator[Fault]:
    """Why a grid with no plain fault cannot be finished, if it cannot."""
    found = clash(spec._replace(clues=grid, hidden_regions=True), control)
    if found is None and not spec.hidden_regions:
        model = model_of(spec)
        facts = tuple((cell, number, True) for cell, number in enumerate(flat(grid)) if number)
        is_clued = model is not None and all(number in model.sizes for _, number, _ in facts)
        if not (model and is_clued and is_solvable(model._replace(facts=facts), control)):
            found = HIDDEN_REGION
    if found is not None:
        sentence = found.sentence("number")
        yield Fault(0, tuple(found.clues), sentence[0].lower() + sentence[1:-1])
