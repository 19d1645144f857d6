"""Memory that lives as long as a kernel object. A failed allocation is a MemoryError, and nothing leaks."""

cimport cython
from libc.stdint cimport uintptr_t
from libc.stdlib cimport calloc, free


cdef extern from "Python.h":
    const Py_ssize_t PY_SSIZE_T_MAX

cdef enum:
    ALIGNMENT = 64


@cython.final
cdef class Arena:
    cdef void* take(self, Py_ssize_t count, Py_ssize_t size) except NULL:
        cdef void** block = NULL
        if count >= 0 and (size == 0 or count < (PY_SSIZE_T_MAX - 2 * ALIGNMENT) // size):
            block = <void**>calloc(count * size + sizeof(void*) + ALIGNMENT, 1)
        if block == NULL:
            raise MemoryError(f"cannot allocate {count} blocks of {size} bytes")
        block[0] = self.newest
        self.newest = block
        return <void*>((<uintptr_t>(block + 1) + ALIGNMENT - 1) & ~(<uintptr_t>ALIGNMENT - 1))

    def __dealloc__(self):
        cdef void** block
        while self.newest != NULL:
            block = <void**>self.newest
            self.newest = block[0]
            free(block)
