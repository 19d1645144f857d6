"""Turning sets of cells; geometry.pxd defines keys, forms and motions."""

from libc.stdlib cimport qsort

from fastpoly._core.arena cimport Arena
from fastpoly._core.sorting cimport sort_numbers
from fastpoly.cover.model cimport pack_ints

# After a motion, axis i runs along what was axis SOURCE[motion // 8][i], and backwards if its bit i is set.
cdef int[6][3] SOURCE = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]]


cdef int by_value(const void* a, const void* b) noexcept nogil:
    return compare_forms(<const key*>a, <const key*>b, 1)


cdef int compare_forms(const key* a, const key* b, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        if a[i] != b[i]:
            return -1 if a[i] < b[i] else 1
    return 0


cdef void measure(const key* cells, Py_ssize_t count, int* extents) noexcept nogil:
    cdef Py_ssize_t i
    cdef int axis
    for axis in range(3):
        extents[axis] = 0
        for i in range(count):
            extents[axis] = max(extents[axis], coordinate(cells[i], axis) + 1)


cdef inline key move_cell(key cell, const int* extents, int motion) noexcept nogil:
    cdef key result = 0
    cdef int axis, source, value
    for axis in range(3):
        source = SOURCE[motion >> 3][axis]
        value = coordinate(cell, source)
        result = result << AXIS_BITS | (extents[source] - 1 - value if motion >> axis & 1 else value)
    return result


cdef void move_form(const key* cells, Py_ssize_t count, const int* extents, int motion, key* out) noexcept nogil:
    cdef Py_ssize_t i
    if count == <key>extents[0] * extents[1] * extents[2] and count > 64:
        fill_box(extents[SOURCE[motion >> 3][0]], extents[SOURCE[motion >> 3][1]], extents[SOURCE[motion >> 3][2]], out)
        return
    for i in range(count):
        out[i] = move_cell(cells[i], extents, motion)
    sort_numbers(out, count)


cdef void fill_box(key layers, key rows, key cols, key* out) noexcept nogil:
    cdef key layer, row, col
    for layer in range(layers):
        for row in range(rows):
            for col in range(cols):
                out[0] = (layer << AXIS_BITS | row) << AXIS_BITS | col
                out += 1


cdef inline int checked(int motion) except -1:
    if not 0 <= motion < 48:
        raise ValueError("there are 48 motions")
    return motion


def box(int layers, int rows, int cols):
    """The form of a full box."""
    cdef Arena arena = Arena()
    cdef Py_ssize_t count = <Py_ssize_t>layers * rows * cols
    cdef key* cells = <key*>arena.take(count, sizeof(key))
    fill_box(layers, rows, cols, cells)
    return (<char*>cells)[:count * sizeof(key)]


def extents(bytes form):
    cdef int sizes[3]
    measure(keys_of(form), size_of(form), sizes)
    return sizes[0], sizes[1], sizes[2]


def coordinates(bytes form, int dimensions):
    """The cells as tuples: (row, col) or (layer, row, col)."""
    cdef key cell
    cdef const key* cells = keys_of(form)
    if dimensions == 2:
        return [(coordinate(cell, 1), coordinate(cell, 2)) for cell in cells[:size_of(form)]]
    return [(coordinate(cell, 0), coordinate(cell, 1), coordinate(cell, 2)) for cell in cells[:size_of(form)]]


def turned(bytes form, motions):
    """The form after each of the motions."""
    cdef Arena arena = Arena()
    cdef key* out = <key*>arena.take(len(form), 1)
    cdef int sizes[3]
    measure(keys_of(form), size_of(form), sizes)
    forms = []
    for motion in motions:
        move_form(keys_of(form), size_of(form), sizes, checked(motion), out)
        forms.append((<char*>out)[:len(form)])
    return forms


def least(forms):
    """Of forms of one size, the one whose cells come first in reading order."""
    cdef bytes form, best = None
    for form in forms:
        if best is None or compare_forms(keys_of(form), keys_of(best), min(size_of(form), size_of(best))) < 0:
            best = form
    return best


def sources(bytes form, int motion):
    """For each cell of the turned form, the number of the cell that it came from, as bytes of ints."""
    cdef Arena arena = Arena()
    cdef Py_ssize_t i, count = size_of(form)
    cdef key* pairs = <key*>arena.take(count, 2 * sizeof(key))
    cdef int* numbers = <int*>arena.take(count, sizeof(int))
    cdef int sizes[3]
    measure(keys_of(form), count, sizes)
    checked(motion)
    for i in range(count):
        pairs[2 * i], pairs[2 * i + 1] = move_cell(keys_of(form)[i], sizes, motion), i
    qsort(pairs, count, 2 * sizeof(key), by_value)
    for i in range(count):
        numbers[i] = pairs[2 * i + 1]
    return pack_ints(numbers, count)


def fullest_slices(bytes form):
    """For each axis, the most cells that share one coordinate on it."""
    cdef Arena arena = Arena()
    cdef int sizes[3]
    cdef int* counts
    cdef int axis, most
    cdef key cell
    measure(keys_of(form), size_of(form), sizes)
    result = []
    for axis in range(3):
        counts, most = <int*>arena.take(sizes[axis], sizeof(int)), 0
        for cell in keys_of(form)[:size_of(form)]:
            counts[coordinate(cell, axis)] += 1
            most = max(most, counts[coordinate(cell, axis)])
        result.append(most)
    return result


def lateness(bytes form):
    """Orders forms of one size by the sum of their keys, and breaks every tie."""
    cdef key cell, layers = 0, rows = 0, cols = 0
    for cell in keys_of(form)[:size_of(form)]:
        layers += coordinate(cell, 0)
        rows += coordinate(cell, 1)
        cols += coordinate(cell, 2)
    return layers, rows, cols, form


def stripe_counts(forms, tuple direction, int period):
    """Colour cell c by (c . direction) mod period: the distinct numbers of cells of one colour in one form."""
    cdef Arena arena = Arena()
    cdef int* counts = <int*>arena.take(period, sizeof(int))
    cdef key cell, a, b, c
    cdef int color
    cdef bytes form
    if period < 1:
        raise ValueError("stripes need a period")
    a, b, c = [step % <object>period for step in direction]
    found = set()
    for form in forms:
        for cell in keys_of(form)[:size_of(form)]:
            counts[(a * coordinate(cell, 0) + b * coordinate(cell, 1) + c * coordinate(cell, 2)) % period] += 1
        for color in range(period):
            found.add(counts[color])
            counts[color] = 0
    return found
