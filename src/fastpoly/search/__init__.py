"""The one driver of every long search: slices, timeouts, progress, threads, executors and checkpoints."""

from typing import TYPE_CHECKING

from fastpoly.search.control import Pace, Progress, ProgressCallback, SearchControl
from fastpoly.search.problem import Problem, find, lazily
from fastpoly.search.protocols import FIRST_CUT, Counter, Finder, Job, Plan, ProductPlan, Summand, Unit

if TYPE_CHECKING:
    from fastpoly.search.counting import count, saved_cut
    from fastpoly.search.merging.merger import Merger
else:
    _DEFERRED = {"count": "counting", "saved_cut": "counting", "Merger": "merging.merger"}

    def __getattr__(name: str) -> object:
        """What only counts need is loaded on first use."""
        if name not in _DEFERRED:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(__import__(f"{__name__}.{_DEFERRED[name]}", fromlist=[name]), name)
        return globals()[name]


__all__ = [
    "FIRST_CUT",
    "Counter",
    "Finder",
    "Job",
    "Merger",
    "Pace",
    "Plan",
    "Problem",
    "ProductPlan",
    "Progress",
    "ProgressCallback",
    "SearchControl",
    "Summand",
    "Unit",
    "count",
    "find",
    "lazily",
    "saved_cut",
]
