"""Reading a set of pieces as users write it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, pairwise
from typing import Any, NamedTuple

from fastpoly._checks import show, within_limit
from fastpoly.cover.bounds import UNLIMITED, Bounds, bounds_of
from fastpoly.errors import InputError
from fastpoly.shapes import Board, Shape, box, names
from fastpoly.shapes.pictures import PICTURE_MARKS

_LONGEST_COUNT = 18
_MAX_CHARACTERS = 1 << 22  # of a string of pieces
_BLOCK = re.compile(r"[0-9]{1,18}([xX×][0-9]{1,18}){1,2}")


class Listed(NamedTuple):
    piece: Shape
    bounds: Bounds | None
    one_sided: bool = False  # it came from a set that lists mirror images apart


def read_pieces(pieces: Any) -> Iterator[Listed]:
    if isinstance(pieces, Mapping):
        for key, count in pieces.items():
            for entry in _read_one(key):
                if entry.bounds is not None:
                    raise InputError(f"the piece {show(key)} is given two counts")
                yield entry._replace(bounds=bounds_of(count, f"the piece {show(key)}"))
    elif isinstance(pieces, str):
        yield from _read_string(pieces)
    elif isinstance(pieces, Shape | Board):
        yield from _read_one(pieces)
    elif isinstance(pieces, Iterable) and not isinstance(pieces, bytes) and not hasattr(pieces, "__array__"):
        is_set = isinstance(pieces, set | frozenset)  # its own order differs from one process to the next
        for piece in sorted(pieces, key=repr) if is_set else pieces:
            yield from _read_one(piece)
    else:
        raise InputError(
            f"pieces are a string of names, a list of shapes or a dict of counts, not {show(pieces)}"
        )


def _read_one(piece: Any) -> Iterator[Listed]:
    """A member of a list. There a picture may hold spaces, since they need not separate pieces."""
    if isinstance(piece, str) and not _is_picture(piece):
        if not piece.strip():
            raise InputError("a piece is an empty string")
        yield from _read_string(piece)
    elif isinstance(piece, tuple) and piece and all(isinstance(number, int) for number in piece):
        raise InputError(f"{show(piece)} is a cell, not a piece: wrap a piece's cells in Shape(...)")
    else:
        yield Listed(Shape(piece), None)


def _is_picture(text: str) -> bool:
    words = text.split()
    return bool(words) and PICTURE_MARKS.issuperset(text) and not any(map(_is_word, words))


def _is_word(word: str) -> bool:
    """Whether `word` names a piece, although it may be all marks of a picture, as O1 and 1x10 are."""
    return bool(names.named_form(word) or _BLOCK.fullmatch(word))


def _read_string(text: str) -> Iterator[Listed]:
    within_limit(len(text), _MAX_CHARACTERS, "characters in a string of pieces")
    lines = [line.replace(",", " ").split() for line in text.strip().splitlines()]
    if len(lines) > 1 and _is_picture(text) and "/" not in text and max(map(len, lines)) == 1:
        yield Listed(Shape(text), None)
        return
    for above, below in pairwise(filter(None, lines)):
        if _is_row(above[-1]) and _is_row(below[0].partition(":")[0]):
            raise InputError(
                f"the pieces are ambiguous: {show(above[-1])} and {show(below[0])} could be two pieces or rows of "
                "one. In a string a space separates pieces, so write rows with / and gaps with a dot, or give a "
                "list of pictures"
            )
    for word in chain.from_iterable(lines):
        name, colon, count = word.partition(":")
        bounds = _read_count(count, word) if colon else None
        key = name.lower().replace("_", "-")
        for piece in _members(key) if key in names.SETS else [_shape(name)]:
            yield Listed(piece, bounds, key in names.ONE_SIDED_SETS)


def _is_row(word: str) -> bool:
    return "/" not in word and _is_picture(word)


def _shape(word: str) -> Shape:
    if _BLOCK.fullmatch(word):
        sides = [1, *map(int, re.findall("[0-9]+", word))][-3:]
        if not all(sides):
            raise InputError(f"the block {show(word)} is empty: each side is at least 1")
        return Shape(list(box(*sides)))
    if re.fullmatch(r"[2-9]\d*|\d+[x*×]?[a-z].*|[a-z]\d'?[x*×]\d+", word, re.IGNORECASE):
        raise InputError(f"cannot read the piece {show(word)}: a count follows a colon, as in I2:3")
    try:
        return Shape(word)
    except InputError as error:
        if word[:1].isalpha():  # the message has the name
            raise
        raise InputError(f"in the piece {show(word)}, {error}") from None


def _members(name: str) -> Iterable[Shape]:
    if (words := names.SETS[name]) is not None:
        return map(Shape, words.split())
    from fastpoly.shapes.enumeration import polyominoes

    return polyominoes(6)


def _read_count(count: str, word: str) -> Bounds:
    if count.lower() == "any":
        return 0, UNLIMITED
    ends = count.lower().split("-")
    numbers = [int(end) for end in ends if end.isascii() and end.isdigit() and len(end) <= _LONGEST_COUNT]
    if len(ends) == 2 and len(numbers) == 1 and ends[1] == "any":
        return bounds_of((numbers[0], None), show(word))
    if len(ends) > 2 or len(numbers) != len(ends):
        raise InputError(f"cannot read the count in {show(word)}: write it like :2, :0-3 or :any")
    return bounds_of((numbers[0], numbers[-1]), show(word))
