"""The cheapest cover of a model."""

from collections.abc import Callable

from fastpoly.cover.engines.turns import Cover
from fastpoly.cover.model import Model
from fastpoly.cover.planning.listing import list_covers
from fastpoly.cover.questions.optimum import Optimum
from fastpoly.cover.questions.slices import Orders
from fastpoly.search import Watch


def cheapest(
    model: Model,
    orders: Orders,
    costs: list[int],
    watch: Watch,
    memory: int,
    report: Callable[[int | None, int], None],
) -> Optimum[Cover] | None:
    covers = list_covers(model, watch, orders() if orders else None)
    best = min(((sum(costs[option] for option in cover), cover) for cover in covers), default=None)
    return None if best is None else Optimum(best[1], best[0], best[0], True)
