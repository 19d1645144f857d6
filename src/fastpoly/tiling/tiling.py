"""The tiling problem as users see it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, final

from fastpoly import search
from fastpoly._checks import flag, whole
from fastpoly._public import public
from fastpoly.errors import InputError
from fastpoly.render import Drawable, Drawing
from fastpoly.search import Problem, ProgressCallback, Watch
from fastpoly.shapes import Board
from fastpoly.shapes.pictures import read_position
from fastpoly.tiling.counting import Terms
from fastpoly.tiling.listing import list_tilings
from fastpoly.tiling.numbering import Numbering, Statement
from fastpoly.tiling.pieces import read_kinds
from fastpoly.tiling.position import placed_pieces
from fastpoly.tiling.proofs import why_not
from fastpoly.tiling.solution import Solution, draw

if TYPE_CHECKING:
    from concurrent.futures import Executor


@final
@public()
class Tiling(Problem[Solution], Drawable):
    """Cover a board with pieces.

    The board is a `rect` or `box`, a picture, a boolean array or cells. The pieces are a string of names
    with counts ("I4:2 T4:0-3 Y5:any"), a list of shapes, or a dict from shapes to counts. Congruent pieces
    are interchangeable. `flip=None` is what a real piece can do: turn over in 2-D, and not be mirrored in
    3-D. With `gaps`, cells may stay empty.

    >>> Tiling("#####/#####/#####", "pentominoes:0-1").count()
    28
    """

    __slots__ = ("_statement",)

    def __init__(
        self, board: Any, pieces: Any, *, flip: bool | None = None, rotate: bool = True, gaps: bool = False
    ) -> None:
        cells = Board(board)
        if not cells:
            raise InputError("the board is empty: it has no cell")
        self._statement = Statement(
            cells, *read_kinds(pieces, len(cells._corner), flip, rotate), flag(gaps, "gaps")
        )
        self._statement.check_size()

    @classmethod
    def from_position(
        cls,
        text: str | bytes,
        pieces: Any,
        *,
        flip: bool | None = None,
        rotate: bool = True,
        gaps: bool = False,
    ) -> Tiling:
        """Finish a picture in which letters are pieces already placed, and dots are cells to fill.

        `pieces` is the whole set, with those that are placed. Solutions hold them too.
        """
        marks = read_position(text)
        tiling = cls(list(marks), pieces, flip=flip, rotate=rotate, gaps=gaps)
        tiling._statement = tiling._statement._replace(placed=placed_pieces(marks, tiling._statement.kinds))
        return tiling

    @property
    def board(self) -> Board:
        return self._statement.board

    def count(
        self,
        *,
        up_to_symmetry: bool = False,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
        executor: Executor | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        memory: int | None = None,
    ) -> int:
        """The exact number of tilings, or of their classes under the problem's symmetries."""
        watch = Watch(timeout, workers, progress)
        terms = Terms(self._statement, flag(up_to_symmetry, "up_to_symmetry"), watch, watch.cores(executor))
        counts = search.count(
            terms.plans,
            watch,
            problem=lambda: self._statement.fingerprint() + (b" classes" if up_to_symmetry else b""),
            executor=executor,
            checkpoint=checkpoint,
            memory=memory,
            weights=terms.costs,
        )
        return terms.total(counts)

    def solve(
        self,
        *,
        seed: int | None = None,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> Solution | None:
        """A tiling, or None if it is proved that there is none. It varies with `seed`, but not uniformly."""
        watch = Watch(timeout, workers, progress)
        seed = None if seed is None else whole(seed, "seed")
        solution = next(list_tilings(self._statement, False, watch, seed), None)
        watch.finish()
        return solution

    def solutions(
        self,
        limit: int | None = None,
        *,
        up_to_symmetry: bool = False,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> Iterator[Solution]:
        """The tilings, or one of each class, found as they are asked for. `timeout` counts search time only."""
        watch = Watch(timeout, workers, progress)
        return search.lazily(
            list_tilings(self._statement, flag(up_to_symmetry, "up_to_symmetry"), watch), limit, watch
        )

    def why_not(self) -> str | None:
        """A sentence that proves, without a search, that there is no tiling. None proves nothing."""
        return why_not(Numbering(self._statement), thorough=True)

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        stored = state[1]
        self._statement = Statement(*stored["_spec"]) if "_spec" in stored else stored["_statement"]

    def __repr__(self) -> str:
        return f"<Tiling: {len(self._statement.kinds):,} kinds of piece on {self._statement.board!r}>"

    def _solutions(self, watch: Watch) -> Iterator[Solution]:
        return list_tilings(self._statement, False, watch)

    def _drawing(self) -> Drawing:
        return draw(self._statement.board, self._statement.placed)
