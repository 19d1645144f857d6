"""Counting jobs to the end, on one thread or many, with a checkpoint if there is one."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from fastpoly._checks import show, whole
from fastpoly.errors import InputError, SearchTimeout
from fastpoly.search.ledger import UNTOUCHED, Account, account_of, load, merge
from fastpoly.search.protocols import FIRST_CUT, Counter, Job, Plan
from fastpoly.search.watch import Pace, Watch

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from fastpoly.search.checkpoint import Checkpoint
    from fastpoly.search.crew import Crew

DEFAULT_MEMORY = 1 << 30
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
    jobs: Sequence[Job | Plan],
    watch: Watch,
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
    budget = DEFAULT_MEMORY if memory is None else min(whole(memory, "memory", 0), 1 << 60)
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise InputError(f"executor must be a concurrent.futures.Executor, not {show(executor)}")
    file, accounts = None, [UNTOUCHED] * len(jobs)
    if checkpoint is not None:
        from fastpoly.search.checkpoint import Checkpoint

        file = Checkpoint(checkpoint)
        accounts = file.open(problem(), cut, len(jobs))
    totals = _Count(jobs, accounts, watch, executor, file, budget).run(weights or [1.0] * len(jobs))
    watch.finish()
    return totals


class _Count:
    """One call of `count`. `_accounts` is true at every moment, if not up to date."""

    def __init__(
        self,
        jobs: Sequence[Job | Plan],
        accounts: list[Account],
        watch: Watch,
        executor: Executor | None,
        file: Checkpoint | None,
        memory: int,
    ) -> None:
        self._jobs, self._watch = jobs, watch
        self._executor, self._file, self._memory = executor, file, memory
        self._accounts = accounts
        self._saved, self._saved_at = list(self._accounts), 0.0
        self._ready: Job | None = None  # the next job, if it was planned ahead

    def run(self, weights: Sequence[float]) -> list[int]:
        done, total, opened = 0.0, sum(weights), list(self._accounts)
        try:
            for index, weight in enumerate(weights):
                with self._watch.part(done / total, (done + weight) / total):
                    self._finish_job(index)
                done += weight
        except SearchTimeout as timeout:
            if self._file and self._save():
                stuck = ", but needs longer to add to it" if self._accounts == opened else ""
                raise SearchTimeout(
                    f"{timeout}; the same call resumes from {self._file.name}{stuck}"
                ) from None
            raise
        except BaseException:
            self._save()
            raise
        self._save()
        return [account.tally for account in self._accounts]

    def _finish_job(self, index: int) -> None:
        """Count on this thread, and hand over to a crew once the job proves long enough to need one."""
        if not self._accounts[index].tasks:
            return
        job, self._ready = self._ready or self._job(index), None
        threads = self._watch.workers if job.divisible else 1
        executor = self._executor if job.divisible else None
        needs_crew = threads > 1 or executor is not None or self._file is not None
        memory = self._memory // threads
        counter = job.counter(memory)
        patience = _ALONE_SECONDS if needs_crew else math.inf
        # Threads are cheap enough to start on a forecast, without waiting out the time alone.
        if not self._count_alone(index, counter, patience, forecast=threads > 1 and executor is None):
            self._hand_over(index, job, counter, executor, threads, memory)
        if any(account.tasks for account in self._accounts):
            self._between_slices(1.0)

    def _count_alone(self, index: int, counter: Counter, patience: float, forecast: bool) -> bool:
        """False if the job outlasts `patience`. The counter is then in the middle of the account's last task."""
        watch, pace, started = self._watch, Pace(), self._watch.elapsed()
        while (account := self._accounts[index]).tasks:
            others = Account(account.tally, account.tasks[:-1])
            load(counter, account.tasks[-1])
            while not pace.run(counter):
                left = counter.left()
                try:
                    watch.check(1 - others.left() - left)
                except BaseException:
                    if self._file:
                        self._accounts[index] = merge(others, account_of(counter))
                    raise
                if watch.elapsed() - started >= patience * (max(_LEAST_SAMPLE, 1 - left) if forecast else 1):
                    return False
            self._accounts[index] = Account(others.tally + counter.tally(), others.tasks)
        return True

    def _job(self, index: int) -> Job:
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
        """Plan a job while a crew counts the one before, unless that would hold up a checkpoint."""
        if index < len(self._jobs) and self._file is None:
            self._ready = self._job(index)

    def _hand_over(
        self, index: int, job: Job, counter: Counter, executor: Executor | None, threads: int, memory: int
    ) -> None:
        account = self._accounts[index]
        if executor is None:
            from fastpoly.search.crew import LocalCrew

            local = LocalCrew(account, keep_account=self._file is not None)
            self._supervise(index, local, lambda: local.launch(job, threads, memory, counter))
        else:
            from fastpoly.search.remote import RemoteCrew

            remote = RemoteCrew(merge(Account(account.tally, account.tasks[:-1]), account_of(counter)))
            seconds = self._watch.remaining()
            self._supervise(index, remote, lambda: remote.launch(job, executor, memory, seconds))

    def _supervise(self, index: int, crew: Crew, launch: Callable[[], None]) -> None:
        try:
            launch()
            self._plan_ahead(index + 1)
            while not crew.wait(max(0.0, min(_POLL_SECONDS, self._watch.remaining()))):
                self._accounts[index] = crew.account()
                self._between_slices(1 - crew.left())
        finally:
            crew.stop()
            self._accounts[index] = crew.account()

    def _between_slices(self, fraction: float) -> None:
        if self._watch.elapsed() - self._saved_at > _SAVE_SECONDS:
            self._save()
        self._watch.check(fraction)

    def _save(self) -> bool:
        """Bring the checkpoint up to date. False if that failed."""
        self._saved_at = self._watch.elapsed()
        accounts = list(self._accounts)
        if self._file and accounts != self._saved:
            if not self._file.save(accounts):
                return False
            self._saved = accounts
        return True
