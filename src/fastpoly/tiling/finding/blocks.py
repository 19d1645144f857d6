"""A large board as blocks: small boxes are tiled once each, and copied.

Straight cuts may divide the whole board into boxes of the library. If not, a grid of one block covers what it
can, and the rest, with a margin, is a smaller problem of its own.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import count
from random import Random
from typing import TypeAlias

from fastpoly.cover.engines.finding import tuning
from fastpoly.cover.engines.finding.attempts import Attempt, Entrant, Found, Steps, interleave
from fastpoly.shapes import Board, box, rect
from fastpoly.tiling.finding import cutting
from fastpoly.tiling.finding.frames import Frame, Sides, frame_of, replaced, sides_of
from fastpoly.tiling.finding.library import Library, moved
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.pieces import Kind
from fastpoly.tiling.solution import Placement
from fastpoly.tiling.statement import Statement

Solver: TypeAlias = Callable[[Statement, float], Steps[Found[list[Placement]] | None]]
"""Tiles a smaller board within so many steps, or gives None."""


def suits(numbering: Numbering) -> bool:
    """Whether pieces that there are several of can fill most of a large board."""
    kinds = zip(numbering.statement.kinds, numbering.bounds, strict=False)
    plenty = sum(kind.size * high for kind, (_, high) in kinds if high >= tuning.PLENTY)
    return (
        numbering.statement.is_plain
        and numbering.area >= tuning.LEAST_BLOCKED
        and 2 * plenty > numbering.area
    )


class Blocks:
    def __init__(self, numbering: Numbering, solve: Solver, seed: int | None) -> None:
        statement = self._statement = numbering.statement
        self._area, self._solve = numbering.area, solve
        self._random = None if seed is None else Random(seed)
        used = Counter(placement.piece for placement in statement.placed)
        self._kinds = [_less(kind, used[kind.piece]) for kind in statement.kinds]
        self._frame = frame_of(statement.board)
        self._is_box = self._frame.size == self._area
        self._library = Library(self._frame.sides, statement.rotate)
        self._refuted: set[Sides] = set()

    def search(self) -> Attempt[list[Placement]]:
        entrants = [Entrant("", self._collect()), Entrant("", self._peel(), tuning.PEELING_SHARE)]
        return (yield from interleave(entrants)) or []

    @cached_property
    def _cells(self) -> frozenset[tuple[int, ...]]:
        return self._statement.board.cells.difference(*(cells for _, cells in self._statement.placed))

    def _collect(self) -> Attempt[list[Placement]]:
        """Round by round, larger boxes are tried, and for longer."""
        cutter = None if self._is_box else cutting.Cutter(self._cells, self._frame)
        for number in count():
            largest, is_open = tuning.FIRST_BLOCK * 2 ** (number / 2), False
            for sides in self._sizes(min(largest, self._area * 2 / 3)):
                if sides in self._library or sides in self._refuted:
                    continue
                steps = (
                    tuning.BLOCK_STEPS * 2**number * (tuning.KEYSTONE_GAIN if self._completes(sides) else 1)
                )
                found = yield from self._solve(self._block(sides), steps)
                if found is None:
                    is_open = True
                elif found.solution is None:
                    self._refuted.add(sides)
                else:
                    yield self._library.add(sides, found.solution)
                    frames = (yield from cutter.cut(self._library)) if cutter else [self._frame]
                    if frames and all(frame.sides in self._library for frame in frames):
                        blocks = (self._library.tiling(frame, self._random) for frame in frames)
                        if placements := (yield from self._within_bounds(blocks)):
                            return Found(placements)
            if not is_open and largest > self._area:
                break
        return []

    def _sizes(self, largest: float) -> list[Sides]:
        """The boxes that fit the board and some piece, smallest first, and each only one way round."""
        limit, rotate = self._frame.sides, self._statement.rotate
        step = 1 if self._statement.gaps else math.gcd(*(kind.size for kind in self._kinds))
        forms = {sides_of(form, len(limit)) for kind in self._kinds for form in kind.forms}
        sizes: list[Sides] = [()]
        for side in sorted(limit) if rotate else limit:
            sizes = [
                (*ends, last)
                for ends in sizes
                for last in range(
                    ends[-1] if rotate and ends else 1, min(side, int(largest / math.prod(ends))) + 1
                )
            ]
        fitting = (
            s for s in sizes if not math.prod(s) % step and any(all(map(int.__le__, f, s)) for f in forms)
        )
        return sorted(fitting, key=math.prod)

    def _completes(self, sides: Sides) -> bool:
        """Whether this box, in a corner of a board that is a box, would leave what the library can cover."""
        whole = self._frame.sides
        if not self._is_box or not all(map(int.__le__, sorted(sides), sorted(whole))):
            return False
        for corner in {sides, sides[::-1]} if self._statement.rotate else {sides}:
            rest = whole
            for axis, side in enumerate(corner):
                if side > whole[axis] or (
                    whole[axis] % side and replaced(rest, axis, whole[axis] - side) not in self._library
                ):
                    break
                rest = replaced(rest, axis, side)
            else:
                return True
        return False

    def _block(self, sides: Sides) -> Statement:
        """The box, with its share of each kind."""
        part, kinds = math.prod(sides), []
        for kind in self._kinds:
            low, high = -(-kind.low * part // self._area), kind.high * part // self._area
            if kind.high * kind.size >= self._area:
                high = part
            if low > high or 2 * kind.low * part < self._area:
                low = low if self._statement.gaps else (2 * kind.low * part + self._area) // (2 * self._area)
            kinds.append(kind._replace(low=low, high=max(low, high)))
        return self._smaller(rect(*sides) if len(sides) == 2 else box(*sides), kinds)

    def _smaller(self, board: Board, kinds: Iterable[Kind]) -> Statement:
        return self._statement._replace(
            board=board, kinds=tuple(kind for kind in kinds if kind.high), placed=()
        )

    def _within_bounds(self, blocks: Iterable[Iterable[Placement]]) -> Steps[list[Placement] | None]:
        """With gaps, pieces that are too many are left out."""
        room = {kind.piece: kind.high for kind in self._kinds}
        placements = []
        for placement in (placement for block in blocks for placement in block):
            if room[placement.piece]:
                room[placement.piece] -= 1
                placements.append(placement)
            elif not self._statement.gaps:
                return None
            if len(placements) % 1024 == 0:
                yield tuning.TURN_OVERHEAD
        return placements if all(kind.high - room[kind.piece] >= kind.low for kind in self._kinds) else None

    def _peel(self) -> Attempt[list[Placement]]:
        """Round by round, wider margins are tried, and for longer."""
        for waited in count():
            if self._library.primes:
                break
            if waited * tuning.FIRST_TURN > tuning.PATIENCE * self._area:
                return []
            yield tuning.FIRST_TURN
        for number in count():
            primes = sorted(self._library.primes, key=math.prod)[: 2 * len(self._frame.sides)]
            sides, rings = yield from cutting.rings(self._cells, self._frame, primes, number % 2 == 1)
            for margin in self._margins(rings, number):
                corners = [corner for ring in reversed(rings[margin:]) for corner in ring]
                steps = (tuning.BLOCK_STEPS + tuning.PEELING_STEPS * self._area) * 2**number
                if placements := (yield from self._finish(sides, corners, steps)):
                    return Found(placements)
        raise AssertionError

    def _margins(self, rings: list[list[tuple[int, ...]]], number: int) -> Iterator[int]:
        return (margin for margin in (1, 2, 3, 5, 8, 13)[: 2 + number] if margin < len(rings))

    def _finish(
        self, sides: Sides, corners: list[tuple[int, ...]], steps: float
    ) -> Steps[list[Placement] | None]:
        """Put the block at as many of the corners as there are pieces for, and tile the rest."""
        block = self._library.primes[sides]
        uses = Counter(placement.piece for placement in block)
        most = min([kind.high // uses[kind.piece] for kind in self._kinds if uses[kind.piece]], default=0)
        corners = corners[:most]
        rest = self._cells.difference(*(Frame(corner, sides).cells() for corner in corners))
        yield 30 * self._area
        if not corners or not rest:
            return None
        kinds = [_less(kind, uses[kind.piece] * len(corners)) for kind in self._kinds]
        found = yield from self._solve(self._smaller(Board(rest), kinds), steps)
        if found is None or found.solution is None:
            return None
        return (
            yield from self._within_bounds([found.solution, *(moved(block, corner) for corner in corners)])
        )


def _less(kind: Kind, used: int) -> Kind:
    return kind._replace(low=max(kind.low - used, 0), high=kind.high - used)
