"""Orders a model's options by how often their items were left over when a search got stuck."""

cimport cython
from libc.stdlib cimport qsort
from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport next_random, word
from fastpoly.cover.model cimport Model


cdef int descending(const void* a, const void* b) noexcept nogil:
    return 1 if (<const word*>a)[0] < (<const word*>b)[0] else -1


@cython.final
cdef class Priorities:
    cdef Arena arena
    cdef Model model
    cdef word* weight  # by item
    cdef int* used  # by item
    cdef word* ranks  # by option: its score << 32 | its number
    cdef word seed

    def __cinit__(self, Model model not None, word seed=0):
        self.arena, self.model, self.seed = Arena(), model, seed
        self.weight = <word*>self.arena.take(model.n_items, sizeof(word))
        self.used = <int*>self.arena.take(model.n_items, sizeof(int))
        self.ranks = <word*>self.arena.take(model.n_options, sizeof(word))

    def blame(self, list options):
        """These options were as far as a search got."""
        cdef Model model = self.model
        cdef int item
        memset(self.used, 0, model.n_items * sizeof(int))
        for option in options:
            for item, _ in model.entries(option):
                self.used[item] += 1
        for item in range(model.n_items):
            if self.used[item] < model.low[item]:
                self.weight[item] += 256 * (model.low[item] - self.used[item])

    def order(self):
        """The options, those with the heaviest item first, and in a new random order where that ties."""
        cdef Model model = self.model
        cdef int option, entry
        cdef word score
        with nogil:
            for option in range(model.n_options):
                score = 0
                for entry in range(model.start[option], model.start[option + 1]):
                    score = max(score, self.weight[model.item[entry]])
                self.ranks[option] = (score + (next_random(&self.seed) & 255)) << 32 | option
            qsort(self.ranks, model.n_options, sizeof(word), descending)
        return [<int>(self.ranks[option] & 0xFFFFFFFFU) for option in range(model.n_options)]
