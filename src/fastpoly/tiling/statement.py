"""A tiling problem as the user stated it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from fastpoly._checks import flag
from fastpoly.errors import InputError
from fastpoly.shapes import SQUARE, Board, Color, Shape, Source, layout_of, periods_of
from fastpoly.shapes.forms import Motion
from fastpoly.tiling.pieces import Kind, Pieces, as_counts, read_set
from fastpoly.tiling.solution import Origin, Placement

if TYPE_CHECKING:
    from fastpoly.tiling.rules.rule import Rule


class Statement(NamedTuple):
    """Each placement in it is legal, and names its kind's own `piece`."""

    board: Board
    kinds: tuple[Kind, ...]
    motions: tuple[Motion, ...]  # that every piece may make
    gaps: bool
    placed: tuple[Placement, ...] = ()  # by a position or a restriction; they are disjoint, and not too many
    forbidden: frozenset[Placement] = frozenset()
    clash: str = ""  # why the restrictions cannot all be met, if that showed when they were made
    flip: bool | None = None
    rotate: bool = True
    # The (piece colour, board colour) that may meet; None for equal ones. A plain cell always may.
    matches: frozenset[tuple[Color, Color]] | None = None
    most_gaps: int | None = None  # the most cells that may stay empty
    # When a reflection that pieces cannot make joins two tilings in a class: if it maps the whole "set" of
    # pieces to itself, for "each" tiling whose image is one too (see mirrors.py), or "never".
    # With "apart", no reflection does, even one that they can make.
    mirrors: Literal["set", "each", "never", "apart"] = "set"
    # For taking apart: (piece, its (group, count) pairs, its weight), where a BurrTools file gives either.
    roles: tuple[tuple[Shape, tuple[tuple[int, int], ...], int], ...] = ()
    rules: tuple[Rule, ...] = ()  # each bound to this statement

    @property
    def is_lazy(self) -> bool:
        """Whether the model leaves some rule unsaid."""
        return any(rule._is_lazy for rule in self.rules)

    @property
    def filters(self) -> list[Rule]:
        """The rules that can only test a whole tiling."""
        return [rule for rule in self.rules if rule._is_filter]

    @property
    def is_plain(self) -> bool:
        """Whether each form may lie wherever it fits, on the square lattice, as geometric shortcuts assume.

        There may still be gaps, layers, pieces that are already placed, and rules.
        """
        board = self.board
        return layout_of(board).lattice is SQUARE and not (
            board.wrap
            or board.optional
            or self.forbidden
            or self.clash
            or self.most_gaps is not None
            or self.has_colors
        )

    @property
    def has_colors(self) -> bool:
        return bool(layout_of(self.board).paint) or any(kind.paints for kind in self.kinds)

    def with_kinds(self, kinds: Iterable[Kind]) -> Statement:
        """The same with other counts of its pieces, which must allow for those that are placed."""
        usable = tuple(kind for kind in kinds if kind.high)
        pieces = {kind.piece for kind in usable}
        return self._replace(
            kinds=usable, forbidden=frozenset(p for p in self.forbidden if p.piece in pieces)
        )

    def kind_numbers(self) -> dict[Shape, int]:
        """By the `piece` of each kind."""
        return {kind.piece: number for number, kind in enumerate(self.kinds)}

    def counts(self) -> dict[Shape, tuple[int, int | None]]:
        """The least and the most of each kind's `piece`; None for no limit."""
        return as_counts((kind.piece, kind.low, kind.high) for kind in self.kinds)

    def origin(self) -> Origin:
        """For its solutions."""
        return Origin(self.counts(), self.placed, self.roles)

    def fingerprint(self) -> bytes:
        """The same wherever the board lies, and whatever the pieces are called."""
        layout = layout_of(self.board)
        kinds = [(kind.forms, kind.low, kind.high) for kind in self.kinds]
        number = {cell: index for index, cell in enumerate(self.board)}.__getitem__
        placed = sorted(sorted(map(number, placement.cells)) for placement in self.placed)
        plain = repr(("tiling", layout.form, layout.dimensions, kinds, self.gaps, placed)).encode()
        plain += b"" if self.mirrors == "set" else self.mirrors.encode()
        kind_of = self.kind_numbers()
        plain += repr([rule._signature(number, kind_of.get) for rule in self.rules]).encode() * bool(
            self.rules
        )
        if self.is_plain:
            return plain
        further = (
            (layout.lattice.name, periods_of(self.board), sorted(map(number, self.board.optional))),
            (layout.paint, [kind.paints for kind in self.kinds], self.listed_matches()),
            [
                sorted((kind_of[piece], sorted(map(number, cells))) for piece, cells in placements)
                for placements in (self.placed, self.forbidden)
            ],
            (bool(self.clash), self.most_gaps),
        )
        return plain + ascii(further).encode()

    def listed_matches(self) -> list[tuple[Color, Color]] | None:
        """`matches`, in an order that is the same in every process."""
        return None if self.matches is None else sorted(self.matches, key=ascii)


def statement_of(board: Source, pieces: Pieces, flip: bool | None, rotate: bool, gaps: bool) -> Statement:
    cells = board if isinstance(board, Board) else Board(board)
    lattice, form, corner, _ = layout_of(cells)
    if not form:
        raise InputError("the board is empty: it has no cell")
    kinds, motions, flip = read_set(pieces, lattice, len(corner), flip, rotate)
    return Statement(cells, kinds, motions, flag(gaps, "gaps"), flip=flip, rotate=bool(rotate))
