"""The one driver of every long search: slices, timeouts, progress, threads, executors and checkpoints."""

from fastpoly.search.counting import count
from fastpoly.search.problem import Problem, find, lazily
from fastpoly.search.protocols import Counter, Finder, Job, Plan, Unit
from fastpoly.search.watch import Pace, Progress, ProgressCallback, Watch

__all__ = [
    "Counter",
    "Finder",
    "Job",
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
]
