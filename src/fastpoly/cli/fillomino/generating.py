"""`fastpoly fillomino generate`: one puzzle, or a booklet."""

from __future__ import annotations

import re
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from fastpoly import fillomino
from fastpoly.cli.booklets import add_booklet_flags, booklet, first_seed, seeds_from, tell_seed
from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Args, command, numbers, size
from fastpoly.cli.pictures import save_picture
from fastpoly.cli.searching import keywords
from fastpoly.cli.source import parsed
from fastpoly.errors import InputError
from fastpoly.fillomino import Puzzle
from fastpoly.fillomino.formats import FORMATS, tatham
from fastpoly.fillomino.setting.request import DIFFICULTIES, SYMMETRIES, read_pattern
from fastpoly.search import ProgressCallback, SearchControl

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands


class _Made(NamedTuple):
    puzzle: Puzzle
    seed: int
    grade: str


def register(commands: Commands) -> None:
    parser = command(
        commands,
        "generate",
        _generate,
        "make new puzzles with one solution",
        "fastpoly fillomino generate 10x10 --seed 1 --difficulty hard --output puzzle.svg",
        "fastpoly fillomino generate 7x7 --format url | fastpoly fillomino solve -",
        "fastpoly fillomino generate 10x10 --puzzles 24 -o book.pdf",
    )
    add = parser.add_argument
    add("size", type=size, metavar="ROWSxCOLS")
    add("--difficulty", type=str.lower, choices=DIFFICULTIES, help="(default: medium, if the board has such)")
    symmetry = parser.add_mutually_exclusive_group().add_argument
    symmetry(
        "--symmetry", type=str.lower, choices=SYMMETRIES, help="of the clues' places (default: half-turn)"
    )
    symmetry("--no-symmetry", action="store_true", help="place the clues freely")
    add("--sizes", type=numbers, metavar="LIST", help="those that regions may have, as 1-3,6 (default: 1-9)")
    add("--pattern", metavar="FILE|GRID|-", help="where the clues go: a picture in # and ., or a puzzle")
    add("--no-hidden-regions", action="store_true", help="put a clue in every region")
    add_booklet_flags(parser)
    add(
        "--format",
        type=str.lower,
        choices=FORMATS,
        help="how to print (default: drawn on a terminal, or plain)",
    )
    parser.add_shared(output="the unsolved puzzle")


def _generate(args: Args, console: Console) -> Status:
    seed = first_seed(args)
    seeds = list(islice(seeds_from(seed), args.puzzles or 1))
    made = _make(args, seeds, SearchControl(**keywords(args, console)))
    records = [_record(each, args.format) for each in made]
    if args.json:
        console.json(puzzles=records) if args.puzzles else console.json(**records[0])
    elif not (args.puzzles and args.output and args.format is None):
        _print(args, console, made, records)
    if args.difficulty is None and any(each.grade != "medium" for each in made):
        console.remark("no medium puzzle was found, so an easy one takes its place")
    tell_seed(args, console, seed)
    if args.output and args.puzzles:
        pages = [
            (each.puzzle, each.grade, solution) for each in made for solution in each.puzzle.solutions(1)
        ]
        save_picture(args, booklet(args, "Fillomino", pages, args.size[1]))
    else:
        save_picture(args, made[0].puzzle)
    return Status.DONE


def _make(args: Args, seeds: list[int], control: SearchControl) -> list[_Made]:
    from fastpoly.fillomino.setting.batch import for_each_seed

    rows, cols = args.size
    sizes, cap, pattern = args.sizes, None, None
    if args.format == "tatham":
        cap = tatham.largest_region(rows, cols)
        sizes = sizes or range(1, cap + 1)
        if max(sizes) > cap:
            raise InputError(f"on {rows}x{cols}, the tatham format has no region of more than {cap} cells")
    if args.pattern is not None:
        pattern = parsed(args.pattern, read_pattern, re.compile(r"[#xXoO*█.\d\s/]+|.*://.*").fullmatch)

    def make(seed: int, progress: ProgressCallback) -> _Made:
        puzzle = fillomino.generate(
            rows,
            cols,
            seed=seed,
            difficulty=args.difficulty,
            symmetric=False if args.no_symmetry else args.symmetry,
            sizes=sizes,
            pattern=pattern,
            hidden_regions=not args.no_hidden_regions,
            progress=progress,
        )
        return _Made(Puzzle(puzzle.clues, cap), seed, args.difficulty or puzzle.grade(progress=progress))

    return for_each_seed(make, seeds, control)


def _record(made: _Made, format: str | None) -> dict[str, object]:
    puzzle, seed, grade = made
    url, text = Puzzle(puzzle.clues).to_url(), puzzle.to_text(format or "plain")
    return {"clues": puzzle.clues, "seed": seed, "difficulty": grade, "url": url, "text": text}


def _print(args: Args, console: Console, made: list[_Made], records: list[dict[str, object]]) -> None:
    for index, record in enumerate(records):
        text = str(record["text"]).rstrip("\n")
        console.print(end="\n" * (index > 0 and args.format not in ("url", "tatham")))
        if args.format is None and console.interactive:
            console.draw(made[index].puzzle)
            text = str(record["url"])
        console.print(text)
