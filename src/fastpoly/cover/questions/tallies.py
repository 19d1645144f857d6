"""Uniform samples and frequencies: passes over a diagram that holds every cover.

Where the diagram outgrows its memory without sharing anything, the covers are listed again instead.
"""

from collections.abc import Iterable, Iterator
from random import Random

from fastpoly import _log
from fastpoly.cover.engines.jobs import general_engine, walker
from fastpoly.cover.engines.scan.scantree import ScanTree
from fastpoly.cover.engines.turns import Cover
from fastpoly.cover.model import Model
from fastpoly.cover.planning import probes
from fastpoly.cover.planning.listing import list_covers
from fastpoly.cover.questions import constants
from fastpoly.cover.questions.diagram import Diagram, ScanDiagram, TreeDiagram
from fastpoly.cover.questions.paths import Paths
from fastpoly.cover.questions.slices import Orders, complete
from fastpoly.errors import LimitError
from fastpoly.search import Watch


def sample(model: Model, orders: Orders, n: int, seed: int, watch: Watch, memory: int) -> Iterable[Cover]:
    paths, random = _paths(model, orders, False, watch, memory), Random(seed)
    total = paths.total() if paths else sum(1 for _ in _listed(model, orders, watch))
    ranks = (random.randrange(total) for _ in range(n if total else 0))
    if paths:
        return map(paths.cover, ranks)
    drawn = list(ranks)
    wanted = set(drawn)
    numbered = zip(range(max(drawn, default=0) + 1), _listed(model, orders, watch), strict=False)
    covers = {rank: cover for rank, cover in numbered if rank in wanted}
    return map(covers.__getitem__, drawn)


def frequencies(model: Model, orders: Orders, watch: Watch, memory: int) -> tuple[int, list[int]]:
    """The number of covers, and of those that hold each option."""
    if paths := _paths(model, orders, True, watch, memory):
        return paths.total(), paths.by_option()
    total, by_option = 0, [0] * model.n_options
    for cover in _listed(model, orders, watch):
        total += 1
        for option in cover:
            by_option[option] += 1
    return total, by_option


def _listed(model: Model, orders: Orders, watch: Watch) -> Iterator[Cover]:
    for cover in list_covers(model, watch, orders() if orders else None):
        watch.poll()
        yield cover


def _paths(model: Model, orders: Orders, by_option: bool, watch: Watch, memory: int) -> Paths | None:
    """None if the covers are to be listed instead."""
    memory = max(memory, constants.LEAST_MEMORY)
    shares = False
    for diagram in _diagrams(probes.Case(model, orders() if orders else None), memory):
        complete(diagram, watch, 0, 0.8)
        _log.debug("a %s reached %d nodes", type(diagram).__name__, diagram.n_nodes)
        if not diagram.overflowed and (paths := count_paths(diagram, by_option, watch)):
            return paths
        shares = isinstance(diagram, ScanDiagram) or diagram.shared > diagram.solutions
        del diagram  # before the next one takes its memory
    if shares:
        raise LimitError(f"the diagram of all solutions needs more than memory={memory:,} bytes")
    _log.debug("the solutions do not fit in memory, and will be listed")
    return None


def count_paths(diagram: Diagram, by_option: bool, watch: Watch) -> Paths | None:
    """None if the counts do not fit beside the diagram."""
    limbs = 1
    while True:
        paths = Paths(diagram, limbs, by_option)
        complete(paths, watch, 0.8, 1)
        if not paths.too_narrow:
            return None if paths.overflowed else paths
        del paths
        limbs += (limbs + 1) // 2


def _diagrams(case: probes.Case, memory: int) -> Iterator[ScanDiagram | TreeDiagram]:
    """The diagrams to try, by the engines that a count would choose between."""
    model = case.model
    short = case.orders is None and case.walk.run(constants.SHORT_WALK)
    if not short and (scan := case.scan):
        stations, gain = scan.stations, probes.merging_gain(scan)
        narrow = case.orders is not None or stations.window_bits <= constants.NARROW_WINDOW
        if narrow and probes.states_repeat(stations):
            yield ScanDiagram(stations, memory)
            return
        cost = scan.cost / max(gain, 1)
        if not probes.walk_on(case.walk, cost) and probes.walk_cost(model, case.walk, cost) >= cost:
            if gain > 1 or probes.states_repeat(stations):
                yield ScanDiagram(stations, memory)
            if not probes.states_repeat(stations):
                yield TreeDiagram(ScanTree(stations), model.n_options, memory)
            return
    yield TreeDiagram(walker(model, general_engine(model)).tree, model.n_options, memory)
