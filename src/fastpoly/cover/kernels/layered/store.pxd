# The store under every layered search: layers of records, an index that merges equal states within one layer, and
# the history of the moves that led to them, all within one budget of bytes.
#
# A record is a scan's state, followed by some words of its owner's.

from libc.stdint cimport uint32_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport lowest_bit, prefetch, same_words, word
from fastpoly.cover.kernels.scan.stations cimport ONWARD, Station, Stations, Track, moves_that_fit

cdef enum:
    LOOKAHEAD = 12  # how many records ahead the index is fetched


cdef struct Buffer:  # an array that grows
    void* data
    Py_ssize_t count, capacity
    Py_ssize_t size  # of one element, in bytes


cdef struct Link:
    uint32_t before  # in `history`
    int move  # an option, or n_options plus an optional position that is passed over; -1 at the start


cdef struct Moves:  # those of a state that are still to be made
    const Station* station
    word fits
    int choice  # the latest one, at its station
    int lookups


cdef class Store:
    cdef Arena arena
    cdef Stations stations
    cdef Track track
    cdef Py_ssize_t room  # the bytes that it may still take
    cdef Buffer* layers  # one for each position, and one for the end
    cdef Buffer index  # a slot is 0, or 1 + the number of a record
    cdef Py_ssize_t distinct  # the records that the merge in hand has kept, at the front of their layer
    cdef Buffer history  # of links

    cdef int open_layers(self, Stations stations, Py_ssize_t tail_bytes) except -1
    # These three are false if there is no room, and then nothing has changed.
    cdef bint resize(self, Buffer* buffer, Py_ssize_t capacity) noexcept nogil
    cdef bint enlarge(self, Buffer* buffer, Py_ssize_t count) noexcept nogil
    cdef bint begin_merge(self, const Buffer* layer) noexcept nogil
    cdef void release(self, Buffer* buffer) noexcept nogil
    # The options on the way to a link, ascending.
    cdef tuple trace(self, Link link)


cdef inline bint reserve(Store store, Buffer* buffer, Py_ssize_t extra) noexcept nogil:
    return buffer.count + extra <= buffer.capacity or store.enlarge(buffer, buffer.count + extra)


cdef inline word* record_of(const Buffer* layer, Py_ssize_t number) noexcept nogil:
    return <word*>(<char*>layer.data + number * layer.size)


cdef inline void copy_words(word* target, const word* source, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        target[i] = source[i]


cdef inline Py_ssize_t home_of(const Buffer* index, const word* state, int words) noexcept nogil:
    cdef word hashed = 0
    cdef int i
    for i in range(words):
        hashed = (hashed ^ state[i]) * 0x9E3779B97F4A7C15ULL
        hashed ^= hashed >> 32
    return (hashed * 0xBF58476D1CE4E5B9ULL >> 32) & (index.count - 1)


cdef inline word* merge(Store store, Buffer* layer, Py_ssize_t number, int words, int tail_words) noexcept nogil:
    """The kept record with the same state as this one. If there is none, this one is kept, and the result is NULL."""
    cdef uint32_t* slots = <uint32_t*>store.index.data
    cdef const word* record = record_of(layer, number)
    cdef Py_ssize_t slot = home_of(&store.index, record, words)
    if number + LOOKAHEAD < layer.count:
        prefetch(slots + home_of(&store.index, record_of(layer, number + LOOKAHEAD), words))
    while slots[slot]:
        if same_words(record_of(layer, slots[slot] - 1), record, words):
            return record_of(layer, slots[slot] - 1)
        slot = (slot + 1) & (store.index.count - 1)
    copy_words(record_of(layer, store.distinct), record, words + tail_words)
    store.distinct += 1
    slots[slot] = store.distinct
    return NULL


cdef inline Moves moves_of(const Track* track, int position, const word* state, int words) noexcept nogil:
    cdef const Station* station = track.stations + position
    return Moves(station, moves_that_fit(station, state, words, track.n_chunks), 0, 1)


cdef inline bint next_move(const Track* track, Moves* moves, const word* state, int words) noexcept nogil:
    """False if there is no more."""
    while moves.fits:
        moves.choice = lowest_bit(moves.fits)
        moves.fits &= moves.fits - 1
        if moves.choice != ONWARD:
            return True
        moves.station = track.stations + moves.station.onward
        moves.fits = moves_that_fit(moves.station, state, words, track.n_chunks)
        moves.lookups += 1
    return False


cdef inline int number_of(Store store, const Moves* moves, int position) noexcept nogil:
    """The latest move, as a link has it."""
    cdef int option = moves.station.option[moves.choice]
    return option if option >= 0 else store.stations.model.n_options + position
