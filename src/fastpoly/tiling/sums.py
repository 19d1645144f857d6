"""Which totals some pieces can make, when each adds one of a few values."""

import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

_MOST_EXACT_COPIES = 64
_MOST_EXACT_BITS = 1 << 23  # of a set of totals, times the kinds of piece that add to it


class Sums(NamedTuple):
    """A set of integers: bit i stands for `least` + i."""

    least: int = 0
    bits: int = 1

    def has(self, total: int) -> bool:
        return total >= self.least and bool(self.bits >> (total - self.least) & 1)

    def plus(self, values: Collection[int], copies: int) -> "Sums":
        """Add one of the values, `copies` times over. For many copies the result may hold too much."""
        if not copies:
            return self
        low, bits = min(values), self.bits
        if len(values) > 2 and copies <= _MOST_EXACT_COPIES:
            for _ in range(copies):
                before, bits = bits, 0
                for value in values:
                    bits |= before << (value - low)
        elif len(values) > 1:
            step = math.gcd(*[value - low for value in values])
            steps, stride = copies * (max(values) - low) // step, 1
            while steps:
                bits |= bits << (min(stride, steps) * step)
                steps -= min(stride, steps)
                stride *= 2
        return Sums(self.least + low * copies, bits)


def totals(pieces: Iterable[tuple[Collection[int], int, int]]) -> Sums:
    """For each kind of piece: its values, and how many there are at least and at most."""
    sums = Sums()
    for values, low, high in pieces:
        sums = sums.plus(values, low)
        if high > low:
            sums = sums.plus({0, *values}, high - low)
    return sums


def can_total(pieces: list[tuple[Collection[int], int, int]], wanted: Iterable[int]) -> list[bool]:
    """For each of `wanted`, False if it is none of the `totals`. Many pieces are judged by range and divisor."""
    least = most = 0
    for values, low, high in pieces:
        smallest, largest = min(values), max(values)
        least += smallest * (low if smallest > 0 else high)
        most += largest * (high if largest > 0 else low)
    if (most - least) * len(pieces) <= _MOST_EXACT_BITS:
        return list(map(totals(pieces).has, wanted))
    step = 0
    for values, low, high in pieces:
        first = min(values)
        step = math.gcd(step, first * (high > low), *[value - first for value in values if high])
    return [least <= total <= most and (total - least) % step == 0 for total in wanted]
