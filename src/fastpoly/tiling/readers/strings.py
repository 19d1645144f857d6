"""Reading a set of pieces as users write it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

from fastpoly import _text
from fastpoly._checks import show, within_limit
from fastpoly.cover.bounds import Bounds, bounds_of
from fastpoly.errors import InputError
from fastpoly.shapes import Board, Shape, box, is_picture, members, names
from fastpoly.shapes.forms import MAX_CELLS

MAX_PIECES = 1 << 16
_MAX_CHARACTERS = 1 << 22  # of a string or a file of pieces
_LISTED = "pieces in a list (give a count instead of repeating one)"
_BLOCK = re.compile(r"[0-9]{1,18}([xX×][0-9]{1,18}){1,2}")
_SPACED = r"(?<![^\s/])[#.] [#.](?![^\s/:])|/ +[#.^v]"


class Listed(NamedTuple):
    piece: Shape
    bounds: Bounds | None
    one_sided: bool = False  # it came from a set that lists mirror images apart


def read_pieces(pieces: Any, lattice: str = "square") -> Iterator[Listed]:
    """Names, pictures and cells are read on `lattice`. A Shape keeps its own."""
    cells = 0
    for number, entry in enumerate(_read_all(pieces, lattice), 1):
        within_limit(number, MAX_PIECES, _LISTED)
        within_limit(cells := cells + len(entry.piece), MAX_CELLS, "cells in all pieces together")
        yield entry


def _read_all(pieces: Any, lattice: str) -> Iterator[Listed]:
    if isinstance(pieces, Mapping):
        for key, count in pieces.items():
            if isinstance(count, str):
                bounds = read_count(count, show({key: count}))
            else:
                bounds = bounds_of(count, f"the piece {show(key)}")
            yield from counted(_read_one(key, lattice), bounds, key)
    elif isinstance(pieces, str):
        yield from _read_string(pieces, lattice)
    elif isinstance(pieces, Shape | Board):
        yield from _read_one(pieces, lattice)
    elif isinstance(pieces, Iterable) and not isinstance(pieces, bytes) and not hasattr(pieces, "__array__"):
        is_set = isinstance(pieces, set | frozenset)  # its own order differs from one process to the next
        for piece in sorted(pieces, key=repr) if is_set else pieces:
            yield from _read_one(piece, lattice)
    else:
        raise InputError(
            f"pieces are a string of names, a list of shapes or a dict of counts, not {show(pieces)}"
        )


def counted(entries: Iterable[Listed], bounds: Bounds | None, owner: object) -> Iterator[Listed]:
    """`entries`, each with `bounds` if there are any. `owner` is what the user gave that count to."""
    for entry in entries:
        if bounds is not None and entry.bounds is not None:
            raise InputError(f"the piece {show(owner)} is given two counts")
        yield entry._replace(bounds=bounds or entry.bounds)


def split_count(word: str) -> tuple[str, Bounds | None]:
    """What stands before a colon, and the count after it."""
    name, colon, count = word.partition(":")
    return name, read_count(count, show(word)) if colon else None


def read_count(count: str, owner: str) -> Bounds:
    """The uses that 2, 0-3, 1-any or any allow."""
    found = re.fullmatch(r"([0-9]{1,18})(?:-([0-9]{1,18}|any))?|any", count.lower())
    if found is None:
        raise InputError(f"cannot read the count in {owner}: write it like :2, :0-3 or :any")
    low, high = found[1] or "0", found[2] or found[1] or "any"
    return bounds_of((int(low), None if high == "any" else int(high)), owner)


def _read_one(piece: Any, lattice: str) -> Iterator[Listed]:
    """A member of a list. There a picture may hold spaces, since they need not separate pieces."""
    if isinstance(piece, Listed):
        yield piece
    elif isinstance(piece, str) and not is_drawn(piece, lattice):
        if not piece.strip():
            raise InputError("a piece is an empty string")
        yield from _read_string(piece, lattice)
    elif isinstance(piece, tuple) and piece and all(isinstance(number, int) for number in piece):
        raise InputError(f"{show(piece)} is a cell, not a piece: wrap a piece's cells in Shape(...)")
    else:
        yield Listed(Shape(piece, None if isinstance(piece, Shape | Board) else lattice), None)


def check_length(text: str) -> None:
    within_limit(len(text), _MAX_CHARACTERS, "characters in the text of pieces")


def is_drawn(text: str, lattice: str) -> bool:
    """Whether `text` is a picture. O1 and 1x10 name pieces, although they are all marks of one."""
    check_length(text)
    if "#" in text and not text.strip("#./"):
        return True
    return is_picture(text, lattice) and not any(
        names.named_form(word) or _BLOCK.fullmatch(word) for word in set(text.split())
    )


def is_spaced(text: str, lattice: str) -> bool:
    """Whether `text` has marks a space apart, as the other lattices are drawn, or a row that starts with a space."""
    return lattice != "square" and bool(re.search(_SPACED, text))


def _read_string(text: str, lattice: str) -> Iterator[Listed]:
    check_length(text)
    words = text.replace(",", " ").split(maxsplit=MAX_PIECES)
    within_limit(len(words), MAX_PIECES, _LISTED)
    if names.FORMS.keys() >= set(words):  # the usual case needs none of the care below
        yield from (Listed(Shape(word, lattice), None) for word in words)
        return
    lines = [line.replace(",", " ").split() for line in text.strip().splitlines()]
    is_rows = len(lines) > 1 and "/" not in text and max(map(len, lines)) == 1
    if (is_rows or _text.is_framed(text)) and is_drawn(text, lattice):
        yield Listed(Shape(text, lattice), None)
        return
    if is_spaced(text, lattice):
        raise InputError(
            f"the pieces {show(text)} are ambiguous: in a string a space separates pieces, so draw each without "
            "spaces, as ##/#., or give a list of pictures"
        )
    _check_words(text, words)
    for above, below in pairwise(filter(None, lines)):
        ends = above[-1], below[0].partition(":")[0]
        if all("/" not in word and is_drawn(word, lattice) for word in ends):
            raise InputError(
                f"the pieces are ambiguous: {show(above[-1])} and {show(below[0])} could be two pieces or rows of "
                "one. In a string a space separates pieces, so write rows with / and gaps with a dot, or give a "
                "list of pictures"
            )
    read = cache(lambda word: list(_read_word(word, lattice)))  # a long string repeats its words
    for word in chain.from_iterable(lines):
        yield from read(word)


def _check_words(text: str, words: list[str]) -> None:
    """Refuse words that may be parts of one picture, or the count of the piece before them."""
    pictures = [word.partition(":")[0] for word in words if "/" in word]
    is_ragged = any(len(set(map(len, word.removesuffix("/").split("/"))) - {0}) > 1 for word in pictures)
    is_one = is_ragged and " " in text.strip() and len(set(map(len, text.partition(":")[0].split("/")))) == 1
    if words[1:] and (is_one or any(word[:1] == "/" or word[-1:] == "/" for word in pictures)):
        raise InputError(
            f"the pieces {show(text)} are ambiguous, since a space could start another piece or be a gap within one: "
            "write a gap as a dot, and no space beside a slash"
        )
    for piece, word in pairwise(words):
        if (word.isdigit() and piece.strip("01/")) or (word == "x5" and piece != piece.lower()):
            raise InputError(
                f"{show(word)} is ambiguous, being either a piece or the count of {show(piece)}: a count follows a "
                "colon, as in I2:3, and a piece is named like X5 or drawn with #"
            )


def _read_word(word: str, lattice: str) -> Iterator[Listed]:
    name, bounds = split_count(word)
    key = name.lower().replace("_", "-")
    for piece in members(key, lattice) if key in names.PIECE_SETS else [_shape(name, lattice)]:
        yield Listed(piece, bounds, key in names.ONE_SIDED_SETS)


def _shape(word: str, lattice: str) -> Shape:
    if _BLOCK.fullmatch(word):
        sides = [1, *map(int, re.findall("[0-9]+", word))][-3:]
        if not all(sides):
            raise InputError(f"the block {show(word)} is empty: each side is at least 1")
        return Shape(box(*sides, lattice=lattice))
    if re.fullmatch(r"-[A-Za-z][\w'-]*", word):
        raise InputError(
            f"cannot read the piece {show(word)}: a minus takes nothing from a set. List the pieces that you "
            "want, or delete one from the dict that fastpoly.pieces gives"
        )
    if re.fullmatch(r"[2-9]\d*|\d+[x*×]?[a-z].*|[a-z]\d'?[x*×]\d+", word, re.IGNORECASE):
        raise InputError(f"cannot read the piece {show(word)}: a count follows a colon, as in I2:3")
    try:
        return Shape(word, lattice)
    except InputError as error:
        if word[:1].isalpha():  # the message has the name
            raise
        raise InputError(f"in the piece {show(word)}, {error}") from None
