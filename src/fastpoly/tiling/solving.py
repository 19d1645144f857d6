"""Counting and listing the tilings of a Spec."""

import operator
from collections.abc import Iterator, Sequence
from functools import partial

from fastpoly._core.model import Model
from fastpoly.cover.listing import list_covers
from fastpoly.cover.planning import plan_count
from fastpoly.search import Job, Plan, Watch
from fastpoly.shapes.forms import Cell
from fastpoly.tiling import symmetry
from fastpoly.tiling.proofs import why_not
from fastpoly.tiling.setting import Setting, Spec
from fastpoly.tiling.solution import Placement, Solution
from fastpoly.tiling.symmetry import Part, Symmetry

_QUOTIENT_COST = 0.01  # of the cost of a part, for progress reports


class Terms:
    """A count as a weighted sum of the counts of jobs, over a common divisor."""

    def __init__(self, spec: Spec, up_to_symmetry: bool, watch: Watch, cores: float) -> None:
        self.plans: list[Plan] = []
        self.costs: list[float] = []
        self._weights: list[int] = []
        self._divisor, self._watch, self._cores = 1, watch, cores
        self._setting = setting = Setting(spec)
        if why_not(setting, thorough=False):
            return
        # Only a piece that is used once lets a raw count gain from symmetry.
        group = symmetry.symmetries(setting) if up_to_symmetry or (1, 1) in setting.bounds else []
        self._divisor = len(group) + 1 if up_to_symmetry else 1
        for part in symmetry.divide(setting, group):
            self._add(partial(self._plan_whole, part), part.copies, part.copies)
            # Burnside's lemma: the classes are the mean number of tilings that a symmetry keeps.
            for member, alike in symmetry.conjugacy_classes(part.group) if up_to_symmetry else []:
                self._add(partial(self._plan_kept, part, member), part.copies * alike, _QUOTIENT_COST)

    def total(self, counts: list[int]) -> int:
        total, remainder = divmod(sum(map(operator.mul, self._weights, counts)), self._divisor)
        assert not remainder, "the counts of a group's symmetries must add up to a multiple of its order"
        return total

    def _add(self, plan: Plan, weight: int, cost: float) -> None:
        self.plans.append(plan)
        self._weights.append(weight)
        self.costs.append(cost)

    def _plan_whole(self, part: Part, method: str) -> Job | None:
        return plan_count(_model(self._setting, part), self._setting.orders(), self._cores, method)

    def _plan_kept(self, part: Part, member: Symmetry, method: str) -> Job | None:
        model, order = symmetry.quotient(self._setting, part, member, self._watch)
        return plan_count(model, [order], self._cores, method)


def list_tilings(spec: Spec, up_to_symmetry: bool, watch: Watch) -> Iterator[Solution]:
    setting = Setting(spec)
    if why_not(setting, thorough=False):
        return
    parts = symmetry.divide(setting, symmetry.symmetries(setting) if up_to_symmetry else [])
    decoder = _Decoder(setting)
    for done, part in enumerate(parts):
        with watch.part(done / len(parts), (done + 1) / len(parts)):
            for cover in list_covers(_model(setting, part), watch, setting.orders()):
                options = cover if part.options is None else [part.options[option] for option in cover]
                if symmetry.is_first_of_class(setting, options, part.group):
                    yield decoder.solution(options)


def is_tileable(spec: Spec, watch: Watch) -> bool:
    setting = Setting(spec)
    if why_not(setting, thorough=False):
        return False
    return next(list_covers(setting.model, watch, setting.orders()), None) is not None


class _Decoder(dict[int, "tuple[Cell, Placement] | None"]):
    """The placement of each option that has been met, with its first cell; None for an empty cell."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._placed = [(min(placement.cells), placement) for placement in setting.spec.placed]

    def __missing__(self, option: int) -> tuple[Cell, Placement] | None:
        placement = self._setting.placement(option)
        entry = self[option] = (min(placement.cells), placement) if placement else None
        return entry

    def solution(self, options: Sequence[int]) -> Solution:
        entries = sorted([*self._placed, *filter(None, map(self.__getitem__, options))])
        return Solution(self._setting.spec.board, [placement for _, placement in entries])


def _model(setting: Setting, part: Part) -> Model:
    return setting.model if part.options is None else setting.model.select(part.options)
