# Where the states of a merging count wait.
#
# A *record* is a key, which names a state, and then a weight: the number of ways to reach it, in limbs. The
# records of one *level* are cut by the high bits of their hash into *shards*, so equal keys share a shard. Each
# thread writes through an *outlet* of its own, which has a *bucket* of blocks for each shard, and so takes no lock.

from cpython.pythread cimport WAIT_LOCK, PyThread_acquire_lock, PyThread_release_lock, PyThread_type_lock
from libc.stdlib cimport calloc, free, malloc

from fastpoly._core.bits cimport lowest_bit, word

cdef enum:
    FIRST_BLOCK_RECORDS = 8  # each further block of a bucket is over twice as large,
    LARGEST_BLOCK_WORDS = 4096  # up to this

ctypedef struct Block:  # followed in memory by its records
    Block* next
    Py_ssize_t room, used  # in words; `used` is out of date while a bucket is writing to the block
    Py_ssize_t limbs

ctypedef struct Bucket:
    word* cursor  # within the newest block; both are NULL once that is sealed
    word* end
    Block* newest

ctypedef struct Row:  # an outlet's buckets for one level
    Bucket* buckets  # NULL until it writes there
    int bits  # there are 2^bits of them
    Py_ssize_t held  # bytes in their blocks

ctypedef struct Sharding:  # what the outlets of one count agree on
    PyThread_type_lock lock
    bint shared  # there are several, so the lock is needed
    int* shards  # by level; 0 until someone writes there
    int bits  # for the levels that are first written now

ctypedef struct Outlet:
    int key_words, limbs  # of the records that it takes
    word* tally  # the weights that reached the end, in limbs + 2 words
    Row* rows  # by level
    Py_ssize_t farthest  # the last level that it has written to
    Py_ssize_t taken  # bytes allocated less bytes freed, whoever had allocated those
    Py_ssize_t ahead  # bytes in its buckets for levels that have not begun
    bint failed  # memory was refused, and records are lost
    Sharding* sharding


cdef inline void lock_sharding(Sharding* sharding) noexcept nogil:
    if sharding.shared:
        PyThread_acquire_lock(sharding.lock, WAIT_LOCK)


cdef inline void unlock_sharding(Sharding* sharding) noexcept nogil:
    if sharding.shared:
        PyThread_release_lock(sharding.lock)


cdef inline word hash_of(const word* key, int words) noexcept nogil:
    """Its high bits are the good ones."""
    cdef word hashed = 0
    cdef int i
    for i in range(words):
        hashed = (hashed ^ key[i]) * 0x9E3779B97F4A7C15ULL
        hashed ^= hashed >> 32
    return hashed * 0xBF58476D1CE4E5B9ULL


cdef inline word* records_of(const Block* block) noexcept nogil:
    return <word*>(block + 1)


cdef inline Py_ssize_t block_bytes(const Block* block) noexcept nogil:
    return sizeof(Block) + block.room * sizeof(word)


cdef inline Block* new_block(Outlet* out, Py_ssize_t room, Py_ssize_t limbs, Block* next) noexcept nogil:
    cdef Block* block = <Block*>malloc(sizeof(Block) + room * sizeof(word))
    if block == NULL:
        out.failed = True
    else:
        block[0] = Block(next, room, room, limbs)
        out.taken += block_bytes(block)
    return block


cdef inline Block* free_block(Outlet* out, Block* block) noexcept nogil:
    """Returns the next one."""
    cdef Block* next = block.next
    out.taken -= block_bytes(block)
    free(block)
    return next


cdef inline void seal(Bucket* bucket) noexcept nogil:
    if bucket.cursor:
        bucket.newest.used = bucket.cursor - records_of(bucket.newest)
        bucket.cursor = bucket.end = NULL


cdef inline void seal_row(Row* row) noexcept nogil:
    cdef int shard
    for shard in range(1 << row.bits if row.buckets else 0):
        seal(row.buckets + shard)


cdef inline Block* move_blocks(Bucket* bucket, Block* others) noexcept nogil:
    """Empty a bucket, and return a list of its blocks and the `others`."""
    cdef Block* block
    seal(bucket)
    while bucket.newest:
        block, bucket.newest = bucket.newest, bucket.newest.next
        block.next, others = others, block
    return others


cdef inline bint open_row(Outlet* out, Py_ssize_t level) noexcept nogil:
    cdef Sharding* sharding = out.sharding
    cdef Row* row = out.rows + level
    lock_sharding(sharding)
    if sharding.shards[level] == 0:
        sharding.shards[level] = 1 << sharding.bits
    row.bits = lowest_bit(sharding.shards[level])
    unlock_sharding(sharding)
    row.buckets = <Bucket*>calloc((<size_t>1) << row.bits, sizeof(Bucket))
    out.farthest = max(out.farthest, level)
    out.failed |= row.buckets == NULL
    return row.buckets != NULL


cdef inline bint extend(Outlet* out, Row* row, Bucket* bucket) noexcept nogil:
    cdef Py_ssize_t size = out.key_words + out.limbs
    cdef Block* full = bucket.newest
    cdef Py_ssize_t room = min(2 * full.used + 8 * size, <Py_ssize_t>LARGEST_BLOCK_WORDS) if full else 0
    cdef Py_ssize_t records = max(room // size, <Py_ssize_t>FIRST_BLOCK_RECORDS)
    cdef Block* block = new_block(out, records * size, out.limbs, bucket.newest)
    if block:
        bucket[0] = Bucket(records_of(block), records_of(block) + block.room, block)
        row.held += block_bytes(block)
        out.ahead += block_bytes(block)
    return block != NULL
