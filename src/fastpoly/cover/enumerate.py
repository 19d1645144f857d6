"""Listing a model's solutions.

A general engine opens, since it costs least to set up and finishes most small problems. Where it finds too
little, each next solution comes from a race of many methods, until the engine that lists fastest wins one.
That engine lists the rest. All is measured in steps, so the order depends on the model and the seed alone.
"""

from collections.abc import Iterable, Iterator
from itertools import filterfalse

from fastpoly.cover.count import probes
from fastpoly.cover.count.jobs import general_engine, walker
from fastpoly.cover.kernels.backtrack.turns import Cover, Turn, dive_steps
from fastpoly.cover.kernels.local.partial import is_cover
from fastpoly.cover.model import Model
from fastpoly.cover.portfolio.context import Context
from fastpoly.search import SearchControl, find


def list_covers(
    model: Model, control: SearchControl, orders: Iterable[bytes] | None = None, seed: int | None = None
) -> Iterator[Cover]:
    """Every solution, as its options in ascending order. `orders` are ways to scan, the likeliest first."""
    if orders is None:
        return covers(Context(model, None, seed), control)
    given = list(orders)
    return covers(Context(model, given.__iter__, seed), control)


def covers(context: Context, control: SearchControl, known: Iterable[Cover] = ()) -> Iterator[Cover]:
    """Every solution but the known ones."""
    model, listed = context.model, set(known)
    opener = None
    if context.seed is None:
        opener = walker(model, general_engine(model))
        # An owner who knows orders to scan by makes it cheap to turn to other engines.
        while not opener.nodes or (probes.nearly_done(model, opener) and (listed or not context.orders)):
            for cover in filterfalse(listed.__contains__, find(Turn(opener, dive_steps(model)), control)):
                listed.add(cover)
                yield checked(model, cover) if len(listed) == 1 else cover
            if opener.finished:
                return
    from fastpoly.cover import solve as finding

    lister = finding.best_lister(context, opener) if len(listed) > 1 else None
    while lister is None:
        found, lister = finding.next_cover(context, listed, control)
        if found is None:
            return
        listed.add(found)
        yield checked(model, found)
    from fastpoly.cover.relisting import the_rest

    yield from the_rest(model, context.orders, lister, listed, control)


def checked(model: Model, cover: Cover) -> Cover:
    if not is_cover(model, cover):
        raise AssertionError("an engine gave options that are no solution; please report this input")
    return cover
