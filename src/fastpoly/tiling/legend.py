"""The colour and the label of each piece. They follow from the problem, and so are the same in all its pictures."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, count
from typing import TypeAlias

from fastpoly.render import Drawing, Workpiece
from fastpoly.render.drawing import copy_suffix
from fastpoly.shapes import Board, Shape, board_drawing, layout_of
from fastpoly.shapes.forms import Cell
from fastpoly.shapes.shape import given_name, pieces_meant, workpiece_of

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

Counts: TypeAlias = Mapping[Shape, tuple[int, int | None]]
"""The least and the most copies of each piece of a problem; None for no limit."""
_Placed: TypeAlias = tuple[Shape, frozenset[Cell]]


class Legend:
    """A problem's pieces. Each has the hue of its place among them, and its copies are told apart by shades.

    The shade of a copy depends only on those that are drawn before it, so what is placed already is drawn first.
    """

    def __init__(self, board: Board, pieces: Counts) -> None:
        self._board, self._counts = board, pieces
        self._hues = {piece: number for number, piece in enumerate(pieces)}
        self._is_solid = layout_of(board).dimensions == 3
        self._is_cut = self._is_solid or bool(board.wrap)  # a piece must be followed across layers or seams
        self._labels = self._piece_labels()

    def drawing(self, placements: Sequence[_Placed]) -> Drawing:
        """The board, on which region n is placement n."""
        regions, labels = {}, {}
        for number, ((_, cells), label) in enumerate(
            zip(placements, self._copy_labels(placements), strict=True)
        ):
            regions.update(dict.fromkeys(cells, number))
            labels.update(dict.fromkeys(cells if label else (), label))
        return self._keyed(board_drawing(self._board, regions, labels), placements)

    def position(self, placed: Sequence[_Placed], rotate: bool = True) -> Drawing:
        """The board, and beside it the pieces that are left once some are placed: laid low, if they may `rotate`."""
        used, spare = Counter(piece for piece, _ in placed), []
        for piece, (low, high) in self._counts.items() if placed else ():
            if high != used[piece]:
                caption = _count(max(0, low - used[piece]), None if high is None else high - used[piece])
                spare.append(self._spare(piece, rotate)._replace(caption=caption))
        return self.drawing(placed)._replace(spare=spare)

    def workpieces(self) -> Iterator[Workpiece]:
        """As many copies of each piece as a tiling could need."""
        for piece, (low, _) in self._counts.items():
            one = workpiece_of(piece)
            yield from (one for _ in range(max(low, self._most(piece))))

    def _spare(self, piece: Shape, rotate: bool) -> Drawing:
        label = self._labels[piece]
        cells: Collection[Cell] = workpiece_of(piece).cells if rotate and not piece.colors else piece.cells
        drawing = Drawing.from_cells(
            dict.fromkeys(cells, 0),
            dict.fromkeys(cells if label else (), label),
            tiles=layout_of(piece).lattice.tiles,
            colors=piece.colors,
        )
        view = "solid" if len(drawing.regions) > 1 else "flat"
        return self._keyed(drawing, [(piece, frozenset())])._replace(view=view)

    def _keyed(self, drawing: Drawing, placements: Sequence[_Placed]) -> Drawing:
        """With the pieces' hues and keys. Where there is only one piece, its copies take the whole palette."""

        def find(key: object) -> Collection[int] | None:
            if isinstance(key, tuple):
                return [number for number, placement in enumerate(placements) if placement == key] or None
            meant = set(pieces_meant(key, self._labels))
            return (
                [number for number, (piece, _) in enumerate(placements) if piece in meant] if meant else None
            )

        hues = [self._hues[piece] for piece, _ in placements] if len(self._hues) > 1 else None
        return drawing._replace(hues=hues, find=find)

    def _most(self, piece: Shape) -> int:
        high, room = self._counts[piece][1], len(self._board) // len(piece)
        return room if high is None else min(high, room)

    def _piece_labels(self) -> dict[Shape, str]:
        """A given name; or a standard name's letter, with its size if that is shared; or else a spare letter."""
        names = {piece: piece.name or "" for piece in self._counts}
        own = set(filter(None, map(given_name, names)))
        sharing = Counter(name if name in own else name[:1] for name in set(names.values()))
        labels = {
            piece: name if given_name(piece) or sharing[name[:1]] > 1 else name[:1]
            for piece, name in names.items()
        }
        if not self._is_cut:
            return labels
        taken = {*own, *sharing}
        spare = (label for label in chain(LETTERS, map(str, count(1))) if label not in taken)
        return {piece: label or next(spare) for piece, label in labels.items()}

    def _copy_labels(self, placements: Sequence[_Placed]) -> Iterator[str]:
        """In layers or on a wrapped board, each copy has a label of its own: La and Lb, or A and B if all are alike."""
        most: Counter[str] = Counter()
        for piece, label in self._labels.items():
            most[label] += self._most(piece)
        are_alike = len(most) == 1 and not any(map(given_name, self._labels))
        seen: Counter[str] = Counter()
        for piece, _ in placements:
            label = self._labels[piece]
            number = seen[label]
            seen[label] += 1
            if not self._is_cut or most[label] <= 1:
                yield label
            elif are_alike:
                yield LETTERS[number] if max(number + 1, most[label]) <= len(LETTERS) else str(number + 1)
            else:
                yield label + copy_suffix(number)


def _count(low: int, high: int | None) -> str:
    if high is None:
        return f"{low} or more" if low else "any"
    return f"{low} to {high}" if low < high else f"× {high}" * (high > 1)
