# The costs of a scan's moves, less the duals of the items that they cover, so that none is negative.
#
# A cover costs exactly `lower_bound`, plus its moves' costs, plus `end_cost` of its last state. So what a scan has
# paid so far bounds every cover that it may lead to.

cimport cython
from libc.stdint cimport int64_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport word
from fastpoly.cover.kernels.scan.stations cimport Stations


@cython.final
cdef class ReducedCosts:
    cdef Arena arena
    cdef readonly Stations stations
    cdef readonly int64_t lower_bound
    cdef readonly bint has_end_cost
    cdef int64_t* dual  # by item
    cdef int* position  # by item, or -1
    cdef int64_t* cost  # by move: an option, or n_options plus an optional position that is passed over

    cdef void lower_duals(self, const int64_t* full) noexcept nogil
    cdef void raise_duals(self, const int64_t* full) noexcept nogil
    cdef int64_t reduced(self, int option, int64_t full) noexcept nogil
    cdef int64_t base_uses(self, int item) noexcept nogil
    # For the counted items that have a dual: how far their uses are from the bound that the lower bound assumes.
    cdef int64_t end_cost(self, const word* state) noexcept nogil
