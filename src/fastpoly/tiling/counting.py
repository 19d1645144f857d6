"""Counting the tilings of a statement."""

import operator
from functools import partial

from fastpoly.cover.count.grace import GraceControl
from fastpoly.cover.count.planner import is_large, is_refuted, plan_count
from fastpoly.search import Job, Plan, SearchControl
from fastpoly.tiling import division, symmetry
from fastpoly.tiling.division import Part
from fastpoly.tiling.numbering import Numbering, Statement
from fastpoly.tiling.proofs import why_not
from fastpoly.tiling.symmetry import Symmetry

_QUOTIENT_COST = 0.01  # of the cost of a part, for progress reports


class Terms:
    """A count as a weighted sum of the counts of jobs, over a common divisor. It has none if a proof makes it 0."""

    def __init__(
        self, statement: Statement, up_to_symmetry: bool, control: SearchControl, cores: float
    ) -> None:
        self.plans: list[Plan] = []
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

    def _add(self, plan: Plan, weight: int, cost: float) -> None:
        self.plans.append(plan)
        self._weights.append(weight)
        self.costs.append(cost)

    def _plan_whole(self, part: Part, method: str) -> Job | None:
        self._grace.renew()
        model, moves = part.model(self._numbering), [member.cells for member in self._group]
        return plan_count(model, self._numbering.orders(), self._cores, method, self._control, moves)

    def _plan_kept(self, part: Part, member: Symmetry, method: str) -> Job | None:
        self._grace.renew()
        model, order = division.quotient(self._numbering, part, member, self._control)
        return plan_count(model, [order], self._cores, method, self._control)


def _is_refuted(numbering: Numbering) -> bool:
    """Only a large count that would be divided first needs the proof before its planner seeks it."""
    return (
        (1, 1) in numbering.bounds
        and is_large(numbering.model)
        and is_refuted(numbering.model, numbering.control)
    )
