# Floods over a Fillomino board, and the parts of the reasons that its deductions give.
#
# A flood lists its cells in `queue` and marks them in `reached`, until the next one starts. No reason is
# longer than 8 literals a cell.

from fastpoly._core.learning.cdcl cimport Solver, is_false, is_true, literal, note
from fastpoly.fillomino.solver.board cimport Board, holds, joined


cdef inline int start_at_cell(Board* b, int cell) noexcept nogil:
    """Start a flood. Returns the number of its cells."""
    b.stamp += 1
    b.queue[0], b.depth[0], b.reached[cell] = cell, 1, b.stamp
    return 1


cdef inline int start_at_fragment(Board* b, int leader) noexcept nogil:
    """Start a flood. Returns the number of its cells."""
    cdef int place, cell = leader, size = b.members[leader]
    b.stamp += 1
    for place in range(size):
        b.queue[place], b.depth[place], b.reached[cell] = cell, size, b.stamp
        cell = b.next_member[cell]
    return size


cdef inline int spread(Board* b, int kind, int place, int count) noexcept nogil:
    """Add the neighbours into which a region of this kind could grow from `queue[place]`."""
    cdef Solver* s = &b.solver
    cdef int direction, beside, cell = b.queue[place]
    for direction in range(4):
        beside = cell + b.step[direction]
        if is_false(s, holds(b, beside, kind)) or is_false(s, joined(b, cell, direction)):
            continue
        if b.reached[beside] != b.stamp:
            b.reached[beside] = b.stamp
            b.queue[count], b.parent[count], b.depth[count] = beside, place, b.depth[place] + 1
            count += 1
    return count


cdef inline int flood(Board* b, int kind, int count, int goal) noexcept nogil:
    """Spread, breadth first, until there are `goal` cells or more, or no more room. Returns how many."""
    cdef int place = 0
    while place < count < goal:
        count = spread(b, kind, place, count)
        place += 1
    b.solver.steps += place
    return count


cdef inline void note_rim(Board* b, int kind, int count) noexcept nogil:
    """What keeps the first `count` cells of the flood from spreading to any unmarked cell."""
    cdef Solver* s = &b.solver
    cdef int place, cell, direction
    cdef literal beside, edge
    for place in range(count):
        cell = b.queue[place]
        for direction in range(4):
            if b.reached[cell + b.step[direction]] != b.stamp:
                beside, edge = holds(b, cell + b.step[direction], kind), joined(b, cell, direction)
                if not is_false(s, beside):
                    beside = edge
                elif is_false(s, edge) and s.assignment[edge >> 1].level < s.assignment[beside >> 1].level:
                    beside = edge
                note(s, beside ^ 1)
    s.steps += count


cdef inline void note_inner_walls(Board* b, int count) noexcept nogil:
    """The walls between the first `count` cells of the flood and marked cells."""
    cdef int place, cell, direction
    for place in range(count):
        cell = b.queue[place]
        for direction in range(4):
            if b.reached[cell + b.step[direction]] == b.stamp and is_false(&b.solver, joined(b, cell, direction)):
                note(&b.solver, joined(b, cell, direction) ^ 1)


cdef inline void note_kind(Board* b, int leader, int kind) noexcept nogil:
    """That one cell of a fragment is of this kind: the cell of which that was known first."""
    cdef Solver* s = &b.solver
    cdef literal oldest = holds(b, leader, kind)
    cdef int cell = b.next_member[leader]
    while cell != leader:
        if s.assignment[holds(b, cell, kind) >> 1].position < s.assignment[oldest >> 1].position:
            oldest = holds(b, cell, kind)
        cell = b.next_member[cell]
    note(s, oldest)


cdef inline void note_members(Board* b, int leader, int kind) noexcept nogil:
    """That every cell of a fragment is of this kind."""
    cdef int _, cell = leader
    for _ in range(b.members[leader]):
        note(&b.solver, holds(b, cell, kind))
        cell = b.next_member[cell]
    b.solver.steps += b.members[leader] >> 2


cdef inline void note_joins(Board* b, int leader) noexcept nogil:
    """That the cells of a fragment are joined."""
    cdef int _, direction, cell = leader
    for _ in range(b.members[leader]):
        for direction in range(2):
            if is_true(&b.solver, joined(b, cell, direction)):
                note(&b.solver, joined(b, cell, direction))
        cell = b.next_member[cell]
    b.solver.steps += b.members[leader] >> 1


cdef inline void note_shape(Board* b, int leader) noexcept nogil:
    """The joins inside a fragment and the walls around it."""
    cdef int _, direction, cell = leader
    cdef literal edge
    note_joins(b, leader)
    for _ in range(b.members[leader]):
        for direction in range(4):
            edge = joined(b, cell, direction)
            if is_false(&b.solver, edge):
                note(&b.solver, edge ^ 1)
        cell = b.next_member[cell]
