cimport cython
from cpython.pythread cimport PyThread_type_lock
from libc.stdint cimport int64_t

from fastpoly._core.arena cimport Arena
from fastpoly._core.merging.buckets cimport Block, Outlet, Sharding

cdef extern from *:
    ctypedef Py_ssize_t polled "volatile Py_ssize_t"  # read without the lock, as a hint of when to take it

cdef enum Claim:
    CLAIMED
    WAIT  # others have the last shards of the level
    HALTED  # the count is finished, or has got past `last`

cdef enum:
    MOST_SLOTS = 256

ctypedef struct Slot:  # a thread's place
    Outlet out
    Py_ssize_t reported  # how much of `out.taken` the layers know of
    int64_t held  # the layers' `held`, as of then
    bint working  # it has a shard
    Py_ssize_t level, shard
    Block* inbox  # the blocks of that shard that are yet to be merged
    PyThread_type_lock wakeup  # locked, but for the moment when the thread is woken
    bint asleep


# While threads work, `sharding.lock` guards the fields that change.
@cython.final
cdef class Layers:
    cdef Arena arena
    cdef Sharding sharding
    cdef Slot* slots[MOST_SLOTS]
    cdef readonly int n_slots, key_words
    cdef readonly Py_ssize_t levels
    cdef readonly int64_t memory, held, on_disk, peak  # bytes: the budget, in memory, spilled, and most of both
    cdef int64_t* spilled  # by level: bytes written
    cdef readonly Py_ssize_t level  # the one being worked on; -1 at first and `levels` at the end
    cdef readonly Py_ssize_t n_shards, claimed  # of that level
    cdef public Py_ssize_t last  # no thread starts on a level past this one
    cdef int working  # slots that have a shard, or are between levels
    cdef polled levels_begun
    cdef readonly bint too_small  # the budget cannot even hold a first block for each shard

    cdef Slot* new_slot(self, int limbs) except NULL
    cdef void lock(self) noexcept nogil
    cdef void unlock(self) noexcept nogil
    # With the lock: bring `held`, and the slot's copy of it, up to date.
    cdef void report_memory(self, Slot* slot) noexcept nogil
    # Give up the slot's shard, which must be finished, and fill its inbox with another of a level up to `last`.
    cdef Claim claim(self, Slot* slot, Py_ssize_t last) noexcept nogil
    # Send a block's records to their buckets at `level`, and free it. Returns the next block.
    cdef Block* distribute(self, Slot* slot, Py_ssize_t level, Block* block) noexcept nogil
    cdef void choose_bits(self, int64_t size) noexcept nogil
    cdef void wait(self, Slot* slot, Py_ssize_t levels_begun) noexcept nogil
    cdef void begin_level(self, Slot* slot) noexcept nogil
    cdef void close_level(self, Py_ssize_t level) noexcept nogil
    cdef void cut_finer(self, Slot* slot, Py_ssize_t level) noexcept nogil
    cdef Block* gather(self, Py_ssize_t level, Py_ssize_t shard, Block* others) noexcept nogil
