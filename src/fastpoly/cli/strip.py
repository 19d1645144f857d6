"""`fastpoly strip` and `fastpoly fillomino strip`: the counts of a strip at every length."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import fastpoly
from fastpoly._checks import show
from fastpoly.cli.boards import add_pieces, given_pieces
from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Args, Parser, command, numbers, positive, sides_of
from fastpoly.cli.pictures import check_writable
from fastpoly.cli.searching import keywords
from fastpoly.errors import InputError
from fastpoly.search import SearchControl

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands

_FACTS = "terms", "recurrence", "function", "lengths"
_TERMS = 20


def register(commands: Commands) -> None:
    parser = command(
        commands,
        "strip",
        _pieces,
        "count the tilings of a strip at every length, and prove their recurrence",
        "fastpoly strip 4 tetrominoes:any",
        "fastpoly strip 2x3 I2:any --terms 1000 --b-file b028447.txt",
        "fastpoly strip 10 Y5:any --show lengths",
    )
    parser.add_argument("section", type=_section, metavar="SECTION", help="ROWS, or LAYERSxROWS")
    add_pieces(parser)
    parser.add_argument(
        "--lattice", default="square", metavar="NAME", help="square, hex, triangle or ball (default: square)"
    )
    _add_questions(parser)


def register_fillomino(commands: Commands) -> None:
    parser = command(
        commands,
        "strip",
        _fillomino,
        "count the valid grids of so many rows at every length, and prove their recurrence",
        "fastpoly fillomino strip 2 --candidates 1-4",
    )
    parser.add_argument("rows", type=positive, metavar="ROWS")
    parser.add_argument(
        "--candidates", type=numbers, required=True, metavar="LIST", help="the numbers to use, as 1-3,6"
    )
    _add_questions(parser)


def _add_questions(parser: Parser) -> None:
    add = parser.add_argument
    add("--terms", type=positive, metavar="N", help=f"count the lengths up to N (default: {_TERMS})")
    add(
        "--show",
        type=_facts,
        metavar="LIST",
        help=f"what to print, of {','.join(_FACTS)} (default: terms,recurrence; with --b-file, nothing)",
    )
    add("--b-file", metavar="FILE", help="write the terms as an OEIS b-file; - is standard output")
    add("--offset", type=int, choices=(0, 1), help="the first length in the b-file (default: 1)")
    add("--length", type=positive, metavar="N", help="print only the count at this length")
    parser.add_shared(memory=True)


def _section(text: str) -> tuple[int, ...]:
    sides = (int(text),) if text.strip().isdecimal() else sides_of(text)
    if sides is None or len(sides) > 2:
        raise argparse.ArgumentTypeError(
            f"a section is ROWS or LAYERSxROWS, such as 4 or 2x3, not {show(text)}"
        )
    return sides


def _facts(text: str) -> list[str]:
    facts = text.lower().replace(",", " ").split()
    if not facts or not set(facts) <= set(_FACTS):
        raise argparse.ArgumentTypeError(f"must be some of {','.join(_FACTS)}, not {show(text)}")
    return facts


def _pieces(args: Args, console: Console) -> Status:
    pieces = given_pieces(args, args.lattice)
    strip = fastpoly.strip(args.section, pieces, flip=args.flip, rotate=args.rotate, lattice=args.lattice)
    return _report(args, console, strip)


def _fillomino(args: Args, console: Console) -> Status:
    return _report(args, console, fastpoly.fillomino.strip(args.rows, args.candidates))


def _report(args: Args, console: Console, strip: fastpoly.StripSequence) -> Status:
    shown = args.show or (() if args.b_file else _FACTS[:2])
    _check(args, shown)
    control = SearchControl(**keywords(args, console))  # the questions share the timeout
    options: dict[str, Any] = {"progress": lambda done: control.check(done.fraction), "memory": args.memory}
    if args.length:
        count = strip.count(args.length, **options)
        console.json(count=count) if args.json else console.print(str(count))
        return Status.DONE
    facts: dict[str, object] = {}

    def tell(title: str, text: object, **data: object) -> None:
        facts.update(data) if args.json else console.print(f"{title}: {text}")

    terms = strip.counts(args.terms or _TERMS, **options) if args.b_file or "terms" in shown else []
    if args.b_file:
        _write_b_file(args, console, terms)
    if "terms" in shown:
        tell("terms from n = 1", ", ".join(map(str, terms)), terms=terms)
    if "recurrence" in shown:
        rule = strip.recurrence(**options)
        right = _sum([(value, f"a(n-{back})") for back, value in enumerate(rule, 1)])
        tell(f"recurrence for n > {len(rule)}", f"a(n) = {right}", recurrence=rule)
    if "function" in shown:
        top, bottom = strip.generating_function(**options)
        text = f"({_polynomial(top)}) / ({_polynomial(bottom)})"
        tell("generating function", text, numerator=top, denominator=bottom)
    if "lengths" in shown:
        lengths = strip.lengths(**options)
        tell("lengths", lengths, lengths=vars(lengths))
    if args.json:
        console.json(**facts)
    return Status.DONE


def _check(args: Args, shown: Sequence[str]) -> None:
    for name in "terms", "show", "b_file":
        if args.length and getattr(args, name):
            raise InputError(
                f"--{name.replace('_', '-')} does not go with --length, which prints only a number"
            )
    if args.offset is not None and not args.b_file:
        raise InputError("--offset is for a b-file: add --b-file FILE")
    if args.terms and not args.b_file and "terms" not in shown:
        raise InputError("--terms would have no effect: add terms to --show")
    if args.b_file == "-" and (args.json or shown):
        raise InputError("--b-file - does not go with --json or --show, which would print into the file")
    if args.b_file not in (None, "-"):
        check_writable(args.b_file)


def _write_b_file(args: Args, console: Console, terms: list[int]) -> None:
    lines = [f"{length} {term}\n" for length, term in enumerate([1, *terms])][0 if args.offset == 0 else 1 :]
    if args.b_file == "-":
        console.print("".join(lines), end="")
    else:
        with open(args.b_file, "w", encoding="ascii", newline="\n") as file:
            file.writelines(lines)


def _polynomial(coefficients: Sequence[int]) -> str:
    """
    >>> _polynomial([1, -1, 0, 4])
    '1 - x + 4*x^3'
    """
    return _sum(
        [(value, {0: "", 1: "x"}.get(power, f"x^{power}")) for power, value in enumerate(coefficients)]
    )


def _sum(terms: list[tuple[int, str]]) -> str:
    parts = [
        f"{'-' if value < 0 else '+'} {name if name and abs(value) == 1 else f'{abs(value)}*{name}'.rstrip('*')}"
        for value, name in terms
        if value
    ]
    return " ".join(parts).removeprefix("+ ") or "0"
