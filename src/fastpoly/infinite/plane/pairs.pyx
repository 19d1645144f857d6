"""What is known of each way in which two copies of a shape can touch."""

cimport cython
from libc.stdint cimport int8_t
from libc.string cimport memset

from fastpoly._core.arena cimport Arena


cdef Point* points_of(Arena arena, list cells) except NULL:
    cdef Point* points = <Point*>arena.take(len(cells), sizeof(Point))
    cdef int number
    for number, cell in enumerate(cells):
        points[number].row, points[number].col = cell
    return points


@cython.final
cdef class PairTable:
    """PairTable(orientations, halos)"""

    def __cinit__(self, orientations, list halos not None):
        cdef int first, second, i
        cdef Outline* own
        self.arena, self.count, self.size = Arena(), len(halos), orientations.size
        self.phases, self.reach = orientations.lattice.phases, orientations.across + 1
        self.isometries, self.shifts = orientations.isometries, orientations.shifts()
        self.outlines = <Outline*>self.arena.take(self.count, sizeof(Outline))
        for first in range(self.count):
            own = self.outlines + first
            own.cells = points_of(self.arena, orientations.cells[first])
            own.halo, own.halo_size = points_of(self.arena, halos[first]), len(halos[first])
        cdef Py_ssize_t side = self.count * (2 * self.reach + 1)
        self.ranks = <int8_t*>self.arena.take(side, side)
        memset(self.ranks, APART, side * side)
        for first in range(self.count):
            own = self.outlines + first
            for second in range(self.count):
                for i in range(own.halo_size):
                    mark(self, first, second, own.halo[i], UNBOUNDED)
                for i in range(self.size):
                    mark(self, first, second, own.cells[i], OVERLAPPING)

    cdef int8_t* rank_of(self, int first, int second, int row, int col) noexcept nogil:
        cdef Py_ssize_t side = 2 * self.reach + 1
        return self.ranks + ((first * side + self.reach + row) * side + self.reach + col) * self.count + second

    def rank(self, one, other):
        """Of two copies that touch."""
        return self.rank_of(one[0], other[0], other[1] - one[1], other[2] - one[2])[0]

    def bound(self, one, other, int rank):
        """Lower the rank of two copies that touch, and of each pair that is congruent to them."""
        cdef int first, second, a, b, c, d, row, col, down = other[1] - one[1], right = other[2] - one[2]
        if self.rank(one, other) <= rank:
            return
        for ((a, b, c, d), images), shifts in zip(self.isometries, self.shifts):
            first, second, start, end = images[one[0]], images[other[0]], shifts[one[0]], shifts[other[0]]
            row = (a * down + b * right) // self.phases + end[0] - start[0]
            col = (c * down + d * right) // self.phases + end[1] - start[1]
            self.rank_of(first, second, row, col)[0] = self.rank_of(second, first, -row, -col)[0] = rank


cdef inline void mark(PairTable table, int first, int second, Point cell, int rank) noexcept:
    """Give this rank to each copy in orientation `second` that covers the cell."""
    cdef const Point* cells = table.outlines[second].cells
    cdef int i, row, col
    for i in range(table.size):
        row, col = cell.row - cells[i].row, cell.col - cells[i].col
        if not (row + col) & (table.phases - 1):
            table.rank_of(first, second, row, col)[0] = rank
