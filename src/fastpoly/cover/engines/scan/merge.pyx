"""The scan engine's counter for problems whose states repeat: it counts without enumerating.

Each position has a bucket of records: a state, and the number of ways to reach it. The counter merges the
equal states of the first bucket, then moves each one on to later buckets. So it holds only the states near
one position, and it reads and writes memory in order.

When memory runs short it merges later buckets early. If that is not enough it sets the rest of the current
bucket aside, and comes back once the later ones are done. That repeats work, and changes no count.

A unit is the number of limbs in a record, then (position, number of records, their words) for each bucket.
"""

cimport cython
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy, memmove

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport bit, highest_bit, lowest_bit, on_avx2, on_baseline, prefetch, same_words, word
from fastpoly._core.cpu cimport BASELINE, cpu_path
from fastpoly._core.limbs cimport add_limbs, int_to_words, words_to_int
from fastpoly.cover.engines.scan.stations cimport MOST_WORDS, ONWARD, Station, Stations, Track, make_move, moves_that_fit

cdef enum:
    BATCH = 64  # records that are handled between two looks at the effort and the memory
    MOST_RECORDS = 1 << 30  # in all buckets, so that an index of 32 bits is enough
    MOST_SAVED_BYTES = 384 << 20
    NONE = -1

cdef enum Status:
    RUNNING
    FINISHED
    OUT_OF_MEMORY


cdef struct Bucket:
    word* records  # the top bit of a count is clear, so two can be added without overflow
    Py_ssize_t count, capacity
    Py_ssize_t merged  # its count after its latest merge


cdef struct Merge:
    int position  # NONE if no merge is under way
    Py_ssize_t kept, read  # records before `kept` are distinct; from `read` on they are untouched
    uint32_t* index  # open addressing: 1 + the number of a kept record
    int shift


cdef inline word hash_of(const word* state, int words) noexcept nogil:
    """Its high bits are the good ones."""
    cdef word hashed = 0
    cdef int i
    for i in range(words):
        hashed = (hashed ^ state[i]) * 0x9E3779B97F4A7C15ULL
        hashed ^= hashed >> 32
    return hashed * 0xBF58476D1CE4E5B9ULL


