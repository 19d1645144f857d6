"""The variables of a Fillomino board, its fragments, and the rules that bind two neighbouring cells."""

from libc.stdint cimport int64_t, uint8_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.learning.cdcl cimport (
    ALWAYS,
    Solver,
    add_clause,
    assume,
    because,
    imply,
    is_false,
    is_open,
    is_true,
    literal,
    open_solver,
    visit_clauses,
)


cdef int open_board(Board* b, Arena arena, int rows, int cols, sizes, int largest, bint unnamed, absent) except -1:
    """Set up a zeroed board without clues. `close_solver` must follow, as for `open_solver`.

    `sizes` are the named ones, ascending. The rest up to `largest` are allowed if `unnamed` is set.
    `absent` are the indices in reading order of cells that are not part of the board.
    """
    cdef int index, stride = cols + 1
    if rows < 1 or cols < 1 or not 1 <= largest <= <int64_t>rows * cols <= 1 << 20:
        raise ValueError("the board's size is out of range")
    b.rows, b.cols, b.cells = rows, cols, (rows + 2) * stride + 1
    if not sizes or <int64_t>b.cells * (len(sizes) + 3) > 1 << 26:
        raise ValueError("the number of sizes is out of range")
    b.step[:] = [1, stride, -1, -stride]
    b.edge[:] = [0, 2 * b.cells, -2, 2 * (b.cells - stride)]
    name_sizes(b, arena, sizes, largest, unnamed)
    open_solver(&b.solver, arena, (2 + b.kinds) * b.cells, 8 * b.cells)
    allocate(b, arena)
    for index in range(rows * cols):
        b.is_present[cell_at(b, index)] = True
    for index in absent:
        b.is_present[checked_cell(b, index)] = False
    lay_out(b, <literal*>arena.take(b.kinds, sizeof(literal)))
    return check_memory(b)


cdef int checked_cell(const Board* b, int index) except -1:
    if not 0 <= index < b.rows * b.cols:
        raise ValueError("a cell is not on the board")
    return cell_at(b, index)


cdef int check_memory(const Board* b) except -1:
    if b.solver.out_of_memory:
        raise MemoryError("the Fillomino solver ran out of memory")
    return 0


cdef tuple fragment_sizes(const Board* b):
    """The rows of the board, with the size of each cell's fragment."""
    cdef int row, col
    return tuple([
        tuple([b.members[b.leader[cell_at(b, row * b.cols) + col]] for col in range(b.cols)])
        for row in range(b.rows)
    ])


cdef int name_sizes(Board* b, Arena arena, sizes, int largest, bint unnamed) except -1:
    cdef int size
    b.size_of = <int*>arena.take(len(sizes) + 1, sizeof(int))
    b.kind_of_size = <int*>arena.take(b.cells + 1, sizeof(int))
    b.other, b.largest = NO_KIND, largest
    for size in range(b.cells + 1):
        b.kind_of_size[size] = NO_KIND
    for size in sizes:
        if not b.size_of[max(b.kinds - 1, 0)] < size <= largest:
            raise ValueError("the sizes must ascend, up to the largest")
        b.size_of[b.kinds], b.kind_of_size[size] = size, b.kinds
        b.kinds += 1
    for size in range(largest if unnamed else 0, 0, -1):
        if b.kind_of_size[size] == NO_KIND:
            b.other = b.kind_of_size[size] = b.kinds
            b.size_of[b.other] = size
    b.kinds += b.other != NO_KIND
    return 0


cdef int open_agenda(Agenda* agenda, Arena arena, int capacity) except -1:
    agenda.items = <int*>arena.take(capacity, sizeof(int))
    agenda.holds = <uint8_t*>arena.take(capacity, sizeof(uint8_t))
    agenda.capacity = capacity
    return 0


