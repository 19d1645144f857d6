"""`fastpoly demo`: the two founding problems, computed and timed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from time import perf_counter
from typing import TYPE_CHECKING

from fastpoly import Shape, Tiling, fillomino, rect
from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Args, command
from fastpoly.cli.pictures import save_picture
from fastpoly.cli.searching import keywords
from fastpoly.tiling import enigma

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands

_FILLOMINO = """\
Fillomino on 3x3
Write 1 to 9 in the cells so that each region of equal numbers has that many
cells. Every grid is formed and checked by flood fill, with none skipped.
"""
_ENIGMA = """\
Enigma 321 (New Scientist, 1985)
Eight different pieces are each cut from a 2x3 card. One is the U pentomino,
and exactly two change when turned over. They make a rectangle of one size
only: which?
"""


def register(commands: Commands) -> None:
    summary = "solve the two founding problems, with timings: 3x3 Fillomino and Enigma 321"
    parser = command(commands, "demo", _demo, summary, "fastpoly demo", "fastpoly demo --workers 1 --json")
    parser.add_shared(output="the Enigma's tiling")


def _demo(args: Args, console: Console) -> Status:
    options = keywords(args, console)
    started = perf_counter()
    sweep = fillomino.sweep(3, 3, **options)
    swept = perf_counter()
    result = enigma.solve()
    sweep_seconds, enigma_seconds = swept - started, perf_counter() - swept
    answer = max(result.answers, key=lambda size: len(result.answers[size]))
    pieces = result.answers[answer][0].pieces
    tiling = Tiling(rect(*answer), pieces).solve(**options)
    assert tiling is not None
    if args.json:
        sets = [{"pieces": _names(each.pieces), "rectangles": each.rectangles} for each in result.sets]
        console.json(
            sweep={**sweep._asdict(), "seconds": sweep_seconds},
            enigma={"sets": sets, "answers": sorted(result.answers), "seconds": enigma_seconds},
        )
    else:
        console.print(_FILLOMINO)
        console.print(
            f"  {sweep.valid} of {sweep.examined:,} grids are valid  ({_duration(sweep_seconds)})\n"
        )
        console.print(_ENIGMA)
        console.print("\n".join(_table(result)))
        console.print(
            f"\n  {len(result.sets)} sets tried on every rectangle  ({_duration(enigma_seconds)})\n"
        )
        console.print(f"{_sizes([answer])} from {' '.join(_names(pieces))}:")
        console.draw(tiling)
        console.print("\n".join(_verdict(result)))
    save_picture(args, tiling)
    return Status.DONE


def _table(result: enigma.Enigma) -> Iterator[str]:
    yield f"  {len(result.pieces)} pieces can be cut: {' '.join(_names(result.pieces))}\n"
    yield f"  {'set':25}rectangles"
    for pieces, rectangles in result.sets:
        yield f"  {' '.join(_names(pieces)):25}{_sizes(rectangles) or 'none'}"


def _verdict(result: enigma.Enigma) -> Iterator[str]:
    published = enigma.PUBLISHED_ANSWER
    makers = len(result.answers.get(published, []))
    yield f"Verdict: the published answer is {_sizes([published])}, and {makers} sets make only that."
    for size, sets in result.answers.items():
        if size != published:
            yield f"But {len(sets)} sets make only {_sizes([size])}, so the puzzle is flawed."


def _names(pieces: Iterable[Shape]) -> list[str]:
    return [str(piece.name) for piece in pieces]


def _sizes(sizes: Iterable[tuple[int, int]]) -> str:
    return ", ".join(f"{rows}x{cols}" for rows, cols in sizes)


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"
