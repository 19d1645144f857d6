cimport cython

from fastpoly._core.arena cimport Arena

cdef enum:
    SECONDARY = -1  # the `low` of a secondary item


# An immutable exact-cover problem. An entry is one item of one option.
@cython.final
cdef class Model:
    cdef Arena arena
    cdef readonly tuple data  # the constructor's arguments, which own `start`, `item` and `mark`
    cdef readonly int n_items, n_primary, n_options, n_entries
    cdef readonly int n_colors  # marks on secondary items run from 1 to this
    cdef readonly Py_ssize_t max_depth  # no search makes more choices than this on one path

    # By item. A primary item is used `low` to `high` times; its options can use it `supply` times in all.
    # `high` is at most `supply`, unless `low` is above it too.
    cdef int* low
    cdef int* high
    cdef int* supply
    cdef int* heaviest  # the most that one option uses it, and at least 1

    # The entries of option o are start[o] to start[o + 1]. An entry's mark on a secondary item is its
    # colour, or 0; no two items share a colour. On a primary item it counts uses beyond the first.
    cdef const int* start
    cdef const int* item
    cdef const int* mark

    # The same by item, in the order of the options.
    cdef int* user_start
    cdef int* user
    cdef int* user_mark

    cdef int index_items(self, object check) except -1
    cdef void tighten_bounds(self) noexcept


cdef inline const int* ints(bytes data) except NULL:
    return <const int*><const char*>data


cdef inline Py_ssize_t count_ints(bytes data) except -1:
    return len(data) // <Py_ssize_t>sizeof(int)


cdef inline bytes pack_ints(const int* values, Py_ssize_t count):
    return (<const char*>values)[:count * sizeof(int)]


cdef inline bint is_plain(Model model, int item) noexcept nogil:
    """Whether the item is primary and is used exactly once."""
    return model.low[item] == 1 and model.high[item] == 1 and model.heaviest[item] == 1


cdef inline int degree(Model model, int item) noexcept nogil:
    return model.user_start[item + 1] - model.user_start[item]
