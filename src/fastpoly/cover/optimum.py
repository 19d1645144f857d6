"""The answer of `maximize` and `minimize`."""

from typing import Generic, NamedTuple, TypeVar

from fastpoly._public import public

S = TypeVar("S")


@public()
class Optimum(NamedTuple, Generic[S]):
    """The best solution that was found, and how much better one could be."""

    solution: S
    value: int
    bound: int  # no solution is better than this
    proved: bool  # whether the bound is the value
