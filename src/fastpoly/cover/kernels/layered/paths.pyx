"""Exact counts of the paths through a finished diagram, and the path with a given rank."""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport word
from fastpoly._core.limbs cimport add_limbs, int_to_words, subtract_limbs, words_to_int
from fastpoly._core.tree cimport NO_CHOICE
from fastpoly.cover.kernels.layered.diagram cimport INNER, SINK, Diagram, Edge

cdef extern from *:
    ctypedef word double_word "unsigned __int128"


cdef inline void add_product(word* total, const word* a, const word* b, Py_ssize_t limbs) noexcept nogil:
    """The sum must fit."""
    cdef double_word carry
    cdef Py_ssize_t i, j
    for i in range(limbs):
        carry = 0
        for j in range(limbs - i if a[i] else 0):
            carry += <double_word>a[i] * b[j] + total[i + j]
            total[i + j] = <word>carry
            carry >>= 64


cdef inline bint is_zero(const word* number, Py_ssize_t limbs) noexcept nogil:
    while limbs and number[limbs - 1] == 0:
        limbs -= 1
    return limbs == 0


cdef inline bint is_below(const word* a, const word* b, Py_ssize_t limbs) noexcept nogil:
    while limbs > 1 and a[limbs - 1] == b[limbs - 1]:
        limbs -= 1
    return a[limbs - 1] < b[limbs - 1]


@cython.final
cdef class Paths:
    """Paths(diagram, limbs, by_option). Every count has `limbs` words; `too_narrow` says that one needs more."""

    cdef Arena arena
    cdef Diagram diagram
    cdef const Edge* edges
    cdef const int* ends
    cdef Py_ssize_t limbs
    cdef word* below  # by node: its paths to the sink
    cdef word* above  # by node: its paths from the root; NULL unless `by_option`
    cdef word* uses  # by option: the paths that hold it
    cdef Py_ssize_t done, inner  # the first pass takes each inner node, and then the second does
    cdef readonly bint too_narrow, overflowed

    def __cinit__(self, Diagram diagram not None, Py_ssize_t limbs, bint by_option):
        cdef Py_ssize_t nodes = diagram.ends.count, size = limbs * sizeof(word)
        if not diagram.finished or diagram.overflowed or limbs < 1:
            raise ValueError("paths need a whole diagram, and at least one limb")
        self.arena, self.diagram, self.limbs, self.inner = Arena(), diagram, limbs, nodes - INNER
        self.edges, self.ends = <Edge*>diagram.edges.data, <int*>diagram.ends.data
        self.overflowed = nodes + by_option * (nodes + diagram.n_options) > diagram.room // size
        if self.overflowed:
            return
        self.below = <word*>self.arena.take(nodes, size)
        self.below[SINK * limbs] = 1
        if by_option:
            self.above = <word*>self.arena.take(nodes, size)
            self.uses = <word*>self.arena.take(diagram.n_options, size)
            self.above[diagram.root * limbs] = 1

    def run(self, int64_t effort):
        """One slice. True when it is finished, too narrow or has overflowed."""
        cdef Py_ssize_t stop = 0 if self.overflowed else self.inner * (2 if self.above else 1)
        with nogil:
            while effort > 0 and self.done < stop and not self.too_narrow:
                if self.done < self.inner:
                    effort -= self.gather(self.nth_from_sink(self.done))
                else:
                    effort -= self.spread(self.nth_from_sink(stop - 1 - self.done))
                self.done += 1
        return self.done == stop or self.too_narrow

    def left(self):
        return 1 - <double>self.done / (self.inner * (2 if self.above else 1) + 1)

    def total(self):
        return words_to_int(self.below + self.diagram.root * self.limbs, self.limbs)

    def by_option(self):
        return [words_to_int(self.uses + option * self.limbs, self.limbs) for option in range(self.diagram.n_options)]

    def cover(self, rank):
        """The options, ascending, of the path that has `rank` others before it."""
        if not 0 <= rank < self.total():
            raise IndexError(rank)
        cdef Arena scratch = Arena()
        cdef word* rest = <word*>scratch.take(self.limbs, sizeof(word))
        cdef bytes digits = int_to_words(rank, self.limbs)
        cdef const Edge* edge
        cdef int node = self.diagram.root
        memcpy(rest, <const char*>digits, len(digits))
        options = []
        while node != SINK:
            edge = self.edges + self.ends[node - 1]
            while not is_below(rest, self.below + edge.child * self.limbs, self.limbs):
                subtract_limbs(rest, self.below + edge.child * self.limbs, self.limbs)
                edge += 1
            if edge.option != NO_CHOICE:
                options.append(edge.option)
            node = edge.child
        options.sort()
        return tuple(options)

    cdef inline Py_ssize_t nth_from_sink(self, Py_ssize_t n) noexcept nogil:
        return INNER + (n if self.diagram.children_first else self.inner - 1 - n)

    cdef inline Py_ssize_t gather(self, Py_ssize_t node) noexcept nogil:
        """Count the paths below a node, and return the steps taken."""
        cdef Py_ssize_t i, limbs = self.limbs
        for i in range(self.ends[node - 1], self.ends[node]):
            self.too_narrow |= add_limbs(self.below + node * limbs, self.below + self.edges[i].child * limbs, limbs)
        return 1 + (self.ends[node] - self.ends[node - 1]) * limbs

    cdef inline Py_ssize_t spread(self, Py_ssize_t node) noexcept nogil:
        """Pass on the paths above a node to its children that lead to the sink. So no count is above the total."""
        cdef Py_ssize_t i, limbs = self.limbs
        cdef const word* above = self.above + node * limbs
        cdef Edge edge
        if is_zero(above, limbs):
            return 1
        for i in range(self.ends[node - 1], self.ends[node]):
            edge = self.edges[i]
            if is_zero(self.below + edge.child * limbs, limbs):
                continue
            add_limbs(self.above + edge.child * limbs, above, limbs)
            if edge.option != NO_CHOICE:
                add_product(self.uses + edge.option * limbs, above, self.below + edge.child * limbs, limbs)
        return 1 + (self.ends[node] - self.ends[node - 1]) * limbs * (1 + limbs // 4)
