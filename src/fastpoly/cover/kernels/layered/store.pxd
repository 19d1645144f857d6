# Arrays that grow within a shared budget of bytes, and an index that finds equal states in one.

from libc.stdint cimport uint32_t
from libc.stdlib cimport free, realloc
from libc.string cimport memset

from fastpoly._core.bits cimport highest_bit, prefetch, same_words, word

cdef enum:
    MOST_THINGS = 0x7FFFFFFE  # in a pile, so that an int can number them
    LOOKAHEAD = 16  # how many records ahead the index is fetched


cdef struct Pile:
    void* data
    Py_ssize_t count, capacity
    Py_ssize_t size  # of one thing, in bytes


cdef inline bint enlarge(Pile* pile, Py_ssize_t count, Py_ssize_t* room) noexcept nogil:
    cdef Py_ssize_t most = min(pile.capacity + room[0] // pile.size, <Py_ssize_t>MOST_THINGS)
    cdef Py_ssize_t capacity = max(count, min(2 * pile.capacity + 16, (pile.capacity + most) // 2))
    cdef void* data = realloc(pile.data, capacity * pile.size) if count <= most else NULL
    if data == NULL:
        return False
    room[0] -= (capacity - pile.capacity) * pile.size
    pile.data, pile.capacity = data, capacity
    return True


cdef inline bint reserve(Pile* pile, Py_ssize_t extra, Py_ssize_t* room) noexcept nogil:
    """Make space for `extra` more things, out of `room`. False if it is not there, and then nothing has changed."""
    return pile.count + extra <= pile.capacity or enlarge(pile, pile.count + extra, room)


cdef inline void release(Pile* pile, Py_ssize_t* room) noexcept nogil:
    free(pile.data)
    room[0] += pile.capacity * pile.size
    pile.data, pile.count, pile.capacity = NULL, 0, 0


cdef inline word* record_of(const Pile* pile, Py_ssize_t number) noexcept nogil:
    """In a pile of records, each of which begins with a state."""
    return <word*>(<char*>pile.data + number * pile.size)


cdef inline bint clear_index(Pile* index, Py_ssize_t records, Py_ssize_t* room) noexcept nogil:
    """Make it empty, and large enough for so many records. A slot is 0, or 1 + the number of a record."""
    cdef Py_ssize_t slots = <Py_ssize_t>2 << highest_bit(records + records // 2 + 1)
    index.count, index.size = 0, sizeof(uint32_t)
    if not reserve(index, slots, room):
        return False
    index.count = slots
    memset(index.data, 0, slots * sizeof(uint32_t))
    return True


cdef inline Py_ssize_t home_of(const Pile* index, const word* state, int words) noexcept nogil:
    cdef word hashed = 0
    cdef int i
    for i in range(words):
        hashed = (hashed ^ state[i]) * 0x9E3779B97F4A7C15ULL
        hashed ^= hashed >> 32
    return (hashed * 0xBF58476D1CE4E5B9ULL >> 32) & (index.count - 1)


cdef inline uint32_t* slot_of(const Pile* index, const Pile* records, Py_ssize_t number, int words) noexcept nogil:
    """The slot that names a record with the same state as this one, or else the empty slot for it."""
    cdef uint32_t* slots = <uint32_t*>index.data
    cdef const word* state = record_of(records, number)
    cdef Py_ssize_t slot = home_of(index, state, words)
    if number + LOOKAHEAD < records.count:
        prefetch(slots + home_of(index, record_of(records, number + LOOKAHEAD), words))
    while slots[slot] and not same_words(record_of(records, slots[slot] - 1), state, words):
        slot = (slot + 1) & (index.count - 1)
    return slots + slot
