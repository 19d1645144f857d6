"""What every solution holds: the parts of one solution, less those that some other solution does without."""

from collections.abc import Callable, Hashable, Iterable
from itertools import count
from typing import TypeVar

from fastpoly.cover.enumerate import list_covers
from fastpoly.cover.model import Model
from fastpoly.cover.slices import Orders
from fastpoly.search import SearchControl

P = TypeVar("P", bound=Hashable)


def suspects(solve: Callable[[int | None], Iterable[Iterable[P]]]) -> list[P] | None:
    """The parts that a few solutions share; None if there is no solution.

    `solve` gives some solutions for a seed. Seeds are tried for as long as each clears a part.
    """
    shared: list[P] | None = None
    for seed in count():
        before = shared
        for parts in solve(seed or None):
            shared = list(parts) if shared is None else list(filter(set(parts).__contains__, shared))
        if not shared or shared == before:
            break
    return shared


def unavoidable(model: Model, orders: Orders, options: list[int], control: SearchControl) -> set[int]:
    """Those of the options that every cover holds. The model must have a cover."""
    left = set(options)
    for done, option in enumerate(options):
        if option in left:
            others = [*range(option), *range(option + 1, model.n_options)]
            with control.part(done / len(options), (done + 1) / len(options)):
                control.check()
                other = next(
                    list_covers(model.select(others), control, orders() if orders else None, done), None
                )
            if other is not None:
                left.intersection_update(map(others.__getitem__, other))
    return left
