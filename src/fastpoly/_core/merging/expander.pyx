"""The base of the kernels of a merging count."""


cdef class Expander:
    def __cinit__(self):
        self.key_words = self.limbs = self.levels = 1

    cdef int64_t expand(self, Py_ssize_t level, const word* records, Py_ssize_t count, Outlet* out) noexcept nogil:
        return count

    cdef bint can_hold(self, Py_ssize_t level, const word* key) noexcept nogil:
        return True
