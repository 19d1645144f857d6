"""Marks the classes that users may pickle, so that a pickle names them where users find them."""

from collections.abc import Callable
from typing import TypeVar

C = TypeVar("C", bound=type)


def public(package: str = "fastpoly") -> Callable[[C], C]:
    """The class is exported by `package`, and so is free to move between the modules under it."""

    def mark(cls: C) -> C:
        cls.__module__ = package
        return cls

    return mark
