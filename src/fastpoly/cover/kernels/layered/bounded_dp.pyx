"""A bounded dynamic program: a merging scan that bounds the covers within a limit, and finds the cheapest if it can.

A record is a state, the reduced costs that it has paid, and the link that it came by. Of equal states the one that
has paid least stays. Where more than `width` are left, a cap on what a state may have paid comes down.

Even so the scan learns what every cover must pay before each position. To a scan from the other end, that is
what is still to come, so it drops states sooner. Two such scans meet in the middle, each with half the slack.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memset

from fastpoly._core.bits cimport highest_bit, low_bits, on_avx2, on_baseline, word
from fastpoly._core.cpu cimport BASELINE, cpu_path
from fastpoly.cover.kernels.layered.reduced_costs cimport ReducedCosts
from fastpoly.cover.kernels.layered.store cimport (
    Buffer, Link, Moves, Store, merge, moves_of, next_move, number_of, record_of, reserve,
)
from fastpoly.cover.kernels.scan.stations cimport MOST_WORDS, Counter, make_move, moves_that_fit

cdef enum:
    TAIL_WORDS = 2
    GRADE_BITS = 7  # the cap comes down by one of so many grades at a time
    GRADES = 1 << GRADE_BITS


cdef struct Tail:  # of a record
    int64_t paid
    Link link


cdef inline Tail* tail_of(word* record, int words) noexcept nogil:
    return <Tail*>(record + words)


@cython.final
cdef class BoundedDP(Store):
    """BoundedDP(costs, limit, ahead, width, memory). Short of memory it first drops its history, and then overflows.

    `ahead` has, for each position and the end, a lower bound on what the moves from there on cost.
    """

    cdef ReducedCosts costs
    cdef Py_ssize_t width
    cdef word kept_counters[MOST_WORDS]  # the counters that the end cost reads, which must be kept to the end
    cdef int64_t slack, cap  # the most that a cover may pay, and that a state may have paid
    cdef int64_t* ahead
    cdef int64_t* least  # by position: the least paid by a state that has come there, even if it was cut
    cdef int64_t least_cut  # no cover that the cap has cut off pays less
    cdef Tail best  # of the cheapest cover so far, with its end cost

    cdef int here
    cdef Py_ssize_t merged, moved  # of the records here
    cdef Py_ssize_t by_grade[GRADES]  # the distinct states here
    cdef int grade_shift
    cdef readonly int64_t work
    cdef readonly bint finished, overflowed, forgetful

    def __cinit__(self, ReducedCosts costs not None, int64_t limit, list ahead, Py_ssize_t width, Py_ssize_t memory):
        cdef const Counter* counter
        cdef int i, length = costs.stations.track.length
        if len(ahead) != length + 1 or limit < costs.lower_bound:
            raise ValueError("a bounded DP needs a bound for each position, and a limit that a cover might meet")
        self.costs, self.width, self.room = costs, width, memory
        self.open_layers(costs.stations, sizeof(Tail))
        self.slack = self.cap = limit - costs.lower_bound
        self.least_cut = self.best.paid = self.slack + 1
        self.ahead = <int64_t*>self.arena.take(length + 1, sizeof(int64_t))
        self.least = <int64_t*>self.arena.take(length + 1, sizeof(int64_t))
        for i in range(length + 1):
            self.ahead[i], self.least[i] = ahead[i], self.slack + 1
        for i in range(self.stations.n_counters):
            counter = self.stations.counters + i
            if costs.dual[counter.item]:
                self.kept_counters[counter.shift >> 6] |= low_bits(counter.bits) << (counter.shift & 63)
        self.work = 100 * length
        self.arrive(0, self.track.origin, Tail(0, Link(0, -1)), self.track.words)
        self.open_layer()

    def run(self, int64_t effort):
        """One slice. True when it is finished or has overflowed."""
        cdef int64_t stop = self.work + effort
        with nogil:
            if cpu_path() == BASELINE:
                run_baseline(self, stop)
            else:
                run_avx2(self, stop)
        return self.finished or self.overflowed

    @property
    def has_cut(self):
        return self.least_cut <= self.slack

    def lower_bound(self):
        """Once finished: no cover costs less."""
        return self.costs.lower_bound + min(self.best.paid, self.least_cut)

    def behind(self):
        """Once finished: for each position and the end, the least that a cover within the limit pays before it."""
        cdef int64_t least = self.cap + 1
        cdef int position
        bounds = []
        for position in reversed(range(self.track.length + 1)):
            least = min(least, self.least[position])
            bounds.append(least)
        return bounds[::-1]

    def cover(self):
        """Once finished: the cheapest cover that it came to. None if there is none, or if it is forgotten."""
        return None if self.best.paid > self.slack or self.forgetful else self.trace(self.best.link)

    cdef bint make_room(self, Buffer* layer) noexcept nogil:
        if not reserve(self, layer, 1):
            self.forget()
            self.overflowed |= not reserve(self, layer, 1)
        return not self.overflowed

    cdef void forget(self) noexcept nogil:
        self.release(&self.history)
        self.forgetful = True

    cdef void open_layer(self) noexcept nogil:
        self.merged = self.moved = 0
        self.grade_shift = max(highest_bit(self.cap | 1) + 1 - GRADE_BITS, 0)
        memset(self.by_grade, 0, sizeof(self.by_grade))
        if not self.begin_merge(self.layers + self.here):
            self.forget()
            self.overflowed |= not self.begin_merge(self.layers + self.here)

    cdef inline void merge_next(self, Buffer* layer, int words) noexcept nogil:
        cdef Tail tail = tail_of(record_of(layer, self.merged), words)[0]
        cdef word* kept
        self.merged += 1
        self.work += 4 + words
        if self.is_cut(tail.paid, self.here):
            return
        kept = merge(self, layer, self.merged - 1, words, TAIL_WORDS)
        if kept != NULL:
            if tail_of(kept, words).paid <= tail.paid:
                return
            self.by_grade[tail_of(kept, words).paid >> self.grade_shift] -= 1
            tail_of(kept, words)[0] = tail
        self.by_grade[tail.paid >> self.grade_shift] += 1

    cdef void lower_cap(self) noexcept nogil:
        cdef Py_ssize_t grade, states = 0
        for grade in range(GRADES):
            states += self.by_grade[grade]
            if states > self.width:
                self.cap = (<int64_t>grade << self.grade_shift) - 1
                return

    cdef inline bint is_cut(self, int64_t paid, int position) noexcept nogil:
        if paid > self.cap:
            self.least_cut = min(self.least_cut, paid + self.ahead[position])
        return paid > self.cap

    cdef inline void move_on(self, word* state, int words) noexcept nogil:
        cdef Tail tail = tail_of(state, words)[0]
        cdef word child[MOST_WORDS]
        cdef int move, position
        cdef int64_t paid
        if self.is_cut(tail.paid, self.here):
            return
        cdef int before = self.remember(tail.link)
        cdef Moves moves = moves_of(&self.track, self.here, state, words)
        self.work += 2 + self.track.n_chunks // 4
        while next_move(&self.track, &moves, state, words):
            move = number_of(self, &moves, self.here)
            paid = tail.paid + self.costs.cost[move]
            self.work += 1
            if paid <= self.slack:
                position = make_move(&self.track, moves.station, moves.choice, state, child, words)
                self.arrive(position, child, Tail(paid, Link(before, move)), words)
                self.work += words

    cdef inline int remember(self, Link link) noexcept nogil:
        if not self.forgetful and not reserve(self, &self.history, 1):
            self.forget()
        if self.forgetful:
            return 0
        (<Link*>self.history.data)[self.history.count] = link
        self.history.count += 1
        return self.history.count - 1

    cdef inline void arrive(self, int position, const word* state, Tail tail, int words) noexcept nogil:
        cdef Buffer* layer = self.layers + position
        cdef word* record
        cdef word dropped = 0
        cdef int i
        if tail.paid + self.ahead[position] > self.slack:
            return
        self.least[position] = min(self.least[position], tail.paid)
        if position == self.track.length:
            if self.stations.accepts(state):
                tail.paid += self.costs.end_cost(state)
                if tail.paid < self.best.paid:
                    self.best = tail
        elif not self.is_cut(tail.paid, position) and (layer.count < layer.capacity or self.make_room(layer)):
            record = record_of(layer, layer.count)
            for i in range(words):
                record[i] = state[i] & (self.track.relevant[position * words + i] | self.kept_counters[i])
                dropped |= record[i] ^ state[i]
            tail_of(record, words)[0] = tail
            # A counter that a move has overfilled shows at the next station, and must not be dropped unseen.
            if not dropped or moves_that_fit(self.track.stations + position, state, words, self.track.n_chunks):
                layer.count += 1

    cdef inline void step(self, int words) noexcept nogil:
        cdef Buffer* layer = self.layers + self.here
        if self.merged < layer.count:
            self.merge_next(layer, words)
            if self.merged == layer.count > self.width:
                self.lower_cap()
        elif self.moved < self.distinct:
            self.moved += 1
            self.move_on(record_of(layer, self.moved - 1), words)
        else:
            self.release(layer)
            self.here += 1
            self.work += 20
            self.finished = self.here == self.track.length
            if not self.finished:
                self.open_layer()

    cdef inline void run_slice(self, int64_t stop) noexcept nogil:
        while self.work < stop and not (self.finished or self.overflowed):
            if self.track.words == 1:
                self.step(1)
            else:
                self.step(self.track.words)


cdef on_baseline run_baseline(BoundedDP program, int64_t stop) noexcept nogil:
    program.run_slice(stop)


cdef on_avx2 run_avx2(BoundedDP program, int64_t stop) noexcept nogil:
    program.run_slice(stop)
