"""What the methods of the portfolio are given: a model, with what its owner and earlier stages know of it."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:  # an easy problem loads none of these
    from fastpoly.cover.aliases import Cover, Orders
    from fastpoly.cover.kernels.connectivity import Region
    from fastpoly.cover.model import Model
    from fastpoly.cover.portfolio.scheduler import Subsolver
    from fastpoly.cover.presolve.components import Component
    from fastpoly.cover.presolve.proofs import Weighing
    from fastpoly.cover.steps import Found, Steps
    from fastpoly.search import Plan


class Context(NamedTuple):
    """What is given as a function is worked out only if the search proves long enough to need it."""

    model: Model
    orders: Orders = None
    seed: int | None = None
    points: Callable[[], Sequence[Sequence[int]]] | None = None
    """The coordinates of the model's first items, which are cells."""
    own_methods: Callable[[Context], Iterable[Subsolver[Cover]]] | None = None
    """Starts the rows that the owner adds to the table, for finding a solution."""
    plans: Callable[[], Sequence[Plan]] | None = None
    """Counts that are all 0 just if there is no solution, and are quicker than the model's own."""
    selections: Callable[[], Iterable[Sequence[int] | None]] | None = None
    """Sets of options (None for all), of which one holds a solution if there is any."""
    images: Callable[[Cover], Iterable[Cover]] | None = None
    """Further solutions that symmetry makes of one."""
    regions: tuple[Region, ...] = ()
    """That must be connected in a solution. The model alone is then a relaxation, which is all that FIND solves."""
    memory: int = 1 << 30
    """The bytes that the methods may keep states in, together."""
    is_lean: bool = False
    """For a small subproblem: only the methods that are cheap to begin, and most often win there."""

    # Set on the way through the portfolio.
    goal: Any = None
    """What the methods of a role other than FIND work on together; see goals.py."""
    is_nested: bool = False
    """Whether a method has set this problem for itself."""
    find: Callable[[Context, float], Steps[Found[Cover] | None]] | None = None
    """The portfolio for one solution, for a method that sets a subproblem."""
    weighing: Weighing | None = None
    weights: Sequence[float] = ()
    """By item, from the first rounds of `weighing`: the higher, the harder it is to cover."""
    fallback: Cover | None = None
    """A solution that varies too little with the seed, but will do if no other comes."""

    @property
    def has_short_options(self) -> bool:
        """As in a Latin square or a sudoku: too short to place many different pieces, and seldom sharing two items."""
        return self.model.n_entries <= 4 * self.model.n_options

    def accepts(self, cover: Cover) -> bool:
        """Whether a solution of the model keeps the regions connected."""
        return all(region.is_connected(cover) for region in self.regions)

    def stream(self) -> int:
        """The seed of a kernel, to which 0 means no randomness."""
        from random import Random

        return 0 if self.seed is None else Random(self.seed).getrandbits(64) | 1

    def subproblem(self, other: Context, most: float = math.inf) -> Steps[Found[Cover] | None]:
        assert self.find, "the table gives each context its portfolio"
        return self.find(other, most)

    def of_component(self, component: Component) -> Context:
        """What still holds for a part of the model."""
        points, items = self.points, component.items
        if component.model is self.model:
            return self

        @cache
        def own_points() -> list[Sequence[int]]:
            cells = points() if points else ()
            return list(map(cells.__getitem__, items[: bisect_left(items, len(cells))]))

        return self._replace(
            model=component.model,
            orders=component.orders(self.orders),
            points=points and own_points,
            own_methods=None,
            plans=None,
            selections=None,
            images=None,
            fallback=None,
            weighing=None,
            weights=(),
        )
