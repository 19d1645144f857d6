"""The cheapest cover so far, and a lower bound on every other."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.lp.grain import coarsest
from fastpoly.cover.kernels.lp.relaxation import cost_limit
from fastpoly.cover.model import Model

_COST_BITS = 30  # small costs are scaled up to about this size, so that duals can be fine fractions of them
_LEAST_FRACTION_BITS = 16  # and larger ones by at least this, if they then fit


class Incumbent:
    """A cover's cost is an offset plus a grain times its value, and a value is a sum of `values`.

    Kernels work with `scaled`: the values times a power of two, rounded down if they are too large to be exact.
    So what is a lower bound for a kernel is always a true one. `report` is told which method has made a change.
    """

    def __init__(self, model: Model, costs: list[int], report: Callable[[str], None]) -> None:
        self.model, self._report = model, report
        self._offset, self._grain, self.values = coarsest(model, costs)
        bits = max(map(abs, self.values), default=0).bit_length()
        wanted = max(_COST_BITS - bits, _LEAST_FRACTION_BITS)
        self._shift = min(wanted, cost_limit(model).bit_length() - 2 - bits)
        self._best: Cover | Callable[[], Cover] | None = None
        total, size = sum(self.values), sum(map(abs, self.values))
        self._value, self._least = (total + size) // 2 + 1, (total - size) // 2

    @cached_property
    def scaled(self) -> list[int]:
        shift = self._shift
        return [value << shift if shift >= 0 else value >> -shift for value in self.values]

    @property
    def best(self) -> Cover | None:
        return self._best() if callable(self._best) else self._best

    @property
    def cost(self) -> int:
        return self._offset + self._grain * self._value

    @property
    def bound(self) -> int:
        return self._offset + self._grain * self._least

    @property
    def is_proved(self) -> bool:
        return self._least == self._value

    @property
    def gap(self) -> int:
        """The values, from the lower bound up, that a better cover may have."""
        return self._value - self._least

    @property
    def limit(self) -> int:
        """The most that a better cover can cost to a kernel."""
        return _shifted(self._value - 1, self._shift)

    @property
    def least_limit(self) -> int:
        """The most that a cover which meets the lower bound can cost to a kernel."""
        return _shifted(self._least, self._shift)

    def may_cost(self, cost: int) -> bool:
        """Whether a better cover can cost a kernel this much."""
        return (self._shift < 0 or self.least_limit <= cost) and cost <= self.limit

    def offer(self, cover: Cover | None, method: str) -> None:
        if cover is not None:
            self.offer_value(sum(map(self.values.__getitem__, cover)), cover, method)

    def recombine(self, cover: Cover | None, method: str) -> None:
        """Partition crossover (Whitley): of each connected part in which this cover differs, take the cheaper side."""
        if cover is None or (best := self.best) is None:
            self.offer(cover, method)
            return
        start, items = (memoryview(data).cast("i") for data in self.model.data[2:4])
        own, holders = set(best), defaultdict[int, list[int]](list)
        differing = own.symmetric_difference(cover)
        for option in differing:
            for item in items[start[option] : start[option + 1]]:
                holders[item].append(option)
        while differing:
            part = [differing.pop()]
            for option in part:
                for item in items[start[option] : start[option + 1]]:
                    part += (found := differing.intersection(holders.pop(item, ())))
                    differing -= found
            if sum(-self.values[option] if option in own else self.values[option] for option in part) < 0:
                own.symmetric_difference_update(part)
        self.offer(tuple(sorted(own)), method)

    def offer_value(self, value: int, cover: Cover | Callable[[], Cover], method: str) -> None:
        """A function is called only when the cover is wanted."""
        if value < self._value:
            self._best, self._value = cover, value
            self._report(method)

    def raise_bound(self, cost: int, method: str) -> None:
        """A kernel has shown that no cover within the limit costs it less than this."""
        self.rule_out_below(-_shifted(-cost, -self._shift), method)

    def rule_out_below(self, value: int, method: str) -> None:
        if min(value, self._value) > self._least:
            self._least = min(value, self._value)
            self._report(method)

    def rule_out_bound(self, method: str) -> None:
        """No cover costs just `bound`."""
        self.rule_out_below(self._least + 1, method)


def _shifted(number: int, bits: int) -> int:
    return number << bits if bits >= 0 else number >> -bits
