# The boundary of a polyomino that is built row by row, cell by cell, within a strip.
#
# The boundary holds the latest cell of each column. Left of the *kink*, the column of the next cell, those lie
# in the current row; from the kink on, in the row above. Its filled cells belong to *components*, which the
# earlier cells connect. Components cannot cross, so their first and last cells nest like brackets.

from libc.stdint cimport uint32_t

from fastpoly._core.bits cimport bit, highest_bit, low_bits, lowest_bit, popcount, word

cdef enum:
    MOST_COLUMNS = 32
    LEFT = 1
    RIGHT = 2
    FAR = 1000  # more cells than any polyomino has


ctypedef struct Boundary:
    word filled, firsts, lasts  # by column: the cell is filled; it is the first of its component; the last
    int walls  # those that the polyomino has touched


ctypedef struct Place:
    int width, kink
    int rows_owed  # below the current one, to make the polyomino as long as it is wide; it may be negative


cdef inline word next_in_component(Boundary boundary, int column) noexcept nogil:
    """The bit of the component's next cell after its one in `column`, which is not its last."""
    cdef word cell, later = boundary.filled & ~low_bits(column + 1)
    cdef int depth = 0
    while True:
        cell = later & -later
        depth += boundary.firsts & cell != 0
        if depth == 0:
            return cell
        depth -= boundary.lasts & cell != 0
        later ^= cell


cdef inline word previous_in_component(Boundary boundary, int column) noexcept nogil:
    cdef word cell, earlier = boundary.filled & low_bits(column)
    cdef int depth = 0
    while True:
        cell = bit(highest_bit(earlier))
        depth += boundary.lasts & cell != 0
        if depth == 0:
            return cell
        depth -= boundary.firsts & cell != 0
        earlier ^= cell


cdef inline word first_of_component(Boundary boundary, word cell) noexcept nogil:
    while not boundary.firsts & cell:
        cell = previous_in_component(boundary, lowest_bit(cell))
    return cell


cdef inline word last_of_component(Boundary boundary, word cell) noexcept nogil:
    while not boundary.lasts & cell:
        cell = next_in_component(boundary, lowest_bit(cell))
    return cell


cdef inline bint leave_empty(Boundary* boundary, int kink) noexcept nogil:
    """False if that cuts a component off."""
    cdef word above = bit(kink)
    if boundary.firsts & boundary.lasts & above:
        return False
    if boundary.firsts & above:
        boundary.firsts ^= above | next_in_component(boundary[0], kink)
    elif boundary.lasts & above:
        boundary.lasts ^= above | previous_in_component(boundary[0], kink)
    boundary.filled &= ~above
    return True


cdef inline void fill(Boundary* boundary, int kink, int width) noexcept nogil:
    cdef word here = bit(kink), left = here >> 1
    if not boundary.filled & here:
        if not boundary.filled & left:
            boundary.firsts |= here
            boundary.lasts |= here
        elif boundary.lasts & left:
            boundary.lasts ^= left | here
    elif boundary.lasts & left:
        boundary.firsts ^= here if boundary.firsts & here else first_of_component(boundary[0], left)
        boundary.lasts ^= left
    elif boundary.filled & left and boundary.firsts & here:
        boundary.lasts ^= last_of_component(boundary[0], here)
        boundary.firsts ^= here
    boundary.filled |= here
    boundary.walls |= LEFT * (kink == 0) | RIGHT * (kink == width - 1)


cdef inline word reversed_bits(word columns, int width) noexcept nogil:
    cdef uint32_t bits = <uint32_t>columns
    bits = (bits & 0x55555555U) << 1 | bits >> 1 & 0x55555555U
    bits = (bits & 0x33333333U) << 2 | bits >> 2 & 0x33333333U
    bits = (bits & 0x0F0F0F0FU) << 4 | bits >> 4 & 0x0F0F0F0FU
    bits = (bits & 0x00FF00FFU) << 8 | bits >> 8 & 0x00FF00FFU
    bits = bits << 16 | bits >> 16
    return bits >> (32 - width)


cdef inline Boundary mirrored(Boundary boundary, int width) noexcept nogil:
    return Boundary(
        reversed_bits(boundary.filled, width),
        reversed_bits(boundary.lasts, width),
        reversed_bits(boundary.firsts, width),
        boundary.walls >> 1 | (boundary.walls & 1) << 1,
    )


# How many more cells a boundary needs. Each gap between two runs of filled cells is *bridged* by new cells below
# it, or else is *skipped*. Between two neighbouring runs of one component lies a *bay*, with any components that
# nest there, and all but one of its gaps must be bridged. So must every gap outside the bays.

ctypedef struct Bay:
    # The fewest cells so far, by whether the gap just before the bay's component is skipped.
    int no_skip[2]  # with every gap of the bay bridged
    int latest_skip[2]  # with its latest gap skipped
    int earlier_skip[2]


