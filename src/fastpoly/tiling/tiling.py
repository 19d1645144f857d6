"""The tiling problem as users see it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, final

from fastpoly import search
from fastpoly._public import documented, public
from fastpoly.errors import InputError
from fastpoly.render import Drawable, Drawing, Workpiece
from fastpoly.search import ProgressCallback, SearchControl
from fastpoly.shapes import Board, Color, Shape, Source
from fastpoly.shapes.board import Wrap
from fastpoly.shapes.forms import Cell
from fastpoly.tiling.legend import Legend
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.pieces import Pieces
from fastpoly.tiling.problem import TilingProblem, UpToSymmetry, classed, counted, listed
from fastpoly.tiling.solution import Placement, Solution
from fastpoly.tiling.statement import statement_of

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from fastpoly.cover.exact_cover import ExactCover
    from fastpoly.tiling.checking import Parts
    from fastpoly.tiling.rules.rule import Rule


@final
@public()
class Tiling(TilingProblem, Drawable):
    """Cover a board with pieces.

    It is immutable and picklable, and draws itself.

    Parameters
    ----------
    board : Board, str, array or iterable of cells
        Such as `rect(6, 10)`, a picture such as "###/##.", or a boolean array.
    pieces : str, Shape, list or dict
        Names with counts ("I4:2 T4:0-3 Y5:any"), a list of shapes, or a dict from shapes to counts. A piece with no
        count is used once. Congruent pieces are interchangeable.
    flip : bool, optional
        Whether pieces may be mirrored. By default they do what a real piece can: they turn over in 2-D, and are not
        mirrored in 3-D.
    rotate : bool, default True
        With False, pieces lie as they are drawn; `flip=True` then adds the left-right mirror image.
    gaps : bool, default False
        Whether cells may stay empty.

    Raises
    ------
    InputError
        If the board or a piece cannot be read, or they are on different lattices.
    LimitError
        If either is too large.

    Examples
    --------
    >>> Tiling("#####/#####/#####", "pentominoes:0-1").count()
    28
    """

    __slots__ = ()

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

        Parameters
        ----------
        text : str or bytes
            The picture, with / or a new line between its rows.
        pieces : str, Shape, list or dict
            The whole set, with those that are placed. Solutions hold them too.
        flip : bool, optional
            Whether pieces may be mirrored. By default they do what a real piece can: they turn over in 2-D, and are not
            mirrored in 3-D.
        rotate : bool, default True
            With False, pieces lie as they are drawn; `flip=True` then adds the left-right mirror image.
        gaps : bool, default False
            Whether cells may stay empty.
        lattice : {"square", "hex", "triangle", "ball"}, default "square"
            The lattice on which the text is read.
        colors : dict, optional
            The colours of the board's cells, as for a `Board`.
        wrap : int or sequence of int, default ()
            The axes whose ends are joined.
        optional : iterable of cells, optional
            Cells that may stay empty.

        Returns
        -------
        Tiling
            Its `placed` are the pieces of the picture.

        Raises
        ------
        InputError
            If the text cannot be read, or some letters form none of the pieces.

        Examples
        --------
        >>> Tiling.from_position("AA../....", "I2:4").count()
        2
        """
        from fastpoly.tiling.position import placed_pieces, position_marks, with_optional

        marks = position_marks(text, lattice, pieces)
        board = with_optional(Board(list(marks), lattice, colors, wrap, optional), marks)
        statement = statement_of(board, pieces, flip, rotate, gaps)
        return cls._of(statement._replace(placed=placed_pieces(marks, statement)))

    @classmethod
    def from_burrtools(cls, data: bytes | str, problem: int = 0) -> Tiling:
        """Read a problem of a BurrTools file. Its assemblies are the classes up to symmetry.

        Parameters
        ----------
        data : bytes or str
            The content of an .xmpuzzle file, compressed or not.
        problem : int, default 0
            Which of its problems, numbered from 0.

        Returns
        -------
        Tiling
            With the file's colours, ranges and groups.

        Raises
        ------
        InputError
            If it is no such file, or has no such problem.

        Examples
        --------
        >>> Tiling.from_burrtools(Tiling("###/###", "V3:2").to_burrtools()).count(up_to_symmetry=True)
        1
        """
        from fastpoly.tiling import burrtools

        return cls._of(burrtools.read(data, problem))

    def to_burrtools(self) -> bytes:
        """Write the problem for BurrTools.

        Returns
        -------
        bytes
            The content of an .xmpuzzle file.

        Raises
        ------
        InputError
            If the format cannot hold the problem. The message names what it lacks.

        Examples
        --------
        >>> Tiling("###/###", "V3:2").to_burrtools()[:2]  # gzip
        b'\\x1f\\x8b'
        """
        from fastpoly.tiling import burrtools

        if self._statement.rules:
            raise InputError(f"a BurrTools file cannot hold {self._statement.rules[0]!r}")
        return burrtools.write(self._statement)

    @property
    def board(self) -> Board:
        """The `Board`, with the cells of placed pieces too."""
        return self._statement.board

    @property
    def pieces(self) -> dict[Shape, tuple[int, int | None]]:
        """The least and the most copies of each piece, placed ones included; None for no limit."""
        return self._statement.counts()

    @property
    def placed(self) -> tuple[Placement, ...]:
        """What a position or `restrict` has placed already."""
        return self._statement.placed

    @documented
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
        """The exact number of tilings.

        Parameters
        ----------
        up_to_symmetry : bool or "rotations", default False
            With True, tilings that a symmetry of the problem maps onto each other are one class. With "rotations",
            mirror images stay apart.

        Returns
        -------
        int
            0 only if it is proved that there is none.

        Raises
        ------
        SearchTimeout
            At the timeout. A checkpoint is saved first.
        InputError
            If the checkpoint is of another problem, or damaged.

        Examples
        --------
        >>> import fastpoly as fp
        >>> tiling = fp.Tiling(fp.rect(3, 20), "pentominoes")
        >>> tiling.count(), tiling.count(up_to_symmetry=True), tiling.count(up_to_symmetry="rotations")
        (8, 2, 4)
        """
        statement, classes = classed(self._statement, up_to_symmetry)
        return counted(
            statement, classes, SearchControl(timeout, workers, progress), executor, checkpoint, memory
        )

    @documented
    def piece_sets(
        self,
        up_to_symmetry: UpToSymmetry = False,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> dict[tuple[Shape, ...], int]:
        """Which sets of the pieces tile the board, and in how many ways.

        Parameters
        ----------
        up_to_symmetry : bool or "rotations", default False
            With True, tilings that a symmetry of the problem maps onto each other are one class. With "rotations",
            mirror images stay apart. Each set is then counted as a problem of its own.

        Returns
        -------
        dict
            From each set that has a tiling, as a tuple of shapes with repeats, to the number of its tilings.

        Raises
        ------
        SearchTimeout
            At the timeout.

        Examples
        --------
        >>> Tiling("###/###", "I3:any V3:any").piece_sets()
        {(Shape('I3'), Shape('I3')): 1, (Shape('V3'), Shape('V3')): 2}
        """
        from fastpoly.tiling.piece_sets import piece_sets

        control = SearchControl(timeout, workers, progress)
        count, solutions = partial(counted, control=control), partial(listed, control=control)
        sets = piece_sets(*classed(self._statement, up_to_symmetry), count, solutions, control)
        control.finish()
        return sets

    @documented
    def solutions(
        self,
        limit: int | None = None,
        *,
        up_to_symmetry: UpToSymmetry = False,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> Iterator[Solution]:
        """The tilings, found as they are asked for. `timeout` counts search time only.

        Parameters
        ----------
        limit : int, optional
            The most that are wanted.
        up_to_symmetry : bool or "rotations", default False
            With True, tilings that a symmetry of the problem maps onto each other are one class. With "rotations",
            mirror images stay apart.

        Returns
        -------
        iterator of Solution
            Each tiling, or one of each class, in an order that depends on the problem alone.

        Raises
        ------
        SearchTimeout
            From the iterator, at the timeout.

        Examples
        --------
        >>> len(list(Tiling("####/####", "I2:any").solutions()))
        5
        """
        control = SearchControl(timeout, workers, progress)
        return search.lazily(listed(*classed(self._statement, up_to_symmetry), control), limit, control)

    @documented
    def is_unique(
        self,
        *,
        up_to_symmetry: UpToSymmetry = False,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> bool:
        """Whether there is exactly one tiling, or one class of them.

        Parameters
        ----------
        up_to_symmetry : bool or "rotations", default False
            With True, tilings that a symmetry of the problem maps onto each other are one class. With "rotations",
            mirror images stay apart.

        Returns
        -------
        bool
            False also if there is none.

        Raises
        ------
        SearchTimeout
            At the timeout.

        Examples
        --------
        >>> tiling = Tiling("###/###", "V3:2")
        >>> tiling.is_unique(), tiling.is_unique(up_to_symmetry=True)
        (False, True)
        """
        control = SearchControl(timeout, workers, progress)
        found = list(islice(listed(*classed(self._statement, up_to_symmetry), control), 2))
        control.finish()
        return len(found) == 1

    @documented
    def why_not(
        self, *, timeout: float | None = None, workers: int = 1, progress: ProgressCallback | None = None
    ) -> str | None:
        """A short proof that there is no tiling: by areas, a colouring, a cell that is sealed off, or a rule.

        Returns
        -------
        str or None
            A sentence that a person can check. None proves nothing.

        Raises
        ------
        SearchTimeout
            At the timeout.

        Examples
        --------
        >>> print(Tiling(".###/####/####/###.", "I2:any").why_not())
        a checkerboard colouring shades ... of the 14 cells of the board, ...
        """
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
        """Every legal placement. Rules from `where` take none away.

        Returns
        -------
        tuple of Placement
            In a fixed order: those that are placed, then each way to add a piece.

        Raises
        ------
        LimitError
            If there are too many.

        Examples
        --------
        >>> len(Tiling("###/###", "I2:any").placements())
        7
        """
        return tuple(self._parts(SearchControl()))

    def restrict(self, require: Parts = (), forbid: Parts | Callable[[Placement], object] = ()) -> Tiling:
        """The problem whose tilings hold all of `require`, and none of `forbid`.

        Parameters
        ----------
        require : iterable of placements, default ()
            Each is a `Placement`, just its cells, or its entry in `Solution.to_dict`.
        forbid : iterable of placements or callable, default ()
            Likewise, or a function that is true of each `Placement` to rule out.

        Returns
        -------
        Tiling
            If the restrictions clash it has no solution, and `why_not` says why.

        Raises
        ------
        InputError
            If some cells are no way in which a piece may lie.

        Examples
        --------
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
        """The problem whose tilings also obey some rules.

        Parameters
        ----------
        *rules : Rule
            From the functions of `fastpoly.rules`.

        Returns
        -------
        Tiling
            Every verb works on it. Its symmetries are those that keep its rules.

        Raises
        ------
        InputError
            If a rule does not suit the board, names a cell that is not on it, or has a bad weight.

        Examples
        --------
        >>> import fastpoly as fp
        >>> fp.Tiling(fp.rect(3, 3), "I2:2", gaps=True).where(fp.rules.apart()).count()
        12
        """
        from fastpoly.tiling.conditions import with_rules

        return self._of(with_rules(self._statement, rules))

    def to_cover(self) -> ExactCover:
        """An exact cover with the same solutions.

        Returns
        -------
        ExactCover
            Its labels are the placements, and the cells whose staying empty is counted. Its items are the cells, the
            pieces whose count is bounded, and ("rule", n) for the rules.

        Raises
        ------
        InputError
            For a rule that a cover cannot hold: `connected`, `separable`, or a `total` of differing weights.

        Examples
        --------
        >>> Tiling("###/###", "I2:3").to_cover()
        <ExactCover: 7 options, 7 items>
        """
        from fastpoly.tiling.conditions import as_cover

        return as_cover(self._statement)

    def solution(self, placements: Parts) -> Solution:
        """Check some placements, and make a `Solution` of them.

        Parameters
        ----------
        placements : iterable of placements, Solution or dict
            As for `restrict`, or what `Solution.to_dict` gave. Those that are placed already may be left out.

        Returns
        -------
        Solution
            With its placements in reading order.

        Raises
        ------
        InputError
            Unless they are a tiling that obeys the rules. The message says why not.

        Examples
        --------
        >>> Tiling("##/##", "I2:2").solution([[(0, 0), (0, 1)], [(1, 0), (1, 1)]])
        <Solution: 2 pieces on rect(2, 2)>
        """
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

    def _drawing(self) -> Drawing:
        return Legend(self.board, self.pieces).position(self.placed, self._statement.rotate)

    def _workpieces(self) -> Iterable[Workpiece]:
        return Legend(self.board, self.pieces).workpieces()
