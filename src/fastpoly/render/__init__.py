"""Draws a grid that is cut into regions, as text, SVG, PNG, PDF or STL. It knows no puzzle."""

from fastpoly.render.drawable import Drawable
from fastpoly.render.drawing import BLANK, COLOR_MARKS, OPTIONAL, Drawing, Workpiece
from fastpoly.render.tiles import SQUARES, Tiles

__all__ = ["BLANK", "COLOR_MARKS", "OPTIONAL", "SQUARES", "Drawable", "Drawing", "Tiles", "Workpiece"]
