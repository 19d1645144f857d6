"""`fastpoly tile` for physical puzzles: solutions with their moves, and BurrTools files as output."""

import contextlib
import os
from collections.abc import Iterable

from fastpoly import Solution, Tiling
from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Args, Parser
from fastpoly.cli.pictures import check_writable, is_problem_file, save_picture
from fastpoly.cli.searching import keywords
from fastpoly.errors import InputError
from fastpoly.tiling.exporting import placement_data


def add_building(parser: Parser) -> None:
    add = parser.add_argument_group("physical puzzles").add_argument
    add("--separable", action="store_true", help="only tilings that can be taken apart, with their moves")
    add("--no-lift", action="store_true", help="slide the pieces of a flat puzzle within its plane")
    add("--steps", action="store_true", help="let --output show each step of taking the tiling apart")
    parser.set_defaults(saves_problems=True)


def check_building(args: Args, builds: bool) -> None:
    """Refuse flags that would be ignored."""
    if (args.no_lift or args.steps) and not builds:
        raise InputError(f"--{'steps' if args.steps else 'no-lift'} is for taking apart: add --separable")
    if args.steps and (args.output is None or is_problem_file(args)):
        raise InputError("--steps is for a picture: add --output FILE, as .svg, .png or .pdf")
    if args.steps and (
        verb := next((name for name in ("most", "fewest", "hint") if getattr(args, name)), None)
    ):
        raise InputError(f"--steps does not go with --{verb}")


def separable(args: Args, tiling: Tiling) -> Tiling:
    from fastpoly import rules

    return tiling.where(rules.separable(lift=not args.no_lift))


def report_plans(args: Args, console: Console, solutions: Iterable[Solution]) -> Status:
    """Print solutions that come apart, each with its level and moves."""
    found = 0
    plans: list[object] = []
    with (
        console.json_list("solutions", disassemblies=plans) if args.json else contextlib.nullcontext() as add
    ):
        for found, solution in enumerate(solutions, 1):
            plan = solution.disassemble(not args.no_lift, memory=args.memory, **keywords(args, console))
            assert plan is not None
            if add is not None:
                add(placement_data(solution.placements))
                plans.append({"level": plan.level, "moves": [move._asdict() for move in plan.moves]})
            else:
                console.print(end="\n" * (found > 1))
                console.draw(solution)
                console.draw(plan)
            if found == 1:
                save_picture(args, plan if args.steps else solution)
    return Status.DONE if found else Status.NO


def save_problem(args: Args, tiling: Tiling) -> None:
    """If --output is a BurrTools file, write it before any search. No picture is then saved."""
    if not is_problem_file(args):
        return
    from fastpoly.search.files import replace

    check_writable(args.output)
    content = tiling.to_burrtools()
    try:
        if os.path.isfile(args.output):
            _check_nothing_is_lost(args)
        replace(os.path.realpath(args.output), [content])
    except OSError as error:
        raise InputError(f"cannot write {args.output}: {error.strerror}") from None
    args.output = None


def _check_nothing_is_lost(args: Args) -> None:
    from fastpoly.tiling.burrtools import unwritten

    if os.path.exists(args.board) and os.path.samefile(args.board, args.output):
        raise InputError(f"cannot write {args.output} over itself: only the problem would be kept")
    lost = None
    with open(args.output, "rb") as file, contextlib.suppress(InputError):  # it is no BurrTools file
        lost = unwritten(file.read())
    if lost:
        raise InputError(f"cannot write over {args.output}, which has {lost}: choose another name")
