"""The job that adds up the counts of some branches, each by its own engine.

A unit is the first and the end of a range of branches, and then a unit of the first one's job.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from fastpoly.cover.count.forks import Fork
from fastpoly.cover.count.jobs import digest_of
from fastpoly.cover.kernels.symmetry.branches import after_choosing
from fastpoly.cover.model import Model
from fastpoly.search import Counter, Job, Summand, Unit

Resume: TypeAlias = Callable[[Model, str], Job | None]


class Branch(NamedTuple):
    weight: int
    """How many branches it stands for."""
    path: tuple[int, ...]
    """The options that lead to it, each numbered as in the model that those before it leave."""
    method: str
    cost: float = 1

    def text(self) -> str:
        return f"{' '.join(f'{number:x}' for number in (self.weight, *self.path))}: {self.method}"


class BranchesJob:
    """`resume` makes the job of a branch from its method, unless `jobs` has it already.

    `forks` are the ways to the branches. Like `jobs`, only the planner gives them.
    """

    divisible = True

    def __init__(
        self,
        model: Model,
        branches: Sequence[Branch],
        resume: Resume,
        jobs: Sequence[Job] = (),
        forks: Sequence[Sequence[Fork]] = (),
    ) -> None:
        self.model, self.branches, self._resume, self._jobs = model, branches, resume, jobs
        self.forks = forks
        costs = list(accumulate((branch.cost + 1 for branch in branches), initial=0))
        self._before = [cost / (costs[-1] or 1) for cost in costs]

    @property
    def method(self) -> str:
        return f"branches-1 {'; '.join(branch.text() for branch in self.branches)}"

    def digest(self) -> bytes:
        return digest_of(self.model)

    def counter(self, memory: int) -> Counter:
        return _BranchCounter(self, memory)

    def job(self, index: int) -> Job:
        if self._jobs:
            return self._jobs[index]
        model, branch = self.model, self.branches[index]
        for option in branch.path:
            model = after_choosing(model, option)
        if (job := self._resume(model, branch.method)) is None:
            raise ValueError("a branch has an unknown method")
        return job

    def share(self, first: int, end: int) -> float:
        """The estimated fraction of the work that a range of branches is."""
        return self._before[end] - self._before[first]

    def read(self, unit: Unit) -> tuple[int, int, Unit]:
        first, end, *inner = unit or (0, len(self.branches))
        if not first + bool(inner) <= end <= len(self.branches):
            raise ValueError("a range of branches is out of bounds")
        return first, end, tuple(inner)

    def first_summand(self, unit: Unit) -> Summand:
        first, end, inner = self.read(unit)
        rest = [((first + 1, end), self.share(first + 1, end))] if first + 1 < end else []
        weight, share = self.branches[first].weight, self.share(first, first + 1)
        return Summand(self.job(first), weight, inner, (first, first + 1), share, list(rest))

    def __reduce__(self) -> tuple[object, ...]:
        return BranchesJob, (self.model, self.branches, self._resume)


def resume_branches(model: Model, detail: str, resume: Resume) -> Job | None:
    """The job whose method is "branches-1" and then `detail`."""
    with suppress(ValueError, OverflowError):
        branches = []
        for text in detail.split("; ") if detail else ():
            numbers, method = text.split(": ")
            weight, *path = (int(number, 16) for number in numbers.split())
            branches.append(Branch(weight, tuple(path), method))
        checked = BranchesJob(model, branches, resume)
        return BranchesJob(model, branches, resume, [checked.job(index) for index in range(len(branches))])
    return None


class _BranchCounter:
    def __init__(self, job: BranchesJob, memory: int) -> None:
        self._job, self._memory = job, memory
        self._earlier_work = 0
        self._inner: Counter | None = None

    def load(self, unit: Unit) -> None:
        self._first, self._end, inner = self._job.read(unit)
        self._total, self._inner = 0, None
        if inner:
            self._begin(inner)

    def run(self, effort: int) -> bool:
        if self._first < self._end:
            inner = self._inner or self._begin(())
            if inner.run(effort):
                self._total += self._weight() * inner.tally()
                self._first, self._inner, self._earlier_work = self._first + 1, None, self.work
        return self._first == self._end

    @property
    def work(self) -> int:
        return self._earlier_work + getattr(self._inner, "work", 0)

    @property
    def bytes_held(self) -> int:
        return getattr(self._inner, "bytes_held", 0)

    def tally(self) -> int:
        return self._total

    def save(self) -> tuple[int, Unit]:
        if self._inner is None:
            return self._total, (self._first, self._end)
        tally, unit = self._inner.save()
        return self._total + self._weight() * tally, (self._first, self._end, *unit)

    def split(self) -> Unit | None:
        if self._end - self._first > 1:
            end, self._end = self._end, (self._first + self._end + 1) // 2
            return self._end, end
        if self._inner and self._is_divisible and (unit := self._inner.split()):
            return self._first, self._end, *unit
        return None

    def left(self) -> float:
        rest = self._job.share(self._first, self._end)
        if self._inner is None:
            return rest
        return rest - self._job.share(self._first, self._first + 1) * (1 - self._inner.left())

    def _begin(self, unit: Unit) -> Counter:
        job = self._job.job(self._first)
        self._inner, self._is_divisible = job.counter(self._memory), job.divisible
        self._inner.load(unit)
        return self._inner

    def _weight(self) -> int:
        return self._job.branches[self._first].weight
