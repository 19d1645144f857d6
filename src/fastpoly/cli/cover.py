"""`fastpoly cover`: exact cover, from Knuth's DLX text or a matrix of 0 and 1."""

from __future__ import annotations

import re
from collections.abc import Hashable
from functools import partial
from itertools import compress
from typing import TYPE_CHECKING, Any

from fastpoly import Colored, ExactCover
from fastpoly._text import ambiguous, is_framed, lines
from fastpoly.cli.console import Console, Status, harmless
from fastpoly.cli.flags import Args, command
from fastpoly.cli.searching import (
    add_questions,
    asks_question,
    keywords,
    report_count,
    report_question,
    report_solutions,
    wanted,
)
from fastpoly.cli.source import parsed
from fastpoly.cover.formats import matrix
from fastpoly.errors import InputError

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands

_LONGEST_ROW = 1000  # that is looked at, to tell the format
_LAST_ENTRY = r'(?i)(^|[\s,;"])([01][01.e+]*|true|false)$'


def register(commands: Commands) -> None:
    parser = command(
        commands,
        "cover",
        _cover,
        "solve an exact-cover problem, given as Knuth's DLX text or as a matrix of 0 and 1",
        "fastpoly cover queens.dlx --count",
        r"printf 'a b\na\nb\na b\n' | fastpoly cover - --all",
    )
    parser.add_argument("source", metavar="FILE|-", help="a file, or - for standard input")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=("dlx", "matrix"),
        help="the format of the input (default: detected)",
    )
    add_questions(parser, parser.add_verbs("solutions"), "options")
    parser.add_shared(counts=True, memory=True)


def _cover(args: Args, console: Console) -> Status:
    is_question = asks_question(args)
    problem = parsed(args.source, partial(_read, format=args.format))
    if args.count:
        return report_count(args, console, problem.count)
    options = problem.options

    def items_of(label: Any) -> list[str]:
        return [_written(item) for item in options[label]]

    def as_json(solution: tuple[Hashable, ...]) -> object:
        return [{"option": label, "items": items_of(label)} for label in solution]

    def as_text(solution: tuple[Hashable, ...]) -> str:
        return "\n".join(harmless(" ".join(items_of(label))) for label in solution)

    if is_question:
        status = report_question(args, console, problem, as_json, as_text, from_parts=tuple, noun="option")
    else:
        solutions = problem.solutions(wanted(args), **keywords(args, console))
        status = report_solutions(args, console, solutions, as_json, as_text)
    if status is Status.NO:
        console.remark("no solution")
    return status


def _read(text: str, format: str | None) -> ExactCover:
    """DLX text or a matrix. Items may be called 0 and 1, so a narrow matrix could be either."""
    last = re.split("[\r\n]", text[-_LONGEST_ROW:].rstrip(' ,;"`\t\r\n\x1a'))[-1]
    if format == "matrix" or (format is None and last[-2:] in ("]]", "}}")):
        return _from_matrix(text)
    if format == "dlx" or not (re.search(_LAST_ENTRY, last) or is_framed(last)):
        return ExactCover.from_dlx(text)
    try:
        problem = ExactCover.from_dlx(text)
    except InputError:
        return _from_matrix(text)
    try:
        _from_matrix(text)
    except InputError:
        return problem
    readings = "the items of DLX text or a row of a matrix"
    raise ambiguous(lines(text)[0][0], readings, "give --format dlx or --format matrix")


def _from_matrix(text: str) -> ExactCover:
    names, rows = matrix.read(text)
    return (
        ExactCover([list(compress(names, row)) for row in rows], names)
        if names
        else ExactCover.from_matrix(rows)
    )


def _written(item: Hashable) -> str:
    return f"{item.item}:{item.color}" if isinstance(item, Colored) else str(item)
