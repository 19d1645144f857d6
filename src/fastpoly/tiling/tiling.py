"""The tiling problem as users see it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Literal, TypeAlias, cast, final

from fastpoly import search
from fastpoly._checks import flag, show, whole
from fastpoly._public import documented, public
from fastpoly.cover.optimum import Optimum
from fastpoly.cover.problem import CoverProblem, Reduction
from fastpoly.errors import InputError
from fastpoly.render import Drawable, Drawing, Workpiece
from fastpoly.search import ProgressCallback, SearchControl
from fastpoly.shapes import Board, Color, Shape, Source
from fastpoly.shapes.board import Wrap
from fastpoly.shapes.forms import Cell
from fastpoly.tiling.legend import Legend
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.pieces import Pieces
from fastpoly.tiling.placing import tiny
from fastpoly.tiling.solution import Placement, Solution
from fastpoly.tiling.statement import Statement, statement_of

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from fastpoly.cover.aliases import Cover
    from fastpoly.cover.exact_cover import ExactCover
    from fastpoly.cover.steps import Found, Steps
    from fastpoly.tiling.checking import Parts
    from fastpoly.tiling.rules.rule import Rule

UpToSymmetry: TypeAlias = bool | Literal["rotations"]
Objective: TypeAlias = (
    str
    | Mapping[str, int]
    | Mapping[Shape, int]
    | Mapping[Shape | str, int]
    | Mapping[Placement, int]
    | Callable[[Placement], int]
)
"""What a tiling is worth: "pieces", "cells", the worth of each piece or placement, or a function of a placement."""


@final
@public()
class Tiling(CoverProblem[Solution, Placement, Objective], Drawable):
    """Cover a board with pieces.

    The board is a `Board`, a picture, a boolean array or cells. The pieces are a string of names
    with counts ("I4:2 T4:0-3 Y5:any"), a list of shapes, or a dict from shapes to counts. Congruent pieces
    are interchangeable. `flip=None` is what a real piece can do: turn over in 2-D, and not be mirrored in
    3-D. With `gaps`, cells may stay empty.

    >>> Tiling("#####/#####/#####", "pentominoes:0-1").count()
    28
    """

    __slots__ = ("_statement",)

    def __init__(
        self,
        board: Source,
        pieces: Pieces,
        *,
        flip: bool | None = None,
        rotate: bool = True,
        gaps: bool = False,
    ) -> None:
        self._statement = statement_of(board, pieces, flip, rotate, gaps)

    @classmethod
    def from_position(
        cls,
        text: str | bytes,
        pieces: Pieces,
        *,
        flip: bool | None = None,
        rotate: bool = True,
        gaps: bool = False,
        lattice: str = "square",
        colors: Mapping[Cell, Color | None] | None = None,
        wrap: Wrap = (),
        optional: Source | None = None,
    ) -> Tiling:
        """Finish a picture in which letters are pieces already placed, and dots are cells to fill.

        `pieces` is the whole set, with those that are placed. Solutions hold them too. The last four keywords
        are those of a Board.
        """
        from fastpoly.tiling.position import placed_pieces, position_marks, with_optional

        marks = position_marks(text, lattice, pieces)
        board = with_optional(Board(list(marks), lattice, colors, wrap, optional), marks)
        statement = statement_of(board, pieces, flip, rotate, gaps)
        return cls._of(statement._replace(placed=placed_pieces(marks, statement)))

    @classmethod
    def from_burrtools(cls, data: bytes | str, problem: int = 0) -> Tiling:
        """A problem of a BurrTools .xmpuzzle file, numbered from 0. Its assemblies are the classes up to symmetry."""
        from fastpoly.tiling import burrtools

        return cls._of(burrtools.read(data, problem))

    def to_burrtools(self) -> bytes:
        """The content of an .xmpuzzle file. A rule that the format cannot hold is refused."""
        from fastpoly.tiling import burrtools

        if self._statement.rules:
            raise InputError(f"a BurrTools file cannot hold {self._statement.rules[0]!r}")
        return burrtools.write(self._statement)

    @property
    def board(self) -> Board:
        return self._statement.board

    @property
    def pieces(self) -> dict[Shape, tuple[int, int | None]]:
        """The least and the most copies of each piece, placed ones included; None for no limit."""
        return self._statement.counts()

    @property
    def placed(self) -> tuple[Placement, ...]:
        """What a position or `restrict` has placed already."""
        return self._statement.placed

    def count(
        self,
        *,
        up_to_symmetry: UpToSymmetry = False,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
        executor: Executor | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        memory: int | None = None,
    ) -> int:
        """The exact number of tilings, or of their classes under the problem's symmetries."""
        statement, classes = _classed(self._statement, up_to_symmetry)
        return _count(
            statement, classes, SearchControl(timeout, workers, progress), executor, checkpoint, memory
        )

    def piece_sets(
        self,
        up_to_symmetry: UpToSymmetry = False,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> dict[tuple[Shape, ...], int]:
        """Which sets of pieces tile the board, and in how many ways."""
        from fastpoly.tiling.piece_sets import piece_sets

        control = SearchControl(timeout, workers, progress)
        count, listed = partial(_count, control=control), partial(_list, control=control)
        sets = piece_sets(*_classed(self._statement, up_to_symmetry), count, listed, control)
        control.finish()
        return sets

    def solutions(
        self,
        limit: int | None = None,
        *,
        up_to_symmetry: UpToSymmetry = False,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> Iterator[Solution]:
        """The tilings, or one of each class, found as they are asked for. `timeout` counts search time only."""
        control = SearchControl(timeout, workers, progress)
        return search.lazily(_list(*_classed(self._statement, up_to_symmetry), control), limit, control)

    def is_unique(
        self,
        *,
        up_to_symmetry: UpToSymmetry = False,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> bool:
        """Whether there is exactly one tiling, or one class of them."""
        control = SearchControl(timeout, workers, progress)
        found = list(islice(_list(*_classed(self._statement, up_to_symmetry), control), 2))
        control.finish()
        return len(found) == 1

    def why_not(
        self, *, timeout: float | None = None, workers: int = 1, progress: ProgressCallback | None = None
    ) -> str | None:
        """A sentence that proves, without a search, that there is no tiling. None proves nothing."""
        from fastpoly.tiling.finding.explaining import short_proof
        from fastpoly.tiling.proofs import why_not

        numbering = Numbering(self._statement, SearchControl(timeout, workers, progress))
        unruled = (
            Numbering(self._statement._replace(rules=()), numbering.control)
            if self._statement.rules
            else numbering
        )
        reason = why_not(numbering, thorough=True) or short_proof(unruled)
        if not reason and self._statement.rules:
            from fastpoly.tiling.ruled import broken_rule

            reason = broken_rule(numbering)
        numbering.control.finish()
        return reason

    def placements(self) -> tuple[Placement, ...]:
        """Every legal placement, in a fixed order: those that are placed, then each way to add a piece."""
        return tuple(self._parts(SearchControl()))

    def restrict(self, require: Parts = (), forbid: Parts | Callable[[Placement], object] = ()) -> Tiling:
        """The problem whose tilings hold all of `require`, and none of `forbid`.

        Each lists placements, or just their cells. `forbid` may also be a function of a Placement.

        >>> Tiling("###/###", "I2:3").restrict(require=[[(0, 0), (1, 0)]]).count()
        2
        """
        from fastpoly.tiling.conditions import restricted

        return self._of(restricted(self._statement, require, forbid))

    @documented
    def challenge(
        self,
        seed: int | None = None,
        placed: int | None = None,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> Tiling:
        """Place pieces until one solution is left.

        Parameters
        ----------
        seed : int, optional
            The same seed gives the same challenge. By default each call gives a new one.
        placed : int, optional
            How many pieces are placed, with those that are already. By default none that is added can be spared.

        Returns
        -------
        Tiling
            This problem with more pieces placed. Its picture shows the pieces that are left.

        Raises
        ------
        InputError
            If there is no tiling, or once it is proved that `placed` cannot be met, which can take very long.

        Examples
        --------
        >>> from fastpoly import rect
        >>> card = Tiling(rect(5, 11), "kanoodle").challenge(seed=1, placed=6)
        >>> len(card.placed), card.count()
        (6, 1)
        """
        from fastpoly.tiling.challenge import challenge

        return challenge(self, seed, placed, SearchControl(timeout, workers, progress))

    def where(self, *rules: Rule) -> Tiling:
        """The problem whose tilings also obey these rules."""
        from fastpoly.tiling.conditions import with_rules

        return self._of(with_rules(self._statement, rules))

    def to_cover(self) -> ExactCover:
        """An exact cover with the same solutions. Its labels are the placements, and its items cells and pieces."""
        from fastpoly.tiling.conditions import as_cover

        return as_cover(self._statement)

    def solution(self, placements: Parts) -> Solution:
        """These placements, their cells or their data, as a Solution. It is an InputError unless they are a tiling."""
        from fastpoly.tiling.checking import check_tiling

        solution = Solution(self.board, check_tiling(self._statement, placements), self._statement.origin())
        if self._statement.rules:
            from fastpoly.tiling.conditions import check_rules

            check_rules(self._statement, solution, SearchControl())
        return solution

    def __getstate__(self) -> object:
        from fastpoly.tiling.storing import stored

        return stored(self._statement)

    def __setstate__(self, state: dict[str, object] | tuple[None, dict[str, object]]) -> None:
        from fastpoly.tiling.storing import restored

        self._statement = restored(state)

    def __repr__(self) -> str:
        kinds, rules = len(self._statement.kinds), len(self._statement.rules)
        ruled = f", with {rules:,} rule{'s' * (rules > 1)}" if rules else ""
        return f"<Tiling: {kinds:,} kinds of piece on {self._statement.board!r}{ruled}>"

    @classmethod
    def _of(cls, statement: Statement) -> Tiling:
        tiling = cls.__new__(cls)
        tiling._statement = statement
        return tiling

    def _solutions(self, control: SearchControl, seed: int | None = None) -> Iterator[Solution]:
        from fastpoly.tiling.listing import list_tilings

        return list_tilings(self._statement, False, control, seed)

    def _reduction(self, control: SearchControl) -> Reduction[Solution, Placement] | None:
        from fastpoly.tiling.decoding import Decoder, cover_of
        from fastpoly.tiling.listing import context_of
        from fastpoly.tiling.proofs import why_not

        statement, numbering = self._statement, Numbering(self._statement, control)
        if why_not(numbering, thorough=False):
            return None
        empty = frozenset(numbering.placements.of_kind(len(statement.kinds)) if numbering.has_gaps else ())
        part = cast("Callable[[int], Placement]", numbering.placement)

        def probe(costs: Sequence[int], memory: int, total: int) -> Steps[Found[Cover] | None]:
            from fastpoly.tiling.finding import bound_probing

            return bound_probing.probe(numbering, costs, memory, total)

        return Reduction(
            numbering.model,
            lambda: context_of(numbering, None),
            part,
            Decoder(numbering).solution,
            lambda solution: cover_of(numbering, set(solution.placements).difference(statement.placed)),
            numbering.scans(),
            statement.placed,
            empty,
            kinds=lambda: map(numbering.placements.of_kind, range(len(statement.kinds))),
            probe=probe if numbering.has_gaps and not statement.rules else None,
        )

    def _is_lazy(self) -> bool:
        return self._statement.is_lazy

    def _is_filtered(self) -> bool:
        return bool(self._statement.filters)

    def _optimum(
        self, objective: Objective | None, sign: int, control: SearchControl, memory: int
    ) -> Optimum[Solution] | None:
        if not self._statement.is_lazy:
            return super()._optimum(objective, sign, control, memory)
        from fastpoly.tiling.ruled import cheapest

        def signed(optimum: Optimum[Solution] | None) -> Optimum[Solution] | None:
            return optimum and Optimum(
                optimum.solution, sign * optimum.value, sign * optimum.bound, optimum.proved
            )

        def relaxed(statement: Statement, inner: SearchControl) -> Optimum[Solution] | None:
            return signed(self._of(statement)._optimum(objective, sign, inner, memory))

        def report(cost: int, bound: int) -> None:
            control.value, control.bound = sign * cost, sign * bound

        worth = self._worth(objective, ())
        best = cheapest(
            self._statement,
            lambda part: sign * whole(worth(part), f"the worth of {show(part)}"),
            relaxed,
            report,
            control,
        )
        if best is None or best.proved:
            control.finish()
        return signed(best)

    def _images(self, solution: Solution, control: SearchControl) -> Iterator[Iterable[Placement]]:
        from fastpoly.tiling import symmetry

        yield solution.placements
        yield from symmetry.images(Numbering(self._statement, control), solution.placements)

    def _parts(self, control: SearchControl) -> Iterable[Placement]:
        from fastpoly.tiling.conditions import legal_placements

        return legal_placements(self._statement, control)

    def _worth(
        self, objective: Objective | None, known: Sequence[Placement]
    ) -> Callable[[Placement], object]:
        from fastpoly.tiling.conditions import worth_of

        return worth_of(self._statement, objective, known)

    def _goes_by_kind(self, objective: Objective | None) -> bool:
        from fastpoly.tiling.conditions import is_placement

        keys = objective if isinstance(objective, Mapping) else ()
        return not callable(objective) and not any(map(is_placement, keys))

    def _drawing(self) -> Drawing:
        return Legend(self.board, self.pieces).position(self.placed, self._statement.rotate)

    def _workpieces(self) -> Iterable[Workpiece]:
        return Legend(self.board, self.pieces).workpieces()


def _classed(statement: Statement, up_to_symmetry: object) -> tuple[Statement, bool]:
    """The statement with the symmetries that are meant, and whether classes are."""
    if not isinstance(up_to_symmetry, str):
        return statement, flag(up_to_symmetry, "up_to_symmetry")
    if up_to_symmetry != "rotations":
        raise InputError(f'up_to_symmetry must be True, False or "rotations", not {show(up_to_symmetry)}')
    return statement._replace(mirrors="apart"), True


def _list(statement: Statement, classes: bool, control: SearchControl) -> Iterator[Solution]:
    from fastpoly.tiling.listing import list_tilings

    if classes and statement.mirrors == "each":
        from fastpoly.tiling import mirrors

        return mirrors.list_classes(statement, control)
    return list_tilings(statement, classes, control)


def _count(
    statement: Statement,
    classes: bool,
    control: SearchControl,
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    memory: int | None = None,
) -> int:
    is_bare = (
        checkpoint is None and executor is None and memory is None and not classes and not statement.rules
    )
    if (
        is_bare
        and tiny.may_suit(statement)
        and (total := tiny.count(Numbering(statement, control))) is not None
    ):
        control.finish()
        return total
    from fastpoly.tiling.counting import Terms

    summands = [(1, statement)]
    if classes and statement.mirrors == "each":
        from fastpoly.tiling import mirrors

        summands = mirrors.summands(statement)
    if statement.is_lazy:
        from fastpoly.tiling.ruled import ListedTerms
    make = ListedTerms if statement.is_lazy else Terms
    terms = [(sign, make(each, classes, control, control.cores(executor))) for sign, each in summands]
    counts = search.count(
        [plan for _, each in terms for plan in each.plans],
        control,
        problem=lambda: statement.fingerprint() + b" classes" * classes,
        executor=executor,
        checkpoint=checkpoint,
        memory=memory,
        weights=[cost for _, each in terms for cost in each.costs],
    )
    rest = iter(counts)
    return sum(sign * each.total(list(islice(rest, len(each.plans)))) for sign, each in terms)
