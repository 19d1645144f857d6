cimport cython

from fastpoly._core.arena cimport Arena


# Placements are numbered by their first cell, then by kind. Until `renumbered`, those of a wrapped board
# are in no order, and those of a wrapped or coloured one may repeat.
@cython.final
cdef class Placements:
    cdef Arena arena
    cdef readonly int n_cells, count
    cdef int n_kinds
    cdef int* start  # the cells of placement p are cell[start[p]] to cell[start[p + 1]], ascending
    cdef int* cell
    cdef int* kind
    cdef int* wanted  # room for one placement
    cdef int* first_at  # by cell: the first placement that starts there or later; NULL until it is needed
    cdef object check  # called now and then in a long loop; it may raise
    cdef Py_ssize_t steps  # since then

    cdef int spend(self, Py_ssize_t steps) except -1
    cdef const int* by_first_cell(self) except NULL
    cdef int lookup(self, int kind, int size) except -2
    cdef int image_at(self, int kind, int size) except -1
    cdef Placements twin(self)


# A table with room for so many placements and cells, and nothing in it.
cdef Placements blank(int n_cells, int n_kinds, Py_ssize_t count, Py_ssize_t entries, object check)


cdef inline int size_at(Placements table, int placement) noexcept:
    return table.start[placement + 1] - table.start[placement]


cdef inline int* room(Placements table) noexcept:
    """Where the cells of the next placement go."""
    return table.cell + table.start[table.count]


cdef inline void keep(Placements table, int kind, int size) noexcept:
    """Add the placement whose cells were written to `room`."""
    table.kind[table.count] = kind
    table.start[table.count + 1] = table.start[table.count] + size
    table.count += 1
