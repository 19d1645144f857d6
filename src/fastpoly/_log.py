"""Warnings, and the `fastpoly` logger. Nobody listens to that before `logging` is imported, so this does not."""

import sys
import warnings

_DEBUG = 10


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """At the user's own line. Python shows a warning once for each line, so ours would hide all but the first."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "fastpoly":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def listening() -> bool:
    """Whether a message would be taken. Ask before working out figures that only the log needs."""
    logging = sys.modules.get("logging")
    return logging is not None and bool(logging.getLogger("fastpoly").isEnabledFor(_DEBUG))


def debug(message: str, *values: object) -> None:
    if listening():
        sys.modules["logging"].getLogger("fastpoly").debug(message, *values, stacklevel=2)
