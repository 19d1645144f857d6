cimport cython

from fastpoly._core.bits cimport word


# A map from keys of a fixed length to counts, within a budget of bytes. It compares whole keys. When it is
# full it forgets everything, and `era` changes: places from an earlier era mean nothing.
@cython.final
cdef class Memo:
    cdef Py_ssize_t key_words, budget_words
    cdef word era
    cdef word* log  # entries and numbers, end to end; place 0 is never used
    cdef Py_ssize_t used, capacity
    cdef word* index  # open addressing: the places of the finished entries
    cdef Py_ssize_t entries, slots

    # The count of `key`: its number of limbs, then the limbs. NULL if it is not known.
    cdef const word* lookup(self, const word* key, word hashed) noexcept nogil
    # Note a key with the running total before its subtree. Returns its place, or 0 if there is no room.
    cdef Py_ssize_t begin(self, const word* key, word hashed, const word* total, Py_ssize_t limbs) noexcept nogil
    # The count of the entry at `place` is what the running total has gained since `begin`.
    cdef void finish(self, Py_ssize_t place, const word* total, Py_ssize_t limbs) noexcept nogil

    cdef bint make_room(self, Py_ssize_t words) noexcept nogil
    cdef bint grow_index(self) noexcept nogil
    cdef void enter(self, Py_ssize_t place) noexcept nogil
    cdef Py_ssize_t append_number(self, const word* number, Py_ssize_t limbs) noexcept nogil
    cdef void forget(self) noexcept nogil
