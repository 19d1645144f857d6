# Two ways for a scan to see early that a free position can no longer be covered. Both go into its tables, and
# so cost nothing as it runs. Neither loses a solution, so a checkpoint does not depend on them.
#
# A position is *isolated* in a state that covers all its neighbours. It is *stranded* by an option that leaves it
# no other, whatever the state; that option then fits only if the position is covered already.

from libc.string cimport memcpy

from fastpoly._core.bits cimport bit, highest_bit, low_bits, lowest_bit, word
from fastpoly.cover.model cimport Model, degree

cdef enum:
    NOWHERE = -1  # the position of an item that has none
    MOST_NEIGHBOURS = 8  # a position with more goes without the test for being isolated


cdef inline int choose_neighbours(
    Model model, int item, const int* position, int* neighbours, int* votes, int* unmet
) noexcept nogil:
    """Write positions of which each of the item's options holds one, and return their number, or 0 for too many.

    On a board, the greedy choice finds the cells next to a cell. `votes`, by item, is all 0 before and after.
    """
    cdef const int* start = model.start
    cdef const int* items = model.item
    cdef int i, entry, other, best, most, kept, count = degree(model, item), found = 0
    cdef bint met
    memcpy(unmet, model.user + model.user_start[item], count * sizeof(int))
    while count:
        best, most = NOWHERE, 0
        for i in range(count):
            for entry in range(start[unmet[i]], start[unmet[i] + 1]):
                other = items[entry]
                votes[other] += 1
                if votes[other] > most and other != item and position[other] != NOWHERE:
                    best, most = other, votes[other]
        kept = 0
        for i in range(count):
            met = False
            for entry in range(start[unmet[i]], start[unmet[i] + 1]):
                votes[items[entry]] = 0
                met |= items[entry] == best
            unmet[kept] = unmet[i]
            kept += not met
        if best == NOWHERE or found == MOST_NEIGHBOURS:
            return 0
        neighbours[found] = position[best]
        found += 1
        count = kept
    return found


cdef inline word stranded(word taken, word required, const word* spans, const int* first_span) noexcept nogil:
    """The required positions within the reach of `taken` that it strands.

    Bit 0 is the first free position. The options that start at bit i are `spans[first_span[i]:first_span[i + 1]]`,
    each with its own start as bit 0.
    """
    cdef word other, found = 0, doubted = required & ~taken & low_bits(highest_bit(taken))
    cdef int index
    while doubted:
        index = lowest_bit(doubted)
        other = option_over(index, taken, spans, first_span)
        found |= 0 if other else bit(index)
        doubted &= ~(other | bit(index))
    return found


cdef inline word option_over(int index, word taken, const word* spans, const int* first_span) noexcept nogil:
    """The positions of an option that covers bit `index` and avoids `taken`, or 0 if there is none."""
    cdef word span, starts = ~taken & low_bits(index + 1)
    cdef int start
    while starts:
        start = highest_bit(starts)
        starts ^= bit(start)
        for span in spans[first_span[start]:first_span[start + 1]]:
            if (span << start) & (taken | bit(index)) == bit(index):
                return span << start
    return 0
