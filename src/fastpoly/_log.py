"""The `fastpoly` logger. Nobody can be listening before `logging` is imported, so this never imports it."""

import sys

_DEBUG = 10


def listening() -> bool:
    """Whether a message would be taken. Ask before working out figures that only the log needs."""
    logging = sys.modules.get("logging")
    return logging is not None and bool(logging.getLogger("fastpoly").isEnabledFor(_DEBUG))


def debug(message: str, *values: object) -> None:
    if listening():
        sys.modules["logging"].getLogger("fastpoly").debug(message, *values, stacklevel=2)
