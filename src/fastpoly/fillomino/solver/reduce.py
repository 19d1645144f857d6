"""Drops the clues that a puzzle can do without."""

from __future__ import annotations

import random

from fastpoly.fillomino.formats.spec import PuzzleSpec, in_rows
from fastpoly.fillomino.solver.model import PuzzleModel, model_of
from fastpoly.fillomino.solver.prober import Prober
from fastpoly.fillomino.solver.probing import is_solvable, next_solution, only_solution
from fastpoly.search import SearchControl


def reduced(spec: PuzzleSpec, seed: int | None, control: SearchControl) -> PuzzleSpec:
    with control.part(0, 0):
        solution = only_solution(spec, control)
    model = model_of(spec)
    assert model is not None
    model = model.naming(solution)
    order = [cell for cell, clue in enumerate(model.clues) if clue]
    if seed is not None:
        rng = random.Random(f"{seed:x}")
        order.sort(key=lambda _: rng.random())
    while True:
        before = model
        for done, cell in enumerate(order):
            control.check(done / len(order))
            fewer = model._replace(clues=(*model.clues[:cell], 0, *model.clues[cell + 1 :]))
            if model.clues[cell] and _is_spare(fewer, cell, solution, control):
                model = fewer
        # Where every region needs a clue, losing one also rules out solutions, and so may make another spare.
        if model.hidden_regions or model == before:
            return spec._replace(clues=in_rows(model.clues, model.cols))


def _is_spare(fewer: PuzzleModel, cell: int, solution: list[int], control: SearchControl) -> bool:
    """Whether `solution` is the only one of a puzzle that lost its clue at `cell`. Any other differs there."""
    if not fewer.hidden_regions:
        facts = tuple((index, size, True) for index, size in enumerate(solution))
        if not is_solvable(fewer._replace(facts=facts), control):
            return False
    prober = Prober(fewer, ())
    prober.prefer(solution)
    prober.ask(cell, solution[cell], False)
    return next_solution(prober, control) is None
