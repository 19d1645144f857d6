"""The cheapest cover as a knapsack, for options of a few kinds: first how many of each, and then where.

A load says how many options of each kind a cover has. Those that fill the area are listed cheapest first, and
each is handed to the methods that find one cover or none. The cost of the load in hand is a floor.
"""

import heapq
from collections import Counter
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from fastpoly.cover.aliases import Cover
from fastpoly.cover.encoding import ONCE, make_model
from fastpoly.cover.model import Model, pack
from fastpoly.cover.portfolio import table
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.optimizers import tuning
from fastpoly.cover.portfolio.optimizers.incumbent import Incumbent
from fastpoly.cover.steps import Found, Steps

Load: TypeAlias = tuple[int, ...]


class Kind(NamedTuple):
    """What the options of a kind share. They differ only in their positions."""

    size: int
    value: int
    cost: int  # the value, as kernels see it
    counted: tuple[tuple[int, int], ...]  # the other items, each with its uses


class Row(NamedTuple):
    option: int | None  # None for one that leaves an optional position empty
    positions: list[int]


def loading(incumbent: Incumbent, order: bytes, memory: int) -> Steps[None]:
    items = memoryview(order).cast("i").tolist()
    kinds = (yield from _kinds(incumbent, items)) if len(items) <= tuning.LARGEST_KNAPSACK else None
    if kinds is None:
        return
    knapsack, packer = (
        _Knapsack(incumbent.model, list(kinds), len(items)),
        _Packer(list(kinds.values()), len(items)),
    )
    yield from knapsack.tabulate()
    while knapsack.waiting and len(knapsack.waiting) * tuning.LOAD_BYTES < memory:
        cost, load = knapsack.take()
        incumbent.raise_floor(cost, "the knapsack")
        yield tuning.PYTHON_STEPS * len(kinds)
        if load is not None and incumbent.may_cost(cost):
            found = yield from packer.pack(load, memory)
            if found is None:
                return
            incumbent.offer(found.solution, "a load")
    if not knapsack.waiting:
        incumbent.raise_floor(incumbent.limit + 1, "the knapsack")


def _kinds(incumbent: Incumbent, items: list[int]) -> Steps[dict[Kind, list[Row]] | None]:
    """None if there are too many."""
    model, position = incumbent.model, {item: index for index, item in enumerate(items)}
    kinds: dict[Kind, list[Row]] = {}
    for option in range(model.n_options):
        entries = model.entries(option)
        positions = [position[item] for item, _ in entries if item in position]
        counted = tuple(sorted((item, 1 + mark) for item, mark in entries if item not in position))
        kind = Kind(len(positions), incumbent.values[option], incumbent.scaled[option], counted)
        kinds.setdefault(kind, []).append(Row(option, positions))
        if len(kinds) > tuning.MOST_KINDS:
            return None
        yield tuning.PYTHON_STEPS * len(entries)
    low = memoryview(model.data[0]).cast("i")
    for index, item in enumerate(items):
        if low[item] <= 0:
            kinds.setdefault(Kind(1, 0, 0, ()), []).append(Row(None, [index]))
    return kinds


class _Knapsack:
    """Lists the loads, by extending the unfinished one that can still come cheapest."""

    def __init__(self, model: Model, kinds: list[Kind], area: int) -> None:
        self._kinds, self._area = kinds, area
        self._low, self._high = (memoryview(data).cast("i") for data in model.data[:2])
        self._least: list[
            dict[int, int]
        ] = []  # by kind, then area: the least cost of filling it with those from there on
        self.waiting: list[
            tuple[int, int, Load, int]
        ] = []  # the least cost, kinds to go, the load so far, the area left

    def tabulate(self) -> Steps[None]:
        self._least = [{0: 0}]
        for kind in reversed(self._kinds):
            table: dict[int, int] = {}
            for area, cost in self._least[0].items():
                for number in (numbers := self._numbers(kind, self._area - area)):
                    total = cost + number * kind.cost
                    table[area + number * kind.size] = min(table.get(area + number * kind.size, total), total)
                yield tuning.PYTHON_STEPS * len(numbers)
            self._least.insert(0, table)
        if self._area in self._least[0]:
            self.waiting = [(self._least[0][self._area], len(self._kinds), (), self._area)]

    def take(self) -> tuple[int, Load | None]:
        """The least that a load still to come can cost; and the load, if it is whole and within every bound."""
        least, to_go, load, area = heapq.heappop(self.waiting)
        if not to_go:
            return least, load if self._is_within_bounds(load) else None
        kind, here, after = self._kinds[-to_go], self._least[len(load)], self._least[len(load) + 1]
        for number in self._numbers(kind, area):
            if (left := area - number * kind.size) in after:
                cost = least - here[area] + number * kind.cost + after[left]
                heapq.heappush(self.waiting, (cost, to_go - 1, (*load, number), left))
        return least, None

    def _numbers(self, kind: Kind, area: int) -> range:
        """How many of a kind there can be, by the area and by the bounds of its items."""
        most = min([area // kind.size, *(self._high[item] // uses for item, uses in kind.counted)])
        return range(self._fewest[kind], most + 1)

    @cached_property
    def _fewest(self) -> dict[Kind, int]:
        owners = Counter(item for kind in self._kinds for item, _ in kind.counted)
        return {
            kind: max([0, *(-(-self._low[item] // uses) for item, uses in kind.counted if owners[item] == 1)])
            for kind in self._kinds
        }

    def _is_within_bounds(self, load: Load) -> bool:
        used: Counter[int] = Counter()
        for kind, number in zip(self._kinds, load, strict=True):
            used.update({item: number * uses for item, uses in kind.counted})
        return all(self._low[item] <= number <= self._high[item] for item, number in used.items())


class _Packer:
    """The model whose items are the positions, in order, and then the kinds."""

    def __init__(self, kinds: list[list[Row]], area: int) -> None:
        self._area, self._rows = area, [(number, row) for number, rows in enumerate(kinds) for row in rows]
        self._start = pack(accumulate((len(row.positions) + 1 for _, row in self._rows), initial=0))
        self._items = pack(item for number, row in self._rows for item in (*row.positions, area + number))

    def pack(self, load: Load, memory: int) -> Steps[Found[Cover] | None]:
        kept = [index for index, (number, _) in enumerate(self._rows) if load[number]]
        bounds = [ONCE] * self._area + [(number, number) for number in load]
        model = make_model(bounds, self._start, self._items).select(kept)
        yield len(self._items)
        context = Context(model, lambda: [pack(range(self._area))], memory=3 * memory)
        found = yield from table.find(context)
        if found is None or found.solution is None:
            return found
        options = (self._rows[kept[index]][1].option for index in found.solution)
        return Found(tuple(sorted(option for option in options if option is not None)))
