"""Strikes out each option that seals an item off: it clashes with every option of an item that must be used."""

cimport cython
from libc.stdint cimport int64_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, low_bits, word
from fastpoly.cover.model cimport SECONDARY, Model, degree


@cython.final
cdef class Blocking:
    """It goes round the items until no more can be struck. What it has struck at any time is in no solution."""

    cdef Arena arena
    cdef Model model
    cdef char* is_struck  # by option
    cdef char* is_settled  # by item: none of its options was struck since it was looked at
    cdef word* held_by  # by item: which of a batch of options hold it, if two options cannot share it
    cdef int* users  # the live options of the item in hand
    cdef int* suspects  # the options that clash with all of those that were tried
    cdef int64_t* met  # by option: the latest visit that met it
    cdef int64_t visits
    cdef int item, unchanged  # the next item, and how many before it were settled
    cdef readonly int struck
    cdef readonly int starved  # an item that must be used and has no option left, or -1
    cdef readonly int64_t work

    def __cinit__(self, Model model not None):
        self.arena, self.model, self.starved = Arena(), model, -1
        self.is_struck = <char*>self.arena.take(model.n_options, 1)
        self.is_settled = <char*>self.arena.take(model.n_items, 1)
        self.held_by = <word*>self.arena.take(model.n_items, sizeof(word))
        self.users = <int*>self.arena.take(model.n_options + 1, sizeof(int))
        self.suspects = <int*>self.arena.take(model.n_options + 1, sizeof(int))
        self.met = <int64_t*>self.arena.take(model.n_options, sizeof(int64_t))

    def run(self, int64_t effort):
        """Run one slice. True when there is no more to strike, or an item is starved."""
        cdef int64_t stop = self.work + effort
        with nogil:
            while self.work < stop and self.starved < 0 and self.unchanged < self.model.n_items:
                self.unchanged += 1
                if not self.is_settled[self.item] and self.model.low[self.item] > 0:
                    self.visit(self.item)
                self.item = (self.item + 1) % self.model.n_items
                self.work += 1
        return self.starved >= 0 or self.unchanged >= self.model.n_items

    def live(self):
        """The options that are not struck."""
        return [option for option in range(self.model.n_options) if not self.is_struck[option]]

    cdef inline bint is_exclusive(self, int item) noexcept nogil:
        return self.model.high[item] == 1 and not (self.model.low[item] == SECONDARY and self.model.n_colors)

    cdef void visit(self, int item) noexcept nogil:
        cdef int i, option, n_suspects, batch, n_batches, count = 0
        self.visits += 1
        self.is_settled[item] = True
        for i in range(self.model.user_start[item], self.model.user_start[item + 1]):
            option = self.model.user[i]
            self.met[option], self.users[count] = self.visits, option
            count += not self.is_struck[option]
        self.work += degree(self.model, item) // 2
        if not count:
            self.starved = item
            return
        n_suspects, n_batches = self.gather(self.least_clashing(item, count), item), (count + 63) // 64
        if n_batches > 1:  # the first and the last option reach out furthest, so few clash with both
            n_suspects = self.narrow(self.narrow(n_suspects, self.users[0], item), self.users[count - 1], item)
        for batch in range(n_batches):
            if n_suspects:
                n_suspects = self.sift(n_suspects, batch, n_batches, count)
        for i in range(n_suspects):
            self.strike(self.suspects[i])

    cdef int least_clashing(self, int item, int count) noexcept nogil:
        """Of a few of the item's live options, the one whose other items have fewest options."""
        cdef int i, entry, option, best = 0
        cdef int64_t clashes, fewest = -1
        for i in range(min(count, 16)):
            option, clashes = self.users[<int64_t>i * count // min(count, 16)], 0
            for entry in range(self.model.start[option], self.model.start[option + 1]):
                if self.model.item[entry] != item and self.is_exclusive(self.model.item[entry]):
                    clashes += degree(self.model, self.model.item[entry])
            if fewest < 0 or clashes < fewest:
                best, fewest = option, clashes
        self.work += fewest // 3
        return best

    cdef int gather(self, int option, int item) noexcept nogil:
        """The live options that clash with this one, and do not hold its `item`."""
        cdef int entry, i, other, shared, count = 0
        for entry in range(self.model.start[option], self.model.start[option + 1]):
            shared = self.model.item[entry]
            if shared != item and self.is_exclusive(shared):
                for i in range(self.model.user_start[shared], self.model.user_start[shared + 1]):
                    other = self.suspects[count] = self.model.user[i]
                    count += (self.met[other] != self.visits) & (not self.is_struck[other])
                    self.met[other] = self.visits
        return count

    cdef int narrow(self, int n_suspects, int option, int item) noexcept nogil:
        """Keep the suspects that clash with one more option. That is cheaper than a sift if they are many."""
        cdef int64_t* met = self.met
        cdef int entry, i, shared, kept = 0
        if n_suspects < degree(self.model, item):
            return n_suspects
        cdef int64_t visit = self.visits + 1
        self.visits = visit
        for entry in range(self.model.start[option], self.model.start[option + 1]):
            shared = self.model.item[entry]
            if shared != item and self.is_exclusive(shared):
                for i in self.model.user[self.model.user_start[shared]:self.model.user_start[shared + 1]]:
                    met[i] = visit
                self.work += degree(self.model, shared) // 8
        for i in range(n_suspects):
            self.suspects[kept] = self.suspects[i]
            kept += met[self.suspects[i]] == visit
        return kept

    cdef int sift(self, int n_suspects, int batch, int n_batches, int count) noexcept nogil:
        """Keep the suspects that clash with all of a batch: every `n_batches`-th user, for variety."""
        cdef const int* start = self.model.start
        cdef const int* items = self.model.item
        cdef int i, entry, option, kept = 0, size = (count - batch + n_batches - 1) // n_batches
        cdef int64_t entries = 0
        cdef word clashing
        for i in range(size):
            option = self.users[batch + i * n_batches]
            for entry in range(start[option], start[option + 1]):
                self.held_by[items[entry]] |= bit(i) if self.is_exclusive(items[entry]) else 0
        for i in range(n_suspects):
            option, clashing = self.suspects[i], 0
            for entry in range(start[option], start[option + 1]):
                clashing |= self.held_by[items[entry]]
            self.suspects[kept] = option
            kept += clashing == low_bits(size)
            entries += 4 + start[option + 1] - start[option]
        for i in range(size):
            option = self.users[batch + i * n_batches]
            entries += 3 * (start[option + 1] - start[option])
            for entry in range(start[option], start[option + 1]):
                self.held_by[items[entry]] = 0
        self.work += entries // 5
        return kept

    cdef void strike(self, int option) noexcept nogil:
        cdef int entry
        self.is_struck[option], self.unchanged = True, 0
        self.struck += 1
        for entry in range(self.model.start[option], self.model.start[option + 1]):
            self.is_settled[self.model.item[entry]] = False
