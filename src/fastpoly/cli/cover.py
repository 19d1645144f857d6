"""`fastpoly cover`: exact cover, from Knuth's DLX text or a matrix of 0 and 1."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import compress
from typing import TYPE_CHECKING, Any

from fastpoly import Colored, ExactCover
from fastpoly._log import warn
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
    add_questions(parser, parser.add_verbs("solutions"), "options")
    parser.add_shared(counts=True, memory=True)


def _cover(args: Args, console: Console) -> Status:
    is_question = asks_question(args)
    problem = parsed(args.source, _read)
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


def _read(text: str) -> ExactCover:
    """DLX text, or failing that a matrix. Items may be called 0 and 1, so a narrow one could be either."""
    try:
        problem = ExactCover.from_dlx(text)
    except InputError:
        if (found := matrix.read(text)) is None:
            raise
        names, rows = found
        if not names:
            return ExactCover.from_matrix(rows)
        return ExactCover([list(compress(names, row)) for row in rows], names)
    if set("".join(problem.primary)) <= {"0", "1"} and len(set(map(len, problem.options.values()))) <= 1:
        warn("the text is read as DLX: if it is a matrix, write it as [[1, 0], [0, 1]]")
    return problem


def _written(item: Hashable) -> str:
    return f"{item.item}:{item.color}" if isinstance(item, Colored) else str(item)
