"""The deductions about whole Fillomino regions. Each gives the solver its reason.

Each starts with every literal propagated. So the cells of a fragment have the same candidates, and a
fragment of a named size has all its neighbours of that size in it. A check stops at the first deduction that
makes this untrue; what it implied brings the fragment back on the agenda.
"""

from libc.stdint cimport int64_t

from fastpoly._core.learning.cdcl cimport (
    NEVER,
    Reason,
    Solver,
    begin_note,
    end_note,
    imply,
    is_false,
    is_open,
    is_true,
    literal,
    note,
)
from fastpoly.fillomino.solver.board cimport (
    LARGEST_SMALL_REGION,
    NO_KIND,
    Board,
    holds,
    joined,
    kind_at,
    propagate_literals,
    schedule,
    take_next,
)
from fastpoly.fillomino.solver.reasons cimport (
    flood,
    note_inner_walls,
    note_joins,
    note_kind,
    note_members,
    note_rim,
    note_shape,
    spread,
    start_at_cell,
    start_at_fragment,
)

cdef enum:
    # Every bottleneck of a small region is found. For a large one that costs more than the search it saves.
    SUSPECTS_OF_LARGE_REGION = 3

cdef struct Exits:  # the open edges of a fragment
    int count
    literal edge  # the last of them
    int cell  # where it leads
    bint converge  # whether they all lead there


cdef inline Exits exits_of(const Board* b, int leader) noexcept nogil:
    cdef Exits exits
    cdef int _, direction, cell = leader
    exits.count, exits.edge, exits.cell, exits.converge = 0, NEVER, 0, True
    for _ in range(b.members[leader]):
        for direction in range(4):
            if is_open(&b.solver, joined(b, cell, direction)):
                if exits.count and exits.cell != cell + b.step[direction]:
                    exits.converge = False
                exits.edge, exits.cell = joined(b, cell, direction), cell + b.step[direction]
                exits.count += 1
        cell = b.next_member[cell]
    return exits


# Room to grow


cdef Reason confinement(Board* b, int leader, int kind, int count) noexcept nogil:
    """That the fragment is of this kind, and that its flood of `count` cells can spread no further."""
    begin_note(&b.solver)
    note_kind(b, leader, kind)
    note_rim(b, kind, count)
    return end_note(&b.solver)


cdef inline void claim(Board* b, int leader, int kind, int count) noexcept nogil:
    """Have the fragment checked again when a cell of its flood is lost."""
    cdef int place
    for place in range(b.members[leader], count):
        b.claimant[holds(b, b.queue[place], kind) >> 1] = leader


cdef inline void vouch(Board* b, int kind, int count) noexcept nogil:
    """The cells of the flood have room, until this kind loses some."""
    cdef int place
    for place in range(count):
        b.roomy_at[holds(b, b.queue[place], kind) >> 1] = b.losses[kind]


cdef inline int list_suspects(Board* b, int kind, int first, int count) noexcept nogil:
    """The open cells of the flood, from place `first` on, without which its tree is too small."""
    cdef int place, size = b.size_of[kind], suspects = 0
    for place in range(count):
        b.weight[place] = 1
    for place in range(count - 1, first - 1, -1):
        b.weight[b.parent[place]] += b.weight[place]
    for place in range(first, size):
        if count - b.weight[place] < size and is_open(&b.solver, holds(b, b.queue[place], kind)):
            b.suspects[suspects] = b.queue[place]
            suspects += 1
    return suspects


cdef void force_bottleneck(Board* b, int leader, int kind) noexcept nogil:
    """A fragment needs room for its size, and takes a cell without which it would have too little."""
    cdef Solver* s = &b.solver
    cdef int size = b.size_of[kind], members = b.members[leader], count, suspects, index
    cdef bint is_large = size > LARGEST_SMALL_REGION
    cdef Reason reason
    if is_large and b.roomy_at[holds(b, leader, kind) >> 1] == b.losses[kind]:
        return
    count = flood(b, kind, start_at_fragment(b, leader), 2 * size - members + 1)
    if count < size:
        imply(s, NEVER, confinement(b, leader, kind, count))
        return
    if count == size:
        reason = confinement(b, leader, kind, count)
        for index in range(members, count):
            imply(s, holds(b, b.queue[index], kind), reason)
        return
    claim(b, leader, kind, count)
    suspects = list_suspects(b, kind, members, count)
    if is_large:
        vouch(b, kind, count)
        suspects = min(suspects, SUSPECTS_OF_LARGE_REGION)
    for index in range(suspects):
        start_at_fragment(b, leader)
        b.reached[b.suspects[index]] = b.stamp
        count = flood(b, kind, members, size)
        if count < size:
            imply(s, holds(b, b.suspects[index], kind), confinement(b, leader, kind, count))
            schedule(&b.fragments, leader)
            return
        claim(b, leader, kind, count)


