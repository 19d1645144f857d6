"""The parser, and the flags and kinds of value that commands share."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

from fastpoly._checks import show, within_limit
from fastpoly.cli.console import Console, Status, harmless
from fastpoly.cli.pictures import add_picture_flags, check_picture_flags
from fastpoly.errors import InputError

if TYPE_CHECKING:
    Commands: TypeAlias = argparse._SubParsersAction["Parser"]

Args: TypeAlias = argparse.Namespace

_SIZE = re.compile(r"\s*[0-9]+(\s*[xX×]\s*[0-9]+)+\s*")
_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}
_MOST_CANDIDATES = 1 << 16
_FOR_COUNTS = ("checkpoint", "scheduler", "memory")


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # No abbreviations, since a later flag could make one ambiguous.
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **options)

    def error(self, message: str) -> NoReturn:
        self.exit(Status.BAD_INPUT, f"{self.prog}: {harmless(message)}\nSee `{self.prog} --help`.\n")

    def commands(self) -> Commands:
        """The commands below this one. Given none of them, it prints its help."""
        self.set_defaults(run=_help, parser=self, verbose=False)
        return self.add_subparsers(title="commands", metavar="COMMAND")

    def add_verbs(self, things: str) -> argparse._MutuallyExclusiveGroup:
        """--count, --all and --limit. Returns the group of flags of which one at most is given."""
        verbs = self.add_mutually_exclusive_group()
        verbs.add_argument("--count", action="store_true", help=f"print the number of {things}")
        verbs.add_argument("--all", action="store_true", help=f"print all {things}, as they are found")
        self.add_argument("--limit", type=positive, metavar="N", help=f"print up to N {things}")
        return verbs

    def add_shared(self, *, output: str = "", counts: bool = False, memory: bool = False) -> None:
        """The shared flags. `output` says what a picture shows, if there is one."""
        add = self.add_argument_group("shared options").add_argument
        add("--json", action="store_true", help="print the result as JSON")
        if output:
            add_picture_flags(self, output)
        add("--timeout", type=float, metavar="SECONDS", help="give up after this long, with status 3")
        add("--workers", type=int, default=-1, metavar="N", help="threads to use (default: all cores)")
        if counts:
            add("--checkpoint", metavar="FILE", help="save a count's progress here, and resume from it")
            add("--scheduler", metavar="ADDRESS", help="count on the Dask cluster at this address")
        if memory:
            add(
                "--memory",
                type=byte_count,
                metavar="SIZE",
                help="for states in memory, as 500M (default: 1G)",
            )


def command(
    commands: Commands, name: str, run: Callable[[Args, Console], Status], summary: str, *examples: str
) -> Parser:
    epilog = "examples:\n" + "".join(f"  {example}\n" for example in examples)
    parser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    parser.epilog = epilog
    parser.add_argument("--verbose", action="store_true", help="say which method was chosen, and its work")
    parser.set_defaults(run=run, parser=parser)
    return parser


def _help(args: Args, console: Console) -> Status:
    console.print(args.parser.format_help(), end="")
    return Status.DONE


def check_flags(args: Args) -> None:
    """Refuse, before any search, flags that would be ignored and a picture that could not be saved."""
    given = {name for name, value in vars(args).items() if value is not None and value is not False}
    if "count" in given:
        for name in given & {"limit", "output", "plain"}:
            raise InputError(f"--{name} does not go with --count, which prints only a number")
    elif "count" in args:
        allowed = {"memory"} if given & {"sample", "most", "fewest"} else set()
        for name in given.intersection(_FOR_COUNTS) - allowed:
            raise InputError(f"--{name} is for counts: add --count")
    if {"plain", "json"} <= given:
        raise InputError("--plain does not go with --json")
    check_picture_flags(args)


def sides_of(text: str) -> tuple[int, ...] | None:
    """The numbers in a size such as 6x10 or 3×4×5, or None if `text` is no size."""
    return tuple(map(int, re.findall("[0-9]+", text))) if _SIZE.fullmatch(text) else None


def size(text: str) -> tuple[int, ...]:
    sides = sides_of(text)
    if sides is None or len(sides) != 2:
        raise argparse.ArgumentTypeError(f"a size is ROWSxCOLS, such as 6x10, not {show(text)}")
    return sides


def positive(text: str) -> int:
    if not re.fullmatch("0*[1-9][0-9]*", text):
        raise argparse.ArgumentTypeError(f"must be a whole number from 1, not {show(text)}")
    return int(text)


def byte_count(text: str) -> int:
    """
    >>> byte_count("1.5K"), byte_count("2 GiB")
    (1536, 2147483648)
    """
    match = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]+)?) ?(?:([kmgt])i?)?b?", text.lower())
    if match is None:
        raise argparse.ArgumentTypeError(f"must be a size such as 500M or 2G, not {show(text)}")
    return int(float(match[1]) * _UNITS[match[2] or ""])


def numbers(text: str) -> list[int]:
    """
    >>> numbers("1-3,6")
    [1, 2, 3, 6]
    """
    found: list[int] = []
    for part in re.split(r"\s*,\s*|\s+", text.strip()):
        match = re.fullmatch(r"([0-9]+)(?:(?:-|\.\.)([0-9]+))?", part)
        low, high = (int(match[1]), int(match[2] or match[1])) if match else (1, 0)
        if low > high:
            raise argparse.ArgumentTypeError(f"must be numbers and ranges, as in 1-3,6, not {show(text)}")
        within_limit(len(found) + high - low + 1, _MOST_CANDIDATES, "candidates")
        found += range(low, high + 1)
    return found
