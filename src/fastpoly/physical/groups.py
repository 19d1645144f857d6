"""BurrTools' groups, which let a part stay in one piece, and its weights."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from fastpoly.cover.steps import Steps
from fastpoly.shapes import Shape

Groups: TypeAlias = Mapping[int, int]
"""For each group, numbered from 1, how many copies of one piece may be in it."""
Roles: TypeAlias = tuple[tuple[Shape, tuple[tuple[int, int], ...], int], ...]
"""(piece, its groups as pairs, its weight), for each piece that has a group or a weight other than 1."""


def can_be_grouped(parts: Sequence[Counter[Shape]], groups: Mapping[Shape, Groups]) -> Steps[bool]:
    """Whether each part can be put whole into some group, within the counts. It backtracks over the choices."""
    room = Counter({(piece, group): most for piece, own in groups.items() for group, most in own.items()})
    stack = [(0, room)]
    while stack:
        yield 1000
        done, room = stack.pop()
        if done == len(parts):
            return True
        for group in groups.get(next(iter(parts[done])), ()):
            taken = Counter({(piece, group): copies for piece, copies in parts[done].items()})
            if taken <= room:
                stack.append((done + 1, room - taken))
    return False
