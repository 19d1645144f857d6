"""The PIECE arguments: names, blocks, pictures, and files of them."""

import os
import re
from collections.abc import Sequence
from functools import partial

from fastpoly.cli.source import parsed
from fastpoly.errors import InputError
from fastpoly.shapes import Shape
from fastpoly.tiling.readers.files import read_file
from fastpoly.tiling.readers.strings import Listed, counted, is_drawn, is_spaced, read_pieces, split_count

_COUNT = re.compile(r"(:[\w-]+)?$")
_FILE_NAME = re.compile(r"-|.*\w\.[a-z]{2,4}")


def pieces_of(arguments: Sequence[str], lattice: str = "square", is_solid: bool = False) -> list[Listed]:
    """The `pieces` of a Tiling. `is_solid` says whether its board has layers."""
    return list(read_pieces(entry for text in arguments for entry in _read_argument(text, lattice, is_solid)))


def _read_argument(argument: str, lattice: str, is_solid: bool) -> list[Listed]:
    """A name or a picture means itself, even where a file is called so."""
    name, read = _COUNT.sub("", argument, 1), partial(read_file, lattice=lattice, is_solid=is_solid)
    if "\n" in name.strip() and is_drawn(name, lattice):  # as from "$(cat piece.txt)"
        entries = read(name)
    elif is_spaced(name, lattice) and is_drawn(name, lattice):
        entries = [Listed(Shape(name, lattice), None)]
    else:
        try:
            return list(read_pieces(argument, lattice))
        except InputError:
            if not _FILE_NAME.fullmatch(name) and (os.path.isdir(name) or not os.path.exists(name)):
                raise
        entries = parsed(name, read)
    return list(counted(entries, split_count(argument[len(name) :])[1], argument))
