"""Threads that help the calling thread with a merging count."""

import os
import threading

from fastpoly._core.merging.layers import MOST_THREADS
from fastpoly._core.merging.worker import Worker
from fastpoly.search.control import Pace
from fastpoly.search.merging.merger import Merger

_LEAST_SHARED_BYTES = 128 << 10  # fewer states than this are not worth a thread
_MEMORY_PER_THREAD = 1 << 20
_THREADS_PER_CORE = 2  # all wait for the slowest at the end of each level, so many more would only hold it up


class MergePool:
    """The threads start once the count is large, work between `run` and `pause`, and end with `close`."""

    def __init__(self, merger: Merger, threads: int) -> None:
        self._merger, self._pace = merger, Pace()
        most = min(
            MOST_THREADS,
            merger.layers.memory // _MEMORY_PER_THREAD,
            _THREADS_PER_CORE * (os.cpu_count() or 1),
        )
        self._wanted = min(threads, most) - 1  # helpers that are yet to be started
        self._threads: list[threading.Thread] = []
        self._changed = threading.Condition()  # guards the fields below
        self._going = self._over = False
        self._running = 0
        self._error: BaseException | None = None

    def run(self) -> bool:
        """A slice on this thread. True, with the pool paused, when the count is finished or past its `last`."""
        if self._wanted > 0 and self._merger.bytes_held > _LEAST_SHARED_BYTES:
            self._start()
        if self._threads and not self._going:
            with self._changed:
                self._going = True
                self._changed.notify_all()
        halted = self._pace.run(self._merger)
        if halted:
            self.pause()
        if self._error is not None:
            raise self._error
        return halted

    def pause(self) -> None:
        with self._changed:
            self._going = False
            self._changed.wait_for(lambda: not self._running)

    def close(self) -> None:
        with self._changed:
            self._over = True
            self._changed.notify_all()
        self.pause()
        for thread in self._threads:
            if thread.is_alive():
                thread.join()

    def _start(self) -> None:
        """As many threads as the system allows."""
        wanted, self._wanted = self._wanted, 0
        try:
            for _ in range(wanted):
                thread = threading.Thread(
                    target=self._help, args=(self._merger.add_worker(),), name="fastpoly", daemon=True
                )
                self._threads.append(thread)
                thread.start()
        except (RuntimeError, MemoryError):
            pass

    def _help(self, worker: Worker) -> None:
        pace = Pace()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._going or self._over)
                if self._over:
                    return
                self._running += 1
            try:
                with pace as effort:
                    halted = worker.run(effort)
            except BaseException as error:
                self._error, self._over, halted = error, True, True
            with self._changed:
                self._running -= 1
                self._going &= not halted
                self._changed.notify_all()
