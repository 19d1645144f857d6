"""The subsolvers that need no search: presolve, colourings and matchings."""

from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.backtrack.walks import dive
from fastpoly.cover.kernels.matching.bipartite import BipartiteMatching
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.method import Prepared
from fastpoly.cover.portfolio.scheduler import Scheduler, Subsolver
from fastpoly.cover.presolve import proofs
from fastpoly.cover.presolve.components import presolve
from fastpoly.cover.steps import Found, Steps, to_the_end

_FIRST_ROUNDS = 24  # of scaling, before the weights are first used
_FIRST_SCALING = 10_000_000  # or fewer, if they would take more steps than this


def is_bipartite(context: Context) -> bool:
    return BipartiteMatching(context.model).suits


def match(context: Context) -> Steps[Found[Cover]]:
    matching = BipartiteMatching(context.model, context.stream())
    yield from to_the_end(matching)
    return Found(None if matching.failed else matching.options())


def presolve_and_split(context: Context) -> Steps[Found[Cover] | Prepared[Context]]:
    """The smaller components are solved here, by turns. The largest is left to the next stage."""
    if (presolved := (yield from presolve(context.model))) is None:
        return Found(None)
    if not presolved.components:
        return Found(presolved.postsolve([]))
    *smaller, largest = map(context.of_component, presolved.components)
    covers: list[Cover] = [()] * len(smaller)

    def solve(index: int) -> Steps[Found[Cover] | None]:
        part = smaller[index]._replace(memory=context.memory // len(smaller))
        found = (yield from dive(part.model)) if context.seed is None else None
        found = found or (yield from context.subproblem(part))
        assert found, "some methods never give up"
        if found.solution is None:
            return found
        covers[index] = found.solution
        return None

    if refuted := (yield from Scheduler(Subsolver("", solve(n)) for n in range(len(smaller))).turns()):
        return refuted
    return Prepared(largest, lambda cover: presolved.postsolve([*covers, cover]))


def scale(context: Context) -> Steps[Found[Cover] | Prepared[Context]]:
    """A few rounds, whose weights tell a beam which items are hard to cover."""
    weighing = proofs.Weighing(context.model, context.orders is not None)
    if (yield from weighing.run(proofs.rounds_within(context.model, _FIRST_SCALING, _FIRST_ROUNDS))):
        return Found(None, "weighted colouring")
    return Prepared(context._replace(weighing=weighing, weights=weighing.weights))


def scale_on(context: Context) -> Steps[Found[Cover] | None]:
    assert context.weighing
    return Found(None) if (yield from context.weighing.run(proofs.MOST_ROUNDS)) else None


def color_modulo(context: Context) -> Steps[Found[Cover] | None]:
    return Found(None) if (yield from proofs.modular_coloring(context.model)) else None
