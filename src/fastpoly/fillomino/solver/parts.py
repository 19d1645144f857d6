"""Cuts a puzzle into parts whose counts multiply.

Two neighbours are in one part unless one of them has the same number in every solution, and the other never
has it. So the parts depend on the puzzle alone, and a checkpoint can refer to them.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from fastpoly._core.frozen import SMALL_SIZES
from fastpoly._log import debug
from fastpoly.errors import SearchTimeout
from fastpoly.fillomino.formats.spec import PuzzleSpec
from fastpoly.fillomino.solver.model import PuzzleModel, model_of
from fastpoly.fillomino.solver.prober import Prober
from fastpoly.fillomino.solver.probing import OverBudget, forced_numbers, next_solution
from fastpoly.search import FIRST_CUT, SearchControl

BY_PARTS = "fillomino-parts-1"
_QUICK_STEPS = 200_000  # a count that ends within these is not worth cutting
# The search for the parts is neither shared nor saved, so past this budget the board is counted whole.
_CUTTING_STEPS, _CUTTING_STEPS_PER_CELL = 30_000_000, 100_000


class Cut(NamedTuple):
    name: str
    parts: Mapping[PuzzleModel, int]
    """The jobs, each with how many parts are like it."""
    factor: int = 1

    def total(self, counts: Sequence[int]) -> int:
        return self.factor * math.prod(map(pow, counts, self.parts.values()))


def cut_of(spec: PuzzleSpec, saved: str | None, will_save: bool, control: SearchControl) -> Cut:
    """How to count this puzzle. `saved` names the cut of the checkpoint that is being resumed."""
    model = model_of(spec)
    if model is None:
        return Cut(FIRST_CUT, {}, 0)
    whole = Cut(FIRST_CUT, {model: 1})
    budget = math.inf
    if saved != BY_PARTS:
        if saved is not None or not (model.walls or any(model.clues)):
            return whole
        if (quick := model.search()).run(_QUICK_STEPS):
            return whole if will_save else Cut(FIRST_CUT, {}, quick.tally)
        budget = _CUTTING_STEPS + _CUTTING_STEPS_PER_CELL * len(model.clues)
    try:
        with control.part(0, 0):
            numbers = forced_numbers(model, control, budget)
            parts = [] if numbers is None else list(_parts(model, numbers, control, budget))
    except OverBudget:
        debug("Fillomino count: the forced cells are too hard to find, so the board is counted whole")
        return whole
    except SearchTimeout as timeout:
        if will_save:
            raise SearchTimeout(f"{timeout}, and needs longer before it can add to the checkpoint") from None
        raise
    debug("Fillomino count: %d independent parts", len(parts))
    return Cut(BY_PARTS, Counter(parts), int(numbers is not None))


def _parts(
    model: PuzzleModel, numbers: list[int], control: SearchControl, budget: float
) -> Iterator[PuzzleModel]:
    """Each part that has more than one solution. `numbers` are the forced ones, and 0 elsewhere."""
    prober = Prober(model.naming(filter(None, numbers)), ())
    witness: list[int] | None = None

    def are_linked(one: int, another: int) -> bool:
        nonlocal witness
        if bool(numbers[one]) == bool(numbers[another]):
            return numbers[one] == numbers[another]
        blank, size = another if numbers[one] else one, numbers[one] or numbers[another]
        if witness is None or witness[blank] != size:
            prober.ask(blank, size, True)
            witness = next_solution(prober, control, budget) or witness
        return witness is not None and witness[blank] == size

    placed: set[int] = set()
    for start, number in enumerate(numbers):
        if not number and start not in placed:
            cells = [start]
            placed.add(start)
            for cell in cells:
                linked = [
                    beside
                    for beside in _neighbours(model, cell)
                    if beside not in placed and are_linked(cell, beside)
                ]
                cells += linked
                placed.update(linked)
            yield _cut_out(model, numbers, set(cells))


def _neighbours(model: PuzzleModel, cell: int) -> list[int]:
    row, col = divmod(cell, model.cols)
    around = (row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)
    return [r * model.cols + c for r, c in around if 0 <= r < model.rows and 0 <= c < model.cols]


def _cut_out(model: PuzzleModel, numbers: list[int], cells: set[int]) -> PuzzleModel:
    """A part as a board of its own, which keeps its forced numbers and shuns those around it."""
    rows = range(min(cells) // model.cols, max(cells) // model.cols + 1)
    cols = range(min(cell % model.cols for cell in cells), max(cell % model.cols for cell in cells) + 1)
    box = [row * model.cols + col for row in rows for col in cols]
    place = {cell: index for index, cell in enumerate(box) if cell in cells}
    clues = tuple(model.clues[cell] if cell in cells else 0 for cell in box)
    largest = min(model.largest, len(cells))
    facts = {(place[cell], numbers[cell], True) for cell in cells if numbers[cell]}
    facts.update(
        (place[cell], numbers[beside], False)
        for cell in cells
        for beside in _neighbours(model, cell)
        if beside not in cells and 0 < numbers[beside] <= largest
    )
    sizes = {size for _, size, _ in facts}.union(SMALL_SIZES[:largest] if model.hidden_regions else ())
    return PuzzleModel(
        len(rows),
        len(cols),
        clues,
        tuple((place[cell], direction) for cell, direction in model.walls if cell in cells),
        tuple(sorted(sizes)),
        largest,
        model.hidden_regions,
        tuple(sorted(facts)),
        tuple(index for index, cell in enumerate(box) if cell not in cells),
    )
