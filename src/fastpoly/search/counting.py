"""Counting jobs to the end, on one thread or many, with a checkpoint if there is one."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Sequence
from itertools import starmap
from operator import attrgetter
from typing import TYPE_CHECKING, cast

from fastpoly import _log
from fastpoly._checks import show
from fastpoly.errors import InputError, SearchTimeout
from fastpoly.search.control import Pace, SearchControl, memory_budget
from fastpoly.search.merging.merger import Merger
from fastpoly.search.protocols import FIRST_CUT, Counter, Job, Product, ProductPlan, Sum, Summand
from fastpoly.search.tasks import (
    NEXT_FACTOR,
    STORED_STATES,
    UNTOUCHED,
    PartialCount,
    Task,
    is_large,
    load,
    merge,
    snapshot_of,
    taking_saved_work,
)

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from fastpoly.search.checkpoint import Checkpoint
    from fastpoly.search.merging.batches import States
    from fastpoly.search.pool import SearchPool

_ALONE_SECONDS = 0.01  # a job that is over by then starts no thread
_LEAST_SAMPLE = 0.02  # the part of that time that must pass before a forecast is believed
_POLL_SECONDS = 0.02
_SAVE_SECONDS = 2.0


def saved_cut(checkpoint: str | os.PathLike[str] | None) -> str | None:
    """The `cut` of the count that this checkpoint holds, which must be cut into the same jobs again.

    None if there is nothing to resume, and then the caller is free to choose.
    """
    if checkpoint is None:
        return None
    from fastpoly.search.checkpoint import Checkpoint

    return Checkpoint(checkpoint).cut()


def count(
    jobs: Sequence[Job | ProductPlan],
    control: SearchControl,
    *,
    problem: Callable[[], bytes],
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    memory: int | None = None,
    weights: Sequence[float] | None = None,
    cut: str = FIRST_CUT,
) -> list[int]:
    """The count of each job.

    `problem` describes what the user asked, for the checkpoint's fingerprint; it must give the same bytes
    in every process and release. `weights` are the jobs' expected costs, for progress reports. `cut` names
    the way in which the question was cut into `jobs`; see `saved_cut`. With no jobs, any cut is accepted.
    """
    budget = memory_budget(memory)
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise InputError(
            f"executor must be a concurrent.futures.Executor or a Dask client, not {show(executor)}"
        )
    file, counts = None, [UNTOUCHED] * len(jobs)
    if checkpoint is not None:
        from fastpoly.search.checkpoint import Checkpoint

        file = Checkpoint(checkpoint)
        counts = file.open(problem(), cut, len(jobs))
    totals = _CountDriver(jobs, counts, control, executor, file, budget).run(weights or [1.0] * len(jobs))
    control.finish()
    return totals


def _statistics(counters: list[Counter]) -> str:
    """What the log says of the counters' work. A counter that counts its steps has them as `work`."""
    if not _log.listening():
        return ""
    steps = [
        getattr(counter, "work", None) or getattr(getattr(counter, "tree", None), "work", 0)
        for counter in counters
    ]
    return f", {sum(steps):,} steps" * any(steps) + f", on {len(counters)} threads" * (len(counters) > 1)


