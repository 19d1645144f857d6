# All that a kernel supplies to a merging count: how to expand records. See buckets.pxd for the words.

from libc.stdint cimport int64_t

from fastpoly._core.bits cimport word
from fastpoly._core.limbs cimport add_limbs
from fastpoly._core.merging.buckets cimport Outlet, Bucket, Row, extend, hash_of, open_row


# Each thread has an expander of its own. A subclass sets these fields as it is made.
cdef class Expander:
    cdef readonly int key_words
    cdef readonly int limbs  # the fewest in a weight, by default 1; weights widen by themselves as they grow
    cdef readonly bint wraps  # instead, weights and the tally are taken modulo 2^(64 * limbs), and may be negated
    cdef readonly Py_ssize_t levels  # records are at levels 0 to levels - 1

    # `emit` the children of `count` records, whose weights have `out.limbs` limbs, and `add_to_tally` those
    # that are complete. Returns the steps spent, of about five nanoseconds.
    cdef int64_t expand(self, Py_ssize_t level, const word* records, Py_ssize_t count, Outlet* out) noexcept nogil
    # Whether a key from a file is safe to expand. By default all are.
    cdef bint can_hold(self, Py_ssize_t level, const word* key) noexcept nogil


cdef inline void emit_if(
    bint wanted, Outlet* out, Py_ssize_t level, const word* key, const word* weight, int key_words, int limbs
) noexcept nogil:
    """`emit`, without a branch on a condition that is hard to predict."""
    cdef Row* row = out.rows + level
    cdef int i
    if row.buckets == NULL and not open_row(out, level):
        return
    cdef Bucket* bucket = row.buckets
    if row.bits:
        bucket += hash_of(key, key_words) >> (64 - row.bits)
    if bucket.cursor == bucket.end and not extend(out, row, bucket):
        return
    cdef word* record = bucket.cursor
    for i in range(key_words):
        record[i] = key[i]
    for i in range(limbs):
        record[key_words + i] = weight[i]
    bucket.cursor = record + ((key_words + limbs) & -<int>wanted)


cdef inline void emit(
    Outlet* out, Py_ssize_t level, const word* key, const word* weight, int key_words, int limbs
) noexcept nogil:
    """Send a record to a later level. The sizes are the outlet's; given as constants, their loops vanish."""
    emit_if(True, out, level, key, weight, key_words, limbs)


cdef inline void add_to_tally(Outlet* out, const word* weight) noexcept nogil:
    if add_limbs(out.tally, weight, out.limbs):
        out.tally[out.limbs] += 1
        out.tally[out.limbs + 1] += out.tally[out.limbs] == 0
