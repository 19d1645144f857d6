"""Uniform samples and frequencies."""

from collections.abc import Callable, Iterable
from random import Random

from fastpoly.cover.engines.turns import Cover
from fastpoly.cover.model import Model
from fastpoly.cover.planning.listing import list_covers
from fastpoly.search import Watch

Orders = Callable[[], Iterable[bytes]] | None


def sample(model: Model, orders: Orders, n: int, seed: int, watch: Watch, memory: int) -> Iterable[Cover]:
    covers, random = list(list_covers(model, watch, orders() if orders else None)), Random(seed)
    return [random.choice(covers) for _ in range(n if covers else 0)]


def frequencies(model: Model, orders: Orders, watch: Watch, memory: int) -> tuple[int, list[int]]:
    total, by_option = 0, [0] * model.n_options
    for cover in list_covers(model, watch, orders() if orders else None):
        total += 1
        for option in cover:
            by_option[option] += 1
    return total, by_option
