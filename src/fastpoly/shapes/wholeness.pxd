# Whether a few cells of any lattice hang together, and whether they enclose a hole.

from libc.string cimport memset

from fastpoly._core.bits cimport bit, highest_bit, low_bits, lowest_bit, word
from fastpoly.shapes.affine cimport MOST_PHASES
from fastpoly.shapes.geometry cimport coordinate, key

cdef enum:
    MOST_CELLS = 64
    MOST_SIDES = 12
    MOST_SOLID_CELLS = 20
    MOST_ROWS = 484  # in all layers of a bounding box and its margin: (MOST_SOLID_CELLS + 2) ** 2


cdef struct Steps:
    int phases, sides
    int step[MOST_PHASES][MOST_SIDES][3]  # in layers, rows and columns; each is -1, 0 or 1
    key gap[MOST_PHASES][MOST_SIDES]  # the same, as differences of keys
    word columns[MOST_PHASES]  # a bit for each column of row 0 that has this phase


cdef inline int phase_of(key cell, const Steps* steps) noexcept nogil:
    return (coordinate(cell, 1) + coordinate(cell, 2)) % steps.phases


cdef inline bint is_connected(const key* cells, int count, const Steps* steps) noexcept nogil:
    cdef word pending = 1, unreached = low_bits(count) ^ 1, others
    cdef const key* gaps
    cdef key cell
    cdef int other, side
    while pending:
        cell = cells[lowest_bit(pending)]
        gaps = steps.gap[phase_of(cell, steps)]
        pending &= pending - 1
        others = unreached
        while others:
            other = lowest_bit(others)
            for side in range(steps.sides):
                pending |= <word>(cells[other] - cell == gaps[side]) << other
            others &= others - 1
        unreached &= ~pending
    return unreached == 0


cdef inline word beside_outside(const word* inside, int rows, int first_phase, const Steps* steps) noexcept nogil:
    """The columns of the row at `inside` that have a neighbour which is not inside."""
    cdef word others, found = 0
    cdef const int* step
    cdef int phase, side
    for phase in range(steps.phases):
        for side in range(steps.sides):
            step = steps.step[(first_phase + phase) % steps.phases][side]
            others = ~inside[step[0] * rows + step[1]]
            found |= steps.columns[phase] & (others >> 1 if step[2] > 0 else others << -step[2])
    return found


cdef inline bint has_hole(const key* cells, int count, const Steps* steps) noexcept nogil:
    """Suspect each gap within a row of the connected cells, then clear those that touch the outside."""
    cdef word inside[MOST_ROWS]  # by layer and row: the cells and the suspects
    cdef word suspects[MOST_CELLS]
    cdef int suspect_rows[MOST_CELLS]
    cdef int low[3]
    cdef int high[3]
    cdef int i, axis, row, rows, size, n_suspect_rows = 0
    cdef word cleared, any_cleared = 1, any_left = 0
    for axis in range(3):
        low[axis] = high[axis] = coordinate(cells[0], axis)
        for i in range(1, count):
            low[axis] = min(low[axis], coordinate(cells[i], axis))
            high[axis] = max(high[axis], coordinate(cells[i], axis))
    rows = high[1] - low[1] + 3
    size = rows * (high[0] - low[0] + 3)
    memset(inside, 0, size * sizeof(word))
    for i in range(count):
        row = (coordinate(cells[i], 0) - low[0] + 1) * rows + coordinate(cells[i], 1) - low[1] + 1
        inside[row] |= bit(coordinate(cells[i], 2) - low[2])
    for row in range(rows + 1, size - rows - 1):
        if inside[row] and (inside[row] + bit(lowest_bit(inside[row]))) & inside[row]:
            suspects[n_suspect_rows] = (bit(highest_bit(inside[row])) - bit(lowest_bit(inside[row]))) & ~inside[row]
            suspect_rows[n_suspect_rows] = row
            inside[row] |= suspects[n_suspect_rows]
            n_suspect_rows += 1
    while any_cleared:
        any_cleared = any_left = 0
        for i in range(n_suspect_rows):
            if suspects[i]:
                row = suspect_rows[i]
                cleared = suspects[i] & beside_outside(inside + row, rows, low[1] + low[2] + row % rows - 1, steps)
                inside[row] ^= cleared
                suspects[i] ^= cleared
                any_cleared |= cleared
                any_left |= suspects[i]
    return any_left != 0
