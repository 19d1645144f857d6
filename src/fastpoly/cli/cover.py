"""`fastpoly cover`: exact cover, from Knuth's DLX text."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from fastpoly import Colored, ExactCover
from fastpoly.cli.console import Console, Status, harmless
from fastpoly.cli.flags import Args, command
from fastpoly.cli.searching import keywords, report_count, report_solutions, wanted
from fastpoly.cli.source import parsed

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands


def register(commands: Commands) -> None:
    parser = command(
        commands,
        "cover",
        _cover,
        "solve an exact-cover problem, given as Knuth's DLX text",
        "fastpoly cover queens.dlx --count",
        r"printf 'a b\na\nb\na b\n' | fastpoly cover - --all",
    )
    parser.add_argument("source", metavar="FILE|-", help="a file, or - for standard input")
    parser.add_verbs("solutions")
    parser.add_shared(counts=True, memo=True)


def _cover(args: Args, console: Console) -> Status:
    problem = parsed(args.source, ExactCover.from_dlx)
    if args.count:
        return report_count(args, console, problem.count)
    options = problem.options

    def items_of(label: Any) -> list[str]:
        return [_written(item) for item in options[label]]

    def as_json(solution: tuple[Hashable, ...]) -> object:
        return [{"option": label, "items": items_of(label)} for label in solution]

    def as_text(solution: tuple[Hashable, ...]) -> str:
        return "\n".join(harmless(" ".join(items_of(label))) for label in solution)

    solutions = problem.solutions(wanted(args), **keywords(args, console))
    status = report_solutions(args, console, solutions, as_json, as_text)
    if status is Status.NO:
        console.remark("no solution")
    return status


def _written(item: Hashable) -> str:
    return f"{item.item}:{item.color}" if isinstance(item, Colored) else str(item)
