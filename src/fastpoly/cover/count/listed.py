"""A count by listing, for conditions that a model's items do not state.

A unit is the length of a cover that still awaits its verdict plus 1, or 0 for none; that cover; and then 0 if the
search is over, or else 1 and the search's own unit.
"""

import hashlib
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from fastpoly._core.walker import Walker
from fastpoly.cover.aliases import Cover
from fastpoly.cover.count.jobs import digest_of
from fastpoly.cover.kernels.backtrack.walks import walker
from fastpoly.cover.kernels.cdcl import CoverLearner
from fastpoly.cover.kernels.connectivity import Region
from fastpoly.cover.model import Model
from fastpoly.cover.steps import Steps
from fastpoly.search import Unit

Test: TypeAlias = Callable[[Cover], Steps[bool]]

_STEPS_PER_EFFORT = 4
_COVER_STEPS = 500  # what handing a cover to the test costs


class ListedJob(NamedTuple):
    """The covers in which the regions are connected, and that pass a test."""

    model: Model
    regions: tuple[Region, ...]
    engine: str
    """"cdcl", which regions need, or a backtracking engine."""
    test: Callable[[int], Test] | None
    """Given some memory, it makes the test. It is picklable."""
    divisible: bool = True

    @property
    def method(self) -> str:
        return f"listed-1 {self.engine}"

    def digest(self) -> bytes:
        return hashlib.sha256(
            digest_of(self.model) + repr([each.data for each in self.regions]).encode()
        ).digest()

    def counter(self, memory: int) -> "_ListedCounter":
        return _ListedCounter(self, self.test(memory) if self.test else None)


class _ListedCounter:
    def __init__(self, job: ListedJob, test: Test | None) -> None:
        self._job, self._test = job, test

    def load(self, unit: Unit) -> None:
        job, (length, *rest) = self._job, unit or (0, 1)
        cover, inner = tuple(rest[: max(length - 1, 0)]), rest[max(length - 1, 0) :]
        if not inner or inner[0] > 1 or any(option >= job.model.n_options for option in cover):
            raise ValueError("that is no unit of a listed count")
        self._search: CoverLearner | Walker | None = None
        if inner[0] and job.engine == "cdcl":
            self._search = CoverLearner(job.model, regions=job.regions)
            self._search.resume(inner[1:])
        elif inner[0]:
            self._search = walker(job.model, "bitset" if job.engine == "bitset" else "sparse")
            self._search.load(tuple(inner[1:]))
        self._total = 0
        self._awaiting = (cover, self._test(cover)) if length and self._test else None

    def run(self, effort: int) -> bool:
        left: float = effort
        while left > 0 and (self._awaiting or self._search):
            left -= self._judge() if self._awaiting else self._find(int(left) + 1)
        return not (self._awaiting or self._search)

    def tally(self) -> int:
        return self._total

    def save(self) -> tuple[int, Unit]:
        search = self._search
        waiting = (len(self._awaiting[0]) + 1, *self._awaiting[0]) if self._awaiting else (0,)
        rest = (1, *(search.save()[1] if isinstance(search, Walker) else search.rest())) if search else (0,)
        return self._total, waiting + rest

    def split(self) -> Unit | None:
        unit = self._search.split() if self._search else None
        return None if unit is None else (0, 1, *unit)

    def left(self) -> float:
        return self._search.left() if self._search else 0.0

    def _find(self, effort: int) -> float:
        search = self._search
        assert search
        meter = search.tree if isinstance(search, Walker) else search
        before, covers = meter.work, search.find(effort, 1 if self._test else effort)
        self._search = None if search.finished else search
        if covers and self._test:
            self._awaiting = covers[0], self._test(covers[0])
        else:
            self._total += len(covers)
        return meter.work - before + 1

    def _judge(self) -> float:
        assert self._awaiting
        try:
            return next(self._awaiting[1]) / _STEPS_PER_EFFORT + 1
        except StopIteration as verdict:
            self._total, self._awaiting = self._total + bool(verdict.value), None
            return _COVER_STEPS
