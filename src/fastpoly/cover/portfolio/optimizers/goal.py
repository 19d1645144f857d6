"""What the subsolvers of one optimum work on together. They run on one thread."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.layered.reduced_costs import ReducedCosts
from fastpoly.cover.kernels.lp.relaxation import Relaxation
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.optimizers.incumbent import Incumbent
from fastpoly.cover.steps import Found, Steps

Probe: TypeAlias = Callable[[int, int], Steps[Found[Cover] | None]]
"""Given some memory and a cost, a search for a cover of just that cost. It returns None if it cannot tell."""


class Optimization:
    def __init__(
        self,
        incumbent: Incumbent,
        poll: Callable[[], None] = lambda: None,
        optimize: Callable[[Context], Steps[None]] | None = None,
        probe: Probe | None = None,
        is_regular: bool = False,
    ) -> None:
        self.incumbent, self.probe = incumbent, probe
        self.poll = poll  # for a long turn to call now and then
        self.optimize = (
            optimize  # the portfolio, for components; a component has none, and is not split again
        )
        self.is_regular = is_regular  # a board as its owner gave it, which is where scans do best
        self.scans: list[ReducedCosts] = []  # one order from both its ends, if the model can be scanned
        self.is_dp_stalled = False  # whether the latest bounded DP closed little of the gap
        self.tightened: Relaxation | None = None  # with cuts, once they have raised the bound

    @cached_property
    def relaxation(self) -> Relaxation:
        return Relaxation(self.incumbent.model, self.incumbent.scaled)

    @cached_property
    def typical_cost(self) -> int:
        """Of an option, to a kernel."""
        scaled = self.incumbent.scaled
        return sum(map(abs, scaled)) // max(sum(map(bool, scaled)), 1)

    @property
    def lp_discount(self) -> int:
        """Branching, diving and cuts get so many times fewer steps while the bounded DP does well."""
        return 1 if self.is_dp_stalled or not self.scans else 12 if self.is_regular else 3

    def copy_of(self, relaxation: Relaxation) -> Relaxation:
        return Relaxation(relaxation.model, self.incumbent.scaled, relaxation)
