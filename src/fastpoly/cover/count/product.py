"""A count as the product of its components' counts, which the driver takes one after another.

The method's name holds all that is left: the product so far, and the model of each component that is still to
count. So a checkpoint does not rest on what presolve finds.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from fastpoly.cover.aliases import Orders
from fastpoly.cover.count.jobs import Settled, order_of, text_of
from fastpoly.cover.count.planner import plan_count
from fastpoly.cover.count.strategy import plan_presolved
from fastpoly.cover.model import Model
from fastpoly.cover.presolve.components import Presolved
from fastpoly.search import Job, SearchControl

_SAVED_ORDERS = 3
_BATCH_SECONDS = 0.05  # for which short factors are multiplied in without the driver


def plan_product(
    model: Model,
    orders: Orders,
    cores: float,
    method: str,
    control: SearchControl,
    moves: Sequence[Sequence[int]] = (),
) -> Job | ComponentProduct | None:
    """A `search.ProductPlan`, given all but `method`."""
    if method.startswith("product-1 "):
        with suppress(ValueError, OverflowError):
            multiplier, inner, *texts = method.removeprefix("product-1 ").split(" | ")
            factors = tuple(map(_Factor.parse, texts))
            job = _resume(factors[-1].model, inner) if inner and factors else None
            if job or not inner:
                return ComponentProduct(int(multiplier, 16), factors, job, cores, control)
        return None
    if method:
        return _resume(model, method)
    plan = plan_presolved(model, orders, control, cores, moves)
    return product_of(plan, orders, cores, control) if isinstance(plan, Presolved) else plan


def product_of(
    presolved: Presolved, orders: Orders, cores: float, control: SearchControl
) -> ComponentProduct:
    return ComponentProduct(1, _factors(presolved, orders), None, cores, control)


def _resume(model: Model, method: str) -> Job | None:
    if not method.startswith(("buckets-1 ", "components-1")):
        return plan_count(model, method=method)
    from fastpoly.cover.count.trees import resume_tree

    return resume_tree(model, method)


def _factors(presolved: Presolved, orders: Orders) -> tuple[_Factor, ...]:
    return tuple(_Factor(part.model, part.orders(orders)) for part in reversed(presolved.components))


class _Factor:
    def __init__(self, model: Model, orders: Orders) -> None:
        self.model, self.orders = model, orders

    @cached_property
    def text(self) -> str:
        orders = islice(self.orders(), _SAVED_ORDERS) if self.orders else ()
        return ",".join(map(text_of, [*self.model.data, *orders]))

    @classmethod
    def parse(cls, text: str) -> _Factor:
        low, high, start, item, mark, *orders = map(order_of, text.split(","))
        lows, highs, starts, marks = (memoryview(data).cast("i") for data in (low, high, start, mark))
        if (
            starts[:1].tolist() != [0]
            or any(before >= after for before, after in pairwise(starts))
            or min(lows, default=0) < -1
            or min([0, *highs, *marks]) < 0
        ):
            raise ValueError("a component is no model")
        model = Model(low, high, start, item, mark)
        if model.repeated_item() or model.idle_options():
            raise ValueError("a component is no model")
        return cls(model, (lambda: orders) if orders else None)


class ComponentProduct(NamedTuple):
    """A `search.Product`."""

    multiplier: int
    factors: tuple[_Factor, ...]
    """The smallest last, since that is counted first."""
    job: Job | None
    """The last factor's, once it is planned."""
    cores: float
    control: SearchControl

    @property
    def method(self) -> str:
        inner = "" if self.job is None or isinstance(self.job, Settled) else self.job.method
        return " | ".join(
            [f"product-1 {self.multiplier:x}", inner, *(factor.text for factor in self.factors)]
        )

    def digest(self) -> bytes:
        return self.job.digest() if self.job else b""

    @property
    def share(self) -> float:
        sizes = [factor.model.n_options**2 for factor in self.factors]
        return sizes[-1] / sum(sizes) if sizes else 1

    def planned(self) -> tuple[ComponentProduct, Job]:
        multiplier, factors, job = self.multiplier, list(self.factors), self.job
        due = self.control.elapsed() + _BATCH_SECONDS
        while job is None and factors:
            factor = factors[-1]
            plan = plan_presolved(factor.model, factor.orders, self.control, self.cores, is_component=True)
            if isinstance(plan, Presolved):
                factors[-1:] = _factors(plan, factor.orders)
            elif isinstance(plan, Settled) and plan.total and self.control.elapsed() < due:
                multiplier *= plan.total
                factors.pop()
            else:
                job = plan
        job = job or Settled(1)
        return self._replace(multiplier=multiplier, factors=tuple(factors), job=job), job

    def after(self, count: int) -> ComponentProduct | int:
        if count == 0 or len(self.factors) <= 1:
            return self.multiplier * count
        return self._replace(multiplier=self.multiplier * count, factors=self.factors[:-1], job=None)
