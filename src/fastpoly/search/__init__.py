"""The one driver of every long search: slices, timeouts, progress, threads, executors and checkpoints."""

from fastpoly.search.counting import count, saved_cut
from fastpoly.search.merging.merger import Merger
from fastpoly.search.problem import Problem, find, lazily
from fastpoly.search.protocols import FIRST_CUT, Counter, Finder, Job, Plan, Unit
from fastpoly.search.watch import Pace, Progress, ProgressCallback, Watch

__all__ = [
    "FIRST_CUT",
    "Counter",
    "Finder",
    "Job",
    "Merger",
    "Pace",
    "Plan",
    "Problem",
    "Progress",
    "ProgressCallback",
    "Unit",
    "Watch",
    "count",
    "find",
    "lazily",
    "saved_cut",
]
