"""Checking the placements that a user gives against a statement. It needs no model, so any size will do."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, cycle, islice
from operator import sub
from typing import TypeAlias, cast

from fastpoly._checks import show
from fastpoly.errors import InputError
from fastpoly.search import SearchControl
from fastpoly.shapes import Shape, layout_of
from fastpoly.shapes.cells import checked_cells
from fastpoly.shapes.forms import Cell, Form
from fastpoly.tiling.exporting import PlacementData, SolutionData, piece_data
from fastpoly.tiling.legality import Legality
from fastpoly.tiling.pieces import orbit_of
from fastpoly.tiling.placing.lazy import lazy
from fastpoly.tiling.solution import Placement, Solution
from fastpoly.tiling.statement import Statement

Part: TypeAlias = Placement | Iterable[Iterable[int]] | PlacementData
"""A placement, just its cells, or its entry in `Solution.to_dict`."""
Parts: TypeAlias = Iterable[Part] | Solution | SolutionData


class Fitter:
    """Tells which of a statement's pieces may lie on some cells, whatever is placed or forbidden."""

    def __init__(self, statement: Statement) -> None:
        self._statement, self._layout = statement, layout_of(statement.board)
        self._goes_by_form = not (statement.board.wrap or statement.has_colors)
        self._numbers = statement.kind_numbers()
        self._poses: set[tuple[object, ...]] = set()  # that are known to fit

    def kind_of(self, piece: Shape) -> int | None:
        """The kind that a piece belongs to, however it is turned."""
        if piece in self._numbers:
            return self._numbers[piece]
        statement = self._statement
        orbit = orbit_of(
            piece, self._layout.lattice, self._layout.dimensions, statement.flip, statement.rotate
        )
        return next((number for number, kind in enumerate(statement.kinds) if kind.orbit == orbit), None)

    def kinds_on(self, cells: frozenset[Cell]) -> list[int]:
        """Several kinds may fit the same cells, if they differ in colours or before they wrap."""
        if not cells or not cells <= self._statement.board.cells:
            return []
        if self._goes_by_form:
            kind = self._by_form.get(self._layout.lattice.form_of(cells)[0])
            return [] if kind is None else [kind]
        forms = [kind.forms if kind.size == len(cells) else () for kind in self._statement.kinds]
        table = self._legality.stamper(self._legality.part(cells), list(forms), _no_check).placements()
        return [kind for kind, count in enumerate(table.count_by_kind()) if count]

    def placements(self, part: Part) -> list[Placement]:
        """The one or more placements that a part may mean."""
        piece, given = part if isinstance(part, Placement) else (None, part)
        data = given if isinstance(given, Mapping) and "cells" in given else {"cells": given}
        cells = self._cells(data["cells"])
        if strays := cells - self._statement.board.cells:
            raise InputError(f"{describe(cells)} holds the cell {min(strays)}, which is not on the board")
        kinds = self.kinds_on(cells)
        if len(kinds) > 1 and "piece" in data:
            pieces = {kind: piece_data(self._statement.kinds[kind].piece) for kind in kinds}
            stated = data["piece"], data.get("colors")
            kinds = [
                kind for kind, own in pieces.items() if (own["piece"], own.get("colors")) == stated
            ] or kinds
        if piece is not None:
            if not isinstance(piece, Shape) or (own := self.kind_of(piece)) is None:
                raise InputError(f"{describe(cells)} is of {show(piece)}, which is not one of the pieces")
            if own not in kinds:
                raise InputError(f"{describe(cells)} is no way in which {piece!r} may lie")
            kinds = [own]
        if not kinds:
            raise InputError(f"{describe(cells)} is no way in which any of the pieces may lie")
        return [Placement(self._statement.kinds[kind].piece, cells) for kind in kinds]

    def placement(self, part: Part) -> Placement:
        if (pose := self._pose(part)) in self._poses:
            return cast("Placement", part)
        first, *others = self.placements(part)
        if others:
            raise InputError(
                f"{describe(first.cells)} could be {first.piece!r} or {others[0].piece!r}: "
                "say which, with a Placement"
            )
        if pose is not None and first == part:
            self._poses.add(pose)
        return first

    def _pose(self, part: Part) -> tuple[object, ...] | None:
        """The same for placements that differ by an allowed shift; None where that does not settle the fit."""
        if not (self._goes_by_form and type(part) is Placement and type(part.cells) is frozenset):
            return None
        if type(part.piece) is not Shape or not part.cells or not part.cells <= self._statement.board.cells:
            return None
        cells = sorted(part.cells)
        offsets = map(sub, chain.from_iterable(cells), cycle(cells[0]))
        return part.piece, self._layout.lattice.phase(cells[0]), *offsets

    def _cells(self, given: object) -> frozenset[Cell]:
        if isinstance(given, Iterable) and not isinstance(given, str | bytes):
            members = list(islice(given, len(self._statement.board) + 1))
            if members and all(isinstance(cell, Iterable) and not isinstance(cell, str) for cell in members):
                return frozenset(checked_cells(list(map(tuple, members))))
        raise InputError(f"a part is a Placement or a collection of cells, not {show(given)}")

    @lazy
    def _by_form(self) -> dict[Form, int]:
        return {form: number for number, kind in enumerate(self._statement.kinds) for form in kind.forms}

    @lazy
    def _legality(self) -> Legality:
        return Legality(self._statement)


