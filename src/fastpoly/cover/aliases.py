"""Names for the plain data that the parts of this package pass to each other."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

Cover: TypeAlias = tuple[int, ...]
"""A solution of a model: its options, ascending."""

Orders: TypeAlias = Callable[[], Iterable[bytes]] | None
"""Gives the caller's ways to scan a model, the likeliest first. Without it, some are sought."""
