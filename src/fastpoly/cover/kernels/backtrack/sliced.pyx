"""Bit-sliced backtracking, for a small cover with many items and few options for each, such as a sudoku.

Plane p has a bit for each item, which says that the item's option number p still fits. A few vector operations
then strike out all the rivals of an option, or find every item that has one option left. Nearly all moves are
forced. A choice takes the item that has had most part in dead ends, as in dom/wdeg (Boussemart,
Hemery, Lecoutre and Sais, 2004).
"""

cimport cython
from libc.stdint cimport int64_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport (
    has_bit, lowest_bit, on_avx2, on_baseline, set_bit, word,
)
from fastpoly._core.cpu cimport AVX2, cpu_path
from fastpoly.cover.model cimport SECONDARY, Model, degree

cdef extern from "sliced.h":
    ctypedef word quad "fp_quad"

cdef enum:
    WORDS = 4  # of a plane
    LEAST_ITEMS = 100  # with fewer, the bitset engine looks at them all quickly enough
    MOST_PLANES = 12
    DIGITS = 4  # of the number of a plane
    MOST_SECONDARY = 256
    BLAME = 4  # the weight that an item gains when it has no option left; each forced move on the way gains 1
    NONE = -1


cdef struct Plane:
    word bits[WORDS]


cdef struct Node:
    Plane open  # the items that are not covered yet
    Plane planes[MOST_PLANES]
    int n_chosen
    int item, slot  # what is branched on, and the next of its options to try
    int padding[5]  # to a whole number of planes


def suits(Model model not None):
    """Whether each item is secondary, or has a few options of which it needs one, or has and needs none."""
    cdef int item, needed = 0
    if model.n_entries > 64 * WORDS * MOST_PLANES or model.data[4] or model.n_items - model.n_primary > MOST_SECONDARY:
        return False
    for item in range(model.n_items):
        if model.low[item] == 1 == model.high[item] and degree(model, item) <= MOST_PLANES:
            needed += 1
        elif model.low[item] != SECONDARY and (model.low[item] or degree(model, item)):
            return False
    return LEAST_ITEMS <= needed <= 64 * WORDS


