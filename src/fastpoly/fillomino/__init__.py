"""Fillomino: write a number in each cell so that every region of equal numbers has that many cells."""

from fastpoly.fillomino.puzzle import Puzzle
from fastpoly.fillomino.rules import Violation, is_valid, violations

__all__ = [
    "Puzzle",
    "Violation",
    "is_valid",
    "violations",
]
