"""Boxes within a board of any outline."""

from collections import Counter
from collections.abc import Iterator, Set
from itertools import pairwise, product
from math import prod

from fastpoly.cover.engines.finding import tuning
from fastpoly.cover.engines.finding.attempts import Steps
from fastpoly.shapes.forms import Cell
from fastpoly.tiling.finding.frames import Frame, Sides, replaced
from fastpoly.tiling.finding.library import Library

_MOST_SECTIONS = 150  # between the lines of a board's outline; with more, there are too many ways to cut

Span = tuple[tuple[int, int], ...]  # on each axis, the numbers of two lines


class Cutter:
    """Divides a board into boxes by straight cuts along the lines of its own outline."""

    def __init__(self, cells: Set[Cell], frame: Frame) -> None:
        self._lines = [_lines(cells, axis) for axis in range(len(frame.sides))]
        self._full: set[Cell] = set()  # the sections that are on the board
        if prod(len(lines) - 1 for lines in self._lines) <= _MOST_SECTIONS:
            corners = product(*(enumerate(lines[:-1]) for lines in self._lines))
            for section, corner in (zip(*pairs, strict=True) for pairs in corners):
                if corner in cells:
                    self._full.add(section)

    def cut(self, library: Library) -> Steps[list[Frame] | None]:
        """Boxes of the library that make up the board."""
        known: dict[Span, list[Frame] | None] = {}
        whole = tuple((0, len(lines) - 1) for lines in self._lines)
        frames = self._divide(whole, library, known) if self._full else None
        yield 4_000 * len(known)
        return frames

    def _divide(
        self, span: Span, library: Library, known: dict[Span, list[Frame] | None]
    ) -> list[Frame] | None:
        if span in known:
            return known[span]
        inside = sum(section in self._full for section in product(*(range(*ends) for ends in span)))
        frames: list[Frame] | None = None if inside else []
        if inside == prod(last - first for first, last in span):
            ends = [
                (lines[first], lines[last]) for lines, (first, last) in zip(self._lines, span, strict=True)
            ]
            frame = Frame(tuple(low for low, _ in ends), tuple(high - low for low, high in ends))
            frames = [frame] if frame.sides in library else None
        elif inside:
            for one, other in _halves(span):
                first = self._divide(one, library, known)
                if first is not None and (second := self._divide(other, library, known)) is not None:
                    frames = first + second
                    break
        known[span] = frames
        return frames


def _lines(cells: Set[Cell], axis: int) -> list[int]:
    """Where one slice across the axis differs from the one before."""
    slices: dict[int, set[Cell]] = {}
    for cell in cells:
        slices.setdefault(cell[axis], set()).add(cell[:axis] + cell[axis + 1 :])
    return sorted({at for own in slices for at in (own, own + 1) if slices.get(at) != slices.get(at - 1)})


def _halves(span: Span) -> Iterator[tuple[Span, Span]]:
    for axis, (first, last) in enumerate(span):
        for middle in range(first + 1, last):
            yield tuple((*span[:axis], ends, *span[axis + 1 :]) for ends in ((first, middle), (middle, last)))  # type: ignore[misc]


def rings(
    cells: Set[Cell], frame: Frame, blocks: list[Sides], join: bool
) -> Steps[tuple[Sides, list[list[Cell]]]]:
    """The block whose grid covers most of the board, and the corners of its copies by distance from the rest.

    Ring 0 is empty, or with `join` it holds corridors that connect the rest, which parity may need.
    """
    grids = []
    for sides in blocks[: max(1, tuning.GRID_CELLS // len(cells))]:
        sizes = Counter(
            tuple([(n - low) // side for n, low, side in zip(cell, frame.corner, sides, strict=True)])
            for cell in cells
        )
        grids.append((sum(size for size in sizes.values() if size == prod(sides)), sides, sizes))
        yield 150 * len(cells)
    _, sides, sizes = max(grids, key=lambda grid: grid[0])
    whole = {place for place, size in sizes.items() if size == prod(sides)}
    broken = sorted(sizes.keys() - whole) or [max(whole)]
    whole.difference_update(broken)
    found = [sorted(whole.intersection(_corridors(broken)))] if join else [[]]
    front = [*broken, *found[0]]
    whole.difference_update(front)
    while front := sorted(whole.intersection(near for place in front for near in _around(place))):
        whole.difference_update(front)
        found.append(front)
    found.append(sorted(whole))
    yield 2_000 * len(sizes)
    return sides, [
        [
            tuple(low + n * side for n, low, side in zip(place, frame.corner, sides, strict=True))
            for place in ring
        ]
        for ring in found
    ]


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
