# Reading a grid of any strides 64 cells at a time.
#
# Rows are numbered on through the layers; a flat grid has one layer. A *word* is 64 cells of one row; words are
# numbered in reading order. A *strip* is a column of words.
# The `vector` arguments are constants: true only under a function that is compiled for AVX2.

from cpython.buffer cimport PyBUF_STRIDES, PyObject_GetBuffer
from libc.stdint cimport INT32_MAX, int32_t, uint8_t
from libc.string cimport memcpy, memset

from fastpoly._core.bits cimport low_bits, word, words_for


cdef extern from "cells.h" nogil:
    # Add to a counter that other threads use, and return what it was.
    Py_ssize_t atomic_add "fp_atomic_add"(Py_ssize_t* counter, Py_ssize_t amount) noexcept

    # Which of 64 cells, each `width` bytes, are the same at `a` and at `b`.
    word equal_portable "fp_equal_portable"(const char* a, const char* b, int width) noexcept
    word equal_avx2 "fp_equal_avx2"(const char* a, const char* b, int width) noexcept

    # Write 64 bits as bytes of 0 and 1.
    void unpack_portable "fp_unpack_portable"(uint8_t* cells, word bits) noexcept
    void unpack_avx2 "fp_unpack_avx2"(uint8_t* cells, word bits) noexcept

    # Give each solid cell labels[n], where n is the number of starts up to and with it; the others get 0.
    # The vector form may read 72 labels.
    void paint_portable "fp_paint_portable"(
        int32_t* cells, int count, const int32_t* labels, word starts, word solid) noexcept
    void paint_avx2 "fp_paint_avx2"(int32_t* cells, int count, const int32_t* labels, word starts, word solid) noexcept

cdef enum:
    WINDOW_BYTES = 66 * 8  # a word of the widest cells, and one more cell on each side

ctypedef struct Grid:
    const char* data
    Py_ssize_t layers, height, rows, cols, strips  # `rows` is `layers * height`
    Py_ssize_t row_step, col_step  # in bytes, of either sign
    Py_ssize_t layer_gap  # the bytes from one layer to the next, less those of its rows
    Py_ssize_t lowest, highest  # the offsets from `data` between which memory may be read
    int width  # bytes in a cell: 1, 2, 4 or 8
    int slant  # how many axes besides the first a step to a neighbour may change: 0, 1 or 2
    bint layers_wrap, rows_wrap, cols_wrap

ctypedef struct Place:
    Py_ssize_t layer, row, strip


cdef inline int describe_grid(Grid* grid, const Py_buffer* view, int slant, int wrap) except -1:
    """Bit k of `wrap` joins the ends of axis k. Axes of one cell are left out, which lengthens the rows."""
    cdef Py_ssize_t sides[3]
    cdef Py_ssize_t steps[3]
    cdef bint joined[3]
    cdef int axis, slot = 2
    if not (2 <= view.ndim <= 3 and view.itemsize in (1, 2, 4, 8) and 0 < view.len // view.itemsize <= INT32_MAX):
        raise ValueError("a grid is a 2-D or 3-D buffer of cells of 1, 2, 4 or 8 bytes, neither empty nor huge")
    for axis in range(3):
        sides[axis], steps[axis], joined[axis] = 1, 0, False
    for axis in reversed(range(view.ndim)):
        if view.shape[axis] > 1:
            sides[slot], steps[slot], joined[slot] = view.shape[axis], view.strides[axis], wrap >> axis & 1
            slot -= 1
    grid.data, grid.width, grid.slant = <const char*>view.buf, <int>view.itemsize, slant
    grid.layers, grid.height, grid.cols = sides[0], sides[1], sides[2]
    grid.rows, grid.strips = grid.layers * grid.height, words_for(grid.cols)
    grid.layer_gap, grid.row_step, grid.col_step = steps[0] - grid.height * steps[1], steps[1], steps[2]
    grid.layers_wrap, grid.rows_wrap, grid.cols_wrap = joined[0], joined[1], joined[2]
    grid.lowest, grid.highest = 0, grid.cols * grid.width
    for axis in range(2):
        grid.lowest += min(0, (sides[axis] - 1) * steps[axis])
        grid.highest += max(0, (sides[axis] - 1) * steps[axis])
    return 0


cdef inline int open_grid(Grid* grid, object cells, Py_buffer* view, int slant, int wrap) except -1:
    """Describe a buffer. The caller releases `view`, which starts zeroed, whatever happens."""
    PyObject_GetBuffer(cells, view, PyBUF_STRIDES)
    return describe_grid(grid, view, slant, wrap)


cdef inline bint wraps(const Grid* grid) noexcept nogil:
    return grid.layers_wrap or grid.rows_wrap or grid.cols_wrap


cdef inline Py_ssize_t on_axis(Py_ssize_t index, Py_ssize_t side, bint joined) noexcept nogil:
    """Where an index that may be one step off the axis lands; -1 if nowhere."""
    if 0 <= index < side:
        return index
    if not joined:
        return -1
    return 0 if index == side else side - 1


cdef inline Place place_of(const Grid* grid, Py_ssize_t number) noexcept nogil:
    cdef unsigned int row = <unsigned int>number // <unsigned int>grid.strips  # a narrow division is quicker
    return Place(row // <unsigned int>grid.height, row, number - row * grid.strips)


cdef inline void step_on(const Grid* grid, Place* place) noexcept nogil:
    place.strip += 1
    if place.strip == grid.strips:
        place.row += 1
        place.strip = 0
        place.layer += place.row == (place.layer + 1) * grid.height


cdef inline Py_ssize_t offset_of(const Grid* grid, Place at) noexcept nogil:
    """The bytes from `data` to the first cell of a word."""
    return at.layer * grid.layer_gap + at.row * grid.row_step + 64 * at.strip * grid.col_step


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


cdef inline const char* window(const Grid* grid, Place at, char* room) noexcept nogil:
    """The cells of a word side by side, readable from index -1 to 64. Those outside the row are rubbish."""
    cdef int width = grid.width
    cdef Py_ssize_t offset = offset_of(grid, at)
    if grid.col_step == width and offset - width >= grid.lowest and offset + 65 * width <= grid.highest:
        return grid.data + offset
    cdef Py_ssize_t first = -1 if at.strip else 0
    gather(
        room + (first + 1) * width, grid.data + (offset + first * grid.col_step),
        min(65, grid.cols - 64 * at.strip) - first, grid.col_step, width,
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
