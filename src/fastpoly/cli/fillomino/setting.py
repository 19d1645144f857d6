"""`fastpoly fillomino grade`, `forced`, `why-not` and `reduce`: for setters."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING

from fastpoly.cli.console import Console, Status
from fastpoly.cli.fillomino.games import add_source, bare_numbers, game_of
from fastpoly.cli.flags import Args, command
from fastpoly.cli.pictures import save_picture
from fastpoly.cli.searching import keywords
from fastpoly.fillomino import Puzzle
from fastpoly.fillomino.formats import FORMATS
from fastpoly.fillomino.formats.spec import Grid
from fastpoly.fillomino.solution import drawing_of
from fastpoly.render import Drawable, Drawing

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands


def register(commands: Commands) -> None:
    parser = command(
        commands, "grade", _grade, "print easy, medium, hard or expert", "fastpoly fillomino grade 1./.."
    )
    add_source(parser)
    parser.add_shared()

    parser = command(
        commands,
        "forced",
        _forced,
        "draw the numbers that all solutions share, with ? where they differ (status 1)",
        "fastpoly fillomino forced 3.3/...",
    )
    add_source(parser)
    parser.add_argument("--plain", action="store_true", help="print bare numbers rather than a drawing")
    parser.add_shared(output="the forced numbers")

    parser = command(
        commands,
        "why-not",
        _why_not,
        "name the clues that clash, if there is no solution (status 1)",
        "fastpoly fillomino why-not 2.2/.1.",
    )
    add_source(parser)
    parser.add_shared()

    parser = command(
        commands,
        "reduce",
        _reduce,
        "drop the clues that a puzzle can do without",
        "fastpoly fillomino reduce 13/33",
        "fastpoly fillomino reduce draft.txt --seed 2 --to url",
    )
    add_source(parser)
    parser.add_argument("--seed", type=int, help="vary the order in which clues are dropped")
    parser.add_argument(
        "--to",
        type=str.lower,
        choices=FORMATS,
        help="the format of the output (default: plain, or url with walls)",
    )
    parser.add_shared(output="the reduced puzzle")


def _grade(args: Args, console: Console) -> Status:
    grade = game_of(args).puzzle.grade(**keywords(args, console))
    console.json(grade=grade) if args.json else console.print(grade)
    return Status.DONE


class _Forced(Drawable):
    def __init__(self, grid: Grid, clues: Grid) -> None:
        self._grid, self._clues = grid, clues

    def _drawing(self) -> Drawing:
        return drawing_of(self._grid, self._clues)


def _forced(args: Args, console: Console) -> Status:
    puzzle = game_of(args).puzzle
    grid = puzzle.forced(**keywords(args, console))
    if args.json:
        console.json(forced=grid)
    if grid is None:
        console.remark("no solution")
        return Status.NO
    picture = _Forced(grid, puzzle.clues)
    if not args.json:
        console.print(bare_numbers(grid)) if args.plain else console.draw(picture)
    save_picture(args, picture)
    ambiguous = sum(row.count(0) for row in grid)
    console.remark(f"the solutions differ in {ambiguous} cells" if ambiguous else "the solution is unique")
    return Status.NO if ambiguous else Status.DONE


def _why_not(args: Args, console: Console) -> Status:
    reason = game_of(args).puzzle.why_not(**keywords(args, console))
    console.json(reason=reason) if args.json else console.print(reason or "the puzzle has a solution")
    return Status.DONE if reason is None else Status.NO


def _reduce(args: Args, console: Console) -> Status:
    puzzle = game_of(args).puzzle
    _text(puzzle, args.to)  # a format that cannot hold it is refused before the search
    reduced = puzzle.reduced(args.seed, **keywords(args, console))
    text = _text(reduced, args.to)
    console.json(clues=reduced.clues, text=text) if args.json else console.print(text.rstrip("\n"))
    before, after = (sum(map(bool, chain(*each.clues))) for each in (puzzle, reduced))
    console.remark(f"{after} of {before} clues are left")
    if args.to is None and puzzle.max_region is not None:
        console.remark(f"it may have one solution only with --max-region {puzzle.max_region}")
    save_picture(args, reduced)
    return Status.DONE


def _text(puzzle: Puzzle, format: str | None) -> str:
    """Unless a format is named, it is the clues and walls alone: flags can give the other rules again."""
    if format is not None:
        return puzzle.to_text(format)
    return Puzzle(puzzle.clues, walls=puzzle.walls).to_text("url" if puzzle.walls else "plain")
