"""Finds the permutations of a model's items and options that leave it unchanged, as McKay's nauty does.

Colour refinement gives each item a hash of its bounds and, round by round, of the colours that its options hold.
Only items of one colour can be exchanged. Individualising one item and refining again tells more apart, until all
differ. Another path that ends in the same colours suggests a permutation, which is then checked entry by entry.
So a hash that collides, or a search that runs out of effort, can only miss a symmetry.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, highest_bit, scramble, word
from fastpoly.cover.model cimport Model, degree, is_plain

cdef enum:
    MOST_DEPTH = 24  # of items that are individualised
    MOST_GENERATORS = 32
    NONE = -1
    ENTRIES_PER_STEP = 2


cdef struct Level:
    word* colors  # by item
    word signature  # of all the colours, in any order
    word target  # the colour of the item that the first path individualises next
    int item  # that item


cdef inline int find_root(int* parent, int member) noexcept nogil:
    while parent[member] != member:
        parent[member] = parent[parent[member]]
        member = parent[member]
    return member


cdef inline void join_cycles(int* parent, const int* image, int count) noexcept nogil:
    """The least member of an orbit is its root."""
    cdef int member, a, b
    for member in range(count):
        a, b = find_root(parent, member), find_root(parent, image[member])
        parent[max(a, b)] = min(a, b)


cdef list rows_of(const int* table, Py_ssize_t rows, Py_ssize_t width):
    cdef Py_ssize_t row, i
    return [[table[row * width + i] for i in range(width)] for row in range(rows)]


@cython.final
cdef class Automorphisms:
    """Automorphisms(model, effort): those that so many steps find, and their orbits. No option has a colour."""

    cdef Arena arena
    cdef Model model
    cdef int n_generators
    cdef int* generators  # as images of the items
    cdef int* option_generators
    cdef readonly int64_t work
    cdef int64_t effort
    cdef int* item_parent
    cdef int* option_parent

    cdef Level first[MOST_DEPTH + 1]  # the first path, on which the first item of a colour is individualised
    cdef Level other[MOST_DEPTH + 1]
    cdef int depth  # at which the first path ends
    cdef word* option_colors
    cdef word* first_option_colors  # at its end
    cdef int* item_image
    cdef int* option_image
    cdef int* marks  # by item: 1 + its mark in the option that is being checked
    cdef int* chain  # by item or option: the next one of its colour
    cdef int* slots  # open addressing: 1 + the first item or option of a colour
    cdef int* sizes  # by slot

    def __cinit__(self, Model model not None, int64_t effort):
        cdef int i, most = max(model.n_items, model.n_options, 1)
        if model.n_colors:
            raise ValueError("the symmetries of colours are not sought")
        self.arena, self.model, self.effort = Arena(), model, effort
        self.item_parent = <int*>self.arena.take(model.n_items, sizeof(int))
        self.option_parent = <int*>self.arena.take(model.n_options, sizeof(int))
        self.option_colors = <word*>self.arena.take(model.n_options, sizeof(word))
        self.first_option_colors = <word*>self.arena.take(model.n_options, sizeof(word))
        self.item_image = <int*>self.arena.take(model.n_items, sizeof(int))
        self.option_image = <int*>self.arena.take(model.n_options, sizeof(int))
        self.generators = <int*>self.arena.take(model.n_items, MOST_GENERATORS * sizeof(int))
        self.option_generators = <int*>self.arena.take(model.n_options, MOST_GENERATORS * sizeof(int))
        self.marks = <int*>self.arena.take(model.n_items, sizeof(int))
        self.chain = <int*>self.arena.take(most, sizeof(int))
        self.slots = <int*>self.arena.take(most, 4 * sizeof(int))
        self.sizes = <int*>self.arena.take(most, 4 * sizeof(int))
        for i in range(MOST_DEPTH + 1):
            self.first[i].colors = <word*>self.arena.take(model.n_items, sizeof(word))
            self.other[i].colors = <word*>self.arena.take(model.n_items, sizeof(word))
        for i in range(model.n_items):
            self.item_parent[i] = i
        for i in range(model.n_options):
            self.option_parent[i] = i
        with nogil:
            if effort > 0 and self.take_first_path():
                for i in range(self.depth - 1, -1, -1):
                    self.try_alternatives(i)

    def moves(self):
        """Symmetries that generate the orbits, each as the image of every item."""
        return rows_of(self.generators, self.n_generators, self.model.n_items)

    def option_moves(self):
        """The same, each as the image of every option."""
        return rows_of(self.option_generators, self.n_generators, self.model.n_options)

    def of_item(self, int item):
        """The item's options, as one ascending list for each orbit."""
        cdef int option
        if not 0 <= item < self.model.n_items:
            raise IndexError(item)
        orbits = {}
        for option in self.model.user[self.model.user_start[item]:self.model.user_start[item + 1]]:
            orbits.setdefault(find_root(self.option_parent, option), []).append(option)
        return list(orbits.values())

    def branchings(self):
        """(item, its options, their orbits) for one of each orbit of the items that are used exactly once."""
        cdef Arena arena = Arena()
        cdef int* seen_by = <int*>arena.take(self.model.n_options, sizeof(int))
        cdef int item, option, root, count
        found = []
        for item in range(self.model.n_items):
            if self.item_parent[item] == item and is_plain(self.model, item):
                count = 0
                for option in self.model.user[self.model.user_start[item]:self.model.user_start[item + 1]]:
                    root = find_root(self.option_parent, option)
                    count += seen_by[root] != item + 1
                    seen_by[root] = item + 1
                found.append((item, degree(self.model, item), count))
        return found

    cdef inline word slot_of(self, word color, const word* colors, int count) noexcept nogil:
        cdef word wrap = bit(highest_bit(count) + 2) - 1, slot = color & wrap
        while self.slots[slot] and colors[self.slots[slot] - 1] != color:
            slot = (slot + 1) & wrap
        return slot

    cdef int index_colors(self, const word* colors, int count) noexcept nogil:
        """Chain the members of each colour from its slot, and return the number of colours."""
        cdef int member, distinct = 0
        cdef word slot
        memset(self.slots, 0, bit(highest_bit(count | 1) + 2) * sizeof(int))
        for member in range(count - 1, -1, -1):
            slot = self.slot_of(colors[member], colors, count)
            distinct += self.slots[slot] == 0
            self.sizes[slot] = self.sizes[slot] + 1 if self.slots[slot] else 1
            self.chain[member], self.slots[slot] = self.slots[slot] - 1, member + 1
        return distinct

    cdef bint refine(self, Level* level) noexcept nogil:
        """Refine until that tells no more items apart. False if the effort is spent."""
        cdef const int* user_start = self.model.user_start
        cdef int item, entry, before = NONE, distinct = 0
        cdef word total
        while before < distinct < self.model.n_items:
            self.color_options(level.colors)
            level.signature = 0
            for item in range(self.model.n_items):
                total = level.colors[item]
                for entry in range(user_start[item], user_start[item + 1]):
                    total += self.option_colors[self.model.user[entry]] * (2 * self.model.user_mark[entry] + 1)
                level.colors[item] = scramble(total)
                level.signature += level.colors[item]
            before, distinct = distinct, self.index_colors(level.colors, self.model.n_items)
            self.work += self.model.n_entries // ENTRIES_PER_STEP + self.model.n_items
            if self.work > self.effort:
                return False
        return True

    cdef void color_options(self, const word* colors) noexcept nogil:
        cdef int option, entry
        cdef word total
        for option in range(self.model.n_options):
            total = 1
            for entry in range(self.model.start[option], self.model.start[option + 1]):
                total += colors[self.model.item[entry]] * (2 * self.model.mark[entry] + 1)
            self.option_colors[option] = scramble(total)

    cdef bint individualize(self, const Level* level, int item, Level* child) noexcept nogil:
        memcpy(child.colors, level.colors, self.model.n_items * sizeof(word))
        child.colors[item] = scramble(child.colors[item] + 1)
        return self.refine(child)

    cdef void color_by_bounds(self, word* colors, word* scratch) noexcept nogil:
        """Items that have the same options are numbered too, since exchanging those moves no option."""
        cdef int item, entry
        for item in range(self.model.n_items):
            scratch[item] = colors[item] = scramble((<word>self.model.low[item] << 32) + self.model.high[item] + 1)
            for entry in range(self.model.user_start[item], self.model.user_start[item + 1]):
                scratch[item] += scramble((<word>self.model.user_mark[entry] << 32) + self.model.user[entry] + 1)
        self.index_colors(scratch, self.model.n_items)
        for item in range(self.model.n_items):
            if self.chain[item] != NONE:
                colors[self.chain[item]] = scramble(colors[item] + 2)

    cdef bint take_first_path(self) noexcept nogil:
        """At each level, individualise the first item of the commonest colour. False if all are never told apart."""
        cdef Level* level = self.first
        cdef int item, size, most
        self.color_by_bounds(level.colors, level[1].colors)
        if not self.model.n_options or not self.refine(level):
            return False
        while True:
            most = 1
            for item in range(self.model.n_items):
                size = self.sizes[self.slot_of(level.colors[item], level.colors, self.model.n_items)]
                if size > most:
                    most, level.item, level.target = size, item, level.colors[item]
            if most == 1:
                self.color_options(level.colors)
                memcpy(self.first_option_colors, self.option_colors, self.model.n_options * sizeof(word))
                return True
            if self.depth == MOST_DEPTH or not self.individualize(level, level.item, level + 1):
                return False
            level += 1
            self.depth += 1

    cdef void try_alternatives(self, int depth) noexcept nogil:
        """Seek a symmetry that fixes the earlier items of the first path, for each image of this one."""
        cdef const Level* level = self.first + depth
        cdef int item
        for item in range(level.item + 1, self.model.n_items):
            if level.colors[item] == level.target and self.item_parent[item] == item and self.work <= self.effort:
                if self.n_generators < MOST_GENERATORS and self.follow(level, item, depth + 1):
                    join_cycles(self.item_parent, self.item_image, self.model.n_items)
                    join_cycles(self.option_parent, self.option_image, self.model.n_options)
                    self.keep_generator()

    cdef void keep_generator(self) noexcept nogil:
        cdef Py_ssize_t n_items = self.model.n_items, n_options = self.model.n_options
        memcpy(self.generators + self.n_generators * n_items, self.item_image, n_items * sizeof(int))
        memcpy(self.option_generators + self.n_generators * n_options, self.option_image, n_options * sizeof(int))
        self.n_generators += 1

    cdef bint follow(self, const Level* parent, int item, int depth) noexcept nogil:
        """Whether individualising this item leads to a symmetry. That is then in the images."""
        cdef Level* level = self.other + depth
        if self.work > self.effort or not self.individualize(parent, item, level):
            return False
        if level.signature != self.first[depth].signature:
            return False
        if depth == self.depth:
            self.color_options(level.colors)
            self.work += self.model.n_entries + 4 * self.model.n_options
            return (
                self.match(self.first[depth].colors, level.colors, self.model.n_items, self.item_image)
                and self.match(self.first_option_colors, self.option_colors, self.model.n_options, self.option_image)
                and self.is_symmetry()
            )
        for item in range(self.model.n_items):
            if level.colors[item] == self.first[depth].target and self.follow(level, item, depth + 1):
                return True
        return False

    cdef bint match(self, const word* colors, const word* others, int count, int* image) noexcept nogil:
        """Give each member an image of its own with the same colour."""
        cdef int member
        cdef word slot
        self.index_colors(others, count)
        for member in range(count):
            slot = self.slot_of(colors[member], others, count)
            if self.slots[slot] == 0 or self.sizes[slot] == 0:
                return False
            self.sizes[slot] -= 1
            image[member] = self.slots[slot] - 1
            if self.sizes[slot]:
                self.slots[slot] = self.chain[image[member]] + 1
        return True

    cdef bint is_symmetry(self) noexcept nogil:
        cdef const int* start = self.model.start
        cdef int item, option, image, entry
        cdef bint same = True
        for item in range(self.model.n_items):
            image = self.item_image[item]
            same &= self.model.low[item] == self.model.low[image] and self.model.high[item] == self.model.high[image]
        for option in range(self.model.n_options):
            image = self.option_image[option]
            same &= start[option + 1] - start[option] == start[image + 1] - start[image]
            for entry in range(start[image], start[image + 1]):
                self.marks[self.model.item[entry]] = 1 + self.model.mark[entry]
            for entry in range(start[option], start[option + 1]):
                same &= self.marks[self.item_image[self.model.item[entry]]] == 1 + self.model.mark[entry]
            for entry in range(start[image], start[image + 1]):
                self.marks[self.model.item[entry]] = 0
        return same
