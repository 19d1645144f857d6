"""Zero-half cuts (Caprara and Fischetti), separated by Gaussian elimination modulo 2 (Koster, Zymolka and Kutschka).

Add up the upper bounds of some items, halve the sum and round it down: every cover obeys the result. The relaxation
breaks it if the bounds' sum is odd, and the items' slack and the options with odd sums have a value below 1 in all.
So each item is a row of bits, the columns are in order of falling value, and elimination clears the first ones.
A cut joins the model as a new item. Floating point only chooses the rows; the cut is worked out in integers.
"""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int64_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, has_bit, lowest_bit, set_bit, word, words_for
from fastpoly.cover.kernels.lp.relaxation cimport Relaxation, uses
from fastpoly.cover.model cimport Model, pack_ints

from fastpoly.cover.model import pack

cdef double NEGLIGIBLE = 1e-3  # a value
cdef double MOST_WEIGHT = 0.9  # of a row that is worth a cut: the values of its odd columns
cdef double IDLE_SLACK = 0.05  # an old cut with more slack than this is dropped

cdef enum:
    NONE = -1
    MOST_BOUND = 1 << 10  # of an item that cuts are made from, so that no sum overflows


@cython.final
cdef class ZeroHalfCuts:
    """ZeroHalfCuts(relaxation, memory), of a relaxation that has made no choice. It finds none if memory is short."""

    cdef Arena arena
    cdef Relaxation lp
    cdef Model model
    cdef double* slack  # by item
    cdef double* value  # by column of bits
    cdef int* item_of  # by column: the item whose slack it is, or NONE for an option
    cdef word* rows  # each ends with a word that holds the parity of its bound
    cdef word** pivot  # by column: the row that starts there, or NULL
    cdef int n_rows, n_columns, words, inserted, cleared
    cdef int* sums  # scratch, by option
    cdef int* touched
    cdef list found  # of (minus the efficacy, the bound, the options, each as often as the cut counts it)
    cdef readonly int64_t work

    def __cinit__(self, Relaxation relaxation not None, Py_ssize_t memory):
        cdef Model model = relaxation.model
        cdef int item, place, option, column
        cdef word* row
        self.arena, self.lp, self.model, self.found = Arena(), relaxation, model, []
        self.slack = <double*>self.arena.take(model.n_items, sizeof(double))
        relaxation.keep_warm()
        columns = [(-relaxation.warm[option], ~option) for option in range(model.n_options)]
        columns = [pair for pair in columns if pair[0] < -NEGLIGIBLE]
        for item in range(model.n_items):
            self.slack[item] = model.high[item]
            for place in range(model.user_start[item], model.user_start[item + 1]):
                self.slack[item] -= relaxation.warm[model.user[place]] * uses(model, item, model.user_mark[place])
            if self.slack[item] < MOST_WEIGHT and model.high[item] < MOST_BOUND:
                columns.append((-self.slack[item] if self.slack[item] > NEGLIGIBLE else 0.0, item))
                self.n_rows += 1
        self.work = model.n_entries + 100 * len(columns)
        self.words = words_for(len(columns))
        if <Py_ssize_t>self.n_rows * (self.words + 1) > memory // <Py_ssize_t>sizeof(word):
            self.n_rows = 0
            return
        columns.sort()
        self.n_columns = len(columns)
        self.value = <double*>self.arena.take(self.n_columns, sizeof(double))
        self.item_of = <int*>self.arena.take(self.n_columns, sizeof(int))
        self.pivot = <word**>self.arena.take(self.n_columns, sizeof(word*))
        self.sums = <int*>self.arena.take(model.n_options, sizeof(int))
        self.touched = <int*>self.arena.take(model.n_options, sizeof(int))
        self.rows = row = <word*>self.arena.take(self.n_rows, (self.words + 1) * sizeof(word))
        cdef int* column_of = <int*>self.arena.take(model.n_options, sizeof(int))  # 0 if it has none, or else 1 more
        for column in range(self.n_columns):
            self.value[column], item = -columns[column][0], columns[column][1]
            self.item_of[column] = max(item, NONE)
            if item < 0:
                column_of[~item] = column + 1
        for column in range(self.n_columns):
            item = self.item_of[column]
            if item != NONE:
                for place in range(model.user_start[item], model.user_start[item + 1]):
                    if column_of[model.user[place]] and uses(model, item, model.user_mark[place]) & 1:
                        set_bit(row, column_of[model.user[place]] - 1)
                set_bit(row, column)
                row[self.words] = model.high[item] & 1
                row += self.words + 1

    def run(self, int64_t effort):
        """One slice. True when it is finished."""
        cdef int64_t stop = self.work + effort
        while self.work < stop and self.inserted < self.n_rows:
            self.insert(self.rows + <Py_ssize_t>self.inserted * (self.words + 1))
            self.inserted += 1
        while self.work < stop and self.cleared < self.n_columns:
            self.cleared += 1
            if self.pivot[self.n_columns - self.cleared] != NULL:
                self.clear(self.n_columns - self.cleared)
        return self.cleared == self.n_columns

    def tightened(self, int n_own, Py_ssize_t most_entries):
        """The model with the best new cuts, of about so many entries; and the old number of each item, or -1.

        The items from `n_own` on are old cuts, of which the idle ones go. None if there is no new cut.
        """
        cdef Model model = self.model
        cdef int item, option, entry
        if not self.found:
            return None
        kept = [item for item in range(model.n_items) if item < n_own or self.slack[item] <= IDLE_SLACK]
        cdef list numbers = [NONE] * model.n_items, added = [[] for _ in range(model.n_options)]
        cdef list lows = [model.low[item] for item in kept], highs = [model.high[item] for item in kept]
        cdef Py_ssize_t size = model.n_entries
        for entry, item in enumerate(kept):
            numbers[item] = entry
        for _, bound, counts in sorted(self.found):
            if size < model.n_entries + most_entries:
                for option, count in counts:
                    added[option].append((len(kept), count - 1))
                kept.append(NONE)
                lows.append(0)
                highs.append(bound)
                size += len(counts)
        cdef int* start = <int*>self.arena.take(model.n_options + 1, sizeof(int))
        cdef int* items = <int*>self.arena.take(size, sizeof(int))
        cdef int* marks = <int*>self.arena.take(size, sizeof(int))
        size = 0
        for option in range(model.n_options):
            for entry in range(model.start[option], model.start[option + 1]):
                items[size], marks[size] = numbers[model.item[entry]], model.mark[entry]
                size += items[size] != NONE
            for items[size], marks[size] in added[option]:
                size += 1
            start[option + 1] = size
        arrays = pack_ints(start, model.n_options + 1), pack_ints(items, size), pack_ints(marks, size)
        return Model(pack(lows), pack(highs), *arrays), kept

    cdef inline void add(self, word* row, int column) noexcept:
        """Add the row that starts at this column."""
        cdef const word* other = self.pivot[column]
        cdef int i, words = self.words
        for i in range(column >> 6, words + 1):
            row[i] ^= other[i]
        self.work += 3 + (words - (column >> 6)) // 4

    cdef void insert(self, word* row) noexcept:
        """Bring it into echelon form. It has a slack column of its own, so it never vanishes."""
        cdef int column, i = 0
        while True:
            while not row[i]:
                i += 1
            column = 64 * i + lowest_bit(row[i])
            if self.pivot[column] == NULL:
                self.pivot[column] = row
                return
            self.add(row, column)

    cdef int clear(self, int first) except -1:
        """Clear the later pivots from the row that starts here, and then see whether it makes a cut."""
        cdef word* row = self.pivot[first]
        cdef word bits
        cdef double weight = 0
        cdef int i, column
        for i in range(first >> 6, self.words):
            bits = row[i]
            while bits:
                column = 64 * i + lowest_bit(bits)
                if column != first and self.pivot[column] != NULL:
                    self.add(row, column)
                else:
                    weight += self.value[column]
                    self.work += 1
                bits = row[i] & ~(bit(column) | (bit(column) - 1))
        if row[self.words] and weight < MOST_WEIGHT:
            self.make_cut(row)
        return 0

    cdef int make_cut(self, const word* row) except -1:
        cdef Model model = self.model
        cdef int column, item, place, option, count, size = 0, bound = 0
        cdef double activity = 0, norm = 0
        for column in range(self.n_columns):
            if has_bit(row, column) and self.item_of[column] != NONE:
                item = self.item_of[column]
                bound += model.high[item]
                self.work += 2 * model.supply[item]
                for place in range(model.user_start[item], model.user_start[item + 1]):
                    option, count = model.user[place], uses(model, item, model.user_mark[place])
                    if count and not self.sums[option]:
                        self.touched[size] = option
                        size += 1
                    self.sums[option] += min(count, model.high[item] + 1)
        counts = []
        for option in self.touched[:size]:
            count, self.sums[option] = self.sums[option] // 2, 0
            if count:
                counts.append((option, count))
                activity += count * self.lp.warm[option]
                norm += <double>count * count
        self.work += self.n_columns // 2 + 20 * len(counts)
        if activity > bound // 2:
            self.found.append(((bound // 2 - activity) / sqrt(norm), bound // 2, counts))
        return 0
