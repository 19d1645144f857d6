"""Draws a grid that is cut into regions, as text, SVG or PNG. It knows no puzzle."""

from fastpoly.render.drawable import Drawable, scene_of
from fastpoly.render.drawing import BLANK, COLOR_MARKS, OPTIONAL, Drawing
from fastpoly.render.tiles import SQUARES, Tiles

__all__ = ["BLANK", "COLOR_MARKS", "OPTIONAL", "SQUARES", "Drawable", "Drawing", "Tiles", "scene_of"]
