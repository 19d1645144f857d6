"""A user's own conditions on a tiling: restrictions, worths, and the way out to an exact cover."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import cast

from fastpoly._checks import show, whole
from fastpoly.cover.bounds import UNLIMITED, Count
from fastpoly.cover.exact_cover import ExactCover
from fastpoly.errors import InputError
from fastpoly.search import SearchControl
from fastpoly.shapes import Shape
from fastpoly.shapes.forms import Cell
from fastpoly.tiling.checking import Fitter, Part, Parts, describe, parts_in
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.reading import read_pieces
from fastpoly.tiling.solution import Placement
from fastpoly.tiling.statement import Statement


def legal_placements(statement: Statement, control: SearchControl) -> Iterator[Placement]:
    """Those that are placed, and then every way to add a piece that is left."""
    yield from statement.placed
    numbering = Numbering(statement, control)
    for option in range(numbering.placements.count):
        if placement := numbering.placement(option):
            yield placement
        control.poll()


def restricted(
    statement: Statement, require: Parts, forbid: Parts | Callable[[Placement], object]
) -> Statement:
    fitter = Fitter(statement)
    required = [fitter.placement(part) for part in parts_in(require, "require")]
    if callable(forbid):
        banned = statement.forbidden.union(filter(forbid, legal_placements(statement, SearchControl())))
    else:
        banned = statement.forbidden.union(*map(fitter.placements, parts_in(forbid, "forbid")))
    most = {kind.piece: kind for kind in statement.kinds}
    placed, clash = [], statement.clash
    covered: set[Cell] = set()
    used: Counter[Shape] = Counter()
    for placement in dict.fromkeys([*statement.placed, *required]):
        piece, cells = placement
        if placement in banned:
            clash = clash or f"{describe(cells)} is both required and forbidden"
        elif not covered.isdisjoint(cells):
            clash = clash or f"two required placements cover the cell {min(covered & cells)}"
        elif used[piece] == most[piece].high:
            clash = clash or f"the piece {most[piece].describe()} is required more often than the set has it"
        else:
            placed.append(placement)
            covered |= cells
            used[piece] += 1
    return statement._replace(placed=tuple(placed), forbidden=banned, clash=clash)


def worth_of(statement: Statement, objective: object) -> Callable[[Placement], object]:
    if objective is None or (isinstance(objective, str) and objective == "pieces"):
        return lambda _: 1
    if isinstance(objective, str) and objective == "cells":
        return lambda placement: len(placement.cells)
    if isinstance(objective, Mapping):
        worths = _worths(statement, objective)
        return lambda placement: worths.get(placement, worths.get(placement.piece, 0))
    if callable(objective):
        return objective
    raise InputError(
        'an objective is "pieces", "cells", a dict from pieces or placements to worths, or a function of a Placement, '
        f"not {show(objective)}"
    )


def is_placement(key: object) -> bool:
    """Whether a key of an objective names one placement. Cells do, as in `restrict`."""
    return isinstance(key, tuple | frozenset)


def _worths(statement: Statement, given: Mapping[object, object]) -> dict[Shape | Placement, int]:
    fitter, worths = Fitter(statement), dict[Shape | Placement, int]()
    for key, value in given.items():
        worth = whole(value, f"the worth of {show(key)}")
        if is_placement(key):
            try:
                worths |= dict.fromkeys(fitter.placements(cast("Part", key)), worth)
            except InputError as error:
                hint = "" if isinstance(key, Placement) else "; for a piece wherever it lies, give a Shape"
                raise InputError(f"{error}{hint}") from None
            continue
        for entry in read_pieces([key], statement.board.lattice):
            if entry.bounds is not None or (number := fitter.kind_of(entry.piece)) is None:
                raise InputError(f"{show(key)} is given a worth, but it is not one of the pieces")
            kind = statement.kinds[number]
            if worths.setdefault(kind.piece, worth) != worth:
                raise InputError(
                    f"{show(key)} is the same piece as {kind.describe()}, which has another worth"
                )
    return worths


def as_cover(statement: Statement) -> ExactCover:
    """Each cell is an item, and so is each piece whose count is bounded."""
    board, bounded = statement.board, [k for k in statement.kinds if k.low or k.high < UNLIMITED]
    taken = frozenset[Cell]().union(*(placement.cells for placement in statement.placed))
    loose = (board.cells if statement.gaps else board.optional) - taken
    items: dict[Hashable, Count] = {cell: (0, 1) if cell in loose else 1 for cell in board}
    items |= {kind.piece: (kind.low, None if kind.high == UNLIMITED else kind.high) for kind in bounded}
    options: dict[Hashable, list[Hashable]] = {}
    for placement in legal_placements(statement, SearchControl()):
        options[placement] = [*sorted(placement.cells), *[placement.piece] * (placement.piece in items)]
    if statement.most_gaps is not None:
        items.update((cell, 1) for cell in loose)
        items["empty"] = (0, statement.most_gaps)
        options |= {cell: [cell, "empty"] for cell in sorted(loose)}
    if statement.clash:
        items[statement.clash] = 1
    return ExactCover(options, items)
