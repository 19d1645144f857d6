# The shape of a narrow frontier, without its sizes, and what filling a cell does to it.
#
# A part (see frontier.pxd) has the *lane* of its first slot. A *pattern* is 3 bits for each slot but the first,
# which name its part's lane, and above them a bit for each pair of lanes whose parts are *linked*: they touch, so
# they never merge and must end with different sizes. An empty slot is a part of its own, with no links.

from libc.stdint cimport uint8_t, uint32_t

from fastpoly._core.bits cimport bit, highest_bit, lowest_bit, word
from fastpoly.fillomino.counting.frontier cimport Move, reflected

cdef enum:
    LANES = 6
    NEW = 6  # the lane of the new cell's part, until it moves to its own
    NOBODY = 7  # a lane that holds zeros
    LINK_SHIFT = 16

ctypedef struct Parts:  # by lane
    word members[NEW + 1]  # slots; none if the lane is free
    word links[NEW + 1]  # lanes

ctypedef struct Ending:
    uint8_t lane, links

ctypedef struct Shift:
    uint8_t source, target

# One way to fill a cell, in the order of its effects.
ctypedef struct Transition:
    uint8_t absorbed[2]  # the lanes that become part of NEW, or NOBODY
    uint8_t n_endings
    Ending endings[3]  # the parts that leave the frontier
    uint8_t staying  # the lanes whose parts stay in them
    Shift shifts[3]  # the others, filled up with shifts of NOBODY
    uint8_t links[LANES]  # afterwards
    uint32_t pattern

# How a frontier looks in reverse.
ctypedef struct Reflection:
    uint32_t pattern
    uint8_t lanes[LANES]  # where the part of each lane goes


cdef inline uint32_t link_bit(int lane, int other) noexcept nogil:
    cdef int high = max(lane, other)
    return <uint32_t>1 << (LINK_SHIFT + high * (high - 1) // 2 + min(lane, other))


cdef inline int lane_of(uint32_t pattern, int slot) noexcept nogil:
    return pattern << 3 >> 3 * slot & 7


cdef inline bint is_pattern(uint32_t pattern) noexcept nogil:
    cdef int slot
    for slot in range(LANES):
        if lane_of(pattern, slot) > slot or lane_of(pattern, lane_of(pattern, slot)) != lane_of(pattern, slot):
            return False
    return True


cdef inline word lanes_of(uint32_t pattern, word slots) noexcept nogil:
    cdef word lanes = 0
    while slots:
        lanes |= bit(lane_of(pattern, lowest_bit(slots)))
        slots &= slots - 1
    return lanes


cdef inline void unpack(uint32_t pattern, Parts* parts) noexcept nogil:
    cdef int lane, other
    for lane in range(NEW + 1):
        parts.members[lane] = parts.links[lane] = 0
    for lane in range(LANES):
        parts.members[lane_of(pattern, lane)] |= bit(lane)
        for other in range(lane):
            if pattern & link_bit(lane, other):
                parts.links[lane] |= bit(other)
                parts.links[other] |= bit(lane)


cdef inline uint32_t pack(const Parts* parts) noexcept nogil:
    """The pattern in which each part that has members takes the lane of its first."""
    cdef uint32_t labels = 0o543210, links = 0
    cdef word rest
    cdef int lane, first, slot
    for lane in range(NEW + 1):
        if parts.members[lane]:
            first, rest = lowest_bit(parts.members[lane]), parts.members[lane]
            while rest:
                slot, rest = lowest_bit(rest), rest & (rest - 1)
                labels = labels & ~(7 << 3 * slot) | first << 3 * slot
            rest = parts.links[lane]
            while rest:
                if parts.members[lowest_bit(rest)]:
                    links |= link_bit(first, lowest_bit(parts.members[lowest_bit(rest)]))
                rest &= rest - 1
    return labels >> 3 | links


cdef inline bint join(Parts* parts, word absorbed, word apart, Transition* way) noexcept nogil:
    """Form the part NEW from the lanes `absorbed`, touching those `apart`. False if that joins linked parts."""
    cdef int lane, n = 0
    way.absorbed[0] = way.absorbed[1] = NOBODY
    parts.links[NEW] = apart
    for lane in range(LANES):
        if absorbed & bit(lane):
            way.absorbed[n] = lane
            n += 1
            parts.members[NEW] |= parts.members[lane]
            parts.links[NEW] |= parts.links[lane]
            parts.members[lane] = 0
    for lane in range(LANES):
        parts.links[lane] = parts.links[lane] & ~absorbed | (parts.links[NEW] >> lane & 1) << NEW
    return not parts.links[NEW] & absorbed


cdef inline bint plan(uint32_t pattern, const Move* move, word joined, bint last, Transition* way) noexcept nogil:
    """Fill the cell as one part with the slots `joined`, and apart from its other neighbours, if that can be."""
    cdef Parts parts
    cdef word apart = lanes_of(pattern, move.touched & ~joined), ended = 0
    cdef int lane, n_shifts = 0
    unpack(pattern, &parts)
    if not join(&parts, lanes_of(pattern, joined), apart, way):
        return False
    way.n_endings = way.staying = 0
    for lane in range(NEW + 1):
        parts.members[lane] &= ~(move.retired | bit(move.col))
        if lane == NEW and not last:
            parts.members[lane] |= bit(move.col)
        if not parts.members[lane]:
            if lane == NEW or apart & bit(lane):
                way.endings[way.n_endings] = Ending(lane, 0 if lane == NEW else parts.links[lane] & ~ended)
                way.n_endings += 1
                ended |= bit(lane)
        elif lowest_bit(parts.members[lane]) == lane:
            way.staying |= bit(lane)
        elif n_shifts < 3:  # only the new part, and those that lose a slot, can move
            way.shifts[n_shifts] = Shift(lane, lowest_bit(parts.members[lane]))
            n_shifts += 1
    for lane in range(n_shifts, 3):
        way.shifts[lane] = Shift(NOBODY, 0)
    way.pattern = pack(&parts)
    unpack(way.pattern, &parts)
    for lane in range(LANES):
        way.links[lane] = parts.links[lane]
    return True


cdef inline void reflect(uint32_t pattern, word slots, Reflection* image) noexcept nogil:
    """Reverse a range of slots, outside which the frontier is empty."""
    cdef Parts parts
    cdef int lane
    unpack(pattern, &parts)
    for lane in range(LANES):
        parts.members[lane] = reflected(parts.members[lane] & slots, lowest_bit(slots) + highest_bit(slots))
        image.lanes[lane] = lowest_bit(parts.members[lane]) if parts.members[lane] else 0
    image.pattern = pack(&parts)
