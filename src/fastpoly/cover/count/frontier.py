"""The frontier engine as a job, and the order in which it takes a model's options."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from fastpoly.cover.count import tuning
from fastpoly.cover.count.jobs import digest_of, order_of, text_of
from fastpoly.cover.kernels.scan import ordering
from fastpoly.cover.kernels.scan.orders import spreads
from fastpoly.cover.kernels.scan.stages import Frontier, Stages
from fastpoly.cover.model import Model, pack
from fastpoly.search import Counter, Merger


class FrontierJob(NamedTuple):
    stages: Stages
    divisible: bool = False

    @property
    def method(self) -> str:
        return f"stages-1 {text_of(self.stages.order)}"

    def digest(self) -> bytes:
        return digest_of(self.stages.model)

    def counter(self, memory: int) -> Counter:
        return Merger(partial(Frontier, self.stages), max(memory, tuning.LEAST_MEMORY))


def frontier_job(model: Model, poll: Callable[[], object]) -> FrontierJob | None:
    """By the order that keeps fewest items open; None if even that keeps too many."""
    best = None
    for order in _orders(model):
        poll()
        stages = Stages(model, order)
        if stages.words and (best is None or stages.most_moves < best.most_moves):
            best = stages
    return None if best is None else FrontierJob(best)


def resume_frontier(model: Model, detail: str) -> FrontierJob | None:
    with suppress(ValueError, OverflowError):
        if (stages := Stages(model, order_of(detail))).words:
            return FrontierJob(stages)
    return None


def _orders(model: Model) -> Iterator[bytes]:
    """As given, and spreading. An item that options all over the model use would lead a spread astray."""
    everything = range(model.n_items)
    yield pack(everything)
    yield from spreads(model, everything)
    degrees = ordering.degrees(model)
    usual = sorted(degrees)[model.n_items // 2]
    local = [item for item in everything if degrees[item] <= tuning.HUB_DEGREES * usual]
    if len(local) < model.n_items:
        yield pack(local)
        yield from spreads(model, local)
