"""Tilings: pieces and a board become an exact cover, and its solutions become placements."""

from fastpoly.tiling.rectangles import rectangles, smallest_rectangle
from fastpoly.tiling.solution import Placement, Solution
from fastpoly.tiling.tiling import Tiling

__all__ = ["Placement", "Solution", "Tiling", "rectangles", "smallest_rectangle"]
