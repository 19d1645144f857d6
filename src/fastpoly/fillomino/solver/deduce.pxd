from libc.stdint cimport int64_t

from fastpoly.fillomino.solver.board cimport Board

# Deduce until nothing follows or there is a conflict. False if `steps` reached `until` first, or memory ran
# out. Where it pauses changes nothing in what follows.
cdef bint deduce(Board* b, int64_t until) noexcept nogil
