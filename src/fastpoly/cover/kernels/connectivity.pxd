cimport cython

from fastpoly._core.arena cimport Arena
from fastpoly._core.learning.cdcl cimport Solver, literal


@cython.final
cdef class Region:
    cdef Arena arena
    cdef readonly tuple data  # the constructor's arguments
    cdef int size  # vertices
    cdef int most_option
    cdef literal* inside  # by vertex: the literal which says that it is in the region
    cdef int* start  # by vertex: where its neighbours begin in `neighbour`
    cdef int* neighbour


# The scratch memory of one solver, for all its regions.
cdef struct Flood:
    int* queue
    int* mark  # by vertex: the stamp of the latest flood that reached it
    int* wall  # the vertices outside the region that border on the latest flood
    int n_queued, n_walls, stamp


# Imply that vertices are outside if they cannot be joined to the region, or record a conflict if some are inside.
cdef void propagate_region(Region region, Solver* s, Flood* flood) noexcept nogil
