cimport cython


@cython.final
cdef class Arena:
    cdef void* newest  # the blocks form a list: each starts with the address of the one before

    # Zeroed room for `count` things of `size` bytes, aligned to 64 bytes and freed with the arena.
    cdef void* take(self, Py_ssize_t count, Py_ssize_t size) except NULL