def parts_in(parts: Parts, what: str) -> Iterator[Part]:
    """`parts` is a collection of them, or a solution or its data; one Placement alone is taken as one too."""
    if isinstance(parts, Placement):
        return iter([parts])
    if isinstance(parts, Solution):
        return iter(parts.placements)
    if isinstance(parts, Mapping) and "placements" in parts:
        parts = cast("SolutionData", parts)["placements"]
    if isinstance(parts, str | bytes) or not isinstance(parts, Iterable):
        raise InputError(f"{what} must be a list of placements, not {show(parts)}")
    return iter(cast("Iterable[Part]", parts))


def check_tiling(
    statement: Statement, parts: Parts, control: SearchControl | None = None
) -> tuple[Placement, ...]:
    """The tiling's placements, in reading order. Those that are placed already may be left out."""
    if statement.clash:
        raise InputError(f"there is no tiling: {statement.clash}")
    fitter, board = Fitter(statement), statement.board
    poll, chosen = (control or SearchControl()).poll, []
    for part in islice(parts_in(parts, "placements"), len(board) + 1):
        chosen.append(fitter.placement(part))
        poll()
    if statement.placed:
        given = set(chosen)
        chosen += [placement for placement in statement.placed if placement not in given]
    covered: set[Cell] = set()
    for placement in chosen:
        poll()
        if statement.forbidden and placement in statement.forbidden:
            raise InputError(f"{describe(placement.cells)} is forbidden")
        if not covered.isdisjoint(placement.cells):
            raise InputError(f"the cell {min(covered & placement.cells)} is covered twice")
        covered |= placement.cells
    if len(covered) < len(board) and not statement.gaps and (bare := board.cells - covered - board.optional):
        raise InputError(f"the cell {min(bare)} is not covered")
    if statement.most_gaps is not None and len(board) - len(covered) > statement.most_gaps:
        raise InputError(f"more than {statement.most_gaps} cells are empty")
    used = Counter(placement.piece for placement in chosen)
    for kind in statement.kinds:
        if not kind.low <= (number := used[kind.piece]) <= kind.high:
            bound = f"at least {kind.low}" if number < kind.low else f"at most {kind.high}"
            raise InputError(f"the count of the piece {kind.describe()} is {number}, and must be {bound}")
    return tuple(sorted(chosen, key=lambda placement: min(placement.cells)))


def describe(cells: frozenset[Cell]) -> str:
    return f"the placement on {show(sorted(cells))}"


def _no_check() -> None:
    pass
