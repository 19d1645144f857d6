"""Moving sets of cells by the integer maps of any lattice."""

from fastpoly._core.arena cimport Arena
from fastpoly.cover.model cimport pack_ints
from fastpoly._core.sorting cimport sort_numbers
from fastpoly.shapes.geometry cimport AXIS_BITS, coordinate, keys_of, size_of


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


cdef inline void find_image(key cell, const Move* move, int phases, int* image) noexcept nogil:
    cdef int axis, layer = coordinate(cell, 0), row = coordinate(cell, 1), col = coordinate(cell, 2)
    cdef const int* offset = move.offsets[(row + col) % phases]
    for axis in range(3):
        image[axis] = move.matrix[axis][0] * layer + move.matrix[axis][1] * row + move.matrix[axis][2] * col
        image[axis] = (image[axis] + offset[axis]) // phases  # which leaves no remainder


cdef inline key arrow(const int* image) noexcept nogil:
    """As a key, but the coordinates may be negative."""
    return (<key>image[0] * (1 << AXIS_BITS) + image[1]) * (1 << AXIS_BITS) + image[2]


cdef inline void map_phased(const key* cells, Py_ssize_t count, const Move* move, int phases, key* out) noexcept nogil:
    cdef int corner[3]
    cdef int image[3]
    cdef Py_ssize_t i
    cdef int axis
    find_image(cells[0], move, phases, corner)
    for i in range(count):
        find_image(cells[i], move, phases, image)
        out[i] = arrow(image)
        for axis in range(3):
            corner[axis] = min(corner[axis], image[axis])
    corner[2] -= ((corner[1] + corner[2]) % phases + phases) % phases
    for i in range(count):
        out[i] -= arrow(corner)


cdef void map_cells(const key* cells, Py_ssize_t count, const Move* move, key* out) noexcept nogil:
    # The usual numbers of phases are spelt out, so that the compiler does away with the divisions.
    if count and move.phases == 1:
        map_phased(cells, count, move, 1, out)
    elif count and move.phases == 2:
        map_phased(cells, count, move, 2, out)
    elif count:
        map_phased(cells, count, move, move.phases, out)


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
        sort_numbers(out, size_of(form))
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
