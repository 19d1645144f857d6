"""`fastpoly fillomino check`, `solve`, `hint` and `steps`: for players."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fastpoly.cli.console import Console, Status
from fastpoly.cli.fillomino.games import add_filled, add_source, bare_numbers, game_of
from fastpoly.cli.flags import Args, command
from fastpoly.cli.pictures import save_picture
from fastpoly.cli.searching import keywords, report_count, report_solutions, wanted
from fastpoly.errors import InputError
from fastpoly.fillomino import Puzzle, Step

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands


def register(commands: Commands) -> None:
    parser = command(
        commands,
        "check",
        _check,
        "say whether a grid is valid or can still be finished, and name each fault",
        "fastpoly fillomino check grid.txt",
        "fastpoly fillomino check 13/33",
        "fastpoly fillomino check 1./.. --filled 13/..",
    )
    add_source(parser)
    add_filled(parser)
    parser.add_shared(output="the grid")

    parser = command(
        commands,
        "solve",
        _solve,
        "solve a puzzle",
        'fastpoly fillomino solve "https://puzz.link/p?fillomino/2/2/1i"',
        "fastpoly fillomino solve puzzle.csv --unique --output solved.svg",
    )
    add_source(parser)
    parser.add_verbs("solutions").add_argument(
        "--unique", action="store_true", help="prove that there is one solution, or print two (status 1)"
    )
    parser.add_argument("--plain", action="store_true", help="print bare numbers rather than a drawing")
    parser.add_shared(output="the first solution", counts=True)

    parser = command(
        commands,
        "hint",
        _hint,
        "explain the next number, or point out a mistake",
        "fastpoly fillomino hint puzzle.txt --filled mine.txt",
        "fastpoly fillomino hint 1./.. --filled 12/..",
    )
    add_source(parser)
    add_filled(parser)
    parser.add_shared()

    parser = command(
        commands,
        "steps",
        _steps,
        "explain every number, in an order to follow",
        "fastpoly fillomino steps 1./..",
    )
    add_source(parser)
    parser.add_shared()


def _check(args: Args, console: Console) -> Status:
    puzzle, filled = game_of(args)
    state, faults = puzzle.check(filled, **keywords(args, console))
    if args.json:
        console.json(valid=state == "valid", state=state, violations=[fault._asdict() for fault in faults])
    else:
        headline = "unfinished, and it can still be finished" if state == "unfinished" else state
        console.print("\n".join([headline, *(fault.message for fault in faults)]))
    save_picture(args, Puzzle(filled, walls=puzzle.walls))
    return Status.NO if faults else Status.DONE


def _solve(args: Args, console: Console) -> Status:
    if args.unique and args.limit:
        raise InputError("--limit does not go with --unique, which prints at most two solutions")
    puzzle = game_of(args).puzzle
    if args.count:
        return report_count(args, console, puzzle.count)

    solutions = puzzle.solutions(2 if args.unique else wanted(args), **keywords(args, console))
    both = list(solutions) if args.unique else []
    as_text = (lambda solution: bare_numbers(solution.grid)) if args.plain else None
    status = report_solutions(args, console, both or solutions, lambda solution: solution.grid, as_text)
    if status is Status.NO:
        console.remark("no solution")
    elif len(both) == 1:
        console.remark("the solution is unique")
    elif both:
        rows = enumerate(zip(both[0].grid, both[1].grid, strict=True))
        cell = next((r, c) for r, (one, other) in rows for c in range(len(one)) if one[c] != other[c])
        console.remark(f"the solution is not unique: these two first differ at {cell}")
        return Status.NO
    return status


def _hint(args: Args, console: Console) -> Status:
    puzzle, filled = game_of(args)
    step = puzzle.hint(filled, **keywords(args, console))
    if args.json:
        console.json(hint=step and step._asdict())
    else:
        console.print("the puzzle is solved" if step is None else _line(step))
    return Status.DONE


def _steps(args: Args, console: Console) -> Status:
    steps = game_of(args).puzzle.steps(**keywords(args, console))
    if args.json:
        console.json(steps=[step._asdict() for step in steps])
    else:
        console.print("\n".join(map(_line, steps)) or "the puzzle is solved")
    return Status.DONE


def _line(step: Step) -> str:
    return f"{step.cell} = {step.value}, {step.rule}: {step.reason}"
