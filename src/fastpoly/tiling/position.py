"""A position: a board on which some pieces are already placed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from fastpoly._checks import show
from fastpoly.errors import InputError
from fastpoly.render import OPTIONAL
from fastpoly.shapes import Board, lattice_named, layout_of, picture_of, shape_of
from fastpoly.shapes.connectivity import connected_groups, is_connected
from fastpoly.shapes.forms import Cell
from fastpoly.shapes.sketches import TO_FILL, as_drawn, read_position
from fastpoly.shapes.wrapping import Seams
from fastpoly.tiling.checking import Fitter
from fastpoly.tiling.pieces import Pieces
from fastpoly.tiling.readers.strings import read_pieces
from fastpoly.tiling.solution import Placement
from fastpoly.tiling.statement import Statement


def position_marks(text: str | bytes, lattice: str, pieces: "Pieces | None" = None) -> dict[Cell, str]:
    """The label of each cell, or a dot or a plus if it is still to fill. The pieces help to tell a title."""

    def has_single() -> bool:
        if pieces is None or isinstance(pieces, Iterator):  # that can be read only once
            return True
        return any(
            not is_connected(entry.piece.cells, neighbours) or len(entry.piece) == 1
            for entry in read_pieces(pieces, lattice)
        )

    neighbours = lattice_named(lattice).neighbours
    return read_position(text, lattice_named(lattice), has_single)


def with_optional(board: Board, marks: dict[Cell, str]) -> Board:
    """`board`, on which the cells that are drawn as optional are so too."""
    drawn = [cell for cell, mark in marks.items() if mark == OPTIONAL]
    return Board(board, optional=board.optional.union(drawn)) if drawn else board


def placed_pieces(marks: dict[Cell, str], statement: Statement) -> tuple[Placement, ...]:
    """Where nothing else is to fill, 0 is, unless it could be a label."""
    if "0" not in marks.values() or "." in marks.values():
        return _placements(marks, statement)
    try:
        _placements({cell: mark for cell, mark in marks.items() if mark == "0"}, statement)
    except InputError:
        return _placements({cell: mark for cell, mark in marks.items() if mark != "0"}, statement)
    raise InputError(
        "0 is ambiguous, being either a cell to fill or the label of a piece: write a dot, or another label"
    )


def _placements(marks: dict[Cell, str], statement: Statement) -> tuple[Placement, ...]:
    """Letters are only labels: the cells of one are a piece, or else each connected group of them is."""
    fitter, lattice = Fitter(statement), layout_of(statement.board).lattice
    neighbours = Seams(statement.board).neighbours if statement.board.wrap else lattice.neighbours
    by_letter: dict[str, list[Cell]] = {}
    for cell, mark in marks.items():
        if mark not in TO_FILL:
            by_letter.setdefault(mark, []).append(cell)
    if statement.board.wrap:
        by_letter = _across_seams(by_letter, lattice.neighbours)
    placements = []
    used: Counter[int] = Counter()
    for letter, cells in by_letter.items():
        is_whole = fitter.kinds_on(frozenset(cells))
        for group in [frozenset(cells)] if is_whole else connected_groups(cells, neighbours):
            where = f"the piece {show(as_drawn(letter))} at {min(group)}"
            numbers = is_whole or fitter.kinds_on(group)
            if not numbers:
                shape = shape_of(lattice.form_of(group)[0], lattice)
                raise InputError(
                    f"{where} is {shape.name or picture_of(shape)}, which is not in the set as it lies"
                )
            kind, *others = (statement.kinds[number] for number in numbers)
            if others:
                raise InputError(
                    f"{where} could be {kind.piece!r} or {others[0].piece!r}: "
                    "leave it out of the position, and give it to restrict() as a Placement"
                )
            used[numbers[0]] += 1
            if used[numbers[0]] > kind.high:
                raise InputError(f"{where} is one {kind.describe()} too many: the set has {kind.high}")
            placements.append(Placement(kind.piece, group))
    return tuple(placements)


def _across_seams(
    by_letter: dict[str, list[Cell]], neighbours: Callable[[Cell], Iterable[Cell]]
) -> dict[str, list[Cell]]:
    """A drawing outlines the parts of a piece apart where a seam cuts it. They have one label, and do not touch."""
    parts: dict[str, list[str]] = {}
    for label in by_letter:
        parts.setdefault(as_drawn(label), []).append(label)
    joined = {}
    for letter, labels in parts.items():
        cells = [cell for label in labels for cell in by_letter[label]]
        if len(labels) > 1 and len(labels) == len(list(connected_groups(cells, neighbours))):
            joined[letter] = cells
        else:
            joined |= {label: by_letter[label] for label in labels}
    return joined
