"""From the options of a model to placements, and back."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from fastpoly.cover.aliases import Cover
from fastpoly.shapes import geometry, layout_of
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.solution import Placement, Solution

if TYPE_CHECKING:
    from fastpoly.tiling.classes.symmetry import Symmetry


class Decoder:
    """Makes the solutions of covers. Each option is decoded only once."""

    def __init__(self, numbering: Numbering, known: _Known | None = None) -> None:
        self._board, self._known = numbering.statement.board, _Known(numbering) if known is None else known
        self._placed = range(-len(numbering.statement.placed), 0)
        self._rank, self._placement = self._known.__getitem__, self._known.placements.__getitem__
        self._origin = numbering.statement.origin()
        self._needs_sifting = numbering.has_gaps or bool(self._placed)

    def placements(self, options: Iterable[int]) -> tuple[Placement, ...]:
        """With the placed pieces, in reading order of their first cells."""
        if self._needs_sifting:
            options = filter(self._rank, [*options, *self._placed])
        return tuple(map(self._placement, sorted(options, key=self._rank)))

    def solution(self, options: Iterable[int]) -> Solution:
        return Solution(self._board, self.placements(options), self._origin)

    def images(self, symmetries: Iterable[Symmetry]) -> list[Decoder]:
        """For each symmetry, a decoder that makes the images of the covers that it is given."""
        return [
            Decoder(self._known.numbering, _KnownImages(self._known, symmetry)) for symmetry in symmetries
        ]


def cover_of(numbering: Numbering, placements: Iterable[Placement]) -> Cover:
    """The options of these placements, and of the cells that they leave empty."""
    number = {cell: index for index, cell in enumerate(numbering.cells)}
    kind_of, empty = numbering.statement.kind_numbers(), len(numbering.statement.kinds)
    parts = [(kind_of[piece], list(map(number.pop, cells))) for piece, cells in placements]
    parts += [(empty, [cell]) for cell in number.values()]
    options = [numbering.placements.find(kind, cells) for kind, cells in parts]
    return tuple(sorted(option for option in options if option is not None))


class _Known(dict[int, int]):
    """The rank of each option that has been met: that of its first cell from 1, or 0 for an empty cell.

    Options below 0 stand for the placed pieces.
    """

    def __init__(self, numbering: Numbering) -> None:
        self.numbering = numbering
        self.placements: dict[int, Placement] = {}
        layout = layout_of(numbering.statement.board)
        self._axes = list(
            zip(layout.corner, geometry.extents(layout.form)[-layout.dimensions :], strict=True)
        )

    def __missing__(self, option: int) -> int:
        placement = (
            self.numbering.statement.placed[option] if option < 0 else self.numbering.placement(option)
        )
        rank = 0
        if placement is not None:
            self.placements[option] = placement
            for coordinate, (low, extent) in zip(min(placement.cells), self._axes, strict=True):
                rank = rank * extent + coordinate - low
            rank += 1
        self[option] = rank
        return rank


class _KnownImages(_Known):
    """The same for the image of each option. A symmetry maps the placed pieces onto each other."""

    def __init__(self, known: _Known, symmetry: Symmetry) -> None:
        self.numbering, self.placements, self._known, self._symmetry = known.numbering, {}, known, symmetry

    def __missing__(self, option: int) -> int:
        image = option if option < 0 else self.numbering.placements.image(option, *self._symmetry)
        if rank := self._known[image]:
            self.placements[option] = self._known.placements[image]
        self[option] = rank
        return rank
