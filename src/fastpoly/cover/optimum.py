"""The answer of `maximize` and `minimize`."""

from typing import Generic, NamedTuple, TypeVar

from fastpoly._public import public

S = TypeVar("S")


@public()
class Optimum(NamedTuple, Generic[S]):
    """The best solution that `maximize` or `minimize` found, and how much better one could be.

    Parameters
    ----------
    solution : Solution or tuple
        A solution, as `solve` would give it.
    value : int
        The sum of the worths of its parts.
    bound : int
        No solution has a better value: a higher one in `maximize`, or a lower one in `minimize`.
    proved : bool
        Whether `bound` equals `value`. It is false only after a timeout.

    Examples
    --------
    >>> from fastpoly import Tiling, rect
    >>> best = Tiling(rect(5, 5), "T4:any", gaps=True).maximize()
    >>> best.value, best.bound, best.proved
    (5, 5, True)
    >>> len(best.solution.placements)
    5
    """

    solution: S
    value: int
    bound: int
    proved: bool