cdef void strike_without_room(Board* b, int variable) noexcept nogil:
    """No cell of a pocket is of a kind that needs more cells than the pocket has."""
    cdef Solver* s = &b.solver
    cdef int kind = variable // b.cells - 2, count, place
    cdef Reason reason
    s.steps += 1
    if not is_open(s, 2 * variable) or b.roomy_at[variable] == b.losses[kind]:
        return
    count = flood(b, kind, start_at_cell(b, variable % b.cells), b.size_of[kind])
    if count >= b.size_of[kind]:
        vouch(b, kind, count)
        return
    begin_note(s)
    note_rim(b, kind, count)
    reason = end_note(s)
    for place in range(count):
        imply(s, holds(b, b.queue[place], kind) ^ 1, reason)


cdef void require_clue(Board* b, int leader, int kind) noexcept nogil:
    """Where no region is hidden, a fragment holds a clue or is near enough to one."""
    cdef Solver* s = &b.solver
    cdef int place = 0, inner = 0, count = start_at_fragment(b, leader)
    while place < count:
        if b.has_clue[b.queue[place]]:
            return
        if b.depth[place] < b.size_of[kind]:
            count = spread(b, kind, place, count)
            inner += 1
        place += 1
        s.steps += 1
    begin_note(s)
    note_members(b, leader, kind)
    note_rim(b, kind, inner)
    note_inner_walls(b, inner)  # they may be what makes the way too long
    imply(s, NEVER, end_note(s))


# Fragments of a named size


cdef void bar_overflow(Board* b, int cell, int kind) noexcept nogil:
    """An open cell is not of a named size if that would unite too many cells."""
    cdef Solver* s = &b.solver
    cdef int[4] leaders
    cdef int direction, index, leader, count = 0, total = b.members[b.leader[cell]]
    cdef literal lit = holds(b, cell, kind)
    b.stamp += 1
    for direction in range(4):
        leader = b.leader[cell + b.step[direction]]
        if is_true(s, lit + 2 * b.step[direction]) and b.reached[leader] != b.stamp:
            b.reached[leader], leaders[count] = b.stamp, leader
            count += 1
            total += b.members[leader]
    if total > b.size_of[kind]:
        begin_note(s)
        note_joins(b, b.leader[cell])
        for index in range(count):
            note_members(b, leaders[index], kind)
        imply(s, lit ^ 1, end_note(s))


cdef void wall_off(Board* b, int leader, int kind) noexcept nogil:
    """A fragment that has reached its size has walls all around."""
    cdef Solver* s = &b.solver
    cdef int _, direction, cell = leader
    cdef Reason reason
    begin_note(s)
    note_kind(b, leader, kind)
    note_joins(b, leader)
    reason = end_note(s)
    for _ in range(b.members[leader]):
        for direction in range(4):
            if is_open(s, joined(b, cell, direction)):
                imply(s, joined(b, cell, direction) ^ 1, reason)
        cell = b.next_member[cell]


cdef void take_only_neighbour(Board* b, int leader, int kind, int cell) noexcept nogil:
    """A fragment that must grow takes the one cell that is open to it. With none, `cell` is padding."""
    cdef int count = start_at_fragment(b, leader)
    b.reached[cell] = b.stamp
    imply(&b.solver, holds(b, cell, kind), confinement(b, leader, kind, count))


cdef void check_named(Board* b, int leader, int kind) noexcept nogil:
    cdef Solver* s = &b.solver
    cdef int _, direction, cell = leader, before = s.trail_size
    cdef Exits exits = exits_of(b, leader)
    if b.members[leader] > b.size_of[kind]:
        begin_note(s)
        note_members(b, leader, kind)
        imply(s, NEVER, end_note(s))
    elif b.members[leader] == b.size_of[kind]:
        if exits.count:
            wall_off(b, leader, kind)
    elif exits.converge:
        take_only_neighbour(b, leader, kind, exits.cell)
    else:
        for _ in range(b.members[leader]):
            for direction in range(4):
                if is_open(s, holds(b, cell + b.step[direction], kind)):
                    bar_overflow(b, cell + b.step[direction], kind)
            cell = b.next_member[cell]
        if s.trail_size == before:
            force_bottleneck(b, leader, kind)
    if b.has_clue and s.trail_size == before and not s.in_conflict:
        require_clue(b, leader, kind)


