"""Why a puzzle has no solution: a set of its clues that clash, of which none can be spared."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from fastpoly._checks import show
from fastpoly.fillomino.formats.spec import Cell, PuzzleSpec, in_rows
from fastpoly.fillomino.solver.model import model_of
from fastpoly.fillomino.solver.probing import OverBudget, flat, is_solvable
from fastpoly.search import SearchControl

# Fewer clues can be far harder to refute, so a try at dropping several at once is given up after this long.
_TRY_STEPS, _TRY_STEPS_PER_CELL = 300_000, 2_000


class Clash(NamedTuple):
    clues: dict[Cell, int]
    rules: Sequence[str]
    """The puzzle's own rules without which they would not clash, in words."""

    def sentence(self, noun: str) -> str:
        """`noun` is what to call a clue."""
        rules = listed(self.rules)
        if not self.clues:
            return f"No way to fill the grid keeps to {rules}."
        named = listed([f"{show(clue)} at {cell}" for cell, clue in self.clues.items()])
        claim = {1: f"{noun} {named} cannot be met", 2: f"{noun}s {named} cannot both be met"}
        return f"The {claim.get(len(self.clues), f'{noun}s {named} cannot all be met')}{rules and ', given '}{rules}."


HIDDEN_REGION = Clash({}, ["the rule that every region holds a clue"])
"""More clues make this rule easier to keep, so no set of them is to blame."""


def listed(words: Sequence[str], last: str = "and") -> str:
    """
    >>> listed(["a", "b", "c"]), listed(["a"]), listed([])
    ('a, b and c', 'a', '')
    """
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def clash(spec: PuzzleSpec, control: SearchControl) -> Clash | None:
    """None if the puzzle has a solution."""
    if is_solvable(model_of(spec), control):
        return None
    if not spec.hidden_regions:
        return clash(spec._replace(hidden_regions=True), control) or HIDDEN_REGION
    clues, cols = flat(spec.clues), spec.size[1]

    def only(cells: Sequence[int]) -> PuzzleSpec:
        kept = set(cells)
        return spec._replace(clues=in_rows([clue * (cell in kept) for cell, clue in enumerate(clues)], cols))

    def still_clash(cells: Sequence[int], budget: float) -> bool:
        try:
            return not is_solvable(model_of(only(cells)), control, budget)
        except OverBudget:
            return False

    needed = [cell for cell, clue in enumerate(clues) if clue]
    quickly = _TRY_STEPS + _TRY_STEPS_PER_CELL * len(clues)
    halves = [(1 << power, quickly) for power in reversed(range(len(needed).bit_length()))]
    for done, (run, budget) in enumerate([*halves, (1, math.inf)]):
        control.check(done / (len(halves) + 1))
        for start in reversed(range(0, len(needed), run)):
            if still_clash(fewer := needed[:start] + needed[start + run :], budget):
                needed = fewer
    return Clash({divmod(cell, cols): clues[cell] for cell in needed}, _rules_needed(only(needed), control))


def _rules_needed(spec: PuzzleSpec, control: SearchControl) -> list[str]:
    rules = []
    if spec.walls and is_solvable(model_of(spec._replace(walls=())), control):
        rules.append("the walls")
    else:
        spec = spec._replace(walls=())
    if spec.max_region and is_solvable(model_of(spec._replace(max_region=None)), control):
        rules.append(f"a largest region of {show(spec.max_region)}")
    return rules
