"""Fast polyomino puzzles: flood fill, exact cover, tilings and Fillomino."""

from fastpoly.errors import FastpolyError, InputError, LimitError, SearchTimeout
from fastpoly.grid import BitGrid, flood, label, region_size
from fastpoly.search import Progress

__version__ = "0.1.0"

__all__ = [
    "BitGrid",
    "FastpolyError",
    "InputError",
    "LimitError",
    "Progress",
    "SearchTimeout",
    "flood",
    "label",
    "region_size",
]
