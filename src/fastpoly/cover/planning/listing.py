"""Listing a model's solutions.

A general engine opens, since it costs least to set up and finishes most small problems. After that the
rest goes to the engine that looks fastest. While no solution is known, restarts and a merging count take
turns with it: the first finds solutions that a fixed order would take ages to reach, and the second proves
that there are none. Turns are measured in steps, so the order of the solutions depends on the model alone.
"""

from collections.abc import Iterable, Iterator
from itertools import count, filterfalse, islice

from fastpoly._core.walker import Walker
from fastpoly.cover.engines.backtrack.restarts import Restarts
from fastpoly.cover.engines.jobs import general_engine, walker
from fastpoly.cover.engines.scan.merge import MergeCounter
from fastpoly.cover.engines.scan.scantree import ScanTree
from fastpoly.cover.engines.turns import Cover, Turn, dive_steps
from fastpoly.cover.model import Model
from fastpoly.cover.planning.probes import best_scan, nearly_done, states_repeat, walk_cost
from fastpoly.search import Pace, Watch, find

_LISTING_OVERHEAD = 3  # the cost of listing by scan over that of counting by it
_ORDERS_TRIED = 2
_MERGE_MEMORY = 1 << 27


def list_covers(
    model: Model, watch: Watch, orders: Iterable[bytes] | None = None, seed: int | None = None
) -> Iterator[Cover]:
    """Every solution, as its options in ascending order. `orders` are as for `plan_count`."""
    engine = general_engine(model)
    opener = walker(model, engine)
    turn = dive_steps(model) + 200_000
    listed: set[Cover] = set()
    while not opener.nodes or nearly_done(model, opener):
        for cover in find(Turn(opener, turn), watch):
            listed.add(cover)
            yield cover
        if opener.finished:
            return
    restarts = Restarts(model, engine)
    if not listed and (lucky := restarts.run(4 * turn, watch)) is not None:
        listed.add(lucky)
        yield lucky
    main, refuter = _choose(model, opener, orders and islice(orders, _ORDERS_TRIED))
    for round_number in count():
        if listed or main.finished:
            break
        if refuter and _finishes(refuter, turn, watch):
            if not refuter.tally():
                return
            refuter = None
        first = next(find(Turn(main, turn * (1 + round_number // 200)), watch), None)
        if first is None and not main.finished:
            first = restarts.run(turn, watch)
        if first is not None:
            listed.add(first)
            yield first
    yield from filterfalse(listed.__contains__, find(main, watch))


def _choose(
    model: Model, opener: Walker, orders: Iterable[bytes] | None
) -> tuple[Walker, MergeCounter | None]:
    """The opener to go on with, or a scan to start afresh; and a merging count if states repeat."""
    scan = best_scan(model, orders)
    if scan is None:
        return opener, None
    merger = None
    if states_repeat(scan.stations):
        merger = MergeCounter(scan.stations, _MERGE_MEMORY)
        merger.load(())
    cost = _LISTING_OVERHEAD * scan.cost
    return (Walker(ScanTree(scan.stations)) if cost < walk_cost(model, opener, cost) else opener), merger


def _finishes(merger: MergeCounter, steps: int, watch: Watch) -> bool:
    """Give the merging count a turn. True if it has finished."""
    stop, pace = merger.work + steps, Pace()
    while merger.work < stop:
        with pace as effort:
            if merger.run(min(effort, stop - merger.work)):
                return True
        watch.check()
    return False
