"""Bricks in a box, with gaps: each need only be tried where its distances from a corner are sums of sides.

These are the normal patterns of Herz (1972), and of Christofides and Whitlock (1977).
Spare bricks can be taken out of any packing, and the others pushed towards that corner until each rests, along
every axis, on a wall or on another brick. One that has no room for another beyond it can then go to the far wall.
So a search of just these places, for the fewest bricks, is complete.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain, product
from math import prod
from typing import NamedTuple

from fastpoly.cover.encoding import ONCE, SECONDARY
from fastpoly.cover.model import Model, pack
from fastpoly.cover.portfolio import table
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.steps import Found, Steps
from fastpoly.tiling.finding import tuning
from fastpoly.tiling.finding.frames import Frame, frame_of, sides_of
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.solution import Placement


class _Place(NamedTuple):
    kind: int
    frame: Frame
    held: list[int]  # the numbers of its points


class _Axis:
    """Where bricks may start along one side of the box. Two that overlap share one of the `points`.

    Every brick holds one of the `keys`, which are points too. So a dense packing must cover nearly all of them.
    """

    def __init__(self, length: int, sides: set[int]) -> None:
        sums, least = 1, min(sides)
        for side in sides:
            while side <= length:
                sums |= sums << side & (2 << length) - 1
                side *= 2
        near = [n for n, bit in enumerate(reversed(f"{sums:b}")) if bit == "1"]
        starts = {
            side: [*near[: bisect_right(near, length - least - side)], length - side]
            if side <= length
            else []
            for side in sides
        }
        self.keys = range(least - 1, length, least)
        # No brick ends before the first key, which therefore stands for the points below it.
        self.points = sorted({*self.keys, *(n for own in starts.values() for n in own if n >= least)})
        self.spans = {  # by side, and then by start: the numbers of the points that it holds
            side: {n: range(bisect_left(self.points, n), bisect_left(self.points, n + side)) for n in own}
            for side, own in starts.items()
        }


class Packing:
    """For a box and pieces that are all bricks, of which some must be used."""

    def __init__(self, numbering: Numbering) -> None:
        self._frame = frame_of(numbering.statement.board)
        self._kinds = [kind for kind in numbering.statement.kinds if kind.low]
        self._bricks = [
            (number, sides_of(form, numbering.dimensions))
            for number, kind in enumerate(self._kinds)
            for form in kind.forms
        ]
        self._axes = [
            _Axis(length, {sides[axis] for _, sides in self._bricks})
            for axis, length in enumerate(self._frame.sides)
        ]

    @property
    def is_worthwhile(self) -> bool:
        """Whether it has fewer points than the box has cells, and is small enough to list."""
        return (
            prod(len(axis.points) for axis in self._axes) < self._frame.size
            and self.entries <= tuning.MOST_PACKING_ENTRIES
        )

    @property
    def entries(self) -> int:
        return sum(
            prod(
                sum(map(len, axis.spans[side].values())) for axis, side in zip(self._axes, sides, strict=True)
            )
            for _, sides in self._bricks
        )

    def search(self, seed: int | None, memory: int) -> Steps[Found[list[Placement]]]:
        """The items are the points, the kinds, and the number of keys that stay empty."""
        points = list(product(*(axis.points for axis in self._axes)))
        every_key = set(product(*(axis.keys for axis in self._axes)))
        keys = {number for number, point in enumerate(points) if point in every_key}
        places, fewest = [], [len(keys) + 1] * len(self._kinds)  # of the keys that a brick holds
        for place in self._places():
            places.append(place)
            fewest[place.kind] = min(fewest[place.kind], len(keys.intersection(place.held)))
            if len(places) % 64 == 0:
                yield 64 * tuning.PACKING_STEPS * len(place.held)
        counts = [kind.low for kind in self._kinds]
        if (spare := len(keys) - sum(map(int.__mul__, counts, fewest))) < 0:
            return Found(None)
        places = [
            place for place in places if len(keys.intersection(place.held)) <= fewest[place.kind] + spare
        ]
        options = [[*place.held, len(points) + place.kind] for place in places]
        options += [[key, len(points) + len(counts)] for key in sorted(keys) if spare]
        bounds = [ONCE if number in keys else SECONDARY for number in range(len(points))]
        low, high = zip(*bounds, *zip(counts, counts, strict=True), (0, spare), strict=True)
        starts = accumulate(map(len, options), initial=0)
        model = Model(pack(low), pack(high), pack(starts), pack(chain.from_iterable(options)))
        yield tuning.PACKING_STEPS * model.n_entries
        context = Context(model, seed=seed, memory=memory)
        found = yield from table.find(context)
        assert found, "some methods never give up"
        if found.solution is None:
            return Found(None)
        return Found([self._placement(places[option]) for option in found.solution if option < len(places)])

    def _places(self) -> Iterator[_Place]:
        for kind, sides in self._bricks:
            spans = [axis.spans[side] for axis, side in zip(self._axes, sides, strict=True)]
            for corner in product(*spans):
                held = [0]
                for axis, span in zip(self._axes, map(dict.__getitem__, spans, corner), strict=True):
                    held = [n * len(axis.points) + m for n in held for m in span]
                yield _Place(kind, Frame(tuple(map(int.__add__, self._frame.corner, corner)), sides), held)

    def _placement(self, place: _Place) -> Placement:
        return Placement(self._kinds[place.kind].piece, frozenset(place.frame.cells()))


def packing_of(numbering: Numbering) -> Packing | None:
    statement = numbering.statement
    needed = [kind for kind in statement.kinds if kind.low]
    if (
        statement.gaps
        and statement.is_plain
        and needed
        and numbering.area == frame_of(statement.board).size
        and all(prod(sides_of(kind.forms[0], numbering.dimensions)) == kind.size for kind in needed)
        and (packing := Packing(numbering)).is_worthwhile
    ):
        return packing
    return None
