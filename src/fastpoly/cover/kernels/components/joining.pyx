"""Sparse tables of counts by set of used items, and their disjoint join: the step of bucket elimination."""

cimport cython
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy, memset

from fastpoly._core.bits cimport highest_bit, scramble, word
from fastpoly._core.limbs cimport int_to_words, words_to_int

cdef extern from *:
    ctypedef word double_word "unsigned __int128"

cdef enum:
    BATCH = 512  # rows that are filtered at once


@cython.final
cdef class CountTable:
    """CountTable(counts): a dict from masks of 64 bits to positive counts of any size."""

    cdef word* masks
    cdef word* counts  # `limbs` words for each row
    cdef uint32_t* index  # open addressing, twice the capacity: 1 + a row
    cdef Py_ssize_t size, capacity, limbs

    def __cinit__(self, dict counts not None):
        cdef bytes digits
        self.limbs = max(counts.values(), default=0).bit_length() // 64 + 1
        for mask, count in counts.items():
            digits = int_to_words(count, self.limbs)
            if self.size == self.capacity and not self.grow():
                raise MemoryError
            memcpy(self.row_for(mask), <const char*>digits, len(digits))

    def __dealloc__(self):
        free(self.masks)
        free(self.counts)
        free(self.index)

    def __len__(self):
        return self.size

    @property
    def n_bytes(self):
        return self.capacity * (self.limbs + 2) * sizeof(word)

    def get(self, word mask):
        cdef Py_ssize_t row = self.slot(mask)[0] if self.size else 0
        return words_to_int(self.counts + (row - 1) * self.limbs, self.limbs) if row else 0

    def items(self):
        return [(self.masks[i], words_to_int(self.counts + i * self.limbs, self.limbs)) for i in range(self.size)]

    cdef inline uint32_t* slot(self, word mask) noexcept nogil:
        cdef word place = scramble(mask) & (2 * self.capacity - 1)
        while self.index[place] and self.masks[self.index[place] - 1] != mask:
            place = (place + 1) & (2 * self.capacity - 1)
        return self.index + place

    cdef inline word* row_for(self, word mask) noexcept nogil:
        """Its count, which is 0 if it is new. There must be room for one more row."""
        cdef uint32_t* slot = self.slot(mask)
        if not slot[0]:
            self.masks[self.size] = mask
            memset(self.counts + self.size * self.limbs, 0, self.limbs * sizeof(word))
            self.size += 1
            slot[0] = self.size
        return self.counts + (slot[0] - 1) * self.limbs

    cdef bint grow(self) noexcept nogil:
        cdef Py_ssize_t row, capacity = max(2 * self.capacity, 8)
        cdef void* masks = realloc(self.masks, capacity * sizeof(word))
        self.masks = <word*>masks if masks else self.masks
        cdef void* counts = realloc(self.counts, capacity * self.limbs * sizeof(word))
        self.counts = <word*>counts if counts else self.counts
        cdef void* index = calloc(2 * capacity, sizeof(uint32_t)) if masks and counts and capacity < 1 << 30 else NULL
        if index == NULL:
            return False
        free(self.index)
        self.index, self.capacity = <uint32_t*>index, capacity
        for row in range(self.size):
            self.slot(self.masks[row])[0] = row + 1
        return True

    cdef Py_ssize_t bits(self) noexcept nogil:
        """Of the largest count."""
        cdef Py_ssize_t row, limb
        cdef word top = 0
        for limb in reversed(range(self.limbs)):
            for row in range(self.size):
                top |= self.counts[row * self.limbs + limb]
            if top:
                return 64 * limb + highest_bit(top) + 1
        return 0


cdef inline void add_product(
    word* total, Py_ssize_t limbs, const word* many, Py_ssize_t n_many, const word* few, Py_ssize_t n_few
) noexcept nogil:
    """The sum must fit."""
    cdef double_word carry
    cdef Py_ssize_t i, j
    for i in range(n_few):
        carry = 0
        for j in range(min(n_many, limbs - i)):
            carry += <double_word>few[i] * many[j] + total[i + j]
            total[i + j] = <word>carry
            carry >>= 64
        j = i + n_many
        while carry and j < limbs:
            carry += total[j]
            total[j] = <word>carry
            carry >>= 64
            j += 1


@cython.final
cdef class Join:
    """Join(first, second, dropped, needed, memory, outside=None): `result`, once `run` has returned True.

    Each two disjoint masks that together hold the bits `needed` make a row: their union less the bits `dropped`,
    of which there is at most one, with the product of their counts. Equal rows add up.

    `outside` says in how many ways each row of that table is completed to a solution. Given it, the result says
    the same of `first`.
    """

    cdef CountTable first, second, outside
    cdef readonly CountTable result
    cdef word dropped, needed
    cdef Py_ssize_t memory, first_limbs, second_limbs
    cdef Py_ssize_t row, start  # the next row of `second`, and of `first`
    cdef readonly bint overflowed  # the result outgrew `memory` bytes, and is of no use
    cdef readonly int64_t work

    def __cinit__(
        self, CountTable first not None, CountTable second not None, word dropped, word needed, Py_ssize_t memory,
        CountTable outside=None,
    ):
        cdef Py_ssize_t bits = (first if outside is None else outside).bits(), more = second.bits()
        if dropped & (dropped - 1):
            raise ValueError("only one item is eliminated at a time")
        self.first, self.second, self.outside, self.result = first, second, outside, CountTable({})
        self.dropped, self.needed, self.memory = dropped, needed, memory
        self.first_limbs, self.second_limbs = (bits + 63) // 64, (more + 63) // 64
        # A row of `second` adds to a row of the result at most twice.
        self.result.limbs = (bits + more + highest_bit(second.size | 1) + 2 + 63) // 64

    def run(self, int64_t effort):
        cdef int64_t stop = self.work + effort
        with nogil:
            while self.row < self.second.size and self.work < stop and not self.overflowed:
                self.join_batch()
        return self.row == self.second.size or self.overflowed

    def left(self):
        return 1 - <double>self.row / max(self.second.size, 1)

    cdef void join_batch(self) noexcept nogil:
        cdef int fitting[BATCH]
        cdef const word* masks = self.first.masks + self.start
        cdef const word* factor
        cdef word mask = self.second.masks[self.row], needed = self.needed & ~mask, tested = mask | needed, joined
        cdef Py_ssize_t found, limbs = self.result.limbs
        cdef int i, count = 0, size = min(BATCH, self.first.size - self.start)
        for i in range(size):
            fitting[count] = i
            count += (masks[i] & tested) == needed
        self.work += 2 + size // 8 + count * (2 + limbs * self.second_limbs // 4)
        for i in fitting[:count]:
            joined = (masks[i] | mask) & ~self.dropped
            if self.outside is None:
                factor = self.first.counts + (self.start + i) * self.first.limbs
            else:
                found = self.outside.slot(joined)[0] if self.outside.size else 0
                if not found:
                    continue
                factor, joined = self.outside.counts + (found - 1) * self.outside.limbs, masks[i]
            if self.result.size == self.result.capacity and (
                2 * self.result.capacity * (limbs + 2) * <Py_ssize_t>sizeof(word) > self.memory
                or not self.result.grow()
            ):
                self.overflowed = True
                return
            add_product(
                self.result.row_for(joined), limbs, factor, self.first_limbs,
                self.second.counts + self.row * self.second.limbs, self.second_limbs,
            )
        self.start += size
        if self.start == self.first.size:
            self.row, self.start = self.row + 1, 0
