"""Where boxes can go on a board of any outline."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise, product
from math import prod
from typing import TypeAlias

from fastpoly.cover.steps import Steps
from fastpoly.shapes.forms import Cell
from fastpoly.tiling.finding import tuning
from fastpoly.tiling.finding.frames import Frame, Sides, replaced
from fastpoly.tiling.finding.library import Library
from fastpoly.tiling.statement import Statement

_MOST_SECTIONS = 150  # between the lines of an outline; with more, there are too many ways to cut

_Span: TypeAlias = tuple[tuple[int, int], ...]  # on each axis, the numbers of two lines


class Outline:
    """The `area` free cells of a statement's board, which lie within a frame."""

    def __init__(self, statement: Statement, frame: Frame, area: int) -> None:
        self._statement, self._frame, self.is_box = statement, frame, frame.size == area
        self._grids: dict[tuple[Sides, bool], list[list[Frame]]] = {}

    @cached_property
    def is_simple(self) -> bool:
        """Whether `cut` has a chance: the outline has few lines, and no two side by side."""
        gaps = [b - a for lines in self._lines for a, b in pairwise(lines)]
        return self.is_box or (
            prod(len(lines) - 1 for lines in self._lines) <= _MOST_SECTIONS and min(gaps) > 1
        )

    def cut(self, library: Library) -> Steps[list[Frame] | None]:
        """Boxes of the library that make up the board, by straight cuts along the lines of its own outline."""
        known: dict[_Span, list[Frame] | None] = {}
        whole = tuple((0, len(lines) - 1) for lines in self._lines)
        frames = self._divide(whole, library, known) if self.is_simple else None
        yield library.cost + 4_000 * len(known)
        return frames

    def slabs(self, library: Library, margin: int, number: int) -> Steps[list[Frame]]:
        """Boxes cut off the board's sides, which leave its flaws, or a corner, with so many blocks around them."""
        room = margin * min(map(max, library.primes))
        flaws = list(zip(*(self._missing or [self._frame.corner]), strict=True))
        frame, slabs = self._frame, []
        for axis, is_far in list(product(range(len(flaws)), (True, False)))[:: -1 if number % 2 else 1] * 2:
            low, side = frame.corner[axis], frame.sides[axis]
            most = (low + side - 1 - max(flaws[axis]) if is_far else min(flaws[axis]) - low) - room
            fitting = (n for n in range(most, 0, -1) if replaced(frame.sides, axis, n) in library)
            if length := next(fitting, 0):
                near, far = frame.cut(axis, side - length if is_far else length)
                frame = near if is_far else far
                slabs.append(far if is_far else near)
        yield 500 * sum(self._frame.sides) + 40 * len(self._missing)
        return slabs if 2 * frame.size < self._frame.size else []

    def grid(self, library: Library, margin: int, number: int) -> Steps[list[Frame]]:
        """Copies of one block, so many blocks away from what their grid cannot cover, the furthest first."""
        blocks = [] if self.is_box else sorted(library.primes, key=prod)[: len(self._frame.sides)]
        if not blocks:
            return []
        key = blocks[number // 2 % len(blocks)], number % 2 == 1
        if key not in self._grids:
            yield tuning.CELL_STEPS * len(self._cells)
            self._grids[key] = self._rings(*key)
        return [frame for ring in reversed(self._grids[key][margin:]) for frame in ring]

    def outside(self, blocks: list[Frame]) -> Steps[set[Cell]]:
        cells = set(self._cells)
        for done, block in enumerate(blocks):
            cells.difference_update(block.cells())
            if done % 2048 == 0:
                yield 20 * block.size * min(len(blocks), 2048)
        return cells

    @cached_property
    def _cells(self) -> frozenset[Cell]:
        return self._statement.board.cells.difference(*(cells for _, cells in self._statement.placed))

    @cached_property
    def _missing(self) -> set[Cell]:
        """The frame's other cells; just its corners if they are too many to list."""
        corner, sides = self._frame
        if self.is_box:
            return set()
        if self._frame.size > 8 * len(self._cells):
            return {corner, tuple(low + side - 1 for low, side in zip(corner, sides, strict=True))}
        return {cell for cell in self._frame.cells() if cell not in self._cells}

    @cached_property
    def _lines(self) -> list[list[int]]:
        """On each axis, where one slice across it differs from the one before."""
        found = []
        for axis, (low, side) in enumerate(zip(*self._frame, strict=True)):
            slices: dict[int, set[Cell]] = {}
            for cell in self._missing:
                slices.setdefault(cell[axis], set()).add(cell[:axis] + cell[axis + 1 :])
            changes = {at for own in slices for at in (own, own + 1) if slices.get(at) != slices.get(at - 1)}
            found.append(sorted({low, low + side, *changes}))
        return found

    def _divide(
        self, span: _Span, library: Library, known: dict[_Span, list[Frame] | None]
    ) -> list[Frame] | None:
        if span not in known:
            edges = [lines[first : last + 1] for lines, (first, last) in zip(self._lines, span, strict=True)]
            missing = [corner in self._missing for corner in product(*(lines[:-1] for lines in edges))]
            known[span] = [] if all(missing) else None
            if not any(missing):
                frame = Frame(tuple(ends[0] for ends in edges), tuple(ends[-1] - ends[0] for ends in edges))
                known[span] = [frame] if frame.sides in library else None
            elif not all(missing):
                for one, other in _halves(span):
                    first = self._divide(one, library, known)
                    if first is not None and (second := self._divide(other, library, known)) is not None:
                        known[span] = first + second
                        break
        return known[span]

    def _rings(self, sides: Sides, join: bool) -> list[list[Frame]]:
        """The grid's blocks by their distance from the rest, after those of corridors that `join` it.

        Parity may forbid tiling the parts of the rest each by itself.
        """
        corner = self._frame.corner
        axes = zip(zip(*self._cells, strict=True), corner, sides, strict=True)
        sizes = Counter(zip(*([(n - low) // side for n in axis] for axis, low, side in axes), strict=True))
        whole = {place for place, size in sizes.items() if size == prod(sides)}
        broken = sorted(sizes.keys() - whole) or [max(whole)]
        rings = [sorted(whole.intersection(_corridors(broken))) if join else []]
        front = [*broken, *rings[0]]
        whole.difference_update(front)
        while front := sorted(whole.intersection(near for place in front for near in _around(place))):
            whole.difference_update(front)
            rings.append(front)
        rings.append(sorted(whole))
        return [
            [Frame(tuple(map(int.__add__, corner, map(int.__mul__, place, sides))), sides) for place in ring]
            for ring in rings
        ]


def _halves(span: _Span) -> Iterator[tuple[_Span, _Span]]:
    for axis, (first, last) in enumerate(span):
        for middle in range(first + 1, last):
            before, after = span[:axis], span[axis + 1 :]
            yield (*before, (first, middle), *after), (*before, (middle, last), *after)


def _around(place: Cell) -> Iterator[Cell]:
    return product(*((n - 1, n, n + 1) for n in place))


def _corridors(places: list[Cell]) -> Iterator[Cell]:
    """A path from each group of touching places to the next."""
    unseen, firsts = set(places), []
    for place in places:
        if place in unseen:
            firsts.append(place)
            front = {place}
            while front:
                unseen -= front
                front = unseen.intersection(near for own in front for near in _around(own))
    for place, goal in pairwise(firsts):
        for axis, end in enumerate(goal):
            yield from (
                replaced(place, axis, n) for n in range(min(place[axis], end), max(place[axis], end) + 1)
            )
            place = replaced(place, axis, end)