@cython.final
cdef class MergeCounter:
    cdef Arena arena
    cdef Stations stations
    cdef Track track
    cdef Bucket* buckets  # by position; the last holds solutions, with their states blanked
    cdef int limbs
    cdef int here, farthest  # the bucket being worked on, and the last that may hold records
    cdef int* set_aside  # the buckets before `here` that still hold records
    cdef int n_set_aside
    cdef Merge merge
    cdef Py_ssize_t held, memory  # records in all buckets; bytes for them and the index
    cdef Status status
    cdef readonly int64_t work
    cdef tuple saved  # the latest unit that was small enough to save

    def __cinit__(self, Stations stations not None, Py_ssize_t memory):
        self.arena = Arena()
        self.stations, self.track, self.memory = stations, stations.track, memory
        self.buckets = <Bucket*>self.arena.take(self.track.length + 1, sizeof(Bucket))
        self.set_aside = <int*>self.arena.take(self.track.length + 1, sizeof(int))
        self.merge.position = NONE

    def __dealloc__(self):
        if self.buckets != NULL:
            self.clear()

    def load(self, tuple unit):
        self.clear()
        self.saved = unit
        if not unit:
            one_way = 1 << <object>(64 * self.track.words)
            unit = (1, 0, 1, words_to_int(self.track.origin, self.track.words) | one_way)
        if len(unit) % 3 != 1 or not 0 < unit[0] <= self.stations.model.n_options // 63 + 2:
            raise ValueError("a frontier has a broken bucket")
        self.limbs = unit[0]
        for position, count, words in zip(unit[1::3], unit[2::3], unit[3::3]):
            if not 0 <= position <= self.track.length or count != words.bit_length() // (64 * self.size()) + 1:
                raise ValueError("a frontier has a broken bucket")
            self.load_bucket(position, count, int_to_words(words, count * self.size()))
        self.here, self.status = 0, RUNNING

    def run(self, int64_t effort):
        cdef int64_t stop = self.work + effort
        with nogil:
            if cpu_path() == BASELINE:
                run_baseline(self, stop)
            else:
                run_avx2(self, stop)
        if self.status == OUT_OF_MEMORY:
            raise MemoryError("cannot hold the frontier; a smaller `memory` makes it slower and smaller")
        return self.status == FINISHED

    def tally(self):
        cdef Bucket* ends = self.buckets + self.track.length
        cdef const word* counts = ends.records + self.track.words if ends.count else NULL
        return sum([words_to_int(counts + i * self.size(), self.limbs) for i in range(ends.count)])

    def save(self):
        """A frontier too large for a checkpoint gives way to the latest one that was not."""
        cdef int position
        cdef Py_ssize_t size = self.size()
        cdef Bucket* bucket
        if self.held * size * <Py_ssize_t>sizeof(word) <= MOST_SAVED_BYTES:
            unit = [self.limbs]
            for position in range(self.track.length + 1):
                bucket = self.buckets + position
                spans = [(0, bucket.count)]
                if position == self.merge.position:
                    spans = [(0, self.merge.kept), (self.merge.read, bucket.count)]
                for first, end in spans:
                    if first < end:
                        words = words_to_int(bucket.records + <Py_ssize_t>first * size, (end - first) * size)
                        unit += position, end - first, words
            self.saved = tuple(unit)
        return 0, self.saved

    def split(self):
        return None

    def left(self):
        return 1 - <double>(self.set_aside[0] if self.n_set_aside else self.here) / (self.track.length + 1)

    def sharing(self):
        """About how many paths reach each state that is waiting now."""
        cdef const word* count
        cdef double paths = 0
        cdef Py_ssize_t i, limb, position, states = 0
        for position in range(self.here, self.farthest + 1):
            for i in range(min(self.buckets[position].count, <Py_ssize_t>(4 * BATCH))):
                count = self.buckets[position].records + i * self.size() + self.track.words
                paths += count[0]
                for limb in range(1, self.limbs):
                    paths += 1e30 if count[limb] else 0
                states += 1
        return min(paths, 1e30) / max(states, 1)

    cdef inline Py_ssize_t size(self) noexcept nogil:
        return self.track.words + self.limbs

    cdef void clear(self) noexcept:
        cdef int position
        for position in range(self.track.length + 1):
            free(self.buckets[position].records)
            self.buckets[position] = Bucket(NULL, 0, 0, 0)
        free(self.merge.index)
        self.merge = Merge(NONE, 0, 0, NULL, 0)
        self.held = self.farthest = self.n_set_aside = 0

    cdef int load_bucket(self, int position, Py_ssize_t count, bytes data) except -1:
        cdef Bucket* bucket = self.buckets + position
        cdef word* record
        if not self.resize(bucket, bucket.count + count):
            raise MemoryError
        record = <word*>memcpy(bucket.records + bucket.count * self.size(), <const char*>data, len(data))
        for _ in range(count):
            if not self.stations.can_hold(record, position) or record[self.size() - 1] >> 63:
                raise ValueError("a frontier has an impossible state")
            record += self.size()
        bucket.count += count
        self.held += count
        self.farthest = max(self.farthest, position)
        return 0

    cdef bint resize(self, Bucket* bucket, Py_ssize_t capacity) noexcept nogil:
        cdef word* records = NULL
        if capacity:
            records = <word*>realloc(bucket.records, capacity * self.size() * sizeof(word))
            if records == NULL:
                self.status = OUT_OF_MEMORY
                return False
        else:
            free(bucket.records)
        bucket.records, bucket.capacity = records, capacity
        return True

    cdef void widen(self) noexcept nogil:
        """Give every count one more limb."""
        cdef Py_ssize_t i, size = self.size()
        cdef Bucket* bucket
        cdef int position
        self.limbs += 1
        for position in range(self.set_aside[0] if self.n_set_aside else self.here, self.track.length + 1):
            bucket = self.buckets + position
            if bucket.capacity and self.resize(bucket, bucket.count):
                for i in reversed(range(bucket.count)):
                    memmove(bucket.records + i * (size + 1), bucket.records + i * size, size * sizeof(word))
                    bucket.records[i * (size + 1) + size] = 0
        self.work += self.held + self.track.length // 4

    cdef void begin_merge(self, int position) noexcept nogil:
        cdef int bits = highest_bit(self.buckets[position].count) + 2
        self.merge = Merge(position, 0, 0, <uint32_t*>calloc(bit(bits), sizeof(uint32_t)), 64 - bits)
        if self.merge.index == NULL:
            self.status = OUT_OF_MEMORY

    cdef inline void merge_batch(self, int words, int limbs) noexcept nogil:
        cdef Merge merge = self.merge
        cdef Bucket* bucket = self.buckets + merge.position
        cdef word* records = bucket.records
        cdef word* record
        cdef word* twin
        cdef word slots[BATCH]
        cdef word slot, top = 0, wrap = bit(64 - merge.shift) - 1
        cdef Py_ssize_t i, j, size = words + limbs, count = min(bucket.count - merge.read, <Py_ssize_t>BATCH)
        for i in range(count):
            slots[i] = hash_of(records + (merge.read + i) * size, words) >> merge.shift
            prefetch(merge.index + slots[i])
        if merge.shift < 64 - 16:
            for i in range(count):
                prefetch(records + merge.index[slots[i]] * size - (size if merge.index[slots[i]] else 0))
        for i in range(count):
            record, slot = records + merge.read * size, slots[i]
            merge.read += 1
            while merge.index[slot] and not same_words(records + (merge.index[slot] - 1) * size, record, words):
                slot = (slot + 1) & wrap
            if merge.index[slot]:
                twin = records + (merge.index[slot] - 1) * size
                add_limbs(twin + words, record + words, limbs)
                top = twin[size - 1] >> 63
                if top:
                    break
            else:
                for j in range(size):
                    records[merge.kept * size + j] = record[j]
                merge.kept += 1
                merge.index[slot] = merge.kept
        self.merge = merge
        self.work += count * (1 + size // 3)
        if top:
            self.widen()
        if merge.read == bucket.count:
            self.end_merge(bucket)

    cdef void end_merge(self, Bucket* bucket) noexcept nogil:
        self.held -= bucket.count - self.merge.kept
        bucket.count = bucket.merged = self.merge.kept
        if self.merge.position != self.here:
            self.resize(bucket, bucket.count)
        free(self.merge.index)
        self.merge = Merge(NONE, 0, 0, NULL, 0)

    cdef inline void move_batch(self, int words, int limbs) noexcept nogil:
        """Move on the last records of the current bucket."""
        cdef Bucket* bucket = self.buckets + self.here
        cdef Py_ssize_t i, count = min(bucket.count, <Py_ssize_t>BATCH)
        bucket.count -= count
        bucket.merged = bucket.count
        self.held -= count
        for i in range(bucket.count, bucket.count + count):
            self.move_record(bucket.records + i * (words + limbs), words, limbs)
        self.farthest = max(self.farthest, min(self.here + self.stations.window_bits, self.track.length))

    cdef inline void move_record(self, const word* record, int words, int limbs) noexcept nogil:
        cdef const Track* track = &self.track
        cdef const Station* station = track.stations + self.here
        cdef word state[MOST_WORDS]
        cdef word* child
        cdef Bucket* bucket
        cdef Py_ssize_t i, position, moves = 1, born = 0
        cdef int move, n_chunks = track.n_chunks
        cdef bint alive
        cdef word fits = moves_that_fit(station, record, words, n_chunks)
        while fits:
            move = lowest_bit(fits)
            fits &= fits - 1
            if move == ONWARD:
                station = track.stations + station.onward
                fits = moves_that_fit(station, record, words, n_chunks)
                continue
            position = make_move(track, station, move, record, state, words)
            bucket = self.buckets + position
            if bucket.count == bucket.capacity and not self.resize(bucket, 2 * bucket.capacity + 16):
                return
            child = bucket.records + bucket.count * (words + limbs)
            if position == track.length:
                alive = self.stations.accepts(state)
                for i in range(words):
                    child[i] = 0
            else:
                alive = moves_that_fit(track.stations + position, state, words, n_chunks) != 0
                for i in range(words):
                    child[i] = state[i] & track.relevant[position * words + i]
            for i in range(words, words + limbs):
                child[i] = record[i]
            bucket.count += alive
            born += alive
            moves += 1
        self.held += born
        self.work += moves * (1 + (n_chunks + limbs) // 8)

    cdef inline bint short_of_memory(self) noexcept nogil:
        """Each bucket set aside leaves the later ones a little more room."""
        cdef Py_ssize_t record_bytes = (self.size() + 1) * sizeof(word)  # with its part of an index
        cdef Py_ssize_t most = min(self.memory // record_bytes, <Py_ssize_t>MOST_RECORDS)
        return self.held > most - most // (self.n_set_aside + 4)

    cdef void relieve(self) noexcept nogil:
        """Merge the later bucket that has gained most, if that is worth it, or else set this one aside."""
        cdef Bucket* bucket
        cdef Py_ssize_t gained, most = 0
        cdef int position, best = NONE
        for position in range(self.here + 1, self.farthest + 1):
            bucket = self.buckets + position
            gained = bucket.count - bucket.merged
            if gained > most and 4 * gained > bucket.count:
                best, most = position, gained
        self.work += self.farthest - self.here
        if most > BATCH:
            self.begin_merge(best)
        elif self.buckets[self.here].count:
            self.resize(self.buckets + self.here, self.buckets[self.here].count)
            self.set_aside[self.n_set_aside] = self.here
            self.n_set_aside += 1
            self.here += 1

    cdef void next_bucket(self) noexcept nogil:
        self.work += 1
        if self.here < self.track.length:
            self.resize(self.buckets + self.here, 0)
        if self.here < self.farthest:
            self.here += 1
        elif self.n_set_aside:
            self.n_set_aside -= 1
            self.here = self.farthest = self.set_aside[self.n_set_aside]
        else:
            self.status = FINISHED

    cdef inline void step(self, int words, int limbs) noexcept nogil:
        cdef Bucket* bucket = self.buckets + self.here
        if self.merge.position != NONE:
            self.merge_batch(words, limbs)
        elif bucket.count > bucket.merged:
            self.begin_merge(self.here)
        elif bucket.count == 0 or self.here == self.track.length:
            self.next_bucket()
        else:
            self.move_batch(words, limbs)
            if self.short_of_memory():
                self.relieve()

    cdef inline void run_slice(self, int64_t stop) noexcept nogil:
        """The usual sizes of a record each get code of their own."""
        while self.status == RUNNING and self.work < stop:
            if self.track.words == 1 and self.limbs == 1:
                self.step(1, 1)
            elif self.track.words == 1 and self.limbs == 2:
                self.step(1, 2)
            elif self.track.words == 1:
                self.step(1, self.limbs)
            elif self.track.words == 2 and self.limbs == 1:
                self.step(2, 1)
            elif self.track.words == 2:
                self.step(2, self.limbs)
            else:
                self.step(self.track.words, self.limbs)


cdef on_baseline run_baseline(MergeCounter counter, int64_t stop) noexcept nogil:
    counter.run_slice(stop)


cdef on_avx2 run_avx2(MergeCounter counter, int64_t stop) noexcept nogil:
    counter.run_slice(stop)
