cimport cython

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport word
from fastpoly._core.learning.cdcl cimport Solver, literal
from fastpoly.cover.model cimport Model


cdef inline literal chosen(int option) noexcept nogil:
    """In a solver for a model: the literal which says that this option is chosen."""
    return 2 * option + 2


@cython.final
cdef class Beliefs:
    cdef Arena arena
    cdef Model model
    cdef word seed
    cdef int due  # the decisions until the next sweep
    cdef double* message  # by place in the model's `user`: from that item to that option
    cdef double* odds  # by option: the product of its messages
    cdef int* places  # of the open options of the item in hand,
    cdef double* incoming  # and their messages to it

    # Forget the messages, and bias each option a little at random.
    cdef void reset(self) noexcept nogil
    # The open option that is likeliest to be in a solution. There must be one.
    cdef int likeliest(self, Solver* s) noexcept nogil
    cdef void sweep(self, Solver* s) noexcept nogil
