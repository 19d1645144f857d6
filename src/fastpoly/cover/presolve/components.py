"""Presolve and split: a model as its forced options and its independent components, with the way back.

The solutions of the model match the choices of one solution for each component one to one, so this is sound for
every verb.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fastpoly.cover.aliases import Cover, Orders
from fastpoly.cover.model import Model
from fastpoly.cover.presolve.reductions import Presolver, order_within
from fastpoly.cover.steps import Steps, to_the_end

_RATE = 2.5  # what one step of the kernel is worth
_STEPS_PER_ENTRY = 40  # the most that it gets
_WORTHWHILE = 7 / 8  # of the options; where more are left in one piece, renumbering them gains too little


class Component(NamedTuple):
    model: Model
    options: Sequence[int]
    """The number that each has in the whole model, ascending."""
    items: Sequence[int]
    """Likewise. An item whose bounds every solution meets may be in several components, or in none."""

    def orders(self, orders: Orders) -> Orders:
        """The whole model's ways to scan, for this component."""
        return orders and (lambda: (order_within(order, self.items) for order in orders()))


class Presolved(NamedTuple):
    whole: Model
    forced: Sequence[int]
    """Options that every solution holds."""
    components: list[Component]
    """The smallest first."""

    @property
    def is_worthwhile(self) -> bool:
        """Whether it is much easier to search than the whole."""
        parts = self.components
        return len(parts) != 1 or parts[0].model.n_options < _WORTHWHILE * self.whole.n_options

    def postsolve(self, covers: Iterable[Cover]) -> Cover:
        """The solution of the whole, from one of each component."""
        options = list(self.forced)
        for component, cover in zip(self.components, covers, strict=True):
            options += map(component.options.__getitem__, cover)
        return tuple(sorted(options))

    def project(self, cover: Cover) -> list[Cover]:
        """The inverse of `postsolve`."""
        chosen = set(cover)
        return [
            tuple([own for own, option in enumerate(component.options) if option in chosen])
            for component in self.components
        ]


def reduce(model: Model, blocking: bool = True) -> Steps[Presolver]:
    """Propagate the bounds, and with `blocking` also strike out the options that block an item."""
    presolver = Presolver(model, blocking)
    yield from to_the_end(presolver, _RATE, _STEPS_PER_ENTRY * model.n_entries)
    return presolver


def presolve(model: Model, blocking: bool = True) -> Steps[Presolved | None]:
    """None if it shows that there is no solution. A model that it cannot improve is its own only component."""
    presolver = yield from reduce(model, blocking)
    parts = presolver.split()
    if presolver.starved >= 0:
        return None
    yield 3 * model.n_entries
    if parts is None:
        return Presolved(model, (), [Component(model, range(model.n_options), range(model.n_items))])
    components = sorted(map(Component._make, parts), key=lambda component: len(component.options))
    return Presolved(model, presolver.forced(), components)
