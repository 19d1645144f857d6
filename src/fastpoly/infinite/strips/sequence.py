"""The counts of a strip at every length."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import final

from fastpoly._checks import whole, within_limit
from fastpoly._log import debug
from fastpoly._public import documented, public
from fastpoly.errors import LimitError
from fastpoly.infinite.strips.graph import StateGraph
from fastpoly.infinite.strips.lengths import Lengths, lengths_of
from fastpoly.infinite.strips.recurrences import far_term, rational_function, terms_of
from fastpoly.infinite.strips.transfer import TransferMatrix
from fastpoly.search import Pace, ProgressCallback, SearchControl
from fastpoly.search.control import memory_budget

MAX_LISTED = 100_000


@final
@public()
class StripSequence:
    """The number of ways a(n) to fill a strip of each length n, with a(0) = 1.

    `fastpoly.strip` and `fastpoly.fillomino.strip` make these. Each method finds the strip's states afresh, on
    one thread, and raises a `LimitError` if they do not fit in `memory`.

    Examples
    --------
    >>> import fastpoly as fp
    >>> fp.strip(4, "L4:any T4:any")
    <StripSequence: L4 T4 on 4xn>
    """

    __slots__ = ("_graph", "_remake", "_title")

    def __init__(self, graph: Callable[[int], StateGraph], title: str, remake: Callable[[], object]) -> None:
        self._graph, self._title, self._remake = graph, title, remake

    def __repr__(self) -> str:
        return f"<StripSequence: {self._title}>"

    def __reduce__(self) -> tuple[object, ...]:
        return self._remake, ()

    @documented
    def count(
        self,
        length: int,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
        memory: int | None = None,
    ) -> int:
        """The count at one length.

        Parameters
        ----------
        length : int
            The number of columns, from 0. A far one is reached through the recurrence.

        Returns
        -------
        int

        Raises
        ------
        LimitError
            If the count has more than about 2^24 bits.

        Examples
        --------
        >>> import fastpoly as fp
        >>> fp.strip(2, "I2:any").count(100)
        573147844013817084101
        """
        control, length = SearchControl(timeout, workers, progress), whole(length, "the length", 0)
        with self._matrix(control, memory) as matrix:
            index, rest = divmod(length, matrix.period)
            if rest:
                return 0
            if index > 4 * matrix.states + 1000:
                with control.part(0, 0.5):
                    numerator, denominator = rational_function(matrix, control)
                with control.part(0.5, 1):
                    return far_term(numerator, denominator, index, control)
            return next(islice(_reported(matrix, index, control), index, None))

    @documented
    def counts(
        self,
        longest: int,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
        memory: int | None = None,
    ) -> list[int]:
        """The counts at the lengths from 1 to `longest`.

        Parameters
        ----------
        longest : int
            The last length, up to 100,000.

        Returns
        -------
        list of int

        Raises
        ------
        LimitError
            If the counts together take more than `memory`.

        Examples
        --------
        >>> import fastpoly as fp
        >>> fp.strip(3, "I2:any").counts(8)
        [0, 3, 0, 11, 0, 41, 0, 153]
        """
        control, longest = SearchControl(timeout, workers, progress), whole(longest, "the longest length", 0)
        within_limit(longest, MAX_LISTED, "lengths in a list of counts")
        with self._matrix(control, memory) as matrix:
            counts, size = [0] * (longest + 1), 0
            for index, term in enumerate(_reported(matrix, longest // matrix.period, control)):
                counts[index * matrix.period] = term
                size += term.bit_length() // 8
                within_limit(size, memory_budget(memory), "bytes of counts for `memory`")
            return counts[1:]

    @documented
    def recurrence(
        self,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
        memory: int | None = None,
    ) -> tuple[int, ...]:
        """The least linear recurrence of the counts, which is proved for every length.

        Returns
        -------
        tuple of int
            (c1, ..., cL), such that a(n) = c1 a(n-1) + ... + cL a(n-L) for all n > L. It ends in zeros if the
            first terms break the pattern, and is empty if no length can be filled.

        Examples
        --------
        >>> import fastpoly as fp
        >>> fp.strip(4, "I2:any").recurrence()
        (1, 5, 1, -1)
        """
        _, denominator = self._fraction(SearchControl(timeout, workers, progress), memory)
        return tuple(-coefficient for coefficient in denominator[1:])

    @documented
    def generating_function(
        self,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
        memory: int | None = None,
    ) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The sum of a(n) x^n from n = 0, as a fraction in lowest terms.

        Returns
        -------
        numerator, denominator : tuple of int
            Their coefficients, lowest power first. Both start with 1.

        Examples
        --------
        >>> import fastpoly as fp
        >>> fp.strip(3, "I2:any").generating_function()
        ((1, 0, -1), (1, 0, -4, 0, 1))
        """
        numerator, denominator = self._fraction(SearchControl(timeout, workers, progress), memory)
        for polynomial in numerator, denominator:
            while not polynomial[-1]:
                polynomial.pop()
        return tuple(numerator), tuple(denominator)

    @documented
    def lengths(
        self,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
        memory: int | None = None,
    ) -> Lengths:
        """All the lengths from 1 whose count is not zero. This needs no counts, and so reaches wider strips.

        Returns
        -------
        Lengths

        Examples
        --------
        >>> import fastpoly as fp
        >>> fp.strip(5, "Y5:any").lengths()
        <Lengths: 10, 20, 30, ...>
        """
        with self._matrix(SearchControl(timeout, workers, progress), memory) as matrix:
            return lengths_of(matrix, memory_budget(memory))

    def _fraction(self, control: SearchControl, memory: int | None) -> tuple[list[int], list[int]]:
        """As `rational_function`, but with a coefficient for every length."""
        with self._matrix(control, memory) as matrix:
            parts = rational_function(matrix, control)
        size = matrix.period * (len(parts[0]) - 1) + 1
        numerator, denominator = [0] * size, [0] * size
        numerator[:: matrix.period], denominator[:: matrix.period] = parts
        return numerator, denominator

    @contextmanager
    def _matrix(self, control: SearchControl, memory: int | None) -> Iterator[TransferMatrix]:
        budget, pace, known = memory_budget(memory), Pace(), 0
        try:
            graph, finished = self._graph(budget), False
            while not finished:
                control.check()
                with pace as effort:
                    finished = graph.run(8 * effort)
                known = graph.known
            matrix = TransferMatrix(graph, control.poll)
            debug("strip: %d states, %d live at period %d", known, matrix.states, matrix.period)
            yield matrix
        except MemoryError:
            graph = matrix = None  # type: ignore[assignment]  # the traceback would keep their memory
            raise LimitError(
                f"the strip has too many states: {known:,} or more, where `memory` is {budget:,} bytes"
            ) from None
        control.finish()


def _reported(matrix: TransferMatrix, last: int, control: SearchControl) -> Iterator[int]:
    """The terms up to `last`. Their cost grows with their index."""
    for index, term in enumerate(islice(terms_of(matrix, control), last + 1)):
        if index % 16 == 15:
            control.check((index / last) ** 2)
        yield term
