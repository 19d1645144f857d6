# Counts of any size, as arrays of words (limbs), lowest first.

from fastpoly._core.bits cimport add_overflows, word


cdef inline bint add_limbs(word* total, const word* part, Py_ssize_t count) noexcept nogil:
    """Add `count` limbs, and return the carry."""
    cdef Py_ssize_t i
    cdef bint carry = False
    for i in range(count):
        carry = add_overflows(total[i], carry, total + i)
        carry |= add_overflows(total[i], part[i], total + i)
    return carry


cdef inline void subtract_limbs(word* total, const word* part, Py_ssize_t count) noexcept nogil:
    """`part` must not be above `total`; a borrow runs on past `count` limbs."""
    cdef Py_ssize_t i = 0
    cdef word taken
    cdef bint borrow = False
    while i < count or borrow:
        borrow = add_overflows(part[i] if i < count else 0, borrow, &taken)
        borrow |= total[i] < taken
        total[i] -= taken
        i += 1


cdef inline bytes in_other_order(bytes words):
    """Convert between native and little-endian words."""
    cdef word one = 1
    if (<const char*>&one)[0]:
        return words
    return b"".join([words[start:start + 8][::-1] for start in range(0, len(words), 8)])


cdef inline object words_to_int(const word* words, Py_ssize_t count):
    return int.from_bytes(in_other_order((<const char*>words)[:count * sizeof(word)]), "little")


cdef inline bytes int_to_words(object number, Py_ssize_t count):
    """The bytes of `count` words. OverflowError if the number needs more."""
    return in_other_order(number.to_bytes(count * sizeof(word), "little"))
