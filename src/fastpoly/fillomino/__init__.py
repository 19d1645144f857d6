"""Fillomino: write a number in each cell so that every region of equal numbers has that many cells."""

from fastpoly.fillomino.checking import Fault, Verdict
from fastpoly.fillomino.counting.count import count
from fastpoly.fillomino.deduction.steps import Step
from fastpoly.fillomino.puzzle import Puzzle
from fastpoly.fillomino.rules import Violation, is_valid, violations
from fastpoly.fillomino.setting.generate import generate
from fastpoly.fillomino.solution import Solution
from fastpoly.fillomino.strip import strip
from fastpoly.fillomino.sweep import SweepResult, sweep

__all__ = [
    "Fault",
    "Puzzle",
    "Solution",
    "Step",
    "SweepResult",
    "Verdict",
    "Violation",
    "count",
    "generate",
    "is_valid",
    "strip",
    "sweep",
    "violations",
]
