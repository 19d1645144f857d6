"""What the commands that set puzzles share: their seeds, and a booklet with the answers at the back."""

import secrets
from collections.abc import Iterator, Sequence
from itertools import count

from fastpoly._checks import within_limit
from fastpoly.cli.console import Console
from fastpoly.cli.flags import Args, Parser, positive
from fastpoly.errors import InputError
from fastpoly.render import Drawable

MAX_PUZZLES = 1000
_SEED_STRIDE = 10**9  # between a booklet's puzzles, so that booklets from nearby seeds share none
_CELLS_ACROSS_PAGE = 24  # of puzzles; solutions are drawn smaller
_SOLVED_CELLS_ACROSS_PAGE = 36


def add_booklet_flags(parser: Parser) -> None:
    add = parser.add_argument
    add("--seed", type=int, help="the same seed gives the same puzzle (default: a new one)")
    add(
        "--puzzles",
        type=positive,
        metavar="N",
        help="make N puzzles; --output is then a booklet with solutions",
    )
    add("--title", metavar="TEXT", help="for a booklet")
    add("--paper", type=str.lower, choices=("a4", "letter"), help="for a PDF booklet (default: a4)")


def first_seed(args: Args) -> int:
    """It also checks the flags, before any search."""
    for name in "paper", "title":
        if getattr(args, name) is not None and not (args.puzzles and args.output):
            raise InputError(f"--{name} is for a booklet: add --puzzles and --output")
    within_limit(args.puzzles or 1, MAX_PUZZLES, "puzzles")
    return secrets.randbelow(_SEED_STRIDE) if args.seed is None else int(args.seed)


def seeds_from(seed: int) -> Iterator[int]:
    return count(seed, _SEED_STRIDE)


def tell_seed(args: Args, console: Console, seed: int) -> None:
    if args.seed is None:
        console.remark(f"--seed {seed} makes {'these puzzles' if args.puzzles else 'this puzzle'} again")


def booklet(
    args: Args, title: str, pages: Sequence[tuple[Drawable, str, Drawable]], cells_across: int
) -> Drawable:
    """Each of `pages` is a puzzle, its grade and its solution."""
    from fastpoly.render.sheet import sheet

    puzzles, grades, solutions = zip(*pages, strict=True)
    front = sheet(
        puzzles,
        max(1, min(3, _CELLS_ACROSS_PAGE // cells_across)),
        captions=[f"{number} ({grade})" for number, grade in enumerate(grades, 1)],
        title=title if args.title is None else args.title,
        paper=args.paper or "a4",
    )
    return front + sheet(
        solutions,
        max(1, min(4, _SOLVED_CELLS_ACROSS_PAGE // cells_across)),
        captions=range(1, len(pages) + 1),
        title="Solutions",
        paper=args.paper or "a4",
    )