cdef int allocate(Board* b, Arena arena) except -1:
    b.is_present = <uint8_t*>arena.take(b.cells + b.step[DOWN], sizeof(uint8_t))
    b.last_kind = <int*>arena.take(b.cells, sizeof(int))
    b.leader = <int*>arena.take(b.cells, sizeof(int))
    b.next_member = <int*>arena.take(b.cells, sizeof(int))
    b.members = <int*>arena.take(b.cells, sizeof(int))
    b.merges = <Merge*>arena.take(b.cells, sizeof(Merge))
    open_agenda(&b.fragments, arena, b.cells)
    open_agenda(&b.candidates, arena, b.solver.variables)
    b.claimant = <int*>arena.take(b.solver.variables, sizeof(int))
    b.losses = <int64_t*>arena.take(b.kinds, sizeof(int64_t))
    b.roomy_at = <int64_t*>arena.take(b.solver.variables, sizeof(int64_t))
    b.reached = <int64_t*>arena.take(b.cells, sizeof(int64_t))
    b.queue = <int*>arena.take(b.cells, sizeof(int))
    b.parent = <int*>arena.take(b.cells, sizeof(int))
    b.depth = <int*>arena.take(b.cells, sizeof(int))
    b.suspects = <int*>arena.take(b.cells, sizeof(int))
    b.weight = <int*>arena.take(b.cells, sizeof(int))
    return 0


cdef inline bint is_padding(const Board* b, int cell) noexcept nogil:
    return not b.is_present[cell]


cdef void forbid_loose_end(Board* b, int cell) noexcept nogil:
    """Of the four edges that meet at this cell's lower right corner, never just one is a wall."""
    cdef literal[4] walls
    cdef int index
    walls[0], walls[1] = joined(b, cell, RIGHT) ^ 1, joined(b, cell + b.step[DOWN], RIGHT) ^ 1
    walls[2], walls[3] = joined(b, cell, DOWN) ^ 1, joined(b, cell + b.step[RIGHT], DOWN) ^ 1
    for index in range(4):
        walls[index] ^= 1
        add_clause(&b.solver, walls, 4)
        walls[index] ^= 1


cdef void lay_out(Board* b, literal* clause) noexcept nogil:
    """Wall off the padding, and give every other cell at least one kind."""
    cdef Solver* s = &b.solver
    cdef int cell, kind, direction
    for cell in range(b.cells):
        b.leader[cell], b.next_member[cell], b.members[cell] = cell, cell, 1
        for direction in range(2):
            if is_padding(b, cell) or is_padding(b, cell + b.step[direction]):
                assume(s, joined(b, cell, direction) ^ 1)
        if is_padding(b, cell):
            for kind in range(b.kinds):
                assume(s, holds(b, cell, kind) ^ 1)
    s.head = s.trail_size
    for kind in range(b.kinds):
        b.losses[kind] = 1
    for cell in range(b.cells):
        if not is_padding(b, cell):
            schedule(&b.fragments, cell)
            for kind in range(b.kinds):
                clause[kind] = holds(b, cell, kind)
                schedule(&b.candidates, clause[kind] >> 1)
            add_clause(s, clause, b.kinds)
            forbid_loose_end(b, cell)


# Fragments


cdef inline void relabel(Board* b, int start, int leader) noexcept nogil:
    cdef int cell = start
    while True:
        b.leader[cell] = leader
        cell = b.next_member[cell]
        if cell == start:
            return


cdef inline void merge(Board* b, int kept, int absorbed) noexcept nogil:
    """Unite the fragments of two leaders. Swapping two links splices their rings, or parts them again."""
    if b.members[kept] < b.members[absorbed]:
        kept, absorbed = absorbed, kept
    relabel(b, absorbed, kept)
    b.next_member[kept], b.next_member[absorbed] = b.next_member[absorbed], b.next_member[kept]
    b.members[kept] += b.members[absorbed]
    b.merges[b.merge_count].absorbed, b.merges[b.merge_count].position = absorbed, b.solver.head - 1
    b.merge_count += 1


cdef void rewind(Board* b) noexcept nogil:
    """Follow the solver back to an earlier level, where nothing was left to deduce."""
    cdef int kept, absorbed
    while b.merge_count and b.merges[b.merge_count - 1].position >= b.solver.head:
        b.merge_count -= 1
        absorbed = b.merges[b.merge_count].absorbed
        kept = b.leader[absorbed]
        b.next_member[kept], b.next_member[absorbed] = b.next_member[absorbed], b.next_member[kept]
        b.members[kept] -= b.members[absorbed]
        relabel(b, absorbed, absorbed)
    while b.fragments.size:
        take_next(&b.fragments)
    while b.candidates.size:
        take_next(&b.candidates)


# Neighbours: joined cells are of one kind, and neighbours of one named size are joined.


cdef inline void revisit(Board* b, int cell) noexcept nogil:
    schedule(&b.fragments, b.leader[cell])


cdef inline void doubt(Board* b, literal candidate) noexcept nogil:
    if b.solver.level <= b.last_pruned_level:
        schedule(&b.candidates, candidate >> 1)


