"""Fillomino: write a number in each cell so that every region of equal numbers has that many cells."""

from fastpoly.fillomino.puzzle import Puzzle

__all__ = [
    "Puzzle",
]
