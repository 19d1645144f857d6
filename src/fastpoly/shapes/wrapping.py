"""The geometry of a board whose ends are joined."""

from collections import Counter
from collections.abc import Container, Iterator
from operator import add, sub

from fastpoly.search import SearchControl
from fastpoly.shapes import Board, layout_of, periods_of
from fastpoly.shapes.forms import Cell, Motion


class Seams:
    """Finds the cell of a board that lies at any place, periods away or not."""

    def __init__(self, board: Board) -> None:
        self.lattice, self.periods, self.cells = layout_of(board).lattice, periods_of(board), list(board)
        self._number = {self._reduced(cell): number for number, cell in enumerate(self.cells)}

    def number_at(self, place: Cell) -> int | None:
        """In reading order."""
        return self._number.get(self._reduced(place))

    def neighbours(self, cell: Cell) -> list[Cell]:
        numbers = map(self.number_at, self.lattice.neighbours(cell))
        return [self.cells[number] for number in numbers if number is not None]

    def _reduced(self, place: Cell) -> Cell:
        return tuple([n % period if period else n for n, period in zip(place, self.periods, strict=True)])


class WrappedBoard(Seams):
    """Finds the maps of a board onto itself that take each cell to one with the same feature."""

    def __init__(self, board: Board, features: list[object], control: SearchControl) -> None:
        super().__init__(board)
        self._control, self._features = control, []
        for cell, feature in zip(self.cells, features, strict=True):
            self._features.append((feature, len(self.neighbours(cell))))
            control.poll()
        # The cells of the rarest features come first: they have fewest places to go, and soonest show a misfit.
        counts = Counter(self._features)
        self._order = sorted(range(len(self.cells)), key=lambda number: counts[self._features[number]])
        self.anchor = self._order[0]

    def inverses(self, motion: Motion, skipped: Container[int] = ()) -> Iterator[list[int]]:
        """For the motion followed by each shift that fits: the number of the cell that each cell came from.

        Those in which the anchor came from one of `skipped` are left out.
        """
        if not self._keeps_periods(motion):
            return
        move, moved = self.lattice.moves[motion], []
        for cell in self.cells:
            moved.append(move(*cell))
            self._control.poll()
        for source in self._order:
            if self._features[source] == self._features[self.anchor] and source not in skipped:
                shift = tuple(map(sub, self.cells[self.anchor], moved[source]))
                if self.lattice.allows(shift) and (inverse := self._inverse(moved, shift)):
                    yield inverse

    def _inverse(self, moved: list[Cell], shift: Cell) -> list[int] | None:
        inverse = {}
        for source in self._order:
            self._control.poll()
            target = self.number_at(tuple(map(add, moved[source], shift)))
            if target is None or self._features[target] != self._features[source]:
                return None
            inverse[target] = source
        return [inverse[target] for target in range(len(moved))]

    def _keeps_periods(self, motion: Motion) -> bool:
        """A motion that takes each period to a sum of periods has a finite order, and so is one to one on them."""
        axes = range(len(self.periods))
        periods = [
            tuple(period * (other == axis) for other in axes) for axis, period in enumerate(self.periods)
        ]
        return not any(any(self._reduced(self.lattice.moves[motion].of_shift(shift))) for shift in periods)
