# A key is a cell in one integer: layer, row and column, in fields of AXIS_BITS, so keys sort in reading order.
# A form is a set of cells moved against the axes: the bytes of its keys, ascending.
# A motion is one of the 48 symmetries of the cube: 8 * (a permutation of the axes) + (a bit for each reversal).

from libc.stdint cimport int64_t

ctypedef int64_t key

cdef enum:
    AXIS_BITS = 21  # coordinates use all but the top one, so a key plus an offset never wraps onto a cell


cdef inline int coordinate(key cell, int axis) noexcept nogil:
    return (cell >> (AXIS_BITS * (2 - axis))) & ((1 << AXIS_BITS) - 1)


cdef inline const key* keys_of(bytes form) except NULL:
    return <const key*><const char*>form


cdef inline Py_ssize_t size_of(bytes form) except -1:
    return len(form) // <Py_ssize_t>sizeof(key)


# The number of layers, rows and columns that a form spans.
cdef void measure(const key* cells, Py_ssize_t count, int* extents) noexcept nogil
# A form of those extents after a motion, in `out`.
cdef void move_form(const key* cells, Py_ssize_t count, const int* extents, int motion, key* out) noexcept nogil
# Negative, zero or positive, as the first differing key of `a` is less or greater.
cdef int compare_forms(const key* a, const key* b, Py_ssize_t count) noexcept nogil
