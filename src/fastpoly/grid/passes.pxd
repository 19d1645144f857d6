from cpython.object cimport PyObject

cdef enum:
    SLICE = 1 << 15  # words between two looks at Ctrl-C and the clock

# Works on a range of words, without the GIL.
ctypedef void (*Pass)(void* state, Py_ssize_t first, Py_ssize_t stop) noexcept nogil

# How one call is run.
ctypedef struct Runner:
    PyObject* control  # a borrowed `SearchControl`, or NULL
    int workers
    Py_ssize_t done, expected  # words, over all passes

# One thread's part of a pass.
ctypedef struct Share:
    void* state
    Py_ssize_t first, stop

cdef Runner runner_for(object control) except *

# How many threads a pass over so many words deserves.
cdef int threads_for(const Runner* runner, Py_ssize_t words) noexcept

# Do `work` on a range, a slice at a time.
cdef int run_pass(Runner* runner, Pass work, void* state, Py_ssize_t first, Py_ssize_t stop) except -1

# The same for several ranges at once. However it ends, no thread is at work afterwards.
cdef int run_shares(Runner* runner, Pass work, const Share* shares, int count) except -1
