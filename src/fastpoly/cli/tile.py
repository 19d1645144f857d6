"""`fastpoly tile` and `fastpoly rectangles`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from fastpoly import Tiling, rect, rectangles, smallest_rectangle
from fastpoly.cli.boards import add_pieces, given_pieces, tiling_of
from fastpoly.cli.building import add_building, check_building, report_plans, save_problem, separable
from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Args, Parser, command, positive
from fastpoly.cli.pictures import save_picture
from fastpoly.cli.problems import add_problem
from fastpoly.cli.searching import (
    add_questions,
    asks_question,
    keywords,
    report_count,
    report_question,
    report_solutions,
    wanted,
)
from fastpoly.cli.source import is_burrtools
from fastpoly.errors import InputError, LimitError, SearchTimeout
from fastpoly.tiling.exporting import placement_data
from fastpoly.tiling.solution import Origin, Solution

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands

_VERBS = "count", "all", "limit", "unique", "sample", "most", "fewest", "hint"


def register(commands: Commands) -> None:
    parser = command(
        commands,
        "tile",
        _tile,
        "tile a board with pieces, or count the ways",
        "fastpoly tile 6x10 pentominoes --output tiling.svg",
        "fastpoly tile 3x3x3 soma --count --up-to-symmetry",
        "fastpoly tile board.txt I4:2 T4:0-3 Y5:any '###/#..' --all",
        "fastpoly tile position.txt kanoodle --position --hint",
        "fastpoly tile 4x7 tetrahexes --lattice hex --count",
        "fastpoly tile 4x15 pentominoes --wrap cols",
        "fastpoly tile 6x6 L4:4 --gaps --apart --corners --count",
        "fastpoly tile puzzle.xmpuzzle --steps --output steps.pdf",
        "fastpoly tile puzzle.xmpuzzle --separable --unique --up-to-symmetry",
    )
    add_problem(parser)
    verbs = parser.add_verbs("tilings")
    verbs.add_argument(
        "--unique", action="store_true", help="prove that there is one tiling, or print two (status 1)"
    )
    add_questions(parser, verbs, "pieces")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--up-to-symmetry", action="store_true", help="one tiling for each class of equal ones")
    add(
        "--up-to-rotation",
        action="store_const",
        const="rotations",
        dest="up_to_symmetry",
        help="the same, but mirror images stay apart",
    )
    _add_rules(parser)
    add_building(parser)
    parser.add_shared(output="the problem as .xmpuzzle, the first tiling", counts=True, memory=True)

    parser = command(
        commands,
        "rectangles",
        _rectangles,
        "list the rectangles that pieces can tile",
        "fastpoly rectangles pentominoes",
        "fastpoly rectangles Y5:any --smallest",
    )
    add_pieces(parser)
    parser.add_argument("--smallest", action="store_true", help="only the smallest; counts may then be :any")
    parser.add_argument(
        "--max-area", type=positive, metavar="N", help="where --smallest stops looking (default: no limit)"
    )
    parser.add_argument("--gaps", action="store_true", help="with --smallest, it need only hold the pieces")
    parser.add_shared(output="a tiling of the first rectangle")


def _add_rules(parser: Parser) -> None:
    add = parser.add_argument_group("rules").add_argument
    add("--apart", action="store_true", help="no two pieces touch by a side")
    add("--corners", action="store_true", help="with --apart: nor even at a point")
    add("--alike", action="store_true", help="with --apart: only pieces of one kind are kept apart")
    add("--connected", action="store_true", help="the covered cells are one region")
    add("--connected-empty", action="store_true", help="the empty cells are one region")
    add("--no-crossroads", action="store_true", help="four pieces never meet at a point")


def _ruled(args: Args, tiling: Tiling) -> Tiling:
    if (args.corners or args.alike) and not args.apart:
        raise InputError(f"--{'corners' if args.corners else 'alike'} is for --apart")
    if not (args.apart or args.connected or args.connected_empty or args.no_crossroads):
        return tiling
    from fastpoly import rules

    return tiling.where(
        *[rules.apart(corners=args.corners, alike=args.alike)] * args.apart,
        *[rules.connected("covered")] * args.connected,
        *[rules.connected("empty")] * args.connected_empty,
        *[rules.no_crossroads()] * args.no_crossroads,
    )


def _tile(args: Args, console: Console) -> Status:
    asks_question(args)  # refuses flags that do not go together
    if args.unique and (args.limit or args.seed is not None):
        raise InputError(f"--{'limit' if args.limit else 'seed'} does not go with --unique")
    is_physical = is_burrtools(args.board) or not args.pieces
    wants_one = not any(getattr(args, name) for name in _VERBS)
    check_building(args, builds=args.separable or (is_physical and wants_one))
    tiling = _ruled(args, tiling_of(args))
    save_problem(args, tiling)
    if args.separable:
        return _answer(args, console, separable(args, tiling))
    if is_physical and wants_one:
        try:
            found = list(_listed(args, console, separable(args, tiling), classes=True))
        except (InputError, LimitError) as error:
            if args.steps:
                raise
            status = _answer(args, console, tiling)
            if status is Status.DONE:
                console.remark(f"whether it can be built was not analysed: {error}")
            return status
        return _explained(args, console, tiling, report_plans(args, console, found), builds=True)
    if is_physical and not args.count:
        console.remark("these are assemblies, which may not come apart: --separable keeps those that do")
    return _answer(args, console, tiling)


def _answer(args: Args, console: Console, tiling: Tiling) -> Status:
    if args.count:
        return report_count(args, console, partial(tiling.count, up_to_symmetry=args.up_to_symmetry))
    if args.hint or args.most or args.fewest:
        shown = partial(Solution, tiling.board, origin=Origin(tiling.pieces, tiling.placed))
        given = len(tiling.placed)
        status = report_question(args, console, tiling, _as_json, from_parts=shown, noun="piece", given=given)
        return _explained(args, console, tiling, status, args.separable)
    solutions: Iterable[Solution] = _listed(args, console, tiling, args.separable and wanted(args) == 1)
    both = list(solutions) if args.unique else []
    if args.separable:
        status = report_plans(args, console, both or solutions)
    else:
        status = report_solutions(args, console, both or solutions, _as_json)
    if both:
        noun = "class of tilings" if args.up_to_symmetry else "tiling"
        console.remark(f"the {noun} is {'not unique: here are two' if both[1:] else 'unique'}")
        return Status.NO if both[1:] else status
    return _explained(args, console, tiling, status, args.separable)


def _listed(args: Args, console: Console, tiling: Tiling, classes: bool) -> Iterator[Solution]:
    """If one tiling is wanted and each must be tried, `classes` saves trying its images."""
    options = keywords(args, console)
    if args.sample:
        yield from tiling.sample(args.sample, seed=args.seed, memory=args.memory, **options)
    elif args.seed is not None:
        yield from filter(None, [tiling.solve(seed=args.seed, **options)])
    elif args.unique:
        yield from tiling.solutions(2, up_to_symmetry=args.up_to_symmetry, **options)
    else:
        yield from tiling.solutions(wanted(args), up_to_symmetry=args.up_to_symmetry or classes, **options)


def _explained(args: Args, console: Console, tiling: Tiling, status: Status, builds: bool) -> Status:
    if status is Status.NO:
        searched = "a complete search found none" + " that can be taken apart" * builds
        console.remark(f"no tiling: {_reason(tiling, args.timeout) or searched}")
    return status


def _reason(tiling: Tiling, timeout: float | None) -> str | None:
    """The answer is known, so running out of time costs only its explanation."""
    try:
        return tiling.why_not(timeout=timeout)
    except SearchTimeout:
        return None


def _as_json(solution: Solution) -> object:
    return placement_data(solution.placements)


def _rectangles(args: Args, console: Console) -> Status:
    pieces = given_pieces(args, "square")
    rules = {"flip": args.flip, "rotate": args.rotate}
    options = keywords(args, console)
    if args.smallest:
        smallest = smallest_rectangle(pieces, args.max_area, gaps=args.gaps, **rules, **options)
        sizes = [] if smallest is None else [smallest]
    elif args.max_area is not None or args.gaps:
        raise InputError(f"{'--gaps' if args.gaps else '--max-area'} is for --smallest")
    else:
        sizes = rectangles(pieces, **rules, **options)
    if args.json:
        console.json(rectangles=sizes)
    elif sizes:
        console.print("\n".join(f"{rows}x{cols}" for rows, cols in sizes))
    if not sizes:
        console.remark("no rectangle" + (f" of at most {args.max_area} cells" if args.max_area else ""))
        return Status.NO
    if args.output is not None:
        first = Tiling(rect(*sizes[0]), pieces, gaps=args.gaps, **rules).solve(**options)
        assert first is not None
        save_picture(args, first)
    return Status.DONE
