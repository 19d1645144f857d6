"""The verbs of every problem that reduces to an exact cover. Their methods load on first use."""

from __future__ import annotations

import os
from abc import abstractmethod
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import filterfalse
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from fastpoly._checks import show, whole, within_limit
from fastpoly._public import documented
from fastpoly.cover.model import Model
from fastpoly.cover.optimum import Optimum
from fastpoly.search import Problem, ProgressCallback, SearchControl
from fastpoly.search.control import memory_budget

if TYPE_CHECKING:
    from fastpoly.cover.aliases import Cover
    from fastpoly.cover.portfolio.context import Context
    from fastpoly.cover.steps import Found, Steps

S = TypeVar("S")  # a solution
P = TypeVar("P", bound=Hashable)  # a part of one
G = TypeVar("G")  # an objective

MAX_SAMPLES = 1 << 24


class Reduction(NamedTuple, Generic[S, P]):
    """A problem as a model, whose covers match the problem's solutions one to one."""

    model: Model
    context: Callable[[], Context]  # the model, with all that the portfolio can use
    part: Callable[[int], P]  # what an option stands for
    solution: Callable[[Sequence[int]], S]  # from the options of a cover, ascending; it adds the given parts
    cover: Callable[[S], Cover]  # and back
    orders: Callable[[], Iterable[bytes]] | None = None  # ways to scan the model, the likeliest first
    given: Sequence[P] = ()  # parts that every solution holds, and that no option stands for
    gaps: Container[int] = ()  # the options that only leave a cell empty, and stand for no part
    # The other options, in groups whose parts are worth the same unless the objective is a function.
    kinds: Callable[[], Iterable[Sequence[int]]] | None = None
    # Given the options' costs, which go by kind, some memory and a total: a search for a cover of just that cost.
    probe: Callable[[Sequence[int], int, int], Steps[Found[Cover] | None]] | None = None

    def parts(self, control: SearchControl) -> Iterator[tuple[int, P]]:
        """Each option that stands for a part, with that part."""
        for option in range(self.model.n_options):
            if option not in self.gaps:
                control.poll()
                yield option, self.part(option)

    def costs(
        self,
        worth_of: Callable[[Sequence[P]], Callable[[P], object]],
        by_kind: bool,
        sign: int,
        control: SearchControl,
    ) -> tuple[list[int], int]:
        """The cost of each option, which is its part's worth times `sign`; and that of the given parts together."""
        groups = list(filter(None, self.kinds())) if by_kind and self.kinds else []
        options = [group[0] for group in groups] or list(
            filterfalse(self.gaps.__contains__, range(self.model.n_options))
        )
        parts = [*_polled(self.part, options, control), *self.given]
        each = [
            sign * (worth if type(worth) is int else whole(worth, f"the worth of {show(part)}"))
            for part, worth in zip(parts, _polled(worth_of(parts), parts, control), strict=True)
        ]
        costs = [0] * self.model.n_options
        for option, cost in zip(options, each, strict=False):
            costs[option] = cost
        for group in groups:
            for option in group:
                costs[option] = costs[group[0]]
        return costs, sum(each[len(options) :])


