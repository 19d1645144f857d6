"""A statement as public classes and plain data, which is what a Tiling's pickle holds. Every form stays readable."""

from collections.abc import Iterable
from typing import Any

from fastpoly._stored.pickles import TILING_FORM, tiling_state
from fastpoly.cover.bounds import UNLIMITED
from fastpoly.errors import InputError
from fastpoly.shapes import layout_of
from fastpoly.shapes.forms import Cell
from fastpoly.tiling.conditions import with_rules
from fastpoly.tiling.pieces import merged
from fastpoly.tiling.solution import Placement
from fastpoly.tiling.statement import Statement


def stored(statement: Statement) -> dict[str, object]:
    """A placement is the number of its piece and its cells."""
    kind_of = statement.kind_numbers()

    def listed(placements: Iterable[Placement]) -> list[tuple[int, list[Cell]]]:
        return [(kind_of[piece], sorted(cells)) for piece, cells in placements]

    return {
        "form": TILING_FORM,
        "board": statement.board,
        "pieces": [(k.piece, k.low, None if k.high == UNLIMITED else k.high) for k in statement.kinds],
        "flip": statement.flip,
        "rotate": statement.rotate,
        "gaps": statement.gaps,
        "placed": listed(statement.placed),
        "forbidden": sorted(listed(statement.forbidden)),
        "clash": statement.clash,
        "matches": statement.listed_matches(),
        "most_gaps": statement.most_gaps,
        "mirrors": statement.mirrors,
        "roles": statement.roles,
        "rules": list(statement.rules),
    }


def restored(state: Any) -> Statement:
    state = tiling_state(state)
    if state["form"] != TILING_FORM:
        raise InputError("this Tiling was pickled by a later release of fastpoly")
    layout = layout_of(state["board"])
    pieces = [(piece, (low, UNLIMITED if high is None else high)) for piece, low, high in state["pieces"]]
    kinds, motions, flip = merged(pieces, layout.lattice, layout.dimensions, state["flip"], state["rotate"])
    placed, forbidden = (
        [Placement(kinds[kind].piece, frozenset(cells)) for kind, cells in state[name]]
        for name in ("placed", "forbidden")
    )
    statement = Statement(
        state["board"],
        kinds,
        motions,
        state["gaps"],
        tuple(placed),
        frozenset(forbidden),
        state["clash"],
        flip,
        state["rotate"],
        None if state["matches"] is None else frozenset(state["matches"]),
        state["most_gaps"],
        state["mirrors"],
        state.get("roles", ()),
    )
    return with_rules(statement, state.get("rules", ()))
