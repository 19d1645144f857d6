"""Fillomino: write a number in each cell so that every region of equal numbers has that many cells."""

from fastpoly.fillomino.count import count
from fastpoly.fillomino.puzzle import Puzzle
from fastpoly.fillomino.rules import Violation, is_valid, violations
from fastpoly.fillomino.sweep import SweepResult, sweep

__all__ = [
    "Puzzle",
    "SweepResult",
    "Violation",
    "count",
    "is_valid",
    "sweep",
    "violations",
]
