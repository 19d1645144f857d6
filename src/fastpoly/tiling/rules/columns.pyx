"""Adds items to a tiling's model, one column of the matrix at a time. Options keep their numbers."""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from fastpoly._core.arena cimport Arena
from fastpoly.cover.model cimport SECONDARY, Model, count_ints, ints, pack_ints

cdef enum:
    MOST_SUPPLY = 1 << 30


cdef inline int gcd(int a, int b) noexcept:
    while b:
        a, b = b, a % b
    return a


@cython.final
cdef class Columns:
    """Columns(base, kinds, empty): `kinds` has the kind of each option, and `empty` is that of an empty cell.

    `gather` or `take` sets a column up, and `add` or `add_by_kind` makes items of it.
    """

    cdef Arena arena
    cdef Model base
    cdef bytes kinds
    cdef int empty
    cdef int* overlap  # by option; all 0 between calls
    cdef int* column  # in hand: an option and its uses, and so on
    cdef int* part  # room for some of those
    cdef int size  # its options
    cdef list columns, lows, highs
    cdef readonly int64_t n_entries

    def __cinit__(self, Model base not None, bytes kinds not None, int empty):
        if count_ints(kinds) != base.n_options:
            raise ValueError("each option needs a kind")
        self.arena, self.base, self.kinds, self.empty = Arena(), base, kinds, empty
        self.overlap = <int*>self.arena.take(base.n_options + 1, 5 * sizeof(int))
        self.column = self.overlap + base.n_options + 1
        self.part = self.column + 2 * (base.n_options + 1)
        self.columns, self.lows, self.highs, self.n_entries = [], [], [], base.n_entries

    @property
    def count(self):
        """The items that have been added."""
        return len(self.columns)

    def gather(self, cells, uses, bint empties=False):
        """A piece, or with `empties` an empty cell, that covers n of these cells uses the item uses[n] times."""
        cdef const int* kinds = ints(self.kinds)
        cdef int cell, option, i, amount, count = 0
        for cell in cells:
            if not 0 <= cell < self.base.n_items:
                raise IndexError(cell)
            for option in self.base.user[self.base.user_start[cell]:self.base.user_start[cell + 1]]:
                self.part[count] = option
                count += not self.overlap[option]
                self.overlap[option] += 1
        self.size = 0
        for i in range(count):
            option = self.part[i]
            amount = uses[self.overlap[option]] if (kinds[option] == self.empty) == empties else 0
            self.column[2 * self.size], self.column[2 * self.size + 1], self.overlap[option] = option, amount, 0
            self.size += amount > 0

    def take(self, uses):
        """Pairs of an option and its uses, which are above 0."""
        cdef int option, amount
        self.size = 0
        for option, amount in uses:
            if not (0 <= option < self.base.n_options and amount > 0 and self.size < self.base.n_options):
                raise ValueError("that is no column")
            self.column[2 * self.size], self.column[2 * self.size + 1] = option, amount
            self.size += 1

    def add(self, int64_t low, int64_t high):
        """An item that the column uses `low` to `high` times. False if it plainly cannot be."""
        return self.append(self.column, self.size, low, high)

    def add_by_kind(self, closed):
        """For each kind, an item that its options in the column use at most once, or never if it is `closed`."""
        cdef const int* kinds = ints(self.kinds)
        cdef int i, kind, count, left = self.size
        while left:
            kind, count, self.size, left = kinds[self.column[0]], 0, left, 0
            for i in range(self.size):
                if kinds[self.column[2 * i]] == kind:
                    self.part[2 * count], self.part[2 * count + 1] = self.column[2 * i], self.column[2 * i + 1]
                    count += 1
                else:
                    self.column[2 * left], self.column[2 * left + 1] = self.column[2 * i], self.column[2 * i + 1]
                    left += 1
            self.append(self.part, count, 0, kind not in closed)
        self.size = 0

    cdef bint append(self, int* column, int size, int64_t low, int64_t high) except -1:
        """Uses are divided by their common factor, and an item that every solution would satisfy is left out."""
        cdef int i, factor = 0, heaviest = 0
        cdef int64_t supply = 0
        for i in range(size):
            factor = gcd(column[2 * i + 1], factor) if factor != 1 else 1
        factor = factor or 1
        low, high = (max(low, 0) + factor - 1) // factor, high // factor if high >= 0 else -1
        for i in range(size):
            column[2 * i + 1] = min(<int64_t>(column[2 * i + 1] // factor), max(high, 0) + 1)
            supply, heaviest = supply + column[2 * i + 1], max(heaviest, column[2 * i + 1])
        if supply > MOST_SUPPLY:
            raise OverflowError("the uses of an item add up to too much")
        cdef bint is_possible = low <= min(high, supply)
        if not is_possible:
            size, low, high = 0, 1, 1
        elif low == 0 and high >= supply:
            return True
        self.columns.append(pack_ints(column, 2 * size))
        self.lows.append(SECONDARY if low == 0 and high == 1 == heaviest else low)
        self.highs.append(min(high, max(supply, low)))
        self.n_entries += size
        return is_possible

    def model(self, check=None):
        """The base with the new items after its own."""
        cdef Model base = self.base
        cdef Arena arena = Arena()
        cdef int* start = <int*>arena.take(base.n_options + 2, sizeof(int))  # at first one place ahead
        cdef int* items = <int*>arena.take(self.n_entries, 2 * sizeof(int))
        cdef int* marks = items + self.n_entries
        cdef int* bounds = <int*>arena.take(len(self.columns), 2 * sizeof(int))
        cdef const int* column
        cdef int i, option, size, item = 0, count = len(self.columns)
        cdef bint has_marks = False
        for data in self.columns:
            column = ints(data)
            for i in range(0, count_ints(data), 2):
                start[column[i] + 2] += 1
        for option in range(base.n_options):
            size = base.start[option + 1] - base.start[option]
            memcpy(items + start[option + 1], base.item + base.start[option], size * sizeof(int))
            start[option + 1] += size
            start[option + 2] += start[option + 1]
        for data in self.columns:
            column, bounds[item], bounds[count + item] = ints(data), self.lows[item], self.highs[item]
            for i in range(0, count_ints(data), 2):
                option = column[i]
                items[start[option + 1]], marks[start[option + 1]] = base.n_items + item, column[i + 1] - 1
                has_marks |= column[i + 1] > 1
                start[option + 1] += 1
            item += 1
        low, high = base.data[0] + pack_ints(bounds, count), base.data[1] + pack_ints(bounds + count, count)
        entries = pack_ints(items, self.n_entries), pack_ints(marks, self.n_entries * has_marks)
        return Model(low, high, pack_ints(start, base.n_options + 1), *entries, check)
