"""`fastpoly polyominoes` and `fastpoly polyforms`."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from operator import mul
from typing import TYPE_CHECKING

import fastpoly
from fastpoly import LimitError, Shape, count_polyforms, polyforms
from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Args, command, positive
from fastpoly.cli.pictures import save_picture
from fastpoly.cli.searching import keywords, report_count
from fastpoly.render import Drawable, Drawing
from fastpoly.shapes import lattice_named
from fastpoly.shapes import picture_of as _picture_of
from fastpoly.shapes.forms import Cell
from fastpoly.shapes.lattice import LATTICES, STACKED

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands

_MOST_ON_A_SHEET = 5000


def register(commands: Commands) -> None:
    """The two commands differ only in what they call the shapes."""
    for name, summary, *examples in [
        (
            "polyominoes",
            "list or count the polyominoes of N cells",
            "fastpoly polyominoes 6 --output hexominoes.svg",
            "fastpoly polyominoes 14 --kind fixed --count",
        ),
        (
            "polyforms",
            "list or count the shapes of N cells on any lattice",
            "fastpoly polyforms 6 --lattice triangle --output hexiamonds.svg",
            "fastpoly polyforms 10 --lattice cubic --count",
        ),
    ]:
        parser = command(commands, name, partial(_enumerate, name), summary, *examples)
        parser.add_argument("cells", type=positive, metavar="N")
        parser.add_argument(
            "--kind",
            type=str.lower,
            choices=["free", "one-sided", "fixed"],
            default="free",
            help="one-sided: mirror images differ; fixed: rotations differ too (default: free)",
        )
        parser.add_argument(
            "--lattice",
            type=str.lower,
            choices=[*LATTICES, *STACKED],
            default="square",
            metavar="NAME",
            help=f"{', '.join([*LATTICES, *STACKED])} (default: square)",
        )
        parser.add_argument(
            "--no-holes", action="store_true", help="leave out those that enclose an empty cell"
        )
        parser.add_verbs(name)
        parser.add_shared(output="them all", counts=True, memory=True)


def picture_of(shape: Shape) -> str:
    """A picture on one line, however long, as it may be given for a piece."""
    return _picture_of(shape, None)


def _enumerate(name: str, args: Args, console: Console) -> Status:
    family = args.cells, args.lattice, args.kind
    if args.count:
        return report_count(args, console, partial(count_polyforms, *family, holes=not args.no_holes))
    found = polyforms(*family, holes=not args.no_holes, **keywords(args, console))
    shapes: Iterable[Shape] = islice(found, args.limit and min(args.limit, sys.maxsize))
    if args.output is not None:
        shapes = list(islice(shapes, _MOST_ON_A_SHEET + 1))
        if len(shapes) > _MOST_ON_A_SHEET:
            raise LimitError(f"a picture holds at most {_MOST_ON_A_SHEET:,} {name}: add --limit")
        are_whole = args.view in ("solid", "cut") or args.output.lower().endswith(".stl")
        save_picture(
            args, fastpoly.sheet(shapes, math.isqrt(2 * len(shapes))) if are_whole else _Gallery(shapes)
        )
    if args.json:
        with console.json_list(name) as add:
            for shape in shapes:
                add({"name": shape.name, "piece": picture_of(shape), "cells": sorted(shape.cells)})
    else:
        for shape in shapes:
            console.print(picture_of(shape))
    return Status.DONE


class _Gallery(Drawable):
    """Shapes side by side, in lines that make a picture somewhat wider than it is high.

    The layers of a solid shape stand next to each other, and a wider gap parts it from the next shape.
    """

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self._lattice = lattice_named(shapes[0].lattice)
        self._gap = self._lattice.phases * (3 if any(len(min(shape.cells)) == 3 for shape in shapes) else 1)
        self._shapes = [self._spread(shape.cells) for shape in shapes]

    def _across(self, cells: Iterable[Cell]) -> tuple[int, int]:
        """How many columns from the origin the cells start and stop on the page."""
        tiles = self._lattice.tiles
        xs = [tiles.dot(0, *cell[-2:])[0] / tiles.steps[2][0] for cell in cells]
        return math.floor(min(xs)), math.ceil(max(xs)) + 1

    def _moved(self, cells: Iterable[Cell], top: int, left: int) -> list[Cell]:
        """Shifted down by `top`, and so that they start as near to `left` on the page as is allowed."""
        lowered = [(top + cell[-2], cell[-1]) for cell in cells]
        right = left - self._across(lowered)[0]
        right += -(top + right) % self._lattice.phases
        return [(row, col + right) for row, col in lowered]

    def _spread(self, cells: frozenset[Cell]) -> list[Cell]:
        start, stop = self._across(cells)
        step = stop - start + self._lattice.phases
        step += -step % self._lattice.phases
        return [(cell[-2], cell[-1] + step * sum(cell[:-2])) for cell in cells]

    def _drawing(self) -> Drawing:
        spans = map(self._across, self._shapes)
        widths = [stop - start + self._gap + self._lattice.phases - 1 for start, stop in spans]
        heights = [max(cells)[0] + 2 for cells in self._shapes]
        page_width = math.isqrt(2 * self._lattice.phases * sum(map(mul, heights, widths)))
        regions: dict[Cell, int] = {}
        top = left = bottom = 0
        for number, (cells, height, width) in enumerate(zip(self._shapes, heights, widths, strict=True)):
            if left + width > page_width:
                top, left = bottom, 0
            regions.update(dict.fromkeys(self._moved(cells, top, left), number))
            left, bottom = left + width, max(bottom, top + height)
        return Drawing.from_cells(regions, tiles=self._lattice.tiles)
