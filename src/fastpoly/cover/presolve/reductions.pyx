"""Reductions that keep every solution, and the split of what they leave into components.

Bounds are propagated: an option goes if an item has no room for it, and is chosen if an item cannot do without it.
An option also goes if it blocks an item, as in Knuth's DLX-PRE: it clashes with every option of one that must be used.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, low_bits, word
from fastpoly.cover.model cimport SECONDARY, Model, count_ints, degree, ints, pack_ints

cdef enum:  # the status of an option
    LIVE = 0
    STRUCK = 1
    CHOSEN = 2


def order_within(bytes order not None, items):
    """An order of a whole model, as one of the component that has these items, which ascend."""
    cdef Arena arena = Arena()
    cdef int item, count = 0, end = items[len(items) - 1] + 1 if items else 0
    cdef int* number = <int*>arena.take(end, sizeof(int))  # from 1
    cdef int* within = <int*>arena.take(count_ints(order), sizeof(int))
    for item in items:
        if not 0 <= item < end:
            raise ValueError("the items must ascend")
        count += 1
        number[item] = count
    count = 0
    for item in ints(order)[:count_ints(order)]:
        if 0 <= item < end and number[item]:
            within[count] = number[item] - 1
            count += 1
    return pack_ints(within, count)


@cython.final
cdef class Presolver:
    """Presolver(model, blocking=True). What it has struck or chosen at any time holds for every solution."""

    cdef Arena arena
    cdef Model model
    cdef char* status  # by option
    # By item: the uses that it still needs and has room for, and those that its live options can give.
    cdef int* low
    cdef int* high
    cdef int* supply
    cdef int* pending  # the items whose bounds are to be looked at again
    cdef char* is_pending
    cdef int n_pending, n_chosen
    cdef char* is_exclusive  # by item: no two live options can share it

    # For the search for blocking options, which goes round the items.
    cdef char* is_settled  # by item: none of its options was struck since it was looked at
    cdef word* held_by  # by item: which of a batch of options hold it, if it is exclusive
    cdef int* users  # the live options of the item in hand
    cdef int* suspects  # the options that clash with all of those that were tried
    cdef int64_t* met  # by option: the latest visit that met it
    cdef int64_t visits
    cdef int item, unchanged  # the next item, and how many before it were settled
    cdef bint blocking

    cdef readonly int struck
    cdef readonly int starved  # an item whose bounds cannot be met, or -1
    cdef readonly int64_t work

    def __cinit__(self, Model model not None, bint blocking=True):
        cdef int item, mark, count = model.n_items
        self.arena, self.model, self.starved, self.blocking = Arena(), model, -1, blocking
        self.status = <char*>self.arena.take(model.n_options + 3 * <Py_ssize_t>count, 1)
        self.is_pending = self.status + model.n_options
        self.is_exclusive, self.is_settled = self.is_pending + count, self.is_pending + 2 * count
        self.low = <int*>self.arena.take(count, 4 * sizeof(int))
        self.high, self.supply, self.pending = self.low + count, self.low + 2 * count, self.low + 3 * count
        self.held_by = <word*>self.arena.take(count, sizeof(word))
        self.users = <int*>self.arena.take(model.n_options + 1, sizeof(int))
        self.suspects = <int*>self.arena.take(model.n_options + 1, sizeof(int))
        self.met = <int64_t*>self.arena.take(model.n_options, sizeof(int64_t))
        memcpy(self.low, model.low, count * sizeof(int))
        memcpy(self.high, model.high, count * sizeof(int))
        memcpy(self.supply, model.supply, count * sizeof(int))
        for item in range(count):
            self.is_exclusive[item] = model.high[item] == 1
            if model.low[item] != SECONDARY:
                self.look_again(item)
            elif model.n_colors:
                for mark in model.user_mark[model.user_start[item]:model.user_start[item + 1]]:
                    self.is_exclusive[item] &= mark == 0

    def run(self, int64_t effort):
        """Run one slice. True when there is no more to do, or an item is starved."""
        cdef int64_t stop = self.work + effort
        with nogil:
            while self.work < stop and not self.is_done():
                self.work += 1
                if self.n_pending:
                    self.propagate_one()
                    continue
                self.unchanged += 1
                if not self.is_settled[self.item] and self.low[self.item] > 0:
                    self.visit(self.item)
                self.item = (self.item + 1) % self.model.n_items
        return self.is_done()

    def forced(self):
        """The options that are chosen."""
        return [option for option in range(self.model.n_options) if self.status[option] == CHOSEN]

    def live(self):
        """The options that are not struck."""
        return [option for option in range(self.model.n_options) if self.status[option] != STRUCK]

    cdef inline bint is_done(self) noexcept nogil:
        return self.starved >= 0 or not (self.n_pending or self.blocking and self.unchanged < self.model.n_items)

    # Bounds

    cdef inline void look_again(self, int item) noexcept nogil:
        if not self.is_pending[item]:
            self.pending[self.n_pending], self.is_pending[item] = item, True
            self.n_pending += 1

    cdef void propagate_one(self) noexcept nogil:
        self.n_pending -= 1
        cdef int place, option, item = self.pending[self.n_pending]
        cdef int room = self.high[item], slack = self.supply[item] - self.low[item]
        self.is_pending[item], self.is_exclusive[item] = False, room == 1
        if room < self.low[item] or slack < 0:
            self.starved = item
        elif self.supply[item] and min(room, slack) < self.model.heaviest[item]:
            self.work += degree(self.model, item) // 4
            for place in range(self.model.user_start[item], self.model.user_start[item + 1]):
                option = self.model.user[place]
                if self.status[option] == LIVE and self.model.user_mark[place] >= room:
                    self.strike(option)
                elif self.status[option] == LIVE and self.model.user_mark[place] >= slack:
                    self.choose(option)

    cdef void strike(self, int option) noexcept nogil:
        cdef int entry, item
        self.status[option], self.unchanged = STRUCK, 0
        self.struck += 1
        self.work += (self.model.start[option + 1] - self.model.start[option]) // 2
        for entry in range(self.model.start[option], self.model.start[option + 1]):
            item = self.model.item[entry]
            self.is_settled[item] = False
            self.supply[item] -= 1 if self.low[item] == SECONDARY else 1 + self.model.mark[entry]
            if self.supply[item] - self.low[item] < self.model.heaviest[item] and self.low[item] > 0:
                self.look_again(item)

    cdef void choose(self, int option) noexcept nogil:
        cdef int entry, item, mark, place
        self.status[option] = CHOSEN
        self.n_chosen += 1
        for entry in range(self.model.start[option], self.model.start[option + 1]):
            item, mark = self.model.item[entry], self.model.mark[entry]
            if self.low[item] != SECONDARY:
                self.low[item] = max(self.low[item] - 1 - mark, 0)
                self.high[item] -= 1 + mark
                self.supply[item] -= 1 + mark
                self.look_again(item)
            elif self.high[item]:
                self.high[item] = 0
                for place in range(self.model.user_start[item], self.model.user_start[item + 1]):
                    if self.status[self.model.user[place]] == LIVE and not 0 < mark == self.model.user_mark[place]:
                        self.strike(self.model.user[place])

    # Blocking

    cdef void visit(self, int item) noexcept nogil:
        """Strike the options that clash with every live option of this item, which has some."""
        cdef int i, option, n_suspects, batch, n_batches, count = 0
        self.visits += 1
        self.is_settled[item] = True
        for i in range(self.model.user_start[item], self.model.user_start[item + 1]):
            option = self.model.user[i]
            self.met[option], self.users[count] = self.visits, option
            count += self.status[option] == LIVE
        self.work += degree(self.model, item) // 2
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
                if self.model.item[entry] != item and self.is_exclusive[self.model.item[entry]]:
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
            if shared != item and self.is_exclusive[shared]:
                for i in range(self.model.user_start[shared], self.model.user_start[shared + 1]):
                    other = self.suspects[count] = self.model.user[i]
                    count += (self.met[other] != self.visits) & (self.status[other] == LIVE)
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
            if shared != item and self.is_exclusive[shared]:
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
                self.held_by[items[entry]] |= bit(i) if self.is_exclusive[items[entry]] else 0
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

    # Components

    def split(self):
        """Each component of the live options: its model, and the old numbers of its options and of its items.

        None if that would be the model itself, or if an item is `starved`.
        """
        cdef Model model = self.model
        cdef Arena arena = Arena()
        cdef char* links = <char*>arena.take(model.n_items, 1)  # whether an item ties its options together
        cdef int* component = <int*>arena.take(model.n_options, sizeof(int))  # by option, from 1
        cdef int item, option, count = 0
        while self.n_pending and self.starved < 0:
            self.propagate_one()
        if self.starved >= 0:
            return None
        for item in range(model.n_items):
            links[item] = self.binds(item)
        for option in range(model.n_options):
            if self.status[option] == LIVE and not component[option]:
                count += 1
                self.flood(option, count, component, links)
        if count == 1 and not self.struck and not self.n_chosen:
            return None
        cdef list groups = [[] for _ in range(count)]
        for option in range(model.n_options):
            if component[option]:
                (<list>groups[component[option] - 1]).append(option)
        cdef int* numbers = <int*>arena.take(model.n_items + model.n_colors + 1, sizeof(int))
        for item in range(model.n_items):  # an item with a colour is kept only if its options can still clash
            links[item] = self.low[item] != SECONDARY or self.is_exclusive[item] or self.binds(item)
        return [self.extract(options, links, numbers, numbers + model.n_items) for options in groups]

    cdef bint binds(self, int item) noexcept nogil:
        """Whether some set of the item's live options would break its rule."""
        cdef int place, color = -1
        if self.low[item] != SECONDARY:
            return self.low[item] > 0 or self.high[item] < self.supply[item]
        for place in range(self.model.user_start[item], self.model.user_start[item + 1]):
            if self.status[self.model.user[place]] == LIVE:
                if color >= 0 and not 0 < color == self.model.user_mark[place]:
                    return True
                color = self.model.user_mark[place]
        return False

    cdef void flood(self, int first, int number, int* component, char* links) noexcept nogil:
        cdef int item, option, other, count = 1
        self.users[0], component[first] = first, number
        while count:
            count -= 1
            option = self.users[count]
            for item in self.model.item[self.model.start[option]:self.model.start[option + 1]]:
                if links[item]:
                    links[item] = False
                    for other in self.model.user[self.model.user_start[item]:self.model.user_start[item + 1]]:
                        if self.status[other] == LIVE and not component[other]:
                            self.users[count], component[other] = other, number
                            count += 1

    cdef tuple extract(self, list options, const char* is_kept, int* number, int* color):
        """`number` is scratch by item, all 0 between calls. `color` gets the new number of each colour."""
        cdef Model model = self.model
        cdef int option, entry, item, mark, count = 0, end = 0, n_colors = 0
        cdef list old_items = []
        for option in options:
            for item in model.item[model.start[option]:model.start[option + 1]]:
                end += 1
                if is_kept[item] and not number[item]:
                    number[item] = True
                    old_items.append(item)
        old_items.sort()
        cdef Arena arena = Arena()
        cdef int n_items = len(old_items), n_options = len(options)
        cdef int* low = <int*>arena.take(2 * (<Py_ssize_t>n_items + end) + n_options + 1, sizeof(int))
        cdef int* high = low + n_items
        cdef int* items = high + n_items
        cdef int* marks = items + end
        cdef int* start = marks + end
        cdef bint has_marks = False
        for item in old_items:
            low[count], high[count], number[item] = self.low[item], self.high[item], count
            count += 1
        count = end = 0
        for option in options:
            for entry in range(model.start[option], model.start[option + 1]):
                item, mark = model.item[entry], model.mark[entry]
                if is_kept[item]:
                    if mark and self.low[item] == SECONDARY:
                        if not color[mark]:
                            n_colors += 1
                            color[mark] = n_colors
                        mark = color[mark]
                    items[end], marks[end] = number[item], mark
                    has_marks |= mark != 0
                    end += 1
            count += 1
            start[count] = end
        for item in old_items:
            number[item] = 0
        bounds = pack_ints(low, n_items), pack_ints(high, n_items)
        entries = pack_ints(items, end), pack_ints(marks, end * has_marks)
        return Model(*bounds, pack_ints(start, n_options + 1), *entries), options, old_items
