"""A plan to take an assembly apart, and its words and pictures."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from math import gcd
from typing import TYPE_CHECKING, NamedTuple, Protocol, TextIO, TypeAlias, cast, final

from fastpoly._public import public
from fastpoly.render import Drawable, Workpiece
from fastpoly.render.sheet import Series, Sheet, sheet
from fastpoly.render.text import encodable
from fastpoly.shapes import Board, Shape
from fastpoly.shapes.forms import Cell

if TYPE_CHECKING:
    from fastpoly.render.arranging import Arranger

Assembly: TypeAlias = tuple[tuple[Shape, frozenset[Cell]], ...]
"""Each piece, and the cells that it covers."""
Shift: TypeAlias = tuple[int, int, int]

_COLUMNS = 4


class Assembled(Protocol):
    """A Solution, as this part knows it. It also draws itself."""

    @property
    def board(self) -> Board: ...
    @property
    def placements(self) -> Assembly: ...


@public()
class Move(NamedTuple):
    """Some pieces slide together in a straight line, while the rest of their part stands still.

    Parameters
    ----------
    pieces : tuple of int
        Those that slide, as ascending indices into the solution's `placements`.
    shift : tuple of int
        What is added to each of their cells, as (layers, rows, cols), on a flat board too.
    frees : bool
        Whether they could go on for ever. Then `shift` takes them just clear of the rest, and from there on each
        of the two parts is taken apart alone.

    Examples
    --------
    >>> from fastpoly import Tiling
    >>> Tiling("###", "O1 I2").solution([[(0, 0)], [(0, 1), (0, 2)]]).disassemble().moves
    (Move(pieces=(0,), shift=(-1, 0, 0), frees=True),)
    """

    pieces: tuple[int, ...]
    shift: Shift
    frees: bool


@final
@public()
class Disassembly(Series):
    """The moves that take a solution apart. It prints as a list of them, and is drawn as a sheet of steps.

    In its words, layer 0 is at the top and row 0 to the north.

    Parameters
    ----------
    solution : Solution
        What is taken apart.
    level : int
        See `level`.
    moves : tuple of Move, or a function that gives them
        They are not checked. Call `Solution.disassemble`, which finds them.

    Examples
    --------
    >>> from fastpoly import Tiling
    >>> print(Tiling("###/###", "U5 O1").solution([[(0, 1)], [(0, 0), (0, 2), (1, 0), (1, 1), (1, 2)]])
    ...     .disassemble(lift=False))
    Level 1, in 1 move
    1. O out north
    """

    __slots__ = ("_level", "_moves", "_solution")

    def __init__(
        self, solution: Assembled, level: int, moves: tuple[Move, ...] | Callable[[], Iterable[Move]]
    ) -> None:
        self._solution, self._level, self._moves = solution, level, moves

    @property
    def level(self) -> int:
        """The fewest moves up to and including the first that frees; 0 if there is only one piece."""
        return self._level

    @property
    def moves(self) -> tuple[Move, ...]:
        """All the moves, in order. Each part is split in as few as it can be, from where it was left."""
        if callable(moves := self._moves):
            moves = self._moves = tuple(moves())
        return moves

    def __str__(self) -> str:
        return "\n".join([self._title(), *self._captions(self._arranger())])

    def __eq__(self, other: object) -> bool:
        return self.__reduce__() == other.__reduce__() if isinstance(other, Disassembly) else NotImplemented

    def __hash__(self) -> int:
        return hash((self._solution, self.moves))

    def __reduce__(self) -> tuple[object, ...]:
        return Disassembly, (self._solution, self._level, self.moves)

    def __repr__(self) -> str:
        return f"<Disassembly: {self._title().lower()}>"

    def _show(self, stream: TextIO) -> None:
        print(encodable(stream, str(self)), file=stream)

    def _arranger(self) -> Arranger:
        from fastpoly.render.arranging import Arranger

        return Arranger(cast("Drawable", self._solution))

    def _title(self) -> str:
        return f"Level {self._level}, in {len(self.moves):,} move{'s' * (len(self.moves) != 1)}"

    def _captions(self, arranger: Arranger) -> Iterator[str]:
        for number, (pieces, shift, frees) in enumerate(self.moves, 1):
            way, steps = _in_words(shift, self._solution.board.lattice)
            names = " ".join(arranger.labels[piece] for piece in pieces)
            yield f"{number}. {names} out {way}" if frees else f"{number}. {names} {way} {steps}"

    def _sheet(self) -> Sheet:
        arranger = self._arranger()
        pictures = map(arranger.moved, self._positions()) if arranger.labels else [self._solution.board]
        captions = ["Assembled", *self._captions(arranger)]
        return sheet(pictures, _COLUMNS, captions=captions, title=self._title())

    def _positions(self) -> Iterator[dict[int, Shift]]:
        """At the start, and after each move: the shift of each piece of the part that it was made in."""
        part = dict.fromkeys(range(len(self._solution.placements)), (0, 0, 0))
        parts = dict.fromkeys(part, part)
        yield dict(part)
        for pieces, shift, frees in self.moves:
            part = parts[pieces[0]]
            part.update({piece: added(part[piece], shift) for piece in pieces})
            if frees:
                # Two steps further, to show a gap: that is an allowed shift on every lattice.
                z, y, x = (2 * n // gcd(*shift) for n in shift)
                freed = {piece: added(part.pop(piece), (z, y, x)) for piece in pieces}
                parts.update(dict.fromkeys(pieces, freed))
            yield part | parts[pieces[0]]

    def _workpieces(self) -> Iterable[Workpiece]:
        return self._arranger().workpieces()


def _in_words(shift: Shift, lattice: str) -> tuple[str, int]:
    """Its direction in the drawing of a layer, and its steps."""
    layers, rows, cols = shift
    if layers:
        return "down" if layers > 0 else "up", abs(layers)
    across = 2 * cols + rows if lattice == "hex" else cols
    side = "east" if across > 0 else "west" if across else ""
    way = ("south" if rows > 0 else "north" if rows else "") + side
    steps = gcd(rows, cols) // (2 if lattice == "triangle" and not rows else 1)
    return f"{side}-{way}" if 0 < abs(rows) < abs(across) else way, steps


def added(a: Shift, b: Shift) -> Shift:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]
