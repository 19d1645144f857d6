"""The states of a merging count, level by level, and the handing out of their shards to threads.

The count is always the threads' tallies plus, over every record, its weight times the ways to finish from its
key. Levels are taken in order, and one is finished before the next begins, so that all equal keys meet.
"""

cimport cython
from cpython.pythread cimport (
    NOWAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock, PyThread_release_lock,
)
from libc.stdlib cimport calloc, free

from fastpoly._core.bits cimport word
from fastpoly._core.merging.expander cimport emit
from fastpoly._core.merging.buckets cimport (
    FIRST_BLOCK_RECORDS, Row, free_block, lock_sharding, move_blocks, records_of, seal_row, unlock_sharding,
)


cdef extern from "pythread.h" nogil:
    int PyThread_acquire_lock_timed(PyThread_type_lock lock, long long microseconds, int interruptible)

MOST_THREADS = MOST_SLOTS

cdef enum:
    SHARD_BYTES = 512 << 10  # its table then stays in the processor's cache
    FULL_LEVELS = 4  # where records skip levels, about this many hold most of them
    UNCUT_SHARDS = 4  # one thread gains nothing from cutting a level into so few
    SHARDS_PER_THREAD = 16  # so that none waits long at the end of a level,
    LEAST_SHARD_BYTES = 16 << 10  # unless shards would be smaller than this
    MOST_SHARD_BITS = 12
    MEMORY_PER_SHARD = 32 << 10  # with less, buckets would go to disk in scraps
    MOST_RECUT_BYTES = 32 << 20  # a level is cut again only while that is quick
    SPINS = 200_000  # about a tenth of a millisecond, which is what sleeping and waking would cost
    NAP_MICROSECONDS = 2000


cdef PyThread_type_lock new_lock() except NULL:
    cdef PyThread_type_lock lock = PyThread_allocate_lock()
    if lock == NULL:
        raise MemoryError
    return lock


