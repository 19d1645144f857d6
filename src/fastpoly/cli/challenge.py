"""`fastpoly challenge`: one position with one solution, or a booklet of them from easy to hard."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from fastpoly import Solution, Tiling
from fastpoly.cli.boards import tiling_of
from fastpoly.cli.booklets import add_booklet_flags, booklet, first_seed, seeds_from, tell_seed
from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Args, command
from fastpoly.cli.pictures import save_picture
from fastpoly.cli.problems import add_problem
from fastpoly.cli.searching import keywords
from fastpoly.errors import InputError
from fastpoly.search import SearchControl
from fastpoly.shapes import geometry, layout_of
from fastpoly.tiling.exporting import placement_data

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands

_FEWEST_LEFT = 2  # pieces to place in a booklet's first puzzle
_MOST_REPEATS = 200  # draws in a row that give no new puzzle


class _Card(NamedTuple):
    position: Tiling
    solution: Solution
    seed: int

    @property
    def left(self) -> int:
        return len(self.solution.placements) - len(self.position.placed)

    def grade(self) -> tuple[int, int]:
        """The depth and the width of the search: the pieces to place, then the ways to place one."""
        return self.left, len(self.position.placements()) - len(self.position.placed)


def register(commands: Commands) -> None:
    parser = command(
        commands,
        "challenge",
        _challenge,
        "place pieces until one solution is left",
        "fastpoly challenge 5x11 kanoodle --seed 1 -o card.svg",
        "fastpoly challenge 5x11 kanoodle --puzzles 24 -o book.pdf",
        "fastpoly challenge 3x3x3 soma --placed 3 --view solid -o card.png",
    )
    add_problem(parser)
    parser.add_argument(
        "--placed",
        type=int,
        metavar="N",
        help="how many pieces are placed (default: none can be spared; --puzzles go from easy to hard)",
    )
    add_booklet_flags(parser)
    parser.add_shared(output="the challenge")


def _challenge(args: Args, console: Console) -> Status:
    seed, tiling = first_seed(args), tiling_of(args)
    control = SearchControl(**keywords(args, console))
    if tiling.solve(**_keywords(control, 0)) is None:
        if args.json:
            console.json(puzzles=[])
        console.remark("no challenge, since there is no tiling")
        return Status.NO
    cards = sorted(_cards(tiling, args.puzzles or 1, args.placed, seeds_from(seed), control), key=_Card.grade)
    control.finish()
    if args.json:
        console.json(puzzles=list(map(_record, cards))) if args.puzzles else console.json(**_record(cards[0]))
    elif not (args.puzzles and args.output):
        for index, card in enumerate(cards):
            console.print(end="\n" * (index > 0))
            console.draw(card.position) if console.interactive else console.print(str(card.position))
    tell_seed(args, console, seed)
    pages = [(card.position, f"{card.left} to place", card.solution) for card in cards]
    layers, _, cols = geometry.extents(layout_of(tiling.board).form)
    across = cols + layers - 1 if args.view == "solid" else layers * (cols + 1) - 1
    save_picture(args, booklet(args, "Challenges", pages, across) if args.puzzles else cards[0].position)
    return Status.DONE


def _cards(
    tiling: Tiling, wanted: int, placed: int | None, seeds: Iterator[int], control: SearchControl
) -> list[_Card]:
    """Distinct puzzles. Unless `placed` is given, the pieces to place rise evenly, up to as many as can be."""
    cards: dict[object, _Card] = {}
    repeats = 0
    while len(cards) < wanted:
        options = _keywords(control, len(cards) / wanted)
        card = _card(tiling, next(seeds), placed, options)
        if placed is None and wanted > 1 and card.left > 1:
            left = round(_FEWEST_LEFT + (card.left - _FEWEST_LEFT) * len(cards) / (wanted - 1))
            # Where a level is used up, the others take their turns.
            left = 1 + (left - 1 + repeats // 4) % card.left
            card = _card(tiling, card.seed, len(card.solution.placements) - left, options)
        repeats = 0 if cards.setdefault(frozenset(card.position.placed), card) is card else repeats + 1
        if repeats > _MOST_REPEATS:
            raise InputError(
                f"--puzzles {wanted} is too many: the different ones that were found are {len(cards)}"
            )
    return list(cards.values())


def _card(tiling: Tiling, seed: int, placed: int | None, options: dict[str, Any]) -> _Card:
    position = tiling.challenge(seed, placed, **options)
    [solution] = position.solutions(1, **options)
    return _Card(position, solution, seed)


def _keywords(control: SearchControl, done: float) -> dict[str, Any]:
    """For one search of many that share the timeout and the progress bar."""
    return {"workers": control.workers, "progress": lambda _: control.check(done)}


def _record(card: _Card) -> dict[str, object]:
    position = card.position
    return {
        "seed": card.seed,
        "position": Solution(position.board, position.placed).to_position(),
        "placed": placement_data(position.placed),
        "solution": placement_data(card.solution.placements),
    }
