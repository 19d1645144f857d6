"""Exact cover: the problem, its input formats, and the choice of an engine."""

from fastpoly.cover.bounds import ANY
from fastpoly.cover.colored import Colored
from fastpoly.cover.exact_cover import ExactCover

__all__ = ["ANY", "Colored", "ExactCover"]
