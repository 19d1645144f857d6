cimport cython

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport popcount, word
from fastpoly.cover.kernels.scan.stations cimport Stations

cdef enum:
    MOST_NEIGHBOURS = 12
    PLANES = 2  # an outside position counts for at most this many edges of one move


# How each move of a scan changes the perimeter: the number of edges from covered positions to free ones.
# A move's number is its option or, for passing over an optional position, n_options plus that position.
@cython.final
cdef class Contacts:
    cdef Arena arena
    cdef readonly Stations stations
    cdef int* area  # by move: the positions that it covers
    cdef int* edges  # by move: its change to the perimeter if all later positions are free
    cdef word* around  # by move: PLANES windows, of the positions that it has at least 1, 2, ... edges to
    cdef int* position  # by item
    cdef int* neighbours  # by position: MOST_NEIGHBOURS places
    cdef int* n_neighbours

    cdef int find_neighbours(self) except -1
    cdef void join(self, int p, int other) noexcept nogil
    cdef void describe(self, Py_ssize_t move, const int* items, int count, int* marks) noexcept nogil


cdef inline int perimeter_change(Contacts contacts, Py_ssize_t move, const word* state, int words) noexcept nogil:
    cdef const word* around = contacts.around + move * PLANES * words
    cdef int plane, i, closed = 0
    for plane in range(PLANES):
        for i in range(words):
            closed += popcount(around[plane * words + i] & state[i])
    return contacts.edges[move] - 2 * closed
