"""One solution of a model, or a proof that there is none.

1. A dive by backtracking opens, since it costs least to set up and finishes most small problems. Sudoku-like
   models go to the bit-sliced search first, and those with weights to CDCL.
2. Then the rows of portfolio/table.py for FIND take turns. Presolve is one of them: it splits the model into
   components, and the rows that need it follow.
3. Whatever found the solution, it is checked before it is returned.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from fastpoly._core.walker import Walker
from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.backtrack import sliced
from fastpoly.cover.kernels.backtrack.walks import (
    LimitedWalk,
    dive_steps,
    general_engine,
    is_nearly_done,
    walker,
)
from fastpoly.cover.kernels.local.partial import is_cover
from fastpoly.cover.model import Model
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.steps import LONGEST_TURN
from fastpoly.search import SearchControl, find

if TYPE_CHECKING:
    from fastpoly.cover.kernels.cdcl import CoverLearner


def solve(context: Context, control: SearchControl) -> Cover | None:
    opening = Opening(context, control)
    for cover in opening:
        return checked(context.model, cover)
    return None if opening.is_complete else by_portfolio(context, control)


class Opening:
    """The solutions of a short search, perhaps with repeats. A seed asks for variety, and so has no opening."""

    def __init__(self, context: Context, control: SearchControl) -> None:
        self._context, self._control = context, control
        self.is_complete = False  # whether those were all
        self.walker: Walker | None = None  # that can go on from there

    def __iter__(self) -> Iterator[Cover]:
        model, has_found = self._context.model, False
        if self._context.seed is not None:
            return
        if search := _specialist(model):
            finder, steps = search
            for most in 2, 16, 128:
                yield from finder.find(steps - finder.work, most)
                if finder.finished:
                    self.is_complete = True
                    return
        self.walker = opener = walker(model, general_engine(model))
        is_hasty = self._context.orders or _has_weights(
            model
        )  # orders make it cheap to turn to other engines
        while not opener.nodes or (is_nearly_done(model, opener) and (has_found or not is_hasty)):
            for cover in find(LimitedWalk(opener, dive_steps(model)), self._control):
                has_found = True
                yield cover
            if opener.finished:
                self.is_complete = True
                return


def _specialist(model: Model) -> tuple[sliced.SlicedSearch | CoverLearner, int] | None:
    """A search that goes before the dive where that is slow, and the most of its own steps."""
    if sliced.suits(model):
        return sliced.SlicedSearch(model), 400_000
    if _has_weights(model) and model.n_entries < LONGEST_TURN // 8:
        from fastpoly.cover.kernels.cdcl import CoverLearner

        return CoverLearner(model), 50_000 + model.n_entries
    return None


def _has_weights(model: Model) -> bool:
    """Backtracking sees only late that an option uses an item too often."""
    return bool(model.data[4]) and not model.n_colors


def by_portfolio(context: Context, control: SearchControl) -> Cover | None:
    from fastpoly.cover.portfolio import table

    found = table.portfolio(table.FIND, context).run(control)
    assert found, "some methods never give up"
    return None if found.solution is None else checked(context.model, found.solution)


def checked(model: Model, cover: Cover) -> Cover:
    if not is_cover(model, cover):
        raise AssertionError("an engine gave options that are no solution; please report this input")
    return cover
