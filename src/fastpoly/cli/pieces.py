"""The PIECE arguments: names, blocks, pictures, and files of them."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, islice

from fastpoly import _text
from fastpoly._checks import show, within_limit
from fastpoly.cli.source import parsed
from fastpoly.cover.bounds import Bounds
from fastpoly.errors import InputError
from fastpoly.shapes import Shape, names
from fastpoly.shapes.pictures import side_by_side
from fastpoly.tiling.pieces import MAX_PIECES
from fastpoly.tiling.reading import (
    Listed,
    check_length,
    counted,
    is_drawn,
    is_spaced,
    read_pieces,
    split_count,
)

_COUNT = re.compile(r"(:[\w-]+)?$")
_FILE_NAME = re.compile(r"-|.*\w\.[a-z]{2,4}")
_CAPTION_COUNT = re.compile(r"(?:^|[\s(])(?:[x×] ?(\d+)|(\d+) ?(?:[x×]|copies|times))(?:[\s)]|$)")


def pieces_of(arguments: Sequence[str], lattice: str = "square") -> list[Listed]:
    """The `pieces` of a Tiling."""
    entries = (entry for argument in arguments for entry in _read_argument(argument, lattice))
    return _bounded(read_pieces(entries))


def _read_argument(argument: str, lattice: str) -> list[Listed]:
    """A name or a picture means itself, even where a file is called so."""
    name = _COUNT.sub("", argument, 1)
    if "\n" in name.strip() and is_drawn(name, lattice):  # as from "$(cat piece.txt)"
        entries = _read_file(name, lattice)
    elif is_spaced(name, lattice) and is_drawn(name, lattice):
        entries = [Listed(Shape(name, lattice), None)]
    else:
        try:
            return _bounded(read_pieces(argument, lattice))
        except InputError:
            if not _FILE_NAME.fullmatch(name) and (os.path.isdir(name) or not os.path.exists(name)):
                raise
        entries = parsed(name, partial(_read_file, lattice=lattice))
    return list(counted(entries, split_count(argument[len(name) :])[1], argument))


def _bounded(entries: Iterator[Listed]) -> list[Listed]:
    listed = list(islice(entries, MAX_PIECES + 1))
    within_limit(len(listed), MAX_PIECES, "pieces in a list (give a count instead of repeating one)")
    return listed


def _read_file(text: str, lattice: str) -> list[Listed]:
    """Drawings, between blank lines or captions or side by side, and lines of pieces as in a string."""
    check_length(text)
    lines = _text.lines(text)
    if (
        lines
        and lines[0][1].lower() in names.PIECE_SETS
        and any(_is_row(row, lattice) for _, row in lines if row)
    ):
        raise InputError(
            f"line {lines[0][0]} is ambiguous, being either a title or a set of pieces: "
            f"remove it, or write {lines[0][1]}:1"
        )
    entries = _bounded(read_pieces(_entries(lines, lattice)))
    if not entries:
        raise InputError("it holds no piece")
    return entries


def _entries(lines: list[_text.Line], lattice: str) -> Iterator[Listed]:
    for filled, group in groupby(lines, lambda line: bool(line[1].strip(",;\t"))):
        block = list(group)
        try:
            yield from _read_block([line for _, line in block], lattice) if filled else ()
        except InputError as error:
            raise InputError(f"in the pieces from line {block[0][0]}: {error}") from None


def _read_block(lines: list[str], lattice: str) -> Iterator[Listed]:
    """A line of words directly above a drawing is its caption, and may give its count."""
    if all(line.lstrip().startswith("[[") and line.count("[") == line.count("]") for line in lines):
        yield from (Listed(Shape(line.rstrip(","), lattice), None) for line in lines)
        return
    if _text.is_framed(whole := "\n".join(lines)):
        yield from read_pieces([whole], lattice)
        return
    labels, below = lines[0].split(), "".join(lines[1:])
    if below and all(len(label) == 1 and label.isalnum() and label not in below + "0" for label in labels):
        lines = lines[1:]  # letters or digits that name the drawings below
    runs = [(drawn, list(run)) for drawn, run in groupby(lines, partial(_is_row, lattice=lattice))]
    caption = ""
    for index, (drawn, run) in enumerate(runs):
        if drawn:
            drawings = side_by_side(run, is_staggered=lattice == "hex")
            shapes = [Shape(_layered(drawing), lattice) for drawing in drawings]
            _check_caption(caption, shapes, lattice)
            yield from counted((Listed(shape, None) for shape in shapes), _count_in(caption), caption)
            continue
        caption = run.pop() if index + 1 < len(runs) else ""
        for line in run:
            if not _is_prose(line, lattice):
                yield from read_pieces(line, lattice)


def _is_row(line: str, lattice: str) -> bool:
    """Whether `line` is part of a drawing of several lines. A slash makes a picture whole on its line."""
    if line.strip() == "//" or re.match(_text.CAPTION, line.strip()):
        return True
    words = re.sub(r'[,;"\t]', " ", line).split()
    return "/" not in line and all(len(word) == 1 or is_drawn(word, lattice) for word in words)


def _layered(drawing: str) -> str:
    """A blank line ends a piece here, so layers have captions, or a line of // between them."""
    layers = re.split(r"(?m)^ *// *\n", drawing + "\n")
    return "".join(f"layer {n}\n{layer}" for n, layer in enumerate(layers)) if layers[1:] else layers[0]


def _is_prose(line: str, lattice: str) -> bool:
    """Whether `line` is a title or a comment. Its first word tells, so that a misspelt name is still refused."""
    first, *others = line.replace(",", " ").split() or [""]
    if first in ("#", "//") and _text.has_word(line):
        return True
    try:
        next(read_pieces(first, lattice))
    except InputError as error:
        return first.rstrip(":").isalpha() and (bool(others) or "did you mean" not in str(error))
    return False


def _check_caption(caption: str, shapes: list[Shape], lattice: str) -> None:
    """A caption may name the pieces below it. If it names others, they may be meant as well."""
    try:
        named = {entry.piece.canonical() for entry in _bounded(read_pieces(caption, lattice))}
    except InputError:
        return
    if not named <= {shape.canonical() for shape in shapes}:
        raise InputError(
            f"{show(caption)} is ambiguous, being either a caption or more pieces: "
            "reword it, or put a blank line below it"
        )


def _count_in(caption: str) -> Bounds | None:
    if times := _CAPTION_COUNT.search(caption):
        return split_count(f":{times[1] or times[2]}")[1]
    count = re.search(r": ?(any|\d[\w-]*)$", caption)
    return split_count(f":{count[1]}")[1] if count else None
