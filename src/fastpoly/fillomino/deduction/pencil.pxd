cimport cython
from libc.stdint cimport int64_t, uint8_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport word
from fastpoly.fillomino.deduction.marks cimport Event, Marks

cdef enum:  # the sets of deductions; each includes those before it
    EASY = 0
    MEDIUM = 1
    HARD = 2
    HARD_NEARBY = 3  # quicker than HARD, and nearly as strong: a trial is repeated only beside a change


@cython.final
cdef class Pencil:
    cdef Arena arena
    cdef Marks marks
    cdef int depth  # how many levels there is room for, besides that of a trial
    cdef int grade
    cdef object poll  # called now and then; it raises to stop the work
    cdef int64_t next_poll
    cdef uint8_t* has_clue  # by cell; NULL unless every region must hold a clue
    cdef Event* strikes  # NULL, or what the deductions of `grade` itself have struck, in order
    cdef int strike_count

    # Scratch for floods, by place in the queue.
    cdef int* queue
    cdef int* parent  # the place from which it was reached
    cdef int* weight  # the cells that were reached through it, itself included
    cdef int* suspects

    # Choose the deductions. Call it again after going back to a level that weaker ones had settled.
    cdef void use(self, int grade) noexcept nogil
    # Deduce until nothing more follows. The result does not depend on the order of the deductions.
    cdef int deduce(self) except -1 nogil
    cdef int stay_responsive(self) except -1 nogil

    cdef void strike_for(self, int cell, int kind, int rule, int source) noexcept nogil
    cdef int flood(self, word kind, int count, int goal) noexcept nogil
    cdef int start_flood(self, int leader) noexcept nogil
    cdef void check_room(self, int cell, int kind) noexcept nogil
    cdef void check_reach(self, int cell, int kind) noexcept nogil
    cdef int check_bottlenecks(self, int leader) except -1 nogil
    cdef int deduce_from_room(self) except -1 nogil
    cdef bint survives(self, int cell, int kind) noexcept nogil
    cdef int run_trials(self) except -1 nogil
    cdef int deduce_by_trials(self) except -1 nogil
    cdef int checked_cell(self, int index) except -1
    cdef list listed(self, const Event* events, int count)