@cython.final
cdef class SlicedSearch:
    """SlicedSearch(model), for a model that it `suits`, but for its least number of items. It lists solutions."""

    cdef Arena arena
    cdef Model model
    cdef int n_planes, depth, path
    cdef const int* options[64 * WORDS]  # by bit: those of its item
    cdef int item_of[64 * WORDS]
    cdef int64_t weight[64 * WORDS]  # by bit: its part in dead ends
    cdef int chosen[64 * WORDS]
    cdef int forcing[64 * WORDS]  # the bit that each was chosen for
    cdef int* bit_of  # by item; NONE unless it must be used
    cdef Plane** strikes  # by item: what using it takes from a node's `open` and `planes`
    cdef Node* nodes
    cdef int capacity  # of `nodes`
    cdef bint is_solved  # whether the latest node is a solution that has not been returned
    cdef readonly bint finished
    cdef readonly int64_t work

    def __cinit__(self, Model model not None):
        cdef int item, slot, option, other, count = 0, used = 0
        self.arena, self.model, self.path = Arena(), model, cpu_path()
        self.bit_of = <int*>self.arena.take(model.n_items, sizeof(int))
        self.strikes = <Plane**>self.arena.take(model.n_items, sizeof(Plane*))
        for item in range(model.n_items):
            self.bit_of[item] = count if model.low[item] > 0 else NONE
            used += degree(model, item) > 0
            if model.low[item] > 0:
                if count == 64 * WORDS or degree(model, item) > MOST_PLANES:
                    raise ValueError("the model is too large")
                self.item_of[count], self.n_planes = item, max(self.n_planes, degree(model, item))
                self.options[count] = model.user + model.user_start[item]
                count += 1
        self.capacity = 16
        self.nodes = <Node*>self.arena.take(self.capacity, sizeof(Node))
        cdef Plane* planes = <Plane*>self.arena.take(used * (1 + self.n_planes), sizeof(Plane))
        for item in range(model.n_items):
            if degree(model, item):
                self.strikes[item] = planes
                planes += 1 + self.n_planes
        for item in self.item_of[:count]:
            set_bit(self.nodes.open.bits, self.bit_of[item])
            if degree(model, item):
                set_bit(self.strikes[item].bits, self.bit_of[item])
            for slot in range(degree(model, item)):
                set_bit(self.nodes.planes[slot].bits, self.bit_of[item])
                option = model.user[model.user_start[item] + slot]
                for other in model.item[model.start[option]:model.start[option + 1]]:
                    set_bit(self.strikes[other][1 + slot].bits, self.bit_of[item])
        self.finished = not self.settle(self.nodes)
        self.is_solved = not self.finished and self.nodes.item == NONE

    def find(self, int64_t effort, Py_ssize_t most):
        """Run one slice and return its solutions, stopping early at `most` of them."""
        cdef int64_t stop = self.work + effort
        cdef Node* nodes
        cdef int i
        found = []
        while len(found) < most and not self.finished and (self.is_solved or self.work < stop):
            if self.is_solved:
                found.append(tuple(sorted([self.chosen[i] for i in range(self.nodes[self.depth].n_chosen)])))
                self.is_solved = False
            elif self.depth + 1 == self.capacity:
                nodes = <Node*>self.arena.take(2 * self.capacity, sizeof(Node))
                for i in range(self.capacity):
                    nodes[i] = self.nodes[i]
                self.nodes, self.capacity = nodes, 2 * self.capacity
            else:
                with nogil:
                    if self.path >= AVX2:
                        search_avx2(self, stop)
                    else:
                        search_baseline(self, stop)
        return found

    cdef inline void search(self, int64_t stop) noexcept nogil:
        cdef Node* node
        cdef int bit
        while self.work < stop and not self.is_solved and self.depth + 1 < self.capacity:
            node = self.nodes + self.depth
            if node.item == NONE or node.slot == self.n_planes:
                self.finished = self.depth == 0
                if self.finished:
                    return
                self.depth -= 1
                continue
            node.slot += 1
            if has_bit(node.planes[node.slot - 1].bits, node.item):
                node[1] = node[0]
                self.choose(node + 1, node.item, node.slot - 1)
                if self.settle(node + 1):
                    self.depth += 1
                    self.is_solved = node[1].item == NONE
                else:
                    for bit in self.forcing[node.n_chosen:node[1].n_chosen]:
                        self.weight[bit] += 1

    cdef inline void choose(self, Node* node, int bit, int slot) noexcept nogil:
        cdef int plane, option = self.options[bit][slot]
        cdef int entry = self.model.start[option], last = self.model.start[option + 1] - 1
        cdef int n_planes = self.n_planes
        cdef const quad* a
        cdef const quad* b
        cdef const quad* c
        cdef const quad* d
        cdef quad* planes = <quad*>&node.open
        self.chosen[node.n_chosen], self.forcing[node.n_chosen] = option, bit
        node.n_chosen += 1
        while entry <= last:  # four items at a time
            a = <const quad*>self.strikes[self.model.item[entry]]
            b = <const quad*>self.strikes[self.model.item[min(entry + 1, last)]]
            c = <const quad*>self.strikes[self.model.item[min(entry + 2, last)]]
            d = <const quad*>self.strikes[self.model.item[min(entry + 3, last)]]
            for plane in range(1 + n_planes):
                planes[plane] &= ~(a[plane] | b[plane] | c[plane] | d[plane])
            entry += 4
            self.work += 8

    cdef inline bint settle(self, Node* node) noexcept nogil:
        """Make the forced moves, and pick the item to branch on. False if an item is left without an option."""
        cdef Plane one, two, three  # the items with at least so many options
        cdef Plane slots[DIGITS]  # for an item with one option, the binary digits of its plane
        cdef int plane, i, bit, slot, digit
        cdef word dead, forced, bits
        cdef const quad* planes = <const quad*>node.planes
        cdef quad once, twice, thrice
        while True:
            once, twice, thrice = planes[0], planes[0] ^ planes[0], planes[0] ^ planes[0]
            for plane in range(1, MOST_PLANES):
                thrice |= twice & planes[plane]
                twice |= once & planes[plane]
                once |= planes[plane]
            (<quad*>&one)[0], (<quad*>&two)[0], (<quad*>&three)[0] = once, twice, thrice
            self.work += 8
            dead = forced = 0
            for i in range(WORDS):
                dead |= node.open.bits[i] & ~one.bits[i]
                forced |= one.bits[i] & ~two.bits[i]
            if dead:
                for i in range(WORDS):
                    bits = node.open.bits[i] & ~one.bits[i]
                    while bits:
                        self.weight[64 * i + lowest_bit(bits)] += BLAME
                        bits &= bits - 1
                return False
            if not forced:
                break
            for digit in range(DIGITS):
                once = planes[0] ^ planes[0]
                for plane in range(MOST_PLANES):
                    if plane >> digit & 1:
                        once |= planes[plane]
                (<quad*>slots)[digit] = once
            for i in range(WORDS):
                bits = one.bits[i] & ~two.bits[i] & node.open.bits[i]
                while bits:
                    bit, slot = 64 * i + lowest_bit(bits), 0
                    for digit in range(DIGITS):
                        slot |= (slots[digit].bits[i] >> (bit & 63) & 1) << digit
                    if not has_bit(node.planes[slot].bits, bit):
                        self.weight[bit] += BLAME
                        return False
                    self.choose(node, bit, slot)
                    bits &= node.open.bits[i]
        for i in range(WORDS):
            two.bits[i] &= ~three.bits[i]
        node.item, node.slot = self.heaviest(&two), 0
        if node.item == NONE:
            node.item = self.heaviest(&three)
        return True

    cdef inline int heaviest(self, const Plane* items) noexcept nogil:
        cdef int i, bit, best = NONE
        cdef int64_t most = -1
        cdef word bits
        for i in range(WORDS):
            bits = items.bits[i]
            while bits:
                bit = 64 * i + lowest_bit(bits)
                best = bit if self.weight[bit] > most else best
                most = max(most, self.weight[bit])
                bits &= bits - 1
        return best


cdef on_baseline search_baseline(SlicedSearch search, int64_t stop) noexcept nogil:
    search.search(stop)


cdef on_avx2 search_avx2(SlicedSearch search, int64_t stop) noexcept nogil:
    search.search(stop)
