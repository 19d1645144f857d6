# Bit primitives, and the return types that compile a function for one CPU path.

from libc.stdint cimport uint64_t

ctypedef uint64_t word

cdef extern from "bits.h" nogil:
    int popcount "fp_popcount"(word bits) noexcept
    int lowest_bit "fp_lowest_bit"(word bits) noexcept  # bits must not be 0
    int highest_bit "fp_highest_bit"(word bits) noexcept  # bits must not be 0
    void prefetch "fp_prefetch"(const void* address) noexcept
    bint add_overflows "fp_add_overflows"(word a, word b, word* total) noexcept

    # Two words in one vector register.
    ctypedef struct pair "fp_pair":
        pass
    pair pair_at "fp_pair_at"(const void* address) noexcept  # aligned to 16 bytes
    pair pair_of_ones "fp_pair_of_ones"() noexcept
    pair pair_and "fp_pair_and"(pair a, pair b) noexcept
    word pair_word "fp_pair_word"(pair words, int index) noexcept

    # `cdef on_avx2 run_avx2(State* s) noexcept nogil: run(s)` is a void function holding a copy of `run`,
    # and of all that it calls, compiled for that path. Call it only if `cpu_path()` allows.
    ctypedef void on_baseline "FP_BASELINE void"
    ctypedef void on_avx2 "FP_AVX2 void"
    ctypedef void on_avx512 "FP_AVX512 void"


cdef inline word bit(Py_ssize_t index) noexcept nogil:
    """The bit that stands for `index` in its word."""
    return (<word>1) << (index & 63)


cdef inline word low_bits(Py_ssize_t count) noexcept nogil:
    """A word with its lowest `count` bits set, for any count from 0 up."""
    return ~(<word>0) if count >= 64 else bit(count) - 1


cdef inline Py_ssize_t words_for(Py_ssize_t bits) noexcept nogil:
    return (bits + 63) >> 6


cdef inline bint has_bit(const word* words, Py_ssize_t index) noexcept nogil:
    return (words[index >> 6] >> (index & 63)) & 1


cdef inline void set_bit(word* words, Py_ssize_t index) noexcept nogil:
    words[index >> 6] |= bit(index)


cdef inline void clear_bit(word* words, Py_ssize_t index) noexcept nogil:
    words[index >> 6] &= ~bit(index)


cdef inline bint same_words(const word* a, const word* b, int count) noexcept nogil:
    cdef word difference = 0
    cdef int i
    for i in range(count):
        difference |= a[i] ^ b[i]
    return difference == 0


cdef inline word scramble(word bits) noexcept nogil:
    """A one-to-one mix of the bits (the finaliser of SplitMix64), for hashes and random numbers."""
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return bits ^ (bits >> 31)


cdef inline word next_random(word* state) noexcept nogil:
    """The next number of a seeded stream that is the same on every platform."""
    state[0] += 0x9E3779B97F4A7C15ULL
    return scramble(state[0])
