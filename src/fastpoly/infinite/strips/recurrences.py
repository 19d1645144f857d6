"""The least recurrence of a transfer matrix's counts, with its proof, and far terms from it.

Here a term is the count at a multiple of the matrix's period. A recurrence is guessed modulo primes and lifted by
the Chinese remainder theorem. No shorter one can hold, since that would hold modulo each prime too. The proof that
it holds is in integers: its error at each length is a linear function of a vector over the S live states, so by
the Cayley-Hamilton theorem an error that is zero S times running is zero for ever.
"""

from collections.abc import Iterator
from itertools import islice
from operator import mul

from fastpoly._log import debug
from fastpoly.cover.count.determinant import primes
from fastpoly.errors import LimitError
from fastpoly.infinite.strips.massey import shortest_recurrence
from fastpoly.infinite.strips.transfer import TransferMatrix
from fastpoly.search import SearchControl

MAX_BITS = 1 << 24
_SPARE_TERMS = 8  # that a guess must fit, beyond those that determine it


def terms_of(matrix: TransferMatrix, control: SearchControl) -> Iterator[int]:
    """From length 0. Nothing else may use the matrix meanwhile."""
    matrix.clear()
    yield matrix.step(1)
    while True:
        control.poll()
        yield matrix.step(0)


def rational_function(matrix: TransferMatrix, control: SearchControl) -> tuple[list[int], list[int]]:
    """The generating function's numerator and denominator, each of L + 1 coefficients for the least order L."""
    wanted = _SPARE_TERMS
    while True:
        source, terms = islice(terms_of(matrix, control), 1, None), list[int]()
        while len(terms) < wanted:
            terms += islice(source, wanted - len(terms))
            order = len(shortest_recurrence(terms, next(primes()), control.poll)) - 1
            if 2 * order + _SPARE_TERMS > len(terms):
                wanted = 2 * order + _SPARE_TERMS + order // 16
            control.check(len(terms) / (3 * matrix.states + 2 * _SPARE_TERMS))
        denominator = _lifted(terms, control)
        if denominator and (numerator := _proved_numerator(matrix, denominator, control)):
            debug("strip: order %d from %d terms", matrix.period * (len(denominator) - 1), len(terms))
            return numerator, denominator
        wanted *= 2


def _lifted(terms: list[int], control: SearchControl) -> list[int] | None:
    """A recurrence that one more prime did not change, or None if there is none in integers for these terms."""
    lifted: list[int] = []
    modulus, largest = 1, max(terms).bit_length() + len(terms).bit_length()
    for prime in primes():
        control.poll()
        residues = shortest_recurrence(terms, prime, control.poll)
        if len(residues) > len(lifted):  # the primes so far were unlucky
            lifted, modulus = [0] * len(residues), 1
        if len(residues) < len(lifted):
            continue
        inverse, half = pow(modulus, -1, prime), prime // 2
        digits = [
            ((residue - value) * inverse + half) % prime - half
            for value, residue in zip(lifted, residues, strict=True)
        ]
        if not any(digits):
            return lifted
        if modulus.bit_length() > len(lifted) * largest:  # past Hadamard's bound
            break
        lifted = [value + digit * modulus for value, digit in zip(lifted, digits, strict=True)]
        modulus *= prime
    return None


def _proved_numerator(
    matrix: TransferMatrix, denominator: list[int], control: SearchControl
) -> list[int] | None:
    """The denominator times the series of counts, by Horner's rule on the matrix, if that is a polynomial."""
    matrix.clear()
    numerator = []
    for coefficient in denominator:
        control.poll()
        numerator.append(matrix.step(coefficient))
    for _ in range(matrix.states):
        control.poll()
        if matrix.is_zero:
            break
        if matrix.step(0):
            return None
    return numerator


def far_term(numerator: list[int], denominator: list[int], index: int, control: SearchControl) -> int:
    """A term, from index 1 on, by Fiduccia's algorithm: a power of x modulo the characteristic polynomial."""
    order, rule = len(denominator) - 1, [-coefficient for coefficient in denominator[1:]]
    terms: list[int] = []
    for value in [*numerator, *[0] * order]:
        control.poll()
        terms.append(value + sum(map(mul, rule, reversed(terms))))
    half, odd = divmod(index - 1, 2)
    power = [1, *[0] * order][:order]
    for left in reversed(range(half.bit_length())):
        control.check(3.0 ** -min(left + 2, 99))
        bits = max(map(int.bit_length, power), default=0)
        # Counts that grow only as a polynomial stay within the first bound.
        if bits > 1024 + order * index.bit_length() and bits << left + 2 > MAX_BITS:
            raise LimitError(f"the count has more than the limit of {MAX_BITS:,} bits")
        power = _reduced([0] * (half >> left & 1) + _squared(power, control), rule, control)
    total = 0
    for start, coefficient in enumerate(power, 1 + odd):  # the last squaring is needed for one term only
        control.poll()
        total += coefficient * sum(map(mul, power, terms[start:]))
    return total


def _squared(polynomial: list[int], control: SearchControl) -> list[int]:
    square = [0] * (2 * len(polynomial))
    for low, first in enumerate(polynomial):
        square[2 * low] += first * first
        twice = 2 * first
        for degree, second in enumerate(polynomial[low + 1 :] if first else (), 2 * low + 1):
            control.poll()
            square[degree] += twice * second
    return square


def _reduced(polynomial: list[int], rule: list[int], control: SearchControl) -> list[int]:
    while len(polynomial) > len(rule):
        control.poll()
        if top := polynomial.pop():
            for back, coefficient in enumerate(rule, 1):
                polynomial[-back] += top * coefficient
    return polynomial
