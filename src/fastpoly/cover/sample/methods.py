"""Uniform samples and frequencies. They follow the plan of the count, each engine with a pass of its own."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from typing import NamedTuple, Protocol

from fastpoly.cover.aliases import Cover, Orders
from fastpoly.cover.count import tuning
from fastpoly.cover.count.buckets import BucketJob
from fastpoly.cover.count.determinant import DeterminantJob
from fastpoly.cover.count.diagrams import branches_of
from fastpoly.cover.count.strategy import plan_presolved
from fastpoly.cover.count.trees import ComponentJob
from fastpoly.cover.model import Model
from fastpoly.cover.presolve.components import Presolved
from fastpoly.cover.sample.diagrams import Diagrams
from fastpoly.cover.sample.matchings import Matchings
from fastpoly.cover.sample.trees import record_buckets, record_components
from fastpoly.search import SearchControl

_STATES_PER_DRAW = 3_000  # a diagram with so many in a layer costs as much as one sample by determinants


class Sampler(Protocol):
    """All the covers of a model."""

    def draw(self, n: int, random: Random) -> Sequence[Sequence[int]]:
        """The options of `n` independent, uniform covers; or of none, if there is none."""

    def frequencies(self, n_options: int) -> tuple[int, list[int]]:
        """The number of covers, and of those that hold each option."""


def sample(
    model: Model, orders: Orders, n: int, seed: int, control: SearchControl, memory: int
) -> list[Cover]:
    covers = []
    for options in _sampler(model, orders, n, control, memory).draw(n, Random(seed)):
        covers.append(tuple(sorted(options)))
        control.poll()
    return covers


def frequencies(model: Model, orders: Orders, control: SearchControl, memory: int) -> tuple[int, list[int]]:
    return _sampler(model, orders, 1, control, memory).frequencies(model.n_options)


def _sampler(
    model: Model, orders: Orders, n: int, control: SearchControl, memory: int, is_component: bool = False
) -> Sampler:
    """The best for `n` samples."""
    plan, memory = (
        plan_presolved(model, orders, control, is_component=is_component),
        max(memory, tuning.LEAST_MEMORY),
    )
    if isinstance(plan, Presolved):
        return _Independent(plan, orders, control, memory)
    if isinstance(plan, DeterminantJob):
        matrix = plan.matrix()
        states = 2**matrix.most_open
        if matrix.is_singular or states > _STATES_PER_DRAW * n or 8 * states * model.n_items > memory:
            return Matchings(model, plan, control, memory)
    elif isinstance(plan, BucketJob):
        if recorded := record_buckets(plan, control, memory):
            return recorded
        plan = plan.fallback
    elif isinstance(plan, ComponentJob):
        return record_components(plan, control, memory)
    return Diagrams(branches_of(model, orders, control, plan), control, memory)


class _Independent(NamedTuple):
    """Components, of which one at a time is held in memory."""

    presolved: Presolved
    orders: Orders
    control: SearchControl
    memory: int

    def draw(self, n: int, random: Random) -> list[list[int]]:
        covers = [list(self.presolved.forced) for _ in range(n)]
        for options, sampler in self._samplers(n):
            if not (drawn := sampler().draw(n, random)):
                return []
            for cover, part in zip(covers, drawn, strict=True):
                cover += map(options.__getitem__, part)
                self.control.poll()
        return covers

    def frequencies(self, n_options: int) -> tuple[int, list[int]]:
        parts, uses = [], [0] * n_options
        for options, sampler in self._samplers(1):
            total, within = sampler().frequencies(len(options))
            if not total:
                return 0, uses
            parts.append((total, within, options))
        everything = math.prod(total for total, _, _ in parts)
        for option in self.presolved.forced:
            uses[option] = everything
        for total, within, options in parts:
            others = everything // total
            for option, count in zip(options, within, strict=True):
                uses[option] = count * others
                self.control.poll()
        return everything, uses

    def _samplers(self, n: int) -> Iterator[tuple[Sequence[int], Callable[[], Sampler]]]:
        """Each has its part of the progress."""
        done, whole = 0, sum(len(part.options) for part in self.presolved.components)
        for part in self.presolved.components:
            with self.control.part(done / whole, (done := done + len(part.options)) / whole):
                self.control.poll()
                orders = part.orders(self.orders)
                yield part.options, partial(_sampler, part.model, orders, n, self.control, self.memory, True)
