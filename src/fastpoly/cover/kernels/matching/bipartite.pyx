"""Covers whose options are pairs, as dominoes are: a matching in a bipartite graph, by augmenting paths."""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport next_random, word
from fastpoly.cover.model cimport Model, degree, is_plain

cdef enum:
    NONE = -1


@cython.final
cdef class BipartiteMatching:
    """BipartiteMatching(model, seed=0). It `suits` if each option has two items that must be used once, one of each side."""

    cdef Arena arena
    cdef Model model
    cdef word seed
    cdef char* side  # by item: 1 or 2
    cdef int* matched  # by item: its option
    cdef int* reached_by  # by item of the other side: the option that the latest search came along
    cdef int* searched  # by item: 1 + the root of the latest search that reached it
    cdef int* queue
    cdef int root
    cdef readonly bint suits, failed
    cdef readonly int64_t work

    def __cinit__(self, Model model not None, word seed=0):
        cdef int i
        self.arena, self.model, self.seed = Arena(), model, seed
        for i in range(model.n_options + 1):
            if model.start[i] != 2 * i:
                return
        for i in range(model.n_items):
            if not is_plain(model, i):
                return
        self.side = <char*>self.arena.take(model.n_items, 1)
        self.matched = <int*>self.arena.take(model.n_items, sizeof(int))
        self.reached_by = <int*>self.arena.take(model.n_items, sizeof(int))
        self.searched = <int*>self.arena.take(model.n_items, sizeof(int))
        self.queue = <int*>self.arena.take(model.n_items, sizeof(int))
        memset(self.matched, NONE, model.n_items * sizeof(int))
        self.suits = self.find_sides()

    def run(self, int64_t effort):
        """Run one slice. True when every item is matched, or the matching has `failed`, which is a proof."""
        cdef int64_t stop = self.work + effort
        if not self.suits:
            raise ValueError("the model is no bipartite graph")
        with nogil:
            while self.work < stop and self.root < self.model.n_items and not self.failed:
                self.failed = self.matched[self.root] == NONE and not self.augment()
                self.root += 1
                self.work += 1
        return self.failed or self.root == self.model.n_items

    def options(self):
        return tuple(sorted({self.matched[item] for item in range(self.model.n_items if self.suits else 0)} - {NONE}))

    cdef inline int across(self, int option, int item) noexcept nogil:
        return self.model.item[2 * option] ^ self.model.item[2 * option + 1] ^ item

    cdef bint find_sides(self) noexcept nogil:
        cdef int root, item, other, option, head = 0, tail = 0
        for root in range(self.model.n_items):
            if not self.side[root]:
                self.queue[tail], self.side[root] = root, 1
                tail += 1
            while head < tail:
                item = self.queue[head]
                head += 1
                for option in self.model.user[self.model.user_start[item]:self.model.user_start[item + 1]]:
                    other = self.across(option, item)
                    if self.side[other] == self.side[item]:
                        return False
                    if not self.side[other]:
                        self.queue[tail], self.side[other] = other, 3 - self.side[item]
                        tail += 1
        return True

    cdef bint augment(self) noexcept nogil:
        """Match the root, along a shortest path whose options are by turns unmatched and matched."""
        cdef int i, item, other, option, first, count, head = 0, tail = 1
        self.queue[0] = self.root
        while head < tail:
            item = self.queue[head]
            head += 1
            count = degree(self.model, item)
            first = next_random(&self.seed) % count if self.seed and count else 0
            self.work += 2 + count
            for i in range(count):
                option = self.model.user[self.model.user_start[item] + (first + i) % count]
                other = self.across(option, item)
                if self.searched[other] == self.root + 1:
                    continue
                self.searched[other], self.reached_by[other] = self.root + 1, option
                if self.matched[other] == NONE:
                    self.flip(other)
                    return True
                self.queue[tail] = self.across(self.matched[other], other)
                tail += 1
        return False

    cdef void flip(self, int end) noexcept nogil:
        cdef int option, item, given_up
        while end != NONE:
            option = self.reached_by[end]
            item = self.across(option, end)
            given_up = self.matched[item]
            self.matched[item] = self.matched[end] = option
            end = NONE if given_up == NONE else self.across(given_up, item)
