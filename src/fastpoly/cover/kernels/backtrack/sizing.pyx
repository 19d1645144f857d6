"""Estimates the size of a search tree from a sample of about equally many nodes at each depth.

Knuth's random paths seldom live to reach the depths that hold most nodes. Here a probe takes each branch with
the chance that would bring it to one node of the next depth, going by what has been seen of that depth so far.
A node that is taken stands for those that were not, so the estimate is unbiased.
"""

from libc.stdint cimport int64_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport next_random, word
from fastpoly._core.tree cimport Tree

cdef double MOST_NODES = 1e200


cdef struct Level:
    int branch, width
    double weight  # the nodes that the one at the cursor stands for
    double seen  # the nodes at this depth that are known from their parents, summed over all probes


cdef inline double chance(word* seed) noexcept nogil:
    return (next_random(seed) >> 11) / 9007199254740992.0


def estimate_nodes(Tree tree not None, int64_t effort):
    """It takes from `effort` to twice as many steps. The tree is not fit for a search afterwards."""
    cdef Arena arena = Arena()
    cdef Level* levels = <Level*>arena.take(tree.max_depth + 2, sizeof(Level))
    cdef int64_t probes = 0, stop = tree.work + effort
    cdef word seed = 0
    with nogil:
        while probes == 0 or tree.work < stop:
            probes += 1
            probe(tree, levels, probes, stop + effort, &seed)
    return sum([level.seen for level in levels[:tree.max_depth + 1]]) / probes


cdef void probe(Tree tree, Level* root, int64_t probes, int64_t stop, word* seed) noexcept nogil:
    cdef Level* level = root
    cdef double wanted
    examine(tree, root, 1)
    while tree.work < stop and level.weight < MOST_NODES:
        if level.branch < level.width:
            # The siblings are seen already, so even the first probe takes few of them.
            wanted = max(level.weight, level[1].seen / probes)
            level.branch += 1
            if chance(seed) * wanted < level.weight:
                tree.descend(level.branch - 1)
                level += 1
                examine(tree, level, wanted)
        elif level == root:
            return
        else:
            tree.ascend()
            level -= 1


cdef inline void examine(Tree tree, Level* level, double weight) noexcept nogil:
    level.branch, level.width, level.weight = 0, max(tree.branches(), 0), weight
    level[1].seen += weight * level.width
    tree.work += 1 + level.width // 4
