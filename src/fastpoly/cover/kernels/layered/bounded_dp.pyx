"""A merging scan that bounds the cost of the covers within a limit, and finds the cheapest if it is wide enough.

A record is a state, what it has paid by the tariff, and the link that it came by. Of equal states the one that
has paid least stays. Where more than `width` are left, a cap on what a state may have paid comes down.

Even so the scan learns what every cover must pay before each position. To a scan from the other end, that is
what is still to come, so it drops states sooner. Two such scans meet in the middle, each with half the slack.
"""

cimport cython
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport highest_bit, low_bits, lowest_bit, on_avx2, on_baseline, word
from fastpoly._core.cpu cimport BASELINE, cpu_path
from fastpoly.cover.kernels.scan.stations cimport (
    MOST_WORDS,
    ONWARD,
    Counter,
    Station,
    Stations,
    Track,
    make_move,
    moves_that_fit,
)
from fastpoly.cover.kernels.layered.store cimport Pile, clear_index, record_of, release, reserve, slot_of
from fastpoly.cover.kernels.layered.reduced_costs cimport ReducedCosts

cdef enum:
    START = -1  # the link before the first
    MERGED = -1  # as what a record has paid: another one stands for it
    GRADE_BITS = 7  # the cap comes down by one of so many grades at a time
    GRADES = 1 << GRADE_BITS


cdef struct Link:
    int before  # in `history`
    int move


cdef struct Tail:  # of a record
    int64_t paid
    Link link


cdef inline Tail* tail_of(word* record, int words) noexcept nogil:
    return <Tail*>(record + words)


