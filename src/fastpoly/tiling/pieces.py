"""Merging congruent pieces into kinds."""

from itertools import islice
from typing import Any, NamedTuple

from fastpoly._checks import flag, within_limit
from fastpoly.cover.bounds import UNLIMITED
from fastpoly.errors import InputError
from fastpoly.shapes import Shape, forms
from fastpoly.shapes.forms import Form, Motion
from fastpoly.tiling.reading import read_pieces

MAX_PIECES = 1 << 16


class Kind(NamedTuple):
    """Pieces that are interchangeable."""

    piece: Shape  # the first of them that was listed
    forms: tuple[Form, ...]
    size: int
    low: int
    high: int

    def describe(self) -> str:
        return self.piece.name or self.piece._picture()


def read_kinds(
    pieces: Any, dimensions: int, flip: bool | None, rotate: bool
) -> tuple[tuple[Kind, ...], tuple[Motion, ...]]:
    """The kinds that can be used at all, and the motions that a piece may make."""
    flip, rotate = None if flip is None else flag(flip, "flip"), flag(rotate, "rotate")
    listed = list(islice(read_pieces(pieces), MAX_PIECES + 1))
    within_limit(len(listed), MAX_PIECES, "pieces in a list (give a count instead of repeating one)")
    if not listed:
        raise InputError("no pieces were given")
    if flip is None and any(entry.one_sided for entry in listed):
        flip = False
    motions = forms.motions(dimensions, flip, rotate)
    kinds: dict[tuple[Form, ...], Kind] = {}
    cells = 0
    for piece, bounds, _ in listed:
        if piece._dimensions > dimensions:
            raise InputError(f"the piece {piece._picture()} has several layers, and the board is 2-D")
        within_limit(cells := cells + len(piece), forms.MAX_CELLS, "cells in all pieces together")
        low, high = bounds or (1, 1)
        orbit = forms.orbit(piece._form, motions)
        if same := kinds.get(orbit):
            piece, low, high = same.piece, same.low + low, same.high + high
        kinds[orbit] = Kind(piece, orbit, len(piece), low, max(low, min(high, UNLIMITED)))
    return tuple(kind for kind in kinds.values() if kind.high), motions