class CoverProblem(Problem[S], Generic[S, P, G]):
    """A problem whose solutions are sets of parts."""

    __slots__ = ()

    @abstractmethod
    def _solutions(self, control: SearchControl, seed: int | None = None) -> Iterator[S]:
        """A generator of every solution. The first one varies with `seed`, which is below 2**64."""

    @abstractmethod
    def _reduction(self, control: SearchControl) -> Reduction[S, P] | None:
        """None if a proof has ruled out every solution."""

    @abstractmethod
    def _parts(self, control: SearchControl) -> Iterable[P]:
        """Every part, given ones too, in a fixed order, whether or not a solution holds it."""

    @abstractmethod
    def _worth(self, objective: G | None, known: Sequence[P]) -> Callable[[P], object]:
        """The worth of a part, which the caller checks. An objective that makes no sense is an InputError.

        Its keys that are among the `known` parts need no check.
        """

    def _is_lazy(self) -> bool:
        """Whether it has conditions that its model does not state, so that some verbs must list its solutions."""
        return False

    def _is_filtered(self) -> bool:
        """Whether not even its model's context states them."""
        return False

    def _parts_of(self, solutions: Iterable[S], control: SearchControl) -> Iterator[Iterable[P]]:
        return (next(iter(self._images(solution, control))) for solution in solutions)

    def _goes_by_kind(self, objective: G | None) -> bool:
        """Whether the parts of one kind all have the same worth."""
        return False

    @abstractmethod
    def _images(self, solution: S, control: SearchControl) -> Iterable[Iterable[P]]:
        """The parts of a solution, in its order; then those of others that take no search, such as its mirror image."""

    @documented
    def solve(
        self,
        *,
        seed: int | None = None,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
    ) -> S | None:
        """Find one solution.

        Parameters
        ----------
        seed : int, optional
            The solution varies with it, but not uniformly: see `sample`.

        Returns
        -------
        Solution, tuple of labels, or None
            None if it is proved that there is none.

        Raises
        ------
        SearchTimeout
            At the timeout.

        Examples
        --------
        >>> import fastpoly as fp
        >>> fp.Tiling(fp.rect(6, 10), "pentominoes").solve()
        <Solution: 12 pieces on rect(6, 10)>
        >>> fp.ExactCover({"p": "ab", "q": "bc", "r": "c"}).solve()
        ('p', 'r')
        """
        control = SearchControl(timeout, workers, progress)
        found = next(self._solutions(control, None if seed is None else _word(seed)), None)
        control.finish()
        return found

    @documented
    def sample(
        self,
        n: int = 1,
        *,
        seed: int | None = None,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
        memory: int | None = None,
    ) -> list[S]:
        """Independent, exactly uniform solutions. It costs about as much as a count, however many are drawn.

        Parameters
        ----------
        n : int, default 1
            How many.
        seed : int, optional
            The same seed gives the same samples. By default each call gives new ones.

        Returns
        -------
        list
            Of `n` solutions, or empty if there is none.

        Raises
        ------
        SearchTimeout
            At the timeout.
        LimitError
            If the diagram of all solutions outgrows `memory`.

        Examples
        --------
        >>> import fastpoly as fp
        >>> fp.Tiling(fp.rect(8, 8), "I2:any").sample(1, seed=7)
        [<Solution: 32 pieces on rect(8, 8)>]
        """
        from fastpoly.cover import by_listing
        from fastpoly.cover.sample.methods import sample

        control, budget = SearchControl(timeout, workers, progress), memory_budget(memory)
        n = whole(n, "the number of samples", 0)
        within_limit(n, MAX_SAMPLES, "samples")
        start = int.from_bytes(os.urandom(16)) if seed is None else _word(seed)
        found: list[S] = []
        if n and self._is_lazy():
            found = by_listing.sample(partial(self._solutions, control), n, start, control)
        elif n and (reduction := self._reduction(control)):
            for cover in sample(reduction.model, reduction.orders, n, start, control, budget):
                found.append(reduction.solution(cover))
                control.poll()
        control.finish()
        return found

    @documented
    def frequencies(
        self,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
        memory: int | None = None,
    ) -> dict[P, int]:
        """For every part, the number of solutions that hold it.

        Returns
        -------
        dict
            By `Placement`, or by the label of an option.

        Raises
        ------
        SearchTimeout
            At the timeout.
        LimitError
            If the diagram of all solutions outgrows `memory`.

        Examples
        --------
        >>> import fastpoly as fp
        >>> fp.ExactCover({"p": "ab", "q": "a", "r": "b", "s": "c"}).frequencies()
        {'p': 1, 'q': 1, 'r': 1, 's': 2}
        """
        from fastpoly.cover import by_listing
        from fastpoly.cover.sample.methods import frequencies

        control, budget = SearchControl(timeout, workers, progress), memory_budget(memory)
        result = dict.fromkeys(self._parts(control), 0)
        if self._is_lazy():
            result |= by_listing.frequencies(self._parts_of(self._solutions(control), control), control)
        elif reduction := self._reduction(control):
            total, by_option = frequencies(reduction.model, reduction.orders, control, budget)
            result.update(dict.fromkeys(reduction.given, total))
            result.update((part, by_option[option]) for option, part in reduction.parts(control))
        control.finish()
        return result

    @documented
    def forced(
        self, *, timeout: float | None = None, workers: int = 1, progress: ProgressCallback | None = None
    ) -> tuple[P, ...] | None:
        """The parts that every solution holds: the backbone. It needs no count.

        Returns
        -------
        tuple or None
            Placements or labels, with those that are placed or required. None if there is no solution.

        Raises
        ------
        SearchTimeout
            At the timeout.

        Examples
        --------
        >>> import fastpoly as fp
        >>> fp.ExactCover({"p": "ab", "q": "a", "r": "b", "s": "c"}).forced()
        ('s',)
        """
        from fastpoly.cover import by_listing
        from fastpoly.cover.backbone import backbone

        control = SearchControl(timeout, workers, progress)
        with control.part(0, 0.2):
            first = next(self._solutions(control), None)
        if first is None:
            control.finish()
            return None
        parts, *images = map(list, self._images(first, control))
        shared = set(parts).intersection(*images)
        reduction = self._reduction(control) if shared else None
        if reduction and self._is_filtered():
            shared = by_listing.shared(
                shared, reduction.given, self._parts_of(self._solutions(control), control), control
            )
        elif reduction and not shared.issubset(reduction.given):
            part_of = {option: reduction.part(option) for option in reduction.cover(first)}
            candidates = {option for option, part in part_of.items() if part in shared}
            with control.part(0.2, 1):
                proved = backbone(reduction.context(), control, tuple(part_of), candidates)
            shared = {*reduction.given, *map(part_of.__getitem__, proved)}
        control.finish()
        return tuple(part for part in parts if part in shared)

    @documented
    def maximize(
        self,
        objective: G | None = None,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
        memory: int | None = None,
    ) -> Optimum[S] | None:
        """A solution whose parts are worth most.

        Parameters
        ----------
        objective : str, dict or callable, optional
            The worth of each part, a whole number; by default 1. A function is given a `Placement` or a label.
            A dict goes by labels, or by pieces and placements; what it leaves out is worth 0. A tiling
            also takes "pieces" and "cells".

        Returns
        -------
        Optimum or None
            None if it is proved that there is no solution. At a timeout it is the best so far, with a true bound.

        Raises
        ------
        InputError
            If a key is not the problem's, or a worth is no whole number.
        SearchTimeout
            At the timeout, if there is no solution yet.

        Examples
        --------
        >>> import fastpoly as fp
        >>> best = fp.Tiling(fp.rect(9, 9), "X5:any", gaps=True).maximize()
        >>> best.value, best.proved
        (10, True)
        """
        return self._optimum(objective, -1, SearchControl(timeout, workers, progress), memory_budget(memory))

    @documented
    def minimize(
        self,
        objective: G | None = None,
        *,
        timeout: float | None = None,
        workers: int = 1,
        progress: ProgressCallback | None = None,
        memory: int | None = None,
    ) -> Optimum[S] | None:
        """A solution whose parts cost least.

        Parameters
        ----------
        objective : str, dict or callable, optional
            The cost of each part, a whole number; by default 1. A function is given a `Placement` or a label.
            A dict goes by labels, or by pieces and placements; what it leaves out costs 0. A tiling
            also takes "pieces" and "cells".

        Returns
        -------
        Optimum or None
            None if it is proved that there is no solution. At a timeout it is the best so far, with a true bound.

        Raises
        ------
        InputError
            If a key is not the problem's, or a cost is no whole number.
        SearchTimeout
            At the timeout, if there is no solution yet.

        Examples
        --------
        >>> import fastpoly as fp
        >>> fp.ExactCover({"p": "ab", "q": "a", "r": "b"}).minimize({"p": 5, "q": 1, "r": 2})
        Optimum(solution=('q', 'r'), value=3, bound=3, proved=True)
        """
        return self._optimum(objective, 1, SearchControl(timeout, workers, progress), memory_budget(memory))

    def _optimum(
        self, objective: G | None, sign: int, control: SearchControl, memory: int
    ) -> Optimum[S] | None:
        from fastpoly.cover.optimize import optimize

        result, by_kind = None, self._goes_by_kind(objective)
        if (reduction := self._reduction(control)) is None:
            self._worth(objective, ())
        else:
            costs, fixed = reduction.costs(partial(self._worth, objective), by_kind, sign, control)
            probe = partial(reduction.probe, costs) if reduction.probe and by_kind else None

            def report(cost: int | None, bound: int) -> None:
                control.value = None if cost is None else sign * (cost + fixed)
                control.bound = sign * (bound + fixed)

            if best := optimize(reduction.context()._replace(memory=memory), costs, control, report, probe):
                value, bound = sign * (best.value + fixed), sign * (best.bound + fixed)
                result = Optimum(reduction.solution(best.solution), value, bound, best.proved)
        if result is None or result.proved:
            control.finish()
        return result


def _polled(function: Callable[[P], S], values: Sequence[P], control: SearchControl) -> list[S]:
    results: list[S] = []
    for start in range(0, len(values), 32):
        results += map(function, values[start : start + 32])
        control.poll()
    return results


def _word(seed: int) -> int:
    """Any whole number as a seed of 64 bits. Those that fit stay as they are."""
    number = whole(seed, "seed")
    return number if 0 <= number < 1 << 64 else number % (2**64 - 59)
