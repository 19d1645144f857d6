"""Finds every way to put some forms on a board."""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly.cover.model cimport count_ints, ints
from fastpoly._core.sorting cimport sort_numbers
from fastpoly.shapes.geometry cimport AXIS_BITS, coordinate, key, keys_of, measure, size_of
from fastpoly.tiling.placing.placements cimport Placements, blank, keep, room

cdef enum:
    PLAIN = 0  # the colour that lies on any, and that any lies on
    NOTHING = -1  # the colour of an empty cell, which lies only on optional ones

EMPTY = NOTHING


cdef struct Stamp:
    const key* cells
    const int* colors  # by cell; NULL if all are plain
    int size, kind
    int least[3]  # by axis: the range in which its first cell must lie
    int most[3]
    int* cursor  # by cell of the form: the first cell of the board that it has not yet passed


cdef inline int index_of(const key* keys, Py_ssize_t count, key wanted) noexcept:
    """Its place among ascending keys, or -1."""
    cdef Py_ssize_t middle, low = 0, high = count
    while low < high:
        middle = (low + high) // 2
        if keys[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low if low < count and keys[low] == wanted else -1


cdef inline int phase(key cell, int phases) noexcept:
    return (coordinate(cell, 1) + coordinate(cell, 2)) % phases


cdef inline key pair_of(key piece_color, key board_color) noexcept:
    return piece_color << 32 | board_color


cdef inline int64_t places(const Stamp* stamp) noexcept:
    """Where it fits in the board's bounding box."""
    cdef int64_t count = 1
    cdef int axis
    for axis in range(3):
        count *= max(stamp.most[axis] - stamp.least[axis] + 1, 0)
    return count


@cython.final
cdef class Stamper:
    """Stamper(board, kinds, check, phases, periods), where a kind is a sequence of forms.

    A form is shifted only between cells of one phase. `periods` has 0 for an axis that does not wrap.
    `check` is called now and then, here and by the table.
    """

    cdef Arena arena
    cdef list owners  # of the memory that is pointed to
    cdef object check
    cdef const key* board
    cdef Stamp* stamps
    cdef int n_cells, n_kinds, n_stamps, phases
    cdef int periods[3]
    cdef int extents[3]
    cdef bint wraps
    cdef const int* colors  # by cell of the board
    cdef const char* optional
    cdef key* pairs  # ascending: which colours may lie on which
    cdef Py_ssize_t n_pairs
    cdef int* cursors
    cdef Py_ssize_t n_cursors
    cdef int64_t n_placements, n_entries  # no fewer than there are

    def __cinit__(self, bytes board, list kinds, check, int phases=1, tuple periods=(0, 0, 0)):
        cdef list forms = [(kind, form) for kind, members in enumerate(kinds) for form in members]
        cdef int i
        cdef Stamp* stamp
        cdef bytes form
        self.arena, self.owners, self.check, self.phases = Arena(), [board, forms], check, phases
        self.board, self.n_cells, self.n_kinds, self.n_stamps = keys_of(board), size_of(board), len(kinds), len(forms)
        self.periods[0], self.periods[1], self.periods[2] = periods
        self.wraps = any(periods)
        measure(self.board, self.n_cells, self.extents)
        self.stamps = <Stamp*>self.arena.take(self.n_stamps, sizeof(Stamp))
        for i, (kind, form) in enumerate(forms):
            stamp = self.stamps + i
            stamp.cells, stamp.size, stamp.kind = keys_of(form), size_of(form), kind
            if not 0 < stamp.size <= self.n_cells:
                raise ValueError("a form must have cells, and no more than the board")
            self.confine(stamp)
            self.n_cursors += stamp.size
            self.n_placements += self.most(stamp)
            self.n_entries += self.most(stamp) * stamp.size

    cdef void confine(self, Stamp* stamp) noexcept:
        cdef int axis, i, first, low, high
        for axis in range(3):
            first = low = high = coordinate(stamp.cells[0], axis)
            if not self.periods[axis]:
                for i in range(1, stamp.size):
                    low = min(low, coordinate(stamp.cells[i], axis))
                    high = max(high, coordinate(stamp.cells[i], axis))
            stamp.least[axis], stamp.most[axis] = first - low, self.extents[axis] - 1 - (high - first)

    cdef int64_t most(self, const Stamp* stamp) noexcept:
        """No fewer than its placements; on a full box with no further rules, just so many."""
        return min(places(stamp), self.n_cells)

    cdef int64_t fewest(self, const Stamp* stamp) noexcept:
        """No more than its placements: each cell that the bounding box lacks spoils `size` of them at most."""
        cdef int64_t missing = <int64_t>self.extents[0] * self.extents[1] * self.extents[2] - self.n_cells
        cdef int spans[3]
        cdef int axis
        measure(stamp.cells, stamp.size, spans)
        for axis in range(3):
            if 0 < self.periods[axis] < spans[axis]:
                return 0
        if stamp.colors != NULL or missing > self.n_cells:
            return 0
        cdef int64_t in_phase = (places(stamp) - self.extents[0] * (self.phases - 1)) // self.phases
        return max(in_phase - missing * stamp.size, 0)

    def paint(self, bytes board, bytes optional, list forms, list pairs):
        """Give colours, as ints, to the cells of the board and of each form, which may have none.

        Colour 0 is plain. Of the others, a form's may lie on the board's if they are one of the `pairs`.
        EMPTY lies only on the cells whose byte in `optional` is set.
        """
        cdef int i
        if count_ints(board) != self.n_cells or len(optional) != self.n_cells or len(forms) != self.n_stamps:
            raise ValueError("every cell and form needs its colours")
        self.owners += [board, optional, *forms]
        self.colors, self.optional, self.n_pairs = ints(board), optional, len(pairs)
        for i in range(self.n_stamps):
            if count_ints(forms[i]) not in (0, self.stamps[i].size):
                raise ValueError("every cell and form needs its colours")
            self.stamps[i].colors = ints(forms[i]) if forms[i] else NULL
        self.pairs = <key*>self.arena.take(self.n_pairs, sizeof(key))
        for i in range(self.n_pairs):
            self.pairs[i] = pair_of(pairs[i][0], pairs[i][1])
        sort_numbers(self.pairs, self.n_pairs)

    def most_by_kind(self):
        """For each kind, no fewer than its placements."""
        counts = [0] * self.n_kinds
        for i in range(self.n_stamps):
            counts[self.stamps[i].kind] += self.most(self.stamps + <int>i)
        return counts

    def entries(self, int64_t limit):
        """A number that is above `limit` just if the cells of all placements are. It takes no memory."""
        cdef int64_t surely = 0
        cdef int i
        if self.n_entries <= limit:
            return self.n_entries
        for i in range(self.n_stamps):
            surely += self.fewest(self.stamps + i) * self.stamps[i].size
        if surely > limit:
            return surely
        return self.stamp_all(blank(self.n_cells, self.n_kinds, 0, 0, self.check), False, limit)

    def placements(self):
        """The table, with the cells numbered in the board's order. Ask for `entries` first."""
        if self.n_entries >> 30:
            raise OverflowError("too many placements")
        cdef Placements table = blank(self.n_cells, self.n_kinds, self.n_placements, self.n_entries, self.check)
        self.stamp_all(table, True, self.n_entries)
        return table

    cdef int64_t stamp_all(self, Placements table, bint keeping, int64_t limit) except -1:
        """The cells of all placements, or some number above `limit`."""
        cdef int64_t count = 0, entries = 0
        cdef int first, i, tried
        cdef Stamp* stamp
        self.rewind()
        for first in range(self.n_cells):
            for i in range(self.n_stamps):
                stamp = self.stamps + i
                if not self.may_start(stamp, self.board[first]):
                    continue
                tried = self.wrap(stamp, first, room(table)) if self.wraps else self.lay(stamp, first, room(table))
                if tried == stamp.size and self.settle(stamp, room(table)):
                    count += 1
                    entries += stamp.size
                    if keeping:
                        keep(table, stamp.kind, stamp.size)
                table.spend(4 * tried if self.wraps else tried)
            if entries > limit:
                return entries
            table.spend(self.n_stamps)
        self.n_placements, self.n_entries = count, entries
        return entries

    cdef int rewind(self) except -1:
        cdef int i
        if self.cursors == NULL:
            self.cursors = <int*>self.arena.take(self.n_cursors, sizeof(int))
        else:
            memset(self.cursors, 0, self.n_cursors * sizeof(int))
        for i in range(self.n_stamps):
            self.stamps[i].cursor = self.stamps[i - 1].cursor + self.stamps[i - 1].size if i else self.cursors
        return 0

    cdef inline bint may_start(self, const Stamp* stamp, key first) noexcept:
        cdef int axis
        for axis in range(3):
            if not stamp.least[axis] <= coordinate(first, axis) <= stamp.most[axis]:
                return False
        return self.phases == 1 or phase(first, self.phases) == phase(stamp.cells[0], self.phases)

    cdef inline int lay(self, Stamp* stamp, int first, int* out) noexcept:
        """Write the cells under the stamp, until one is off the board. Returns how many are on it."""
        cdef key wanted, shift = self.board[first] - stamp.cells[0]
        cdef int i, at = first
        for i in range(stamp.size):
            wanted = stamp.cells[i] + shift
            at = max(at, stamp.cursor[i])
            while at < self.n_cells - 1 and self.board[at] < wanted:
                at += 1
            stamp.cursor[i] = out[i] = at
            if self.board[at] != wanted:
                return i
        return stamp.size

    cdef int wrap(self, const Stamp* stamp, int first, int* out) noexcept:
        """As `lay`. Along a wrapped axis, the board lies within the one period that ends where it does."""
        cdef key wanted
        cdef int i, axis, value, period, last
        for i in range(stamp.size):
            wanted = 0
            for axis in range(3):
                value = coordinate(self.board[first], axis)
                value += coordinate(stamp.cells[i], axis) - coordinate(stamp.cells[0], axis)
                period, last = self.periods[axis], self.extents[axis] - 1
                if period:
                    value = last - ((last - value) % period + period) % period
                if value < 0:
                    return i
                wanted = wanted << AXIS_BITS | value
            out[i] = index_of(self.board, self.n_cells, wanted)
            if out[i] < 0:
                return i
        return stamp.size

    cdef inline bint settle(self, const Stamp* stamp, int* cells) noexcept:
        """Whether the stamp's colours suit these cells, and it does not overlap itself. It sorts them."""
        cdef int i
        if stamp.colors != NULL:
            for i in range(stamp.size):
                if not self.suits(stamp.colors[i], cells[i]):
                    return False
        if self.wraps:
            sort_numbers(cells, stamp.size)
            for i in range(1, stamp.size):
                if cells[i] == cells[i - 1]:
                    return False
        return True

    cdef inline bint suits(self, int color, int cell) noexcept:
        if color == NOTHING:
            return self.optional[cell]
        if color == PLAIN or self.colors[cell] == PLAIN:
            return True
        return index_of(self.pairs, self.n_pairs, pair_of(color, self.colors[cell])) >= 0
