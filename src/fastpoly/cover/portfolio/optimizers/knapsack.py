"""The cheapest cover as a knapsack, for options of a few types: first how many of each, and then where.

This is a logic-based Benders decomposition. A selection says how many options of each type a cover has. Those that
fill the area are listed cheapest first, by A*, and each is handed to the portfolio that finds one cover or none. The
cost of the selection in hand is a lower bound.
"""

import heapq
from collections import Counter
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from fastpoly.cover.aliases import Cover
from fastpoly.cover.encoding import ONCE, make_model
from fastpoly.cover.model import Model, pack
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.optimizers.branching import counted_items
from fastpoly.cover.portfolio.optimizers.incumbent import Incumbent
from fastpoly.cover.steps import Found, Steps

_MOST_POSITIONS, _MOST_TYPES = 1024, 64  # beyond which no selections are listed
_SELECTION_BYTES = 640  # what an unfinished one takes, at most
_PYTHON_STEPS = 60  # what one pass of a loop in Python is worth

_Selection: TypeAlias = tuple[int, ...]


class _OptionType(NamedTuple):
    """What the options of a type share. They differ only in their positions."""

    size: int
    value: int
    cost: int  # the value, as kernels see it
    counted: tuple[tuple[int, int], ...]  # the other items, each with its uses


class _Placing(NamedTuple):
    option: int | None  # None for one that leaves an optional position empty
    positions: list[int]


def share(context: Context) -> float:
    return 1 if counted_items(context) else 1 / 16


def by_knapsack(context: Context) -> Steps[None]:
    incumbent: Incumbent = context.goal.incumbent
    items, memory = memoryview(context.goal.scans[0].stations.order).cast("i").tolist(), context.memory // 16
    types = (yield from _types(incumbent, items)) if len(items) <= _MOST_POSITIONS else None
    if types is None:
        return
    knapsack, packer = (
        _Knapsack(incumbent.model, list(types), len(items)),
        _Packer(list(types.values()), len(items)),
    )
    yield from knapsack.tabulate()
    while knapsack.waiting and len(knapsack.waiting) * _SELECTION_BYTES < memory:
        cost, selection = knapsack.take()
        incumbent.raise_bound(cost, "the knapsack")
        yield _PYTHON_STEPS * len(types)
        if selection is not None and incumbent.may_cost(cost):
            found = yield from packer.pack(selection, context)
            if found is None:
                return
            incumbent.offer(found.solution, "the knapsack")
    if not knapsack.waiting:
        incumbent.raise_bound(incumbent.limit + 1, "the knapsack")


def _types(incumbent: Incumbent, items: list[int]) -> Steps[dict[_OptionType, list[_Placing]] | None]:
    """None if there are too many."""
    model, position = incumbent.model, {item: index for index, item in enumerate(items)}
    types: dict[_OptionType, list[_Placing]] = {}
    for option in range(model.n_options):
        entries = model.entries(option)
        positions = [position[item] for item, _ in entries if item in position]
        counted = tuple(sorted((item, 1 + mark) for item, mark in entries if item not in position))
        type_ = _OptionType(len(positions), incumbent.values[option], incumbent.scaled[option], counted)
        types.setdefault(type_, []).append(_Placing(option, positions))
        if len(types) > _MOST_TYPES:
            return None
        yield _PYTHON_STEPS * len(entries)
    low = memoryview(model.data[0]).cast("i")
    for index, item in enumerate(items):
        if low[item] <= 0:
            types.setdefault(_OptionType(1, 0, 0, ()), []).append(_Placing(None, [index]))
    return types


class _Knapsack:
    """Lists the selections, by extending the unfinished one that can still come cheapest."""

    def __init__(self, model: Model, types: list[_OptionType], area: int) -> None:
        self._types, self._area = types, area
        self._low, self._high = (memoryview(data).cast("i") for data in model.data[:2])
        # By type, then area: the least cost of filling it with those from there on.
        self._least: list[dict[int, int]] = []
        # The least cost, the types to go, the selection so far and the area left.
        self.waiting: list[tuple[int, int, _Selection, int]] = []

    def tabulate(self) -> Steps[None]:
        self._least = [{0: 0}]
        for type_ in reversed(self._types):
            table: dict[int, int] = {}
            for area, cost in self._least[0].items():
                for number in (numbers := self._numbers(type_, self._area - area)):
                    total = cost + number * type_.cost
                    table[area + number * type_.size] = min(
                        table.get(area + number * type_.size, total), total
                    )
                yield _PYTHON_STEPS * len(numbers)
            self._least.insert(0, table)
        if self._area in self._least[0]:
            self.waiting = [(self._least[0][self._area], len(self._types), (), self._area)]

    def take(self) -> tuple[int, _Selection | None]:
        """The least that a selection still to come can cost; and that one, if it is whole and within its bounds."""
        least, to_go, selection, area = heapq.heappop(self.waiting)
        if not to_go:
            return least, selection if self._is_within_bounds(selection) else None
        type_, here, after = self._types[-to_go], self._least[len(selection)], self._least[len(selection) + 1]
        for number in self._numbers(type_, area):
            if (left := area - number * type_.size) in after:
                cost = least - here[area] + number * type_.cost + after[left]
                heapq.heappush(self.waiting, (cost, to_go - 1, (*selection, number), left))
        return least, None

    def _numbers(self, type_: _OptionType, area: int) -> range:
        """How many of a type there can be, by the area and by the bounds of its items."""
        most = min([area // type_.size, *(self._high[item] // uses for item, uses in type_.counted)])
        return range(self._fewest[type_], most + 1)

    @cached_property
    def _fewest(self) -> dict[_OptionType, int]:
        owners = Counter(item for type_ in self._types for item, _ in type_.counted)
        return {
            type_: max(
                [0, *(-(-self._low[item] // uses) for item, uses in type_.counted if owners[item] == 1)]
            )
            for type_ in self._types
        }

    def _is_within_bounds(self, selection: _Selection) -> bool:
        used: Counter[int] = Counter()
        for type_, number in zip(self._types, selection, strict=True):
            used.update({item: number * uses for item, uses in type_.counted})
        return all(self._low[item] <= number <= self._high[item] for item, number in used.items())


class _Packer:
    """The model whose items are the positions, in order, and then the types."""

    def __init__(self, types: list[list[_Placing]], area: int) -> None:
        self._area, self._placings = (
            area,
            [(number, placing) for number, placings in enumerate(types) for placing in placings],
        )
        self._start = pack(
            accumulate((len(placing.positions) + 1 for _, placing in self._placings), initial=0)
        )
        self._items = pack(
            item for number, placing in self._placings for item in (*placing.positions, area + number)
        )

    def pack(self, selection: _Selection, context: Context) -> Steps[Found[Cover] | None]:
        kept = [index for index, (number, _) in enumerate(self._placings) if selection[number]]
        bounds = [ONCE] * self._area + [(number, number) for number in selection]
        model = make_model(bounds, self._start, self._items).select(kept)
        yield len(self._items)
        orders = [pack(range(self._area))].__iter__
        found = yield from context.subproblem(Context(model, orders, memory=context.memory // 16 * 3))
        if found is None or found.solution is None:
            return found
        options = (self._placings[kept[index]][1].option for index in found.solution)
        return Found(tuple(sorted(option for option in options if option is not None)))
