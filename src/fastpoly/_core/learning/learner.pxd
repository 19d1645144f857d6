from libc.stdint cimport int64_t, uint8_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.learning.cdcl cimport Solver, literal


# The clause-learning loop: propagate, learn, restart and decide, within a budget of steps. A client extends
# this class, opens a solver of its own and attaches it, and overrides the first five methods.
cdef class Learner:
    cdef Arena arena
    cdef Solver* solver  # the client's, who also closes it
    cdef literal* path
    cdef uint8_t* is_fork
    cdef int path_size
    cdef list given_facts
    cdef bint offered  # whether the solver has been told which variables to decide
    cdef int64_t next_restart  # in conflicts
    cdef readonly bint finished
    cdef readonly int64_t tally

    # Follow up the trail from `head`, clauses included, until nothing follows or there is a conflict.
    # False if `steps` reached `until` first, or memory ran out.
    cdef bint propagate(self, int64_t until) noexcept nogil
    # The solver has just gone back to an earlier level: undo what was derived from `head` on.
    cdef void follow_back(self, bint after_conflict) noexcept nogil
    # Call `offer` for the variables to decide. It runs once, when the first free decision is due.
    cdef void offer_variables(self) noexcept nogil
    # An open literal. By default, the most active.
    cdef literal next_decision(self) noexcept nogil
    # The conflicts from now until the next restart.
    cdef int64_t restart_interval(self) noexcept nogil

    cdef int attach(self, Solver* solver) except -1
    cdef int load(self, unit) except -1
    cdef int check_memory(self) except -1
    cdef void go_back(self, int level) noexcept nogil
    # Search until every variable is assigned (True), the unit is finished, or `steps` reaches `until`.
    cdef bint reach_solution(self, int64_t until) noexcept nogil
    # Count the solution that was reached, and go on to the rest.
    cdef void leave_solution(self) noexcept nogil
    cdef void turn_last_fork(self, int steps) noexcept nogil
    cdef list entries(self, int steps)
