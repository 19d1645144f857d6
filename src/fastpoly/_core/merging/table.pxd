# The table of merged states. It takes in the records of one shard, and adds up the weights of equal keys.
#
# Its records lie side by side in order of arrival, so they are expanded, or saved, without the index.

from libc.stdint cimport uint32_t
from libc.stdlib cimport realloc
from libc.string cimport memmove, memset

from fastpoly._core.bits cimport highest_bit, prefetch, same_words, word
from fastpoly._core.limbs cimport add_limbs
from fastpoly._core.merging.buckets cimport hash_of

cdef enum:
    BATCH = 64  # records that are merged together, which hides their cache misses
    MOST_RECORDS = 1 << 26  # so that clearing the index stays short
    CACHED_INDEX_BITS = 16  # a table with a larger index is worth prefetching from

ctypedef struct Table:
    word* records
    Py_ssize_t count, capacity
    uint32_t* index  # open addressing: 0, or 1 + the number of a record
    int index_bits
    int shard_bits  # the high bits that all its hashes share
    Py_ssize_t record_bytes, index_bytes  # as allocated, and kept for the next shard

    # The records whose weights carried out of their last limb in the latest batch.
    uint32_t carried[BATCH]
    int n_carried


cdef inline bint reserve(void** memory, Py_ssize_t* held, Py_ssize_t needed) noexcept nogil:
    cdef void* larger
    if needed > held[0]:
        larger = realloc(memory[0], needed)
        if larger == NULL:
            return False
        memory[0], held[0] = larger, needed
    return True


cdef inline bint prepare(Table* table, Py_ssize_t capacity, Py_ssize_t size, int shard_bits) noexcept nogil:
    """Make an empty table ready for `capacity` records of `size` words. False if the memory is refused."""
    table.capacity, table.shard_bits = capacity, shard_bits
    table.index_bits = highest_bit(capacity) + 2
    if not (
        reserve(<void**>&table.records, &table.record_bytes, capacity * size * sizeof(word))
        and reserve(<void**>&table.index, &table.index_bytes, sizeof(uint32_t) << table.index_bits)
    ):
        return False
    memset(table.index, 0, sizeof(uint32_t) << table.index_bits)
    return True


cdef inline void pad_records(
    word* target, const word* source, Py_ssize_t count, Py_ssize_t size, Py_ssize_t new_size
) noexcept nogil:
    """Copy records, adding limbs of 0. It may be done in place."""
    cdef Py_ssize_t n
    for n in reversed(range(count)):
        memmove(target + n * new_size, source + n * size, size * sizeof(word))
        memset(target + n * new_size + size, 0, (new_size - size) * sizeof(word))


cdef inline bint widen_table(Table* table, Py_ssize_t size, Py_ssize_t new_size) noexcept nogil:
    """Add limbs to every weight, and with them what was carried. False if the memory is refused."""
    cdef int n
    if not reserve(<void**>&table.records, &table.record_bytes, table.capacity * new_size * sizeof(word)):
        return False
    pad_records(table.records, table.records, table.count, size, new_size)
    for n in range(table.n_carried):
        table.records[table.carried[n] * new_size + size] += 1
    table.n_carried = 0
    return True


cdef inline void merge_batch(
    Table* table, const word* arrivals, Py_ssize_t count, int key_words, int limbs
) noexcept nogil:
    """Take in at most BATCH records, for which there must be room."""
    cdef uint32_t slots[BATCH]
    cdef uint32_t* index = table.index
    cdef word* records = table.records
    cdef const word* arrival
    cdef Py_ssize_t n, k, entry, kept = table.count, size = key_words + limbs
    cdef uint32_t slot, wrap = (<uint32_t>1 << table.index_bits) - 1
    for n in range(count):
        slots[n] = hash_of(arrivals + n * size, key_words) << table.shard_bits >> (64 - table.index_bits)
        prefetch(index + slots[n])
    if table.index_bits > CACHED_INDEX_BITS:
        for n in range(count):
            prefetch(records + (index[slots[n]] - (index[slots[n]] != 0)) * size)
    for n in range(count):
        arrival, slot = arrivals + n * size, slots[n]
        while index[slot] and not same_words(records + (index[slot] - 1) * size, arrival, key_words):
            slot = (slot + 1) & wrap
        entry = index[slot]
        if entry == 0:
            for k in range(size):
                records[kept * size + k] = arrival[k]
            kept += 1
            index[slot] = kept
        elif add_limbs(records + (entry - 1) * size + key_words, arrival + key_words, limbs):
            table.carried[table.n_carried] = entry - 1
            table.n_carried += 1
    table.count = kept


cdef inline void merge_records(
    Table* table, const word* arrivals, Py_ssize_t count, int key_words, int limbs
) noexcept nogil:
    """`merge_batch`, with code of its own for each usual size of a record."""
    if key_words == 1 and limbs == 1:
        merge_batch(table, arrivals, count, 1, 1)
    elif key_words == 1 and limbs == 2:
        merge_batch(table, arrivals, count, 1, 2)
    elif key_words == 1:
        merge_batch(table, arrivals, count, 1, limbs)
    elif key_words == 2 and limbs == 1:
        merge_batch(table, arrivals, count, 2, 1)
    elif key_words == 2:
        merge_batch(table, arrivals, count, 2, limbs)
    elif key_words == 3 and limbs == 1:
        merge_batch(table, arrivals, count, 3, 1)
    elif key_words == 4 and limbs == 1:
        merge_batch(table, arrivals, count, 4, 1)
    else:
        merge_batch(table, arrivals, count, key_words, limbs)
