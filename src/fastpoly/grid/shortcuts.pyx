"""The commonest calls, without the cost of checking their arguments in Python.

Each function returns None for anything out of the ordinary. The full path then takes it, or names the mistake.
"""

from cpython.buffer cimport PyBUF_STRIDES, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.long cimport PyLong_AsLongLongAndOverflow
from libc.stdint cimport INT32_MAX, int32_t, uint8_t, uint64_t

from fastpoly.grid.cells cimport Grid, describe_grid
from fastpoly.grid.filling cimport fill_grid
from fastpoly.grid.labelling cimport label_grid

import sys

cdef enum:
    CHECKED_IN_FULL = 4096  # lists of up to so many cells have all their values looked at
    WALK_SHARE = 64  # a walk gives way to a copy once its region has this part of the cells

cdef object modules = sys.modules
cdef object ndarray = None, empty, zeros, boolean_type, label_type
cdef frozenset plain_types


cdef bint meet_numpy() except -1:
    """Whether NumPy is loaded. It is not loaded here."""
    global ndarray, empty, zeros, boolean_type, label_type, plain_types
    if "numpy" not in modules:
        return False
    import numpy
    empty, zeros, boolean_type, label_type = numpy.empty, numpy.zeros, numpy.dtype(bool), numpy.dtype("int32")
    plain_types = frozenset([numpy.dtype(code) for code in "?bBhHiIlLqQ"])
    ndarray = numpy.ndarray
    return True


cdef Py_ssize_t index_below(object number, Py_ssize_t stop) except -2:
    """The number, if it is an int from 0 to below `stop`; otherwise -1."""
    cdef int overflow
    cdef long long value = PyLong_AsLongLongAndOverflow(number, &overflow) if type(number) is int else -1
    return value if 0 <= value < stop else -1


cdef int slant_of(object connectivity) except -2:
    """The slant of a flat grid, or -1."""
    cdef Py_ssize_t number = index_below(connectivity, 9)
    return 0 if number == 4 else 1 if number == 8 else -1


cdef Py_ssize_t number_of(object start, Py_ssize_t rows, Py_ssize_t cols) except -2:
    """The number of a cell in reading order, or -1."""
    if type(start) is not tuple or len(<tuple>start) != 2:
        return -1
    cdef Py_ssize_t row = index_below((<tuple>start)[0], rows), col = index_below((<tuple>start)[1], cols)
    return row * cols + col if row >= 0 and col >= 0 else -1


cdef bint open_plain(Grid* grid, bint* boolean, object array, object connectivity, Py_buffer* view) except -1:
    """Describe a flat array of whole numbers that is stored row by row. If it is one, the caller releases `view`."""
    cdef int slant = slant_of(connectivity)
    if slant < 0 or (ndarray is None and not meet_numpy()) or type(array) is not ndarray:
        return False
    kind = array.dtype
    boolean[0] = kind is boolean_type
    if not boolean[0] and kind not in plain_types:
        return False
    PyObject_GetBuffer(array, view, PyBUF_STRIDES)
    if view.ndim == 2 and 0 < view.shape[0] * view.shape[1] <= INT32_MAX and view.strides[1] == view.itemsize:
        describe_grid(grid, view, slant, 0)
        return True
    PyBuffer_Release(view)
    return False


cdef void* memory_of(object new_array) except NULL:
    """The cells of an array that nobody else holds, and so nobody can move."""
    cdef Py_buffer view
    PyObject_GetBuffer(new_array, &view, PyBUF_WRITABLE)
    cdef void* memory = view.buf
    PyBuffer_Release(&view)
    return memory


def plain_label(array, background, connectivity):
    cdef Grid grid
    cdef Py_buffer view
    cdef bint boolean
    cdef uint64_t zero = 0
    cdef char* unlabelled = NULL if background is None else <char*>&zero
    if background is not None and index_below(background, 1) < 0:
        return None
    if not open_plain(&grid, &boolean, array, connectivity, &view):
        return None
    try:
        if boolean and background is None:
            return None
        labels = empty((view.shape[0], view.shape[1]), label_type)
        return labels, label_grid(&grid, boolean, unlabelled, <int32_t*>memory_of(labels), None)
    finally:
        PyBuffer_Release(&view)


cdef object fill_plain(object array, object start, object connectivity, bint marked):
    """The region if it is to be `marked`, or else its size."""
    cdef Grid grid
    cdef Py_buffer view
    cdef bint boolean
    cdef Py_ssize_t number
    if not open_plain(&grid, &boolean, array, connectivity, &view):
        return None
    try:
        number = number_of(start, view.shape[0], view.shape[1])
        if number < 0:
            return None
        if not marked:
            return fill_grid(&grid, boolean, number, NULL, None)
        region = zeros((view.shape[0], view.shape[1]), boolean_type)
        fill_grid(&grid, boolean, number, <uint8_t*>memory_of(region), None)
        return region
    finally:
        PyBuffer_Release(&view)


def plain_flood(array, start, connectivity):
    return fill_plain(array, start, connectivity, True)


def plain_region_size(grid, start, connectivity):
    if is_listed(grid):
        return walk(grid, start, slant_of(connectivity))
    return fill_plain(grid, start, connectivity, False)


# A small region in lists, found without copying them

cdef inline bint is_listed(object value) noexcept:
    return type(value) is list or type(value) is tuple


cdef inline bint is_whole(object value) noexcept:
    return type(value) is int or type(value) is bool


cdef Py_ssize_t width_of(object rows) except -1:
    """The length of the rows, if they are alike and seem to hold numbers or text; otherwise 0."""
    if not rows or not (is_listed(rows[0]) or type(rows[0]) is str):
        return 0
    cdef Py_ssize_t cols = len(rows[0])
    cdef bint text = type(rows[0]) is str, small = len(rows) * cols <= CHECKED_IN_FULL
    for row in rows:
        if not (type(row) is str if text else is_listed(row)) or len(row) != cols:
            return 0
        if text and (<str>row).endswith(("\n", "\r")):
            return 0
        if small and not text:
            for value in row:
                if not is_whole(value):
                    return 0
    return cols


cdef object walk(object rows, object start, int slant):
    cdef Py_ssize_t height = len(rows), cols = width_of(rows), row, col, r, c
    cdef Py_ssize_t number = number_of(start, height, cols), most = min(16 + height * cols // WALK_SHARE, 1 << 16)
    if slant < 0 or number < 0:
        return None
    cdef bint text = type(rows[0]) is str
    cdef list todo = [number]
    cdef set found = {number}
    wanted = rows[number // cols][number % cols]
    if not (text or is_whole(wanted)):
        return None
    while todo:
        number = todo.pop()
        row, col = number // cols, number % cols
        for r in range(max(0, row - 1), min(height, row + 2)):
            for c in range(max(0, col - 1), min(cols, col + 2)):
                if (r != row) + (c != col) > slant + 1:
                    continue
                value = rows[r][c]
                if not (text or is_whole(value)) or len(found) > most:
                    return None
                if value == wanted and r * cols + c not in found:
                    found.add(r * cols + c)
                    todo.append(r * cols + c)
    return len(found)