@cython.final
@cython.no_gc
cdef class Layers:
    def __cinit__(self, int key_words, Py_ssize_t levels, int64_t memory):
        self.arena = Arena()
        self.key_words, self.levels, self.memory = key_words, levels, memory
        self.level, self.last = -1, levels
        self.sharding.lock = new_lock()
        self.sharding.shards = <int*>self.arena.take(levels, sizeof(int))
        self.spilled = <int64_t*>self.arena.take(levels, sizeof(int64_t))

    def __dealloc__(self):
        cdef Py_ssize_t level, shard
        cdef Block* block
        cdef Slot* slot
        for level in range(max(self.level, 0), self.levels if self.n_slots else 0):
            for shard in range(self.sharding.shards[level]):
                block = self.gather(level, shard, NULL)
                while block:
                    block = free_block(&self.slots[0].out, block)
            self.close_level(level)
        for slot in self.slots[:self.n_slots]:
            while slot.inbox:
                slot.inbox = free_block(&slot.out, slot.inbox)
            free(slot.out.tally)
            PyThread_free_lock(slot.wakeup)
        if self.sharding.lock:
            PyThread_free_lock(self.sharding.lock)

    def expect(self, int64_t size):
        """Cut the levels that are about to be added into enough shards for `size` bytes."""
        self.choose_bits(size)

    cdef Slot* new_slot(self, int limbs) except NULL:
        """No thread may be at work."""
        if self.n_slots == MOST_SLOTS:
            raise ValueError("too many threads")
        cdef Slot* slot = <Slot*>self.arena.take(1, sizeof(Slot))
        slot.out.rows = <Row*>self.arena.take(self.levels, sizeof(Row))
        slot.out.key_words, slot.out.limbs, slot.out.sharding = self.key_words, limbs, &self.sharding
        slot.wakeup = new_lock()
        self.slots[self.n_slots] = slot
        self.n_slots += 1
        self.sharding.shared = self.n_slots > 1
        PyThread_acquire_lock(slot.wakeup, NOWAIT_LOCK)
        slot.out.tally = <word*>calloc(limbs + 2, sizeof(word))
        if slot.out.tally == NULL:
            raise MemoryError
        return slot

    cdef void lock(self) noexcept nogil:
        lock_sharding(&self.sharding)

    cdef void unlock(self) noexcept nogil:
        unlock_sharding(&self.sharding)

    cdef void report_memory(self, Slot* slot) noexcept nogil:
        self.held += slot.out.taken - slot.reported
        self.peak = max(self.peak, self.held + self.on_disk)
        slot.reported, slot.held = slot.out.taken, self.held

    cdef Claim claim(self, Slot* slot, Py_ssize_t last) noexcept nogil:
        cdef Claim outcome = CLAIMED
        self.lock()
        self.report_memory(slot)
        self.working -= slot.working
        if self.claimed == self.n_shards and not self.working and self.level < self.levels:
            self.begin_level(slot)
        cdef Py_ssize_t levels_begun = self.levels_begun
        if self.level == self.levels or (self.level > last and self.n_shards):
            outcome = HALTED
        elif self.claimed == self.n_shards:
            outcome = WAIT
        else:
            slot.level, slot.shard = self.level, self.claimed
            self.claimed += 1
        slot.working = outcome == CLAIMED
        self.working += slot.working
        self.unlock()
        if outcome == CLAIMED:
            slot.inbox = self.gather(slot.level, slot.shard, NULL)
        elif outcome == WAIT:
            self.wait(slot, levels_begun)
        return outcome

    cdef void wait(self, Slot* slot, Py_ssize_t levels_begun) noexcept nogil:
        """Until another level begins, or for a short nap."""
        for _ in range(SPINS):
            if self.levels_begun != levels_begun:
                return
        self.lock()
        cdef bint woken, sleepy = self.levels_begun == levels_begun
        slot.asleep = sleepy
        self.unlock()
        if sleepy:
            woken = PyThread_acquire_lock_timed(slot.wakeup, NAP_MICROSECONDS, False)
            self.lock()
            if not (woken or slot.asleep):  # the signal came just too late
                PyThread_acquire_lock(slot.wakeup, NOWAIT_LOCK)
            slot.asleep = False
            self.unlock()

    cdef void begin_level(self, Slot* slot) noexcept nogil:
        """With the lock, while no other thread has a shard: go on to the next level that has records."""
        cdef Py_ssize_t level, farthest = 0
        cdef Slot* other
        cdef int bits = self.sharding.bits
        if self.level >= 0:
            self.close_level(self.level)
        for other in self.slots[:self.n_slots]:
            farthest = max(farthest, other.out.farthest)
        self.claimed = self.n_shards = 0
        self.choose_bits((self.held + self.on_disk) // max(1, min(farthest - self.level, <Py_ssize_t>FULL_LEVELS)))
        if self.sharding.bits > bits:
            self.working += 1
            self.unlock()
            for level in range(self.level + 1 + (self.n_slots == 1), farthest + 1):  # the next one is complete
                self.cut_finer(slot, level)
            self.lock()
            self.working -= 1
        self.level += 1
        while self.level <= farthest and self.sharding.shards[self.level] == 0:
            self.level += 1
        if self.level > farthest:
            self.level = self.levels
        else:
            self.n_shards = self.sharding.shards[self.level]
            for other in self.slots[:self.n_slots]:
                other.out.ahead -= other.out.rows[self.level].held
                other.out.rows[self.level].held = 0
        if self.n_shards != 1:  # the only shard is this thread's
            self.levels_begun += 1
            for other in self.slots[:self.n_slots]:
                if other.asleep:
                    other.asleep = False
                    PyThread_release_lock(other.wakeup)

    cdef void choose_bits(self, int64_t size) noexcept nogil:
        cdef int bits = 0
        cdef int64_t shard_bytes = min(<int64_t>SHARD_BYTES, self.memory // (12 * max(self.n_slots, 1)))
        cdef int64_t fewest = SHARDS_PER_THREAD * self.n_slots if self.n_slots > 1 else 1
        while bits < MOST_SHARD_BITS and self.memory >> bits >= 2 * MEMORY_PER_SHARD and (
            size >> bits > shard_bytes or (1 << bits < fewest and size >> bits > 2 * LEAST_SHARD_BYTES)
        ):
            bits += 1
        if self.n_slots == 1 and size <= UNCUT_SHARDS * shard_bytes:
            bits = 0
        self.sharding.bits = bits
        self.too_small = <int64_t>(FIRST_BLOCK_RECORDS * sizeof(word)) * self.key_words << bits > self.memory

    cdef void close_level(self, Py_ssize_t level) noexcept nogil:
        """Its buckets must be empty."""
        cdef Slot* slot
        for slot in self.slots[:self.n_slots]:
            free(slot.out.rows[level].buckets)
            slot.out.ahead -= slot.out.rows[level].held
            slot.out.rows[level] = Row(NULL, 0, 0)
        self.sharding.shards[level] = 0

    cdef void cut_finer(self, Slot* slot, Py_ssize_t level) noexcept nogil:
        """A level that was first written while the count was much smaller has too few shards."""
        cdef Py_ssize_t shard, held = 0, shards = self.sharding.shards[level]
        cdef Block* blocks = NULL
        cdef Slot* other
        for other in self.slots[:self.n_slots]:
            held += other.out.rows[level].held
        if 0 < 4 * shards <= 1 << self.sharding.bits and held <= MOST_RECUT_BYTES and not self.spilled[level]:
            for shard in range(shards):
                blocks = self.gather(level, shard, blocks)
            self.close_level(level)
            while blocks:
                blocks = self.distribute(slot, level, blocks)

    cdef Block* gather(self, Py_ssize_t level, Py_ssize_t shard, Block* others) noexcept nogil:
        cdef Slot* slot
        for slot in self.slots[:self.n_slots]:
            if slot.out.rows[level].buckets:
                others = move_blocks(slot.out.rows[level].buckets + shard, others)
        return others

    cdef Block* distribute(self, Slot* slot, Py_ssize_t level, Block* block) noexcept nogil:
        cdef Outlet* out = &slot.out
        cdef int limbs = out.limbs, key_words = self.key_words
        cdef const word* record = records_of(block)
        if block.limbs != limbs:
            seal_row(out.rows + level)
            out.limbs = block.limbs
        while record < records_of(block) + block.used:
            emit(out, level, record, record + key_words, key_words, out.limbs)
            record += key_words + out.limbs
        if block.limbs != limbs:
            seal_row(out.rows + level)
            out.limbs = limbs
        return free_block(out, block)
