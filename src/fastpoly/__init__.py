"""Fast polyomino puzzles: flood fill, exact cover, tilings and Fillomino."""

from fastpoly.errors import FastpolyError, InputError, LimitError, SearchTimeout
from fastpoly.search import Progress

__version__ = "0.1.0"

__all__ = [
    "FastpolyError",
    "InputError",
    "LimitError",
    "Progress",
    "SearchTimeout",
]
