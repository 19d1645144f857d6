"""The CPU path: the widest that the processor has, unless FASTPOLY_CPU names a narrower one."""

import os
import warnings


cdef extern from "bits.h":
    int fp_best_path() noexcept nogil

cdef tuple NAMES = ("baseline", "avx2", "avx512")
cdef int chosen = fp_best_path()


cdef int cpu_path() noexcept nogil:
    return chosen


def available():
    """The names of the paths that this processor can run, narrowest first."""
    return NAMES[:fp_best_path() + 1]


def current():
    """The name of the path in use."""
    return NAMES[chosen]


def use(name):
    """Take the named path from now on, or the widest below it that the processor has."""
    global chosen
    chosen = min(<int>NAMES.index(name), fp_best_path())


cdef obey_environment():
    name = os.environ.get("FASTPOLY_CPU", "").strip().lower()
    if name in NAMES:
        use(name)
    elif name:
        warnings.warn(f"FASTPOLY_CPU={name!r} is ignored: use one of {', '.join(NAMES)}", RuntimeWarning)


obey_environment()
