"""The one model behind every exact-cover engine. Arrays come and go as bytes of native ints."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.string cimport memcpy

from fastpoly._core.arena cimport Arena

cdef enum:
    ENTRIES_PER_CHECK = 1 << 20


def pack(numbers):
    """The bytes of these numbers as C ints."""
    cdef list values = numbers if type(numbers) is list else list(numbers)
    cdef Arena arena = Arena()
    cdef Py_ssize_t i, count = len(values)
    cdef int* packed = <int*>arena.take(count, sizeof(int))
    for i in range(count):
        packed[i] = values[i]
    return pack_ints(packed, count)


cdef inline int passing(unsigned first, unsigned last, object check) except -1:
    """Going from one entry to another: at each milestone, heed Ctrl-C and the caller's check."""
    if first // ENTRIES_PER_CHECK != last // ENTRIES_PER_CHECK:
        PyErr_CheckSignals()
        if check is not None:
            check()
    return 0


@cython.final
cdef class Model:
    """Model(low, high, start, item, mark, check): see model.pxd. An empty `mark` stands for zeros.

    `check` is called now and then while a large model is made, and may raise.
    """

    def __cinit__(self, bytes low, bytes high, bytes start, bytes item, bytes mark=b"", check=None):
        self.arena = Arena()
        self.data = (low, high, start, item, mark)
        self.n_items, self.n_entries = count_ints(low), count_ints(item)
        self.n_options = count_ints(start) - 1
        self.start, self.item = ints(start), ints(item)
        if (
            len(high) != len(low)
            or self.n_options < 0
            or self.start[self.n_options] != self.n_entries
            or len(mark) not in (0, len(item))
        ):
            raise ValueError("the arrays of a model differ in length")
        self.mark = ints(mark) if mark else <int*>self.arena.take(self.n_entries, sizeof(int))
        self.low = <int*>self.arena.take(self.n_items, 4 * sizeof(int))
        self.high = self.low + self.n_items
        self.supply = self.high + self.n_items
        self.heaviest = self.supply + self.n_items
        memcpy(self.low, ints(low), len(low))
        memcpy(self.high, ints(high), len(high))
        self.index_items(check)
        self.tighten_bounds()

    def __reduce__(self):
        return Model, self.data

    cdef int index_items(self, object check) except -1:
        cdef int item, option, entry, place
        cdef int* ends = <int*>self.arena.take(self.n_items + 2, sizeof(int))
        self.user = <int*>self.arena.take(self.n_entries, sizeof(int))
        self.user_mark = <int*>self.arena.take(self.n_entries, sizeof(int))
        for entry in range(self.n_entries):
            if not 0 <= self.item[entry] < self.n_items:
                raise ValueError("an option holds an unknown item")
            ends[self.item[entry] + 2] += 1
            passing(entry, entry + 1, check)
        for item in range(self.n_items):
            ends[item + 2] += ends[item + 1]
        for option in range(self.n_options):
            passing(self.start[option], self.start[option + 1], check)
            for entry in range(self.start[option], self.start[option + 1]):
                place = ends[self.item[entry] + 1]
                ends[self.item[entry] + 1] += 1
                self.user[place] = option
                if self.mark[entry]:
                    self.user_mark[place] = self.mark[entry]
        self.user_start = ends
        return 0

    cdef void tighten_bounds(self) noexcept:
        cdef int item, place, top, extra
        for item in range(self.n_items):
            top = extra = 0
            if self.data[4]:
                for place in range(self.user_start[item], self.user_start[item + 1]):
                    top = max(top, self.user_mark[place])
                    extra += self.user_mark[place] if self.low[item] != SECONDARY else 0
            self.supply[item] = degree(self, item) + extra
            if self.low[item] == SECONDARY:
                self.n_colors = max(self.n_colors, top)
                self.high[item] = self.heaviest[item] = 1
                continue
            self.n_primary += 1
            self.heaviest[item] = top + 1
            self.low[item] = min(self.low[item], self.supply[item] + 1)
            self.high[item] = max(self.low[item], min(self.high[item], self.supply[item]))
            self.max_depth += self.high[item]
        self.max_depth = min(self.max_depth, self.n_options + self.n_primary)

    def repeated_item(self):
        """The first (option, item) in which an option holds an item twice, or None."""
        cdef int item, place
        found = None
        for item in range(self.n_items):
            for place in range(self.user_start[item] + 1, self.user_start[item + 1]):
                if self.user[place] == self.user[place - 1]:
                    found = min(found or (self.user[place], item), (self.user[place], item))
                    break
        return found

    def idle_options(self):
        """The options with no primary item. The engines take only models that have none."""
        cdef int option, entry
        idle = []
        for option in range(self.n_options):
            for entry in range(self.start[option], self.start[option + 1]):
                if self.low[self.item[entry]] != SECONDARY:
                    break
            else:
                idle.append(option)
        return idle

    def entries(self, int option):
        """The option's (item, mark) pairs."""
        if not 0 <= option < self.n_options:
            raise IndexError(option)
        return [(self.item[i], self.mark[i]) for i in range(self.start[option], self.start[option + 1])]

    def select(self, options, check=None):
        """The model that has these options, in this order."""
        cdef Arena arena = Arena()
        cdef int* start = <int*>arena.take(len(options) + 1, sizeof(int))
        cdef int* item = <int*>arena.take(self.n_entries, sizeof(int))
        cdef int* mark = <int*>arena.take(self.n_entries, sizeof(int))
        cdef int option, size, count = 0, end = 0
        for option in options:
            size = self.start[option + 1] - self.start[option] if 0 <= option < self.n_options else -1
            if not 0 <= size <= self.n_entries - end:
                raise IndexError(option)
            memcpy(item + end, self.item + self.start[option], size * sizeof(int))
            memcpy(mark + end, self.mark + self.start[option], size * sizeof(int))
            passing(end, end + size, check)
            end += size
            count += 1
            start[count] = end
        marks = pack_ints(mark, end) if self.data[4] else b""
        return Model(self.data[0], self.data[1], pack_ints(start, count + 1), pack_ints(item, end), marks, check)
