from libc.stdint cimport int64_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport word

cdef enum:
    SOLVED = -1  # from `branches`: the node is a solution
    NO_CHOICE = -1  # in `choice`: the branch adds nothing to a solution


# A search tree with a cursor, for a Walker to move. The branches of a node, and their order, depend on the
# path to it alone, so that a path means the same in every thread and process.
cdef class Tree:
    cdef Arena arena
    cdef Py_ssize_t depth, max_depth  # of the cursor, and of any node
    cdef int* choice  # by depth, above the cursor: what that branch adds to a solution
    cdef readonly int64_t work  # steps spent so far; a step is about five nanoseconds
    cdef word weight  # how many solutions the latest SOLVED stands for
    cdef Py_ssize_t key_words  # 0 if the tree has no keys
    cdef Py_ssize_t count_words  # enough for the number of solutions

    cdef int reserve(self, Py_ssize_t max_depth) except -1

    # Examine the node at the cursor afresh: its number of branches, or SOLVED.
    cdef int branches(self) noexcept nogil
    # Move to a child. After `branches`, each call at that node names a later branch than the one before.
    cdef void descend(self, int branch) noexcept nogil
    cdef void ascend(self) noexcept nogil
    # Straight after `branches` gave 2 or more. Nodes with equal keys have equally many solutions.
    cdef void write_key(self, word* key) noexcept nogil
