"""From the options of a model back to placements."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from fastpoly.shapes.forms import Cell
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.solution import Placement, Solution

if TYPE_CHECKING:
    from fastpoly.tiling.symmetry import Symmetry


class Decoder:
    """Makes the solutions of covers, or with a symmetry their images. Each option is decoded only once."""

    def __init__(self, numbering: Numbering, symmetry: Symmetry | None = None) -> None:
        self._numbering, self._board = numbering, numbering.statement.board
        self._known = _Options(numbering, symmetry)
        # The placed pieces are given options below 0.
        self._placed = range(-len(numbering.statement.placed), 0)
        for option, placement in zip(self._placed, numbering.statement.placed, strict=True):
            self._known.learn(option, placement)
        self._first_cell: Callable[[int], Cell] = self._known.__getitem__
        self._placement = self._known.placements.get

    def placements(self, options: Iterable[int]) -> tuple[Placement, ...]:
        """With the placed pieces, in reading order of their first cells."""
        ordered = sorted([*options, *self._placed], key=self._first_cell)
        return tuple(filter(None, map(self._placement, ordered)))

    def solution(self, options: Iterable[int]) -> Solution:
        return Solution(self._board, self.placements(options))

    def images(self, symmetries: Iterable[Symmetry]) -> list[Decoder]:
        return [Decoder(self._numbering, symmetry) for symmetry in symmetries]


class _Options(dict[int, Cell]):
    """The first cell of each option that has been met, and its placement unless it is an empty cell."""

    def __init__(self, numbering: Numbering, symmetry: Symmetry | None) -> None:
        self._numbering, self._symmetry = numbering, symmetry
        self.placements: dict[int, Placement] = {}

    def __missing__(self, option: int) -> Cell:
        image = (
            option if self._symmetry is None else self._numbering.placements.image(option, *self._symmetry)
        )
        self.learn(option, self._numbering.placement(image))
        return self[option]

    def learn(self, option: int, placement: Placement | None) -> None:
        self[option] = min(placement.cells) if placement else ()
        if placement:
            self.placements[option] = placement