class _CountDriver:
    """One call of `count`. `_counts` is true at every moment, if not up to date."""

    def __init__(
        self,
        jobs: Sequence[Job | ProductPlan],
        counts: list[PartialCount],
        control: SearchControl,
        executor: Executor | None,
        file: Checkpoint | None,
        memory: int,
    ) -> None:
        self._jobs, self._control = jobs, control
        self._executor, self._file, self._memory = executor, file, memory
        self._counts = counts
        self._saved, self._saved_at = list(self._counts), 0.0
        self._states_saved = False
        self._ready: Job | Product | None = None  # the next job, if it was planned ahead
        self._multiplying: int | None = None  # the job whose count is only that of a factor

    def run(self, weights: Sequence[float]) -> list[int]:
        done, total, opened = 0.0, sum(weights), list(self._counts)
        try:
            for index, weight in enumerate(weights):
                with self._control.part(done / total, (done + weight) / total):
                    self._finish_job(index)
                done += weight
        except SearchTimeout as timeout:
            if self._file and self._save():
                stuck = (
                    ", but needs longer to add to it"
                    if self._counts == opened and not self._states_saved
                    else ""
                )
                raise SearchTimeout(
                    f"{timeout}; the same call resumes from {self._file.name}{stuck}"
                ) from None
            raise
        except BaseException:
            self._save()
            raise
        self._save()
        return [count.tally for count in self._counts]

    def _finish_job(self, index: int) -> None:
        if not self._counts[index].tasks:
            return
        job, self._ready = self._ready or self._job(index), None
        if hasattr(job, "planned"):
            self._multiply(index, cast("Product", job))
        else:
            self._count(index, job)
        if any(count.tasks for count in self._counts):
            self._between_slices(1.0)

    def _multiply(self, index: int, product: Product) -> None:
        self._multiplying, done = index, 0.0
        while True:
            product, job = product.planned()
            self._restate(index, product, self._counts[index])
            with self._control.part(done, done := done + (1 - done) * product.share):
                self._count(index, job)
            if isinstance(rest := product.after(self._counts[index].tally), int):
                break
            self._restate(index, product := rest, NEXT_FACTOR)
            self._states_saved = True
            self._between_slices(done)
        self._counts[index] = PartialCount(rest, ())
        self._multiplying = None

    def _restate(self, index: int, product: Product, count: PartialCount) -> None:
        file, self._file = self._file, None  # an interrupt saves nothing while the two disagree
        if file:
            file.replace(index, product)
        if count != self._counts[index]:
            self._saved = []
        self._counts[index], self._file = NEXT_FACTOR if count == UNTOUCHED else count, file

    def _count(self, index: int, job: Job) -> None:
        started = self._control.elapsed()
        if logged := _log.listening():
            _log.debug("job %d of %d: counting by %s", index + 1, len(self._jobs), job.method.split()[0])
        threads = self._control.workers if job.divisible else 1
        counter = job.counter(self._memory // threads)
        if isinstance(counter, Merger):
            statistics = self._merge(index, job, counter if threads == 1 else None)
        else:
            statistics = self._search_or_merge(index, job, counter, threads)
        if logged:
            seconds = self._control.elapsed() - started
            _log.debug(
                "job %d: %s finished in %.3f s%s", index + 1, job.method.split()[0], seconds, statistics
            )

    def _merge(self, index: int, job: Job, merger: Merger | None) -> str:
        """Returns statistics for the log."""
        if merger and self._control.workers == 1 and self._executor is None and self._file is None:
            self._count_alone(index, merger, math.inf, forecast=False)
            return str(merger.statistics()) if _log.listening() else ""
        while (count := self._counts[index]).tasks:
            *others, task = count.tasks
            whole = Summand(job, 1, task.unit, (), 1.0, [])
            statistics = self._merge_summand(
                index, whole, merger, count.tally, task.share, PartialCount(0, tuple(others))
            )
            merger = None
        return statistics

    def _merge_summand(
        self,
        index: int,
        summand: Summand,
        merger: Merger | None,
        tally: int,
        share: float,
        others: PartialCount,
    ) -> str:
        """Finish a summand, of which `tally` is counted and `share` is left. The job is that and the `others`."""
        from fastpoly.search.merging.driver import MergingCount

        def save(tally: int, left: float, states: States) -> None:
            assert self._file
            counts, task = list(self._counts), Task(summand.prefix + STORED_STATES, summand.share * left)
            counts[index] = merge(others, PartialCount(summand.weight * tally, (task,)))
            self._saved = list(self._counts)  # whatever happens next, they must not overwrite the states
            self._states_saved |= self._file.save(counts, states)

        stored = self._file.states() if self._file and summand.unit == STORED_STATES else None
        count = MergingCount(summand.job, merger, self._memory, self._control, self._executor)
        with self._control.part(1 - others.left() - summand.share, 1 - others.left()):
            tally = count.run(tally, Task(summand.unit, share), stored, save if self._file else None)
        self._counts[index] = merge(others, PartialCount(summand.weight * tally, ()))
        self._executor = count.executor
        return str(count.statistics)

    def _search_or_merge(self, index: int, job: Job, counter: Counter, threads: int) -> str:
        """A summand that grows large interrupts the search, and is finished as a merging count."""
        statistics = ""
        while (count := self._counts[index]).tasks:
            *others, task = sorted(count.tasks, key=attrgetter("large"))
            if not (task.large and isinstance(job, Sum)):
                statistics = self._search(index, job, counter, threads)
                continue
            with taking_saved_work():
                summand = job.first_summand(task.unit)
                if not isinstance(merger := summand.job.counter(self._memory), Merger):
                    raise ValueError("this method merges no states")
            rest = PartialCount(count.tally, (*others, *starmap(Task, summand.rest)))
            self._merge_summand(index, summand, merger, 0, 1.0, rest)
            if rest.tasks:
                self._between_slices(1 - rest.left())
        return statistics

    def _search(self, index: int, job: Job, counter: Counter, threads: int) -> str:
        """Count on this thread, and hand over to a pool once the job proves long enough to need one."""
        executor = self._executor if job.divisible else None
        needs_pool = threads > 1 or executor is not None or self._file is not None
        patience = _ALONE_SECONDS if needs_pool else math.inf
        # Threads are cheap enough to start on a forecast, without waiting out the time alone.
        if self._count_alone(index, counter, patience, forecast=threads > 1 and executor is None):
            return _statistics([counter])
        from fastpoly.search.pool import NoThread

        try:
            if executor is not None:
                self._send_out(index, job, counter, executor, self._memory // threads)
                return ""
            return _statistics(self._share_out(index, job, counter, threads))
        except NoThread:
            _log.debug("no thread can be started, so the calling thread does all the work")
            self._count_alone(index, counter, math.inf, forecast=False)
            return _statistics([counter])

    def _count_alone(self, index: int, counter: Counter, patience: float, forecast: bool) -> bool:
        """Until the job ends, or a task grows large.

        False if that outlasts `patience`. The counter is then in the middle of the count's last task.
        """
        control, pace, started = self._control, Pace(), self._control.elapsed()
        while (count := self._counts[index]).tasks:
            others = PartialCount(count.tally, count.tasks[:-1])
            load(counter, count.tasks[-1])
            while not pace.run(counter):
                if self._file and is_large(counter):
                    self._counts[index] = merge(others, snapshot_of(counter))
                    return True
                left = counter.left()
                try:
                    control.check(1 - others.left() - left)
                except BaseException:
                    if self._file:
                        self._counts[index] = merge(others, snapshot_of(counter))
                    raise
                if control.elapsed() - started >= patience * (
                    max(_LEAST_SAMPLE, 1 - left) if forecast else 1
                ):
                    return False
            self._counts[index] = PartialCount(others.tally + counter.tally(), others.tasks)
        return True

    def _job(self, index: int) -> Job | Product:
        """Work that a checkpoint has begun goes on by its own method, whichever this release would choose."""
        entry, method = self._jobs[index], self._file.method(index) if self._file else ""
        job = entry(method) if callable(entry) else entry
        if job is None:
            assert self._file
            raise self._file.unknown_method()
        if self._file:
            self._file.begin(index, job)
        return job

    def _plan_ahead(self, index: int) -> None:
        """Plan a job while a pool counts the one before, unless that would hold up a checkpoint."""
        if index < len(self._jobs) and self._file is None and self._ready is None:
            self._ready = self._job(index)

    def _share_out(self, index: int, job: Job, begun: Counter, threads: int) -> list[Counter]:
        from fastpoly.search.pool import ThreadSearchPool

        pool = ThreadSearchPool(self._counts[index], saves=self._file is not None)
        self._supervise(index, pool, lambda: pool.launch(job, threads, self._memory // threads, begun))
        return pool.counters

    def _send_out(self, index: int, job: Job, begun: Counter, executor: Executor, memory: int) -> None:
        from concurrent.futures import BrokenExecutor

        from fastpoly.search.executors import warn_of_broken
        from fastpoly.search.remote import ExecutorSearchPool

        count, seconds = self._counts[index], self._control.remaining()
        pool = ExecutorSearchPool(merge(PartialCount(count.tally, count.tasks[:-1]), snapshot_of(begun)))
        try:
            self._supervise(index, pool, lambda: pool.launch(job, executor, memory, seconds))
        except BrokenExecutor as error:
            warn_of_broken(error)
            self._executor = None

    def _supervise(self, index: int, pool: SearchPool, launch: Callable[[], None]) -> None:
        try:
            launch()
            self._plan_ahead(index + 1)
            while not pool.wait(max(0.0, min(_POLL_SECONDS, self._control.remaining()))):
                self._counts[index] = pool.snapshot()
                self._between_slices(1 - pool.left())
        finally:
            pool.stop()
            self._counts[index] = pool.snapshot()

    def _between_slices(self, fraction: float) -> None:
        if self._control.elapsed() - self._saved_at > _SAVE_SECONDS:
            self._save()
        self._control.check(fraction)

    def _save(self) -> bool:
        """Bring the checkpoint up to date. False if that failed."""
        self._saved_at = self._control.elapsed()
        counts = list(self._counts)
        if self._multiplying is not None and not counts[self._multiplying].tasks:
            return True  # a factor must not pass for the result
        if self._file and counts != self._saved:
            if not self._file.save(counts):
                return False
            self._saved = counts
        return True