cdef inline void lose_room(Board* b, literal lit, int kind) noexcept nogil:
    """Regions of this kind can no longer grow through the cell of `lit` as they could."""
    b.losses[kind] += 1
    if b.claimant[lit >> 1]:
        revisit(b, b.claimant[lit >> 1])


cdef inline void on_kind(Board* b, int cell, int kind) noexcept nogil:
    cdef Solver* s = &b.solver
    cdef literal edge, beside, lit = holds(b, cell, kind)
    cdef int rival, direction
    b.last_kind[cell] = kind
    for rival in range(b.kinds):
        if rival != kind:
            imply(s, holds(b, cell, rival) ^ 1, because(lit, ALWAYS))
    for direction in range(4):
        edge, beside = joined(b, cell, direction), lit + 2 * b.step[direction]
        if is_true(s, edge):
            imply(s, beside, because(lit, edge))
        elif is_false(s, beside):
            imply(s, edge ^ 1, because(lit, beside ^ 1))
        elif kind == b.other:
            continue
        elif is_false(s, edge):
            imply(s, beside ^ 1, because(lit, edge ^ 1))
        elif is_true(s, beside):
            imply(s, edge, because(lit, beside))
    revisit(b, cell)


cdef inline void on_not_kind(Board* b, int cell, int kind) noexcept nogil:
    cdef Solver* s = &b.solver
    cdef literal edge, beside, lit = holds(b, cell, kind)
    cdef int direction
    for direction in range(4):
        edge, beside = joined(b, cell, direction), lit + 2 * b.step[direction]
        if is_false(s, beside):
            continue
        if is_true(s, edge):
            imply(s, beside ^ 1, because(lit ^ 1, edge))
        elif is_true(s, beside):
            imply(s, edge ^ 1, because(lit ^ 1, beside))
        else:
            doubt(b, beside)
    lose_room(b, lit, kind)
    if b.kind_of_size[b.members[b.leader[cell]]] == kind:  # the fragment cannot stay as it is
        revisit(b, cell)


cdef inline void on_join(Board* b, literal edge, int cell, int neighbour) noexcept nogil:
    cdef Solver* s = &b.solver
    cdef literal here, there
    cdef int kind
    for kind in range(b.kinds):
        here, there = holds(b, cell, kind), holds(b, neighbour, kind)
        if s.truth[here] != s.truth[there]:
            if is_open(s, here):
                here, there = there, here
            imply(s, there ^ is_false(s, here), because(edge, here ^ is_false(s, here)))
    if b.leader[cell] != b.leader[neighbour]:
        merge(b, b.leader[cell], b.leader[neighbour])
    revisit(b, cell)


cdef inline void on_wall(Board* b, literal edge, int cell, int neighbour) noexcept nogil:
    cdef Solver* s = &b.solver
    cdef literal here, there
    cdef int kind
    for kind in range(b.kinds):
        here, there = holds(b, cell, kind), holds(b, neighbour, kind)
        if is_false(s, here) or is_false(s, there):
            continue
        if kind != b.other and is_true(s, here):
            imply(s, there ^ 1, because(edge ^ 1, here))
        elif kind != b.other and is_true(s, there):
            imply(s, here ^ 1, because(edge ^ 1, there))
        else:
            doubt(b, here)
            doubt(b, there)
            lose_room(b, here, kind)
            lose_room(b, there, kind)
    revisit(b, cell)
    revisit(b, neighbour)


cdef void propagate_literals(Board* b, int64_t until) noexcept nogil:
    """Follow up new literals until none is left, there is a conflict, or `steps` reaches `until`."""
    cdef Solver* s = &b.solver
    cdef literal lit
    cdef int plane, cell
    while s.head < s.trail_size and not s.in_conflict and s.steps < until:
        lit = s.trail[s.head]
        s.head += 1
        s.steps += 1
        plane, cell = (lit >> 1) // b.cells, (lit >> 1) % b.cells
        if plane >= 2:
            if lit & 1:
                on_not_kind(b, cell, plane - 2)
            else:
                on_kind(b, cell, plane - 2)
        elif lit & 1:
            on_wall(b, lit ^ 1, cell, cell + b.step[plane])
        else:
            on_join(b, lit, cell, cell + b.step[plane])
        if s.watches[lit ^ 1].size:
            visit_clauses(s, lit ^ 1)
