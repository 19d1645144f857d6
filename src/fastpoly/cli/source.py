"""Where a command's input comes from: a file, standard input, or the argument itself."""

import os
import sys
from collections.abc import Callable
from typing import BinaryIO, TypeVar

from fastpoly._text import MAX_BYTES, decode
from fastpoly.errors import InputError, LimitError

T = TypeVar("T")


def parsed(
    argument: str,
    parse: Callable[[str], T],
    is_content: Callable[[str], object] = lambda text: False,
    hint: str = "",
) -> T:
    """`parse` of the file that `argument` names, or of `argument` if there is none and it `is_content`.

    `hint` says what else a missing file's name could have been meant as.
    """
    # "../.." is a grid of blanks, although it names a folder too.
    is_file = argument in ("-", ".") or (os.path.exists(argument) and not os.path.isdir(argument))
    if not is_file and is_content(argument):
        return parse(argument)
    return parsed_bytes(argument, lambda data: parse(decode(data)), hint)


def is_burrtools(argument: str) -> bool:
    """Whether `argument` names a BurrTools file, by the ending that BurrTools gives it."""
    return argument.lower().endswith((".xmpuzzle", ".xmpuzzle.gz", ".xml"))


def parsed_bytes(argument: str, parse: Callable[[bytes], T], hint: str = "") -> T:
    """`parse` of the content of the file that `argument` names. Errors name the file."""
    name = "standard input" if argument == "-" else argument
    try:
        return parse(_bytes_of(argument))
    except OSError as error:
        advice = f"; {hint}" if hint and not os.path.exists(argument) else ""
        raise InputError(f"cannot read {name}: {error.strerror}{advice}") from None
    except (InputError, LimitError) as error:
        raise type(error)(f"{name}: {error}") from None


def _bytes_of(argument: str) -> bytes:
    if argument != "-":
        with open(argument, "rb") as file:
            return _bounded(file)
    if sys.stdin is None:
        raise InputError("it is closed")
    return _bounded(sys.stdin.buffer)


def _bounded(file: BinaryIO) -> bytes:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise LimitError(f"it is longer than the limit of {MAX_BYTES:,} bytes")
    return data
