from libc.stdint cimport int64_t, uint32_t

from fastpoly._core.bits cimport word
from fastpoly.cover.kernels.layered.store cimport Buffer, Store


# The states that a strip passes through as it is filled, numbered breadth first from the state of all zeros.
# A subclass says what follows a state. Each path to a state that `is_complete` is one way to fill a strip.
cdef class StateGraph(Store):
    cdef readonly bint overflowed  # it ran out of room, and is of no use
    cdef int words  # in a state
    cdef word* parent  # a copy of the state that is being expanded
    cdef Buffer states  # those after the first `distinct` may be repeats
    cdef Buffer targets  # of ints, by edge
    cdef Buffer ends  # of ints, by expanded state: its edges run from the end of the state before to this

    cdef int begin(self, int words, Py_ssize_t memory) except -1
    # Add an edge from `parent` to this state.
    cdef void link(self, const word* state) noexcept nogil
    cdef void merge_repeats(self) noexcept nogil

    # Call `link` for each state that follows `parent`, which it may spoil. Returns the steps spent.
    cdef int64_t expand(self) noexcept nogil
    # Whether a strip may end at this state between columns.
    cdef bint is_complete(self, const word* state) noexcept nogil


cdef inline int row_of(const word* state) noexcept nogil:
    """The row of the next cell to fill, in the low half of word 0. It is 0 between columns, and rises within one."""
    return <uint32_t>state[0]


cdef inline void keep_least(word* least, const word* other, int words) noexcept nogil:
    """Of the images of a state under the strip's symmetries, the least stands for all."""
    cdef int k = 0
    while k < words and least[k] == other[k]:
        k += 1
    if k < words and other[k] < least[k]:
        for k in range(words):
            least[k] = other[k]
