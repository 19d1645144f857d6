"""From the options of a model back to placements."""

from collections.abc import Sequence

from fastpoly.shapes.forms import Cell
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.solution import Placement, Solution


class Decoder(dict[int, "tuple[Cell, Placement] | None"]):
    """The placement of each option that has been met, with its first cell; None for an empty cell."""

    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self._placed = [(min(placement.cells), placement) for placement in numbering.statement.placed]

    def __missing__(self, option: int) -> tuple[Cell, Placement] | None:
        placement = self._numbering.placement(option)
        entry = self[option] = (min(placement.cells), placement) if placement else None
        return entry

    def solution(self, options: Sequence[int]) -> Solution:
        entries = sorted([*self._placed, *filter(None, map(self.__getitem__, options))])
        return Solution(self._numbering.statement.board, [placement for _, placement in entries])
