"""Long passes over a grid: in slices, between which Ctrl-C and the timeout are noticed, and on threads.

The threads never touch Python. Nothing can interrupt the wait for them, so they cannot outlive their memory.
"""

from cpython.exc cimport PyErr_CheckSignals

from fastpoly._core.arena cimport Arena
from fastpoly.grid.cells cimport atomic_add


cdef extern from "pythread.h" nogil:
    ctypedef void* Lock "PyThread_type_lock"
    const unsigned long NO_THREAD "((unsigned long)-1)"
    unsigned long PyThread_start_new_thread(void (*body)(void*) noexcept nogil, void* argument)
    Lock PyThread_allocate_lock()
    void PyThread_free_lock(Lock lock)
    int PyThread_acquire_lock(Lock lock, int wait)
    int PyThread_acquire_lock_timed(Lock lock, long long microseconds, int interruptible)
    void PyThread_release_lock(Lock lock)

cdef enum:
    WORTH_THE_GIL = 1 << 8  # fewer words than this do not repay releasing it
    WORTH_A_THREAD = 1 << 12
    PATIENCE = 10_000  # microseconds of waiting for a thread between two looks at Ctrl-C

ctypedef struct Helper:
    Pass work
    Share share
    Py_ssize_t cancelled
    Lock busy  # held until its thread is through; NULL if it has no thread


cdef Runner runner_for(object control) except *:
    if control is None:
        return Runner(NULL, 1, 0, 1)
    return Runner(<PyObject*>control, control.workers, 0, 1)


cdef int threads_for(const Runner* runner, Py_ssize_t words) noexcept:
    return <int>max(1, min(runner.workers, words // WORTH_A_THREAD))


cdef int look_up(Runner* runner) except -1:
    if runner.control != NULL:
        (<object>runner.control).check(min(0.99, <double>runner.done / runner.expected))
    return PyErr_CheckSignals()


cdef int run_pass(Runner* runner, Pass work, void* state, Py_ssize_t first, Py_ssize_t stop) except -1:
    if stop - first < WORTH_THE_GIL:
        work(state, first, stop)
        return 0
    while first < stop:
        with nogil:
            work(state, first, min(first + SLICE, stop))
        runner.done += min(SLICE, stop - first)
        first += SLICE
        look_up(runner)
    return 0


cdef void assist(void* argument) noexcept nogil:
    cdef Helper* helper = <Helper*>argument
    cdef Py_ssize_t first = helper.share.first
    while first < helper.share.stop and not atomic_add(&helper.cancelled, 0):
        helper.work(helper.share.state, first, min(first + SLICE, helper.share.stop))
        first += SLICE
    PyThread_release_lock(helper.busy)


cdef void forget_thread(Helper* helper) noexcept nogil:
    """The caller holds the lock."""
    PyThread_release_lock(helper.busy)
    PyThread_free_lock(helper.busy)
    helper.busy = NULL


cdef void try_to_start(Helper* helper) noexcept:
    helper.busy = PyThread_allocate_lock()
    if helper.busy != NULL:
        PyThread_acquire_lock(helper.busy, True)
        if PyThread_start_new_thread(assist, helper) == NO_THREAD:
            forget_thread(helper)


cdef int wait_for(Runner* runner, Helper* helper) except -1:
    while helper.busy != NULL:
        with nogil:
            if PyThread_acquire_lock_timed(helper.busy, PATIENCE, False):
                forget_thread(helper)
                runner.done += helper.share.stop - helper.share.first
        look_up(runner)
    return 0


cdef void cancel(Helper* helpers, int count) noexcept nogil:
    cdef int k
    for k in range(count):
        atomic_add(&helpers[k].cancelled, 1)
    for k in range(count):
        if helpers[k].busy != NULL:
            PyThread_acquire_lock(helpers[k].busy, True)
            forget_thread(helpers + k)


cdef int run_shares(Runner* runner, Pass work, const Share* shares, int count) except -1:
    if count == 1:
        return run_pass(runner, work, shares.state, shares.first, shares.stop)
    cdef Arena arena = Arena()
    cdef Helper* helpers = <Helper*>arena.take(count, sizeof(Helper))
    cdef int k
    for k in range(1, count):
        helpers[k].work, helpers[k].share = work, shares[k]
        try_to_start(helpers + k)
    try:
        for k in range(count):
            if helpers[k].busy == NULL:
                run_pass(runner, work, shares[k].state, shares[k].first, shares[k].stop)
        for k in range(count):
            wait_for(runner, helpers + k)
    finally:
        with nogil:
            cancel(helpers, count)
    return 0
