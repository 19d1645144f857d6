"""A beam: a scan that merges equal states, and goes on from only the best few of each layer.

A layer holds the states that cover equally many positions. A state's rank is the sum of its moves' ranks,
plus a weight times its perimeter; lower is better. A beam that never had to cut a layer has seen every
state, so its answer is a proof: that there is no solution, or none that costs less.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint32_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy, memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport (
    highest_bit, low_bits, lowest_bit, on_avx2, on_baseline, prefetch, same_words, scramble, word,
)
from fastpoly._core.cpu cimport BASELINE, cpu_path
from fastpoly.cover.kernels.layered.contacts cimport Contacts, perimeter_change
from fastpoly.cover.kernels.scan.stations cimport (
    ONWARD, Counter, Station, Stations, Track, make_move, moves_that_fit,
)
from fastpoly.cover.model cimport Model, count_ints, ints

cdef enum:
    SAMPLES = 32  # states of the latest layer that are kept, to tell what they lacked
    TIE_BITS = 16  # of a hash, which order the states of one rank
    LOOKAHEAD = 8  # records whose place in the index is fetched early
    ROOMY_HISTORY = 1 << 16


cdef struct Link:
    uint32_t before  # in `history`, where entry 0 is the start
    int move


cdef struct Record:  # the words of its state follow
    int64_t rank, cost
    Link link
    int64_t position


cdef struct Layer:
    char* records
    Py_ssize_t count, capacity
    int64_t cutoff  # a state of a higher rank would be cut


cdef inline word* state_of(const Record* record) noexcept nogil:
    return <word*>(record + 1)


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
cdef class Beam:
    """`ranks` and `costs` hold a C int for each move, or just for each option; what is missing counts 0.

    Layers from the area `tail` on keep `tail_width` states. Costs must not be negative, and a state that
    costs more than `limit` is dropped. Past `memory` bytes the beam ends, as one that has cut.

    A move gains `pace` in rank for each use by which its counted item is ahead of an even spread over the scan.
    """

    cdef Arena arena
    cdef Contacts contacts
    cdef Stations stations
    cdef Track track
    cdef int* ranks
    cdef int* costs
    cdef const Counter** paced  # by move: its first counted item of several uses, or NULL; NULL without a pace
    cdef int64_t edge_rank, limit, pace
    cdef Py_ssize_t width, tail, tail_width, size, memory
    cdef word seed
    cdef Layer* layers  # by area
    cdef int area  # the layer being read
    cdef Py_ssize_t read  # its records so far
    cdef Link* history
    cdef Py_ssize_t history_size, history_capacity, history_kept
    cdef uint32_t best  # in `history`: the best state of the latest layer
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
        self.arena, self.contacts, self.stations = Arena(), contacts, contacts.stations
        self.track = self.stations.track
        cdef Py_ssize_t moves = self.stations.model.n_options + self.track.length
        if max(count_ints(ranks), count_ints(costs)) > moves or not 0 < width < 1 << 28 or tail_width >> 28:
            raise ValueError("a beam needs a width, and no more ranks and costs than moves")
        self.ranks = <int*>memcpy(self.arena.take(moves + 1, sizeof(int)), ints(ranks), len(ranks))
        self.costs = <int*>memcpy(self.arena.take(moves + 1, sizeof(int)), ints(costs), len(costs))
        self.edge_rank, self.limit, self.seed, self.memory = edge_rank, limit, seed, memory
        self.width, self.tail, self.tail_width = width, tail, max(tail_width, width)
        self.size = sizeof(Record) + self.track.words * sizeof(word)
        self.samples = <word*>self.arena.take(SAMPLES, self.track.words * sizeof(word))
        self.layers = <Layer*>self.arena.take(self.track.length + 1, sizeof(Layer))
        for area in range(self.track.length + 1):
            self.layers[area].cutoff = INT64_MAX
        if pace and self.stations.n_counters:
            self.set_pace(pace, moves)
        self.work = (moves + 8 * self.track.length) // 8
        if self.make_room(0):
            memset(self.layers[0].records, 0, sizeof(Record))
            memcpy(state_of(self.record(self.layers, 0)), self.track.origin, self.size - sizeof(Record))
            self.layers[0].count = 1
            self.begin_layer()

    def __dealloc__(self):
        cdef int area
        for area in range(self.track.length + 1 if self.layers else 0):
            free(self.layers[area].records)
        free(self.history)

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
        cdef uint32_t entry = self.best
        moves = []
        while entry:
            moves.append(self.history[entry].move)
            entry = self.history[entry].before
        return tuple(sorted([move for move in moves if move < self.stations.model.n_options]))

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

    cdef inline Record* record(self, const Layer* layer, Py_ssize_t number) noexcept nogil:
        return <Record*>(layer.records + number * self.size)

    cdef inline Py_ssize_t width_at(self, int area) noexcept nogil:
        return self.width if area < self.tail else self.tail_width

    cdef void give_up(self) noexcept nogil:
        self.finished = self.has_cut = self.out_of_memory = True

    cdef void* resized(self, void* block, Py_ssize_t before, Py_ssize_t after) noexcept nogil:
        """NULL if the memory is refused, and then the block stays as it was."""
        block = realloc(block, after) if after - before <= self.memory else NULL
        if block == NULL:
            self.give_up()
        else:
            self.memory -= after - before
        return block

    cdef bint make_room(self, int area) noexcept nogil:
        """A layer grows to twice its width, and is thinned whenever that is full."""
        cdef Layer* layer = self.layers + area
        cdef Py_ssize_t capacity = min(4 * layer.capacity + 64, 2 * self.width_at(area) + 8)
        cdef void* records
        if capacity == layer.capacity:
            self.thin(area)
        else:
            records = self.resized(layer.records, layer.capacity * self.size, capacity * self.size)
            if records != NULL:
                layer.records, layer.capacity = <char*>records, capacity
        return not self.finished

    cdef void thin(self, int area) noexcept nogil:
        """Merge the layer's equal states, and cut it to its width."""
        cdef Layer* layer = self.layers + area
        cdef int bits = highest_bit(layer.count) + 2
        cdef int64_t* keys = <int64_t*>calloc(2 * layer.count + (1 << (bits - 1)), sizeof(int64_t))
        if keys == NULL:
            self.give_up()
            return
        self.work += 20 + layer.count * (4 + self.track.words)
        self.merge(layer, keys, <word*>(keys + layer.count), <uint32_t*>(keys + 2 * layer.count), bits)
        if layer.count > self.width_at(area):
            self.cut(layer, keys, self.width_at(area))
        free(keys)

    cdef inline void merge(self, Layer* layer, int64_t* keys, word* hashes, uint32_t* index, int bits) noexcept nogil:
        """Of equal states the cheapest stays. `keys` gets the order of those that do."""
        cdef Py_ssize_t i, j, slot, kept = 0
        cdef Record* record
        cdef Record* twin
        for i in range(layer.count):
            hashes[i] = self.seed
            for j in range(self.track.words):
                hashes[i] = scramble(hashes[i] ^ state_of(self.record(layer, i))[j])
        for i in range(layer.count):
            prefetch(index + (hashes[min(i + LOOKAHEAD, layer.count - 1)] >> (64 - bits)))
            record, slot = self.record(layer, i), hashes[i] >> (64 - bits)
            while index[slot]:
                twin = self.record(layer, index[slot] - 1)
                if same_words(state_of(twin), state_of(record), self.track.words):
                    break
                slot = (slot + 1) & low_bits(bits)
            if not index[slot]:
                kept += 1
                index[slot], twin = kept, self.record(layer, kept - 1)
            elif twin.cost < record.cost or (twin.cost == record.cost and twin.rank <= record.rank):
                continue
            self.copy(twin, record)
            keys[index[slot] - 1] = record.rank * (1 << TIE_BITS) + <int64_t>(hashes[i] & low_bits(TIE_BITS))
        layer.count = kept

    cdef inline void cut(self, Layer* layer, int64_t* keys, Py_ssize_t width) noexcept nogil:
        cdef int64_t* scratch = <int64_t*>memcpy(keys + layer.count, keys, layer.count * sizeof(int64_t))
        cdef int64_t last = nth_least(scratch, layer.count, width - 1)
        cdef Py_ssize_t i, kept = 0, ties = width
        for i in range(layer.count):
            ties -= keys[i] < last
        for i in range(layer.count):
            ties -= keys[i] == last
            if keys[i] < last or (keys[i] == last and ties >= 0):
                self.copy(self.record(layer, kept), self.record(layer, i))
                kept += 1
        self.work += 4 * layer.count
        layer.count, layer.cutoff, self.has_cut = kept, last >> TIE_BITS, True

    cdef inline void copy(self, Record* target, const Record* source) noexcept nogil:
        cdef int i
        target[0] = source[0]
        for i in range(self.track.words):
            state_of(target)[i] = state_of(source)[i]

    cdef void forget_dead_ends(self) noexcept nogil:
        """Keep only the history that leads to a waiting state. An entry lies after the one before it."""
        cdef uint32_t* number = <uint32_t*>calloc(self.history_size, sizeof(uint32_t))
        cdef Py_ssize_t i, area, kept = 1, end = min(self.area + self.stations.window_bits, self.track.length)
        if number == NULL:
            return
        for area in range(self.area, end + 1):
            for i in range(self.layers[area].count):
                number[self.record(self.layers + area, i).link.before] = True
        for i in reversed(range(1, self.history_size)):
            number[self.history[i].before] |= number[i]
        number[0] = 0
        for i in range(1, self.history_size):
            if number[i]:
                self.history[kept] = Link(number[self.history[i].before], self.history[i].move)
                number[i] = kept
                kept += 1
        for area in range(self.area, end + 1):
            for i in range(self.layers[area].count):
                self.record(self.layers + area, i).link.before = number[self.record(self.layers + area, i).link.before]
        self.work += self.history_size // 2
        self.history_size = self.history_kept = kept
        self.best = 0
        free(number)

    cdef void begin_layer(self) noexcept nogil:
        """Thin the layer, and enter its states in the history, in their order."""
        cdef Layer* layer = self.layers + self.area
        cdef Py_ssize_t i, best = 0
        cdef void* history
        cdef Record* record
        self.thin(self.area)
        if self.history_size > 3 * self.history_kept + 4 * layer.count + ROOMY_HISTORY:
            self.forget_dead_ends()
        if self.history_size + layer.count > self.history_capacity:
            i = 2 * (self.history_size + layer.count)
            history = self.resized(self.history, self.history_capacity * sizeof(Link), i * sizeof(Link))
            if history == NULL:
                return
            self.history, self.history_capacity = <Link*>history, i
        self.n_samples = min(layer.count, <Py_ssize_t>SAMPLES)
        for i in range(layer.count):
            record = self.record(layer, i)
            self.history[self.history_size + i] = record.link
            if record.rank < self.record(layer, best).rank:
                best = i
            if i < SAMPLES:
                memcpy(self.samples + i * self.track.words, state_of(record), self.size - sizeof(Record))
        self.best, self.reached, self.read = self.history_size + best, self.area, 0
        self.history_size += layer.count
        if self.area == self.track.length and not self.finished:
            self.cost = self.record(layer, best).cost
            self.finished = self.solved = True

    cdef void next_layer(self) noexcept nogil:
        cdef Layer* layer = self.layers + self.area
        free(layer.records)
        self.memory += layer.capacity * self.size
        layer.records, layer.count, layer.capacity = NULL, 0, 0
        while self.area <= self.track.length and not self.layers[self.area].count:
            self.area += 1
        if self.area > self.track.length:
            self.finished = True
        else:
            self.begin_layer()

    cdef inline void expand(self, const Record* record, uint32_t entry, int words) noexcept nogil:
        cdef const Track* track = &self.track
        cdef const Station* station = track.stations + record.position
        cdef const word* state = state_of(record)
        cdef word fits = moves_that_fit(station, state, words, track.n_chunks)
        cdef int i, choice, move, area, lookup = 1 + track.n_chunks // 4
        cdef int64_t rank
        cdef Layer* layer
        cdef Record* child
        self.work += 2 + lookup
        while fits:
            choice = lowest_bit(fits)
            fits &= fits - 1
            if choice == ONWARD:
                station = track.stations + station.onward
                fits = moves_that_fit(station, state, words, track.n_chunks)
                self.work += lookup
                continue
            move = station.option[choice]
            if move < 0:
                move = self.stations.model.n_options + record.position
            area = self.area + self.contacts.area[move]
            layer = self.layers + area
            rank = record.rank + self.ranks[move]
            rank += self.edge_rank * perimeter_change(self.contacts, move, state, words)
            if self.paced != NULL and self.paced[move] != NULL:
                rank += self.lead_rank(self.paced[move], state)
            self.work += 1 + words // 2
            if rank > layer.cutoff or record.cost + self.costs[move] > self.limit:
                continue
            if layer.count == layer.capacity and not self.make_room(area):
                return
            child = self.record(layer, layer.count)
            child.rank, child.cost, child.link = rank, record.cost + self.costs[move], Link(entry, move)
            child.position = make_move(track, station, choice, state, state_of(child), words)
            self.work += 3 + lookup
            if area == track.length:  # all solutions are one state
                layer.count += self.stations.accepts(state_of(child))
                memset(state_of(child), 0, words * sizeof(word))
            else:
                layer.count += moves_that_fit(
                    track.stations + child.position, state_of(child), words, track.n_chunks
                ) != 0
                for i in range(words):
                    state_of(child)[i] &= track.relevant[child.position * words + i]

    cdef inline void run_slice(self, int64_t stop) noexcept nogil:
        cdef Layer* layer
        cdef Record* record
        cdef uint32_t entry
        while not self.finished and self.work < stop:
            layer = self.layers + self.area
            if self.read == layer.count:
                self.next_layer()
                continue
            record, entry = self.record(layer, self.read), self.history_size - layer.count + self.read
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
