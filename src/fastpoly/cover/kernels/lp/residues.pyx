"""Weights for a model's items such that, modulo the power of a prime, every option weighs 0 and the whole does not.

Parity arguments are of this kind. The search keeps generators of all the weightings that suit the options so
far, one to a lane, and only on the items that later options still hold. An option that weighs something in some
lanes is cancelled from them by multiples of one of those, the pivot. So the time is about linear in the model.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset

from fastpoly._core.arena cimport Arena
from fastpoly.cover.model cimport Model, count_ints, degree, ints, pack_ints

cdef enum:
    MOST_MODULUS = 128  # so that a product and a sum fit 16 bits
    # An item that finds no lane or row weighs 0, and a full log ends the search. Both can only miss a proof.
    LANES = 248
    MOST_ROWS = 1 << 14
    MOST_MOVES = 1 << 22
    BLANK = 0  # the row of the items that have none of their own
    WHOLE = 1  # the row of all the items, each as often as it must be used
    FIRST_ROW = 2
    NOBODY = -1

ctypedef uint16_t[LANES] Row

# Either `lane` was opened for `item`, or it gained `factor` times the `pivot`.
cdef struct Move:
    int item
    uint8_t lane, pivot, factor


cdef inline bint is_weighed(Model model, int item) noexcept nogil:
    return model.low[item] == model.high[item]


cdef inline int64_t uses(Model model, int entry) noexcept nogil:
    return 1 + <int64_t>model.mark[entry]


cdef inline uint16_t reduced(uint16_t number, uint16_t modulus, uint16_t reciprocal) noexcept nogil:
    """The remainder, without a division."""
    number -= <uint16_t>(<unsigned>number * reciprocal >> 16) * modulus
    return number - modulus if number >= modulus else number


cdef inline int inverse(int unit, int modulus) noexcept nogil:
    return 1 if unit == 1 else modulus - inverse(modulus % unit, unit) * modulus // unit


@cython.final
cdef class Residues:
    cdef Arena arena
    cdef Model model
    cdef Row* rows  # each item in play has one, with its weight in every lane
    cdef int* row_of  # by item
    cdef int* item_of  # by row
    cdef int* waiting  # by item: its options that are not done, or 0 if none is
    cdef Move* moves
    cdef bint[LANES] is_open
    cdef int[LANES] owner  # the only item that has had a weight in the lane, or NOBODY
    cdef uint8_t[MOST_MODULUS] power  # by residue: the greatest power of the prime that divides it
    cdef uint16_t reciprocal
    cdef int width  # the lanes from here on are closed, and a closed lane is all 0
    cdef int n_rows, most_rows, n_moves, most_moves
    cdef int item, place  # the model's lists of users are read backwards, and this far
    cdef int proof  # a lane in which the whole alone has a weight, or NOBODY
    cdef int modulus
    cdef int64_t next_closing  # the work at which a shortage of lanes is worth another look for void ones
    cdef readonly int64_t work

    def __cinit__(self, Model model not None, int prime, int exponent):
        cdef int residue
        if prime < 2 or exponent < 1 or <object>prime ** <object>exponent > MOST_MODULUS:
            raise ValueError("the modulus is out of range")
        self.arena, self.model, self.modulus = Arena(), model, <object>prime ** <object>exponent
        self.reciprocal = 65536 // self.modulus
        for residue in range(1, self.modulus):
            self.power[residue] = 1 if residue % prime else prime * self.power[residue // prime]
        self.most_rows = min(model.n_items + FIRST_ROW, MOST_ROWS)
        self.most_moves = min(64 * <int64_t>model.n_items + 8 * LANES, MOST_MOVES)
        self.rows = <Row*>self.arena.take(self.most_rows, sizeof(Row))
        self.item_of = <int*>self.arena.take(self.most_rows, sizeof(int))
        self.row_of = <int*>self.arena.take(model.n_items, sizeof(int))
        self.waiting = <int*>self.arena.take(model.n_items, sizeof(int))
        self.moves = <Move*>self.arena.take(self.most_moves, sizeof(Move))
        self.n_rows, self.item, self.place, self.proof = FIRST_ROW, model.n_items, model.n_entries, NOBODY

    def run(self, int64_t effort):
        """Run one slice. True when the search is over."""
        cdef int64_t stop = self.work + effort
        with nogil:
            while self.work < stop and self.place and self.proof == NOBODY:
                self.advance()
            if not self.place:
                self.close_lanes()
        return not self.place or self.proof != NOBODY

    def weights(self):
        """By item, as C ints; None if none were found. They come from undoing the moves, the last one first."""
        if self.proof == NOBODY:
            return None
        cdef int* weights = <int*>self.arena.take(self.model.n_items, sizeof(int))
        cdef int* parts = <int*>self.arena.take(LANES, sizeof(int))
        cdef int number
        cdef Move move
        parts[self.proof] = 1
        for number in reversed(range(self.n_moves)):
            move = self.moves[number]
            if move.item == NOBODY:
                parts[move.pivot] = (parts[move.pivot] + move.factor * parts[move.lane]) % self.modulus
            else:
                weights[move.item], parts[move.lane] = parts[move.lane], 0
        return pack_ints(weights, self.model.n_items)

    cdef inline void advance(self) noexcept nogil:
        """An option is taken when its first item is reached. By then, its others are mostly in play."""
        self.place -= 1
        self.work += 1
        while self.model.user_start[self.item] > self.place:
            self.item -= 1
        cdef int item, option = self.model.user[self.place]
        cdef int first = self.model.start[option], end = self.model.start[option + 1]
        for item in self.model.item[first:end]:
            if item < self.item:
                return
        if self.n_moves + end - first + LANES > self.most_moves:
            self.place = 0
        else:
            self.take(first, end)

    cdef inline void take(self, int first, int end) noexcept nogil:
        cdef const int* items = self.model.item
        cdef int* waiting = self.waiting
        cdef int item
        cdef Row total
        for item in items[first:end]:
            if not waiting[item]:
                self.admit(item)
        if self.weigh(first, end, total):
            self.cancel(total)
        for item in items[first:end]:
            waiting[item] -= 1
            if not waiting[item] and self.row_of[item] != BLANK:
                self.retire(item)
        self.work += 3 + (end - first) * (1 + self.width) // 3

    cdef inline bint weigh(self, int first, int end, uint16_t* total) noexcept nogil:
        """The weight of these entries in each lane. False if it is 0 in all."""
        cdef uint64_t weight
        cdef int lane, entry, seen = 0
        for lane in range(self.width):
            weight = 0
            if self.is_open[lane]:
                for entry in range(first, end):
                    weight += self.rows[self.row_of[self.model.item[entry]]][lane] * uses(self.model, entry)
            total[lane] = weight % self.modulus if weight >> 16 else reduced(weight, self.modulus, self.reciprocal)
            seen |= total[lane]
        return seen

    cdef inline void add(self, uint16_t* row, const uint16_t* other, uint16_t times) noexcept nogil:
        cdef uint16_t modulus = self.modulus, reciprocal = self.reciprocal
        cdef int lane
        for lane in range(self.width):
            row[lane] = reduced(row[lane] + times * other[lane], modulus, reciprocal)
        self.work += 2 + self.width // 8

    cdef void admit(self, int item) noexcept nogil:
        """Give it a row, and a lane in which it alone has a weight."""
        self.waiting[item] = degree(self.model, item)
        if not is_weighed(self.model, item):
            return
        cdef int lane = self.closed_lane()
        self.work += lane // 8
        if lane == LANES and self.work >= self.next_closing:
            self.close_lanes()
            lane = self.closed_lane()
        if lane == LANES or self.n_rows == self.most_rows:
            return
        self.row_of[item], self.item_of[self.n_rows] = self.n_rows, item
        self.rows[self.n_rows][lane], self.rows[WHOLE][lane] = 1, self.model.low[item] % self.modulus
        self.is_open[lane], self.owner[lane] = True, item
        self.width = max(self.width, lane + 1)
        self.n_rows += 1
        self.record(Move(item, lane, 0, 0))

    cdef inline int closed_lane(self) noexcept nogil:
        cdef int lane = 0
        while lane < LANES and self.is_open[lane]:
            lane += 1
        return lane

    cdef void retire(self, int item) noexcept nogil:
        """The last row takes its place."""
        cdef int row = self.row_of[item], last = self.n_rows - 1
        if row != last:
            memcpy(self.rows[row], self.rows[last], self.width * sizeof(uint16_t))
        memset(self.rows[last], 0, self.width * sizeof(uint16_t))
        self.item_of[row] = self.item_of[last]
        self.row_of[self.item_of[row]] = row
        self.row_of[item], self.n_rows = BLANK, last

    cdef inline int pivot_of(self, const uint16_t* total) noexcept nogil:
        """A lane whose weight divides all the others. One with an owner is best, as it changes one row."""
        cdef int lane, rank, best = NOBODY, least = 2 * MOST_MODULUS
        for lane in range(self.width):
            if total[lane]:
                rank = 2 * self.power[total[lane]] + (self.owner[lane] == NOBODY)
                if rank < least:
                    best, least = lane, rank
        return best

    cdef void cancel(self, const uint16_t* total) noexcept nogil:
        """Change the lanes so that an option with these weights has none."""
        cdef Row factors
        cdef int lane, row, pivot = self.pivot_of(total)
        cdef int power = self.power[total[pivot]]
        cdef int opposite = self.modulus - inverse(total[pivot] // power, self.modulus)
        for lane in range(self.width):
            factors[lane] = total[lane] // power * opposite % self.modulus if total[lane] else 0
            if total[lane] and lane != pivot:
                self.owner[lane] = NOBODY
                self.record(Move(NOBODY, lane, pivot, factors[lane]))
        factors[pivot] = self.modulus // power - 1
        self.record(Move(NOBODY, pivot, pivot, factors[pivot]))
        self.work += 20 + self.width
        if self.owner[pivot] != NOBODY:
            row = self.row_of[self.owner[pivot]]
            self.add(self.rows[row], factors, self.rows[row][pivot])
            self.add(self.rows[WHOLE], factors, self.rows[WHOLE][pivot])
            self.is_open[pivot] = power > 1
            return
        for row in range(WHOLE, self.n_rows):
            if self.rows[row][pivot]:
                self.add(self.rows[row], factors, self.rows[row][pivot])
        self.close_lanes()

    cdef void close_lanes(self) noexcept nogil:
        """Those in which no item in play has a weight. No later option changes them, so each is a proof or void."""
        cdef Row seen
        cdef int row, lane, width = self.width
        memset(seen, 0, sizeof(Row))
        for row in range(FIRST_ROW, self.n_rows):
            for lane in range(width):
                seen[lane] |= self.rows[row][lane]
        self.work += self.n_rows * (1 + width // 16)
        self.width, self.next_closing = 0, self.work + self.n_rows * width // 16
        for lane in range(width):
            self.is_open[lane] = seen[lane] or self.rows[WHOLE][lane]
            if self.is_open[lane]:
                self.width = lane + 1
                if not seen[lane]:
                    self.proof = lane

    cdef inline void record(self, Move move) noexcept nogil:
        self.moves[self.n_moves] = move
        self.n_moves += 1


def refutes_modulo(Model model not None, bytes weights, int modulus):
    """Whether every option weighs 0, and the items that must be used do not. This is exact."""
    cdef const int* weight = ints(weights)
    cdef int64_t total = 0
    cdef int item, option, entry
    if modulus < 2 or count_ints(weights) != model.n_items:
        raise ValueError("each item needs a weight, and the modulus must be at least 2")
    for option in range(model.n_options):
        for entry in range(model.start[option], model.start[option + 1]):
            total = (total + weight[model.item[entry]] * uses(model, entry)) % modulus
        if total:
            return False
    for item in range(model.n_items):
        if weight[item] and not is_weighed(model, item):
            return False
        total = (total + weight[item] * <int64_t>model.low[item]) % modulus
    return total != 0
