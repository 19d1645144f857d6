"""Beam search: a scan that merges equal states, and goes on from only the best few of each layer.

A layer holds the states that cover equally many positions. A state's rank is the sum of its moves' ranks,
plus a weight times its perimeter; lower is better. A beam that never had to cut a layer has seen every
state, so its answer is a proof: that there is no solution, or none that costs less.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from fastpoly._core.bits cimport low_bits, on_avx2, on_baseline, scramble, word
from fastpoly._core.cpu cimport BASELINE, cpu_path
from fastpoly.cover.kernels.layered.contacts cimport Contacts, perimeter_change
from fastpoly.cover.kernels.layered.store cimport (
    Buffer, Link, Moves, Store, copy_words, merge, moves_of, next_move, number_of, record_of, reserve,
)
from fastpoly.cover.kernels.scan.stations cimport Counter, Track, make_move, moves_that_fit
from fastpoly.cover.model cimport Model, count_ints, ints

cdef enum:
    SAMPLES = 32  # states of the latest layer that are kept, to tell what they lacked
    TIE_BITS = 16  # of a hash, which order the states of one rank
    TAIL_WORDS = 4
    ROOMY_HISTORY = 1 << 16


cdef struct Tail:  # of a record
    int64_t rank, cost
    Link link
    int64_t position


cdef inline int64_t uses_of(const Counter* counter, const word* state) noexcept nogil:
    return <int64_t>((state[counter.shift >> 6] >> (counter.shift & 63) & low_bits(counter.bits)) - counter.zero)


cdef int64_t nth_least(int64_t* keys, Py_ssize_t count, Py_ssize_t n) noexcept nogil:
    """Hoare's selection, which reorders the keys."""
    cdef Py_ssize_t i, j, low = 0, high = count - 1
    cdef int64_t pivot
    while low < high:
        pivot, i, j = keys[n], low, high
        while i <= j:
            while keys[i] < pivot:
                i += 1
            while keys[j] > pivot:
                j -= 1
            if i <= j:
                keys[i], keys[j] = keys[j], keys[i]
                i, j = i + 1, j - 1
        if j < n:
            low = i
        if n < i:
            high = j
    return keys[n]


