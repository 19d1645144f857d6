"""Merging congruent pieces into kinds."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple, TypeAlias

from fastpoly._checks import flag, within_limit
from fastpoly.cover.bounds import UNLIMITED, Bounds
from fastpoly.errors import InputError
from fastpoly.shapes import (
    SQUARE,
    Board,
    Lattice,
    Paint,
    Shape,
    Source,
    layout_of,
    names,
    painted_orbit,
    picture_of,
    turned_paint,
)
from fastpoly.shapes.forms import MAX_CELLS, Form, Motion, size_of
from fastpoly.shapes.lattice import mixed
from fastpoly.tiling.readers.strings import MAX_PIECES as MAX_PIECES
from fastpoly.tiling.readers.strings import Listed, read_pieces

Pieces: TypeAlias = "str | Shape | Board | Iterable[Source]"
"""Names with counts, one piece, a list of pieces, or a dict from pieces to counts."""
Orbit: TypeAlias = tuple[tuple[Form, ...], tuple[Paint, ...]]
"""The form of each orientation of a piece, and its paint; a plain piece has no paints."""

_LARGEST_REMEMBERED = 8  # cells of a piece whose orientations are kept between calls
_LONGEST_REMEMBERED = 32  # characters of a picture whose shape is
_MOST_SIMPLE_WORDS = 64


class Kind(NamedTuple):
    """Pieces that are interchangeable. The first pickles of a Tiling name this class."""

    piece: Shape  # the first of them that was listed
    forms: tuple[Form, ...]  # of a coloured piece, they may repeat
    size: int
    low: int
    high: int
    paints: tuple[Paint, ...] = ()  # by form, if the piece has colours

    @property
    def orbit(self) -> Orbit:
        return self.forms, self.paints

    def orientations(self) -> Iterable[tuple[Form, Paint]]:
        return zip(self.forms, self.paints or repeat(()), strict=False)

    def turned_orbit(self, motion: Motion) -> Orbit:
        """The orbit of the piece's image under a motion."""
        lattice = layout_of(self.piece).lattice
        if not self.paints:
            return lattice.each_turned(self.forms, motion), ()
        turned = [
            (lattice.turned(form, [motion])[0], turned_paint(lattice, form, paint, motion))
            for form, paint in self.orientations()
        ]
        return _as_orbit(turned)

    def describe(self) -> str:
        return self.piece.name or picture_of(self.piece)


class MergedPieces(NamedTuple):
    kinds: tuple[Kind, ...]  # that can be used at all
    motions: tuple[Motion, ...]  # that every piece may make
    flip: bool | None  # as it was given, or False if it was left to a one-sided set or to rotate=False


def pieces(pieces: Pieces, lattice: str = "square") -> dict[Shape, tuple[int, int | None]]:
    """A set of pieces as a dict, to look at or to change before it is given to a `Tiling`.

    Only equal shapes are merged, since the Tiling decides how pieces may turn. For the same reason, the dict
    of a one-sided set such as "tetris" needs `flip=False` there.

    Parameters
    ----------
    pieces : str, iterable or dict
        As for a `Tiling`: names, sets, blocks and pictures with their counts, as in "pentominoes I2:any".
    lattice : {"square", "hex", "triangle", "ball"}, default "square"
        The lattice on which text is read.

    Returns
    -------
    dict
        From each `Shape`, in the order given, to its count as (low, high). `high` is None if there is no limit.

    Raises
    ------
    InputError
        If a name is unknown, or a picture or a count cannot be read.

    Examples
    --------
    >>> pieces("trominoes I2:any")
    {Shape('I3'): (1, 1), Shape('V3'): (1, 1), Shape('I2'): (0, None)}
    >>> len(pieces("pentominoes").keys() - {Shape("X5")})
    11
    """
    return as_counts((piece, *(bounds or (1, 1))) for piece, bounds, _ in read_pieces(pieces, lattice))


