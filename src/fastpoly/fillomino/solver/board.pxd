# A Fillomino board as variables of a clause-learning solver.
#
# A cell has a variable for "joined to the cell on my right", one for "joined to the cell below", and one for
# each kind of region that may hold it. A kind is one of the named sizes, or `other`: any size that is not
# named. A fragment is a largest set of cells known to be joined. Cells are numbered row by row, with a
# frame of padding cells whose variables are all false.

from libc.stdint cimport int64_t, uint8_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.learning.cdcl cimport Solver, is_true, literal

cdef enum:
    NO_KIND = -1
    LARGEST_SMALL_REGION = 16

cdef enum:  # the directions, and the planes of the two edge variables
    RIGHT = 0
    DOWN = 1
    LEFT = 2
    UP = 3

# A queue that holds each number at most once.
cdef struct Agenda:
    int* items
    uint8_t* holds
    int capacity
    int first
    int size

cdef struct Merge:
    int absorbed  # the leader of the smaller fragment
    int position  # of the edge on the trail

cdef struct Board:
    Solver solver
    int rows
    int cols
    int cells  # padding included
    uint8_t* is_present  # by cell: false in the padding, and in the holes of a board that is cut out of another
    int[4] step  # by direction: from a cell to its neighbour
    int[4] edge  # by direction: from twice a cell to the literal of that edge

    int kinds
    int other  # the last kind, or NO_KIND if every allowed size is named
    int* size_of  # by kind, ascending; for `other`, its least size
    int* kind_of_size  # by size up to `cells`; NO_KIND if no region may have that size
    int largest  # no region is larger
    uint8_t* has_clue  # by cell; NULL unless every region must hold a clue
    int* last_kind  # by cell: its kind, if it has one

    # The fragments, as of the edges that have been propagated.
    int* leader  # by cell: one cell that stands for its fragment
    int* next_member  # by cell: a ring through its fragment
    int* members  # by leader: how many
    Merge* merges
    int merge_count

    int last_pruned_level  # up to this level of the solver, candidates without room are struck, to save search

    Agenda fragments  # cells whose fragment has changed, or has lost room
    Agenda candidates  # variables of kinds that may have lost room
    int* claimant  # by variable of a kind: a cell whose fragment counted on it last, or 0
    int64_t* losses  # by kind: rises whenever that kind loses room
    int64_t* roomy_at  # by variable of a kind: `losses` when it was last found to have room

    # Scratch for floods. A cell is marked if its entry in `reached` equals `stamp`.
    int64_t stamp
    int64_t* reached
    int* queue
    int* parent  # by place in the queue: the place from which it was reached
    int* depth  # by place in the queue: the least size of a region that holds it and the flood's source
    int* weight  # by place in the queue: the cells that were reached through it, itself included
    int* suspects

cdef int open_board(Board* b, Arena arena, int rows, int cols, sizes, int largest, bint unnamed, absent) except -1
cdef void propagate_literals(Board* b, int64_t until) noexcept nogil
cdef void rewind(Board* b) noexcept nogil
cdef int checked_cell(const Board* b, int index) except -1
cdef int check_memory(const Board* b) except -1
cdef tuple fragment_sizes(const Board* b)


cdef inline int cell_at(const Board* b, int index) noexcept nogil:
    """The cell at this index in the reading order of the board without padding."""
    return index + index // b.cols + b.cols + 2


cdef inline literal joined(const Board* b, int cell, int direction) noexcept nogil:
    return 2 * cell + b.edge[direction]


cdef inline literal holds(const Board* b, int cell, int kind) noexcept nogil:
    return 2 * ((2 + kind) * b.cells + cell)


cdef inline int kind_at(const Board* b, int cell) noexcept nogil:
    """The kind of a cell, or NO_KIND while that is open."""
    return b.last_kind[cell] if is_true(&b.solver, holds(b, cell, b.last_kind[cell])) else NO_KIND


cdef inline bint is_full(const Board* b) noexcept nogil:
    """Whether every variable is assigned."""
    return b.solver.trail_size == b.solver.variables - 1


cdef inline void schedule(Agenda* agenda, int item) noexcept nogil:
    cdef int place = agenda.first + agenda.size
    if not agenda.holds[item]:
        agenda.holds[item] = True
        agenda.items[place - agenda.capacity if place >= agenda.capacity else place] = item
        agenda.size += 1


cdef inline int take_next(Agenda* agenda) noexcept nogil:
    cdef int item = agenda.items[agenda.first]
    agenda.holds[item] = False
    agenda.first = agenda.first + 1 if agenda.first + 1 < agenda.capacity else 0
    agenda.size -= 1
    return item
