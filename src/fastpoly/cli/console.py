"""Where the command line writes: results to standard output, remarks and progress to standard error."""

from __future__ import annotations

import contextlib
import json
import os
import sys
from collections.abc import Iterator
from enum import IntEnum
from time import monotonic
from typing import TYPE_CHECKING, Any

from fastpoly.render import Drawable
from fastpoly.search import Progress

if TYPE_CHECKING:
    import rich.progress

BAR_DELAY = 1.0  # seconds without output, before a bar appears
_BAR_PERIOD = 0.1
_UNITS_OF_TIME = ("second", 1, 100), ("minute", 60, 100), ("hour", 3600, 48), ("day", 86400, 30)
"""Each with its seconds, and the most of it that is shown."""


class Status(IntEnum):
    DONE = 0
    NO = 1  # no solution, or an invalid grid
    BAD_INPUT = 2
    LIMIT = 3
    INTERRUPTED = 130


class Console:
    """Output that never runs into the progress bar, and in which a user's text stays text."""

    def __init__(self) -> None:
        self._bar: rich.progress.Progress | None = None
        self._bar_due = monotonic() + BAR_DELAY
        self._flushed = monotonic()
        self._on_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self.interactive = sys.stdout.isatty()

    def print(self, text: str = "", end: str = "\n") -> None:
        """Write a result. Text that came from the user must have passed through `harmless`."""
        self._make_room()
        encoding = sys.stdout.encoding or "utf-8"
        sys.stdout.write((text + end).encode(encoding, "backslashreplace").decode(encoding))

    def draw(self, picture: Drawable) -> None:
        self._make_room()
        picture.show()

    def json(self, **content: Any) -> None:
        self.print(json.dumps(content))

    @contextlib.contextmanager
    def json_list(self, key: str, **after: list[object]) -> Iterator[Any]:
        """A function that adds to a list as it is written. A search that is cut short leaves valid JSON.

        The lists `after` follow it, as they are at the end.
        """
        separator, complete = "", False

        def add(item: object) -> None:
            nonlocal separator
            text, separator = f"{separator}\n{json.dumps(item)}", ","
            self.print(text, end="")

        self.print(f'{{"{key}": [', end="")
        try:
            yield add
            complete = True
        finally:
            self.print(f"\n], {json.dumps({**after, 'finished': complete})[1:]}")

    def remark(self, text: str) -> None:
        self._hide_bar()
        with contextlib.suppress(OSError):
            sys.stdout.flush()  # a remark comes after the results before it
        with contextlib.suppress(OSError):
            print(f"fastpoly: {harmless(text)}", file=sys.stderr)

    @contextlib.contextmanager
    def verbose(self) -> Iterator[None]:
        """Within the block, whatever the `fastpoly` logger says is a remark."""
        import logging

        remark = self.remark

        class Remarks(logging.Handler):
            def emit(self, record: logging.LogRecord) -> None:
                remark(record.getMessage())

        logger, handler = logging.getLogger("fastpoly"), Remarks()
        level = logger.level
        logger.setLevel(logging.DEBUG)
        logger.addHandler(handler)
        try:
            yield
        finally:
            logger.removeHandler(handler)
            logger.setLevel(level)

    def flush(self) -> None:
        self._hide_bar()
        sys.stdout.flush()

    def progress(self, progress: Progress) -> None:
        """The `progress=` of every search. It also passes on what has been found so far."""
        now = monotonic()
        if now - self._flushed >= _BAR_PERIOD:
            sys.stdout.flush()
            self._flushed = now
        if self._on_terminal and now >= self._bar_due and progress.fraction < 1:
            if self._bar is None:
                self._bar = _new_bar(progress.fraction)
                self._bar.start()  # it hides the cursor, so Ctrl-C must already find it to stop it
            task = self._bar.tasks[0]
            self._bar.update(task.id, completed=progress.fraction)
            note = time_left(1 - progress.fraction, task.speed)
            if progress.value is not None:
                note = f"best so far {progress.value}, bound {progress.bound}"
            self._bar.update(task.id, note=note, refresh=True)
            self._bar_due = now + _BAR_PERIOD

    def _make_room(self) -> None:
        if self.interactive:
            self._hide_bar()

    def _hide_bar(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None
        self._bar_due = monotonic() + BAR_DELAY


def harmless(text: str) -> str:
    """`text` on one line, with whatever a terminal would obey spelled out.

    >>> print(harmless("a\\x1b[2J"))
    a\\x1b[2J
    """
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def time_left(work: float, speed: float | None) -> str:
    """A rough figure, since the work done is only an estimate. `speed` is the work of a second.

    >>> time_left(0.5, 0.01), time_left(0.5, 1e-5), time_left(1, 1e-12), time_left(1, None)
    ('about 50 seconds left', 'about 14 hours left', 'more than a month left', '')
    """
    if speed is None:
        return ""
    for unit, seconds, most in _UNITS_OF_TIME:
        if work < speed * seconds * most:
            amount = max(1, round(work / speed / seconds))
            return f"about {amount} {unit}{'s' * (amount > 1)} left"
    return "more than a month left"


def _new_bar(fraction: float) -> rich.progress.Progress:
    import rich.console
    import rich.progress

    bar = rich.progress.Progress(
        "searching",
        rich.progress.BarColumn(),
        "{task.percentage:5.1f}%",
        "{task.fields[note]}",
        console=rich.console.Console(stderr=True),
        auto_refresh=False,
        speed_estimate_period=600,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=1, completed=fraction, note="")  # type: ignore[arg-type]  # a float works
    return bar
