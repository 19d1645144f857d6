"""Draws a grid that is cut into regions, as text, SVG or PNG. It knows no puzzle."""

from fastpoly.render.drawable import Drawable
from fastpoly.render.drawing import BLANK, Drawing

__all__ = ["BLANK", "Drawable", "Drawing"]
