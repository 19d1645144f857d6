"""Builds a cover item by item, and hands out a window to be solved again wherever an item has no room left.

Every item before the cursor is covered, and stays so. Each item can be used at most once.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly.cover.model cimport SECONDARY, Model, count_ints, degree, ints, pack_ints

cdef enum:
    NONE = -1


def suits(Model model not None):
    """Whether each item is used at most once, or any number of times, and no option has a colour or a weight."""
    cdef int item
    for item in range(model.n_items):
        if model.high[item] != 1 and (model.low[item] > 0 or model.high[item] < model.supply[item]):
            return False
    return not any(model.data[4])


@cython.final
cdef class Repair:
    """Repair(model, order). Items that the order leaves out come after it."""

    cdef Arena arena
    cdef Model model
    cdef int* order
    cdef int* rank  # by item: its place in the order
    cdef int* owner  # by item of a single use: its option
    cdef char* is_chosen  # by option
    cdef int cursor, length

    # The latest window. A stamp says that an item or option is in it.
    cdef int stamp
    cdef int* item_stamp
    cdef int* option_stamp
    cdef int* number  # by item, in the window
    cdef int* items  # those that are reached, nearest first
    cdef int* options  # those that fit
    cdef int* freed  # the chosen options that are taken back
    cdef int n_options, n_freed
    cdef readonly bint is_whole  # whether it reached all that can be reached
    cdef readonly int64_t work

    def __cinit__(self, Model model not None, bytes order not None):
        cdef int place, item
        self.arena, self.model = Arena(), model
        self.rank = <int*>self.arena.take(model.n_items, 6 * sizeof(int))
        self.order = self.rank + 5 * model.n_items
        self.owner, self.item_stamp = self.rank + model.n_items, self.rank + 2 * model.n_items
        self.number, self.items = self.rank + 3 * model.n_items, self.rank + 4 * model.n_items
        self.option_stamp = <int*>self.arena.take(model.n_options, 3 * sizeof(int))
        self.options, self.freed = self.option_stamp + model.n_options, self.option_stamp + 2 * model.n_options
        self.is_chosen = <char*>self.arena.take(model.n_options, 1)
        memset(self.owner, NONE, model.n_items * sizeof(int))
        memset(self.rank, NONE, model.n_items * sizeof(int))
        for place in range(count_ints(order) + model.n_items):
            item = ints(order)[place] if place < count_ints(order) else place - count_ints(order)
            if not 0 <= item < model.n_items:
                raise ValueError("an order must list items")
            if self.rank[item] == NONE:
                self.order[self.length], self.rank[item] = item, self.length
                self.length += 1

    @property
    def is_solved(self):
        return self.cursor == self.length

    def cover(self):
        return tuple([option for option in range(self.model.n_options) if self.is_chosen[option]])

    def run(self, int64_t effort):
        """Cover items greedily for one slice. True if all are covered, or the one at the cursor needs a window."""
        cdef int64_t stop = self.work + effort
        cdef int item, option
        while self.cursor < self.length:
            item = self.order[self.cursor]
            if self.owner[item] == NONE and self.model.low[item] > 0:
                if self.work >= stop:
                    return False
                option = self.most_compact(item)
                if option == NONE:
                    break
                self.mark(option, option)
            self.cursor += 1
        return True

    def window(self, int size):
        """The model of covering afresh the `size` items nearest to the cursor, and the rest of their options' items.

        Those that lie beyond the cursor may stay uncovered.
        """
        cdef Model model = self.model
        cdef int i, item, option, count, inner, end = 0
        if self.cursor == self.length:
            raise ValueError("no item is left to cover")
        self.stamp += 2
        inner = self.take_back(self.reach(self.order[self.cursor], size))
        count = self.gather(inner)
        for option in self.options[:self.n_options]:
            end += model.start[option + 1] - model.start[option]
        cdef Arena arena = Arena()
        cdef int* low = <int*>arena.take(2 * count + self.n_options + 1 + end, sizeof(int))
        cdef int* high = low + count
        cdef int* start = high + count
        cdef int* entries = start + self.n_options + 1
        for i in range(count):
            item = self.items[i]
            low[i] = 1 if i < inner and self.is_due(item) else SECONDARY if model.high[item] == 1 else 0
            high[i] = model.high[item]
        end = 0
        for i in range(self.n_options):
            for item in model.item[model.start[self.options[i]]:model.start[self.options[i] + 1]]:
                entries[end] = self.number[item]
                end += 1
            start[i + 1] = end
        self.work += 6 * end + 10 * count
        bounds = pack_ints(low, count), pack_ints(high, count)
        return Model(*bounds, pack_ints(start, self.n_options + 1), pack_ints(entries, end))

    def incumbent(self):
        """The options of the latest window that are chosen now."""
        return [i for i in range(self.n_options) if self.is_chosen[self.options[i]]]

    def accept(self, cover):
        """Take this solution of the latest window."""
        cdef int option
        for option in self.freed[:self.n_freed]:
            self.mark(option, NONE)
        for option in cover:
            if not 0 <= option < self.n_options:
                raise IndexError(option)
            self.mark(self.options[option], self.options[option])
        self.n_freed = self.n_options = 0

    cdef void mark(self, int option, int owner) noexcept:
        cdef int item
        self.is_chosen[option] = owner != NONE
        for item in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
            if self.model.high[item] == 1:
                self.owner[item] = owner

    cdef int most_compact(self, int item) noexcept:
        """Of the item's options that fit, the one whose items come soonest on average."""
        cdef int option, other, best = NONE
        cdef double total, least = 0
        self.work += 4 * degree(self.model, item)
        for option in self.model.user[self.model.user_start[item]:self.model.user_start[item + 1]]:
            total = 0
            for other in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
                if self.owner[other] != NONE:
                    break
                total += self.rank[other]
            else:
                total /= self.model.start[option + 1] - self.model.start[option]
                if best == NONE or total < least:
                    best, least = option, total
        return best

    cdef inline int enter(self, int item, int count) noexcept:
        """Add the item to the `count` of the window, unless it is there. Returns the new count."""
        if self.item_stamp[item] == self.stamp:
            return count
        self.items[count], self.number[item], self.item_stamp[item] = item, count, self.stamp
        return count + 1

    cdef int reach(self, int centre, int size) noexcept:
        """Breadth first, through the options."""
        cdef int item, option, other, head = 0, count = self.enter(centre, 0)
        while head < count < size:
            item = self.items[head]
            head += 1
            self.work += 4 * degree(self.model, item)
            for option in self.model.user[self.model.user_start[item]:self.model.user_start[item + 1]]:
                for other in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
                    if self.model.high[other] == 1:
                        count = self.enter(other, count)
        self.is_whole = head == count or count == self.model.n_items
        return count

    cdef int take_back(self, int count) noexcept:
        cdef int item, other, option
        self.n_freed = 0
        for item in self.items[:count]:
            option = self.owner[item]
            if option != NONE and self.option_stamp[option] < self.stamp:
                self.freed[self.n_freed], self.option_stamp[option] = option, self.stamp
                self.n_freed += 1
        for option in self.freed[:self.n_freed]:
            for other in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
                if self.model.high[other] == 1:
                    count = self.enter(other, count)
        return count

    cdef inline bint is_due(self, int item) noexcept:
        """Whether it must be covered now."""
        return self.model.low[item] > 0 and self.rank[item] <= self.cursor

    cdef int gather(self, int count) noexcept:
        """List the options that fit, of the items that are due. The free items that they reach out to join it."""
        cdef int i, item, option, other
        self.n_options = 0
        for i in range(count):
            item = self.items[i]
            if not self.is_due(item):
                continue
            self.work += 3 * degree(self.model, item)
            for option in self.model.user[self.model.user_start[item]:self.model.user_start[item + 1]]:
                if self.option_stamp[option] <= self.stamp and self.fits(option):
                    self.options[self.n_options], self.option_stamp[option] = option, self.stamp + 1
                    self.n_options += 1
                    for other in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
                        count = self.enter(other, count)
        return count

    cdef inline bint fits(self, int option) noexcept:
        cdef int item
        for item in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
            if self.owner[item] != NONE and self.option_stamp[self.owner[item]] < self.stamp:
                return False
        return True
