"""A large board as blocks: small boxes are tiled once each, and copied.

Straight cuts may divide the whole board into boxes of the library. If not, blocks cover what they can, and
the rest, with a margin, is a smaller problem of its own.
A box is *completing* if, with the library, it would divide the whole board.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import count
from random import Random
from typing import Literal, TypeAlias

from fastpoly.cover.portfolio.scheduler import Scheduler, Subsolver
from fastpoly.cover.steps import FIRST_TURN, LONGEST_TURN, Found, Steps
from fastpoly.shapes import Board, box, rect
from fastpoly.tiling.finding import cutting, tuning
from fastpoly.tiling.finding.frames import Frame, Sides, frame_of, sides_of
from fastpoly.tiling.finding.library import Library, moved
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.pieces import Kind
from fastpoly.tiling.solution import Placement
from fastpoly.tiling.statement import Statement

Solver: TypeAlias = Callable[[Statement, float], Steps[Found[list[Placement]] | None]]
"""Tiles a smaller board within so many steps, or gives None."""

_MARGINS = 1, 2, 3, 5, 8, 13  # in blocks; each round tries one more of them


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
        self._library = Library(self._frame.sides, statement.rotate)
        self._refuted: set[Sides] = set()
        self._given: dict[Sides, float] = {}  # the steps of each box's longest try
        self._outline = cutting.Outline(statement, self._frame, self._area)
        # In a box, with no piece that must be used, a completing box is quickly known, and is enough.
        self._is_free = self._outline.is_box and not any(kind.low for kind in self._kinds)

    def search(self) -> Steps[Found[list[Placement]] | None]:
        share = tuning.COMPLETING_PEELING_SHARE if self._is_free else tuning.PEELING_SHARE
        return Scheduler([Subsolver("", self._collect()), Subsolver("", self._peel(), share)]).turns()

    def _collect(self) -> Steps[Found[list[Placement]] | None]:
        """Round by round, larger boxes are tried, and for longer. Completing ones come sooner, and get more steps."""
        for number in count():
            largest, steps = tuning.FIRST_BLOCK * 2 ** (number / 2), tuning.BLOCK_STEPS * 2**number
            is_open = False
            for sides in filter(self._is_open, self._sizes(largest)):
                if (outcome := (yield from self._try(sides, steps))) is not None:
                    return outcome or None
                if self._is_open(sides):
                    is_completing = yield from self._outline.cut(self._library.with_box(sides))
                    longer = steps * tuning.COMPLETING_GAIN
                    if is_completing and (outcome := (yield from self._try(sides, longer))) is not None:
                        return outcome or None
                is_open |= self._is_open(sides)
            larger = self._sizes(largest * tuning.COMPLETING_SIZE) if self._is_free else []
            yield tuning.CELL_STEPS * 10 * len(larger)
            rivals = 0  # completing boxes that are still open
            # A thin box is no cheaper to search, and far less often has a tiling.
            for sides in filter(self._library.is_completing, filter(self._is_open, sorted(larger, key=max))):
                longer = max(steps * tuning.COMPLETING_GAIN, tuning.COMPLETING_STEPS) / (1 + rivals)
                if (outcome := (yield from self._try(sides, longer))) is not None:
                    return outcome or None
                if (rivals := rivals + self._is_open(sides)) == tuning.MOST_COMPLETING:
                    break
            if not is_open and largest > max(self._frame.sides) ** len(self._frame.sides):
                break
        return None

    def _is_open(self, sides: Sides) -> bool:
        return sides not in self._library and sides not in self._refuted

    def _try(self, sides: Sides, steps: float) -> Steps[Found[list[Placement]] | Literal[False] | None]:
        """Tile one box. None unless that ends the collecting: with a tiling, or with False."""
        if steps < tuning.RETRY_GAIN * self._given.get(sides, 0):
            return None
        self._given[sides] = steps
        found = yield from self._solve(self._block(sides), steps)
        if found is None:
            return None
        if found.solution is None:
            self._refuted.add(sides)
            return None
        yield self._library.add(sides, found.solution)
        frames = yield from self._outline.cut(self._library)
        if frames and (placements := (yield from self._finish(frames, steps))):
            return Found(placements)
        return None if self._outline.is_simple else False  # peeling needs just one block

    def _sizes(self, largest: float) -> list[Sides]:
        """The boxes whose sides add up to no more than a cube's of this size, each one way round, smallest first."""
        limit, rotate = self._frame.sides, self._statement.rotate
        total = next(total for total in count() if total ** len(limit) > largest * len(limit) ** len(limit))
        sizes: list[Sides] = [()]
        for side in sorted(limit) if rotate else limit:
            sizes = [
                (*ends, last)
                for ends in sizes
                for last in range(ends[-1] if rotate and ends else 1, min(side, total - sum(ends)) + 1)
            ]
        step = 1 if self._statement.gaps else math.gcd(*(kind.size for kind in self._kinds))
        pieces = {sides_of(form, len(limit)) for kind in self._kinds for form in kind.forms}
        sizes = [s for s in sizes if math.prod(s) % step == 0 and 3 * math.prod(s) <= 2 * self._area]
        return sorted((s for s in sizes if any(all(map(int.__le__, p, s)) for p in pieces)), key=math.prod)

    def _block(self, sides: Sides) -> Statement:
        """The box, with its share of each kind: rounded inwards if that can be, so that any assembly will do."""
        part, kinds = math.prod(sides), []
        for kind in self._kinds:
            low, high = -(-kind.low * part // self._area), kind.high * part // self._area
            if kind.high * kind.size >= self._area:
                high = part
            if kind.low * tuning.PLENTY * part < self._area or (low > high and not self._statement.gaps):
                low = (2 * kind.low * part + self._area) // (2 * self._area)
            kinds.append(kind._replace(low=low, high=max(low, high)))
        return self._smaller(rect(*sides) if len(sides) == 2 else box(*sides), kinds)

    def _smaller(self, board: Board, kinds: Iterable[Kind]) -> Statement:
        return self._statement._replace(
            board=board, kinds=tuple(kind for kind in kinds if kind.high), placed=()
        )

    def _peel(self) -> Steps[Found[list[Placement]] | None]:
        """Round by round, wider margins are tried, and for longer."""
        for waited in count():
            if self._library.primes:
                break
            if waited * LONGEST_TURN > tuning.PATIENCE * self._area:
                return None
            yield min(FIRST_TURN * (1 + waited), LONGEST_TURN)
        yield tuning.CELL_STEPS * self._area
        for number in count():
            steps = (tuning.BLOCK_STEPS + tuning.PEELING_STEPS * self._area) * 2**number
            tried: list[list[Frame]] = []
            for margin in _MARGINS[: 2 + number]:
                for peel in self._outline.slabs, self._outline.grid:
                    frames = yield from peel(self._library, margin, number)
                    if frames and frames not in tried:
                        tried.append(frames)
                        if placements := (yield from self._finish(frames, steps)):
                            return Found(placements)
            yield steps
        raise AssertionError("there is no last round")

    def _finish(self, frames: list[Frame], steps: float) -> Steps[list[Placement] | None]:
        """Fill the frames with blocks for as long as there are pieces for them, and tile the rest."""
        primes, left = self._library.primes, [kind.high for kind in self._kinds]
        pieces = {sides: Counter(piece for piece, _ in primes[sides]) for sides in primes}
        uses = {sides: [pieces[sides][kind.piece] for kind in self._kinds] for sides in primes}
        blocks: list[Frame] = []
        for block in (block for frame in frames for block in self._library.blocks(frame, self._random)):
            if min(after := list(map(int.__sub__, left, uses[block.sides]))) < 0:
                break
            blocks.append(block)
            left = after
            if len(blocks) % 1024 == 0:
                yield 1024 * tuning.CELL_STEPS
        kinds = [_less(kind, kind.high - high) for kind, high in zip(self._kinds, left, strict=True)]
        placements: list[Placement] = []
        if sum(block.size for block in blocks) == self._area or (self._statement.gaps and not any(left)):
            if any(kind.low for kind in kinds):
                return None
        else:
            rest = yield from self._outline.outside(blocks)
            found = (yield from self._solve(self._smaller(Board(rest), kinds), steps)) if blocks else None
            if found is None or found.solution is None:
                return None
            placements = found.solution
        for done, (corner, sides) in enumerate(blocks, 1):
            placements += moved(primes[sides], corner)
            if done % 256 == 0:
                yield 0
        return placements


def _less(kind: Kind, used: int) -> Kind:
    return kind._replace(low=max(kind.low - used, 0), high=kind.high - used)
