"""Digests of what a kernel's units mean, for jobs that have no model to take one of.

Each tries the kernel on a small example. So it changes with the order of branches or the layout of keys, and
not with the kernel's speed.
"""

from collections import Counter as Multiset
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from fastpoly.search.merging.merger import Merger
from fastpoly.search.protocols import Counter, Unit

_EFFORT = 1 << 20


def counts_of(counter: Counter, unit_of: Callable[[int], Unit]) -> list[int]:
    """The counts of units 0, 1, 2 and so on, for as long as the counter takes them."""
    counts = []
    with suppress(ValueError):
        for number in count():
            counter.load(unit_of(number))
            while not counter.run(_EFFORT):
                pass
            counts.append(counter.tally())
    return counts


def subtree_counts(walker: Counter, depth: int, path: Unit = ()) -> list[object]:
    """The counts under the nodes at `depth`, nested as the tree is."""
    counts = counts_of(walker, lambda branch: (*path, branch, branch + 1))
    if depth == 1:
        return list(counts)
    return [subtree_counts(walker, depth - 1, (*path, branch, branch + 1)) for branch in range(len(counts))]


def states_after(merger: Merger, level: int) -> list[tuple[tuple[int, bytes], int]]:
    """The level, key and weight of each state, once `level` is expanded."""
    merger.load(())
    merger.layers.last = level
    while not merger.run(_EFFORT):
        pass
    states, key_size = Multiset[tuple[int, bytes]](), 8 * merger.key_words
    for later, limbs, data in merger.batches():
        for start in range(0, len(data), key_size + 8 * limbs):
            weight = data[start + key_size : start + key_size + 8 * limbs]
            states[later, data[start : start + key_size]] += int.from_bytes(weight, "little")
    return sorted(states.items())
