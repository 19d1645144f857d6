"""CDCL on a model from which symmetric choices are taken out, as in the colouring of a graph.

If a symmetry exchanges two options of an item, then one is in a solution just if the other is. So one option of
each orbit will do (orbital fixing). That keeps a solution if there is any, and so serves no other verb.
"""

from collections import Counter

from fastpoly.cover.aliases import Cover
from fastpoly.cover.kernels.cdcl import CoverLearner
from fastpoly.cover.kernels.symmetry.automorphisms import Automorphisms
from fastpoly.cover.model import Model
from fastpoly.cover.portfolio.context import Context
from fastpoly.cover.portfolio.finders.learning import decide
from fastpoly.cover.presolve.components import reduce
from fastpoly.cover.steps import LONGEST_TURN, Found, Steps

_MOST_ROUNDS = 8


def learn_without_symmetry(context: Context) -> Steps[Found[Cover] | None]:
    model, options = context.model, list(range(context.model.n_options))
    for _ in range(_MOST_ROUNDS):
        orbits = Automorphisms(model, LONGEST_TURN)
        yield orbits.work + 5 * model.n_entries
        if not (spared := _spared(model, orbits)):
            break
        kept = [option for option in range(model.n_options) if option not in spared]
        presolver = yield from reduce(model.select(kept), blocking=False)
        if presolver.starved >= 0:
            return Found(None)
        kept = list(map(kept.__getitem__, presolver.live()))
        model, options = model.select(kept), list(map(options.__getitem__, kept))
    if model is context.model:
        return None
    found = yield from decide(CoverLearner(model, context.stream()))
    return Found(tuple(map(options.__getitem__, found.solution))) if found and found.solution else found


def _spared(model: Model, orbits: Automorphisms) -> set[int]:
    """Of the items with fewest orbits, the one with fewest options is the most constrained, or else the longest."""
    savers = [(count, size, item) for item, size, count in orbits.branchings() if 0 < 3 * count <= 2 * size]
    if not savers:
        return set()
    least, lengths = min(savers)[:2], Counter[int]()
    for item in (item for *sizes, item in savers if tuple(sizes) == least):
        lengths[item] = len(model.entries(orbits.of_item(item)[0][0]))
    [(best, _)] = lengths.most_common(1)
    return {option for orbit in orbits.of_item(best) for option in orbit[1:]}
