"""Challenges: placing pieces until one tiling is left. It asks only public verbs, and so heeds every condition."""

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Generic, Protocol, Self, TypeVar

from fastpoly._checks import whole
from fastpoly.errors import InputError
from fastpoly.search import SearchControl
from fastpoly.shapes import Board
from fastpoly.tiling.legend import Counts
from fastpoly.tiling.solution import Placement, Solution


class _Restrictable(Protocol):
    @property
    def board(self) -> Board: ...
    @property
    def pieces(self) -> Counts: ...
    @property
    def placed(self) -> tuple[Placement, ...]: ...
    def placements(self) -> tuple[Placement, ...]: ...
    def restrict(self, require: Iterable[Placement]) -> Self: ...
    def solve(self, *, seed: int, workers: int, progress: Any) -> Solution | None: ...
    def solutions(self, limit: int, *, workers: int, progress: Any) -> Iterator[Solution]: ...


T = TypeVar("T", bound=_Restrictable)


def challenge(tiling: T, seed: int | None, placed: int | None, control: SearchControl) -> T:
    """What `Tiling.challenge` gives."""
    rng = random.Random(None if seed is None else hex(whole(seed, "the seed")))
    wanted = None
    if placed is not None:
        placed, given, most = whole(placed, "placed", 0), len(tiling.placed), _most_pieces(tiling)
        if placed < given:
            raise InputError(f"placed={placed} cannot be met: {given} of the pieces are placed already")
        if placed > most:
            raise InputError(f"placed={placed} cannot be met: no tiling has more than {most} pieces")
        wanted = placed - given
    clues = _ClueSearch(tiling, rng, control).run(wanted)
    if clues is None:
        raise InputError(
            f"placed={placed} cannot be met: no position of so many pieces has just one solution"
        )
    control.finish()
    return tiling.restrict(sorted(clues, key=lambda clue: min(clue.cells)))


class _ClueSearch(Generic[T]):
    """Looks for clues: placements that leave one tiling, when they are added to those of the problem."""

    def __init__(self, tiling: T, rng: random.Random, control: SearchControl) -> None:
        self._tiling, self._rng, self._control = tiling, rng, control
        self._given = frozenset(tiling.placed)
        self._progress = (lambda _: control.check()) if control.needs_clock else None

    def run(self, wanted: int | None) -> list[Placement] | None:
        """So many clues, or a minimal set. Random restarts take turns with a search that can prove there are none."""
        exhaustive, is_first = self._exhaustive(wanted or 0), True
        while True:
            answer = self._answer()
            if is_first:
                _sort_for_lifting(answer)
            clues = self._reduced(answer, wanted or 0, reports=is_first and wanted is None)
            if wanted in (None, len(clues)):
                return clues
            steps = list(islice(exhaustive, 1 + len(answer)))
            if not steps or steps[-1] is not None:
                return steps[-1] if steps else None
            is_first = False

    def _tilings(self, clues: Sequence[Placement]) -> list[list[Placement]]:
        """Up to two tilings that hold the clues, less what the problem has placed."""
        self._control.poll()
        found = self._tiling.restrict(clues).solutions(
            2, workers=self._control.workers, progress=self._progress
        )
        return list(map(self._added, found))

    def _added(self, solution: Solution) -> list[Placement]:
        return [placement for placement in solution.placements if placement not in self._given]

    def _answer(self) -> list[Placement]:
        """A tiling in random order. Where cells may stay empty, it takes more pieces until none can be added."""
        seed = self._rng.getrandbits(62)
        solution = self._tiling.solve(seed=seed, workers=self._control.workers, progress=self._progress)
        if solution is None:
            raise InputError("no challenge can be set, since there is no tiling")
        answer = self._added(solution)
        while len(found := self._tilings(answer)) > 1:
            answer = max(found, key=len)
        self._rng.shuffle(answer)
        return answer

    def _reduced(self, answer: list[Placement], least: int, reports: bool) -> list[Placement]:
        """A deletion filter: each piece is lifted unless that lets in a second tiling, until `least` are left."""
        kept: list[Placement] = []
        for index, placement in enumerate(answer):
            if len(kept) + len(answer) - index <= least:
                return kept + answer[index:]
            if len(self._tilings(kept + answer[index + 1 :])) > 1:
                kept.append(placement)
            self._control.check(reports * index / len(answer))
        return kept

    def _exhaustive(self, wanted: int) -> Iterator[list[Placement] | None]:
        """Backtracks through the sets of `wanted` placements. It yields None at each, and ends on the first clues."""
        candidates = [each for each in self._tiling.placements() if each not in self._given] if wanted else []
        self._rng.shuffle(candidates)
        clues: list[Placement] = []
        stack: list[list[Placement]] = []  # for each clue, the candidates that are still to try in its place
        while True:
            found = self._tilings(clues)
            if len(found) == 1 and len(found[0]) >= wanted:
                yield list(dict.fromkeys(clues + found[0]))[:wanted]
                return
            yield None
            if len(found) > 1 and len(clues) < wanted:
                later = (
                    [each for each in stack[-1] if each.cells.isdisjoint(clues[-1].cells)]
                    if stack
                    else candidates
                )
                stack.append(later)
            while stack and not stack[-1]:
                stack.pop()
            if not stack:
                return
            clues[len(stack) - 1 :] = [stack[-1].pop()]


def _sort_for_lifting(answer: list[Placement]) -> None:
    """Outwards from the first piece, or in a solid from the top, so that one area opens and not many small holes."""
    middles = {each: [sum(axis) / len(axis) for axis in zip(*each.cells, strict=True)] for each in answer}
    start = next(iter(middles.values()), ())
    answer.sort(key=lambda each: (middles[each][:-2], round(math.dist(middles[each], start), 6)))


def _most_pieces(tiling: _Restrictable) -> int:
    """An upper bound: the pieces that must be used, and then the smallest."""
    pieces = tiling.pieces
    total = sum(low for low, _ in pieces.values())
    room = max(0, len(tiling.board) - sum(low * len(piece) for piece, (low, _) in pieces.items()))
    for piece in sorted(pieces, key=len):
        low, high = pieces[piece]
        more = room // len(piece) if high is None else min(high - low, room // len(piece))
        total, room = total + more, room - more * len(piece)
    return total
