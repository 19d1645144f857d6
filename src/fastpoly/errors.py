"""The exceptions that fastpoly raises."""


class FastpolyError(Exception):
    """The base of every error that fastpoly raises on purpose."""


class InputError(FastpolyError, ValueError):
    """The input is malformed or ambiguous. The message names the cause and the place."""


class LimitError(FastpolyError):
    """The problem is past a stated limit of size or memory."""


class SearchTimeout(FastpolyError, TimeoutError):
    """The search did not finish within `timeout` seconds."""
