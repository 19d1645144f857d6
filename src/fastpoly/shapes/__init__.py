"""Shapes and boards: their lattices, names, pictures, symmetries and enumeration."""

from fastpoly.shapes.board import Board, board_drawing, board_of, box, periods_of, rect
from fastpoly.shapes.lattice import SQUARE, Lattice, lattice_named
from fastpoly.shapes.layout import Color, Layout, Paint, painted_orbit, turned_paint
from fastpoly.shapes.sets import members
from fastpoly.shapes.shape import Shape, Source, is_picture, layout_of, picture_of, shape_of

__all__ = [
    "SQUARE",
    "Board",
    "Color",
    "Lattice",
    "Layout",
    "Paint",
    "Shape",
    "Source",
    "board_drawing",
    "board_of",
    "box",
    "is_picture",
    "lattice_named",
    "layout_of",
    "members",
    "painted_orbit",
    "periods_of",
    "picture_of",
    "rect",
    "shape_of",
    "turned_paint",
]
