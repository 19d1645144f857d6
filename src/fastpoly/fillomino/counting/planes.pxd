# Bit-slicing: a *plane* holds one bit for each of LANES grids, and one operation on planes serves them all.
# A number is a row of planes, one for each binary digit, lowest first.
#
# A plane is an array of the CPU path's vectors. Its length in lanes is the same on every path.

from fastpoly._core.bits cimport word
from fastpoly._core.frozen cimport LANES


cdef extern from "lanes.h" nogil:
    # The integer types only tell Cython that the three differ, and that they take bitwise operators.
    ctypedef unsigned int lanes128 "fp_lanes128"
    ctypedef unsigned long lanes256 "fp_lanes256"
    ctypedef unsigned long long lanes512 "fp_lanes512"

    bint any128 "fp_any128"(const lanes128* lanes) noexcept
    bint any256 "fp_any256"(const lanes256* lanes) noexcept
    bint any512 "fp_any512"(const lanes512* lanes) noexcept
    void keep_equal512 "fp_keep_equal512"(lanes512* lanes, const lanes512* a, const lanes512* b) noexcept
    void repeat "fp_repeat"(void* lanes, word bits) noexcept

ctypedef fused vector:
    lanes128
    lanes256
    lanes512

cdef enum:
    PLANE_WORDS = LANES // 64
    MOST_VECTORS = LANES // 128  # in a plane


cdef inline int plane_length(const vector* plane) noexcept nogil:
    """The number of vectors in a plane. It is a constant, so loops over it unroll."""
    return LANES // (8 * sizeof(plane[0]))


cdef inline vector* plane_at(vector* planes, Py_ssize_t index) noexcept nogil:
    return planes + index * plane_length(planes)


cdef inline bint any_lane(vector* lanes) noexcept nogil:
    if vector is lanes128:
        return any128(lanes)
    elif vector is lanes256:
        return any256(lanes)
    else:
        return any512(lanes)


cdef inline bint is_empty(vector* plane) noexcept nogil:
    cdef vector either = plane[0]
    cdef int v
    for v in range(1, plane_length(plane)):
        either = either | plane[v]
    return not any_lane(&either)


cdef inline void fill(vector* plane, bint value) noexcept nogil:
    cdef vector lanes
    cdef int v
    repeat(&lanes, -<word>value)
    for v in range(plane_length(plane)):
        plane[v] = lanes


cdef inline void copy(vector* plane, vector* source) noexcept nogil:
    cdef int v
    for v in range(plane_length(plane)):
        plane[v] = source[v]


cdef inline void add_lanes(vector* plane, vector* lanes) noexcept nogil:
    cdef int v
    for v in range(plane_length(plane)):
        plane[v] = plane[v] | lanes[v]


cdef inline void drop_lanes(vector* plane, vector* lanes) noexcept nogil:
    cdef int v
    for v in range(plane_length(plane)):
        plane[v] = plane[v] & ~lanes[v]


cdef inline bint covers(vector* plane, vector* lanes) noexcept nogil:
    cdef vector missed[MOST_VECTORS]
    copy(&missed[0], lanes)
    drop_lanes(&missed[0], plane)
    return is_empty(&missed[0])


cdef inline bint keep_equal(vector* plane, vector* a, vector* b, int digits) noexcept nogil:
    """Clear the lanes in which the numbers `a` and `b` differ. False as soon as none is left."""
    cdef int digit, v
    for digit in range(digits):
        for v in range(plane_length(plane)):
            if vector is lanes512:
                keep_equal512(plane + v, plane_at(a, digit) + v, plane_at(b, digit) + v)
            else:
                plane[v] = plane[v] & ~(plane_at(a, digit)[v] ^ plane_at(b, digit)[v])
        if is_empty(plane):
            return False
    return True


cdef inline void keep_below(vector* plane, vector* number, int power, int digits) noexcept nogil:
    """Clear the lanes in which `number` is 2**power or more."""
    cdef int digit
    for digit in range(power, digits):
        drop_lanes(plane, plane_at(number, digit))


cdef inline void increment(vector* number, vector* lanes, int digits) noexcept nogil:
    """Add 1 to `number` in `lanes`. The sums must fit."""
    cdef vector carry[MOST_VECTORS]
    cdef vector before
    cdef int digit, v
    copy(&carry[0], lanes)
    for digit in range(digits):
        for v in range(plane_length(lanes)):
            before = plane_at(number, digit)[v]
            plane_at(number, digit)[v] = before ^ carry[v]
            carry[v] = carry[v] & before
