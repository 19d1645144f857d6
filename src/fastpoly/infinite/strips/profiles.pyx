"""The states of a strip that pieces fill: broken profiles. Each step covers the first empty cell.

Cells are numbered column by column. A state is the place of the next cell, and then a bit for each cell from
that one on, set if it is covered. Places run through two columns where cells alternate, as triangles do: the
high half of word 0 is the place at which the column starts.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from fastpoly._core.bits cimport lowest_bit, set_bit, word, words_for
from fastpoly.infinite.strips.graph cimport StateGraph, keep_least, row_of


cdef inline bint meet(const word* a, const word* b, int span) noexcept nogil:
    cdef word common = 0
    cdef int k
    for k in range(span):
        common |= a[k] & b[k]
    return common != 0


cdef inline void drop_first(word* bits, int span) noexcept nogil:
    cdef int k
    for k in range(span - 1):
        bits[k] = bits[k] >> 1 | bits[k + 1] << 63
    bits[span - 1] >>= 1


cdef inline int place_of(const word* state) noexcept nogil:
    return (state[0] >> 32) + row_of(state)


@cython.final
cdef class ProfileGraph(StateGraph):
    """ProfileGraph(height, moves, symmetries, memory).

    `moves` has, for each place, the placements that start there, as lists of distances to their cells.
    `symmetries` are permutations of the `height` cells of a column that keep the set of placements.
    """

    cdef int height, places, span, n_symmetries
    cdef int* first  # by place: where its moves begin
    cdef word* masks  # by move
    cdef int* images  # by symmetry and bit
    cdef word* child
    cdef word* spare
    cdef word* other

    def __cinit__(self, int height, list moves not None, list symmetries not None, Py_ssize_t memory):
        cdef int place, cell, number, move = 0
        cdef int reach = 1 + max([max(cells) for listed in moves for cells in listed], default=0)
        self.height, self.places, self.n_symmetries = height, len(moves), len(symmetries)
        self.span = words_for(reach)
        self.first = <int*>self.arena.take(self.places + 1, sizeof(int))
        self.masks = <word*>self.arena.take(sum(map(len, moves)), self.span * sizeof(word))
        for place in range(self.places):
            for cells in moves[place]:
                for cell in cells:
                    set_bit(self.masks + <Py_ssize_t>move * self.span, cell)
                move += 1
            self.first[place + 1] = move
        self.images = <int*>self.arena.take(self.n_symmetries, 64 * self.span * sizeof(int))
        for number, image in enumerate(symmetries):
            for cell in range(64 * self.span):
                self.images[64 * self.span * number + cell] = cell - cell % height + image[cell % height]
        self.child = <word*>self.arena.take(3 * (1 + self.span), sizeof(word))
        self.spare, self.other = self.child + 1 + self.span, self.child + 2 * (1 + self.span)
        self.begin(1 + self.span, memory)

    cdef bint is_complete(self, const word* state) noexcept nogil:
        return not meet(state + 1, state + 1, self.span)

    cdef int64_t expand(self) noexcept nogil:
        if self.span == 1:  # as a constant, which makes the loops over words vanish
            self.cover_first(1)
        else:
            self.cover_first(self.span)
        return (1 + self.first[self.places]) * self.span

    cdef inline void cover_first(self, int span) noexcept nogil:
        cdef word* state = self.parent
        cdef int place, move, k
        if state[1] & 1 and self.skip_covered(state, span):
            self.link_least(state)
        elif self.is_viable(state, span):
            place = place_of(state)
            for move in range(self.first[place], self.first[place + 1]):
                if meet(state + 1, self.masks + <Py_ssize_t>move * span, span):
                    continue
                self.child[0] = state[0]
                for k in range(span):
                    self.child[1 + k] = state[1 + k] | self.masks[<Py_ssize_t>move * span + k]
                if self.skip_covered(self.child, span):
                    self.link_least(self.child)
                else:
                    self.link(self.child)

    cdef inline bint skip_covered(self, word* state, int span) noexcept nogil:
        """Go on to the next empty cell, or else to the end of the column (True)."""
        while state[1] & 1:
            drop_first(state + 1, span)
            state[0] += 1
            if row_of(state) == self.height:
                state[0] = <word>(place_of(state) % self.places) << 32
                return True
        return False

    cdef inline bint is_viable(self, const word* state, int span) noexcept nogil:
        """Whether each empty cell before the last covered one lies in some placement that still fits."""
        cdef word* covered = self.spare
        cdef word* coverable = self.other
        cdef const word* mask
        cdef word fits
        cdef int move, k, place = place_of(state)
        for k in range(span):
            covered[k] = coverable[k] = state[1 + k]
        while meet(covered, covered, span):
            for move in range(self.first[place], self.first[place + 1] if not covered[0] & 1 else 0):
                mask = self.masks + <Py_ssize_t>move * span
                fits = -<word>(not meet(covered, mask, span))
                for k in range(span):
                    coverable[k] |= mask[k] & fits
            if not coverable[0] & 1:
                return False
            drop_first(covered, span)
            drop_first(coverable, span)
            place = place + 1 if place + 1 < self.places else 0
        return True

    cdef void link_least(self, const word* state) noexcept nogil:
        cdef word bits
        cdef int symmetry, k
        memcpy(self.spare, state, self.words * sizeof(word))
        for symmetry in range(self.n_symmetries):
            memset(self.other, 0, self.span * sizeof(word))
            for k in range(self.span):
                bits = state[1 + k]
                while bits:
                    set_bit(self.other, self.images[64 * (self.span * symmetry + k) + lowest_bit(bits)])
                    bits &= bits - 1
            keep_least(self.spare + 1, self.other, self.span)
        self.link(self.spare)
