cimport cython
from libc.stdint cimport int8_t

from fastpoly._core.arena cimport Arena

# The *rank* of two copies that touch is the most coronas that they may have together, as far as is known.
cdef enum:
    APART = -2
    OVERLAPPING = -1
    UNBOUNDED = 127

ctypedef struct Point:
    int row, col

ctypedef struct Outline:  # of one orientation
    Point* cells
    Point* halo
    int halo_size


@cython.final
cdef class PairTable:
    cdef Arena arena
    cdef int count, size, phases  # the orientations, and the cells of each
    cdef int reach  # no copy that touches another is shifted further from it
    cdef Outline* outlines
    cdef int8_t* ranks
    cdef list isometries, shifts

    # Of orientation `first`, unshifted, and the copy (second, row, col).
    cdef int8_t* rank_of(self, int first, int second, int row, int col) noexcept nogil
