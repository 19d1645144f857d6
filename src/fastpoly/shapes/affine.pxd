# Motions of any lattice, on the keys and forms of geometry.pxd. lattice.py explains phases and moves.

from fastpoly.shapes.geometry cimport key

cdef enum:
    MOST_PHASES = 8


cdef struct Move:
    int phases
    int matrix[3][3]
    int offsets[MOST_PHASES][3]


# Fill `move` from a lattice.Move.
cdef int read_move(object source, Move* move) except -1
# The image of each cell, in the same order, slid against the axes as far as an allowed shift takes them.
cdef void map_cells(const key* cells, Py_ssize_t count, const Move* move, key* out) noexcept nogil
