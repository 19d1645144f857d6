"""Background threads that work off a job's tasks, here or through an executor.

Ctrl-C lands on the calling thread at any moment. That thread therefore only watches, and these threads,
which no signal interrupts, keep the count.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from time import perf_counter

from fastpoly.search.control import SLICE_SECONDS, Pace
from fastpoly.search.protocols import Counter, Job
from fastpoly.search.tasks import PartialCount, Task, is_large, load, merge, snapshot_of, split_off

_PUBLISH_SECONDS = 1.0
_PUBLISH_RATIO = 20  # a state that is slow to copy, and so slower to write, is published less often
# A thread that runs dry may wait for another's slice to end, so a slice is a small part of the time so far.
# Between slices a thread needs the GIL, so the more threads, the longer their shortest slice.
_SLICE_SHARE, _SHORTEST_SLICE_PER_THREAD = 1 / 32, 0.00025


class NoThread(Exception):
    """Not even one thread could be started."""


class SearchPool:
    """The threads and their shared count. `_changed` guards every field that they write."""

    def __init__(self, count: PartialCount) -> None:
        self._tally = count.tally
        self._waiting = list(count.tasks)
        self._held: dict[object, PartialCount] = {}  # by holder: its task, as last published
        self._changed = threading.Condition()
        self._threads: list[threading.Thread] = []
        self._error: BaseException | None = None
        self._over = threading.Event()

    def start(self, work: list[Callable[[], None]]) -> None:
        """Start as many of the threads as the system allows. The first is needed."""
        for body in work:
            thread = threading.Thread(target=self._guarded, args=(body,), name="fastpoly", daemon=True)
            self._threads.append(thread)
            try:
                thread.start()
            except (RuntimeError, MemoryError):
                if len(self._threads) == 1:
                    raise NoThread from None
                return

    def wait(self, seconds: float) -> bool:
        """True once all is counted, or a task has grown large. An error in a thread is raised here."""
        over = self._over.wait(seconds)
        if self._error is not None:
            raise self._error
        return over

    def stop(self) -> None:
        """End every thread, within one slice."""
        self._end()
        for thread in self._threads:
            if thread.is_alive():
                thread.join()

    def snapshot(self) -> PartialCount:
        with self._changed:
            return merge(PartialCount(self._tally, tuple(self._waiting)), *self._held.values())

    def left(self) -> float:
        return self.snapshot().left()

    @property
    def _stopping(self) -> bool:
        return self._over.is_set()

    def _end(self) -> None:
        self._over.set()
        with self._changed:
            self._changed.notify_all()

    def _guarded(self, body: Callable[[], None]) -> None:
        try:
            body()
        except BaseException as error:
            self._error = error
            self._end()

    def _hold(self, holder: object) -> Task:
        """Give the next waiting task to `holder`."""
        with self._changed:
            task = self._waiting.pop()
            self._held[holder] = PartialCount(0, (task,))
            return task

    def _settle(self, holder: object, result: PartialCount) -> None:
        """Replace what `holder` held by its result."""
        with self._changed:
            del self._held[holder]
            self._tally += result.tally
            self._waiting += result.tasks
            if not (self._waiting or self._held) or any(task.large for task in result.tasks):
                self._end()


class ThreadSearchPool(SearchPool):
    """Counts on threads of this process. A thread that runs dry gets a part of another's task."""

    def __init__(self, count: PartialCount, saves: bool) -> None:
        super().__init__(count)
        self._saves = saves  # saving may be costly, and only a checkpoint needs it
        self.counters: list[Counter] = []  # one for each thread that got to work
        self._idle = 0
        self._size, self._started = 1, perf_counter()
        self._left: dict[object, float] = {}  # by holder: fresher than the share in `_held`

    def launch(self, job: Job, threads: int, memory: int, begun: Counter) -> None:
        """`begun` is a counter in the middle of the count's last task."""
        self._hold(begun)
        self._size = threads
        others = [lambda: self._join_in(job, memory)] * (threads - 1)
        self.start([lambda: self._work(begun, loaded=True), *others])

    def left(self) -> float:
        with self._changed:
            held = sum(self._left.get(holder, count.left()) for holder, count in self._held.items())
            return held + sum(task.share for task in self._waiting)

    def _join_in(self, job: Job, memory: int) -> None:
        try:
            counter = job.counter(memory)
        except MemoryError:
            return
        self._work(counter, loaded=False)

    def _work(self, counter: Counter, loaded: bool) -> None:
        self.counters.append(counter)
        pace = Pace()
        if loaded:
            if self._size > 1:
                self._share(counter)
            self._run(counter, pace)
        while (task := self._claim(counter)) is not None:
            load(counter, task)
            self._run(counter, pace)

    def _claim(self, counter: Counter) -> Task | None:
        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._waiting or self._stopping)
            self._idle -= 1
            if self._stopping:
                return None
            self._left.pop(counter, None)
            return self._hold(counter)

    def _run(self, counter: Counter, pace: Pace) -> None:
        due = perf_counter() + _PUBLISH_SECONDS
        shortest = self._size * _SHORTEST_SLICE_PER_THREAD
        while not self._stopping:
            pace.seconds = min(SLICE_SECONDS, max(shortest, (perf_counter() - self._started) * _SLICE_SHARE))
            if pace.run(counter):
                self._settle(counter, PartialCount(counter.tally(), ()))
                return
            if self._saves and is_large(counter):
                self._settle(counter, snapshot_of(counter))
                return
            # One task is kept in reserve, so that a thread that runs dry seldom has to wait.
            while self._size > 1 and len(self._waiting) <= self._idle and self._share(counter):
                pass
            self._left[counter] = counter.left()
            if (now := perf_counter()) > due:
                self._publish(counter)
                due = now + max(_PUBLISH_SECONDS, _PUBLISH_RATIO * (perf_counter() - now))
        self._publish(counter)

    def _share(self, counter: Counter) -> bool:
        task = split_off(counter)
        if task is None:
            return False
        with self._changed:
            self._publish(counter)
            self._left[counter] = counter.left()
            self._waiting.append(task)
            self._changed.notify()
        return True

    def _publish(self, counter: Counter) -> None:
        if self._saves:
            count = snapshot_of(counter)
            with self._changed:
                self._held[counter] = count
