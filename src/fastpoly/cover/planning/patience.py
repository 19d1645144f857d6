"""Time limits while a count is being planned."""

from time import thread_time

from fastpoly.cover.planning import constants
from fastpoly.search import Watch


class Patient(Watch):
    """Stands for a watch, but lets a moment of work pass first. So even the shortest call adds to a checkpoint."""

    __slots__ = ("_due", "_watch")

    def __init__(self, watch: Watch) -> None:
        super().__init__()
        self._watch = watch
        self.renew()

    def renew(self) -> None:
        self._due = thread_time() + constants.GRACE_SECONDS

    def check(self, fraction: float = 0.0) -> None:
        if thread_time() > self._due:
            self._watch.check()