cdef inline int cells_to_connect(Boundary boundary, Place place, bint* dips) noexcept nogil:
    """A lower bound on the cells that join all components and both walls. `dips`: some may lie in the next row.

    A bridge takes one cell in each column, its two ends included. Two bridges share the cell under a run of one.
    """
    cdef Bay bays[MOST_COLUMNS]
    cdef Bay* bay = bays
    cdef word before_kink = bit(place.kink) >> 1
    cdef word starts = boundary.filled & ~(boundary.filled << 1 & ~bit(place.kink))
    cdef word ends = boundary.filled & ~(boundary.filled >> 1 & ~before_kink)
    cdef word shared = starts & ends & ~before_kink
    cdef int bridged[2]  # the component so far, if the next gap is bridged; by whether the one before it is skipped
    cdef int skipped[2]
    cdef int i, bridge, end, saving, start = lowest_bit(starts)
    cdef bint opens
    bay.no_skip[0] = bay.no_skip[1] = bay.latest_skip[1] = bay.earlier_skip[1] = FAR
    if boundary.walls & LEFT:
        bay.latest_skip[0], bay.earlier_skip[0] = 0, FAR
    else:
        bay.latest_skip[0], bay.earlier_skip[0] = FAR, start + 1 + (0 < place.kink <= start)
        dips[0] |= place.kink > 0
    while starts:
        end, saving, opens = lowest_bit(ends), shared >> start & 1, boundary.firsts >> start & 1
        starts &= starts - 1
        ends &= ends - 1
        if starts:
            start = lowest_bit(starts)
            bridge = start - end + (0 if end + 1 == place.kink else 1 + (end < place.kink <= start))
            dips[0] |= (end + 1 < place.kink) & (boundary.lasts >> end | boundary.firsts >> start) & 1
        elif boundary.walls & RIGHT:
            bridge = saving = 0
        else:
            bridge = place.width - end - (end + 1 == place.kink)
            dips[0] |= end + 1 < place.kink
        if opens:
            bridged[0], bridged[1], skipped[0], skipped[1] = bridge - saving, bridge, 0, 0
        else:
            for i in range(2):
                bridged[i] = min(bay.latest_skip[i], bay.earlier_skip[i] - saving) + bridge
                skipped[i] = min(bay.latest_skip[i], bay.earlier_skip[i])
            bay -= 1
        if boundary.lasts >> end & 1:
            for i in range(2):
                bay.earlier_skip[i] = min(bay.earlier_skip[i] + bridged[0], bay.latest_skip[i] + bridged[1])
                bay.latest_skip[i] = bay.no_skip[i] + skipped[0]
                bay.no_skip[i] += bridged[0]
        else:
            bay += 1
            for i in range(2):
                bay.no_skip[i], bay.latest_skip[i], bay.earlier_skip[i] = bridged[i], skipped[i], FAR
    return bay.earlier_skip[0]


cdef inline bint has_nesting(Boundary boundary) noexcept nogil:
    """The difference is the sum of the components' spans, so it carries where one starts within another."""
    return ((boundary.lasts << 1) - boundary.firsts) & boundary.firsts != boundary.firsts


cdef inline int cells_to_connect_in_line(Boundary boundary, Place place, bint* dips) noexcept nogil:
    """`cells_to_connect` without nesting. There is no choice then, and all the bridges are found at once."""
    cdef word first = boundary.firsts & -boundary.firsts, last = bit(highest_bit(boundary.lasts))
    cdef word before_kink = bit(place.kink) >> 1
    cdef word left_ends = boundary.lasts ^ (last if boundary.walls & RIGHT else 0)
    cdef word right_ends = boundary.firsts ^ (first if boundary.walls & LEFT else 0)
    cdef word spans = right_ends - left_ends - (not boundary.walls & LEFT)  # of the bridges, less their right ends
    cdef word columns = spans & low_bits(place.width) & ~(left_ends & before_kink)
    cdef bint steps_up = (columns & before_kink != 0) & (boundary.filled >> place.kink != 0)
    dips[0] = columns & low_bits(place.kink) != 0
    return popcount(columns | right_ends) + steps_up


cdef inline int cells_needed(Boundary boundary, Place place) noexcept nogil:
    """A lower bound on the cells that finish a polyomino from a boundary that is not empty; 0 only if it is one."""
    cdef bint dips = False
    cdef int across
    if has_nesting(boundary):
        across = cells_to_connect(boundary, place, &dips)
    else:
        across = cells_to_connect_in_line(boundary, place, &dips)
    cdef int reached = 1 if dips else 0 if across or boundary.filled & low_bits(place.kink) else -1
    return across + max(place.rows_owed - reached, 0)
