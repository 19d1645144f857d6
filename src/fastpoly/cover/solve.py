"""One solution of a model, or a proof that there is none.

1. A dive by backtracking opens, since it costs least to set up and finishes most small problems.
2. Then the rows of portfolio/table.py for FIND take turns. Presolve is one of them: it splits the model into
   components, and the rows that need it follow.
3. Whatever found the solution, it is checked before it is returned.
"""

from collections.abc import Iterator

from fastpoly._core.walker import Walker
from fastpoly.cover.aliases import Cover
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
from fastpoly.search import SearchControl, find


def solve(context: Context, control: SearchControl) -> Cover | None:
    if context.seed is None:
        opener = walker(context.model, general_engine(context.model))
        for cover in opening(context, opener, control):
            return checked(context.model, cover)
        if opener.finished:
            return None
    return by_portfolio(context, control)


def opening(context: Context, opener: Walker, control: SearchControl) -> Iterator[Cover]:
    """The solutions of one dive, and of further ones for as long as the end looks near."""
    model, has_found = context.model, False
    # An owner who knows orders to scan by makes it cheap to turn to other engines.
    while not opener.nodes or (is_nearly_done(model, opener) and (has_found or not context.orders)):
        for cover in find(LimitedWalk(opener, dive_steps(model)), control):
            has_found = True
            yield cover
        if opener.finished:
            return


def by_portfolio(context: Context, control: SearchControl) -> Cover | None:
    from fastpoly.cover.portfolio import table

    found = table.portfolio(table.FIND, context).run(control)
    assert found, "some methods never give up"
    return None if found.solution is None else checked(context.model, found.solution)


def checked(model: Model, cover: Cover) -> Cover:
    if not is_cover(model, cover):
        raise AssertionError("an engine gave options that are no solution; please report this input")
    return cover
