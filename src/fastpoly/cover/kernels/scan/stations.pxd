# The tables of the scan engine.
#
# Some items are put in a row, as positions. A scan always covers the first free position, with an option
# that starts there. Its state is a few words: from bit 0, a window that shows which positions are covered,
# starting at the first free one; then one bit that is always 0; then a counter for each other item.
# A move is added to the state, and the window slides on. Which moves fit a state is looked up, a chunk
# of bits at a time, in the tables of the position's station. Tables by whole bytes would not stay in cache.

cimport cython

from fastpoly._core.arena cimport Arena
from fastpoly._core.bits cimport lowest_bit, pair, pair_and, pair_at, pair_of_ones, pair_word, word
from fastpoly._core.frozen cimport ONWARD
from fastpoly.cover.model cimport Model

cdef enum:
    MOST_WORDS = 16  # of a state
    CHUNK_BITS = 6
    CHUNK_VALUES = 1 << CHUNK_BITS
    CHUNKS_PER_WORD = (64 + CHUNK_BITS - 1) // CHUNK_BITS  # the last one is short


cdef struct Verdict:
    word fits  # the moves that this chunk of the state allows
    word isolated  # the window's free positions that have no free neighbour, as far as this chunk tells


cdef struct Station:
    const Verdict* table  # CHUNK_VALUES for each chunk of the state
    const word* moves
    int position
    int onward  # the station after ONWARD
    const int* option  # by move; NO_CHOICE for ONWARD, and for passing over an optional position


cdef struct Counter:
    int item, shift, bits  # it is `bits` wide, `shift` bits into the state, and within one word
    word zero  # its value before any use
    int last  # the last position at which an option uses the item


cdef struct Track:
    int words, n_chunks  # of a state
    int length  # the number of positions; station p is the first of position p, and station `length` the end
    int n_stations
    Station* stations
    word window[MOST_WORDS]
    word origin[MOST_WORDS]  # the first state
    word* relevant  # by position: the bits of a state that still matter there


@cython.final
cdef class Stations:
    cdef Arena arena
    cdef readonly Model model
    cdef readonly bytes order  # the item at each position
    cdef Track track
    cdef readonly int window_bits, n_counters
    cdef readonly Py_ssize_t table_bytes
    cdef Counter* counters

    # Whether a state at the end has used every counted item as often as it must.
    cdef bint accepts(self, const word* state) noexcept nogil
    # Whether a state from outside is safe to go on from.
    cdef bint can_hold(self, const word* state, Py_ssize_t position) noexcept nogil


cdef inline word moves_that_fit(const Station* station, const word* state, int words, int n_chunks) noexcept nogil:
    """One bit for each; none if a free position is isolated."""
    cdef const Verdict* table = station.table
    cdef pair verdict = pair_of_ones()
    cdef word bits
    cdef int i
    for i in range(words):
        bits = state[i]
        for _ in range(CHUNKS_PER_WORD if i < words - 1 else n_chunks - i * CHUNKS_PER_WORD):
            verdict = pair_and(verdict, pair_at(table + (bits & (CHUNK_VALUES - 1))))
            table += CHUNK_VALUES
            bits >>= CHUNK_BITS
    return pair_word(verdict, 0) & -<word>(pair_word(verdict, 1) == 0)


cdef inline int slide_by(
    const Track* track, const Station* station, int move, const word* state, word* child, int words
) noexcept nogil:
    """Write the state after a move, and return how far the window has slid."""
    cdef word covered[MOST_WORDS + 1]
    cdef word moved
    cdef int i, slide = 0
    for i in range(words):
        moved = state[i] + station.moves[move * words + i]
        covered[i] = moved & track.window[i]
        child[i] = moved ^ covered[i]
    covered[words] = 0
    while words > 1 and covered[0] == ~(<word>0):
        slide += 64
        for i in range(words):
            covered[i] = covered[i + 1]
    cdef int bits = lowest_bit(~covered[0])
    for i in range(words):
        child[i] |= covered[i] >> bits | covered[i + 1] << 1 << (63 - bits)
    return slide + bits


cdef inline int make_move(
    const Track* track, const Station* station, int move, const word* state, word* child, int words
) noexcept nogil:
    """Write the state after a move, and return its station."""
    cdef int slide = slide_by(track, station, move, state, child, words)
    return station.onward if move == ONWARD else station.position + slide
