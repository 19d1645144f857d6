"""Shapes and boards: their names, pictures, symmetries and enumeration."""

from fastpoly.shapes.board import Board, box, rect
from fastpoly.shapes.shape import Shape

__all__ = ["Board", "Shape", "box", "rect"]
