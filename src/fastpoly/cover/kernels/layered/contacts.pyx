"""The edges of a model that has no geometry: two items are neighbours if options most often hold them together."""

cimport cython
from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport has_bit, set_bit, word
from fastpoly.cover.kernels.scan.stations cimport Stations
from fastpoly.cover.model cimport Model, degree, ints

cdef enum:
    MOST_SAMPLES = 512  # of an item's options
    NOWHERE = -1


@cython.final
cdef class Contacts:
    def __cinit__(self, Stations stations not None):
        cdef Model model = stations.model
        cdef int option, p, length = stations.track.length
        cdef const int* order = ints(stations.order)
        cdef Py_ssize_t moves = model.n_options + length
        self.arena, self.stations = Arena(), stations
        self.area = <int*>self.arena.take(moves, sizeof(int))
        self.edges = <int*>self.arena.take(moves, sizeof(int))
        self.around = <word*>self.arena.take(moves, PLANES * stations.track.words * sizeof(word))
        self.position = <int*>self.arena.take(model.n_items, sizeof(int))
        memset(self.position, NOWHERE, model.n_items * sizeof(int))
        for p in range(length):
            self.position[order[p]] = p
        self.find_neighbours()
        cdef int* marks = <int*>self.arena.take(length, sizeof(int))
        with nogil:
            for option in range(model.n_options):
                p = model.start[option]
                self.describe(option, model.item + p, model.start[option + 1] - p, marks)
            for p in range(length):
                self.describe(model.n_options + p, order + p, 1, marks)

    cdef int find_neighbours(self) except -1:
        cdef Model model = self.stations.model
        cdef int length = self.stations.track.length
        cdef const int* order = ints(self.stations.order)
        cdef int* votes = <int*>self.arena.take(length, sizeof(int))
        cdef int* voted = <int*>self.arena.take(length, sizeof(int))
        cdef int p, i, entry, option, other, n_voted, most, options, samples
        self.neighbours = <int*>self.arena.take(length, MOST_NEIGHBOURS * sizeof(int))
        self.n_neighbours = <int*>self.arena.take(length, sizeof(int))
        with nogil:
            for p in range(length):
                options = degree(model, order[p])
                samples, n_voted, most = min(options, <int>MOST_SAMPLES), 0, 0
                for i in range(samples):
                    option = model.user[model.user_start[order[p]] + <Py_ssize_t>i * options // samples]
                    for entry in range(model.start[option], model.start[option + 1]):
                        other = self.position[model.item[entry]]
                        if other != NOWHERE and other != p:
                            voted[n_voted] = other
                            n_voted += votes[other] == 0
                            votes[other] += 1
                            most = max(most, votes[other])
                for i in range(n_voted):
                    if 8 * votes[voted[i]] >= 7 * most:
                        self.join(p, voted[i])
                    votes[voted[i]] = 0
        return 0

    cdef void join(self, int p, int other) noexcept nogil:
        cdef int i
        for i in range(self.n_neighbours[p]):
            if self.neighbours[p * MOST_NEIGHBOURS + i] == other:
                return
        if max(self.n_neighbours[p], self.n_neighbours[other]) < MOST_NEIGHBOURS:
            self.neighbours[p * MOST_NEIGHBOURS + self.n_neighbours[p]] = other
            self.neighbours[other * MOST_NEIGHBOURS + self.n_neighbours[other]] = p
            self.n_neighbours[p] += 1
            self.n_neighbours[other] += 1

    cdef void describe(self, Py_ssize_t move, const int* items, int count, int* marks) noexcept nogil:
        cdef int words = self.stations.track.words, first = self.stations.track.length
        cdef word* around = self.around + move * PLANES * words
        cdef int i, j, p, other
        for i in range(count):
            p = self.position[items[i]]
            if p != NOWHERE:
                first, marks[p] = min(first, p), move + 1
                self.area[move] += 1
        for i in range(count):
            p = self.position[items[i]]
            for j in range(0 if p == NOWHERE else self.n_neighbours[p]):
                other = self.neighbours[p * MOST_NEIGHBOURS + j]
                if marks[other] != move + 1:
                    self.edges[move] += 1 if other > first else -1
                    if 0 < other - first < self.stations.window_bits:
                        set_bit(around + (words if has_bit(around, other - first) else 0), other - first)
