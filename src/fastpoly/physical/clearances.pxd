# How far one piece can slide before it meets another. Direction 2a is along axis a, and 2a + 1 against it.
# A vector is (layers, rows, cols) as one signed sum of fields of AXIS_BITS, so vectors add as integers.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport scramble

ctypedef int64_t vector

cdef enum:
    MOST_AXES = 7
    UNBOUNDED = 1 << 30  # the gap where nothing is in the way
    BLOCKS_SHIFT = 16

cdef struct Axis:
    vector step
    int64_t along[3]
    int64_t first[3]
    int64_t second[3]
    int divisor, lanes
    int stride  # positions in one step

# Consecutive cells of a lane. Its ends are (first, second, position), packed as a vector is.
cdef struct Run:
    int64_t low, high

# The runs of one form, ascending.
cdef struct Runs:
    Run* runs[MOST_AXES]
    int count[MOST_AXES]

# Of form a towards form b, which lies at `offset` from it.
cdef struct Clearance:
    uint64_t forms
    vector offset
    uint32_t flags  # bit d: a cannot step in direction d; bit BLOCKS_SHIFT + d: it cannot go on for ever
    int32_t gaps[2 * MOST_AXES]  # by direction, in steps; entries are cut short after the last axis

cdef struct Cache:
    Axis axes[MOST_AXES]
    int n_axes
    Runs* forms  # numbered from 1
    char* entries  # direct-mapped
    Py_ssize_t entry_size, mask
    Py_ssize_t misses  # since it last grew
    int64_t steps  # spent on misses, and not yet charged to a slice


@cython.final
cdef class Clearances:
    cdef Cache cache
    cdef Arena arena
    cdef dict numbers

    cdef int number_of(self, bytes form) except -1


cdef const Clearance* measured(Cache* cache, uint64_t forms, vector offset) noexcept nogil


cdef inline Clearance* entry_of(Cache* cache, uint64_t forms, vector offset) noexcept nogil:
    cdef uint64_t mixed = scramble(forms * 0x9E3779B97F4A7C15ULL + <uint64_t>offset)
    return <Clearance*>(cache.entries + <Py_ssize_t>(mixed & <uint64_t>cache.mask) * cache.entry_size)


cdef inline const Clearance* clearance(Cache* cache, int a, int b, vector offset) noexcept nogil:
    """It holds until the next call."""
    cdef uint64_t forms = <uint64_t>a << 32 | <uint64_t>b
    cdef const Clearance* entry = entry_of(cache, forms, offset)
    return entry if entry.forms == forms and entry.offset == offset else measured(cache, forms, offset)
