"""The base of every search tree. By itself it is a tree with no solution."""

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport word


cdef class Tree:
    def __cinit__(self):
        self.arena = Arena()
        self.weight = 1
        self.count_words = 2

    cdef int reserve(self, Py_ssize_t max_depth) except -1:
        self.max_depth = max_depth
        self.choice = <int*>self.arena.take(max_depth + 1, sizeof(int))
        return 0

    cdef int branches(self) noexcept nogil:
        return 0

    cdef void descend(self, int branch) noexcept nogil:
        self.depth += 1

    cdef void ascend(self) noexcept nogil:
        self.depth -= 1

    cdef void write_key(self, word* key) noexcept nogil:
        pass
