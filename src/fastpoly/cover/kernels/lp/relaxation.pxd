# The linear relaxation of "the cheapest cover": each open option is taken by a fraction from 0 to 1.
#
# Floating point only looks for duals of the items. `certify` rounds them, and works out in integers a
# lower bound on every cover's cost, which holds whatever the duals are.

cimport cython
from libc.stdint cimport int64_t, uint8_t

from fastpoly._core.arena cimport Arena
from fastpoly.cover.model cimport SECONDARY, Model

cdef enum Status:
    OPEN
    TAKEN
    BANNED


cdef struct Variable:  # the fraction of an option, or the dual of an item
    double value  # after the latest step
    double point  # where the next step starts
    double anchor  # the value at the latest restart
    double step  # its own share of the step size


@cython.final
cdef class Relaxation:
    cdef Arena arena
    cdef readonly Model model
    cdef int64_t* cost  # by option
    cdef double unit  # the cost that counts as 1 in floating point
    cdef int64_t dual_limit  # no dual is further from 0, so no sum overflows

    # The choices so far, which the owner makes. `load` takes them in.
    cdef uint8_t* status  # by option
    cdef int* low  # by item: its bounds, within those of the model
    cdef int* high
    cdef int* used  # by item: the uses by taken options
    cdef int* offered  # by item: the uses by open options

    # What is open. A column is an open option, and a row an item whose bounds can still be broken.
    cdef int n_columns, n_rows
    cdef int* option  # by column
    cdef int* item  # by row
    cdef int* row  # by item, or -1
    cdef int* start  # by column: where its rows start in `entries`, each as often as it is used
    cdef int* entries
    cdef int64_t spent  # on the taken options

    cdef Variable* fractions  # by column
    cdef Variable* duals  # by row
    cdef double* scaled  # by column: its cost in units
    cdef double* dual_point  # by row: the point of its dual
    cdef double* activity  # by row: scratch
    cdef float* warm  # a fraction for each option, then a dual for each item: `load` starts from them
    cdef double weight  # the step size of duals; its inverse is that of fractions
    cdef double first_residual, last_residual
    cdef int64_t age  # the steps since the latest restart
    cdef readonly int64_t steps, work
    cdef readonly double residual

    # From `certify`: a cover costs at least `lower_bound`, and `reduced` more for each column that it takes.
    # For one whose `reduced` is negative, it costs that much more not to take it.
    cdef readonly int64_t lower_bound
    cdef int64_t* dual  # by row
    cdef int64_t* reduced  # by column

    cdef void load(self) noexcept nogil
    cdef void keep_warm(self) noexcept nogil
    cdef void step(self) noexcept nogil
    cdef void restart(self) noexcept nogil
    cdef void certify(self) noexcept nogil


cdef inline int uses(Model model, int item, int mark) noexcept nogil:
    """What an entry counts towards its item's bounds. One with a colour may be shared, and counts nothing."""
    return 1 + mark if model.low[item] != SECONDARY else mark == 0
