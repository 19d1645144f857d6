"""Moving sets of cells by the integer maps of any lattice."""

from libc.limits cimport INT_MAX

from fastpoly._core.arena cimport Arena
from fastpoly.cover.model cimport pack_ints
from fastpoly.shapes.geometry cimport AXIS_BITS, coordinate, keys_of, size_of, sort_keys


cdef int read_move(object source, Move* move) except -1:
    cdef int phase, axis
    matrix, offsets = source
    if not 0 < len(offsets) <= MOST_PHASES:
        raise ValueError("a lattice has too many phases")
    move.phases = len(offsets)
    for axis in range(3):
        move.matrix[axis][0], move.matrix[axis][1], move.matrix[axis][2] = matrix[axis]
    for phase in range(move.phases):
        move.offsets[phase][0], move.offsets[phase][1], move.offsets[phase][2] = offsets[phase]
    return 0


cdef inline int image(key cell, int axis, const Move* move) noexcept nogil:
    cdef int layer = coordinate(cell, 0), row = coordinate(cell, 1), col = coordinate(cell, 2)
    cdef int value = move.matrix[axis][0] * layer + move.matrix[axis][1] * row + move.matrix[axis][2] * col
    if move.phases == 1:
        return value + move.offsets[0][axis]
    return (value + move.offsets[(row + col) % move.phases][axis]) // move.phases  # which leaves no remainder


cdef void map_cells(const key* cells, Py_ssize_t count, const Move* move, key* out) noexcept nogil:
    cdef int corner[3]
    cdef Py_ssize_t i
    cdef int axis
    if count == 0:
        return
    for axis in range(3):
        corner[axis] = INT_MAX
        for i in range(count):
            corner[axis] = min(corner[axis], image(cells[i], axis, move))
    corner[2] -= ((corner[1] + corner[2]) % move.phases + move.phases) % move.phases
    for i in range(count):
        out[i] = 0
        for axis in range(3):
            out[i] = out[i] << AXIS_BITS | (image(cells[i], axis, move) - corner[axis])


cdef inline Py_ssize_t position(const key* ascending, Py_ssize_t count, key wanted) noexcept nogil:
    cdef Py_ssize_t middle, first = 0, last = count - 1
    while first < last:
        middle = (first + last) // 2
        if ascending[middle] < wanted:
            first = middle + 1
        else:
            last = middle
    return first


def turned(bytes form, moves):
    """The form after each of the moves."""
    cdef Arena arena = Arena()
    cdef key* out = <key*>arena.take(len(form), 1)
    cdef Move move
    forms = []
    for source in moves:
        read_move(source, &move)
        map_cells(keys_of(form), size_of(form), &move, out)
        sort_keys(out, size_of(form))
        forms.append((<char*>out)[:len(form)])
    return forms


def sources(bytes form, move):
    """For each cell of the turned form, the number of the cell that it came from, as bytes of ints."""
    cdef Arena arena = Arena()
    cdef Py_ssize_t i, count = size_of(form)
    cdef key* images = <key*>arena.take(count, sizeof(key))
    cdef int* numbers = <int*>arena.take(count, sizeof(int))
    cdef bytes ascending = turned(form, [move])[0]
    cdef Move own
    read_move(move, &own)
    map_cells(keys_of(form), count, &own, images)
    for i in range(count):
        numbers[position(keys_of(ascending), count, images[i])] = i
    return pack_ints(numbers, count)
