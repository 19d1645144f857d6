# Reading a grid of any strides 64 cells at a time, and running long passes over it in slices.
#
# A *word* is 64 cells of one row; words are numbered in reading order. A *strip* is a column of words.
# The `vector` arguments are constants: true only under a function that is compiled for AVX2.

from cpython.buffer cimport PyBUF_STRIDES, PyObject_GetBuffer
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcpy, memset

from fastpoly._core.bits cimport low_bits, word, words_for


cdef extern from "cells.h" nogil:
    # Which of 64 cells, each `width` bytes, are the same at `a` and at `b`.
    word equal_portable "fp_equal_portable"(const char* a, const char* b, int width) noexcept
    word equal_avx2 "fp_equal_avx2"(const char* a, const char* b, int width) noexcept

    # Write 64 bits as bytes of 0 and 1.
    void unpack_portable "fp_unpack_portable"(uint8_t* cells, word bits) noexcept
    void unpack_avx2 "fp_unpack_avx2"(uint8_t* cells, word bits) noexcept

    # Give each solid cell labels[n], where n is the number of starts up to and with it; the others get 0.
    # The vector form paints 64 cells, and may read 72 labels.
    void paint_portable "fp_paint_portable"(
        int32_t* cells, int count, const int32_t* labels, word starts, word solid) noexcept
    void paint_avx2 "fp_paint_avx2"(int32_t* cells, const int32_t* labels, word starts, word solid) noexcept

cdef enum:
    WINDOW_BYTES = 66 * 8  # a word of the widest cells, and one more cell on each side
    SLICE = 1 << 15  # words between two looks at Ctrl-C
    WORTH_A_THREAD = 1 << 8  # less work than this keeps the GIL

ctypedef struct Grid:
    const char* data
    Py_ssize_t rows, cols, strips
    Py_ssize_t row_step, col_step  # in bytes, of either sign
    Py_ssize_t lowest, highest  # the offsets from `data` between which memory may be read
    int width  # bytes in a cell: 1, 2, 4 or 8

ctypedef struct Place:
    Py_ssize_t row, strip

ctypedef void (*Pass)(void* state, Py_ssize_t first, Py_ssize_t stop) noexcept nogil


cdef inline void describe_grid(Grid* grid, const Py_buffer* view, int down, int across) noexcept:
    """`down` and `across` are the axes of the buffer that serve as rows and as columns."""
    grid.data, grid.width = <const char*>view.buf, <int>view.itemsize
    grid.rows, grid.cols, grid.strips = view.shape[down], view.shape[across], words_for(view.shape[across])
    grid.row_step, grid.col_step = view.strides[down], view.strides[across]
    grid.lowest = min(0, (grid.rows - 1) * grid.row_step)
    grid.highest = max(0, (grid.rows - 1) * grid.row_step) + grid.cols * grid.width


cdef inline int open_grid(Grid* grid, object cells, Py_buffer* view) except -1:
    """Describe a 2-D buffer. The caller releases `view`, which starts zeroed, whatever happens."""
    PyObject_GetBuffer(cells, view, PyBUF_STRIDES)
    if view.ndim != 2 or view.itemsize not in (1, 2, 4, 8) or view.len == 0:
        raise ValueError("a grid is a 2-D buffer of cells of 1, 2, 4 or 8 bytes, and is not empty")
    describe_grid(grid, view, 0, 1)
    return 0


cdef inline Place place_of(const Grid* grid, Py_ssize_t number) noexcept nogil:
    return Place(number // grid.strips, number % grid.strips)


cdef inline void step_on(const Grid* grid, Place* place) noexcept nogil:
    place.strip += 1
    if place.strip == grid.strips:
        place.row += 1
        place.strip = 0


cdef inline word inside(const Grid* grid, Py_ssize_t strip) noexcept nogil:
    """The bits of a word in `strip` that stand for cells."""
    return low_bits(grid.cols - 64 * strip)


cdef inline void copy_cells(
    char* target, const char* source, Py_ssize_t count, Py_ssize_t step, int width
) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(count):
        memcpy(target + k * width, source + k * step, width)


cdef inline void gather(
    char* target, const char* source, Py_ssize_t count, Py_ssize_t step, int width
) noexcept nogil:
    """Put cells that are `step` bytes apart side by side. A constant width makes each copy one move."""
    if step == width:
        memcpy(target, source, count * width)
    elif width == 1:
        copy_cells(target, source, count, step, 1)
    elif width == 2:
        copy_cells(target, source, count, step, 2)
    elif width == 4:
        copy_cells(target, source, count, step, 4)
    else:
        copy_cells(target, source, count, step, 8)


cdef inline const char* window(const Grid* grid, Py_ssize_t row, Py_ssize_t strip, char* room) noexcept nogil:
    """The cells of a word side by side, readable from index -1 to 64. Those outside the row are rubbish."""
    cdef int width = grid.width
    cdef Py_ssize_t col = 64 * strip
    cdef Py_ssize_t offset = row * grid.row_step + col * grid.col_step
    if grid.col_step == width and offset - width >= grid.lowest and offset + 65 * width <= grid.highest:
        return grid.data + offset
    cdef Py_ssize_t first = -1 if col else 0
    gather(
        room + (first + 1) * width, grid.data + (offset + first * grid.col_step),
        min(65, grid.cols - col) - first, grid.col_step, width,
    )
    return room + width


cdef inline word equal_cells(const char* a, const char* b, int width, bint vector) noexcept nogil:
    return equal_avx2(a, b, width) if vector else equal_portable(a, b, width)


cdef inline void repeat_cell(char* room, const char* cell, int width) noexcept nogil:
    """Fill `room` with a word of one value, to compare against."""
    if width == 1:
        memset(room, cell[0], 64)
    else:
        gather(room, cell, 64, 0, width)


cdef inline int run_slice(Pass work, void* state, Py_ssize_t first, Py_ssize_t stop) except -1:
    if stop - first < WORTH_A_THREAD:
        work(state, first, stop)
        return 0
    with nogil:
        work(state, first, stop)
    return PyErr_CheckSignals()


cdef inline int run_pass(Pass work, void* state, Py_ssize_t first, Py_ssize_t stop) except -1:
    """Do `work` on a range, a slice at a time."""
    while first < stop:
        run_slice(work, state, first, min(first + SLICE, stop))
        first += SLICE
    return 0