@cython.final
cdef class Beam(Store):
    """`ranks` and `costs` hold a C int for each move, or just for each option; what is missing counts 0.

    Layers from the area `tail` on keep `tail_width` states. Costs must not be negative, and a state that
    costs more than `limit` is dropped. Past `memory` bytes the beam ends, as one that has cut.

    A move gains `pace` in rank for each use by which its counted item is ahead of an even spread over the scan.
    """

    cdef Contacts contacts
    cdef int* ranks
    cdef int* costs
    cdef const Counter** paced  # by move: its first counted item of several uses, or NULL; NULL without a pace
    cdef int64_t edge_rank, limit, pace
    cdef Py_ssize_t width, tail, tail_width
    cdef word seed
    cdef int64_t* cutoff  # by layer: a state of a higher rank would be cut
    cdef Buffer keys  # scratch
    cdef int area  # the layer being read
    cdef Py_ssize_t read  # its records so far
    cdef Py_ssize_t history_kept
    cdef Link best  # of the best state of the latest layer
    cdef word* samples
    cdef int n_samples
    cdef readonly int reached  # the area of the latest layer that had a state
    cdef readonly bint finished, solved, has_cut, out_of_memory
    cdef readonly int64_t work, cost

    def __cinit__(
        self, Contacts contacts not None, bytes ranks, int edge_rank, Py_ssize_t width, Py_ssize_t memory, *,
        Py_ssize_t tail=0, Py_ssize_t tail_width=0, word seed=0, bytes costs=b"", int64_t limit=INT64_MAX,
        int pace=0,
    ):
        cdef int area
        self.contacts, self.room, self.keys.size, self.best.move = contacts, memory, sizeof(int64_t), -1
        self.open_layers(contacts.stations, sizeof(Tail))
        cdef Py_ssize_t moves = self.stations.model.n_options + self.track.length
        if max(count_ints(ranks), count_ints(costs)) > moves or not 0 < width < 1 << 28 or tail_width >> 28:
            raise ValueError("a beam needs a width, and no more ranks and costs than moves")
        self.ranks = <int*>memcpy(self.arena.take(moves + 1, sizeof(int)), ints(ranks), len(ranks))
        self.costs = <int*>memcpy(self.arena.take(moves + 1, sizeof(int)), ints(costs), len(costs))
        self.edge_rank, self.limit, self.seed = edge_rank, limit, seed
        self.width, self.tail, self.tail_width = width, tail, max(tail_width, width)
        self.samples = <word*>self.arena.take(SAMPLES, self.track.words * sizeof(word))
        self.cutoff = <int64_t*>self.arena.take(self.track.length + 1, sizeof(int64_t))
        for area in range(self.track.length + 1):
            self.cutoff[area] = INT64_MAX
        if pace and self.stations.n_counters:
            self.set_pace(pace, moves)
        self.work = (moves + 8 * self.track.length) // 8
        if self.make_room(0):
            copy_words(record_of(self.layers, 0), self.track.origin, self.track.words)
            self.tail_at(self.layers, 0)[0] = Tail(0, 0, self.best, 0)
            self.layers[0].count = 1
            self.begin_layer()

    def __dealloc__(self):
        free(self.keys.data)

    def run(self, int64_t effort):
        """Run one slice. True when the beam has ended."""
        cdef int64_t stop = self.work + effort
        with nogil:
            if cpu_path() == BASELINE:
                run_baseline(self, stop)
            else:
                run_avx2(self, stop)
        return self.finished

    def options(self):
        """The options of the cheapest solution or, without one, of the best state that got furthest."""
        return self.trace(self.best)

    def shortfalls(self):
        """For each counted item, the mean uses that the furthest states still needed."""
        cdef const Counter* counter
        cdef int i, sample
        lacking = {}
        for i in range(self.stations.n_counters):
            counter, total = self.stations.counters + i, 0
            for sample in range(self.n_samples):
                uses = uses_of(counter, self.samples + sample * self.track.words)
                total += max(self.stations.model.low[counter.item] - uses, 0)
            lacking[counter.item] = total / max(self.n_samples, 1)
        return lacking

    cdef int set_pace(self, int pace, Py_ssize_t moves) except -1:
        cdef Model model = self.stations.model
        cdef int i, item, option
        self.pace, self.paced = pace, <const Counter**>self.arena.take(moves, sizeof(Counter*))
        for i in reversed(range(self.stations.n_counters)):
            item = self.stations.counters[i].item
            if model.high[item] > 1:
                for option in model.user[model.user_start[item]:model.user_start[item + 1]]:
                    self.paced[option] = self.stations.counters + i
        return 0

    cdef inline int64_t lead_rank(self, const Counter* counter, const word* state) noexcept nogil:
        cdef int64_t uses = uses_of(counter, state) * self.track.length
        cdef int64_t behind = uses - <int64_t>self.stations.model.low[counter.item] * self.area
        cdef int64_t ahead = uses - <int64_t>self.stations.model.high[counter.item] * self.area
        return self.pace * (min(behind, 0) + max(ahead, 0)) // self.track.length

    cdef inline Tail* tail_at(self, const Buffer* layer, Py_ssize_t number) noexcept nogil:
        return <Tail*>(record_of(layer, number) + self.track.words)

    cdef inline Py_ssize_t width_at(self, int area) noexcept nogil:
        return self.width if area < self.tail else self.tail_width

    cdef void give_up(self) noexcept nogil:
        self.finished = self.has_cut = self.out_of_memory = True

    cdef bint make_room(self, int area) noexcept nogil:
        """A layer grows to twice its width, and is thinned whenever that is full."""
        cdef Buffer* layer = self.layers + area
        cdef Py_ssize_t capacity = min(4 * layer.capacity + 64, 2 * self.width_at(area) + 8)
        if capacity == layer.capacity:
            self.thin(area)
        elif not self.resize(layer, capacity):
            self.give_up()
        return not self.finished

    cdef void thin(self, int area) noexcept nogil:
        """Merge the layer's equal states, and cut it to its width."""
        cdef Buffer* layer = self.layers + area
        if not (self.begin_merge(layer) and reserve(self, &self.keys, 2 * layer.count)):
            self.give_up()
            return
        self.work += 20 + layer.count * (4 + self.track.words)
        if self.track.words == 1:
            self.merge_layer(layer, 1)
        elif self.track.words == 2:
            self.merge_layer(layer, 2)
        else:
            self.merge_layer(layer, self.track.words)
        if layer.count > self.width_at(area):
            self.cutoff[area] = self.cut(layer, self.width_at(area))

    cdef inline void merge_layer(self, Buffer* layer, int words) noexcept nogil:
        """Of equal states the cheapest stays."""
        cdef Py_ssize_t i
        cdef word* kept
        cdef Tail* tail
        cdef Tail* twin
        for i in range(layer.count):
            kept = merge(self, layer, i, words, TAIL_WORDS)
            if kept != NULL:
                tail, twin = <Tail*>(record_of(layer, i) + words), <Tail*>(kept + words)
                if tail.cost < twin.cost or (tail.cost == twin.cost and tail.rank < twin.rank):
                    twin[0] = tail[0]
        layer.count = self.distinct

    cdef inline int64_t cut(self, Buffer* layer, Py_ssize_t width) noexcept nogil:
        """Keep the best states, and return the rank of the last."""
        cdef int64_t* keys = <int64_t*>self.keys.data
        cdef Py_ssize_t i, j, kept = 0, ties = width
        cdef word hashed
        for i in range(layer.count):
            hashed = self.seed
            for j in range(self.track.words):
                hashed = scramble(hashed ^ record_of(layer, i)[j])
            keys[i] = self.tail_at(layer, i).rank * (1 << TIE_BITS) + <int64_t>(hashed & low_bits(TIE_BITS))
        memcpy(keys + layer.count, keys, layer.count * sizeof(int64_t))
        cdef int64_t last = nth_least(keys + layer.count, layer.count, width - 1)
        for i in range(layer.count):
            ties -= keys[i] < last
        for i in range(layer.count):
            ties -= keys[i] == last
            if keys[i] < last or (keys[i] == last and ties >= 0):
                copy_words(record_of(layer, kept), record_of(layer, i), self.track.words)
                self.tail_at(layer, kept)[0] = self.tail_at(layer, i)[0]
                kept += 1
        self.work += 4 * layer.count
        layer.count, self.has_cut = kept, True
        return last >> TIE_BITS

    cdef void forget_dead_ends(self) noexcept nogil:
        """Keep only the history that leads to a waiting state. An entry lies after the one before it."""
        cdef Link* history = <Link*>self.history.data
        cdef Link* link
        cdef uint32_t* number = <uint32_t*>calloc(self.history.count, sizeof(uint32_t))
        cdef Py_ssize_t i, area, kept = 1, end = min(self.area + self.stations.window_bits, self.track.length)
        if number == NULL:
            return
        for area in range(self.area, end + 1):
            for i in range(self.layers[area].count):
                number[self.tail_at(self.layers + area, i).link.before] = True
        for i in reversed(range(1, self.history.count)):
            number[history[i].before] |= number[i]
        number[0] = 0
        for i in range(1, self.history.count):
            if number[i]:
                history[kept] = Link(number[history[i].before], history[i].move)
                number[i] = kept
                kept += 1
        for area in range(self.area, end + 1):
            for i in range(self.layers[area].count):
                link = &self.tail_at(self.layers + area, i).link
                link.before = number[link.before]
        self.work += self.history.count // 2
        self.history.count = self.history_kept = kept
        self.best.move = -1
        free(number)

    cdef void begin_layer(self) noexcept nogil:
        """Thin the layer, and enter its states in the history, in their order."""
        cdef Buffer* layer = self.layers + self.area
        cdef Py_ssize_t i, best = 0
        self.thin(self.area)
        if self.history.count > 3 * self.history_kept + 4 * layer.count + ROOMY_HISTORY:
            self.forget_dead_ends()
        if not reserve(self, &self.history, layer.count):
            self.give_up()
            return
        self.n_samples = min(layer.count, <Py_ssize_t>SAMPLES)
        for i in range(layer.count):
            (<Link*>self.history.data)[self.history.count + i] = self.tail_at(layer, i).link
            if self.tail_at(layer, i).rank < self.tail_at(layer, best).rank:
                best = i
            if i < SAMPLES:
                copy_words(self.samples + i * self.track.words, record_of(layer, i), self.track.words)
        self.best, self.reached, self.read = self.tail_at(layer, best).link, self.area, 0
        self.history.count += layer.count
        if self.area == self.track.length and not self.finished:
            self.cost = self.tail_at(layer, best).cost
            self.finished = self.solved = True

    cdef void next_layer(self) noexcept nogil:
        self.release(self.layers + self.area)
        while self.area <= self.track.length and not self.layers[self.area].count:
            self.area += 1
        if self.area > self.track.length:
            self.finished = True
        else:
            self.begin_layer()

    cdef inline void expand(self, const word* state, uint32_t entry, int words) noexcept nogil:
        cdef const Track* track = &self.track
        cdef const Tail* tail = <const Tail*>(state + words)
        cdef Moves moves = moves_of(track, tail.position, state, words)
        cdef int i, move, area, position, lookup = 1 + track.n_chunks // 4
        cdef int64_t rank
        cdef Buffer* layer
        cdef word* child
        while next_move(track, &moves, state, words):
            move = number_of(self, &moves, tail.position)
            area = self.area + self.contacts.area[move]
            layer = self.layers + area
            rank = tail.rank + self.ranks[move]
            rank += self.edge_rank * perimeter_change(self.contacts, move, state, words)
            if self.paced != NULL and self.paced[move] != NULL:
                rank += self.lead_rank(self.paced[move], state)
            self.work += 1 + words // 2
            if rank > self.cutoff[area] or tail.cost + self.costs[move] > self.limit:
                continue
            if layer.count == layer.capacity and not self.make_room(area):
                return
            child = record_of(layer, layer.count)
            position = make_move(track, moves.station, moves.choice, state, child, words)
            (<Tail*>(child + words))[0] = Tail(rank, tail.cost + self.costs[move], Link(entry, move), position)
            self.work += 3 + lookup
            if area == track.length:  # all solutions are one state
                layer.count += self.stations.accepts(child)
                memset(child, 0, words * sizeof(word))
            else:
                layer.count += moves_that_fit(track.stations + position, child, words, track.n_chunks) != 0
                for i in range(words):
                    child[i] &= track.relevant[position * words + i]
        self.work += 2 + lookup * moves.lookups

    cdef inline void run_slice(self, int64_t stop) noexcept nogil:
        cdef Buffer* layer
        cdef word* record
        cdef uint32_t entry
        while not self.finished and self.work < stop:
            layer = self.layers + self.area
            if self.read == layer.count:
                self.next_layer()
                continue
            record, entry = record_of(layer, self.read), self.history.count - layer.count + self.read
            self.read += 1
            if self.track.words == 1:
                self.expand(record, entry, 1)
            elif self.track.words == 2:
                self.expand(record, entry, 2)
            else:
                self.expand(record, entry, self.track.words)


cdef on_baseline run_baseline(Beam beam, int64_t stop) noexcept nogil:
    beam.run_slice(stop)


cdef on_avx2 run_avx2(Beam beam, int64_t stop) noexcept nogil:
    beam.run_slice(stop)
