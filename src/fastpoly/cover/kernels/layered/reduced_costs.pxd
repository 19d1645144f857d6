# The costs of a scan's moves, less the prices of the items that they cover, so that none is negative.
#
# A cover costs exactly `floor`, plus its moves' costs, plus `surcharge` of its last state. So what a scan has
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
    cdef readonly int64_t floor
    cdef readonly bint has_surcharge
    cdef int64_t* price  # by item
    cdef int* position  # by item, or -1
    cdef int64_t* cost  # by move: an option, or n_options plus an optional position that is passed over

    cdef void lower_prices(self, const int64_t* full) noexcept nogil
    cdef void raise_prices(self, const int64_t* full) noexcept nogil
    cdef int64_t reduced(self, int option, int64_t full) noexcept nogil
    cdef int64_t base_uses(self, int item) noexcept nogil
    # For the counted items that have a price: how far their uses are from the bound that the floor assumes.
    cdef int64_t surcharge(self, const word* state) noexcept nogil
