"""The memo of a depth-first count."""

cimport cython
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcmp, memcpy

from fastpoly._core.bits cimport word
from fastpoly._core.limbs cimport subtract_limbs

cdef enum:
    # The words of an entry.
    HASH = 0
    NUMBER = 1  # the place of its number
    KEY = 2

    FIRST_SLOTS = 64
    MOST_SLOTS = 1 << 23  # so that growing the index never takes long


@cython.final
cdef class Memo:
    def __cinit__(self, Py_ssize_t key_words, Py_ssize_t memory):
        self.key_words = key_words
        self.budget_words = memory // <Py_ssize_t>sizeof(word)
        self.used = 1

    def __dealloc__(self):
        free(self.log)
        free(self.index)

    cdef const word* lookup(self, const word* key, word hashed) noexcept nogil:
        cdef const word* entry
        cdef Py_ssize_t slot = hashed & (self.slots - 1)
        while self.entries and self.index[slot]:
            entry = self.log + self.index[slot]
            if entry[HASH] == hashed and memcmp(entry + KEY, key, self.key_words * sizeof(word)) == 0:
                return self.log + entry[NUMBER]
            slot = (slot + 1) & (self.slots - 1)
        return NULL

    cdef Py_ssize_t begin(self, const word* key, word hashed, const word* total, Py_ssize_t limbs) noexcept nogil:
        cdef Py_ssize_t place = self.used
        if not self.make_room(KEY + self.key_words + 1 + limbs):
            self.forget()
            return 0
        self.used += KEY + self.key_words
        self.log[place + HASH] = hashed
        self.log[place + NUMBER] = self.append_number(total, limbs)
        memcpy(self.log + place + KEY, key, self.key_words * sizeof(word))
        return place

    cdef void finish(self, Py_ssize_t place, const word* total, Py_ssize_t limbs) noexcept nogil:
        if not self.make_room(1 + limbs) or (2 * self.entries >= self.slots and not self.grow_index()):
            self.forget()
            return
        cdef const word* before = self.log + self.log[place + NUMBER]
        cdef Py_ssize_t number = self.append_number(total, limbs)
        subtract_limbs(self.log + number + 1, before + 1, before[0])
        self.log[place + NUMBER] = number
        self.entries += 1
        self.enter(place)

    cdef bint make_room(self, Py_ssize_t words) noexcept nogil:
        """The log may take two thirds of the budget, and the index the rest."""
        if self.used + words <= self.capacity:
            return True
        cdef Py_ssize_t capacity = min(2 * (self.used + words) + 1024, self.budget_words // 3 * 2)
        if self.used + words > capacity:
            return False
        cdef word* log = <word*>realloc(self.log, capacity * sizeof(word))
        if log != NULL:
            self.log, self.capacity = log, capacity
        return log != NULL

    cdef bint grow_index(self) noexcept nogil:
        cdef Py_ssize_t slot, old_slots = self.slots, slots = max(2 * self.slots, <Py_ssize_t>FIRST_SLOTS)
        if slots + old_slots > self.budget_words // 3 or slots > MOST_SLOTS:
            return False
        cdef word* old = self.index
        cdef word* index = <word*>calloc(slots, sizeof(word))
        if index == NULL:
            return False
        self.index, self.slots = index, slots
        for slot in range(old_slots):
            if old[slot]:
                self.enter(old[slot])
        free(old)
        return True

    cdef void enter(self, Py_ssize_t place) noexcept nogil:
        cdef Py_ssize_t slot = self.log[place + HASH] & (self.slots - 1)
        while self.index[slot]:
            slot = (slot + 1) & (self.slots - 1)
        self.index[slot] = place

    cdef Py_ssize_t append_number(self, const word* number, Py_ssize_t limbs) noexcept nogil:
        cdef Py_ssize_t place = self.used
        self.log[place] = limbs
        memcpy(self.log + place + 1, number, limbs * sizeof(word))
        self.used += 1 + limbs
        return place

    cdef void forget(self) noexcept nogil:
        free(self.index)
        self.index = NULL
        self.entries = self.slots = 0
        self.used = 1
        self.era += 1
