from libc.stdint cimport int64_t

from fastpoly.cover.kernels.layered.store cimport Buffer, Store

cdef enum:
    DEAD = 0  # the node with no solution
    SINK = 1  # the node whose one solution is empty
    INNER = 2  # the first of the others


cdef struct Edge:
    int option  # or NO_CHOICE
    int child


# Every cover of a model, as the paths from the root to the sink. A subclass builds it in slices.
cdef class Diagram(Store):
    cdef readonly bint overflowed  # it ran out of room, and is of no use
    cdef readonly bint finished
    cdef int n_options, root
    cdef bint children_first  # how the inner nodes are ordered; otherwise parents come first
    cdef Buffer edges
    cdef Buffer ends  # of ints, by node: its edges run from the end of the node before to this

    cdef int begin(self, int n_options, Py_ssize_t memory) except -1
    # Make a node of the edges since the last one, and return it; DEAD if there is no room.
    cdef int close_node(self) noexcept nogil
    # Spend about `effort` steps.
    cdef void grow(self, int64_t effort) noexcept nogil
