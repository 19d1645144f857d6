from fastpoly._core.learning.cdcl cimport literal
from fastpoly._core.learning.learner cimport Learner
from fastpoly.fillomino.solver.board cimport Board


cdef class Search(Learner):
    cdef Board board
    cdef int cursor  # no cell before this is in a large region that is still to grow

    # That the cell at this index in reading order has this named size.
    cdef literal has_size(self, int index, int size) except -1
    cdef int place_givens(self, model) except -1
