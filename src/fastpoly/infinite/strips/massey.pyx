"""The shortest linear recurrence of a sequence modulo a prime, by the Berlekamp-Massey algorithm."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from fastpoly._core.arena cimport Arena


def shortest_recurrence(list terms not None, uint32_t prime, check):
    """[1, q1, ..., qL] with L least, such that a[n] + q1 a[n-1] + ... + qL a[n-L] = 0. The prime is below 2^31."""
    cdef Arena arena = Arena()
    cdef Py_ssize_t n, i, count = len(terms), order = 0, old_order = 0, gap = 0, grown
    cdef uint32_t* a = <uint32_t*>arena.take(4 * (count + 1), sizeof(uint32_t))
    cdef uint32_t* current = a + count + 1
    cdef uint32_t* old = current + count + 1  # as it was `gap` terms ago, when the order last rose
    cdef uint32_t* spare = old + count + 1
    cdef uint64_t product, low, high, miss, inverse = 1  # of the miss that made it rise
    cdef uint32_t factor, quotient, value
    current[0] = old[0] = 1
    for n in range(count):
        if n % 256 == 255:
            check()
        a[n], gap, low, high = terms[n] % prime, gap + 1, 0, 0
        for i in range(order + 1):
            product = <uint64_t>current[i] * a[n - i]
            low += <uint32_t>product
            high += product >> 32
        miss = ((high % prime << 32) + low % prime) % prime
        if miss == 0:
            continue
        grown = max(order, n + 1 - order)
        if grown > order:
            memcpy(spare, current, (order + 1) * sizeof(uint32_t))
        factor = prime - miss * inverse % prime
        quotient = (<uint64_t>factor << 32) // prime  # for Shoup's multiplication
        for i in range(old_order + 1):
            value = factor * old[i] - <uint32_t>(<uint64_t>quotient * old[i] >> 32) * prime
            value = min(value, value - prime) + current[i + gap]
            current[i + gap] = min(value, value - prime)
        if grown > order:
            old, spare = spare, old
            old_order, order, gap, inverse = order, grown, 0, pow(<object>miss, -1, <object>prime)
    return [current[i] for i in range(order + 1)]
