"""What all the solutions of a puzzle share, found without listing them."""

from __future__ import annotations

import math
from collections.abc import Sequence

from fastpoly.errors import InputError
from fastpoly.fillomino.formats.spec import Grid, PuzzleSpec, in_rows
from fastpoly.fillomino.solver.model import PuzzleModel, model_of
from fastpoly.fillomino.solver.prober import Prober
from fastpoly.fillomino.solver.search import Search
from fastpoly.search import Pace, SearchControl


class OverBudget(Exception):
    """A search has spent the steps that it was given."""


def flat(grid: Grid) -> list[int]:
    return [number for row in grid for number in row]


def next_solution(search: Search, control: SearchControl, budget: float = math.inf) -> list[int] | None:
    """The search's next solution in reading order. `budget` bounds its steps since it was made."""
    pace = Pace()
    while not search.finished:
        if search.work >= budget:
            raise OverBudget
        with pace as effort:
            found = search.find(int(min(effort, budget - search.work)), 1)
        control.poll()
        if found:
            return flat(found[0])
    return None


def is_solvable(model: PuzzleModel | None, control: SearchControl, budget: float = math.inf) -> bool:
    return model is not None and next_solution(model.search(), control, budget) is not None


def only_solution(spec: PuzzleSpec, control: SearchControl) -> list[int]:
    """The solution in reading order, or an InputError if there is not exactly one."""
    model = model_of(spec)
    if model is None or (first := next_solution(search := model.search(), control)) is None:
        raise InputError("the puzzle has no solution")
    if (second := next_solution(search, control)) is not None:
        index = _shared(first, second).index(0)
        raise InputError(
            f"the puzzle has more than one solution: {divmod(index, model.cols)} "
            f"can be {first[index]} or {second[index]}"
        )
    return first


def forced(spec: PuzzleSpec, control: SearchControl) -> Grid | None:
    model = model_of(spec)
    found = None if model is None else forced_numbers(model, control)
    return None if found is None else in_rows(found, spec.size[1])


def forced_numbers(model: PuzzleModel, control: SearchControl, budget: float = math.inf) -> list[int] | None:
    """Each cell's number in reading order, or 0 where solutions differ. None if there is no solution."""
    search = model.search()
    if (first := next_solution(search, control, budget)) is None:
        return None
    if (second := next_solution(search, control, budget)) is None:
        return first
    shared = _shared(first, second)
    prober = Prober(model.naming(filter(None, shared)), ())
    prober.avoid(shared)
    for index, clue in enumerate(model.clues):
        if index % model.cols == 0:
            control.check(index / len(shared))
        if shared[index] and not clue:
            prober.ask(index, shared[index], False)
            if (other := next_solution(prober, control, budget)) is not None:
                shared = _shared(shared, other)
                prober.avoid(shared)
    return shared


def _shared(one: Sequence[int], another: Sequence[int]) -> list[int]:
    return [a if a == b else 0 for a, b in zip(one, another, strict=True)]
