"""The commonest calls, without the cost of checking their arguments in Python.

Each function returns None for anything out of the ordinary. The full path then takes it, or names the mistake.
"""

cimport cython
from cpython.long cimport PyLong_AsLongLongAndOverflow
from cpython.object cimport PyObject, PyObject_CallFunctionObjArgs
from libc.stdint cimport INT32_MAX, int32_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from fastpoly.grid.cells cimport WINDOW_BYTES, Grid, describe_grid
from fastpoly.grid.filling cimport fill_grid
from fastpoly.grid.labelling cimport label_grid

import sys

from fastpoly.grid.ambiguity import separator_of

cdef enum:
    SMALL_BYTES = 2048  # an array up to this size is copied, with margins, so that it can be read in whole words
    CHECKED_IN_FULL = 4096  # lists of up to so many cells have all their values looked at
    WALK_SHARE = 64  # a walk gives way to a copy once its region has this part of the cells

# What follows the header of a NumPy array. Every extension built for NumPy 1 or 2 has this layout compiled in.
# Reading it saves a quarter of a small call, which the buffer protocol would take.
ctypedef struct ArrayFields:
    char* data
    int ndim
    Py_ssize_t* shape
    Py_ssize_t* strides
    PyObject* base
    PyObject* dtype

cdef object modules = sys.modules
cdef object ndarray = None, empty, zeros, boolean_type, label_type
cdef dict widths = {}  # of the integer types


cdef inline ArrayFields* fields_of(object array) noexcept:
    return <ArrayFields*>(<PyObject*>array + 1)


cdef inline object make(object maker, tuple shape, object dtype):
    """Under the stable ABI, a plain call would first pack its arguments in a tuple."""
    return PyObject_CallFunctionObjArgs(maker, <PyObject*>shape, <PyObject*>dtype, NULL)


cdef bint meet_numpy() except -1:
    """Whether a NumPy of the known layout is loaded. It is not loaded here."""
    global ndarray, empty, zeros, boolean_type, label_type
    if "numpy" not in modules:
        return False
    import numpy
    if not numpy.__version__.startswith(("1.", "2.")):
        return False
    widths.update({numpy.dtype(code): numpy.dtype(code).itemsize for code in "bBhHiIlLqQ"})
    empty, zeros, boolean_type, label_type = numpy.empty, numpy.zeros, numpy.dtype(bool), numpy.dtype("int32")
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


cdef void add_margins(Grid* grid, char* room) noexcept:
    """If the grid is small, move it to `room`, which has `SMALL_BYTES + WINDOW_BYTES`."""
    cdef Py_ssize_t size = grid.highest, width = grid.width
    if size <= SMALL_BYTES and grid.lowest == 0 and grid.col_step == width:
        memset(room, 0, 8)
        memcpy(room + 8, grid.data, size)
        memset(room + 8 + size, 0, 64 * width)
        grid.data, grid.lowest, grid.highest = room + 8, -width, size + 64 * width


cdef tuple open_plain(Grid* grid, bint* boolean, object array, object connectivity, char* room):
    """Describe a flat array of whole numbers that is stored row by row, and give its shape; or else None."""
    cdef int slant = slant_of(connectivity)
    cdef Py_buffer view
    if slant < 0 or (ndarray is None and not meet_numpy()) or type(array) is not ndarray:
        return None
    cdef ArrayFields* fields = fields_of(array)
    boolean[0] = fields.dtype == <PyObject*>boolean_type
    view.itemsize = 1 if boolean[0] else widths.get(<object>fields.dtype, 0)
    if not view.itemsize or fields.ndim != 2 or fields.strides[1] != view.itemsize:
        return None
    if not 0 < fields.shape[0] * fields.shape[1] <= INT32_MAX:
        return None
    view.buf, view.ndim, view.shape, view.strides = fields.data, 2, fields.shape, fields.strides
    view.len = fields.shape[0] * fields.shape[1] * view.itemsize
    describe_grid(grid, &view, slant, 0)
    add_margins(grid, room)
    return fields.shape[0], fields.shape[1]


def plain_label(tuple args not None, dict named not None):
    """The arguments are those of a call of `label`."""
    cdef Py_ssize_t given = len(args), unread = len(named)
    background, connectivity = args[1] if given > 1 else 0, args[2] if given > 2 else 4
    if unread and given < 3 and "connectivity" in named:
        connectivity, unread = named["connectivity"], unread - 1
    if unread and given < 2 and "background" in named:
        background, unread = named["background"], unread - 1
    return label_plain(args[0], background, connectivity) if 0 < given <= 3 and not unread else None


cdef object label_plain(object array, object background, object connectivity):
    cdef Grid grid
    cdef bint boolean
    cdef char room[SMALL_BYTES + WINDOW_BYTES]
    cdef uint64_t zero = 0
    cdef char* unlabelled = NULL if background is None else <char*>&zero
    if background is not None and index_below(background, 1) < 0:
        return None
    shape = open_plain(&grid, &boolean, array, connectivity, room)
    if shape is None or (boolean and background is None):
        return None
    labels = make(empty, shape, label_type)
    return labels, label_grid(&grid, boolean, unlabelled, <int32_t*>fields_of(labels).data, None)


cdef object fill_plain(object array, object start, object connectivity, bint marked):
    """The region if it is to be `marked`, or else its size."""
    cdef Grid grid
    cdef bint boolean
    cdef char room[SMALL_BYTES + WINDOW_BYTES]
    shape = open_plain(&grid, &boolean, array, connectivity, room)
    cdef Py_ssize_t number = -1 if shape is None else number_of(start, shape[0], shape[1])
    if number < 0:
        return None
    if not marked:
        return fill_grid(&grid, boolean, number, NULL, None, None)
    region = make(zeros, shape, boolean_type)
    fill_grid(&grid, boolean, number, <uint8_t*>fields_of(region).data, None, None)
    return region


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


@cython.boundscheck(True)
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
    return 0 if text and separator_of(rows) else cols


@cython.boundscheck(True)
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
