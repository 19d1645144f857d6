"""A user's own conditions on a tiling: restrictions, worths, and the way out to an exact cover."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, cast

from fastpoly._checks import show, whole
from fastpoly.cover.bounds import UNLIMITED, Count
from fastpoly.cover.model import Model, pack
from fastpoly.errors import InputError
from fastpoly.search import SearchControl
from fastpoly.search.control import DEFAULT_MEMORY
from fastpoly.shapes import Shape
from fastpoly.shapes.forms import Cell
from fastpoly.tiling.checking import Fitter, Part, Parts, describe, parts_in
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.proofs import why_not
from fastpoly.tiling.readers.strings import read_pieces
from fastpoly.tiling.solution import Placement, Solution
from fastpoly.tiling.statement import Statement

if TYPE_CHECKING:
    from fastpoly.cover.exact_cover import ExactCover


def legal_placements(statement: Statement, control: SearchControl) -> Iterator[Placement]:
    """Those that are placed, and then every way to add a piece that is left."""
    yield from statement.placed
    numbering = Numbering(statement, control)
    options = range(numbering.placements.count)
    for start in options[::64]:
        yield from filter(None, map(numbering.placement, options[start : start + 64]))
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
    narrower = statement._replace(placed=tuple(placed), forbidden=banned, clash=clash, rules=())
    return with_rules(narrower, statement.rules) if statement.rules else narrower


def with_rules(statement: Statement, rules: Iterable[object]) -> Statement:
    from fastpoly.tiling.rules.rule import Rule

    legal, bound = cache(lambda: list(legal_placements(statement, SearchControl()))), []
    for rule in rules:
        if not isinstance(rule, Rule):
            hint = (
                "; call it"
                if callable(rule)
                else "; put * before a list of them" * isinstance(rule, Iterable)
            )
            raise InputError(f"where takes rules, such as rules.apart(), not {show(rule)}{hint}")
        bound.append(rule._bind(statement.board, legal, statement.roles))
    return statement._replace(rules=(*statement.rules, *bound))


def check_rules(statement: Statement, solution: Solution, control: SearchControl) -> None:
    """It is an InputError if a tiling breaks a rule: with all its pieces placed, the rule's items show that."""
    from fastpoly.cover.steps import run_through
    from fastpoly.tiling.rules.encoder import Encoder, Unruled

    pieces, nothing = [kind.piece for kind in statement.kinds], Model(b"", b"", pack([0]), b"")
    encoder = Encoder(
        Unruled(statement.board, pieces, solution.placements, (), nothing, b"", tuple), control.poll
    )
    for rule in statement.rules:
        encoder.rule = rule
        rule._encode(encoder)
        if encoder.broken:
            raise InputError(f"with these placements, {encoder.broken}")
        is_connected = all(region.is_connected(()) for _, region in encoder.regions)
        if not (is_connected and run_through(rule._accepts(solution, DEFAULT_MEMORY), control)):
            raise InputError(f"with these placements, {rule!r} does not hold")


def worth_of(
    statement: Statement, objective: object, known: Iterable[Placement]
) -> Callable[[Placement], object]:
    if objective is None or (isinstance(objective, str) and objective == "pieces"):
        return lambda _: 1
    if isinstance(objective, str) and objective == "cells":
        return lambda placement: len(placement.cells)
    if isinstance(objective, Mapping):
        worths = _worths(statement, objective, set(known))
        return lambda part: worths.get(part.piece, 0) if (worth := worths.get(part)) is None else worth
    if callable(objective):
        return objective
    raise InputError(
        'an objective is "pieces", "cells", a dict from pieces or placements to worths, or a function of a Placement, '
        f"not {show(objective)}"
    )


def is_placement(key: object) -> bool:
    """Whether a key of an objective names one placement. Cells do, as in `restrict`."""
    return isinstance(key, tuple | frozenset)


def _worths(
    statement: Statement, given: Mapping[object, object], known: set[Placement]
) -> dict[Shape | Placement, int]:
    fitter, worths = Fitter(statement), dict[Shape | Placement, int]()
    for key, value in given.items():
        if type(key) is Placement and type(value) is int and key in known:
            worths[key] = value
            continue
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


def as_cover(statement: Statement) -> "ExactCover":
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
    secondary = _add_rules(statement, options, items) if statement.rules else []
    from fastpoly.cover.exact_cover import ExactCover

    return ExactCover(options, items, secondary)


def _add_rules(
    statement: Statement, options: dict[Hashable, list[Hashable]], items: dict[Hashable, Count]
) -> list[Hashable]:
    """Add the items ("rule", n), and an option for an empty cell where they count it. Returns the secondary ones."""
    if lazy := next((rule for rule in statement.rules if rule._is_lazy), None):
        raise InputError(f"an ExactCover cannot hold {lazy!r}")
    numbering = Numbering(statement)
    if why_not(
        Numbering(statement._replace(rules=())), thorough=False
    ):  # then there is no model, and no solution
        return []
    encoder, first = numbering.encode(unweighted=True), numbering.unruled.n_items
    model = encoder.model()
    for option in range(model.n_options):
        for item, mark in model.entries(option):
            if item >= first:
                if mark:
                    rule = encoder.rules[item - first]
                    raise InputError(f"an ExactCover cannot hold {rule!r}, since its weights differ")
                cell = numbering.cells[model.entries(option)[0][0]]
                if (label := numbering.placement(option)) is None:
                    items[cell] = 1
                options.setdefault(label or cell, [cell]).append(("rule", item - first))
    low, high = (memoryview(data).cast("i")[first:] for data in model.data[:2])
    items |= {("rule", n): (low[n], high[n]) for n in range(len(low)) if low[n] >= 0}
    return [("rule", n) for n in range(len(low)) if low[n] < 0]