# Fragments whose size is not known


cdef void strike_outgrown(Board* b, int leader) noexcept nogil:
    """A fragment is of no kind that is smaller than itself."""
    cdef Solver* s = &b.solver
    cdef int kind
    for kind in range(b.kinds):
        if (b.largest if kind == b.other else b.size_of[kind]) < b.members[leader]:
            if not is_false(s, holds(b, leader, kind)):
                begin_note(s)
                note_joins(b, leader)
                imply(s, holds(b, leader, kind) ^ 1, end_note(s))
                return


cdef void check_edges(Board* b, int leader) noexcept nogil:
    """There is no wall inside a fragment, and it joins no neighbour that it would overflow."""
    cdef Solver* s = &b.solver
    cdef int _, direction, beside, kind, cell = leader
    for _ in range(b.members[leader]):
        for direction in range(4):
            beside = cell + b.step[direction]
            if b.leader[beside] != leader:
                kind = kind_at(b, beside)
                if kind != NO_KIND and kind != b.other and is_open(s, holds(b, cell, kind)):
                    bar_overflow(b, cell, kind)
            elif not is_true(s, joined(b, cell, direction)):
                begin_note(s)
                note_joins(b, leader)
                imply(s, joined(b, cell, direction), end_note(s))
                return
        cell = b.next_member[cell]


cdef void part_twins(Board* b, int leader) noexcept nogil:
    """Two enclosed regions of one unnamed size do not touch."""
    cdef Solver* s = &b.solver
    cdef int _, direction, twin, cell = leader
    b.stamp += 1
    b.reached[leader] = b.stamp
    for _ in range(b.members[leader]):
        for direction in range(4):
            twin = b.leader[cell + b.step[direction]]
            if b.members[twin] == b.members[leader] and b.reached[twin] != b.stamp:
                b.reached[twin] = b.stamp
                if is_true(s, holds(b, twin, b.other)) and exits_of(b, twin).count == 0:
                    begin_note(s)
                    note_shape(b, leader)
                    note_shape(b, twin)
                    imply(s, NEVER, end_note(s))
                    return
        cell = b.next_member[cell]


cdef void stop_or_leave(Board* b, int leader, literal stop, literal leave) noexcept nogil:
    """A fragment with at most one open edge, `leave`, takes it or is of the kind of its size, `stop`."""
    cdef Solver* s = &b.solver
    if leave == NEVER:
        stop, leave = leave, stop
    if is_false(s, stop) and not is_true(s, leave):
        begin_note(s)
        note_shape(b, leader)
        note(s, stop ^ 1)
        imply(s, leave, end_note(s))


cdef void check_unnamed(Board* b, int leader, int kind) noexcept nogil:
    cdef Solver* s = &b.solver
    cdef int size = b.members[leader], own = b.kind_of_size[size], before = s.trail_size
    cdef Exits exits = exits_of(b, leader)
    if size > 1:
        strike_outgrown(b, leader)
        check_edges(b, leader)
    if exits.count <= 1 and s.trail_size == before and not s.in_conflict:
        stop_or_leave(b, leader, NEVER if own == NO_KIND else holds(b, leader, own), exits.edge)
    if s.trail_size != before or s.in_conflict:
        schedule(&b.fragments, leader)
    elif exits.count == 0:
        part_twins(b, leader)
    elif kind != NO_KIND and size < b.size_of[kind]:
        force_bottleneck(b, leader, kind)


cdef inline void check_fragment(Board* b, int leader) noexcept nogil:
    cdef int kind = kind_at(b, leader)
    b.solver.steps += b.members[leader]
    if kind == NO_KIND or kind == b.other:
        check_unnamed(b, leader, kind)
    else:
        check_named(b, leader, kind)


cdef bint deduce(Board* b, int64_t until) noexcept nogil:
    cdef Solver* s = &b.solver
    cdef int item
    while not s.in_conflict and not s.out_of_memory:
        if s.steps >= until:
            return False
        if s.head < s.trail_size:
            propagate_literals(b, until)
        elif b.fragments.size:
            item = take_next(&b.fragments)
            if b.leader[item] == item:  # if not, the merge has put its leader on the agenda
                check_fragment(b, item)
        elif b.candidates.size:
            item = take_next(&b.candidates)
            if s.level <= b.last_pruned_level:
                strike_without_room(b, item)
        else:
            break
    return not s.out_of_memory
