"""Proofs for a tiling with rules, and its counts and optima where the model does not state every rule."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from fastpoly.cover.aliases import Cover
from fastpoly.cover.count.listed import ListedJob, Test
from fastpoly.cover.kernels.backtrack.walks import general_engine
from fastpoly.cover.kernels.cdcl import CoverLearner
from fastpoly.cover.optimum import Optimum
from fastpoly.cover.presolve.components import reduce
from fastpoly.cover.steps import Steps, run_through
from fastpoly.errors import InputError, LimitError, SearchTimeout
from fastpoly.search import Job, Plan, SearchControl
from fastpoly.tiling import storing
from fastpoly.tiling.classes import division, symmetry
from fastpoly.tiling.conditions import check_rules, legal_placements, with_rules
from fastpoly.tiling.decoding import Decoder
from fastpoly.tiling.listing import list_tilings
from fastpoly.tiling.numbering import Numbering
from fastpoly.tiling.proofs import why_not
from fastpoly.tiling.rules.total import cost_limit
from fastpoly.tiling.solution import Placement, Solution
from fastpoly.tiling.statement import Statement


def broken_rule(numbering: Numbering) -> str | None:
    """The rule with which presolve shows that there is no tiling, if it shows that."""
    statement, control = numbering.statement, numbering.control
    if numbering.is_oversized or not (reason := _contradiction(numbering)):
        return None
    for kind in dict.fromkeys(map(type, statement.rules)):
        own = tuple(rule for rule in statement.rules if type(rule) is kind)
        if own != statement.rules and (
            alone := _contradiction(Numbering(statement._replace(rules=own), control))
        ):
            return alone
    return reason


def _contradiction(numbering: Numbering) -> str | None:
    rules, encoder = numbering.statement.rules, numbering.encoder
    starved = run_through(reduce(numbering.model), numbering.control).starved
    if starved >= numbering.unruled.n_items:
        return (
            f"{encoder.rules[starved - numbering.unruled.n_items]!r} cannot hold beside what else is forced"
        )
    if starved >= 0:
        names = " and ".join(map(repr, rules[:3])) + " and the others" * (len(rules) > 3)
        what = f"cover the cell {numbering.cells[starved]}" if starved < numbering.area else "use the pieces"
        return f"with {names}, no way is left to {what}"
    for rule, region in encoder.regions:
        learner = CoverLearner(numbering.model, regions=(region,))
        if (
            not learner.find(4 * numbering.model.n_entries + 1000, 1)
            and learner.finished
            and not learner.conflicts
        ):
            return f"{rule!r} cannot hold, since some of those cells are cut off from the others"
    return None


class ListedTerms:
    """Like `counting.Terms`, with a job that lists the tilings of each part."""

    def __init__(
        self, statement: Statement, up_to_symmetry: bool, control: SearchControl, cores: float
    ) -> None:
        numbering = Numbering(statement, control)
        parts = [] if why_not(numbering, thorough=False) else _parts(numbering, up_to_symmetry)
        self.plans: list[Plan] = [
            partial(_job, numbering, up_to_symmetry, *each) for each in enumerate(parts)
        ]
        self.costs = [1.0] * len(parts)
        self._weights = [1 if up_to_symmetry else part.copies for part in parts]

    def total(self, counts: list[int]) -> int:
        return sum(weight * count for weight, count in zip(self._weights, counts, strict=True))


def _parts(numbering: Numbering, classes: bool) -> list[division.Part]:
    is_wanted = classes or (1, 1) in numbering.bounds
    parts = division.divide(numbering, symmetry.symmetries(numbering, complete=classes) if is_wanted else [])
    return list(filter(None, (division.for_listing(numbering, part) for part in parts)))


def _job(numbering: Numbering, classes: bool, index: int, part: division.Part, method: str) -> Job | None:
    model, regions = part.model(numbering), numbering.regions(part.options)
    name, _, engine = method.partition(" ")
    if method and (name != "listed-1" or engine not in (["cdcl"] if regions else ["bitset", "sparse"])):
        return None
    is_tested = numbering.statement.filters or (classes and part.group)
    test = partial(_test, storing.stored(numbering.statement), classes, index) if is_tested else None
    return ListedJob(model, regions, engine or ("cdcl" if regions else general_engine(model)), test)


def _test(state: dict[str, Any], classes: bool, index: int, memory: int) -> Test:
    """It is made where it runs, from a problem's plain data."""
    numbering = Numbering(storing.restored(state))
    part, decoder = _parts(numbering, classes)[index], Decoder(numbering)
    options, image = part.options or range(numbering.placements.count), numbering.placements.image

    def passes(cover: Cover) -> Steps[bool]:
        own = [options[option] for option in cover]
        if classes and any(sorted([image(option, *member) for option in own]) < own for member in part.group):
            return False
        for rule in numbering.statement.filters:
            if not (yield from rule._accepts(decoder.solution(own), memory)):
                return False
        return True

    return passes


def cheapest(
    statement: Statement,
    cost: Callable[[Placement], int],
    relaxed: Callable[[Statement, SearchControl], Optimum[Solution] | None],
    report: Callable[[int, int], None],
    control: SearchControl,
) -> Optimum[Solution] | None:
    """`relaxed` gives the least cost without the lazy rules, which is a lower bound. Then the search asks for ever
    cheaper tilings, by a `total` of their costs. `report` is told the best cost and the lower bound."""
    costs = {placement: cost(placement) for placement in legal_placements(statement, control)}
    with control.part(0, 0):
        best = next(list_tilings(statement, False, control), None)
    if best is None:
        return None

    def cost_of(solution: Solution) -> int:
        return sum(map(costs.__getitem__, solution.placements))

    least, bound, stride = cost_of(best), sum(min(each, 0) for each in costs.values()), 1
    with suppress(SearchTimeout), control.part(0, 0):
        report(least, bound)
        inner = SearchControl(max(control.remaining(), 0), 1, lambda _: control.check())
        eager = statement._replace(rules=tuple(rule for rule in statement.rules if not rule._is_lazy))
        optimum = relaxed(eager, inner)
        assert optimum, "a relaxation has every solution"
        bound = optimum.bound
        with suppress(InputError):
            check_rules(statement, optimum.solution, control)
            least, best = min((least, best), (optimum.value, optimum.solution), key=lambda pair: pair[0])
        while bound < least:
            report(least, bound)
            limit = max(least - stride, bound)
            if (narrower := _costing_at_most(statement, costs, limit, control)) is None:
                for solution in list_tilings(statement, False, control):
                    if cost_of(solution) < least:
                        report(least := cost_of(best := solution), bound)
                    if least == bound:
                        break
                bound = least
            elif found := next(narrower, None):
                least, best, stride = cost_of(found), found, 2 * stride
            else:
                bound, stride = limit + 1, max(stride // 4, 1)
    report(least, bound)
    return Optimum(
        Solution(statement.board, best.placements, statement.origin()), least, bound, least == bound
    )


def _costing_at_most(
    statement: Statement, costs: dict[Placement, int], limit: int, control: SearchControl
) -> Iterator[Solution] | None:
    """None if the costs are too large for that."""
    narrower = with_rules(statement, [cost_limit(costs, limit, statement.board)])
    try:
        _ = Numbering(narrower, control).model
    except LimitError:
        return None
    return list_tilings(narrower, False, control)
