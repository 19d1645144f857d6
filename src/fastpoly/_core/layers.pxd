# A layer: a table of records, each a key and a big unsigned weight. Records with one key add their weights,
# and the sum must fit.
#
# Records lie side by side in order of arrival, so a layer can be saved, or used up from its end, without its
# index. New ones are written just past the end and merged in batches, which hides the index's cache misses.

from libc.stdint cimport uint32_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memmove

from fastpoly._core.bits cimport prefetch, same_words, scramble, word
from fastpoly._core.limbs cimport add_limbs

cdef enum:
    BATCH = 32
    MOST_RECORDS = 1 << 30

ctypedef struct Layer:
    int key_words, limbs
    word* records
    Py_ssize_t count, capacity

    # Open addressing, at most half full. An entry is 0, or 1 + a record's number under high bits of its hash.
    uint32_t* index
    Py_ssize_t slots  # a power of two, or 0 without an index
    Py_ssize_t indexed  # the records from here on are yet to be entered


cdef inline Py_ssize_t record_bytes(const Layer* layer) noexcept nogil:
    return (layer.key_words + layer.limbs) * sizeof(word)


cdef inline word* record_at(const Layer* layer, Py_ssize_t number) noexcept nogil:
    return layer.records + number * (layer.key_words + layer.limbs)


cdef inline Py_ssize_t bytes_held(const Layer* layer) noexcept nogil:
    return layer.capacity * record_bytes(layer) + layer.slots * <Py_ssize_t>sizeof(uint32_t)


cdef inline Py_ssize_t slots_for(Py_ssize_t capacity) noexcept nogil:
    cdef Py_ssize_t slots = 2
    while slots < 2 * capacity:
        slots *= 2
    return slots


cdef inline Py_ssize_t capacity_within(const Layer* layer, Py_ssize_t room) noexcept nogil:
    """The most records that fit in `room` bytes together with their index."""
    cdef Py_ssize_t fitting, best = 0, slots = 2
    while slots <= 2 * <Py_ssize_t>MOST_RECORDS and slots * <Py_ssize_t>sizeof(uint32_t) < room:
        fitting = (room - slots * <Py_ssize_t>sizeof(uint32_t)) // record_bytes(layer)
        best = max(best, min(slots // 2, fitting))
        slots *= 2
    return best


cdef inline void drop_index(Layer* layer) noexcept nogil:
    free(layer.index)
    layer.index, layer.slots, layer.indexed = NULL, 0, 0


cdef inline bint set_capacity(Layer* layer, Py_ssize_t capacity) noexcept nogil:
    """False if the memory is refused, and then nothing has changed."""
    cdef word* records = NULL
    if capacity == 0:
        free(layer.records)
    else:
        records = <word*>realloc(layer.records, capacity * record_bytes(layer))
        if records == NULL:
            return False
    layer.records, layer.capacity = records, capacity
    return True


cdef inline bint fit_index(Layer* layer) noexcept nogil:
    """Make the index large enough for the capacity. A new one is empty. False if the memory is refused."""
    cdef Py_ssize_t slots = slots_for(layer.capacity)
    if layer.slots < slots:
        drop_index(layer)
        layer.index = <uint32_t*>calloc(slots, sizeof(uint32_t))
        layer.slots = slots if layer.index else 0
    return layer.index != NULL


cdef inline void hash_records(
    const Layer* layer, Py_ssize_t first, Py_ssize_t count, word* hashes
) noexcept nogil:
    cdef const word* key
    cdef word mixed
    cdef Py_ssize_t n, k
    for n in range(count):
        key, mixed = record_at(layer, first + n), 0
        for k in range(layer.key_words):
            mixed = scramble(mixed ^ key[k])
        hashes[n] = mixed
        prefetch(layer.index + (mixed & (layer.slots - 1)))


cdef inline void prefetch_matches(const Layer* layer, Py_ssize_t count, const word* hashes) noexcept nogil:
    """Fetch the record that the first probe for each hash leads to."""
    cdef Py_ssize_t n, mask = layer.slots - 1
    for n in range(count):
        prefetch(record_at(layer, max(1, layer.index[hashes[n] & mask] & mask) - 1))


cdef inline word* find_or_enter(Layer* layer, const word* key, word mixed) noexcept nogil:
    """The indexed record with this key. If there is none: NULL, and the key is entered as the next one."""
    cdef uint32_t mask = <uint32_t>(layer.slots - 1)
    cdef uint32_t tag = <uint32_t>(mixed >> 32) & ~mask, slot = <uint32_t>mixed & mask
    cdef word* record
    while layer.index[slot]:
        if layer.index[slot] & ~mask == tag:
            record = record_at(layer, (layer.index[slot] & mask) - 1)
            if same_words(record, key, layer.key_words):
                return record
        slot = (slot + 1) & mask
    layer.index[slot] = tag | <uint32_t>(layer.indexed + 1)
    return NULL


cdef inline void index_some(Layer* layer) noexcept nogil:
    """Enter one more batch of the records in a new index."""
    cdef word hashes[BATCH]
    cdef Py_ssize_t n, count = min(<Py_ssize_t>BATCH, layer.count - layer.indexed)
    hash_records(layer, layer.indexed, count, hashes)
    for n in range(count):
        find_or_enter(layer, record_at(layer, layer.indexed), hashes[n])
        layer.indexed += 1


cdef inline void merge_arrivals(Layer* layer, Py_ssize_t arrivals) noexcept nogil:
    """Take in the records written just past the end. All the others must be indexed."""
    cdef word hashes[BATCH]
    cdef Py_ssize_t n, count, first = layer.count, stop = layer.count + arrivals
    cdef word* arrival
    cdef word* record
    while first < stop:
        count = min(<Py_ssize_t>BATCH, stop - first)
        hash_records(layer, first, count, hashes)
        prefetch_matches(layer, count, hashes)
        for n in range(count):
            arrival = record_at(layer, first + n)
            record = find_or_enter(layer, arrival, hashes[n])
            if record:
                add_limbs(record + layer.key_words, arrival + layer.key_words, layer.limbs)
            else:
                memmove(record_at(layer, layer.indexed), arrival, record_bytes(layer))
                layer.indexed += 1
        first += count
    layer.count = layer.indexed
