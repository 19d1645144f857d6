"""The lengths at which a strip can be filled."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, groupby
from typing import final

from fastpoly._checks import whole
from fastpoly._public import public
from fastpoly.errors import InputError
from fastpoly.infinite.strips.transfer import TransferMatrix


@final
@public()
@dataclass(frozen=True, repr=False)
class Lengths:
    """A set of lengths from 1 that is periodic in the end. It answers `in`, and lists them in rising order.

    Attributes
    ----------
    sporadic : tuple of int
        The lengths before the pattern begins.
    repeating : tuple of int
        The lengths of the pattern's first round. There are none if the set is finite.
    period : int
        The least shift that repeats the pattern.

    Examples
    --------
    >>> import fastpoly as fp
    >>> lengths = fp.strip(1, "I3:any I5:any").lengths()
    >>> print(lengths)
    3, 5, 6, 8, 9, 10, ...
    >>> 7 in lengths, 10**30 in lengths
    (False, True)
    """

    sporadic: tuple[int, ...]
    repeating: tuple[int, ...]
    period: int

    def __contains__(self, length: object) -> bool:
        try:
            number = whole(length, "a length")
        except InputError:
            return False
        return number in self.sporadic or any(
            number >= first and (number - first) % self.period == 0 for first in self.repeating
        )

    def __iter__(self) -> Iterator[int]:
        yield from self.sporadic
        for shift in count(0, self.period) if self.repeating else ():
            yield from (first + shift for first in self.repeating)

    def __bool__(self) -> bool:
        return bool(self.sporadic or self.repeating)

    def __str__(self) -> str:
        parts = []
        for _, pairs in groupby(enumerate(self.sporadic), lambda pair: pair[1] - pair[0]):
            run = [str(length) for _, length in pairs]
            parts += [f"{run[0]}-{run[-1]}"] if len(run) > 2 else run
        if len(self.repeating) == 1:
            parts += [*(str(self.repeating[0] + k * self.period) for k in range(3)), "..."]
        elif self.repeating:
            parts.append(f"{' or '.join(map(str, self.repeating))} plus any multiple of {self.period}")
        return ", ".join(parts) or "none"

    def __repr__(self) -> str:
        return f"<Lengths: {self}>"


def lengths_of(matrix: TransferMatrix, memory: int) -> Lengths:
    """Follow the set of states that can be reached until it repeats. Past `memory`, a MemoryError."""
    seen: dict[bytes, int] = {}
    fills: list[bool] = []  # by number of periods
    reached = b"\1".ljust(matrix.states, b"\0")
    while reached not in seen:
        if len(seen) * matrix.states > memory:
            raise MemoryError
        seen[reached] = len(fills)
        is_filled, reached = matrix.spread(reached)
        fills.append(is_filled)
    start = seen[reached]
    cycle = bytes(fills[start:])
    period = (cycle + cycle).index(cycle, 1)
    fills += fills[start:]
    start = max(start, 1)
    while start > 1 and fills[start - 1] == fills[start - 1 + period]:
        start -= 1
    sporadic, repeating = (
        tuple(matrix.period * n for n in part if fills[n])
        for part in (range(1, start), range(start, start + period))
    )
    return Lengths(sporadic, repeating, matrix.period * period if repeating else 1)
