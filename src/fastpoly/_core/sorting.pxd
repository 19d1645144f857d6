from libc.stdint cimport int64_t
from libc.stdlib cimport qsort

ctypedef fused number:
    int
    int64_t


cdef inline int compare_ints(const void* a, const void* b) noexcept nogil:
    return ((<const int*>a)[0] > (<const int*>b)[0]) - ((<const int*>a)[0] < (<const int*>b)[0])


cdef inline int compare_longs(const void* a, const void* b) noexcept nogil:
    return ((<const int64_t*>a)[0] > (<const int64_t*>b)[0]) - ((<const int64_t*>a)[0] < (<const int64_t*>b)[0])


cdef inline void sort_numbers(number* values, Py_ssize_t count) noexcept nogil:
    """Ascending; a few by insertion."""
    cdef Py_ssize_t i, j
    cdef number value
    if count > 64:
        qsort(values, count, sizeof(number), compare_ints if number is int else compare_longs)
        return
    for i in range(1, count):
        value, j = values[i], i
        while j and values[j - 1] > value:
            values[j] = values[j - 1]
            j -= 1
        values[j] = value
