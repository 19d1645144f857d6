"""One thread's part in a merging count: it claims a shard, merges its records, and expands them.

Records enter and leave as *batches*: a level, the limbs in a weight, and the records as little-endian bytes.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, memset

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport lowest_bit, scramble, word
from fastpoly._core.merging.expander cimport Expander
from fastpoly._core.merging.layers cimport CLAIMED, HALTED, Claim, Layers, Slot
from fastpoly._core.limbs cimport in_other_order, words_to_int
from fastpoly._core.merging.buckets cimport (
    Block, Outlet, Bucket, Row, block_bytes, free_block, hash_of, new_block, records_of, seal_row,
)
from fastpoly._core.merging.table cimport BATCH, MOST_RECORDS, Table, merge_records, pad_records, prepare, widen_table

cdef enum:
    MOST_AT_ONCE = 256  # records in a call of `expand`,
    STEPS_AT_ONCE = 8192  # which should take about this long
    UNREPORTED_BYTES = 64 << 10  # a thread reports its memory when it has changed by this much
    SAMPLE = 256  # records of each level, for `sharing`
    INDEX_BYTES = 16  # for each record of a table, at most

cdef enum Need:  # what a slice stopped for
    NOTHING
    NO_MORE_WORK
    ROOM  # buckets must go to disk
    SPILLED  # the shard may have more records on disk


cdef tuple batch_of(Py_ssize_t level, Py_ssize_t limbs, const word* records, Py_ssize_t words):
    return level, limbs, in_other_order((<const char*>records)[:words * sizeof(word)])


cdef list batches_of(Py_ssize_t level, const Block* block, const word* cursor):
    """A list of blocks, the first of which ends at `cursor` unless that is NULL."""
    cdef list batches = []
    cdef Py_ssize_t used
    while block:
        used = cursor - records_of(block) if cursor else block.used
        if used:
            batches.append(batch_of(level, block.limbs, records_of(block), used))
        block, cursor = block.next, NULL
    return batches


@cython.final
cdef class Worker:
    """`spill` keeps what does not fit in memory. Only `run` may be called while another worker runs."""

    cdef Layers layers
    cdef Expander expander
    cdef object spill
    cdef Slot* slot
    cdef Outlet* out
    cdef Table table
    cdef bint expanding  # the table is being used up, from its end
    cdef bint on_disk  # the shard may have records there
    cdef Py_ssize_t awaited  # records of the shard, or -1 until those on disk are counted
    cdef Py_ssize_t at_once
    cdef Py_ssize_t spill_level, spill_shard  # the bucket that goes to disk next
    cdef readonly int64_t work, states  # steps spent, and merged records expanded
    cdef readonly bint damaged  # an exception struck while records were on the move

    def __cinit__(self, Layers layers not None, Expander expander not None, spill):
        if (expander.key_words, expander.levels) != (layers.key_words, layers.levels):
            raise ValueError("the layers are another kernel's")
        self.layers, self.expander, self.spill, self.at_once = layers, expander, spill, 1
        self.slot = layers.new_slot(expander.limbs)
        self.out = &self.slot.out

    def __dealloc__(self):
        free(self.table.records)
        free(self.table.index)

    def run(self, int64_t effort):
        """One slice. True if the count is finished, or has got past the layers' `last`."""
        cdef int64_t stop = self.work + effort
        cdef Need need
        self.damaged = True
        while True:
            with nogil:
                need = self.work_until(stop)
            self.check_memory()
            if need == ROOM:
                while self.must_spill():
                    self.spill_a_bucket()
            elif need == SPILLED:
                self.fetch()
            else:
                self.damaged = False
                return need == NO_MORE_WORK

    def add(self, Py_ssize_t level, Py_ssize_t limbs, bytes data):
        """Take in a batch, of a level that has not begun."""
        cdef Py_ssize_t start, size = self.out.key_words + limbs
        if not (self.layers.level < level < self.layers.levels and 0 < limbs < 1 << 24) or len(data) % (8 * size):
            raise ValueError("a layer of states is broken")
        if self.expander.wraps and limbs != self.expander.limbs:
            raise ValueError("a layer has weights of the wrong length")
        if not data:
            return
        cdef Block* block = self.block_of(limbs, data, NULL)
        for start in range(0, block.used, size):
            if not self.expander.can_hold(level, records_of(block) + start):
                free_block(self.out, block)
                raise ValueError("a layer has an impossible state")
        self.damaged = True
        with nogil:
            self.layers.distribute(self.slot, level, block)
        self.check_memory()
        while self.must_spill():
            self.spill_a_bucket()
        self.damaged = False

    def take_shard(self):
        """Remove a shard of the present level, to be expanded elsewhere. The worker must have none of its own."""
        cdef Slot* slot = self.slot
        if slot.working or self.layers.claimed == self.layers.n_shards:
            raise ValueError("no shard can be taken")
        self.damaged = True
        self.layers.claim(slot, self.layers.levels)
        self.on_disk = self.layers.spilled[slot.level] != 0
        while self.on_disk:
            self.fetch()
        batches = batches_of(slot.level, slot.inbox, NULL)
        while slot.inbox:
            slot.inbox = free_block(self.out, slot.inbox)
        slot.working = self.damaged = False
        self.layers.working -= 1
        return batches

    def batches(self):
        """The records that this worker holds in memory. No worker may be used until the last has been read."""
        cdef Py_ssize_t level, shard
        cdef Row* row
        if self.table.count:
            yield batch_of(self.slot.level, self.out.limbs, self.table.records, self.table.count * self.size())
        yield from batches_of(self.slot.level, self.slot.inbox, NULL)
        for level in range(max(self.layers.level, 0), self.out.farthest + 1):
            row = self.out.rows + level
            for shard in range(1 << row.bits if row.buckets else 0):
                yield from batches_of(level, row.buckets[shard].newest, row.buckets[shard].cursor)

    def tally(self):
        return words_to_int(self.out.tally, self.out.limbs + 2)

    def sharing(self):
        """The mean weight of a sample of this worker's records."""
        cdef double paths = 0
        cdef Py_ssize_t level, shard, wanted, states = 0
        cdef const Bucket* bucket
        cdef const Block* block
        states += self.weigh(self.table.records, self.table.count * self.size(), self.out.limbs, SAMPLE, &paths)
        for level in range(max(self.layers.level, 0), self.out.farthest + 1):
            wanted = states + SAMPLE
            for shard in range(1 << self.out.rows[level].bits if self.out.rows[level].buckets else 0):
                bucket = self.out.rows[level].buckets + shard
                block = bucket.newest
                while block and states < wanted:
                    used = bucket.cursor - records_of(block) if bucket.cursor and block == bucket.newest else block.used
                    states += self.weigh(records_of(block), used, block.limbs, wanted - states, &paths)
                    block = block.next
        return min(paths, 1e30) / max(states, 1)

    cdef Py_ssize_t weigh(
        self, const word* records, Py_ssize_t words, Py_ssize_t limbs, Py_ssize_t most, double* total
    ) noexcept:
        cdef Py_ssize_t n, limb, size = self.out.key_words + limbs, count = min(words // size, most)
        for n in range(count):
            total[0] += records[(n + 1) * size - limbs]
            for limb in range(1, limbs):
                total[0] += 1e30 if records[(n + 1) * size - limb] else 0
        return count

    cdef inline Py_ssize_t size(self) noexcept nogil:
        return self.out.key_words + self.out.limbs

    # Merging and expanding

    cdef Need work_until(self, int64_t stop) noexcept nogil:
        cdef Claim claim
        while self.work < stop and not self.out.failed:
            if self.expanding:
                self.expand_some()
                if self.must_spill():
                    return ROOM
            elif self.slot.inbox and self.awaited >= 0:
                self.merge_some()
            elif self.on_disk:
                return SPILLED
            elif self.table.count:
                self.expanding = True
            else:
                claim = self.layers.claim(self.slot, self.layers.last)
                if claim != CLAIMED:
                    return NO_MORE_WORK if claim == HALTED else NOTHING
                self.on_disk = self.layers.spilled[self.slot.level] != 0
                self.awaited = -1 if self.on_disk else self.records_in_inbox()
                self.work += 1
        return NOTHING

    cdef Py_ssize_t records_in_inbox(self) noexcept nogil:
        cdef const Block* block = self.slot.inbox
        cdef Py_ssize_t records = 0
        while block:
            records += block.used // (self.out.key_words + block.limbs)
            block = block.next
        return records

    cdef void merge_some(self) noexcept nogil:
        """A full table is expanded before the rest of its shard. That merges fewer records, and loses none."""
        cdef Table* table = &self.table
        cdef Block* block = self.slot.inbox
        cdef Py_ssize_t count, size = self.size()
        if block.used == 0:
            self.slot.inbox = free_block(self.out, block)
        elif block.limbs > self.out.limbs:
            self.widen(block.limbs)
        elif block.limbs < self.out.limbs:
            self.pad_inbox()
        elif table.count or self.prepare_table():
            count = min(block.used // size, table.capacity - table.count, <Py_ssize_t>BATCH)
            block.used -= count * size
            merge_records(table, records_of(block) + block.used, count, self.out.key_words, self.out.limbs)
            self.work += count * (1 + size // 3)
            self.awaited -= count
            self.expanding = table.count == table.capacity
            if self.expander.wraps:
                table.n_carried = 0
            elif table.n_carried:
                self.widen(self.out.limbs + 1)

    cdef bint prepare_table(self) noexcept nogil:
        """The threads' tables share a quarter of the memory."""
        cdef Table* table = &self.table
        cdef int64_t room = self.layers.memory // (4 * self.layers.n_slots)
        cdef int64_t most = min(room // (self.size() * <int64_t>sizeof(word) + INDEX_BYTES), <int64_t>MOST_RECORDS)
        self.out.taken -= table.record_bytes + table.index_bytes
        self.out.failed |= not prepare(
            table, min(<int64_t>self.awaited, max(most, <int64_t>BATCH)), self.size(), lowest_bit(self.layers.n_shards)
        )
        self.out.taken += table.record_bytes + table.index_bytes
        return not self.out.failed

    cdef void expand_some(self) noexcept nogil:
        cdef Py_ssize_t count = min(self.table.count, self.at_once)
        self.table.count -= count
        self.expanding = self.table.count != 0
        cdef const word* records = self.table.records + self.table.count * self.size()
        cdef int64_t steps = max(1, self.expander.expand(self.slot.level, records, count, self.out))
        self.at_once = max(1, min(<int64_t>MOST_AT_ONCE, 2 * self.at_once, count * STEPS_AT_ONCE // steps))
        self.work += steps
        self.states += count

    cdef void widen(self, int limbs) noexcept nogil:
        """From now on, write weights of this many limbs."""
        cdef Outlet* out = self.out
        cdef Py_ssize_t level
        cdef word* tally = <word*>realloc(out.tally, (limbs + 2) * sizeof(word))
        out.tally = tally if tally else out.tally
        out.taken -= self.table.record_bytes
        out.failed |= tally == NULL or not widen_table(&self.table, self.size(), out.key_words + limbs)
        out.taken += self.table.record_bytes
        if not out.failed:
            memset(tally + out.limbs + 2, 0, (limbs - out.limbs) * sizeof(word))
            out.limbs = limbs
            for level in range(self.slot.level + 1, out.farthest + 1):
                seal_row(out.rows + level)

    cdef void pad_inbox(self) noexcept nogil:
        """Give the first block as many limbs as the table has."""
        cdef Block* narrow = self.slot.inbox
        cdef Py_ssize_t size = self.out.key_words + narrow.limbs, count = narrow.used // size
        cdef Block* wide = new_block(self.out, count * self.size(), self.out.limbs, narrow.next)
        if wide:
            pad_records(records_of(wide), records_of(narrow), count, size, self.size())
            free_block(self.out, narrow)
            self.slot.inbox = wide

    # Memory and disk

    cdef bint must_spill(self) noexcept nogil:
        """The buckets of later levels may always take an eighth of the memory, so that they spill in long runs."""
        cdef Slot* slot = self.slot
        cdef int64_t eighth = self.layers.memory // 8
        if not -UNREPORTED_BYTES < slot.out.taken - slot.reported < UNREPORTED_BYTES:
            self.layers.lock()
            self.layers.report_memory(slot)
            self.layers.unlock()
        return slot.held + slot.out.taken - slot.reported > 7 * eighth and slot.out.ahead > max(
            eighth // self.layers.n_slots, <int64_t>UNREPORTED_BYTES
        )

    cdef int check_memory(self) except -1:
        if self.out.failed:
            raise MemoryError("cannot allocate room for the states; with a smaller memory=, more go to disk")
        if self.layers.too_small:
            raise MemoryError(f"a few states for each shard need more than memory={self.layers.memory}")
        return 0

    cdef Block* block_of(self, Py_ssize_t limbs, bytes data, Block* next) except NULL:
        data = in_other_order(data)
        cdef Block* block = new_block(self.out, len(data) // sizeof(word), limbs, next)
        if block == NULL:
            self.check_memory()
        memcpy(records_of(block), <const char*>data, len(data))
        return block

    cdef Bucket* bucket_to_spill(self) noexcept:
        """The buckets of the fullest later level go one after another, so that what is written is seldom short."""
        cdef Row* rows = self.out.rows
        cdef Py_ssize_t level
        while True:
            if self.spill_level <= self.layers.level or not rows[self.spill_level].held or (
                self.spill_shard >= 1 << rows[self.spill_level].bits
            ):
                self.spill_level, self.spill_shard = self.out.farthest, 0
                for level in range(self.layers.level + 1, self.out.farthest):
                    if rows[level].held > rows[self.spill_level].held:
                        self.spill_level = level
            if rows[self.spill_level].buckets[self.spill_shard].newest:
                return rows[self.spill_level].buckets + self.spill_shard
            self.spill_shard += 1

    cdef int spill_a_bucket(self) except -1:
        cdef Bucket* bucket = self.bucket_to_spill()
        cdef Row* row = self.out.rows + self.spill_level
        batches = batches_of(self.spill_level, bucket.newest, bucket.cursor)
        cdef int64_t size = self.spill.write(self.spill_shard, batches)
        while bucket.newest:
            row.held -= block_bytes(bucket.newest)
            self.out.ahead -= block_bytes(bucket.newest)
            bucket.newest = free_block(self.out, bucket.newest)
        bucket.cursor = bucket.end = NULL
        self.spill_shard += 1
        self.note_disk(self.spill_level, size)
        return 0

    cdef int fetch(self) except -1:
        """Bring a run of the shard's records back from disk, if any is left."""
        cdef Slot* slot = self.slot
        if self.awaited < 0:
            self.awaited = self.records_in_inbox() + self.spill.records(slot.level, slot.shard)
        batch = self.spill.read(slot.level, slot.shard)
        self.on_disk = batch is not None
        if self.on_disk:
            slot.inbox = self.block_of(batch[1], batch[2], slot.inbox)
            self.note_disk(slot.level, -len(batch[2]))
        return 0

    cdef void note_disk(self, Py_ssize_t level, int64_t change) noexcept nogil:
        self.layers.lock()
        self.layers.on_disk += change
        self.layers.spilled[level] = self.layers.spilled[level] + max(change, 0)
        self.layers.report_memory(self.slot)
        self.layers.unlock()
        self.work += 1000 + max(change, -change) // 8


def split_records(bytes data, int key_words, int limbs, Py_ssize_t parts):
    """The records of a batch, dealt into `parts` by their keys. This is independent of their shards."""
    data = in_other_order(data)
    cdef const word* records = <const word*><const char*>data
    cdef Py_ssize_t n, part, size = key_words + limbs, count = len(data) // (8 * size)
    cdef Arena arena = Arena()
    cdef int* homes = <int*>arena.take(count, sizeof(int))
    cdef Py_ssize_t* ends = <Py_ssize_t*>arena.take(parts + 1, sizeof(Py_ssize_t))
    cdef word* dealt = <word*>arena.take(count * size, sizeof(word))
    with nogil:
        for n in range(count):
            homes[n] = (scramble(hash_of(records + n * size, key_words)) >> 32) * parts >> 32
            ends[homes[n] + 1] += size
        for part in range(parts):
            ends[part + 1] += ends[part]
        for n in range(count):
            memcpy(dealt + ends[homes[n]], records + n * size, size * sizeof(word))
            ends[homes[n]] += size
    starts = [0] + [8 * ends[part] for part in range(parts)]
    return [in_other_order((<const char*>dealt)[starts[part]:starts[part + 1]]) for part in range(parts)]
