"""Counting the tilings of a statement."""

import math
import operator
from functools import partial

from fastpoly import _log
from fastpoly.cover.count.grace import GraceControl
from fastpoly.cover.count.planner import is_large, is_refuted
from fastpoly.cover.count.product import ComponentProduct, plan_product, product_of
from fastpoly.cover.model import Model, pack
from fastpoly.cover.presolve.components import Presolved, presolve
from fastpoly.cover.steps import run_through
from fastpoly.search import Job, ProductPlan, SearchControl
from fastpoly.tiling.classes import division, symmetry
from fastpoly.tiling.classes.division import Part
from fastpoly.tiling.classes.symmetry import Symmetry
from fastpoly.tiling.numbering import Numbering, Statement
from fastpoly.tiling.proofs import why_not

_CAGED = 0.5  # of the placements; see `_caged`
_QUOTIENT_COST = 0.01  # of the cost of a part, for progress reports


class Terms:
    """A count as a weighted sum of the counts of jobs, over a common divisor. It has none if a proof makes it 0."""

    def __init__(
        self, statement: Statement, up_to_symmetry: bool, control: SearchControl, cores: float
    ) -> None:
        self.plans: list[ProductPlan] = []
        self.costs: list[float] = []
        self._weights: list[int] = []
        self._divisor, self._control, self._cores = 1, control, cores
        self._grace = GraceControl(control)
        self._numbering = numbering = Numbering(statement, self._grace)
        if why_not(numbering, thorough=False) or _is_refuted(numbering):
            return
        # Only a piece that is used once divides the count here. The planner finds what else symmetry saves.
        wanted = up_to_symmetry or (1, 1) in numbering.bounds
        self._group = group = symmetry.symmetries(numbering, complete=up_to_symmetry) if wanted else []
        self._divisor = len(group) + 1 if up_to_symmetry else 1
        for part in division.divide(numbering, group):
            self._add(partial(self._plan_whole, part), part.copies, part.copies)
            # Burnside's lemma: the classes are the mean number of tilings that a symmetry keeps.
            for member, alike in (
                symmetry.conjugacy_classes(part.group, self._grace.poll) if up_to_symmetry else []
            ):
                self._add(partial(self._plan_kept, part, member), part.copies * alike, _QUOTIENT_COST)

    def total(self, counts: list[int]) -> int:
        total, remainder = divmod(sum(map(operator.mul, self._weights, counts)), self._divisor)
        assert not remainder, "the counts of a group's symmetries must add up to a multiple of its order"
        return total

    def _add(self, plan: ProductPlan, weight: int, cost: float) -> None:
        self.plans.append(plan)
        self._weights.append(weight)
        self.costs.append(cost)

    def _plan_whole(self, part: Part, method: str) -> Job | ComponentProduct | None:
        self._grace.renew()
        model, moves = part.model(self._numbering), [member.cells for member in self._group]
        if not method and (caged := _caged(self._numbering, model)):
            _log.debug("the pieces are caged, so the cells that may stay empty become secondary items")
            return product_of(caged, None, self._cores, self._control)
        return plan_product(model, self._numbering.scans(), self._cores, method, self._control, moves)

    def _plan_kept(self, part: Part, member: Symmetry, method: str) -> Job | ComponentProduct | None:
        self._grace.renew()
        model, order = division.quotient(self._numbering, part, member, self._control)
        orders = (lambda: [order]) if self._numbering.scans() else None
        return plan_product(model, orders, self._cores, method, self._control)


def _caged(numbering: Numbering, model: Model) -> Presolved | None:
    """The model with secondary items for the cells that may stay empty, if presolve then strikes most of it out.

    That is so for large pieces in a cage, as in a burr. A search should then branch on the pieces, and never on
    whether a cell is empty. The number of empty cells must follow from those of the pieces.
    """
    gap, counted, bounds = len(numbering.statement.kinds), numbering.counted, numbering.bounds
    if (
        numbering.statement.gaps
        or not numbering.scans()  # a rule may speak of the empty cells
        or gap not in counted
        or 12 * bounds[gap][0] < numbering.n_placements[gap]  # in a tight packing, it pays to branch on cells
        or any(low != high or (low and kind not in counted) for kind, (low, high) in enumerate(bounds))
        or sum(kind.size * low for kind, (low, _) in zip(numbering.kinds, bounds, strict=True))
        != numbering.area
        or sum(map(bool, numbering.n_placements)) != len(counted)
    ):
        return None
    lows, highs = (memoryview(data).cast("i").tolist() for data in model.data[:2])
    gap_item, pieces = numbering.area + counted.index(gap), []
    starts, items = (memoryview(data).cast("i") for data in model.data[2:4])
    for option in range(model.n_options):
        own = items[starts[option] : starts[option + 1]].tolist()
        if gap_item in own:
            lows[min(own)] = -1
        else:
            pieces.append(option)
    lows[gap_item] = highs[gap_item] = 0
    packing = Model(pack(lows), pack(highs), *model.data[2:]).select(pieces)
    presolved = run_through(presolve(packing), numbering.control)
    left = sum(len(part.options) for part in presolved.components) if presolved else math.inf
    return presolved if left < _CAGED * packing.n_options else None


def _is_refuted(numbering: Numbering) -> bool:
    """Only a large count that would be divided first needs the proof before its planner seeks it."""
    return (
        (1, 1) in numbering.bounds
        and is_large(numbering.model)
        and is_refuted(numbering.model, numbering.control)
    )
