"""Decorators for the public API: where a pickle finds a class, and the help for the shared keywords."""

from collections.abc import Callable
from typing import Any, TypeVar

C = TypeVar("C", bound=type)
F = TypeVar("F", bound=Callable[..., Any])

_SHARED_KEYWORDS = {
    "timeout": """float, optional
    Seconds after which the search gives up with a `SearchTimeout`. By default there is no limit.""",
    "workers": """int, default 1
    The number of threads; -1 is all cores. It never changes the result.""",
    "progress": """callable, optional
    Called with a `Progress` on the calling thread, up to about a hundred times a second.
    An exception that it raises ends the search.""",
    "executor": """concurrent.futures.Executor, optional
    A process pool, or a Dask client, to share the work.""",
    "checkpoint": """str or path, optional
    A file in which the work is saved every few seconds. The same call resumes from it.""",
    "memory": """int, optional
    The bytes that the search may keep its states in; by default 1 GiB.""",
}
_LATER_SECTIONS = "Returns", "Yields", "Raises", "Notes", "Examples"


def public(package: str = "fastpoly") -> Callable[[C], C]:
    """The class is exported by `package`, and so is free to move between the modules under it."""

    def mark(cls: C) -> C:
        cls.__module__ = package
        return cls

    return mark


def public_function(module: str) -> Callable[[F], F]:
    """Likewise for a function that pickles call."""

    def mark(function: F) -> F:
        function.__module__ = module
        return function

    return mark


def documented(function: F) -> F:
    """Add the shared keywords that a function takes, unless it explains them itself, to its docstring."""
    if (doc := function.__doc__) is None:  # python -OO
        return function
    lines, code = doc.rstrip().split("\n"), function.__code__
    indent = next((line[: -len(line.lstrip())] for line in lines[1:] if line.strip()), "")
    added = [
        f"{name} : {_SHARED_KEYWORDS[name]}"
        for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        if name in _SHARED_KEYWORDS and f"\n{indent}{name} : " not in doc
    ]
    if added:
        heading = "" if f"{indent}Parameters" in lines else "\nParameters\n----------\n"
        end = next((at - 1 for at, line in enumerate(lines) if line.strip() in _LATER_SECTIONS), len(lines))
        lines[end:end] = [line and indent + line for line in (heading + "\n".join(added)).split("\n")]
        function.__doc__ = "\n".join(lines)
    return function