def as_counts(pieces: Iterable[tuple[Shape, int, int]]) -> dict[Shape, tuple[int, int | None]]:
    """Pieces with their least and most uses, as users are given them."""
    totals: dict[Shape, Bounds] = {}
    for piece, low, high in pieces:
        lows, highs = totals.get(piece, (0, 0))
        totals[piece] = lows + low, highs + high
    return {piece: (low, None if high >= UNLIMITED > low else high) for piece, (low, high) in totals.items()}


def read_set(
    pieces: Pieces, lattice: Lattice, dimensions: int, flip: bool | None, rotate: bool
) -> MergedPieces:
    flip, rotate = None if flip is None else flag(flip, "flip"), flag(rotate, "rotate")
    if lattice is SQUARE and (words := _simple_words(pieces)):
        listed = list(map(_remembered_word, words))
    else:
        listed = list(read_pieces(pieces, lattice.name))
    if not listed:
        raise InputError("no pieces were given")
    if flip is None and (not rotate or any(entry.one_sided for entry in listed)):
        flip = False
    return merged(
        [(entry.piece, entry.bounds or (1, 1)) for entry in listed], lattice, dimensions, flip, rotate
    )


def merged(
    pieces: list[tuple[Shape, Bounds]], lattice: Lattice, dimensions: int, flip: bool | None, rotate: bool
) -> MergedPieces:
    within_limit(sum(len(piece) for piece, _ in pieces), MAX_CELLS, "cells in all pieces together")
    kinds: dict[Orbit, Kind] = {}
    for piece, (low, high) in pieces:
        orbit = orbit_of(piece, lattice, dimensions, flip, rotate)
        if same := kinds.get(orbit):
            piece, low, high = same.piece, same.low + low, same.high + high
        kinds[orbit] = Kind(
            piece, orbit[0], size_of(orbit[0][0]), low, max(low, min(high, UNLIMITED)), orbit[1]
        )
    usable = tuple([kind for kind in kinds.values() if kind.high])
    return MergedPieces(usable, lattice.motions(dimensions, flip, rotate), flip)


def orbit_of(piece: Shape, lattice: Lattice, dimensions: int, flip: bool | None, rotate: bool) -> Orbit:
    """The same for pieces that are interchangeable on a board of this lattice and these dimensions."""
    own, form, corner, paint = layout_of(piece)
    if own is not lattice:
        raise mixed(f"the piece {picture_of(piece)}", own, lattice)
    if len(corner) > dimensions:
        raise InputError(f"the piece {picture_of(piece)} has several layers, and the board is 2-D")
    if paint:
        return _as_orbit(
            painted_orbit(lattice, form, paint, lattice.motions_of(form, dimensions, flip, rotate))
        )
    find = _remembered_orbit if size_of(form) <= _LARGEST_REMEMBERED else _plain_orbit
    return find(lattice, form, dimensions, flip, rotate)


def _plain_orbit(lattice: Lattice, form: Form, dimensions: int, flip: bool | None, rotate: bool) -> Orbit:
    return lattice.orbit(form, lattice.motions_of(form, dimensions, flip, rotate)), ()


def _simple_words(pieces: object) -> list[str]:
    """A few words that are each a name or a small flat picture, and so mean the same wherever they stand."""
    words = pieces
    if type(pieces) is str and len(pieces) <= _MOST_SIMPLE_WORDS * _LONGEST_REMEMBERED:
        words = pieces.split(" ")
    if type(words) is not list or len(words) > _MOST_SIMPLE_WORDS:
        return []
    for word in words:
        if type(word) is not str or len(word) > _LONGEST_REMEMBERED:
            return []
        if word not in names.FORMS and ("#" not in word or word.strip("#./") or not all(word.split("/"))):
            return []
    return words


@lru_cache(maxsize=512)
def _remembered_word(word: str) -> Listed:
    return Listed(Shape(word), None)


_remembered_orbit = lru_cache(maxsize=512)(_plain_orbit)


def _as_orbit(orientations: Iterable[tuple[Form, Paint]]) -> Orbit:
    forms, paints = zip(*sorted(orientations, key=lambda pair: (pair[0], repr(pair[1]))), strict=True)
    return forms, paints
