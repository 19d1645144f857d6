"""The base of the two general exact-cover engines."""

from fastpoly._core.bits cimport word, words_for
from fastpoly.cover.model cimport SECONDARY, Model, is_plain
from fastpoly._core.tree cimport Tree


cdef class CoverTree(Tree):
    def __cinit__(self, Model model not None, **_):
        cdef int item
        self.model = model
        self.reserve(model.max_depth)
        self.used = <int*>self.arena.take(model.n_items, sizeof(int))
        self.bounded = <int*>self.arena.take(model.n_primary, sizeof(int))
        for item in range(model.n_items):
            if model.low[item] != SECONDARY and not is_plain(model, item):
                self.bounded[self.n_bounded] = item
                self.n_bounded += 1
        self.key_words = words_for(model.n_options) + self.n_bounded
        self.count_words = words_for(model.n_options) + 1

    cdef void write_bounds(self, word* key) noexcept nogil:
        """The need and the room of each bounded item. A plain item is open just if it has live options."""
        cdef int i, item
        cdef word need, room
        for i in range(self.n_bounded):
            item = self.bounded[i]
            need = max(self.model.low[item] - self.used[item], 0)
            room = self.model.high[item] - self.used[item]
            key[i] = need << 32 | (room if self.model.high[item] < self.model.supply[item] else 0)
