"""How the search for the cheapest cover stands: the best so far, and a floor under every other."""

import math
from collections.abc import Callable

from fastpoly import _log
from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.lp.relaxation import cost_limit
from fastpoly.cover.model import Model
from fastpoly.cover.portfolio.optimizers import tuning
from fastpoly.search import SearchControl


class Incumbent:
    """A cover's cost is `offset` plus `grain` times its value, and a value is a sum of `values`.

    Kernels work with `scaled`: the values times a power of two, rounded down if they are too large to be exact.
    So what is a floor for a kernel is always a true one.
    """

    def __init__(
        self,
        model: Model,
        costs: list[int],
        control: SearchControl,
        report: Callable[[int | None, int], None],
    ) -> None:
        self.model, self._control, self._report = model, control, report
        self._offset, self._grain, self.values = _coarsest(model, costs, control)
        bits = max(map(abs, self.values), default=0).bit_length()
        wanted = max(tuning.COST_BITS - bits, tuning.LEAST_FRACTION_BITS)
        self._shift = min(wanted, cost_limit(model).bit_length() - 2 - bits)
        self.scaled = [_shifted(value, self._shift) for value in self.values]
        self.best: Cover | None = None
        self._value = sum(value for value in self.values if value > 0) + 1
        self._floor = sum(value for value in self.values if value < 0)
        self._first_gap = 0

    @property
    def cost(self) -> int:
        return self._offset + self._grain * self._value

    @property
    def bound(self) -> int:
        return self._offset + self._grain * self._floor

    @property
    def is_proved(self) -> bool:
        return self._floor == self._value

    @property
    def gap(self) -> int:
        """The values, from the floor up, that a better cover may have."""
        return self._value - self._floor

    @property
    def limit(self) -> int:
        """The most that a better cover can cost to a kernel."""
        return _shifted(self._value - 1, self._shift)

    def may_cost(self, cost: int) -> bool:
        """Whether a better cover can cost a kernel this much."""
        return (self._shift < 0 or self._floor << self._shift <= cost) and cost <= self.limit

    def offer(self, cover: Cover | None, method: str) -> None:
        if cover is not None and (value := sum(map(self.values.__getitem__, cover))) < self._value:
            self.best, self._value = cover, value
            self._first_gap = self._first_gap or value - self._floor
            self._announce(method)

    def raise_floor(self, floor: int, method: str) -> None:
        """A kernel has shown that no cover within the limit costs it less than `floor`."""
        if (value := min(-_shifted(-floor, -self._shift), self._value)) > self._floor:
            self._floor = value
            self._announce(method)

    def rule_out_bound(self, method: str) -> None:
        """No cover costs just `bound`."""
        self._floor += 1
        self._announce(method)

    def _announce(self, method: str) -> None:
        cost = None if self.best is None else self.cost
        _log.debug("%s: the best cost is %s, and none is below %s", method, cost, self.bound)
        self._report(cost, self.bound)
        if not self.is_proved:
            self._control.check(1 - self.gap / self._first_gap if self._first_gap else 0)


def _shifted(number: int, bits: int) -> int:
    return number << bits if bits >= 0 else number >> -bits


def _coarsest(model: Model, costs: list[int], control: SearchControl) -> tuple[int, int, list[int]]:
    """An offset, a grain and values. The coarser the grain, the further a floor can be rounded up.

    Where an item that is used just once has an option to itself, that option's cost can be paid in advance
    and taken off the item's options. Then "fewest gaps" has the grain of a piece's area, as "most pieces" has.
    """
    low, high, start, item = (memoryview(data).cast("i") for data in model.data[:4])
    advances = {}
    for option, cost in enumerate(costs):
        if (
            cost
            and start[option + 1] - start[option] == 1
            and low[only := item[start[option]]] == high[only] == 1
        ):
            advances[only] = cost
    offset, grain = 0, math.gcd(*costs)
    if advances:
        rest, common = [], 0
        for option, cost in enumerate(costs):
            control.poll()
            rest.append(cost - sum(advances.get(i, 0) * (1 + mark) for i, mark in model.entries(option)))
            if 0 < (common := math.gcd(common, rest[-1])) <= grain:
                break
        else:
            offset, grain, costs = sum(advances.values()), common, rest
    return offset, grain or 1, [cost // (grain or 1) for cost in costs]
