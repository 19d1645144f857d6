from libc.stdint cimport uint8_t

from fastpoly.grid.cells cimport Grid

# The size of a region. The arguments are those of `fill`, and `start` is in the grid.
cdef Py_ssize_t fill_grid(
    const Grid* grid, bint boolean, Py_ssize_t start, uint8_t* region, tuple keys, object control
) except -1
