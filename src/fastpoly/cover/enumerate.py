"""Every solution of a model, for `solutions` and `is_unique`.

1. The opening dive of solve.py lists what it can. If that is nothing, the portfolio finds the first solution.
2. A symmetry may make a second one of it.
3. Presolve splits the model, and its solutions are the products of those of its components.
4. In each component the rows of portfolio/table.py for LIST take turns, until one proves that there are no more.
   A complete search that finds many goes on alone; where they are rare, the count's diagrams take over.

All is measured in steps, so the order depends on the model and the seed alone.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import filterfalse, islice

from fastpoly._core.walker import Walker
from fastpoly.cover.aliases import Cover
from fastpoly.cover.model import Model
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.solve import Opening, by_portfolio, checked
from fastpoly.cover.steps import run_through
from fastpoly.search import SearchControl, find

_MOST_KEPT = 4096  # solutions of a component; one with more is searched again for each round of the product


def list_covers(
    model: Model, control: SearchControl, orders: Iterable[bytes] | None = None, seed: int | None = None
) -> Iterator[Cover]:
    """`orders` are ways to scan, the likeliest first."""
    return covers(Context(model, None if orders is None else list(orders).__iter__, seed), control)


def covers(
    context: Context, control: SearchControl, known: Iterable[Cover] = (), may_split: bool = True
) -> Iterator[Cover]:
    """Every solution but the known ones, each as its options in ascending order."""
    model, listed, opening = context.model, dict.fromkeys(known), Opening(context, control)
    if context.regions:  # only CDCL, or a test of each solution, can heed them
        yield from _by_portfolio(context, control, list(listed))
        return
    for cover in opening:
        if cover not in listed:
            listed[cover] = None
            yield checked(model, cover) if len(listed) == 1 else cover
    if opening.is_complete:
        return
    if len(listed) > 1:
        yield from _by_portfolio(context, control, list(listed), opening.walker)
        return
    if not listed:
        if (first := by_portfolio(context, control)) is None:
            return
        listed[first] = None
        yield first
    for image in (
        islice(filterfalse(listed.__contains__, context.images(*listed)), 1) if context.images else ()
    ):
        listed[image] = None
        yield checked(model, image)
    rest = _by_components(context, control, next(iter(listed))) if may_split else None
    yield from filterfalse(listed.__contains__, rest or _by_portfolio(context, control, list(listed)))


def _by_components(context: Context, control: SearchControl, first: Cover) -> Iterator[Cover] | None:
    """All but the first. None if presolve leaves the model much as it is."""
    from fastpoly.cover.presolve.components import presolve

    presolved = run_through(presolve(context.model), control)
    assert presolved, "presolve refutes no model that has a solution"
    if not presolved.is_worthwhile:
        return None
    parts, firsts = presolved.components, presolved.project(first)

    def others(index: int) -> Iterator[Cover]:
        return covers(context.of_component(parts[index]), control, firsts[index : index + 1], False)

    return map(presolved.postsolve, _product(firsts, others, control))


def _product(
    firsts: list[Cover], others: Callable[[int], Iterator[Cover]], control: SearchControl
) -> Iterator[list[Cover]]:
    """Each choice of one cover for each component, but that of the first ones. The earliest changes fastest."""
    kept: dict[int, list[Cover]] = {}

    def keeping(index: int) -> Iterator[Cover]:
        seen: list[Cover] = []
        for cover in others(index):
            seen += [cover] * (len(seen) <= _MOST_KEPT)
            yield cover
        if len(seen) <= _MOST_KEPT:
            kept[index] = seen

    current, rests = list(firsts), list(map(keeping, range(len(firsts))))
    index = 0
    while index < len(firsts):
        control.poll()
        if (cover := next(rests[index], None)) is None:
            current[index], rests[index] = (
                firsts[index],
                iter(kept[index]) if index in kept else others(index),
            )
            index += 1
        else:
            current[index], index = cover, 0
            yield current


def _by_portfolio(
    context: Context, control: SearchControl, known: list[Cover], opener: Walker | None = None
) -> Iterator[Cover]:
    from fastpoly.cover.portfolio import table
    from fastpoly.cover.portfolio.goals import Enumeration
    from fastpoly.cover.relisting import Relisting

    goal, relisting = Enumeration(known, opener), Relisting(context.model, context.orders, control)
    scheduler = table.portfolio(table.LIST, context._replace(goal=goal))
    turns = scheduler.turns()
    while True:
        is_over = next(turns, None) is None or goal.is_reached
        fresh, goal.fresh = goal.fresh, []
        yield from (checked(context.model, cover) for cover in fresh) if len(goal.listed) <= 2 else fresh
        if is_over:
            break
        leader, is_plentiful = goal.leader, relisting.is_plentiful(goal.steps, len(goal.listed))
        if leader and is_plentiful:
            rest: Iterator[Cover] | None = find(leader, control)
        else:
            rest = None if context.regions else relisting.quicker(goal.steps)
        if rest:
            rest = filterfalse(goal.listed.__contains__, rest)
            yield from filter(context.accepts, rest) if context.regions else rest
            return
        control.check(1 - leader.left() if leader else 0)
    scheduler.log()
