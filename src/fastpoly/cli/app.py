"""Chooses the command, runs it, and turns every way of ending into an exit status."""

import argparse
import contextlib
import errno
import os
import re
import sys
import warnings
from collections.abc import Iterator, Sequence

import fastpoly
from fastpoly.cli import challenge, cover, demo, fillomino, plane, shapes, strip, tile
from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Parser, check_flags
from fastpoly.errors import FastpolyError, LimitError, SearchTimeout

_EPILOG = """\
examples:
  fastpoly demo
  fastpoly tile 6x10 pentominoes --count
  fastpoly fillomino solve "https://puzz.link/p?fillomino/2/2/1i"

Each command has its own --help.
Exit status: 0 done, 1 no solution or an invalid grid, 2 bad input, 3 a limit or the timeout, 130 interrupted.
"""


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    for name in "stdout", "stderr":
        if getattr(sys, name) is None:  # the shell closed it
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    console = Console()
    with _python_set_up_for(console):
        try:
            try:
                return _run(list(sys.argv[1:] if argv is None else argv), console)
            finally:
                console.flush()
        except BrokenPipeError:
            _discard_output()
            return Status.DONE
        except KeyboardInterrupt:
            console.remark("interrupted")
            return Status.INTERRUPTED
        except (LimitError, SearchTimeout, MemoryError) as error:
            console.remark(str(error) or "out of memory")
            return Status.LIMIT
        except FastpolyError as error:
            console.remark(str(error))
            return Status.BAD_INPUT
        except OSError as error:
            if os.name == "nt" and error.errno == errno.EINVAL and error.filename is None:  # a closed pipe
                _discard_output()
                return Status.DONE
            console.remark(f"{error.filename or 'input or output failed'}: {error.strerror or error}")
            if error.filename is None:
                _discard_output()
            return Status.BAD_INPUT


def build_parser() -> Parser:
    parser = Parser(prog="fastpoly", description=fastpoly.__doc__, epilog=_EPILOG)
    parser.add_argument("--version", action="version", version=f"fastpoly {fastpoly.__version__}")
    commands = parser.commands()
    for module in demo, fillomino, tile, challenge, strip, plane, shapes, cover:
        module.register(commands)
    return parser


def _run(argv: list[str], console: Console) -> int:
    try:
        args = _parse(argv)
    except SystemExit as stop:  # argparse has printed the help, or the mistake
        return int(stop.code or 0)
    check_flags(args)
    with console.verbose() if args.verbose else contextlib.nullcontext():
        status: Status = args.run(args, console)
    return status


def _parse(argv: list[str]) -> argparse.Namespace:
    args, extra = build_parser().parse_known_args(argv)
    if not extra:
        return args
    for word in extra:
        if re.fullmatch(r"-[A-Z][0-9]'?", word):
            fastpoly.pieces(word)  # whose error says how a piece is left out
    # Flags between the pieces need the intermixed parser, which also reports an unknown flag in context.
    command: Parser = args.parser
    names = command.prog.split()[1:]
    if argv[: len(names)] != names:
        command.error(f"flags go after the command, unlike {extra[0]}")
    return command.parse_intermixed_args(argv[len(names) :])


@contextlib.contextmanager
def _python_set_up_for(console: Console) -> Iterator[None]:
    """Warnings become remarks, and a count of any length can be printed."""
    digits = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *where, **more: console.remark(f"warning: {message}")
            yield
    finally:
        sys.set_int_max_str_digits(digits)


def _discard_output() -> None:
    """Keep Python from trying, as it exits, to write what standard output has already refused."""
    with contextlib.suppress(OSError, ValueError):
        target = sys.stdout.fileno()
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), target)
