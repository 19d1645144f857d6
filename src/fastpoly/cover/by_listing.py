"""Samples, frequencies and the backbone from a list of every solution, for conditions that no model states."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from random import Random
from typing import TypeVar

from fastpoly.search import SearchControl

S = TypeVar("S")
P = TypeVar("P", bound=Hashable)

_MOST_KEPT = 10_000  # solutions; a longer list is made twice, once to count it


def sample(solutions: Callable[[], Iterator[S]], n: int, seed: int, control: SearchControl) -> list[S]:
    total, kept, random = 0, dict[int, S](), Random(seed)
    with control.part(0, 0.5):
        for total, solution in enumerate(solutions(), 1):
            if total <= _MOST_KEPT:
                kept[total - 1] = solution
            control.poll()
    ranks = [random.randrange(total) for _ in range(n if total else 0)]
    if wanted := set(ranks).difference(kept):
        with control.part(0.5, 1):
            for rank, solution in zip(range(max(wanted) + 1), solutions(), strict=False):
                if rank in wanted:
                    kept[rank] = solution
                control.poll()
    return [kept[rank] for rank in ranks]


def frequencies(solutions: Iterable[Iterable[P]], control: SearchControl) -> Counter[P]:
    uses = Counter[P]()
    for parts in solutions:
        uses.update(parts)
        control.poll()
    return uses


def shared(
    candidates: set[P], given: Iterable[P], solutions: Iterable[Iterable[P]], control: SearchControl
) -> set[P]:
    """Those of the candidates that every solution holds. The `given` ones are known to be."""
    certain = set(given)
    for parts in solutions:
        candidates = candidates.intersection(parts)
        if candidates <= certain:
            break
        control.poll()
    return candidates
