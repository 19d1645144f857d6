"""What every solution holds, found by solving again without it."""

from fastpoly.cover.planning.listing import list_covers
from fastpoly.cover.questions.problem import P, Reduction, S
from fastpoly.search import Watch


def forced(reduction: Reduction[S, P], watch: Watch) -> tuple[P, ...] | None:
    model, orders = reduction.model, reduction.orders
    first = next(list_covers(model, watch, orders() if orders else None), None)
    if first is None:
        return None
    suspects = {option for option in first if option not in reduction.gaps}
    for suspect in first:
        if suspect in suspects:
            others = [*range(suspect), *range(suspect + 1, model.n_options)]
            other = next(list_covers(model.select(others), watch, orders() if orders else None), None)
            if other is not None:
                suspects.intersection_update(others[option] for option in other)
    return (*reduction.given, *map(reduction.part, sorted(suspects)))
