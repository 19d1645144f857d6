"""Makes one solution into another, by taking out a few options that lie together and covering their items afresh.

A cell is an item that must be used just once. The cells of a patch are the bits of one word.
"""

cimport cython
from libc.stdint cimport int64_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, low_bits, lowest_bit, next_random, word
from fastpoly.cover.model cimport Model, degree

cdef enum:
    MOST_CELLS = 64  # of a patch
    LEAST_PATCH = 6
    PATCH = 10  # the most options in one
    MOST_CHOICES = 1024  # the options that lie within a patch; any more are left out
    MOST_NODES = 400  # of the search in a patch
    NONE = -1


cdef struct Choice:
    word cells
    int option


@cython.final
cdef class Perturbation:
    """Perturbation(model, solution, seed), for a model without colours or weights. It always holds a solution."""

    cdef Arena arena
    cdef Model model
    cdef word seed
    cdef int* owner  # by cell: its option
    cdef int* uses  # by item
    cdef int lacking  # uses that the items still need
    cdef char* is_chosen  # by option
    cdef char* was_chosen  # at the start
    cdef word* bit_of  # by item: its bit in the patch, or 0
    cdef int cells[MOST_CELLS]
    cdef int taken[PATCH]
    cdef int n_cells, n_taken, most_taken, nodes
    cdef Choice choices[MOST_CHOICES]
    cdef int first_choice[MOST_CELLS + 1]  # of those whose first bit this is
    cdef public int patches  # that are still to be covered afresh
    cdef readonly int kept  # options of the first solution that are in this one
    cdef readonly int64_t work

    def __cinit__(self, Model model not None, options, word seed):
        cdef int item, option
        if any(model.data[4]) or not model.n_items:
            raise ValueError("perturbation needs items, and no colours or weights")
        self.arena, self.model, self.seed = Arena(), model, seed
        self.owner = <int*>self.arena.take(model.n_items, sizeof(int))
        self.uses = <int*>self.arena.take(model.n_items, sizeof(int))
        self.bit_of = <word*>self.arena.take(model.n_items, sizeof(word))
        self.is_chosen = <char*>self.arena.take(model.n_options, 1)
        self.was_chosen = <char*>self.arena.take(model.n_options, 1)
        for item in range(model.n_items):
            self.lacking += max(model.low[item], 0)
        for option in options:
            if not 0 <= option < model.n_options or self.is_chosen[option] or not self.fits(option):
                raise ValueError("the options are no solution")
            self.was_chosen[option] = True
            self.choose(option)
        if self.lacking:
            raise ValueError("the options are no solution")

    def run(self, int64_t effort):
        """Run one slice. True when no `patches` are left."""
        cdef int64_t stop = self.work + effort
        cdef int centre
        with nogil:
            while self.patches > 0 and self.work < stop:
                self.patches -= 1
                centre = self.below(self.model.n_items)
                if self.is_cell(centre):
                    self.move(centre)
        return self.patches <= 0

    def options(self):
        return tuple([option for option in range(self.model.n_options) if self.is_chosen[option]])

    cdef inline int below(self, int limit) noexcept nogil:
        return (next_random(&self.seed) >> 32) * limit >> 32

    cdef inline bint is_cell(self, int item) noexcept nogil:
        return self.model.low[item] == 1 and self.model.high[item] == 1

    cdef inline bint fits(self, int option) noexcept nogil:
        cdef int item
        for item in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
            if self.uses[item] == self.model.high[item]:
                return False
        return True

    cdef inline void choose(self, int option) noexcept nogil:
        cdef int item
        self.is_chosen[option] = True
        self.kept += self.was_chosen[option]
        for item in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
            self.lacking -= self.uses[item] < self.model.low[item]
            self.uses[item] += 1
            self.owner[item] = option

    cdef inline void drop(self, int option) noexcept nogil:
        cdef int item
        self.is_chosen[option] = False
        self.kept -= self.was_chosen[option]
        for item in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
            self.uses[item] -= 1
            self.lacking += self.uses[item] < self.model.low[item]

    cdef void move(self, int centre) noexcept nogil:
        cdef int i
        self.n_cells = self.n_taken = 0
        self.most_taken = LEAST_PATCH + self.below(PATCH - LEAST_PATCH + 1)
        self.take_patch(centre)
        self.list_choices()
        self.nodes = 0
        if not self.cover(low_bits(self.n_cells)):
            for i in range(self.n_taken):
                self.choose(self.taken[i])
        for i in range(self.n_cells):
            self.bit_of[self.cells[i]] = 0
        self.work += 8 * self.nodes

    cdef void take_patch(self, int centre) noexcept nogil:
        """The options in the way of random ones that hold the centre, or a cell that was freed early."""
        cdef int tries, item, option, cell = centre
        for tries in range(4 * PATCH):
            option = self.model.user[self.model.user_start[cell] + self.below(degree(self.model, cell))]
            for item in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
                if self.is_cell(item) and self.uses[item] and not self.take(self.owner[item]):
                    return
            if tries >= PATCH // 2:
                cell = self.cells[self.below(min(tries, self.n_cells))]

    cdef bint take(self, int option) noexcept nogil:
        """False if the patch is full."""
        cdef int item, first = self.model.start[option], end = self.model.start[option + 1]
        if self.n_taken == self.most_taken or self.n_cells + end - first > MOST_CELLS:
            return False
        self.drop(option)
        self.taken[self.n_taken] = option
        self.n_taken += 1
        for item in self.model.item[first:end]:
            if self.is_cell(item):
                self.cells[self.n_cells] = item
                self.n_cells += 1
        return True

    cdef void list_choices(self) noexcept nogil:
        """The cells go in the model's order, which tends to be that of a scan. Each one's choices are shuffled."""
        cdef int i, j, cell, option, item, count = 0
        cdef word cells
        for i in range(self.n_cells):
            cell, j = self.cells[i], i
            while j and self.cells[j - 1] > cell:
                self.cells[j] = self.cells[j - 1]
                j -= 1
            self.cells[j] = cell
        for i in range(self.n_cells):
            self.bit_of[self.cells[i]] = bit(i)
        for i in range(self.n_cells):
            cell, self.first_choice[i] = self.cells[i], count
            self.work += degree(self.model, cell)
            for option in self.model.user[self.model.user_start[cell]:self.model.user_start[cell + 1]]:
                cells = 0
                for item in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
                    cells |= self.bit_of[item]
                    if self.uses[item] == self.model.high[item] or cells & low_bits(i):
                        break
                else:
                    if count < MOST_CHOICES:
                        j = self.first_choice[i] + self.below(count - self.first_choice[i] + 1)
                        self.choices[count] = self.choices[j]
                        self.choices[j] = Choice(cells, option)
                        count += 1
        self.first_choice[self.n_cells] = count

    cdef bint cover(self, word free) noexcept nogil:
        """It recurses no deeper than a patch has cells."""
        if not free:
            return not self.lacking
        cdef int i, first = lowest_bit(free)
        cdef const Choice* choice
        self.nodes += 1
        for i in range(self.first_choice[first], self.first_choice[first + 1]):
            choice = self.choices + i
            if not choice.cells & ~free and self.nodes < MOST_NODES and self.fits(choice.option):
                self.choose(choice.option)
                if self.cover(free ^ choice.cells):
                    return True
                self.drop(choice.option)
        return False
