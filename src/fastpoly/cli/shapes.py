"""`fastpoly polyominoes`."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from fastpoly import LimitError, Shape, count_polyominoes, polyominoes
from fastpoly.cli.console import Console, Status
from fastpoly.cli.flags import Args, command, positive
from fastpoly.cli.searching import keywords, report_count, save_picture
from fastpoly.render import Drawable, Drawing
from fastpoly.shapes import pictures

if TYPE_CHECKING:
    from fastpoly.cli.flags import Commands

_MOST_ON_A_SHEET = 5000


def register(commands: Commands) -> None:
    parser = command(
        commands,
        "polyominoes",
        _polyominoes,
        "list or count the polyominoes of N cells",
        "fastpoly polyominoes 6 --output hexominoes.svg",
        "fastpoly polyominoes 14 --kind fixed --count",
    )
    parser.add_argument("cells", type=positive, metavar="N")
    parser.add_argument(
        "--kind",
        type=str.lower,
        choices=["free", "one-sided", "fixed"],
        default="free",
        help="one-sided: mirror images differ; fixed: rotations differ too (default: free)",
    )
    parser.add_verbs("polyominoes")
    parser.add_shared(output="them all", counts=True)


def picture_of(shape: Shape) -> str:
    """A picture on one line, as it may be given for a piece."""
    return pictures.draw(shape._form)


def _polyominoes(args: Args, console: Console) -> Status:
    if args.count:
        return report_count(args, console, partial(count_polyominoes, args.cells, args.kind))
    found = polyominoes(args.cells, args.kind, **keywords(args, console))
    shapes: Iterable[Shape] = islice(found, args.limit and min(args.limit, sys.maxsize))
    if args.output is not None:
        shapes = list(islice(shapes, _MOST_ON_A_SHEET + 1))
        if len(shapes) > _MOST_ON_A_SHEET:
            raise LimitError(f"a picture holds at most {_MOST_ON_A_SHEET:,} polyominoes: add --limit")
        save_picture(args, _Sheet(shapes))
    if args.json:
        with console.json_list("polyominoes") as add:
            for shape in shapes:
                add({"name": shape.name, "piece": picture_of(shape), "cells": sorted(shape.cells)})
    else:
        for shape in shapes:
            console.print(picture_of(shape))
    return Status.DONE


class _Sheet(Drawable):
    """Shapes side by side, in lines that make a picture somewhat wider than it is high."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self._shapes = [shape.cells for shape in shapes]

    def _drawing(self) -> Drawing:
        sizes = [[2 + max(axis) for axis in zip(*cells, strict=True)] for cells in self._shapes]
        page_width = math.isqrt(2 * sum(height * width for height, width in sizes))
        regions: dict[tuple[int, ...], int] = {}
        top = left = bottom = 0
        for number, (cells, (height, width)) in enumerate(zip(self._shapes, sizes, strict=True)):
            if left + width > page_width:
                top, left = bottom, 0
            regions.update({(top + row, left + col): number for row, col in cells})
            left, bottom = left + width, max(bottom, top + height)
        return Drawing.from_cells(regions)