@cython.final
cdef class BoundedDP:
    """BoundedDP(tariff, limit, ahead, width, memory). Short of memory it first drops its history, and then overflows.

    `ahead` has, for each position and the end, a floor under what the moves from there on cost.
    """

    cdef Arena arena
    cdef ReducedCosts tariff
    cdef Stations stations
    cdef Track track
    cdef Pile* buckets  # of records, by position
    cdef Pile index, history
    cdef Py_ssize_t width, room
    cdef word priced[MOST_WORDS]  # the counters that the surcharge reads, which must be kept to the end
    cdef int64_t slack, cap  # the most that a cover may pay, and that a state may have paid
    cdef int64_t* ahead
    cdef int64_t* least  # by position: the least paid by a state that has come there, even if it was cut
    cdef int64_t least_cut  # no cover that the cap has cut off pays less
    cdef Tail best  # of the cheapest cover so far, with its surcharge

    cdef int here
    cdef Py_ssize_t merged, moved  # of the records here
    cdef Py_ssize_t by_grade[GRADES]  # the distinct states here
    cdef int grade_shift
    cdef readonly int64_t work
    cdef readonly bint finished, overflowed, forgetful

    def __cinit__(self, ReducedCosts tariff not None, int64_t limit, list ahead, Py_ssize_t width, Py_ssize_t memory):
        cdef const Counter* counter
        cdef int i, length = tariff.stations.track.length
        if len(ahead) != length + 1 or limit < tariff.floor:
            raise ValueError("a sieve needs a floor for each position, and a limit that is not below the tariff's")
        self.arena, self.tariff, self.stations, self.track = Arena(), tariff, tariff.stations, tariff.stations.track
        self.width, self.room, self.history.size = width, memory, sizeof(Link)
        self.slack = self.cap = limit - tariff.floor
        self.least_cut = self.best.paid = self.slack + 1
        self.buckets = <Pile*>self.arena.take(length, sizeof(Pile))
        self.ahead = <int64_t*>self.arena.take(length + 1, sizeof(int64_t))
        self.least = <int64_t*>self.arena.take(length + 1, sizeof(int64_t))
        for i in range(length + 1):
            self.ahead[i], self.least[i] = ahead[i], self.slack + 1
        for i in range(length):
            self.buckets[i].size = self.track.words * sizeof(word) + sizeof(Tail)
        for i in range(self.stations.n_counters):
            counter = self.stations.counters + i
            if tariff.price[counter.item]:
                self.priced[counter.shift >> 6] |= low_bits(counter.bits) << (counter.shift & 63)
        self.work = 100 * length
        self.arrive(0, self.track.origin, Tail(0, Link(START, -1)), self.track.words)
        self.open_bucket()

    def __dealloc__(self):
        cdef int position
        release(&self.index, &self.room)
        release(&self.history, &self.room)
        for position in range(self.track.length if self.buckets else 0):
            release(self.buckets + position, &self.room)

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

    def floor(self):
        """Once finished: no cover costs less."""
        return self.tariff.floor + min(self.best.paid, self.least_cut)

    def behind(self):
        """Once finished: for each position and the end, the least that a cover within the limit pays before it."""
        cdef int64_t least = self.cap + 1
        cdef int position
        floors = []
        for position in reversed(range(self.track.length + 1)):
            least = min(least, self.least[position])
            floors.append(least)
        return floors[::-1]

    def cover(self):
        """Once finished: the cheapest cover that it came to. None if there is none, or if it is forgotten."""
        cdef Link link = self.best.link
        if self.best.paid > self.slack or self.forgetful:
            return None
        options = []
        while link.before != START:
            if link.move < self.stations.model.n_options:
                options.append(link.move)
            link = (<Link*>self.history.data)[link.before]
        return tuple(sorted(options))

    cdef bint make_room(self, Pile* pile) noexcept nogil:
        if not reserve(pile, 1, &self.room):
            self.forget()
            self.overflowed |= not reserve(pile, 1, &self.room)
        return not self.overflowed

    cdef void forget(self) noexcept nogil:
        release(&self.history, &self.room)
        self.forgetful = True

    cdef void open_bucket(self) noexcept nogil:
        self.merged = self.moved = 0
        self.grade_shift = max(highest_bit(self.cap | 1) + 1 - GRADE_BITS, 0)
        memset(self.by_grade, 0, sizeof(self.by_grade))
        if not clear_index(&self.index, self.buckets[self.here].count, &self.room):
            self.forget()
            self.overflowed |= not clear_index(&self.index, self.buckets[self.here].count, &self.room)

    cdef inline void merge(self, Pile* bucket, int words) noexcept nogil:
        cdef Tail* tail = tail_of(record_of(bucket, self.merged), words)
        cdef Tail* twin
        cdef uint32_t* slot
        self.merged += 1
        self.work += 3 + words
        if tail.paid > self.cap:
            return
        slot = slot_of(&self.index, bucket, self.merged - 1, words)
        if slot[0] == 0:
            slot[0] = self.merged
            self.by_grade[tail.paid >> self.grade_shift] += 1
            return
        twin = tail_of(record_of(bucket, slot[0] - 1), words)
        if tail.paid < twin.paid:
            self.by_grade[twin.paid >> self.grade_shift] -= 1
            self.by_grade[tail.paid >> self.grade_shift] += 1
            twin[0] = tail[0]
        tail.paid = MERGED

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
        cdef const Station* station = self.track.stations + self.here
        cdef Tail tail = tail_of(state, words)[0]
        cdef word child[MOST_WORDS]
        cdef int choice, move, position, lookup = 2 + self.track.n_chunks // 4
        cdef int64_t paid
        if tail.paid == MERGED or self.is_cut(tail.paid, self.here):
            return
        cdef int before = self.remember(tail.link)
        cdef word fits = moves_that_fit(station, state, words, self.track.n_chunks)
        self.work += lookup
        while fits:
            choice = lowest_bit(fits)
            fits &= fits - 1
            if choice == ONWARD:
                station = self.track.stations + station.onward
                fits = moves_that_fit(station, state, words, self.track.n_chunks)
                continue
            move = station.option[choice]
            if move < 0:
                move = self.stations.model.n_options + self.here
            paid = tail.paid + self.tariff.cost[move]
            self.work += 1
            if paid <= self.slack:
                position = make_move(&self.track, station, choice, state, child, words)
                self.arrive(position, child, Tail(paid, Link(before, move)), words)
                self.work += words

    cdef inline int remember(self, Link link) noexcept nogil:
        if not self.forgetful and not reserve(&self.history, 1, &self.room):
            self.forget()
        if self.forgetful:
            return 0
        (<Link*>self.history.data)[self.history.count] = link
        self.history.count += 1
        return self.history.count - 1

    cdef inline void arrive(self, int position, const word* state, Tail tail, int words) noexcept nogil:
        cdef Pile* bucket = self.buckets + position
        cdef word* record
        cdef int i
        if tail.paid + self.ahead[position] > self.slack:
            return
        self.least[position] = min(self.least[position], tail.paid)
        if position == self.track.length:
            if self.stations.accepts(state):
                tail.paid += self.tariff.surcharge(state)
                if tail.paid < self.best.paid:
                    self.best = tail
        elif not self.is_cut(tail.paid, position) and (bucket.count < bucket.capacity or self.make_room(bucket)):
            record = record_of(bucket, bucket.count)
            bucket.count += 1
            for i in range(words):
                record[i] = state[i] & (self.track.relevant[position * words + i] | self.priced[i])
            tail_of(record, words)[0] = tail

    cdef inline void step(self, int words) noexcept nogil:
        cdef Pile* bucket = self.buckets + self.here
        if self.merged < bucket.count:
            self.merge(bucket, words)
            if self.merged == bucket.count > self.width:
                self.lower_cap()
        elif self.moved < bucket.count:
            self.moved += 1
            self.work += 1
            self.move_on(record_of(bucket, self.moved - 1), words)
        else:
            release(bucket, &self.room)
            self.here += 1
            self.work += 20
            self.finished = self.here == self.track.length
            if not self.finished:
                self.open_bucket()

    cdef inline void run_slice(self, int64_t stop) noexcept nogil:
        while self.work < stop and not (self.finished or self.overflowed):
            if self.track.words == 1:
                self.step(1)
            else:
                self.step(self.track.words)


cdef on_baseline run_baseline(BoundedDP sieve, int64_t stop) noexcept nogil:
    sieve.run_slice(stop)


cdef on_avx2 run_avx2(BoundedDP sieve, int64_t stop) noexcept nogil:
    sieve.run_slice(stop)
