"""The breadth-first search that finds the states of a strip, and the edges between them."""

from libc.stdint cimport int64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from fastpoly._core.bits cimport word
from fastpoly.cover.kernels.layered.store cimport merge, record_of, reserve

cdef enum:
    BATCH = 512  # states that are looked up together, which hides their cache misses


cdef class StateGraph:
    def __cinit__(self):
        if type(self) is StateGraph:
            raise TypeError("a StateGraph needs a subclass")

    def __dealloc__(self):
        free(self.states.data)
        free(self.targets.data)
        free(self.ends.data)

    cdef int begin(self, int words, Py_ssize_t memory) except -1:
        self.words, self.room = words, memory
        self.states.size, self.targets.size, self.ends.size = words * sizeof(word), sizeof(int), sizeof(int)
        self.parent = <word*>self.arena.take(words, sizeof(word))
        self.link(self.parent)
        self.merge_repeats()
        self.targets.count = 0  # no edge led to the first state
        return 0

    cdef int64_t expand(self) noexcept nogil:
        return 1

    cdef bint is_complete(self, const word* state) noexcept nogil:
        return False

    cdef void link(self, const word* state) noexcept nogil:
        if reserve(self, &self.states, 1):
            memcpy(record_of(&self.states, self.states.count), state, self.states.size)
            self.states.count += 1
        else:
            self.overflowed = True

    cdef void merge_repeats(self) noexcept nogil:
        """Give each state that was linked its number, and keep those that are new."""
        cdef Py_ssize_t number, known = self.distinct
        cdef const word* kept
        self.overflowed |= not reserve(self, &self.targets, self.states.count - known)
        if 3 * self.states.count > 2 * self.index.count:
            self.overflowed |= not self.begin_merge(&self.states)
        if self.overflowed:
            return
        for number in range(self.distinct, self.states.count):  # from 0, if the index has just been enlarged
            kept = merge(self, &self.states, number, self.words, 0)
            if number >= known:
                (<int*>self.targets.data)[self.targets.count] = (
                    (kept - record_of(&self.states, 0)) // self.words if kept else self.distinct - 1
                )
                self.targets.count += 1
        self.states.count = self.distinct

    @property
    def known(self):
        return self.distinct

    def run(self, int64_t effort):
        """Run one slice. True when every state is expanded, or the graph has overflowed."""
        with nogil:
            while effort > 0 and self.ends.count < self.distinct and not self.overflowed:
                if not reserve(self, &self.ends, 1):
                    self.overflowed = True
                    break
                memcpy(self.parent, record_of(&self.states, self.ends.count), self.states.size)
                effort -= self.expand()
                (<int*>self.ends.data)[self.ends.count] = self.targets.count + self.states.count - self.distinct
                self.ends.count += 1
                if self.ends.count == self.distinct or self.states.count > self.distinct + BATCH:
                    self.merge_repeats()
        return self.overflowed or self.ends.count == self.distinct
