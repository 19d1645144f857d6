"""Lazy solutions, and the verbs that every problem builds on them."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import islice
from time import perf_counter
from typing import Generic, TypeVar

from fastpoly._checks import whole
from fastpoly._public import documented
from fastpoly.search.control import Pace, ProgressCallback, SearchControl
from fastpoly.search.protocols import Finder

S = TypeVar("S")

_LARGEST_BATCH = 256


def find(finder: Finder[S], control: SearchControl) -> Iterator[S]:
    """The solutions of a kernel. Batches start small, so little is searched that nobody asked for."""
    pace = Pace()
    found = 0
    while True:
        with pace as effort:
            batch = finder.find(effort, min(max(found // 2, 1), _LARGEST_BATCH))
        found += len(batch)
        yield from batch
        if finder.finished:
            return
        control.check(1 - finder.left())


def lazily(solutions: Iterator[S], limit: int | None, control: SearchControl) -> Iterator[S]:
    """`solutions` as a user gets them: at most `limit`, with the clock stopped while the user has one."""
    wanted = islice(solutions, None if limit is None else min(whole(limit, "limit", 0), sys.maxsize))

    def timed(paused: float) -> Iterator[S]:
        control.excuse(perf_counter() - paused)
        for solution in wanted:
            paused = perf_counter()
            yield solution
            control.excuse(perf_counter() - paused)
        control.finish()

    return timed(perf_counter()) if control.needs_clock else wanted


class Problem(ABC, Generic[S]):
    """An immutable problem. A subclass adds `count`, and says how to list its solutions."""

    __slots__ = ()

    @abstractmethod
    def _solutions(self, control: SearchControl) -> Iterator[S]:
        """A generator of every solution, in an order that depends on the problem alone."""

    @documented
    def solve(
        self, *, timeout: float | None = None, workers: int = 1, progress: ProgressCallback | None = None
    ) -> S | None:
        """Find a solution.

        Returns
        -------
        solution or None
            None if it is proved that there is none.

        Raises
        ------
        SearchTimeout
            If `timeout` passes first.

        Examples
        --------
        >>> import fastpoly as fp
        >>> fp.fillomino.Puzzle([[1, 1]]).solve() is None
        True
        """
        found = self._first(1, SearchControl(timeout, workers, progress))
        return found[0] if found else None

    @documented
    def solutions(
        self,
        limit: int | None = None,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> Iterator[S]:
        """The solutions, found as they are asked for, in an order that depends on the problem alone.

        Parameters
        ----------
        limit : int, optional
            The most solutions to give; by default all.

        Returns
        -------
        iterator of solutions

        Raises
        ------
        SearchTimeout
            From the iterator, once it has searched for `timeout`. Time between its solutions is not counted.

        Examples
        --------
        >>> import fastpoly as fp
        >>> list(fp.ExactCover({"p": "ab", "q": "a", "r": "b"}).solutions(limit=5))
        [('p',), ('q', 'r')]
        """
        control = SearchControl(timeout, workers, progress)
        return lazily(self._solutions(control), limit, control)

    @documented
    def is_unique(
        self, *, timeout: float | None = None, workers: int = 1, progress: ProgressCallback | None = None
    ) -> bool:
        """Whether there is exactly one solution.

        Returns
        -------
        bool

        Raises
        ------
        SearchTimeout
            If `timeout` passes first.

        Examples
        --------
        >>> import fastpoly as fp
        >>> fp.fillomino.Puzzle([[3, 0], [1, 0]]).is_unique()
        True
        """
        return len(self._first(2, SearchControl(timeout, workers, progress))) == 1

    def _first(self, most: int, control: SearchControl) -> list[S]:
        found = list(islice(self._solutions(control), most))
        control.finish()
        return found
