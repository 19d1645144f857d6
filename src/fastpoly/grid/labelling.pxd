from libc.stdint cimport int32_t

from fastpoly.grid.cells cimport Grid

# Write the label of each cell, and return the number of regions. The arguments are those of `label`.
cdef Py_ssize_t label_grid(
    const Grid* grid, bint boolean, const char* background, int32_t* labels, object control
) except -1
