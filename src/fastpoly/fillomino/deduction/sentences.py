"""The deductions in words."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from fastpoly.fillomino.solver.clash import listed


class Inference(IntEnum):
    """Why a cell lost candidates, as the kernel numbers it."""

    GIVEN = 0
    SAME_OR_DIFFERENT = 1
    FULL_REGION = 2
    OVERFLOW = 3
    ENCLOSED = 4
    ONLY_EXIT = 5
    MUST_JOIN = 6
    NO_ROOM = 7
    OUT_OF_REACH = 8
    BOTTLENECK = 9
    TRIAL = 10


class Event(NamedTuple):
    """A cell takes or loses a size. Cells are indices in reading order."""

    cell: int
    size: int
    """0 stands for the sizes that are not named."""
    rule: int
    members: int
    """How many cells were known to be joined to it, itself included."""
    source: int
    """The cell that the rule looked at."""


_MOST_PREMISES = 4  # a sentence spells out so many, and counts the rest

_PREMISES = {
    Inference.NO_ROOM: "{cell} has too little room for {sizes}",
    Inference.OUT_OF_REACH: "{cell} is out of reach of any clue of {sizes}",
    Inference.TRIAL: "trying {sizes} at {cell} soon leads to a contradiction",
}
_CONCLUSIONS = {
    Inference.GIVEN: "{size} is the only number left for {cell}",
    Inference.SAME_OR_DIFFERENT: "a wall parts {cell} from the {known} at {source}, which leaves it only {size}",
    Inference.FULL_REGION: "{cell} cannot join the full region of {known} at {source}, which leaves it only {size}",
    Inference.OVERFLOW: "any number for {cell} but {size} would make a region too large, or is ruled out already",
    Inference.ENCLOSED: "{cell} cannot join any neighbour, so it is a region of 1",
    Inference.ONLY_EXIT: "the region of the {size} at {source} needs more cells, and can grow only into {cell}",
    Inference.MUST_JOIN: "{cell} cannot be a 1, and the only neighbour that it can join is the {size} at {source}",
    Inference.BOTTLENECK: "the {size} at {source} has too little room for its region unless it takes {cell}",
}
_JOINED = "{cell} must be joined to the {size} at {source}, for lack of any other way out"
_SHARED = "{cell} must be joined to {source}, and {size} is the only number that both can take"
_OF_SEVERAL = {
    Inference.ENCLOSED: "{cell} is one of {members} cells that must be joined and can grow no further, so it is {size}",
    Inference.MUST_JOIN: "{cell} is one of {members} cells that must be joined but cannot be a region of {members}, "
    "and their only way out is to the {size} at {source}",
}


def rule_name(rule: int) -> str:
    """The name of the deduction in the manual."""
    return (
        Inference(Inference.ONLY_EXIT if rule == Inference.MUST_JOIN else rule).name.lower().replace("_", " ")
    )


def sentence(premises: Sequence[Event], found: Event, numbers: Sequence[int], cols: int) -> str:
    """Why a cell takes its number, once `premises` are struck. `numbers` are those written so far."""
    rule, known = Inference(found.rule), numbers[found.source]
    if rule == Inference.SAME_OR_DIFFERENT and known == found.size:
        wording = _JOINED
    elif rule == Inference.MUST_JOIN and not known:
        wording = _SHARED
    else:
        wording = (found.members > 1 and _OF_SEVERAL.get(rule)) or _CONCLUSIONS[rule]
    cell, source = divmod(found.cell, cols), divmod(found.source, cols)
    text = wording.format(cell=cell, source=source, size=found.size, known=known, members=found.members)
    if premises:
        text = f"{_premises(premises, cols)}; then {text}"
    return f"{'Cell ' * text.startswith('(')}{text[0].upper()}{text[1:]}."


def _premises(premises: Sequence[Event], cols: int) -> str:
    struck: dict[tuple[Inference, int], list[int]] = {}
    for event in premises:
        struck.setdefault((Inference(event.rule), event.cell), []).append(event.size)
    clauses = [
        _PREMISES[rule].format(cell=divmod(cell, cols), sizes=_sizes(sizes))
        for (rule, cell), sizes in struck.items()
    ]
    if len(clauses) > _MOST_PREMISES + 1:
        clauses[_MOST_PREMISES:] = [
            f"numbers are struck likewise in {len(clauses) - _MOST_PREMISES} more places"
        ]
    return listed(clauses)


def _sizes(sizes: Sequence[int]) -> str:
    """
    >>> _sizes([0, 5, 2, 6, 7])
    '2, 5 to 7 or a large region'
    """
    runs: list[list[int]] = []
    for size in sorted(filter(None, sizes)):
        if runs and runs[-1][-1] == size - 1:
            runs[-1].append(size)
        else:
            runs.append([size])
    words = [word for run in runs for word in ([f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run))]
    return listed(words + ["a large region"] * (0 in sizes), "or")
