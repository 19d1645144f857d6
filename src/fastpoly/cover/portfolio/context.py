"""A model to solve, with what its owner knows of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from fastpoly.cover.portfolio import options as constants

if TYPE_CHECKING:
    from fastpoly.cover.kernels.backtrack.turns import Cover
    from fastpoly.cover.model import Model
    from fastpoly.cover.steps import Entrant
    from fastpoly.search import Plan


class Context(NamedTuple):
    """What is given as a function is worked out only if the search proves long enough to need it."""

    model: Model
    orders: Callable[[], Iterable[bytes]] | None = None
    """Ways to scan, the likeliest first."""
    seed: int | None = None
    points: Callable[[], Sequence[Sequence[int]]] | None = None
    """The coordinates of the model's first items, which are cells."""
    specialists: Callable[[Context], Iterable[Entrant[Cover]]] | None = None
    """Further attempts, which need more than the model."""
    plans: Callable[[], Sequence[Plan]] | None = None
    """Counts that are all 0 just if there is no solution, and are quicker than the model's own."""
    selections: Callable[[], Iterable[Sequence[int] | None]] | None = None
    """Sets of options (None for all), of which one holds a solution if there is any."""
    images: Callable[[Cover], Iterable[Cover]] | None = None
    """Further solutions that symmetry makes of one."""
    memory: int = constants.BEAM_MEMORY
    is_lean: bool = False
    """For a small side problem: only the attempts that are cheap to begin, and most often win there."""

    def stream(self) -> int:
        """The seed of a kernel, to which 0 means no randomness."""
        from random import Random

        return 0 if self.seed is None else Random(self.seed).getrandbits(64) | 1
