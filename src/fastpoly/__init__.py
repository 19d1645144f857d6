"""Fast polyomino puzzles: flood fill, exact cover, tilings and Fillomino."""

from fastpoly.cover import ANY, Colored, ExactCover
from fastpoly.errors import FastpolyError, InputError, LimitError, SearchTimeout
from fastpoly.grid import BitGrid, flood, label, region_size
from fastpoly.search import Progress
from fastpoly.shapes import Board, Shape, box, count_polyominoes, polyominoes, rect
from fastpoly.tiling import Tiling, rectangles, smallest_rectangle

__version__ = "0.1.0"

__all__ = [
    "ANY",
    "BitGrid",
    "Board",
    "Colored",
    "ExactCover",
    "FastpolyError",
    "InputError",
    "LimitError",
    "Progress",
    "SearchTimeout",
    "Shape",
    "Tiling",
    "box",
    "count_polyominoes",
    "flood",
    "label",
    "polyominoes",
    "rect",
    "rectangles",
    "region_size",
    "smallest_rectangle",
]
