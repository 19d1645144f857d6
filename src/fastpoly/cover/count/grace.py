"""Time limits while a count is being planned."""

from time import thread_time

from fastpoly.cover.count import tuning
from fastpoly.search import SearchControl


class GraceControl(SearchControl):
    """Stands for a control, but lets a moment of work pass first. So even the shortest call adds to a checkpoint."""

    __slots__ = ("_control", "_due")

    def __init__(self, control: SearchControl) -> None:
        super().__init__()
        self._control = control
        self.renew()

    def renew(self) -> None:
        self._due = thread_time() + tuning.GRACE_SECONDS

    def check(self, fraction: float = 0.0) -> None:
        if thread_time() > self._due:
            self._control.check()
