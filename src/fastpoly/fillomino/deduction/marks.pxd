# Pencil marks on a Fillomino board, and the easy deductions on them.
#
# A cell's candidates are a set of kinds. A kind is a named size or, last of all, any other size. A cell is
# numbered once it has one candidate. A fragment is a largest set of cells known to be joined. Only given walls
# are stored: the others show in the candidates. Cells are numbered row by row, inside a frame of padding.

from libc.stdint cimport int64_t, uint8_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport word

cdef enum:  # why a cell lost candidates, as Inference in sentences.py has it
    GIVEN = 0
    SAME_OR_DIFFERENT = 1
    FULL_REGION = 2
    OVERFLOW = 3
    ENCLOSED = 4
    ONLY_EXIT = 5  # of a numbered fragment
    MUST_JOIN = 6  # the only exit of a blank one
    NO_ROOM = 7
    OUT_OF_REACH = 8
    BOTTLENECK = 9
    TRIAL = 10

cdef enum:  # the states of the marks; only `pop_level` leaves the last two
    SOUND = 0
    BROKEN = 1  # a contradiction was met
    HALTED = 2  # a cell was numbered while `halts` was set

cdef struct Mark:
    word candidates  # the same throughout a fragment; none in the padding
    int leader  # one cell that stands for the fragment
    int next_member  # a ring through the fragment
    int members  # by leader: how many
    int level  # at which this mark was last saved

cdef struct Saved:
    Mark mark
    int cell

cdef struct Level:  # all as it was just before the level began
    int saved_count
    int open_count
    int blanks

cdef struct Event:
    int cell
    int kind
    int rule
    int members  # of the cell's fragment
    int source  # a cell of the fragment that the rule looked at; for a trial, where the contradiction lay

cdef struct Marks:
    int rows
    int cols
    int cells  # padding included
    int[4] step  # by direction (right, down, left, up): from a cell to its neighbour
    uint8_t* walls  # by cell: a bit for each direction with a given wall
    bint has_walls

    int kinds
    int[64] size_of  # by kind; for the other sizes, the least of them
    word other  # the set of just that kind; empty if every allowed size is named
    word* exactly  # by size up to `cells`: the set of the kind that has this size
    word* at_least  # by size up to `cells`: the kinds that can have so many cells

    Mark* mark  # by cell
    int blanks  # the cells that are not numbered
    int* open_cells  # the first `open_count` of them are the cells that are not in a finished region
    int* open_place  # by cell: its place there
    int open_count
    int state
    int broken_at  # the cell of the contradiction
    int64_t steps  # work done so far

    Saved* saved
    int saved_count
    Level* levels
    int level

    int[2] waiting_count  # two stacks of cells whose fragments are to be examined: blank ones, numbered ones
    (int*)[2] waiting
    uint8_t* is_waiting  # by cell: a bit for each stack

    word lost  # the kinds whose fragments may have a new bottleneck
    word* doubts  # by cell: the kinds for which it may have lost room
    word* survivors  # by cell: the kinds that passed a trial, since when no neighbour has changed
    bint in_trial  # then the three above and the events are left alone

    Event* numbered  # NULL, or each cell that was numbered by a deduction, in order
    int numbered_count
    bint halts

    int64_t stamp  # a cell is marked if its entry in `reached` equals this
    int64_t* reached

cdef int open_marks(Marks* m, Arena arena, int rows, int cols, sizes, int largest, bint unnamed, int depth) except -1
cdef void keep(Marks* m, int cell, word kinds, int rule, int source) noexcept nogil
cdef void deduce_easily(Marks* m) noexcept nogil
cdef void push_level(Marks* m) noexcept nogil
cdef void pop_level(Marks* m) noexcept nogil


cdef inline int cell_at(const Marks* m, int index) noexcept nogil:
    """The cell at this index in the reading order of the board without padding."""
    return index + index // m.cols + m.cols + 2


cdef inline int index_of(const Marks* m, int cell) noexcept nogil:
    return cell - cell // (m.cols + 1) - m.cols - 1


cdef inline bint is_single(word kinds) noexcept nogil:
    """Whether the set has at most one kind."""
    return kinds & (kinds - 1) == 0


cdef inline bint is_walled(const Marks* m, int cell, int direction) noexcept nogil:
    return m.walls[cell] >> direction & 1
