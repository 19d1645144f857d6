"""A walk over bit masks. It settles a tiny tiling in less time than proofs, a model and a plan would take."""

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, low_bits, lowest_bit, word
from fastpoly.tiling.placing.placements cimport Placements

cdef enum:
    MOST_CELLS = 32
    STEPS_TO_COUNT = 20000  # a step tries one placement
    STEPS_TO_FIND = 200000  # where the first few tilings are enough, and so the walk is likelier to end


cdef struct Stock:
    int size, low, high, used


cdef struct Walk:
    const word* masks  # by placement
    const int* kind
    const int* first_at
    Stock* stocks  # by kind
    int steps  # that are left; it has given up when they are below 0
    int found, most


cdef void fill(Walk* walk, word free, int spare) noexcept nogil:
    """`spare` is the free area that the pieces which must still be used leave for others."""
    cdef int placement, first, extra
    cdef Stock* stock
    if not free:
        walk.found += 1
        return
    first = lowest_bit(free)
    walk.steps -= walk.first_at[first + 1] - walk.first_at[first]
    for placement in range(walk.first_at[first], walk.first_at[first + 1]):
        if walk.masks[placement] & ~free:
            continue
        stock = walk.stocks + walk.kind[placement]
        extra = stock.size if stock.used >= stock.low else 0
        if stock.used < stock.high and extra <= spare:
            stock.used += 1
            fill(walk, free ^ walk.masks[placement], spare - extra)
            stock.used -= 1
            if walk.steps < 0 or walk.found >= walk.most:
                return


def may_suit(statement):
    """Whether it is worth numbering the statement for `count`."""
    return len(statement.board) - sum([len(cells) for _, cells in statement.placed]) <= MOST_CELLS


def count(numbering, most=None):
    """The number of tilings, or `most` if there are more. None if the problem is not tiny after all."""
    cdef int i, entry, area = numbering.area, spare = area
    if area > MOST_CELLS or numbering.statement.clash:
        return None
    cdef Placements table = numbering.placements
    cdef Arena arena = Arena()
    cdef word* masks = <word*>arena.take(table.count, sizeof(word))
    cdef Stock* stocks = <Stock*>arena.take(table.n_kinds, sizeof(Stock))
    for i, kind in enumerate(numbering.kinds):
        stocks[i] = Stock(min(kind.size, area + 1), min(kind.low, area + 1), min(kind.high, area), 0)
        spare -= stocks[i].size * stocks[i].low
    if spare < 0:
        return 0
    for i in range(table.count):
        for entry in range(table.start[i], table.start[i + 1]):
            masks[i] |= bit(table.cell[entry])
    cdef int steps = STEPS_TO_COUNT if most is None else STEPS_TO_FIND
    cdef int enough = 2 * steps if most is None else min(most, 2 * steps)
    cdef Walk walk = Walk(masks, table.kind, table.by_first_cell(), stocks, steps, 0, enough)
    fill(&walk, low_bits(area), spare)
    return walk.found if walk.steps >= 0 or walk.found == most else None
