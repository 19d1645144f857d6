"""The methods for the cheapest cover that look at a model's structure: a matching, and presolve with components."""

from collections.abc import Callable, Sequence
from functools import partial

from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.matching.bipartite import BipartiteMatching
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.method import Prepared
from fastpoly.cover.portfolio.optimizers.goal import Optimization
from fastpoly.cover.portfolio.optimizers.incumbent import Incumbent
from fastpoly.cover.portfolio.scheduler import Scheduler, Subsolver
from fastpoly.cover.presolve.components import Component, presolve
from fastpoly.cover.presolve.packing import PackingPresolve
from fastpoly.cover.steps import Steps, to_the_end


def is_bipartite(context: Context) -> bool:
    return BipartiteMatching(context.model, 0, context.goal.incumbent.values).suits


def match(context: Context) -> Steps[None]:
    incumbent: Incumbent = context.goal.incumbent
    matching = BipartiteMatching(context.model, 0, incumbent.values)
    yield from to_the_end(matching)
    incumbent.offer(matching.options(), "a matching")
    incumbent.raise_bound(incumbent.limit + 1, "a matching")


def presolve_and_split(context: Context) -> Steps[Prepared[Context] | None]:
    """The components are optimised here, by turns. A model that presolve hardly changes is left to the next stage."""
    goal: Optimization = context.goal
    whole = goal.incumbent
    packing = PackingPresolve(context.model, whole.values)
    yield from to_the_end(packing)
    rest, values = context, whole.values
    options: Sequence[int] = range(len(values))
    # Cliques widen a scan's window, so a board must gain more from them than a cover with no geometry.
    is_reduced = packing.has_isolated or packing.n_dropped > len(values) // (4 if goal.is_regular else 50)
    if is_reduced:
        model, options, items, values = packing.reduced(goal.poll)
        rest = context.of_component(Component(model, options, items))
    presolved = yield from presolve(rest.model)
    assert presolved, "presolve refutes no model that has a solution"
    if not (is_reduced or presolved.is_worthwhile):
        return Prepared(context)

    def postsolve(covers: list[Cover]) -> Cover:
        cover = tuple(options[option] for option in presolved.postsolve(covers))
        return packing.restored(cover) if is_reduced else cover

    total, taken = _SumOfOptima(whole, len(presolved.components), postsolve), set(whole.best or ())
    firsts = presolved.project(tuple(new for new, old in enumerate(options) if old in taken))
    weight = sum(component.model.n_entries**2 for component in presolved.components)
    subsolvers: list[Subsolver[Cover]] = []
    assert goal.optimize
    for component, first in zip(presolved.components, firsts, strict=True):
        part = total.add(component, [values[option] for option in component.options], first)
        memory = context.memory * component.model.n_entries**2 // weight
        own = rest.of_component(component)._replace(goal=Optimization(part), memory=memory)
        subsolvers.append(Subsolver("a component", goal.optimize(own)))
        yield 20 * component.model.n_entries
    total.pass_on("presolve")
    yield from Scheduler(subsolvers).turns()
    return None


class _SumOfOptima:
    """Adds up the costs and the bounds of the components, for the incumbent of the whole."""

    def __init__(self, whole: Incumbent, count: int, postsolve: Callable[[list[Cover]], Cover]) -> None:
        self._whole, self._postsolve = whole, postsolve
        self._cost = self._bound = sum(map(whole.values.__getitem__, postsolve([()] * count)))
        self._parts: list[Incumbent] = []
        self._counted = [(0, 0)] * count

    def add(self, component: Component, costs: list[int], first: Cover) -> Incumbent:
        self._parts.append(part := Incumbent(component.model, costs, partial(self._update, len(self._parts))))
        part.offer(first, "presolve")
        return part

    def pass_on(self, method: str) -> None:
        if len(self._parts) == len(self._counted):
            self._whole.offer_value(self._cost, self._cover, method)
            self._whole.rule_out_below(self._bound, method)

    def _update(self, number: int, method: str) -> None:
        part, (cost, bound) = self._parts[number], self._counted[number]
        self._cost, self._bound = self._cost + part.cost - cost, self._bound + part.bound - bound
        self._counted[number] = part.cost, part.bound
        self.pass_on(method)

    def _cover(self) -> Cover:
        return self._postsolve([part.best or () for part in self._parts])
